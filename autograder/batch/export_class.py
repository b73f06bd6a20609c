"""Bring a graded class up to date with its marks, and hand it to the LMS's exporter."""

from autograder.batch.grade_class import GradedClass, Options, grade_class
from autograder.batch.last_export import export_stamp
from autograder.lms.export.export_grades import Exported, export
from autograder.marks.term.standing import Standing, Term
from autograder.store.homework import Homework
from autograder.store.records import Record
from autograder.store.state import read_state, write_state


def export_grades(homework: Homework, lms: str, column: str | None) -> tuple[GradedClass, Exported]:
    with homework.course.locked(), homework.course.gradebook():
        graded = grade_class(homework, Options(may_run=False))
        max_score = graded.assignment.max_score
        exported = export(homework, lms, graded.records, max_score, column=column)
        state = read_state(homework)
        state.exported = export_stamp(homework, graded.records, state)
        final = (r.student for r in graded.records if r.status == "graded" and not r.excused)
        state.held_back = [student for student in final if student in exported.held_back]
        write_state(homework, state)
    return graded, exported


def export_term(whole: Homework, term: Term, lms: str, column: str | None) -> Exported:
    """A total goes out as a score out of 100, and only once it is final."""
    records = [_as_record(standing) for standing in term.standings if not standing.has_left]
    return export(whole, lms, records, 100, column=column, title="Term total")


def _as_record(standing: Standing) -> Record:
    student, waiting = standing.student, [f"{n} awaits {w}." for n, w in standing.awaited.items()]
    if waiting or not standing.total:
        why = " ".join(waiting) or "None of the homework counts for this student."
        return Record(student=student, status="needs-attention", attention=why)
    return Record(student=student, status="graded", score=round(standing.total.percent, 2))
