"""`course slides`."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.site import Fresh
from autograder.cli.terminal import errors_in_one_line, progress_bar, say


def slides(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A new folder, or that of earlier slides.")
    ],
    fresh: Fresh = False,
) -> None:
    """Make a deck of slides from each lesson, with live widgets and speaker's notes."""
    with errors_in_one_line(), progress_bar("Running the lessons") as progress:
        from autograder.store.configuration import find_course

        course = find_course(Path()).root
        from autograder.publish.slides.build import build_slides

        count = build_slides(course, folder, progress, fresh=fresh)
    decks = "1 deck" if count == 1 else f"{count} decks"
    say(f"Wrote {decks}. Open {folder / 'index.html'}; in a deck, S shows the speaker's notes.")
