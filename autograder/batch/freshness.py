"""Whether a submission's record still holds, or its work must be run again."""

from autograder.grading.assignment import Assignment
from autograder.grading.handed_in.input_hashes import input_hashes
from autograder.homework.hashes import libraries_digest
from autograder.marks.scoring import Scorer
from autograder.store.decisions import Decisions
from autograder.store.gradebook.models import work_digest
from autograder.store.homework import Homework
from autograder.store.records import Record, draft_path, read_record


def chosen_files(
    homework: Homework, assignment: Assignment, decisions: Decisions, student: str
) -> list[str]:
    """The versions that a person picked from the work as it now is."""
    if not decisions.has_chosen(student):
        return []
    hashes = input_hashes(homework.path("submitted", student), assignment)
    return decisions.chosen(student, work_digest(hashes, []))


def fresh_records(homework: Homework, assignment: Assignment, scorer: Scorer) -> list[Record]:
    """Those that still hold, as they were stored."""
    stored = filter(None, (read_record(homework, student) for student in scorer.students))
    return [record for record in stored if is_fresh(homework, assignment, record, scorer.decisions)]


def is_fresh(
    homework: Homework, assignment: Assignment, record: Record, decisions: Decisions
) -> bool:
    if record.basis != assignment.basis or record.libraries != libraries_digest(record.imports):
        return False
    student = record.student
    autograded = homework.path("autograded", student)
    written = [draft_path(homework, student)]
    if not record.unreadable:
        written += [autograded / f"{master.name}.ipynb" for master in assignment.notebooks]
    try:
        hashes = input_hashes(homework.path("submitted", student), assignment)
    except OSError:
        return False
    if record.chosen != decisions.chosen(student, work_digest(hashes, [])):
        return False
    return hashes == record.input_hashes and all(file.exists() for file in written)
