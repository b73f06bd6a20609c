"""`course new`."""

from typing import Annotated

import typer

from autograder.cli.arguments import open_course
from autograder.cli.terminal import errors_in_one_line, say


def new(name: Annotated[str, typer.Argument(metavar="NAME", help="Such as hw9_trees.")]) -> None:
    """Start a homework, with one sample exercise that passes `course verify`."""
    with errors_in_one_line():
        course = open_course()
        from autograder.authoring.new_homework import start_homework

        written = start_homework(course, name)
    say(f"Wrote {' and '.join(map(course.shown, written))}.")
    say(f"Next: put your own exercises in both, then run `course verify {name}`.")
