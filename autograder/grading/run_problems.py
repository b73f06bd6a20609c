"""Say what was stopped or missing in a run, so that no mark is lost to it unseen."""

from collections import defaultdict
from collections.abc import Iterator

from autograder.grading.doubts import Doubt
from autograder.grading.result import GradedCell, GradedNotebook

LACKING = "missing-library"
"""The cause of a doubt over a library, file or permission that grading lacks."""

_UNAVAILABLE = "needs something that grading lacks, which may have cost marks"
_MOST_SENTENCES = 5


def notes_about_running(notebook: GradedNotebook) -> Iterator[str]:
    """Sentences for student and instructor alike, so none may come from a hidden test."""
    given_up = notebook.stops.given_up
    for cut in dict.fromkeys(notebook.stops.cut_short):
        yield f"the code that begins {_beginning(cut.source)} was stopped. {cut.reason}"
    for graded in notebook.cells:
        error = graded.run.error
        reasons = [error.text] if error and error.was_stopped else []
        reasons += [p.stopped for p in graded.verdict.problems] if graded.verdict else []
        for reason in dict.fromkeys(reasons):
            if reason and reason != given_up:
                yield f"{_name(graded)} was stopped. {reason}"
        if graded.lacks:
            cause = "" if _may_quote_a_hidden_test(graded, notebook) else f": {graded.lacks}"
            yield f"{_name(graded)} {_UNAVAILABLE}{cause.rstrip('.')}."
        if graded.no_score:
            yield f"{_name(graded)} ends in a number that is no score, and counts as 0."
    if given_up:
        yield f"grading could not go on to the end. {given_up}"


def doubts_about_running(notebooks: list[GradedNotebook]) -> list[Doubt]:
    """An endless loop or a crash is no doubt: the limits say what it costs."""
    sentences: dict[str, list[str]] = defaultdict(list)
    for place, notebook in enumerate(notebooks):
        # What was left undone here may be a file that a later notebook reads.
        lost_marks = any(g.failed_test for later in notebooks[place:] for g in later.cells)
        for cause, sentence in _doubts(notebook, lost_marks):
            sentences[cause].append(f"In {notebook.master.name}, {sentence}")
    return [
        Doubt(cause=cause, text=" ".join(list(dict.fromkeys(texts))[:_MOST_SENTENCES]))
        for cause, texts in sentences.items()
    ]


def _doubts(notebook: GradedNotebook, lost_marks: bool) -> Iterator[tuple[str, str]]:
    stops = notebook.stops
    yield from notebook.doubts
    if stops.given_up and (lost_marks or notebook.untried):
        yield "stopped", f"tests that were not reached count as 0. {stops.given_up}"
    if stops.too_many_threads and lost_marks:
        yield "stopped", f"code was stopped that may be right. {stops.too_many_threads}"
    if untried := ", ".join(notebook.untried):
        yield "stopped", f"only the visible inputs were tried on {untried}."
    for cut in stops.cut_short:
        if cut.had_finished and lost_marks:
            code = f"the code that begins {_beginning(cut.source)}"
            yield "stopped", f"{code} ran once, and was stopped when the grader ran it again."
    for graded in notebook.cells:
        if graded.lacks:
            lacks = graded.lacks.rstrip(".")
            yield LACKING, f"{_name(graded)} lost marks, and needs what grading lacks: {lacks}."
        if graded.no_score:
            yield "test-score", f"a test counts as 0 so far. {graded.no_score}"


def _may_quote_a_hidden_test(graded: GradedCell, notebook: GradedNotebook) -> bool:
    return any(
        (slot := other.cell.master) and slot.is_instructors and slot.source != slot.released
        for other in notebook.cells
        for setback in (other.run.error, other.run.refusal)
        if setback and setback.lacks == graded.lacks
    )


def _name(graded: GradedCell) -> str:
    if graded.verdict:
        return graded.verdict.name
    if (slot := graded.cell.master) and slot.grade_id:
        return f"the cell {slot.grade_id}"
    return f"the cell that begins {_beginning(graded.cell.source)}"


def _beginning(source: str) -> str:
    return repr(source.strip().partition("\n")[0][:40])
