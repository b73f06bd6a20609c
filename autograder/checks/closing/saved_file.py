"""Find the file of the notebook that is running, and read what the checks cannot tell."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell

from autograder.checks.handouts.documents import (
    Document,
    as_given,
    edition,
    fingerprint,
    given_as,
    key,
    read_document,
    roles,
    source,
)
from autograder.checks.handouts.manifest import find_kit
from autograder.checks.handouts.originals import original_of, read_handouts, students_notebooks
from autograder.checks.kernel.skipped_cells import named_file

_BLANK = ("", "YOUR ANSWER HERE")


class NoSavedFile(Exception):
    """The message says why."""


@dataclass(frozen=True)
class SavedFile:
    path: Path
    document: Document

    @property
    def shown(self) -> str:
        kit = find_kit(self.path.parent)
        return self.path.relative_to(kit).as_posix() if kit else self.path.name

    @property
    def written_answers(self) -> list[tuple[str, float, bool]]:
        """Each one's name, its points, and whether anything is written in it."""
        return [
            (role["grade_id"], role.get("points", 0), source(cell).strip() not in _BLANK)
            for cell in self.document["cells"]
            if (role := roles(cell)).get("solution") and role.get("grade")
            if cell["cell_type"] == "markdown"
        ]

    @property
    def scripts_used(self) -> list[str]:
        """Python files beside it that it imports or runs, which the grader needs as well."""
        code = "\n".join(source(c) for c in self.document["cells"] if c["cell_type"] == "code")
        lines = re.findall(r"^\s*(?:import (.+)|from (\w+)|%run (.+))", code, re.MULTILINE)
        names = {name for line in lines for name in re.findall(r"\w+", "".join(line))}
        return sorted(file.name for file in self.path.parent.glob("*.py") if file.stem in names)

    @cached_property
    def handout(self) -> Document | None:
        handouts = read_handouts(kit) if (kit := find_kit(self.path.parent)) else {}
        original = original_of(self.shown, self.document, handouts)
        return handouts[original] if original else None

    @property
    def awaits_correction(self) -> bool:
        return self.handout is not None and edition(self.handout) != edition(self.document)

    @property
    def is_blank(self) -> bool:
        given = as_given(self.document)
        return all(
            fingerprint(cell) == given.get(key(cell))
            or source(cell).strip() in _BLANK
            or "raise NotImplementedError" in source(cell)
            for cell in self.document["cells"]
            if roles(cell).get("solution")
        )


def find_saved_file(name: str, shell: InteractiveShell) -> SavedFile:
    """The open notebook, among the copies of the homework that was released under this name.

    JupyterLab and VS Code name a file, but only as the kernel starts. After a rename or a Save As,
    that may be a blank copy or an old draft. So it counts only if it holds the work last saved.
    """
    here = Path(shell.starting_dir)
    named = named_file(shell)
    copies = _copies(name, [here, named.parent] if named else [here])
    if not copies:
        raise NoSavedFile("The saved file is out of this cell's reach.")
    if len(copies) == 1:
        return copies[0]
    worked_in = [copy for copy in copies if not copy.is_blank]
    latest = max((copy.path.stat().st_mtime_ns for copy in worked_in), default=None)
    last_saved = [copy for copy in worked_in if copy.path.stat().st_mtime_ns == latest]
    if [copy.path for copy in last_saved] == [named]:
        return last_saved[0]
    names = ", ".join(f"`{copy.shown}`" for copy in copies)
    raise NoSavedFile(f"This cell cannot tell which of these files is open: {names}. Save yours.")


def _copies(name: str, folders: list[Path]) -> list[SavedFile]:
    """Those in these folders, and those that were moved from them to elsewhere in the kit."""
    folders = [folder.resolve() for folder in folders]
    kit = find_kit(folders[0])
    near = {file.resolve() for folder in folders for file in folder.glob("[!.]*.ipynb")}
    closing = re.compile(rf"sum_up\(\s*['\"]{re.escape(name)}")
    copies = []
    for file in sorted(near.union(students_notebooks(kit) if kit else ())):
        document = read_document(file.read_bytes()) if file.is_file() else None
        if not document or not any(closing.search(source(cell)) for cell in document["cells"]):
            continue
        if file in near or (kit and (kit / given_as(document)).parent in folders):
            copies.append(SavedFile(file, document))
    return copies
