"""Time our own homework, with answers as students write them, against the limit."""

import shutil
import sys
from collections.abc import Callable, Iterable
from functools import partial
from itertools import count
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from autograder.authoring.samples import Answers
from autograder.grading.assignment import Assignment
from autograder.sandbox.cores import usable_cores
from autograder.store.course import Course
from autograder.store.homework import Homework
from autograder.store.records import read_record
from benchmarks.choices import Choices
from benchmarks.limit import bare_seconds
from benchmarks.plain_class import WRONG_SHARE
from benchmarks.sample_classes import hand_in, partly_wrong, released_assignment, student_like
from benchmarks.timing import Folder, Timing, new_course, show

_WITHOUT_EXPLANATIONS = """
from unittest.mock import patch
from autograder.cli import app
from autograder.grading.declared_tests import DeclaredTests

with patch.multiple(DeclaredTests, _examine_failures=lambda *_: None, _examples=lambda *_: ()):
    app()
"""


class _Round(NamedTuple):
    late: Timing
    each: float
    """The seconds that a further submission adds."""
    limit: float

    def ratio(self) -> float:
        return self.each * usable_cores() / self.limit


def each_homework(scratch: Path, choices: Choices) -> None:
    ours = new_course(scratch / "ours")
    others = [new_course(scratch / "beside", choices.beside.resolve())] if choices.beside else []
    for name in choices.homework_in(ours.root):
        folders = [ours, *(f for f in others if name in choices.homework_in(f.root))]
        show(name, *(folder.checkout or "this checkout" for folder in folders))
        show("  A first release", *(folder.course("release", name) for folder in folders))
        assignment = released_assignment(ours.root, name)
        bare = partial(
            bare_seconds, assignment, student_like(assignment), ours.root / "release" / name
        )
        columns = [_graded(folder, assignment, bare, choices) for folder in folders]
        for title in columns[0]:
            show(f"  {title}", *(column[title] for column in columns))


def _graded(
    folder: Folder, assignment: Assignment, bare: Callable[[], float], choices: Choices
) -> dict[str, object]:
    name, numbers, right = assignment.name, count(), student_like(assignment)

    def take(new_work: Iterable[Answers]) -> None:
        for answers in new_work:
            hand_in(folder.root, name, next(numbers), answers)

    def grade(new_work: Iterable[Answers]) -> Timing:
        take(new_work)
        return folder.course("grade", name)

    rows: dict[str, object] = {f"A class of {choices.small}": grade([right] * choices.small)}

    def one_round() -> _Round:
        late, before, more = grade([right]), bare(), grade([right] * (choices.further + 1))
        each = (more.seconds - late.seconds) / choices.further
        return _Round(late, each, limit=(before + bare()) / 2)

    # A shared machine's speed drifts within a minute, so only times of one round are compared.
    least, middle, most = rounds = sorted((one_round() for _ in range(3)), key=_Round.ratio)
    rows["One late submission"] = sorted((r.late for r in rounds), key=attrgetter("seconds"))[1]
    rows["Nothing new"], rows["course status"] = grade([]), folder.course("status")
    if not folder.checkout:
        _require_full_marks(folder, name)
    rows["The limit, for one submission"] = f"CPU {middle.limit:.2f}"
    rows["Each further right submission"] = f"{middle.each:.2f} s"
    rows["  over the limit"] = f"{middle.ratio():.1f} ({least.ratio():.1f} to {most.ratio():.1f})"
    take(partly_wrong(assignment, n, WRONG_SHARE) for n in range(choices.small))
    unexplained = None if folder.checkout else _without_explanations(folder, name)
    rows[f"{choices.small} more, a fifth of the answers wrong"] = wrong = grade([])
    share = f"{1 - unexplained.cpu / wrong.cpu:.0%}" if unexplained else ""
    return rows | {"  the explanations' share of that CPU": share}


def _without_explanations(folder: Folder, name: str) -> Timing:
    copy = shutil.copytree(folder.root, folder.root.with_name(f"unexplained-{name}"))
    return Folder(copy).time(sys.executable, "-c", _WITHOUT_EXPLANATIONS, "grade", name)


def _require_full_marks(folder: Folder, name: str) -> None:
    homework = Homework(Course.open(folder.root, shared=False), name)
    for student in homework.students_who_submitted():
        if not (record := read_record(homework, student)) or record.failures:
            raise SystemExit(f"Right answers to {name} lost marks: {record and record.failures}")
