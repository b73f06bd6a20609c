"""Word a graded submission as Gradescope's results.json. All of it is marked as plain text."""

from collections.abc import Iterator
from typing import Any

from autograder.batch.gradescope.visible_part import has_hidden_tests
from autograder.checks.running.master import MasterCell
from autograder.checks.running.source_code import statements
from autograder.grading.assignment import Assignment
from autograder.grading.doubts import Doubt
from autograder.grading.result import GradedCell, Result

Json = dict[str, Any]

AT_ONCE, AFTER_DUE_DATE, STAFF_ONLY = "visible", "after_due_date", "hidden"
UNFINISHED = (
    "Grading did not finish: it ran out of time or memory, or the grader could not start. "
    "Look for a loop that never ends."
)
OUR_FAULT = "The grader does not work here as it should. The fault is not in your work."

_NOT_GRADED = "NOT GRADED. The 0 is a placeholder, not a mark."
_PROVISIONAL = "PROVISIONAL. This is the score so far: a person has yet to look."
_WHAT_TO_DO = "Hand the work in again if you can mend this. If not, tell your instructor."
_LONGEST = 10_000
_MOST_ERRORS = 10


def not_graded(reason: str) -> Json:
    """Gradescope knows no empty score, so the 0 says as loudly as it can that it is none."""
    output = f"{_NOT_GRADED}\n{reason}\n{_WHAT_TO_DO}"
    return _results(0, output, [_placeholder(reason, AT_ONCE)], "needs-attention")


def results_of(assignment: Assignment, visible: Result, full: Result) -> Json:
    """Only `visible`, from a run that met nothing hidden, shapes what is shown at once."""
    if visible.attention and full.attention:
        return not_graded(visible.attention)
    output = "\n\n".join(_summary(assignment, visible))
    checks = [_check(name, cell, slot) for name, cell, slot in _tests(visible)]
    if full.attention:
        tests = [*checks, _placeholder(full.attention, AFTER_DUE_DATE)]
        return _results(0, output, tests, "needs-attention")
    marks = [_mark(name, cell, slot) for name, cell, slot in _tests(full)]
    score = round(sum(mark["score"] for mark in marks), 9)
    if notes := [note for note in full.repairs if note not in visible.repairs]:
        marks.append(_test("What happened during marking", "\n".join(notes), AFTER_DUE_DATE))
    if not full.doubts:
        return _results(score, output, [*checks, *marks], "graded")
    tests = [*_provisional(full.doubts, visible.doubts), *checks, *marks]
    return _results(score, output, tests, "needs-attention")


def automatic_points(assignment: Assignment) -> float:
    return sum(cell.points or 0 for cell in assignment.cells if cell.role == "test")


def marked_by_hand(assignment: Assignment) -> str:
    cells = (cell for cell in assignment.cells if cell.points and cell.role != "test")
    return ", ".join(f"{cell.grade_id} ({cell.points:g})" for cell in cells)


def _summary(assignment: Assignment, visible: Result) -> Iterator[str]:
    yield (
        "The checks that you can run in your notebook are shown at once. Your marks, out of "
        f"{automatic_points(assignment):g}, may also rest on hidden tests, and are shown after "
        "the due date."
    )
    if by_hand := marked_by_hand(assignment):
        yield f"Marked by hand, for further points: {by_hand}."
    if visible.attention:
        yield f"The checks could not be shown. {visible.attention}"
    for doubt in visible.doubts:
        if doubt.cause == "stopped":  # This run has less time than the one that gives the marks.
            yield "The checks were cut short, so the last ones may fail here and still earn marks."
        else:
            yield f"This could change your marks. {doubt.text} {_WHAT_TO_DO}"
    yield from visible.repairs
    errors = [
        f"A cell ended with an error:\n{cell.run.error.text.strip()}"
        for notebook in visible.notebooks
        for cell in notebook.cells
        if cell.run.error and not cell.run.error.was_stopped and cell.score is None
    ]
    yield from errors[:_MOST_ERRORS]


def _tests(result: Result) -> Iterator[tuple[str, GradedCell, MasterCell]]:
    for notebook in result.notebooks:
        prefix = f"{notebook.master.name}: " if len(result.notebooks) > 1 else ""
        for graded in notebook.cells:
            if (slot := graded.cell.master) and slot.role == "test":
                yield prefix + (slot.exercise or slot.grade_id), graded, slot


def _check(name: str, graded: GradedCell, slot: MasterCell) -> Json:
    title, error = f"Check of {name}", graded.run.error
    if not slot.exercise and not statements(slot.released):
        return _test(title, "All its tests are hidden.", AT_ONCE)
    passed = graded.score == slot.points and not error
    return _test(title, _explanation(graded, passed, hides_tests=False), AT_ONCE, passed)


def _mark(name: str, graded: GradedCell, slot: MasterCell) -> Json:
    passed = graded.score == slot.points and not graded.run.error
    output = _explanation(graded, passed, has_hidden_tests(slot))
    scores = {"score": graded.score, "max_score": slot.points}
    return _test(f"Mark for {name}", output, AFTER_DUE_DATE, passed) | scores


def _explanation(graded: GradedCell, passed: bool, hides_tests: bool) -> str:
    if graded.verdict:  # Its first line is a score, which before the due date is not the mark.
        return graded.verdict.as_text().partition("\n")[2] or "Passed."
    if not graded.cell.answered:
        return "Its notebook was not handed in."
    if not (error := graded.run.error):
        return "Passed." if passed else "The test ran, and gave less than its full points."
    if hides_tests and not error.was_stopped:
        return f"This cell has hidden tests. It ended with {error.name[:60]}."
    return error.text


def _provisional(doubts: list[Doubt], safe_to_show: list[Doubt]) -> Iterator[Json]:
    """Gradescope has no `course settle`. A doubt's text may quote a hidden test."""
    told = [d.text if d in safe_to_show else f"The cause: {d.cause}." for d in doubts]
    yield _test(_PROVISIONAL, "\n".join(told), AFTER_DUE_DATE, passed=False)
    causes = "\n".join(f"{doubt.cause}: {doubt.text}" for doubt in doubts)
    yield _test("For staff: why the score is provisional", causes, STAFF_ONLY, passed=False)


def _placeholder(reason: str, visibility: str) -> Json:
    return _test(_NOT_GRADED, f"{reason}\n{_WHAT_TO_DO}", visibility, passed=False)


def _test(name: str, output: str, visibility: str, passed: bool | None = None) -> Json:
    status = {} if passed is None else {"status": "passed" if passed else "failed"}
    return status | {
        "name": _text(name),
        "name_format": "text",
        "output": _text(output),
        "output_format": "text",
        "visibility": visibility,
    }


def _results(score: float, output: str, tests: list[Json], status: str) -> Json:
    return {
        "score": score,
        "output": _text(output),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"status": status},
        "tests": tests,
    }


def _text(text: str) -> str:
    """A null or half a surrogate pair could make Gradescope refuse the whole file."""
    kept = "".join(c if c.isprintable() or c in "\n\t" else " " for c in text[:_LONGEST])
    return kept + ("\n[The rest was cut.]" if len(text) > _LONGEST else "")
