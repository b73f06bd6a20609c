"""Take a function from a source notebook, running only the statements that it needs."""

import ast
import io
import json
from contextlib import chdir, nullcontext, redirect_stdout
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from autograder.checks.declaring import Cell
from autograder.checks.exercise import Function
from autograder.files.layout import DECLARATIONS
from autograder.files.source_code import Names, names_in, statements

_Statement = tuple[ast.stmt, Names]


def code_cells(folder: Path) -> list[Cell]:
    """Of all the source notebooks in a folder. One that cannot be read is reported elsewhere."""
    cells = []
    for file in sorted(folder.glob("[!.]*.ipynb")):
        try:
            found = [c for c in json.loads(file.read_bytes())["cells"] if c["cell_type"] == "code"]
            for cell in found:
                role = cell.get("metadata", {}).get("nbgrader", {})
                source = "".join(cell["source"]).replace("\r\n", "\n")
                is_answer = bool(role.get("solution"))
                cells.append(Cell(file.stem, role.get("grade_id", ""), source, is_answer))
        except (OSError, ValueError, KeyError, TypeError):
            continue
    return cells


@dataclass
class NotebookSolutions:
    folder: Path
    cells: list[Cell]

    def define(self, name: str, source: str) -> Function:
        """The function or class `name`, with `source` in place of its answer cell."""
        if not any(name in names.bound for _, names in _read(source)):
            raise ValueError(
                f"its answer cell defines no `{name}`. Give the function and the cell's ID "
                "one name, and see that the cell runs."
            )
        needed = self.needed_for(name, source)
        namespace: dict[str, Any] = {"__name__": DECLARATIONS}
        may_read_files = any(isinstance(s, ast.Assign | ast.With) for s in needed)
        with (
            chdir(self.folder) if may_read_files else nullcontext(),
            redirect_stdout(io.StringIO()),
        ):
            exec(compile(ast.Module(needed, []), f"<solution of {name}>", "exec"), namespace)
        return namespace[name]

    def needed_for(self, name: str, source: str) -> list[ast.stmt]:
        """The statements, of `source` and the cells before the answer `name`, that it rests on."""
        own = next(cell for cell in self.cells if cell.is_answer and cell.grade_id == name)
        earlier = [c for c in self.cells[: self.cells.index(own)] if c.notebook == own.notebook]
        texts = [*(cell.source for cell in earlier), source]
        return _needed_for(name, [statement for text in texts for statement in _read(text)])


@lru_cache(maxsize=512)
def _read(source: str) -> list[_Statement]:
    return [(statement, names_in(statement)) for statement in statements(source)]


def _needed_for(name: str, found: list[_Statement]) -> list[ast.stmt]:
    """Those that bind or change what `name` uses, directly or not."""
    modules = {bound for _, names in found if names.is_import for bound in names.bound}
    wanted = {name}
    while True:
        needed = [
            (statement, names)
            for statement, names in found
            if wanted & (names.bound | names.changed - modules)
            or (names.is_import and not names.bound)  # from … import *
        ]
        used = wanted.union(*(names.read | names.read_when_called for _, names in needed))
        if used == wanted:
            return [statement for statement, _ in needed]
        wanted = used
