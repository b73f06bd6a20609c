"""`course slides`."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.arguments import open_course
from autograder.cli.site import Fresh, say_what_builds_on_dropped_lessons
from autograder.cli.terminal import errors_in_one_line, progress_bar, say


def slides(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A new folder, or that of earlier slides.")
    ],
    fresh: Fresh = False,
) -> None:
    """Make a deck of slides from each lesson, with live widgets and speaker's notes."""
    with errors_in_one_line(), progress_bar("Running the lessons") as progress:
        course = open_course()
        from autograder.publish.slides.build import build_slides

        count = build_slides(course.root, folder, progress, fresh=fresh)
    say_what_builds_on_dropped_lessons(course)
    decks = "1 deck" if count == 1 else f"{count} decks"
    say(f"Wrote {decks}. Open {folder / 'index.html'}; in a deck, S shows the speaker's notes.")
