"""`course status`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from autograder.cli.arguments import open_course
from autograder.cli.terminal import errors_in_one_line, say

if TYPE_CHECKING:
    from autograder.batch.progress import Progress


def status() -> None:
    """Say where each homework stands, and what to run next."""
    with errors_in_one_line():
        course = open_course()
        from autograder.batch.progress import progress_of
        from autograder.store.homework import Homework

        _show([progress_of(Homework.find(course, n)) for n in course.homework_names()])


def _show(homework: list[Progress]) -> None:
    width = max((len(progress.name) for progress in homework), default=0)
    header = ("Released", "Handed in", "Graded", "To mark", "Attention")
    say(f"{'Homework':{width}}  {'  '.join(header)}  Next")
    for p in homework:
        cells = ("yes" if p.released else "no", p.handed_in, p.graded, p.to_mark, p.attention)
        row = (f"{cell:>{len(title)}}" for cell, title in zip(cells, header, strict=True))
        say(f"{p.name:{width}}  {'  '.join(row)}  {p.next}")
