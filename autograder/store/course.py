"""A course folder: its nbgrader configuration, its paths, its gradebook and its lock."""

import glob
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import filelock
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import make_url
from traitlets.config import Config

from autograder.files.errors import CannotRun
from autograder.files.layout import KEPT_CHECKS, LOCK_FILE, SECRET_FILE
from autograder.files.litter import CHECKPOINTS
from autograder.store.configuration import find_course, gradebook_url
from autograder.store.gradebook.opening import open_gradebook
from autograder.store.group_sharing import shared_with_group


class Course:
    def __init__(self, config: Config, root: Path) -> None:
        self.config = config
        self.root = root.resolve()
        self.directories = CourseDirectory(config=config, root=str(self.root))
        if "db_url" not in config.CourseDirectory:
            self.directories.db_url = gradebook_url(self.root)
        self._gradebook: Gradebook | None = None
        self._lock = filelock.FileLock(self.root / LOCK_FILE)

    @classmethod
    def open(cls, folder: Path, *, shared: bool = True) -> "Course":
        found = find_course(folder, shared=shared)
        return cls(found.config, found.root)

    def path(self, step: str, name: str, student: str = ".") -> Path:
        """`step` is one of nbgrader's: source, release, submitted, autograded or feedback."""
        directory = getattr(self.directories, f"{step}_directory")
        return Path(self.directories.format_path(directory, student, name))

    def shown(self, path: Path) -> str:
        """A path as the user would type it."""
        return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)

    def homework_names(self) -> list[str]:
        folders = matching(self.path("source", ANY))
        return [found for found in folders if any(self.path("source", found).glob("*.ipynb"))]

    def lessons_called(self, name: str) -> list[Path]:
        found = (
            (self.root / "lectures").rglob(f"{glob.escape(name)}.ipynb") if "/" not in name else ()
        )
        return sorted(file for file in found if CHECKPOINTS not in file.parts)

    @contextmanager
    def gradebook(self) -> Iterator[Gradebook]:
        """Opened again inside this block, it is the same one, in the same transaction."""
        if self._gradebook:
            yield self._gradebook
            return
        try:
            with open_gradebook(self.directories) as self._gradebook:
                yield self._gradebook
        finally:
            self._gradebook = None

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Held by whoever writes, and taken again freely inside this block.

        The system drops the lock when its holder dies, so none is ever left stale.
        """
        shares = self.directories.groupshared and not self._lock.is_locked
        with shared_with_group(self.generated) if shares else nullcontext():
            try:
                self._lock.acquire(blocking=False)
            except filelock.Timeout:
                raise CannotRun(
                    "Another command is releasing or grading in this course folder. "
                    "Run this again when it has finished."
                ) from None
            try:
                yield
            finally:
                self._lock.release()

    def generated(self) -> list[Path]:
        """The files and folders that commands write."""
        steps = ("release", "submitted", "autograded", "feedback")
        names = [getattr(self.directories, f"{step}_directory") for step in steps]
        names += ["reports", "attempts", LOCK_FILE, SECRET_FILE, KEPT_CHECKS]
        paths = [self.root / name for name in names]
        return [path.resolve() for path in (*paths, *self.gradebook_files())]

    def gradebook_files(self) -> list[Path]:
        """The gradebook and its backups, unless a database server keeps it."""
        if (url := make_url(self.directories.db_url)).get_backend_name() != "sqlite":
            return []
        file = Path(url.database or "gradebook.db").resolve()
        return sorted(file.parent.glob(f"{glob.escape(file.name)}*"))


ANY = "\0"


def matching(pattern: Path) -> list[str]:
    """What can stand for `ANY` in a path to make it an existing folder."""
    before, _, after = str(pattern).partition(ANY)
    paths = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}")
    wanted = re.compile(f"{re.escape(before)}(.+){re.escape(after)}", re.DOTALL)
    return sorted(m[1] for path in paths if os.path.isdir(path) and (m := wanted.fullmatch(path)))
