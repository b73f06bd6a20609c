"""Write a homework's autograder bundle, the zip that an instructor uploads to Gradescope."""

import json
import pickle
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.batch.gradescope import results
from autograder.batch.gradescope.contents import CONTENTS, COURSE, Contents
from autograder.batch.gradescope.requirements import pinned_requirements
from autograder.files.errors import CannotRun
from autograder.files.layout import our_packages
from autograder.files.writing import write_whole
from autograder.files.zips import Members, undated, zipped
from autograder.grading.assignment import Assignment
from autograder.grading.instructor_solution import rehearse
from autograder.homework.course_code import package_files
from autograder.homework.current_release import Outdated
from autograder.homework.launcher import start_launcher
from autograder.homework.load import load_assignment
from autograder.homework.portable import modules_imported, pack_homework
from autograder.sandbox.scratch import Executable
from autograder.store.homework import Homework

_SCRIPTS = Path(__file__).parent / "scripts"
_GRADERS_OWN_MB = 368
_SPARE_SECONDS = 45


@dataclass(frozen=True)
class Bundle:
    file: Path
    assignment: Assignment
    known_faults: list[str]
    memory_mb: int
    """What a student's code may use there."""


def write_bundle(homework: Homework, memory_mb: int, minutes: int, sandbox: bool) -> Bundle:
    """`memory_mb` and `minutes` are what the assignment's settings in Gradescope allow."""
    with homework.course.locked():
        assignment = _released(homework)
        if assignment.is_for_completion:
            raise CannotRun(
                f"A lesson is graded here, with: course grade {homework.name} DOWNLOAD.zip"
            )
        # A fifth of what is left is kept back, since a limit can be passed before it is noticed.
        room = min(assignment.limits.memory_mb, (memory_mb - _GRADERS_OWN_MB) * 4 // 5)
        limits = assignment.limits.model_copy(update={"memory_mb": room})
        as_there = replace(assignment, limits=limits, shared_folders=())
        parcel = pack_homework(as_there, homework.course.root, homework.path("source"))
        requirements = pinned_requirements(modules_imported(parcel))
        known_faults = _rehearse_as_there(assignment, homework.private_folders(), sandbox)
        contents = Contents(replace(parcel, files={}), known_faults, minutes)
        texts = {
            "requirements.txt": "\n".join(requirements),
            "python-version": "{}.{}".format(*sys.version_info),
            "seconds": str(60 * minutes - _SPARE_SECONDS),
            "unfinished.json": json.dumps(results.not_graded(results.UNFINISHED)),
        }
        files = {f"{COURSE}/{path}": content for path, content in parcel.files.items()}
        files |= {CONTENTS: pickle.dumps(contents), **dict(_our_code())}
        file = homework.reports / "gradescope" / "autograder.zip"
        # The bundle holds the hidden inputs and the solutions.
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(file, zipped(_members(texts, files)))
    return Bundle(file, assignment, known_faults, room)


def _released(homework: Homework) -> Assignment:
    try:
        assignment = load_assignment(homework)
    except Outdated as change:
        raise CannotRun(f"{change} Run: course release {homework.name}") from None
    if not results.automatic_points(assignment):
        raise CannotRun(f"{homework.name} has no tests with points, so it needs no autograder.")
    return assignment


def _rehearse_as_there(assignment: Assignment, private: list[Path], sandbox: bool) -> list[str]:
    """The solution must do as well without the shared folders, which stay on this machine."""

    def warnings_of(homework: Assignment) -> list[str]:
        with closing(start_launcher(homework, private, sandbox)) as launcher:
            return rehearse(homework, launcher)

    known_faults = warnings_of(assignment)
    if not assignment.shared_folders:
        return known_faults
    with suppress(CannotRun):
        if warnings_of(replace(assignment, shared_folders=())) == known_faults:
            return known_faults
    raise CannotRun(
        f"Your solution to {assignment.name} needs its shared_folders, which Gradescope does not "
        "have. Put the files that it reads beside the notebook, and release it again."
    )


def _our_code() -> Iterator[tuple[str, bytes]]:
    for package in our_packages():
        for path, file in package_files(package).items():
            yield f"code/{package.name}/{path}", file.read_bytes()


def _members(texts: dict[str, str], files: dict[str, bytes]) -> Members:
    for script in ("setup.sh", "run_autograder"):
        yield undated(script, 0o755), (_SCRIPTS / script).read_text("utf-8")
    for name, text in texts.items():
        yield undated(name), text + "\n"
    for name, content in sorted(files.items()):
        yield undated(name, 0o755 if isinstance(content, Executable) else 0o644), content
