"""What a worker's scratch folder holds, and what one notebook leaves in it for the next."""

import os
import shutil
import stat
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from autograder.sandbox.limits import MB, Limits
from autograder.sandbox.scratch_layout import FOLDERS, WORK

Files = Mapping[str, Path | bytes]
"""What a scratch folder starts with, by path from its working folder."""


class Executable(bytes):
    """The content of a file that may be run."""


def with_mode(content: bytes, mode: int) -> bytes:
    """Of a file's mode, only whether it may be run is kept: its copy is the worker's to change."""
    return Executable(content) if mode & stat.S_IXUSR else content


def fill_scratch(scratch: Path, files: Files) -> None:
    for name in FOLDERS:
        (scratch / name).mkdir(mode=0o700)
    write_files(scratch / WORK, files)


def write_files(folder: Path, files: Files) -> None:
    holders = {parent.as_posix() for name in files for parent in PurePosixPath(name).parents}
    for name, content in files.items():
        target = folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if name in holders or (isinstance(content, Path) and content.is_dir()):
            target.mkdir(exist_ok=True)
            continue
        if isinstance(content, bytes):
            target.write_bytes(content)
            may_run = isinstance(content, Executable)
        else:
            shutil.copyfile(content, target)
            may_run = bool(content.stat().st_mode & stat.S_IXUSR)
        if may_run:
            target.chmod(0o755)


def remove_folder(folder: Path) -> None:
    with suppress(RecursionError):  # The launcher removes what is left.
        shutil.rmtree(folder, ignore_errors=True)


class WorkingFolder:
    """The folder of one submission, as it passes from each notebook to the next.

    Every worker gets a copy of its own, so a replay starts from the same files as the first run.
    """

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._given: dict[str, Path | bytes] = {}
        self._contents: dict[str, Path | bytes] = {}
        self._kept: list[Path] = []

    def with_files(self, files: Files) -> Files:
        """What is there now, and those of the next notebook's files that were not given before."""
        new = {name: file for name, file in files.items() if self._given.get(name) != file}
        self._given |= new
        self._contents = self._contents | new
        return self._contents

    def take_over(self, scratch: Path) -> None:
        """Go on from a scratch folder in which nothing runs any more, unless it grew too large."""
        self._kept.append(scratch)
        most_files = len(self._contents) + self._limits.files
        room = self._limits.disk_mb * MB + sum(map(_size, self._contents.values()))
        left: dict[str, Path | bytes] = {}
        for path in (entry for name in FOLDERS for entry in _plain_entries(scratch / name)):
            left[Path(os.path.relpath(path, scratch / WORK)).as_posix()] = path
            room -= _size(path)
            if room < 0 or len(left) > most_files:
                return
        self._contents = left

    def close(self) -> None:
        for folder in self._kept:
            remove_folder(folder)


def _size(file: Path | bytes) -> int:
    return len(file) if isinstance(file, bytes) else file.stat().st_size


def _plain_entries(root: Path) -> Iterator[Path]:
    """Files and empty folders. A link is left out, as the grader would read through it.

    So is another user's file, which only a hard link can have put here.
    """
    pending = [] if root.is_symlink() else [root]
    while pending:
        folder, entries = pending.pop(), []
        with suppress(OSError):
            entries = list(os.scandir(folder))
        if not entries and folder != root and os.access(folder, os.R_OK):
            yield folder
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                pending.append(Path(entry))
            elif (
                entry.is_file(follow_symlinks=False)
                and os.access(entry, os.R_OK)
                and entry.stat().st_uid == root.stat().st_uid
            ):
                yield Path(entry)
