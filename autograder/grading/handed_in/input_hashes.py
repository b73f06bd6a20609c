"""The hashes of the files that a submission's grade rests on."""

from collections.abc import Mapping
from pathlib import Path

from autograder.files.errors import NeedsAttention
from autograder.grading.assignment import Assignment
from autograder.grading.handed_in.find_notebooks import Found, find_notebooks
from autograder.grading.handed_in.folder import HandedIn, hashes_in


def hashes_with(handed_in: HandedIn, found: Mapping[str, Found]) -> dict[str, str]:
    return handed_in.hashes({v.path for work in found.values() for v in (work, *work.versions)})


def input_hashes(folder: Path, assignment: Assignment) -> dict[str, str]:
    """The hashes that grading this folder would record, found without running anything."""
    try:
        handed_in = HandedIn(folder, assignment.limits)
        found = find_notebooks(handed_in, assignment, []) if handed_in.checkpoints else {}
    except NeedsAttention:
        return hashes_in(folder, assignment.limits)
    return hashes_with(handed_in, found)
