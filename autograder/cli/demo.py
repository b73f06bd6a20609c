"""`course demo`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.grade import grade_and_sum_up
from autograder.cli.terminal import NEEDS_ATTENTION, errors_in_one_line, say


def demo(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="A new folder.", show_default="course-demo"),
    ] = None,
) -> None:
    """Make a course folder, release a homework, and grade a sample class of 30."""
    from autograder.authoring.demo import HOMEWORK, set_up_demo, unused_folder
    from autograder.sandbox.requirements import why_no_sandbox

    with errors_in_one_line():
        homework = set_up_demo(folder := folder or unused_folder())
        say(f"Made the course folder {folder}, released {HOMEWORK} and wrote a sample class.")
        if reason := why_no_sandbox():
            say(f"The samples are ours, so they run with no sandbox here ({reason}).")
        with homework.course.locked():
            graded = grade_and_sum_up(homework, sandbox=reason is None)
    say(f"Next: cd {shlex.quote(str(folder))}, then `course mark` to mark and to see the report.")
    if any(record.attention for record in graded.records):
        raise typer.Exit(NEEDS_ATTENTION)
