"""`course new-term`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.arguments import open_course
from autograder.cli.terminal import errors_in_one_line, say
from autograder.files.text import some


def new_term(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")]) -> None:
    """Start the next term with your lessons, homework, rubrics and policies, and no students."""
    with errors_in_one_line():
        course = open_course()
        from autograder.marks.term.next_term import make_next_term

        made = make_next_term(course, folder)
    say(f"Made the course folder {folder}, with a new secret, and no students, marks or dates.")
    if made.rubrics:
        say(f"Rubrics that were edited at the desk, and carry over: {made.rubrics}.")
    if made.not_copied:
        say(f"Not copied, in case they tell of students: {some(made.not_copied)}.")
    if made.for_named_students:
        say(f"Before you release these, name their students: {some(made.for_named_students)}.")
    say(f"Next: cd {shlex.quote(str(folder))}, then `course upgrade`, and set the due dates.")
