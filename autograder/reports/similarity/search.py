"""Search a class for similar answers, unless nothing has changed since the last search."""

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, TypeAdapter

from autograder.files.hashing import bytes_digest, digest, file_digest
from autograder.files.layout import our_packages
from autograder.files.notebooks import cell_key
from autograder.files.writing import write_whole
from autograder.grading.assignment import Assignment
from autograder.reports.similarity import handed_out_code
from autograder.reports.similarity.groups import Group, find_groups
from autograder.reports.similarity.pasted import (
    Pasted,
    Source,
    find_pasted,
    own_solutions,
    published_files,
    sources_in,
)
from autograder.store.homework import Homework
from autograder.store.records import Record

T = TypeVar("T")


class Similarities(BaseModel):
    groups: list[Group] = []
    pasted: dict[str, dict[str, Pasted]] = {}
    """Answers that match ours, by student and then by the cell's key."""


def find_similarities(
    homework: Homework, assignment: Assignment, records: list[Record]
) -> Similarities:
    answers: dict[str, dict[str, str]] = {}
    for record in records:
        for key, code in record.code.items():
            answers.setdefault(key, {})[record.student] = code
    files, published = handed_out_code.teaching_files(homework.course.root), published_files()
    released, solutions = handed_out_code.released_code(assignment), own_solutions(assignment)
    read = {*Path(__file__).parent.glob("*.py"), *files, *published}
    taught = digest(sys.version, [file_digest(f) for f in sorted(read) if os.access(f, os.R_OK)])
    functions = [
        cell_key(master.name, cell.grade_id)
        for master in assignment.notebooks
        for cell in master.cells
        if cell.functions and cell.functions == cell.names
    ]

    def prints_in(some_files: Iterable[Path]) -> list[int]:
        code = (code for file in some_files for code in handed_out_code.code_in_file(file))
        return sorted(handed_out_code.fingerprints_in(code))

    def read_course() -> _Taught:
        library = {file for file in files if file.is_relative_to(our_packages()[1])}
        sources = [source for file in published for source in sources_in(file)]
        return _Taught(
            lessons=prints_in(set(files) - library), library=prints_in(library), sources=sources
        )

    def search() -> Similarities:
        if not answers:
            return Similarities()
        course = _cached(_cache(homework) / "course", taught, _Taught, read_course)
        given = handed_out_code.fingerprints_in(released).union(course.lessons)
        return Similarities(
            groups=find_groups(answers, given.union(course.library), set(functions)),
            pasted=find_pasted(answers, solutions + course.sources, given, set(functions)),
        )

    inputs = digest(taught, released, [s.code for s in solutions], functions, answers)
    return _cached(_cache(homework) / "similar", inputs, Similarities, search)


def last_similarities(homework: Homework) -> Similarities:
    """Those in the report as it was last written."""
    with suppress(OSError, ValueError):
        body = (_cache(homework) / "similar").read_bytes().partition(b"\n")[2]
        return Similarities.model_validate_json(body)
    return Similarities()


class _Taught(BaseModel):
    lessons: list[int]
    library: list[int]
    sources: list[Source]


def _cache(homework: Homework) -> Path:
    return homework.reports / "cache"


def _cached(file: Path, inputs: str, shape: type[T], compute: Callable[[], T]) -> T:
    """The first line is a hash of the inputs and of the rest, so damage reads as a change."""

    def seal(body: bytes) -> bytes:
        return bytes_digest(inputs.encode() + body).encode()

    adapter = TypeAdapter(shape)
    with suppress(OSError):
        first, _, body = file.read_bytes().partition(b"\n")
        if first == seal(body):
            return adapter.validate_json(body)
    body = adapter.dump_json(value := compute())
    with suppress(OSError):  # The report can do without its cache.
        write_whole(file, seal(body) + b"\n" + body)
    return value
