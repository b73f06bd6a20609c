"""Tell which of the instructor's notebooks a file is, if any."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from autograder.checks.running.master import Master, MasterCell
from autograder.checks.running.student_cells import StudentCell


@dataclass(frozen=True)
class Likeness:
    belongs: bool
    """Whether the file can be this notebook."""
    sure: bool
    """If not, it could also be another homework that was made from the same template."""
    share: float


def likeness(path: str, cells: list[StudentCell], master: Master) -> Likeness:
    named = PurePosixPath(path).name == master.file_name
    texts = {cell.source.strip() for cell in cells} - {""}
    own = [cell for cell in master.cells if not cell.in_header]
    given = [cell.released.strip() for cell in own if cell.role != "answer"]
    text_share = sum(text in texts for text in given) / max(len(given), 1)
    functions = master.functions & {name for cell in cells for name in cell.functions}
    function_share = len(functions) / max(len(master.functions), 1)

    # Ids and variables such as q1 recur between homeworks, so they count only with the name.
    answers = [cell for cell in master.cells if cell.role == "answer"]
    checksums = {cell.checksum for cell in answers}
    grade_ids = {cell.grade_id for cell in cells} - {""}
    if grade_ids:
        weak_sign = any(cell.checksum in checksums for cell in cells)
    else:
        variables = {name for cell in cells for name in cell.names}
        weak_sign = any(cell.names & variables for cell in answers)
    # Another homework may share a function's name, but then it has graded cells of its own.
    foreign = len(grade_ids - {cell.grade_id for cell in master.cells}) > len(grade_ids) / 2
    by_content = text_share > 0.5 or function_share > 0.5
    by_content |= not foreign and (bool(functions) or (named and weak_sign))

    # Other tests mean that ours were mended since, or that this is another homework.
    ours = {sign for cell in master.cells for sign in (cell.checksum, cell.released.strip())} - {""}
    tests = [cell.checksum in ours or cell.source.strip() in ours for cell in cells if cell.is_test]
    same_ids = _has_same_ids(cells, own)
    belongs = same_ids or (by_content and (bool(functions) or any(tests) or not tests))
    sure = by_content and 2 * sum(tests) >= len(tests)
    sure = sure or (same_ids and _has_same_questions(cells, own, function_share))
    return Likeness(belongs, belongs and sure, text_share + function_share + 0.5 * named)


def _has_same_ids(cells: list[StudentCell], own: list[MasterCell]) -> bool:
    """By the ids that Jupyter gives to cells, or by nbgrader's where either file has none."""
    ours, theirs = {cell.id for cell in own} - {""}, {cell.id for cell in cells} - {""}
    if not ours or not theirs:
        ours, theirs = {cell.grade_id for cell in own} - {""}, {cell.grade_id for cell in cells}
    return len(ours & theirs) > len(ours) / 2


def _has_same_questions(cells: list[StudentCell], own: list[MasterCell], functions: float) -> bool:
    """With no statements, its questions are its `functions`: the share of them that is defined."""
    text = "\n".join(cell.source for cell in cells)
    questions = [cell.released.strip() for cell in own if cell.role not in ("answer", "test")]
    return all(question in text for question in questions) if any(questions) else functions == 1
