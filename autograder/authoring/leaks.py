"""Look through a staged release for solutions, hidden tests, private data and the secret.

Lines are compared without their spacing, quotes and backslashes, so a copy is found in a script
and in a notebook's JSON alike. Only a whole solution counts: statements and hints quote lines.
"""

import inspect
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Literal

from autograder.authoring.grader_rows import GraderRows
from autograder.authoring.mentions import Mentions
from autograder.authoring.staging import Staged
from autograder.authoring.unpacking import Unpacker
from autograder.checks.exercise import answer_cell_of
from autograder.checks.handouts.manifest import visible_files
from autograder.checks.packing import unpack
from autograder.files.litter import files_in
from autograder.grading.assignment import Master
from autograder.homework.course_code import texts_of
from autograder.homework.generated_cells import as_json, packed_checks
from autograder.homework.solution_markers import region_markers
from autograder.homework.sources import read_notebook
from autograder.store.homework import Homework
from autograder.store.register import read_register

_MOVE_IT = "Move that file away, or list it in c.CourseDirectory.ignore"


@dataclass(frozen=True)
class _Place:
    name: str
    kind: Literal["prose", "code", "checks", "file"]
    content: bytes
    obstacle: str = ""
    """Why it could not be looked into, if it is an archive that the homework has no use for."""

    @cached_property
    def squeezed(self) -> bytes:
        return _squeeze(self.content)


@dataclass(frozen=True)
class _Withheld:
    name: str
    lines: frozenset[bytes]
    functions: frozenset[str] = frozenset()
    is_test: bool = False

    @property
    def size(self) -> int:
        return sum(map(len, self.lines))

    def stands_in(self, place: _Place) -> bool:
        return bool(self.lines) and all(line in place.squeezed for line in self.lines)

    def is_given_away_by(self, place: _Place, cells: list[_Place]) -> bool:
        """A short text may well stand in two places by chance, or as a worked example."""
        is_long = len(self.lines) >= 3 and self.size >= 60
        heads = [f"{word}{name}(".encode() for name in self.functions for word in ("def", "class")]
        if self.functions and is_long:
            return True
        if place.kind != "prose" and any(head in place.squeezed for head in heads):
            return True
        is_telling = is_long or self.size >= (20 if self.is_test else 120)
        return place.kind == "file" and is_telling and not any(map(self.stands_in, cells))


def find_leaks(homework: Homework, staged: Staged, secret: str) -> list[str]:
    markers = [begin for begin, _ in region_markers(homework.course.config)]
    withheld = list(_withheld(staged))
    cells = [place for master in staged.masters for place in _cells(master)]

    grader_rows = GraderRows(homework.path("source"))

    def held_by(place: _Place) -> Iterator[str]:
        yield from (repr(marker) for marker in markers if marker.encode() in place.content)
        if secret and secret.encode() in place.content:
            yield "the course's secret"
        yield from (
            w.name for w in withheld if w.stands_in(place) and w.is_given_away_by(place, cells)
        )
        if place.kind == "file":
            yield from (f"the rows of {name}" for name in grader_rows.in_file(place.content))

    leaks = [
        f"The visible inputs of {check.name} hold rows of {name}. Keep it for `hidden_inputs`."
        for packed in filter(None, map(packed_checks, staged.masters) if grader_rows else ())
        for check in unpack(packed)
        for name in (() if check.reads else grader_rows.in_inputs(check))
    ]
    for place in chain(cells, _files(staged)):
        if found := next(held_by(place), None):
            remedy = _MOVE_IT if place.kind == "file" else "Take it out"
            leaks.append(f"{place.name} holds {found}. {remedy}.")
        elif place.obstacle:
            leaks.append(
                f"{place.name} cannot be searched for solutions, as {place.obstacle}, and no cell "
                f"names it. {_MOVE_IT}. If students need it, give its name in a cell."
            )
    return list(dict.fromkeys([*leaks, *_about_the_class(homework, staged)]))


def _about_the_class(homework: Homework, staged: Staged) -> Iterator[str]:
    mentions = Mentions(read_register(homework.course))
    for name, file in visible_files(staged.folder).items():
        if mentions.is_about_the_class(file) and not _is_named(file, staged):
            yield (
                f"{name} names your students. Move it away, from a homework's source too. "
                "If they need it, give its name in a cell."
            )


def _withheld(staged: Staged) -> Iterator[_Withheld]:
    for cell in (cell for master in staged.masters for cell in master.cells):
        given = _lines(cell.released)
        if cell.role == "answer":
            lines = _lines(cell.bare_solution) - given
            yield _Withheld(f"the solution of {cell.grade_id}", lines, frozenset(cell.functions))
        elif cell.role in ("test", "task"):
            what = "hidden tests" if cell.role == "test" else "mark scheme"
            lines = frozenset(line for line in _lines(cell.source) - given if line[:1] != b"=")
            yield _Withheld(f"the {what} of {cell.grade_id}", lines, is_test=cell.role == "test")
    for exercise in staged.exercises:
        if not exercise.in_library and not answer_cell_of(exercise.reference):
            with suppress(OSError, TypeError):  # It has no source that Python can find.
                body = _lines(inspect.getsource(exercise.reference).partition(":\n")[2])
                names = frozenset([exercise.name])
                yield _Withheld(f"the reference of {exercise.name}", body, names)


def _cells(master: Master) -> Iterator[_Place]:
    for number, cell in enumerate(master.cells, start=1):
        beginning = cell.grade_id or repr(cell.released.strip().partition("\n")[0][:40])
        name = f"cell {number} ({beginning}) of the released {master.file_name}"
        content = cell.released.encode(errors="replace")
        yield _Place(name, "code" if cell.kind == "code" else "prose", content)
    if packed := packed_checks(master):
        name = f"a hint, advice or input in the checks of {master.file_name}"
        yield _Place(name, "checks", as_json(packed))


def _files(staged: Staged) -> Iterator[_Place]:
    """nbgrader copies every other file as it is, also a notebook's backup or its paired script."""
    notebooks = {staged.folder / master.file_name for master in staged.masters}
    for file in filter(Path.is_file, sorted(staged.folder.rglob("*"))):
        name = file.relative_to(staged.folder).as_posix()
        if file in notebooks:
            notebook = read_notebook(file)
            rest = [notebook.metadata, *(cell | {"source": ""} for cell in notebook.cells)]
            yield _Place(
                f"an output or the metadata of {name}", "checks", json.dumps(rest).encode()
            )
        else:
            unpacker = Unpacker()
            for inner, content in unpacker.contents(name, file.read_bytes()):
                yield _Place(inner, "file", content)
            if unpacker.obstacle and not _is_named(file, staged):
                yield _Place(name, "file", b"", unpacker.obstacle)


def _is_named(file: Path, staged: Staged) -> bool:
    """By a cell, or by a module or lesson in the same folder."""
    texts = [cell.source + cell.solution for master in staged.masters for cell in master.cells]
    texts += texts_of(files := files_in(staged.folder))
    texts += [c.source for f in files if f.suffix == ".ipynb" for c in read_notebook(f).cells]
    return any(re.search(rf"(?<![\w.-]){re.escape(file.name)}", text) for text in texts)


def _lines(text: str) -> frozenset[bytes]:
    """Those that say something: no comments, and no lone brackets."""
    lines = (re.sub(r"(^|\s)#.*", "", line).encode(errors="replace") for line in text.splitlines())
    return frozenset(line for line in map(_squeeze, lines) if len(line) > 2)


def _squeeze(content: bytes) -> bytes:
    return content.translate(None, b" \t\r\n\\\"'")
