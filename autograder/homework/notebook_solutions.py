"""Take a function or a variable from a source notebook, running only what it needs."""

import ast
import io
import os
import shutil
from collections.abc import Callable, Mapping
from contextlib import chdir, nullcontext, redirect_stdout
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest import mock

from autograder.checks.declaring import Cell
from autograder.checks.exercise import Function
from autograder.checks.running.source_code import Names, names_in, statements
from autograder.files.layout import DECLARATIONS
from autograder.files.notebooks import skim_cells

_Statement = tuple[ast.stmt, Names]


def code_cells(folder: Path) -> list[Cell]:
    """Of all the source notebooks in a folder. One that cannot be read is reported elsewhere."""
    return [
        Cell(file.stem, cell.grade_id or "", cell.source, cell.is_answer)
        for file in filter(Path.is_file, sorted(folder.glob("[!.]*.ipynb")))
        for cell in skim_cells(file.read_bytes())
        if cell.kind == "code"
    ]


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
        return _needed_for({name}, [*self._before(self._answer(name)), *_read(source)])

    def value_of(
        self, name: str, source: str, files: Mapping[str, bytes], after_each: Callable[..., None]
    ) -> Any:
        """The variable `name`, with `source` in place of its answer cell, and these `files`.

        `after_each` is given the notebook's names after each statement.
        """
        own = _read(source)
        used: set[str] = set()
        for line, names in reversed(own):  # What the cell sets anew needs nothing from before.
            used -= names.bound if isinstance(line, ast.Assign) else set()
            used |= names.read | names.read_when_called
        earlier = _needed_for(used, self._before(self._answer(name)))
        return self._run(name, [*earlier, *(line for line, _ in own)], files, after_each)

    def first_value(self, name: str) -> Any:
        """The variable `name` as the first cell that sets it leaves it."""
        for cell in self.cells:
            if any(name in names.bound for _, names in _read(cell.source)):
                needed = _needed_for({name}, [*self._before(cell), *_read(cell.source)])
                return self._run(name, needed, {}, lambda _: None)
        raise ValueError(f"no cell of the notebook sets `{name}`. Name a variable that one does")

    def _run(
        self,
        name: str,
        lines: list[ast.stmt],
        files: Mapping[str, bytes],
        after_each: Callable[..., None],
    ) -> Any:
        """In a copy of the homework's folder, since a solution may write files."""
        namespace: dict[str, Any] = {"__name__": DECLARATIONS, "display": print}
        left_out = shutil.ignore_patterns("*.ipynb", ".*", f"*{DECLARATIONS}*")
        no_windows = mock.patch.dict(os.environ, MPLBACKEND="agg")
        with TemporaryDirectory() as copy, chdir(copy), no_windows, redirect_stdout(io.StringIO()):
            shutil.copytree(self.folder, copy, True, left_out, shutil.copyfile, dirs_exist_ok=True)
            for file, content in files.items():
                Path(file).unlink()  # It may be a link.
                Path(file).write_bytes(content)
            for line in lines:
                exec(compile(ast.Module([line], []), f"<solution of {name}>", "exec"), namespace)
                after_each(namespace)
        if name not in namespace:
            raise ValueError(
                f"its answer cell sets no `{name}`. Give the variable and the cell's ID one name"
            )
        return namespace[name]

    def _answer(self, name: str) -> Cell:
        return next(cell for cell in self.cells if cell.is_answer and cell.grade_id == name)

    def _before(self, own: Cell) -> list[_Statement]:
        earlier = [c for c in self.cells[: self.cells.index(own)] if c.notebook == own.notebook]
        found = (statement for cell in earlier for statement in _read(cell.source))
        # What stands under `if ready(...)` is skipped in grading too.
        return [(s, n) for s, n in found if not (isinstance(s, ast.If) and "ready" in n.read)]


@lru_cache(maxsize=512)
def _read(source: str) -> list[_Statement]:
    return [(statement, names_in(statement)) for statement in statements(source)]


def _needed_for(wanted: set[str], found: list[_Statement]) -> list[ast.stmt]:
    """Those that bind or change what these names use, directly or not."""
    modules = {bound for _, names in found if names.is_import for bound in names.bound}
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
