"""Write release/NAME/. A release that fails leaves the earlier one, and the gradebook, in place."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from nbgrader.utils import compute_checksum, is_solution

from autograder.authoring.changed_cells import adopt
from autograder.authoring.proof import prove
from autograder.authoring.staging import staged_release
from autograder.checks.running.master import Master
from autograder.files.errors import CannotRun
from autograder.homework.autograde_steps import notes_on_steps
from autograder.homework.current_release import release_digest
from autograder.homework.generate import NotReleased
from autograder.homework.kept_checks import keep_checks
from autograder.homework.load import provide_secret
from autograder.homework.outside_files import outside_digest, outside_files
from autograder.homework.sources import read_notebook
from autograder.store.homework import Homework
from autograder.store.settings import NAME_ITS_STUDENTS
from autograder.store.state import read_state, update_state


@dataclass(frozen=True)
class Released:
    masters: list[Master]
    notes: list[str]


def release(homework: Homework, sandbox: bool = True, keep_earlier: bool = False) -> Released:
    """`keep_earlier` sets the last release aside, for when nobody asked to replace it."""
    course, name, settings = homework.course, homework.name, homework.settings
    if settings.stands_for and not settings.students:
        raise CannotRun(f"{settings.key('stands_for')}: {NAME_ITS_STUDENTS}")
    with course.locked(), course.gradebook(), staged_release(homework) as staged:
        if staged.exercises:
            provide_secret(course)  # So the proof draws the inputs that grading will.
        proved, outside = read_state(homework).proved, outside_digest(homework)
        proof = prove(homework, staged, sandbox, proved, outside)
        if proof.failures:
            first, *others = proof.failures
            more = f" `course verify {name}` lists {len(others)} more." if others else ""
            raise NotReleased(name, first + more)
        notes = proof.notes + notes_on_steps(course) + _set_aside(homework, keep_earlier)
        notes += [
            f"{key} was removed, so its marks by hand no longer count. They return if it does."
            for key in adopt(homework, staged.entry)
        ]
        if (target := homework.path("release")).exists():
            shutil.rmtree(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(staged.folder, target)
        update_state(homework, outside_files=outside_files(homework))
        source = release_digest(homework, staged.entry, staged.inputs, staged.masters)
        update_state(homework, released_source=source, proved=proof.passed_on)
        keep_checks(course.root, proof.assignment)
    return Released(staged.masters, notes)


def _set_aside(homework: Homework, always: bool) -> list[str]:
    earlier = homework.path("release")
    if not (was_edited := _holds_answers(earlier)) and not always:
        return []
    kind = "edited" if was_edited else "earlier"
    places = (homework.reports / f"{kind}-release-{n}" for n in count(1))
    kept = shutil.copytree(earlier, next(place for place in places if not place.exists()))
    typed = " had answers typed into it. It" if was_edited else ""
    return [f"The last release{typed} is kept in {homework.course.shown(kept)}/."]


def _holds_answers(folder: Path) -> bool:
    for file in folder.glob("*.ipynb"):
        with suppress(CannotRun, KeyError):
            for cell in filter(is_solution, read_notebook(file).cells):
                if compute_checksum(cell) != cell.metadata.nbgrader["checksum"]:
                    return True
    return False
