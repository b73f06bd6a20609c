"""`course upgrade`."""

import typer

from autograder.cli.arguments import open_course
from autograder.cli.terminal import NEEDS_ATTENTION, errors_in_one_line, say
from autograder.files.text import some


def upgrade() -> None:
    """Bring this version's lessons and homework into the course folder, keeping your edits."""
    with errors_in_one_line():
        course = open_course()
        from autograder.authoring.upgrade.newer_material import Upgrade

        with course.locked():
            done = Upgrade(course).run()
    say(f"Brought up to date: {some(done.changed)}." if done.changed else "Nothing was changed.")
    if done.released:
        say(f"Released, and so left alone until a new term: {', '.join(done.released)}.")
    if done.absent:
        say(f"Deleted or renamed here, and so not brought up to date: {some(done.absent)}.")
    for conflict in done.conflicts:
        say(f"Conflict: {conflict}")
    if done.backup:
        new = ", and our version of each conflict in new/" if done.conflicts else ""
        say(f"{course.shown(done.backup)}/ has what was replaced in before/{new}.")
    if done.changed:
        say("Next: `course kit DIR` hands the changes to students.")
    if done.conflicts:
        raise typer.Exit(NEEDS_ATTENTION)
