"""Take all that is hidden out of a homework, for the results that students see at once."""

from dataclasses import replace

from autograder.checks.exam import for_an_exam
from autograder.checks.running.master import MasterCell
from autograder.grading.assignment import Assignment
from autograder.homework.generated_cells import is_exam


def visible_part(assignment: Assignment, seconds: float) -> Assignment:
    """`seconds` is the most that grading it may take."""
    notebooks = [
        replace(master, cells=list(map(_as_released, master.cells)))
        for master in assignment.notebooks
    ]
    as_shown = for_an_exam if is_exam(assignment.notebooks) else lambda check: check
    declared = {
        name: replace(
            checks, visible=as_shown(checks.visible), hidden=replace(checks.visible, groups=[])
        )
        for name, checks in assignment.declared.items()
    }
    allowed = min(seconds, assignment.limits.submission_seconds)
    limits = assignment.limits.model_copy(update={"submission_seconds": allowed})
    return replace(assignment, notebooks=notebooks, declared=declared, limits=limits)


def has_hidden_tests(cell: MasterCell) -> bool:
    return cell.is_instructors and cell.kind == "code" and cell.source != cell.released


def _as_released(cell: MasterCell) -> MasterCell:
    # The released cell that loads the checks is all data, and the grader has its own copy of that.
    if not has_hidden_tests(cell) or cell.released.startswith(cell.source):
        return cell
    # The visible part's last value was not meant as a score.
    return replace(cell, source=f"{cell.released}\npass")
