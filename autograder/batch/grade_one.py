"""Grade one submission into all that will be stored of it. Marks by hand play no part here."""

import errno
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from autograder.files.errors import CannotRun, NeedsAttention
from autograder.files.notebooks import cell_key
from autograder.grading.answer_hashes import answer_hashes, with_followers
from autograder.grading.assignment import Assignment
from autograder.grading.handed_in.folder import hashes_in
from autograder.grading.result import Result
from autograder.grading.run_problems import LACKING
from autograder.grading.submission import grade_folder
from autograder.homework.hashes import imports_of
from autograder.homework.libraries import ANY_LIBRARY
from autograder.reports.autograded import autograded_files
from autograder.reports.feedback import Draft, draft_feedback
from autograder.sandbox.launchers import ConfinedLauncher, Launcher
from autograder.store.records import Findings

_MOST_CODE = 20_000


@dataclass(frozen=True)
class Examined:
    findings: Findings
    autograded: dict[str, str | bytes] = field(default_factory=dict)
    draft: Draft = field(default_factory=Draft)


def examine(
    folder: Path, assignment: Assignment, launcher: Launcher, chosen: Collection[str] = ()
) -> Examined:
    try:
        result = grade_folder(folder, assignment, launcher, chosen)
        findings = _findings(result, assignment.basis, isinstance(launcher, ConfinedLauncher))
        return Examined(findings, autograded_files(assignment, result), draft_feedback(result))
    except CannotRun:
        raise
    except Exception as error:  # One odd submission must not stop the class.
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        return our_failure(error)


def our_failure(error: Exception) -> Examined:
    cause = f"{type(error).__name__}: {error}"[:300]
    reason = f"The grader failed on this work; the fault is ours. ({cause})"
    return Examined(Findings(unreadable=reason))


def past_a_limit(reason: NeedsAttention, folder: Path, assignment: Assignment) -> Examined:
    """What `examine` gives for work that is too large to read, and so to send to a worker."""
    result = Result(attention=str(reason), input_hashes=hashes_in(folder, assignment.limits))
    return Examined(_findings(result, assignment.basis, confined=True))


def _findings(result: Result, basis: str, confined: bool) -> Findings:
    findings = Findings(
        basis="" if result.worth_another_try else basis,
        confined=confined,
        input_hashes=result.input_hashes,
        unreadable=result.attention,
        repairs=result.repairs,
        mistakes=result.mistakes,
        causes=result.causes,
        doubts=result.doubts,
        imports=_imports(result),
    )
    for notebook in result.notebooks:
        cells = [graded.cell for graded in notebook.cells]
        findings.answer_hashes |= answer_hashes(notebook, result.other_files)
        for position, graded in enumerate(notebook.cells):
            if not (slot := graded.cell.master) or not slot.grade_id:
                continue
            key = cell_key(notebook.master.name, slot.grade_id)
            if slot.points is not None:
                findings.auto_scores[key], findings.points[key] = graded.score, slot.points
            if graded.lost_marks:
                findings.failures[key] = graded.failure
            if not graded.cell.answered:
                findings.unanswered.append(key)
            if slot.role == "answer" and slot.kind == "code":
                own = (c.source for c in with_followers(cells, position) if c.kind == "code")
                findings.code[key] = "\n".join(own)[:_MOST_CODE]
    return findings


def _imports(result: Result) -> list[str]:
    """The libraries that the student's own code names. Work is graded again if they change."""
    if any(doubt.cause == LACKING for doubt in result.doubts):
        return [ANY_LIBRARY]  # What is lacking may be a library's own import.
    code = []
    for notebook in result.notebooks:
        cells = (graded.cell for graded in notebook.cells if graded.cell.kind == "code")
        for cell in cells:
            code += cell.preludes if cell.master and cell.master.is_instructors else [cell.source]
        for name, content in notebook.files.items():
            if name.endswith(".py") and isinstance(content, bytes):
                code.append(content.decode(errors="replace"))
    return imports_of(code)
