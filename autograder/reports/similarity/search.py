"""Search a class for similar answers, unless nothing has changed since the last search."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter

from autograder.files.hashing import bytes_digest, digest, file_digest
from autograder.files.notebooks import cell_key
from autograder.files.writing import write_whole
from autograder.grading.assignment import Assignment
from autograder.reports.similarity import handed_out_code
from autograder.reports.similarity.groups import Group, find_groups
from autograder.store.homework import Homework
from autograder.store.records import Record

T = TypeVar("T")


def similar_groups(
    homework: Homework, assignment: Assignment, records: list[Record]
) -> list[Group]:
    answers: dict[str, dict[str, str]] = {}
    for record in records:
        for key, code in record.code.items():
            answers.setdefault(key, {})[record.student] = code
    if all(len(code) < 2 for code in answers.values()):
        return []
    folder = homework.reports / "cache"
    files, released = (
        handed_out_code.teaching_files(homework.course.root),
        handed_out_code.released_code(assignment),
    )
    method = sorted(Path(__file__).parent.glob("*.py"))
    taught = digest(
        sys.version, [file_digest(f) for f in (*method, *files) if os.access(f, os.R_OK)]
    )

    functions = [
        cell_key(master.name, cell.grade_id)
        for master in assignment.notebooks
        for cell in master.cells
        if cell.functions and cell.functions == cell.names
    ]

    def read_lessons() -> list[int]:
        return sorted(
            handed_out_code.fingerprints_in(
                c for file in files for c in handed_out_code.code_in_file(file)
            )
        )

    def search() -> list[Group]:
        lessons = _cached(folder / "lessons", taught, list[int], read_lessons)
        return find_groups(
            answers, handed_out_code.fingerprints_in(released).union(lessons), set(functions)
        )

    return _cached(
        folder / "similar", digest(taught, released, functions, answers), list[Group], search
    )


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
