"""The instructor's view of a graded class: its sheets and index.html."""

import base64
import hashlib
import os
from collections import Counter
from dataclasses import dataclass
from functools import partial
from urllib.parse import quote

from markupsafe import Markup

from autograder.files.writing import write_whole
from autograder.grading.assignment import Assignment
from autograder.reports import class_figures
from autograder.reports.rendering import render
from autograder.reports.safe_html import markdown
from autograder.reports.settle_commands import ways_to_settle
from autograder.reports.sheets import grade_sheet, notes_on, question_sheet, waiting_for
from autograder.reports.similarity.search import Similarities, find_similarities
from autograder.reports.similarity.tokens import lines_of
from autograder.store.gradebook.models import Move
from autograder.store.homework import Homework
from autograder.store.records import Record


@dataclass(frozen=True)
class _Row:
    record: Record
    notes: list[str]
    links: dict[str, str]
    """To the feedback, by notebook."""


def write_reports(
    homework: Homework,
    assignment: Assignment,
    records: list[Record],
    warnings: list[str],
    moves: list[Move],
) -> None:
    folder = homework.reports
    write_whole(folder / "grades.csv", grade_sheet(assignment, records))
    write_whole(folder / "questions.csv", question_sheet(assignment, records))
    write_whole(folder / "index.html", _page(homework, assignment, records, warnings, moves))


def withdraw_reports(homework: Homework) -> None:
    for file in ("grades.csv", "questions.csv", "index.html"):
        (homework.reports / file).unlink(missing_ok=True)


def script_hash() -> str:
    """Of the one script that the report may run."""
    return base64.b64encode(hashlib.sha256(render("report/sorting.js").encode()).digest()).decode()


def feedback_link(homework: Homework, student: str, page: str) -> str:
    """From the report."""
    file = homework.path("feedback", student) / page
    return quote(os.path.relpath(file, homework.reports).replace(os.sep, "/"))


def _page(
    homework: Homework,
    assignment: Assignment,
    records: list[Record],
    warnings: list[str],
    moves: list[Move],
) -> str:
    rows = {r.student: _Row(r, notes_on(r), _feedback(homework, assignment, r)) for r in records}
    counted = class_figures.counted(records)
    # A lesson shows its solutions to all who ask.
    is_searched = not assignment.is_for_completion
    similar = find_similarities(homework, assignment, records) if is_searched else Similarities()
    lessons = {
        lesson: homework.course.root / "lectures" / f"{lesson}.ipynb"
        for lesson, _ in assignment.teaching.values()
    }
    return render(
        "report.html",
        assignment=assignment,
        warnings=warnings,
        rows=rows,
        statuses=Counter("excused" if r.excused else r.status for r in records),
        attention={r.student: reasons for r in records if (reasons := waiting_for(r))},
        ways_to_settle=partial(ways_to_settle, assignment.name),
        missing=[r.student for r in records if r.status == "missing" and not r.excused],
        moves=moves,
        scores=class_figures.distribution(counted, assignment.max_score),
        parts=class_figures.parts(assignment, counted),
        mistakes=class_figures.common_mistakes(assignment, counted),
        lessons={name for name, file in lessons.items() if file.is_file()},
        groups=similar.groups,
        pasted=similar.pasted,
        group_of={s: n for n, group in enumerate(similar.groups, start=1) for s in group.students},
        lines_of=lines_of,
        guides=[
            (cell, markdown(cell.bare_solution, with_html=True))
            for master in assignment.notebooks
            for cell in master.cells
            if cell.role == "answer" and cell.kind == "markdown" and cell.points
        ],
        script=Markup(render("report/sorting.js")),
        script_hash=script_hash(),
    )


def _feedback(homework: Homework, assignment: Assignment, record: Record) -> dict[str, str]:
    if not record.has_feedback:  # A page left from work that is gone would show an old score.
        return {}
    folder = homework.path("feedback", record.student)
    pages = {master.name: folder / f"{master.name}.html" for master in assignment.notebooks}
    return {
        name: feedback_link(homework, record.student, page.name)
        for name, page in pages.items()
        if page.is_file()
    }
