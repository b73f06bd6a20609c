"""`course kit`."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.arguments import open_course
from autograder.cli.site import say_what_builds_on_dropped_lessons
from autograder.cli.terminal import NEEDS_ATTENTION, errors_in_one_line, say


def kit(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder, or an earlier kit.")],
) -> None:
    """Write the students' copy: the lessons, the homework released so far, and no solutions."""
    with errors_in_one_line():
        course = open_course()
        from autograder.publish.kit.build import make_kit

        made = make_kit(course, folder)
        say_what_builds_on_dropped_lessons(course)
    homework = ", ".join(made.homework) or "no homework, since none has been released"
    if made.placed.changed:
        ways = "Zip it or push it" if made.can_be_zipped else "Push it"
        say(f"Wrote the students' kit in {folder}, with {homework}. {ways}.")
    else:
        say(f"The students' kit in {folder} is up to date, with {homework}.")
    if not made.can_be_zipped:
        say("For a zip, write a kit in a new folder: this one's lectures/ could replace answers.")
    if others := sorted(made.placed.not_ours, key=lambda path: not path.endswith(".ipynb")):
        more = f" and {len(others) - 3} more" if others[3:] else ""
        say(f"Added or changed there by hand, and left alone: {', '.join(others[:3])}{more}.")
        if others[0].endswith(".ipynb"):
            say("See that no answers of yours are in those notebooks before the kit goes out.")
            raise typer.Exit(NEEDS_ATTENTION)
