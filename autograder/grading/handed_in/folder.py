"""Read a submission's folder into memory, opening zips. What was handed in is never changed."""

import io
import os
import stat
import zipfile
from collections.abc import Collection
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path, PurePosixPath

from autograder.files.errors import NeedsAttention
from autograder.files.hashing import bytes_digest
from autograder.files.litter import CHECKPOINTS, is_litter
from autograder.files.zips import (
    UNREADABLE_ZIP,
    files_in_zip,
    has_unusual_compression,
    is_link,
    leads_outside,
)
from autograder.sandbox.limits import MB, Limits
from autograder.sandbox.scratch import with_mode

_is_litter = partial(is_litter, also=".venv")
_MOST_CHECKPOINTS = 20
_NOBODY_WRITES_IN = """
    timestamp.txt submission_secret.txt receipt.txt thumbs.db desktop.ini requirements*.txt
    ~$* *.pyc *.lock *.toml *.yml *.yaml *.cfg *.ini *.log *.aux *.npy *.npz *.pkl *.pickle
    *.joblib *.parquet *.feather *.h5 *.pt *.onnx *.sqlite
""".split()  # noqa: SIM905
_LIBRARIES = {"course_lib", "autograder", "venv", "site-packages", "node_modules"}


class HandedIn:
    """The files by relative path. A zip's files appear beneath the zip's name."""

    def __init__(self, folder: Path, limits: Limits) -> None:
        self.files: dict[str, bytes] = {}
        self.archives: dict[str, bytes] = {}
        self.checkpoints: dict[str, bytes] = {}
        """Jupyter's own copies. Merely opening a notebook makes one."""
        self.left_out: dict[str, str] = {}
        """For each file that could not be taken in, a sentence that says why."""
        self._limits = limits
        self._bytes = self._count = 0
        self._add_folder(folder)

    def _add_folder(self, root: Path) -> None:
        pending = [root]
        while pending:
            for path in sorted(pending.pop().iterdir()):
                name = os.fsencode(path.relative_to(root).as_posix()).decode(errors="replace")
                status = os.lstat(path)
                if path.name == CHECKPOINTS and path.parent.name != CHECKPOINTS:
                    pending += [path] if stat.S_ISDIR(status.st_mode) else []
                elif stat.S_ISREG(status.st_mode) and self._takes_checkpoint(name, status.st_size):
                    self.checkpoints[name] = path.read_bytes()
                if _is_litter(name):
                    continue
                self._spend(status.st_size)
                if stat.S_ISDIR(status.st_mode):
                    pending.append(path)
                elif stat.S_ISREG(status.st_mode):
                    self._add_file(name, with_mode(path.read_bytes(), status.st_mode), depth=0)
                else:
                    self.left_out[name] = f"{name} is a link or a device, and was not followed."

    def _add_file(self, name: str, content: bytes, depth: int) -> None:
        if not name.lower().endswith(".zip"):
            self.files[name] = content
            return
        self.archives[name] = content
        if depth >= self._limits.zip_nesting:
            self.left_out[name] = f"{name} was not opened: zips nest past the limit zip_nesting."
            return
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                for path, member in files_in_zip(archive):
                    self._add_member(name, archive, path, member, depth)
        except UNREADABLE_ZIP:
            self.left_out[name] = f"{name} is damaged or has a password."

    def _add_member(
        self,
        zip_name: str,
        archive: zipfile.ZipFile,
        path: str,
        member: zipfile.ZipInfo,
        depth: int,
    ) -> None:
        name = f"{zip_name}/{path}"
        is_checkpoint = self._takes_checkpoint(name, member.file_size)
        if _is_litter(name) and not is_checkpoint:
            return
        self._spend(0 if is_checkpoint else member.file_size)
        if leads_outside(path) or is_link(member):
            self.left_out[name] = f"{path} points outside {zip_name}, and was left out."
        elif has_unusual_compression(member):
            self.left_out[name] = f"{path} in {zip_name} has an unusual compression."
        else:
            with archive.open(member) as stream:
                content = stream.read(member.file_size)
            if is_checkpoint:
                self.checkpoints[name] = content
            else:
                self._add_file(name, with_mode(content, member.external_attr >> 16), depth + 1)

    def _takes_checkpoint(self, name: str, size: int) -> bool:
        """Checkpoints have an allowance of their own, so that litter never passes a limit."""
        path = PurePosixPath(name)
        return (
            (path.parent.name, path.suffix) == (CHECKPOINTS, ".ipynb")
            and not _is_litter(f"{path.parent.parent}/{path.name}")
            and len(self.checkpoints) < _MOST_CHECKPOINTS
            and size + sum(map(len, self.checkpoints.values())) <= self._limits.notebook_mb * MB
        )

    def _spend(self, size: int) -> None:
        self._bytes += size
        self._count += 1
        limits = self._limits
        if self._bytes > limits.handed_in_mb * MB:
            raise NeedsAttention(
                f"Unpacked, it is over {limits.handed_in_mb} MB, the limit handed_in_mb."
            )
        if self._count > limits.files:
            raise NeedsAttention(f"It holds over {limits.files} files, the limit files.")

    def hashes(self, versions: Collection[str] = ()) -> dict[str, str]:
        """A checkpoint counts only if it is among the `versions` that could be graded."""
        checkpoints = {name: data for name, data in self.checkpoints.items() if name in versions}
        files = self.files | self.archives | checkpoints
        return {name: bytes_digest(content) for name, content in files.items()}

    def beside(self, notebook: str) -> dict[str, bytes]:
        """The files that the notebook at this path sees in its own folder."""
        folder = folder_of(notebook)
        inside = {
            PurePosixPath(name).relative_to(folder).as_posix(): content
            for name, content in (self.files | self.archives).items()
            if folder in PurePosixPath(name).parents
        }
        # A zip beside the notebook is data, and stays a zip.
        return {
            name: content
            for name, content in inside.items()
            if not any(parent.as_posix() in inside for parent in PurePosixPath(name).parents)
        }


def folder_of(notebook: str) -> PurePosixPath:
    """Where the notebook at this path ran."""
    folder = PurePosixPath(notebook).parent
    return folder.parent if folder.name == CHECKPOINTS else folder


def holds_no_work(path: str) -> bool:
    """Whether a file is of a kind that programs make. Unlike litter, a notebook may need it."""
    *folders, name = parts = path.lower().split("/")
    is_hidden = any(part.startswith(".") and part != ".." for part in parts)
    return (
        (is_hidden or not _LIBRARIES.isdisjoint(folders)) and not name.endswith(".ipynb")
    ) or any(fnmatchcase(name, pattern) for pattern in _NOBODY_WRITES_IN)


def hashes_in(folder: Path, limits: Limits) -> dict[str, str]:
    """Work past a limit is not read to its end, so the limit that it passes stands for it."""
    try:
        return HandedIn(folder, limits).hashes()
    except NeedsAttention as reason:
        return {"": str(reason)}
