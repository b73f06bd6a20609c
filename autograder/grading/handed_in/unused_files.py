"""The files that were handed in and played no part in grading, and what each could hold."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from autograder.checks.running.source_code import defined_functions
from autograder.checks.running.student_cells import StudentCell, Unreadable
from autograder.grading.assignment import Assignment
from autograder.grading.handed_in.find_notebooks import Found
from autograder.grading.handed_in.folder import HandedIn, folder_of, holds_no_work
from autograder.grading.handed_in.named_files import files_named_by
from autograder.grading.handed_in.read_cells import is_script, read_cells
from autograder.grading.handed_in.versions import adds_code

_EXPORTED_PAGE = re.compile(rb'<body class="jp-Notebook|id="notebook-container"')
_ARCHIVES = (".7z", ".rar", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")


@dataclass(frozen=True)
class Leftover:
    path: str
    content: bytes = b""
    code: str = ""
    """If it could hold code that is asked for, a sentence that says why it was not run."""
    is_export: bool = False
    """Whether it was made from a notebook, and so is of use only if that lacks an answer."""


def files_in_use(
    handed_in: HandedIn, found: Mapping[str, Found], assignment: Assignment
) -> set[str]:
    """The files that the graded notebooks read, import or write."""
    used = set()
    notebooks = {master.file_name for master in assignment.notebooks}
    for master in assignment.notebooks:
        if notebook := found.get(master.name):
            code = [cell.source for cell in notebook.cells if cell.kind == "code"]
            code += [cell.source for cell in master.cells if cell.kind == "code"]
            folder = folder_of(notebook.path)
            named = files_named_by(code, handed_in.beside(notebook.path))
            used |= {(folder / name).as_posix() for name in named - notebooks}
    return used


def leftovers(
    handed_in: HandedIn, found: Mapping[str, Found], assignment: Assignment, used: set[str]
) -> list[Leftover]:
    """All but the notebooks and their versions, the files `used`, the instructor's, and litter."""
    known = used | {v.path for f in found.values() for v in (f, *f.versions)}
    known = known.union(*(notebook.copies for notebook in found.values()))
    handed_out = {
        path: ours
        for path, content in (handed_in.files | handed_in.archives).items()
        if (ours := _instructors_version(path, content, assignment)) is not None
    }
    known |= {path for path in handed_out if path in handed_in.archives}

    def is_unexplained(path: str) -> bool:
        folders = map(str, PurePosixPath(path).parents)
        return not holds_no_work(path) and known.isdisjoint([path, *folders])

    left = [
        Leftover(path, code=why) for path, why in handed_in.left_out.items() if is_unexplained(path)
    ]
    for path, content in handed_in.files.items():
        # An empty notebook is an upload that failed.
        says_something = bool(content.strip()) or path.lower().endswith(".ipynb")
        if says_something and is_unexplained(path) and handed_out.get(path) != content:
            left.append(_leftover(path, content, found, assignment, path in handed_out))
    return left


def _leftover(
    path: str, content: bytes, found: Mapping[str, Found], assignment: Assignment, is_ours: bool
) -> Leftover:
    name = PurePosixPath(path).name.lower()
    if name.endswith(_ARCHIVES):
        return Leftover(path, content, f"{path} was not opened: only zips are.")
    if name.endswith((".pdf", ".html", ".htm")):
        return Leftover(path, content, is_export=bool(_EXPORTED_PAGE.search(content)))
    not_run = f"{path} holds code that was not run."
    if ".ipynb" not in name and (is_ours or not name.endswith(".py")):
        text = content.decode(errors="replace") if name.endswith((".txt", ".py")) else ""
        asked = {function for master in assignment.notebooks for function in master.functions}
        return Leftover(path, content, not_run if asked & defined_functions(text) else "")
    try:
        cells = read_cells(path, content, assignment.limits)
    except Unreadable as reason:
        return Leftover(path, content, f"{path} {reason}.")
    graded = [cell.source for notebook in found.values() for cell in notebook.cells]
    if is_script(path, content) and not adds_code(cells, graded):
        return Leftover(path, content, is_export=True)
    return Leftover(path, content, not_run if _defines_what_is_asked(cells, assignment) else "")


def _defines_what_is_asked(cells: list[StudentCell], assignment: Assignment) -> bool:
    tests = " ".join(slot.source for slot in assignment.cells if slot.role == "test")
    asked = set(re.findall(r"\w+", tests)).union(*(slot.names for slot in assignment.cells))
    return any(cell.names & asked for cell in cells)


def _instructors_version(path: str, content: bytes, assignment: Assignment) -> bytes | None:
    """The file of this name that was handed out. Line ends make no difference."""
    name = PurePosixPath(path).name
    ours = [f.read_bytes() for n, f in assignment.files.items() if n.rpartition("/")[2] == name]
    if any(version == content or version.splitlines() == content.splitlines() for version in ours):
        return content
    return ours[0] if ours else None
