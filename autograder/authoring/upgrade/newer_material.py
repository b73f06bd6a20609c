"""Bring this version's lessons and homework into a course, keeping the instructor's edits."""

import shutil
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from autograder.authoring.upgrade.merge_notebook import merge_edits
from autograder.checks.handouts.documents import as_bytes, read_document
from autograder.files.errors import CannotRun
from autograder.files.litter import files_in
from autograder.files.text import some
from autograder.files.writing import write_whole
from autograder.store.course import Course
from autograder.store.homework import Homework
from autograder.store.material import (
    ORIGIN_FILE,
    Edition,
    Origin,
    edition_of,
    material_files,
    origin_of,
)
from autograder.store.records import read_stored, write_stored

_FIRST_RELEASE = Path(__file__).with_name("origin-0.1.0.json")
"""Version 0.1.0 left no record in the folders that it made."""


@dataclass
class Upgraded:
    changed: list[str] = field(default_factory=list)
    """Each lesson's file, or homework, that was brought up to date."""
    released: list[str] = field(default_factory=list)
    """The homeworks that have a newer version, and were left alone."""
    absent: list[str] = field(default_factory=list)
    """The lessons that have a newer version, and that the instructor deleted or renamed."""
    conflicts: list[str] = field(default_factory=list)
    backup: Path | None = None


class Upgrade:
    """Files are named by their paths in the package. The caller holds the course's lock."""

    def __init__(self, course: Course) -> None:
        self._course, self._files = course, material_files()
        self._new = origin_of(self._files).files
        stored = read_stored(course, course.root / ORIGIN_FILE, Origin, remedy="restore")
        self._given = (stored or Origin.model_validate_json(_FIRST_RELEASE.read_bytes())).files
        if not stored and not any("/" in p and self._place(p).exists() for p in self._given):
            raise CannotRun("This course has none of our lessons or homework, so none to upgrade.")
        places = (course.root / "backups" / f"upgrade-{number}" for number in count(1))
        self._backup = next(place for place in places if not place.exists())
        self._done = Upgraded()

    def run(self) -> Upgraded:
        units = defaultdict(list)
        for path in sorted(self._new.keys() | self._given.keys()):
            units[path.split("/")[1] if path.startswith("assignments/") else ""].append(path)
        for path in self._outdated(units.pop("", [])):
            if path in self._given and path in self._new and not self._here(path):
                self._done.absent.append(path)
            if self._bring_in(path):
                self._done.changed.append(path)
        for name, paths in units.items():
            if outdated := self._outdated(paths):
                self._bring_in_homework(Homework(self._course, name), paths, outdated)
        write_stored(self._course.root / ORIGIN_FILE, Origin(files=self._given))
        if self._done.conflicts:
            write_whole(self._backup / "conflicts.txt", "\n".join(self._done.conflicts) + "\n")
        self._done.backup = self._backup if self._backup.exists() else None
        return self._done

    def _bring_in_homework(self, homework: Homework, paths: list[str], outdated: list[str]) -> None:
        """Its checks fit one another and its notebook, so it is upgraded whole or not at all."""
        folder = homework.path("source")
        if homework.is_released():
            self._done.released.append(homework.name)
            return
        if not folder.exists() and any(path in self._given for path in paths):
            return  # The instructor deleted it.
        own = {
            f"assignments/{homework.name}/{f.relative_to(folder).as_posix()}"
            for f in files_in(folder)
        }
        code = [path for path in sorted(own.union(paths)) if path.endswith(".py")]
        edited = (
            [path for path in code if self._is_edited(path)] if set(code) & set(outdated) else []
        )
        if self._given.keys().isdisjoint(paths):  # The instructor's own may have a new one's name.
            edited += filter(self._is_edited, sorted(own))
        edited += [p for p in outdated if self._is_edited(p) and not self._can_merge(p)]
        if edited:
            for path in self._files.keys() & paths:
                self._copy(self._files[path], "new", path)
            files = some(dict.fromkeys(path.split("/", 2)[2] for path in edited), 3)
            self._done.conflicts.append(
                f"{homework.name} was left as it is, since you changed {files}."
            )
        elif [path for path in outdated if self._bring_in(path)]:
            self._done.changed.append(homework.name)

    def _bring_in(self, path: str) -> bool:
        """Returns whether the course's file has changed."""
        file, given, here = self._place(path), self._given.get(path), self._here(path)
        content = self._files[path].read_bytes() if path in self._files else None
        has_changed = not _same(here, self._new.get(path)) and not (given and not here)
        if has_changed and (self._is_edited(path) or self._has_its_own_kernel(path)):
            conflict = ""
            if content and isinstance(given, dict) and self._can_merge(path):
                content, conflict = self._merged(path, content, given)
            else:
                has_changed, conflict = (
                    False,
                    "Yours is kept, but this version changes or removes it.",
                )
            if conflict:
                self._done.conflicts.append(f"{path}: {conflict}")
                if path in self._files:
                    self._copy(self._files[path], "new", path)
        if has_changed:
            if here:
                self._copy(file, "before", path)
            if content is None:
                file.unlink()
            else:
                write_whole(file, content)
        self._given.pop(path, None)
        self._given |= {path: self._new[path]} if path in self._new else {}
        return has_changed

    def _merged(self, path: str, content: bytes, given: dict[str, str]) -> tuple[bytes, str]:
        theirs, new = read_document(self._place(path).read_bytes()), read_document(content)
        assert theirs and new
        document, contested = merge_edits(theirs, new, given)
        conflict = f"Your text is kept where we both changed a cell: {some(contested, 20)}."
        return as_bytes(document), conflict if contested else ""

    def _can_merge(self, path: str) -> bool:
        """Not where the instructor put the cells in another order, which a merge would undo."""
        given, here = self._given.get(path), self._here(path)
        if not (isinstance(given, dict) and isinstance(here, dict) and path in self._new):
            return False
        order = [name for name in here if name in given]
        is_in_order = (
            order == [name for name in cells if name in order] for cells in (given, self._new[path])
        )
        return any(is_in_order)

    def _outdated(self, paths: list[str]) -> list[str]:
        return [path for path in paths if not _same(self._given.get(path), self._new.get(path))]

    def _has_its_own_kernel(self, path: str) -> bool:
        if not self._can_merge(path):
            return False
        documents = (read_document(f.read_bytes()) for f in (self._place(path), self._files[path]))
        return len({d["metadata"].get("kernelspec", {}).get("name") for d in documents if d}) > 1

    def _is_edited(self, path: str) -> bool:
        here = self._here(path)
        return not _same(here, self._given.get(path)) and not _same(here, self._new.get(path))

    def _here(self, path: str) -> Edition | None:
        return edition_of(file) if (file := self._place(path)).is_file() else None

    def _place(self, path: str) -> Path:
        match path.split("/", 2):
            case "assignments", name, within:
                return self._course.path("source", name) / within
        return self._course.root / path

    def _copy(self, file: Path, kind: str, path: str) -> None:
        (target := self._backup / kind / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)


def _same(one: Edition | None, other: Edition | None) -> bool:
    """The order of cells counts."""
    return one == other and list(one or ()) == list(other or ())
