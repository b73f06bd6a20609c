"""Find answers that match our own solutions or course_lib, however many students share them.

A short answer has few forms, so it is no evidence. Only what a match has beyond one counts.
"""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from autograder.checks.running.source_code import first_line, statements
from autograder.files.layout import material_folder, our_packages
from autograder.files.notebooks import skim_cells
from autograder.grading.assignment import Assignment
from autograder.reports.similarity.fingerprints import (
    fingerprints,
    lines_with,
    own_places,
    shape_of,
)
from autograder.reports.similarity.groups import Answers
from autograder.reports.similarity.handed_out_code import code_in_file
from autograder.reports.similarity.tokens import lines_of

_ALIKE = 0.8
"""Of the fingerprints of the shorter of an answer and a source, the share that a match has."""
_ONE_LINER = 20
"""The fingerprints of a match that count for nothing."""
_NEEDED = 20
"""Those beyond, over all of a student's answers, that flag the student."""


class Source(BaseModel):
    name: str
    code: str


class Pasted(BaseModel):
    """One answer of one student."""

    source: Source
    lines: list[int]


@dataclass(frozen=True)
class _Match:
    source: Source
    """The one that it has most of. Its helpers may have come from others."""
    shared: frozenset[int]


def published_files() -> list[Path]:
    """The homework that comes with this package, and the library less the lessons' exercises."""
    library = our_packages()[1]
    modules = (f for f in library.rglob("*.py") if "exercises" not in f.relative_to(library).parts)
    return [*sorted(material_folder().glob("assignments/*/*.ipynb")), *sorted(modules)]


def own_solutions(assignment: Assignment) -> list[Source]:
    cells = (cell for cell in assignment.code_cells if cell.role == "answer")
    return [Source(name=f"the solution of {c.grade_id}", code=c.bare_solution) for c in cells]


def sources_in(file: Path) -> Iterator[Source]:
    if file.suffix == ".ipynb":
        for cell in skim_cells(file.read_bytes()):
            if cell.kind == "code" and "BEGIN SOLUTION" in cell.source:
                name = f"the published solution of {cell.grade_id} in {file.stem}"
                yield Source(name=name, code=cell.source)
        return
    module = ".".join(file.relative_to(our_packages()[1].parent).with_suffix("").parts)
    for text in code_in_file(file):
        lines = lines_of(text)
        for found in statements(text):
            if isinstance(found, ast.FunctionDef | ast.ClassDef):
                code = "\n".join(lines[first_line(found) - 1 : found.end_lineno])
                yield Source(name=f"{module}.{found.name}", code=code)


def find_pasted(
    answers: Answers, sources: Iterable[Source], given: Set[int], functions: Set[str]
) -> dict[str, dict[str, Pasted]]:
    """By student, the most pasted first, and then by the cell's key. `given` code is ignored."""
    library = _Library(sources, given)
    matches: dict[str, dict[str, _Match]] = defaultdict(dict)
    for key, code in answers.items():
        found = {text: library.match(text, key in functions) for text in set(code.values())}
        for student, text in code.items():
            if match := found[text]:
                matches[student][key] = match
    weights = {
        student: sum(len(match.shared) - _ONE_LINER for match in theirs.values())
        for student, theirs in matches.items()
    }
    return {
        student: {
            key: Pasted(
                source=match.source,
                lines=lines_with(answers[key][student], match.shared, key in functions),
            )
            for key, match in matches[student].items()
        }
        for student in sorted(weights, key=lambda student: (-weights[student], student))
        if weights[student] >= _NEEDED
    }


class _Library:
    def __init__(self, sources: Iterable[Source], given: Set[int]) -> None:
        self._sources, self._given = list(sources), given
        self._prints = [self._prints_of(source.code, False) for source in self._sources]
        self._index: dict[int, list[int]] = defaultdict(list)
        for number, prints in enumerate(self._prints):
            for fingerprint in prints:
                self._index[fingerprint].append(number)

    def match(self, code: str, only_definitions: bool) -> _Match | None:
        prints = self._prints_of(code, only_definitions)
        counts = Counter(number for found in prints for number in self._index.get(found, ()))
        alike = [
            number
            for number in sorted(counts, key=lambda number: (-counts[number], number))
            if counts[number] > _ONE_LINER
            and counts[number] >= _ALIKE * min(len(prints), len(self._prints[number]))
        ]
        shared = prints & frozenset().union(*(self._prints[number] for number in alike))
        return _Match(self._sources[alike[0]], shared) if alike else None

    def _prints_of(self, code: str, only_definitions: bool) -> frozenset[int]:
        runs = fingerprints(shape := shape_of(code, only_definitions))
        return frozenset(runs[place] for place in own_places(shape, self._given))
