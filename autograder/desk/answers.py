"""A homework's graded work, read from its records and drafts, and kept until they change."""

import os
from pathlib import Path
from typing import Any

from autograder.checks.running.master import MasterCell
from autograder.files.hashing import digest
from autograder.files.notebooks import cell_key, split_key
from autograder.grading.assignment import Assignment
from autograder.homework.declarations import load_exercises
from autograder.homework.load import assemble, read_masters
from autograder.homework.sources import read_sources
from autograder.reports.feedback import Draft
from autograder.store.homework import Homework
from autograder.store.records import Record, draft_path, read_record, read_stored

Stamp = tuple[int, int, int]


class Answers:
    def __init__(self, homework: Homework) -> None:
        self.homework = homework
        self._records: dict[str, tuple[Stamp, Record]] = {}
        self._handles: dict[str, str] = {}
        self._released: tuple[list[Stamp], Assignment] | None = None

    @property
    def assignment(self) -> Assignment:
        """As released, without its checks. An edit to the source does not stop the marking."""
        homework, release = self.homework, self.homework.path("release")
        stamps = [_stamp(file) for file in sorted(release.glob("*.ipynb"))]
        if not self._released or self._released[0] != stamps:
            exercises = load_exercises(homework.path("source"))
            with homework.course.gradebook() as book:
                masters = read_masters(homework, book, read_sources(homework), exercises, release)
            self._released = stamps, assemble(homework, masters, exercises, secret="")
        return self._released[1]

    @property
    def questions(self) -> dict[str, MasterCell]:
        """The cells that a person marks, by key."""
        return {
            cell_key(master.name, cell.grade_id): cell
            for master in self.assignment.notebooks
            for cell in master.cells
            if cell.points is not None and cell.role != "test"
            if not self.assignment.is_for_completion
        }

    def attached_to_guide(self, key: str) -> dict[str, Any]:
        """The pictures in a question's source cell. The release lacks the model answer's."""
        notebook, grade_id = split_key(key)
        source = read_sources(self.homework).get(notebook)
        for cell in source.cells if source else ():
            if cell.metadata.get("nbgrader", {}).get("grade_id") == grade_id:
                return cell.get("attachments", {})
        return {}

    def records(self) -> dict[str, Record]:
        """By student, as the last run left them. Their marks may be older than the gradebook's."""
        folder, known, self._records = self.homework.reports / "records", self._records, {}
        for entry in os.scandir(folder) if folder.is_dir() else ():
            if entry.name.endswith(".json"):
                student, stamp = entry.name.removesuffix(".json"), _stamp(entry)
                if student in known and known[student][0] == stamp:
                    self._records[student] = known[student]
                elif record := read_record(self.homework, student):
                    self._records[student] = stamp, record
        return {student: record for student, (_, record) in self._records.items()}

    def read(self, student: str) -> tuple[Record, Draft] | None:
        """A record with the draft of the same run, or None while the work is being stored."""
        homework = self.homework
        record = read_record(homework, student)
        draft = read_stored(homework.course, draft_path(homework, student), Draft)
        is_whole = record and record.basis and record == read_record(homework, student)
        return (record, draft) if record and draft and is_whole else None

    def handle(self, student: str) -> str:
        """What stands for a student in pages and addresses."""
        if student not in self._handles:
            self._handles[student] = digest(self.homework.name, student)[:12]
        return self._handles[student]


def _stamp(file: Path | os.DirEntry[str]) -> Stamp:
    status = file.stat()
    return status.st_mtime_ns, status.st_size, status.st_ino
