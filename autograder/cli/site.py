"""`course site`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.cli.arguments import open_course
from autograder.cli.terminal import NEEDS_ATTENTION, errors_in_one_line, progress_bar, say

if TYPE_CHECKING:
    from autograder.store.course import Course

Fresh = Annotated[
    bool, typer.Option("--fresh", help="Run every lesson, even one whose inputs are unchanged.")
]


def say_what_builds_on_dropped_lessons(course: "Course") -> None:
    from autograder.publish.dependants import dependants_of_dropped

    for sentence in dependants_of_dropped(course):
        say(sentence)


def site(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A new folder, or an earlier site's.")
    ],
    homework: Annotated[
        bool, typer.Option("--with-homework", help="Put released homework in the download too.")
    ] = False,
    fresh: Fresh = False,
) -> None:
    """Build the lessons, with their outputs, and the manual as a static web site."""
    with errors_in_one_line(), progress_bar("Running the lessons") as progress:
        course = open_course()
        from autograder.publish.site.build import build_site

        built = build_site(course, folder, progress, with_homework=homework, fresh=fresh)
    say_what_builds_on_dropped_lessons(course)
    # The rest of the site comes with the package, and is not the reader's to mend.
    for link in built.lost_links:
        if link.page.startswith("lectures/"):
            say(f"{link.page} cannot link to {link.target}, which is not in the site.")
    faults = [warning for warning in built.warnings if warning.startswith("lectures/")]
    for fault in faults:
        say(fault)
    say(f"Built the site. Open {folder / 'index.html'}, or put the folder on any web server.")
    if faults:
        raise typer.Exit(NEEDS_ATTENTION)
