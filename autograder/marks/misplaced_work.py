"""What is in doubt about work that is not where it should be."""

from autograder.files.hashing import digest, file_digest
from autograder.grading.doubts import Doubt
from autograder.grading.handed_in.folder import hashes_in
from autograder.lms.class_list import ClassList
from autograder.lms.models import BLIND
from autograder.store.gradebook.rows import Ledger
from autograder.store.homework import Homework


def doubts_by_student(
    homework: Homework, ledger: Ledger, class_list: ClassList, with_work: list[str]
) -> dict[str, list[Doubt]]:
    """Everyone known has an entry, and so has work with no owner."""
    doubts: dict[str, list[Doubt]] = {
        student: list(class_list.doubts.get(student, []))
        for student in (*ledger.students(), *class_list.everyone)
    }
    proper = homework.course.shown(homework.path("submitted", "STUDENT"))
    for student, strays in homework.misplaced_work().items():
        found = doubts.setdefault(student, [])
        if strays:
            text = f"Found {strays[0]}, but work must lie in {proper}/."
            about = digest([_contents(homework, student, stray) for stray in strays])
            found.append(Doubt(cause="misplaced", text=text, about=about))
    for student in set(ledger.students_with_entries()) - set(with_work):
        text = "The gradebook has a submission, but its folder is gone."
        about = digest(ledger.recall(student))
        doubts[student].append(Doubt(cause="folder-gone", text=text, about=about))
    excluded = homework.course.directories.student_id_exclude.split(",")
    ours = {*class_list.everyone, *with_work}
    excluded += [s for s in doubts.keys() - ours if s.startswith(BLIND) and not doubts[s]]
    return {student: found for student, found in doubts.items() if student not in excluded}


def _contents(homework: Homework, student: str, stray: str) -> object:
    """So that a decision on a stray file or folder ends when that changes."""
    home = homework.path("submitted", student).parent
    path = home / stray if home.is_dir() else home
    if path.is_dir():
        return stray, sorted(hashes_in(path, homework.settings.limits).items())
    return stray, path.is_file() and file_digest(path)
