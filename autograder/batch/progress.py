"""Where each homework stands, and what to run next. No score is written."""

from dataclasses import dataclass

from autograder.batch.freshness import fresh_records
from autograder.batch.last_export import export_stamp
from autograder.files.errors import CannotRun
from autograder.files.text import some
from autograder.grading.assignment import Assignment
from autograder.homework.current_release import Outdated
from autograder.homework.load import outline_assignment
from autograder.marks.scoring import Scorer
from autograder.store.homework import Homework


@dataclass
class Progress:
    name: str
    released: bool = False
    handed_in: int = 0
    graded: int = 0
    to_mark: int = 0
    attention: int = 0
    next: str = ""


def progress_of(homework: Homework) -> Progress:
    progress = Progress(homework.name, released=any(homework.path("release").glob("*.ipynb")))
    progress.handed_in = len(homework.students_who_submitted())
    progress.next = f"course release {homework.name}"
    if progress.released:
        with homework.course.gradebook():
            try:
                assignment = outline_assignment(homework)
                progress.next = _follow(homework, assignment, progress)
            except Outdated:
                if progress.handed_in:
                    progress.next = f"course grade {homework.name}"
            except CannotRun as obstacle:
                progress.next = str(obstacle)
    return progress


def _follow(homework: Homework, assignment: Assignment, progress: Progress) -> str:
    """Count the class as the next grading would find it. Returns the next step."""
    name, scorer = homework.name, Scorer(homework, dry_run=True)
    grade, export = f"course grade {name}", f"course export {name} --to LMS"
    if not scorer.students and not scorer.class_list.unowned:
        return f"{grade} DOWNLOAD.zip --roster ROSTER.csv"

    stored = fresh_records(homework, assignment, scorer)
    records = [scorer.score(old.student, old, old.pages) for old in stored]
    counting = [record for record in [*records, *scorer.without_work()] if not record.excused]
    progress.graded = sum(not record.unreadable for record in records)
    progress.to_mark = sum(record.awaits_marking for record in counting)
    progress.attention = sum(bool(record.attention) for record in counting)

    is_answered = any(o.attention and not n.attention for o, n in zip(stored, records, strict=True))
    is_reported = (homework.reports / "grades.csv").exists()
    if len(stored) < len(scorer.students) or not is_reported or is_answered:
        return grade
    if progress.to_mark:
        return f"course mark {name}"
    state = scorer.state
    is_exported = state.exported == export_stamp(homework, records, state)
    if progress.attention and (is_exported or not progress.graded):
        return f"course settle {name}"
    if is_exported and state.held_back:
        return f"{export}, which held back {some(state.held_back, 3)}"
    return "nothing: it is exported" if is_exported else export
