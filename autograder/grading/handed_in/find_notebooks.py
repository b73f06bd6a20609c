"""Decide, by content, which handed-in file is which notebook, and find its other versions."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from autograder.checks.running.master import Master
from autograder.checks.running.student_cells import StudentCell, Unreadable
from autograder.files.errors import NeedsAttention
from autograder.grading.assignment import Assignment
from autograder.grading.handed_in.folder import HandedIn, holds_no_work
from autograder.grading.handed_in.read_cells import is_script, read_cells
from autograder.grading.handed_in.versions import OWN_CELL, adds_code, answers_in, work_in
from autograder.grading.handed_in.which_notebook import likeness

_DOCUMENTS = (".ipynb", ".html", ".htm", ".pdf", ".py")
_MAY_HOLD_CELLS = (*_DOCUMENTS, ".json", ".txt", "")


@dataclass(frozen=True, eq=False)
class Found:
    path: str
    cells: list[StudentCell]
    from_script: bool = False
    from_checkpoint: bool = False
    sure: bool = True
    """If not, it could be another homework that was made from the same template."""
    versions: tuple["Found", ...] = ()
    """If there are several, each that could score differently, the likeliest first."""
    copies: frozenset[str] = frozenset()
    """The files that hold nothing more than those do, such as a blank copy or an export."""


def find_notebooks(
    handed_in: HandedIn, assignment: Assignment, repairs: list[str], picked: Collection[str] = ()
) -> dict[str, Found]:
    """The student's file for each notebook that was handed in, by the notebook's name.

    Of several versions it is the one that a person `picked`, or else the likeliest.
    """
    candidates: dict[str, list[Found]] = {master.name: [] for master in assignment.notebooks}
    causes = []
    for path, content in (handed_in.files | handed_in.checkpoints).items():
        suffix = PurePosixPath(path).suffix.lower()
        if suffix not in _MAY_HOLD_CELLS or path in assignment.files or holds_no_work(path):
            continue
        try:
            cells = read_cells(path, content, assignment.limits)
            likenesses = [(likeness(path, cells, m), m.name) for m in assignment.notebooks]
            like, name = max(likenesses, key=lambda pair: (pair[0].belongs, pair[0].share))
            if not like.belongs:
                raise Unreadable(f"is not {assignment.name}: it may be another homework")
            is_checkpoint = path in handed_in.checkpoints
            found = Found(path, cells, is_script(path, content), is_checkpoint, like.sure)
            candidates[name].append(found)
        except Unreadable as reason:
            if suffix in _DOCUMENTS and path in handed_in.files:
                causes.append(f"{path} {reason}.")

    chosen = {}
    for master in assignment.notebooks:
        if versions := _without_spare_checkpoints(candidates[master.name], master):
            chosen[master.name] = found = _choose(versions, master, picked)
            if found.from_script:
                repairs.append(
                    f"{found.path} is a script, not a notebook; it was graded from its code."
                )
            elif found.path != master.file_name:
                repairs.append(f"{found.path} was graded as {master.file_name}.")
    if not chosen:
        others = ", ".join(list(handed_in.files)[:5]) or "an empty folder"
        cause = " ".join([*causes, *handed_in.left_out.values()][:5])
        raise NeedsAttention(cause or f"No notebook was handed in, only {others}.")
    if len(chosen) < len(candidates):
        repairs += causes[:5]
    return chosen


def _without_spare_checkpoints(candidates: list[Found], master: Master) -> list[Found]:
    """A checkpoint is an earlier save. It matters only if it has answers that no file has."""
    files = [found for found in candidates if not found.from_checkpoint]
    if len(files) == len(candidates):
        return files
    answered = {m for found in files for m in _answers(found, master)}
    answered |= {OWN_CELL} if answered else set()
    return [c for c in candidates if not c.from_checkpoint or _answers(c, master) - answered]


def _choose(candidates: list[Found], master: Master, picked: Collection[str]) -> Found:
    if len(candidates) == 1:
        return candidates[0]

    def rank(found: Found) -> tuple[int, ...]:
        answers = len(_answers(found, master) - {OWN_CELL})
        is_notebook = not (found.from_script or found.from_checkpoint)
        has_work = bool(work_in(found.cells, master))
        named = found.path == master.file_name
        return bool(_answers(found, master)), found.sure, is_notebook, answers, has_work, named

    likeliest, *others = sorted(candidates, key=rank, reverse=True)
    versions, copies = [likeliest], set()
    for other in others:
        if any(_adds_nothing(other, version, master) for version in versions):
            copies.add(other.path)
        elif other.sure or not likeliest.sure:
            versions.append(other)
    if likeliest.from_checkpoint:  # The student may have meant to hand in the blank.
        versions += [other for other in others if other.path in copies][:1]
    chosen = next((found for found in versions if found.path in picked), likeliest)
    return replace(chosen, versions=tuple(versions), copies=frozenset(copies))


def _answers(found: Found, master: Master) -> set[int]:
    if found.from_script:
        return {OWN_CELL} if adds_code(found.cells, (c.released for c in master.cells)) else set()
    return answers_in(found.cells, master)


def _adds_nothing(other: Found, version: Found, master: Master) -> bool:
    if other.from_script:
        known = [cell.source for cell in version.cells] + [cell.released for cell in master.cells]
        return not adds_code(other.cells, known)
    theirs, work = work_in(other.cells, master), work_in(version.cells, master)
    if _answers(other, master):
        return theirs == work
    return version.from_script or all(piece in work for piece in theirs)
