"""A student's feedback: one page a notebook, which needs nothing but a browser."""

from functools import lru_cache

import pygments
from markupsafe import Markup, escape
from pydantic import BaseModel
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from autograder.checks.running.master import LOADER_ID
from autograder.checks.verdict import templates
from autograder.grading.assignment import Assignment
from autograder.grading.result import GradedCell, Result
from autograder.homework.generated_cells import CLOSING_ID
from autograder.reports.outputs import Output, error_of, outputs_of
from autograder.reports.rendering import render
from autograder.reports.safe_html import Pictures, comment, markdown
from autograder.store.records import Record

_LONGEST_HIGHLIGHTED = 20_000
_FORMATTER = HtmlFormatter(nowrap=True)


class Section(BaseModel):
    """One cell, as the page shows it."""

    html: str
    is_students: bool
    grade_id: str = ""
    title: str = ""
    points: float | None = None
    has_verdict: bool = False
    remark: str = ""
    """Why it lost points, unless a mark by hand says otherwise."""


class Draft(BaseModel):
    """The pages less their marks, by notebook. A new mark then needs no new run of the work."""

    pages: dict[str, list[Section]] = {}


def draft_feedback(result: Result) -> Draft:
    draft = Draft()
    for notebook in result.notebooks:
        pictures = Pictures(notebook.files)
        draft.pages[notebook.master.name] = [
            _section(graded, pictures) for graded in notebook.cells if not _is_plumbing(graded)
        ]
    return draft


def feedback_files(assignment: Assignment, draft: Draft, record: Record) -> dict[str, str | bytes]:
    if record.unreadable:
        page = render(
            "attention.html", name=assignment.name, record=record, max_score=assignment.max_score
        )
        return {f"{assignment.notebooks[0].name}.html": page}
    return {
        f"{name}.html": render(
            "feedback.html",
            name=name,
            record=record,
            marks=record.marks[name],
            sections=sections,
            comment=comment,
            max_score=sum(section.points or 0 for section in sections),
            max_in_all=assignment.max_score,
        )
        for name, sections in draft.pages.items()
    }


def _is_plumbing(graded: GradedCell) -> bool:
    if not (slot := graded.cell.master):
        return False
    is_as_given = graded.cell.source.strip() == slot.released
    return slot.grade_id == LOADER_ID or (slot.id == CLOSING_ID and is_as_given)


def _section(graded: GradedCell, pictures: Pictures) -> Section:
    cell, slot, verdict = graded.cell, graded.cell.master, graded.verdict
    text = slot.released if slot and slot.is_instructors else cell.source
    if verdict:
        # The page gives the one score, which a mark by hand may have changed.
        html = templates().get_template("verdict.html").render(verdict=verdict, without_score=True)
    elif cell.kind == "code":
        code = _highlight(text) if len(text) <= _LONGEST_HIGHLIGHTED else escape(text)
        html = render("code_cell.html", code=code, outputs=_shown_outputs(graded))
    else:
        given = slot is not None and text == slot.released
        body = markdown(text, cell.attachments, pictures, with_html=given)
        html = str(Markup('<div class="text">{}</div>').format(body))
    if not slot:
        return Section(html=html, is_students=True)
    remark = (
        "Not attempted." if slot.role == "answer" or (verdict and not verdict.attempted) else ""
    )
    if verdict and verdict.problems:
        remark = verdict.problems[0].advice or verdict.problems[0].message.splitlines()[0]
    return Section(
        html=html,
        is_students=slot.role == "answer",
        grade_id=slot.grade_id,
        title=slot.exercise or slot.grade_id,
        points=slot.points,
        has_verdict=bool(verdict),
        remark=remark,
    )


def _shown_outputs(graded: GradedCell) -> list[Output]:
    """Nothing that was printed or raised once a hidden test had begun to run."""
    slot, error = graded.cell.master, graded.run.error
    if not slot or not slot.is_instructors or slot.source == slot.released:
        return outputs_of(graded)
    if not error:
        return []
    ran = slot.source.splitlines()[: error.line]
    if ran == slot.released.splitlines()[: error.line] or error.was_stopped:
        return error_of(graded.run)
    text = f"This cell has hidden tests. It ended with {error.name[:60]}."
    return error_of(
        graded.run.model_copy(update={"error": error.model_copy(update={"text": text})})
    )


@lru_cache(maxsize=256)
def _highlight(code: str) -> Markup:
    return Markup(pygments.highlight(code, PythonLexer(), _FORMATTER))
