"""Tell which parts of the work an attempt holds, and join attempts that complete one another."""

import re
import shutil
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

from autograder.files.errors import NeedsAttention
from autograder.files.hashing import digest
from autograder.files.layout import EXCHANGE_SECRET, TIMESTAMP
from autograder.files.names import folded
from autograder.files.notebooks import skim_cells
from autograder.grading.handed_in.folder import HandedIn
from autograder.lms.download.keep_attempts import digest_of
from autograder.lms.download.wrong_homework import signs_of
from autograder.lms.models import Attempt
from autograder.lms.platforms import every_platform
from autograder.sandbox.limits import Limits
from autograder.store.homework import Homework

TOGETHER = "together"
_ANY_NOTEBOOK = "a notebook"


@dataclass(frozen=True)
class Contents:
    parts: dict[str, set[str]] = field(default_factory=dict)
    """For each file, the parts of the work that it is or, as a zip, holds."""
    fingerprint: str = ""
    """The same for two attempts that differ only in their files' names."""
    renamed: frozenset[str] = frozenset()
    """The names that its files may have had before they were numbered."""

    @property
    def all_parts(self) -> set[str]:
        return set(self.renamed).union(*self.parts.values())


class Parts:
    """A part is one of the homework's notebooks under any name, or a file of the student's own.

    An empty file is none, and nor is a notebook in which nothing has been written.
    """

    def __init__(self, homework: Homework) -> None:
        self._homework, self._home = homework, homework.attempts
        self._no_work = {TIMESTAMP, EXCHANGE_SECRET}.union(
            *(p.added_files for p in every_platform())
        )
        self._read: dict[str, Contents] = {}

    def of(self, attempt: Attempt) -> Contents:
        if attempt.folder not in self._read:
            self._read[attempt.folder] = self._contents(self._home / attempt.folder)
        return self._read[attempt.folder]

    def lacking(self, attempt: Attempt, others: list[Attempt]) -> list[str]:
        found = {p for other in others for parts in self.of(other).parts.values() for p in parts}
        lacking = found - self.of(attempt).all_parts
        return sorted(lacking - {_ANY_NOTEBOOK} or lacking)

    def join(self, attempts: list[Attempt]) -> Attempt:
        """The first attempt, with each part that it lacks from the next one that has it."""
        first, folders = attempts[0], [attempt.folder for attempt in attempts]
        folder = self._home / TOGETHER / digest(folders)[:12]
        if not folder.is_dir():
            shutil.rmtree(stage := folder.with_name(".incoming"), ignore_errors=True)
            shutil.copytree(self._home / first.folder, stage, symlinks=True)
            present = self.of(first).all_parts
            for number, attempt in enumerate(attempts[1:], 1):
                for path, parts in self.of(attempt).parts.items():
                    if parts - present:
                        top = stage / path.partition("/")[0]
                        is_taken = (stage / path).exists() or top.is_file() or top.is_symlink()
                        target = stage / (f"earlier-{number}-{path}" if is_taken else path)
                        target.parent.mkdir(parents=True, exist_ok=True)
                        shutil.copy(self._home / attempt.folder / path, target)
                present |= self.of(attempt).all_parts
            stage.rename(folder)
        place = folder.relative_to(self._home).as_posix()
        joined = {"folder": place, "digest": digest_of(folder), "replaces": folders}
        return first.model_copy(update=joined)

    def _contents(self, folder: Path) -> Contents:
        try:
            handed_in = HandedIn(folder, Limits())
        except (NeedsAttention, FileNotFoundError):
            return Contents()
        files = {path: data for path, data in handed_in.files.items() if path not in self._no_work}
        names = {path: _names(path) for path, content in files.items() if content.strip()}
        alike = Counter(own[-1] for own in names.values())
        parts: dict[str, set[str]] = {}
        for path, own in names.items():
            zips = (archive for archive in handed_in.archives if path.startswith(f"{archive}/"))
            found = parts.setdefault(min(zips, default=path), set())
            # Side by side, answer-1.pdf and answer-2.pdf are two parts.
            name = own[0] if alike[own[-1]] > 1 else own[-1]
            if name.endswith(".ipynb"):
                found |= self._notebook_parts(PurePosixPath(path).name, name, files[path])
            elif self._handed_out.isdisjoint(own):
                found.add(name)
        renamed = {n for own in names.values() for n in own if not n.endswith(".ipynb")}
        return Contents(parts, digest(sorted(map(hash, files.values()))), frozenset(renamed))

    def _notebook_parts(self, file: str, name: str, content: bytes) -> set[str]:
        signs = signs_of(file, content)
        if (cells := skim_cells(content)) and {c.source.strip() for c in cells} <= self._blank:
            return set()
        shared, is_named_so, master = max(
            (len(signs & own), name.startswith(folded(Path(master).stem)), master)
            for master, own in self._masters.items()
        )
        if shared or is_named_so:
            return {_ANY_NOTEBOOK, master}
        is_other_homework = any(cell.grade_id for cell in cells)
        return {_ANY_NOTEBOOK} if is_other_homework else {_ANY_NOTEBOOK, name}

    @cached_property
    def _masters(self) -> dict[str, set[str]]:
        notebooks = self._homework.path("source").glob("*.ipynb")
        return {file.name: signs_of(file.name, file.read_bytes()) for file in notebooks}

    @cached_property
    def _blank(self) -> set[str]:
        """What the cells of a notebook hold before a student has written in it."""
        notebooks = self._homework.path("release").glob("*.ipynb")
        return {"", *(c.source.strip() for f in notebooks for c in skim_cells(f.read_bytes()))}

    @cached_property
    def _handed_out(self) -> set[str]:
        return {folded(file.name) for file in self._homework.path("source").rglob("*")}


def _names(path: str) -> list[str]:
    """A file's name, then with each number taken off that an LMS or a browser may have added."""
    names = [folded(PurePosixPath(path).name)]
    while (shorter := re.sub(r"(-\d+| ?\(\d+\))(?=\.\w+$)", "", names[-1])) != names[-1]:
        names.append(shorter)
    return names
