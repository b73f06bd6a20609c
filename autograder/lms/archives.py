"""The files of a download, be it a zip or a folder. Links and paths that lead out are not read."""

import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

from autograder.files.errors import CannotRun
from autograder.files.litter import is_litter
from autograder.files.zips import files_in_zip, has_unusual_compression, is_link, leads_outside

MOST_FILES = 200_000
LARGEST_GB = 20
_DEEPEST = 20
_LONGEST = 700


@dataclass(frozen=True)
class Entry:
    path: str
    size: int
    date: datetime
    open: Callable[[], IO[bytes]]
    refusal: str = ""
    """Why it must not be read."""

    def start(self, size: int) -> bytes:
        if self.refusal:
            return b""
        with self.open() as stream:
            return stream.read(size)


@contextmanager
def entries_of(download: Path, zone: tzinfo | None) -> Iterator[list[Entry]]:
    if download.is_dir():
        yield _checked(download, _in_folder(download, zone))
        return
    if not download.is_file():
        raise CannotRun(f"There is no zip or folder {download}.")
    try:
        with zipfile.ZipFile(download) as archive:
            yield _checked(download, (_in_zip(archive, *file) for file in files_in_zip(archive)))
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError) as error:
        raise CannotRun(
            f"{download.name} is no zip, or is damaged ({error}). Download it again."
        ) from None


def _checked(download: Path, found: Iterator[Entry]) -> list[Entry]:
    entries = list(islice(found, MOST_FILES + 1))
    if len(entries) > MOST_FILES or sum(entry.size for entry in entries) > LARGEST_GB * 2**30:
        raise CannotRun(
            f"{download.name} is past the limit of {MOST_FILES:,} files or {LARGEST_GB} GB "
            "unpacked. Take it in in parts."
        )
    kept = [entry for entry in entries if not is_litter(entry.path) or checkpoint_of(entry)]
    return sorted(kept, key=lambda entry: entry.path)


def checkpoint_of(entry: Entry) -> tuple[str, str] | None:
    """For Jupyter's own copy of a notebook, the folder that it is for and its path in there."""
    found = re.fullmatch(r"(.*/)(\.ipynb_checkpoints/[^/.][^/]*\.ipynb)", entry.path)
    return (found[1], found[2]) if found and not entry.refusal and not is_litter(found[1]) else None


def _in_folder(root: Path, zone: tzinfo | None) -> Iterator[Entry]:
    pending = [root]
    while pending:
        for file in pending.pop().iterdir():
            status = file.lstat()
            if stat.S_ISDIR(status.st_mode):
                pending.append(file)
                continue
            path = os.fsencode(file.relative_to(root).as_posix()).decode(errors="replace")
            date = datetime.fromtimestamp(status.st_mtime, zone).replace(tzinfo=None)
            refusal = _refusal(path, is_link=not stat.S_ISREG(status.st_mode))
            yield Entry(path, status.st_size, date, partial(_open, file), refusal)


def _open(file: Path) -> IO[bytes]:
    return file.open("rb")


def _in_zip(archive: zipfile.ZipFile, path: str, member: zipfile.ZipInfo) -> Entry:
    date = datetime(1980, 1, 1)
    with suppress(ValueError):
        date = datetime(*member.date_time)
    if member.flag_bits & 1 or has_unusual_compression(member):
        raise CannotRun("The zip has a password or an unusual compression. Give it unpacked.")
    refusal = _refusal(path, is_link(member))
    return Entry(path[:_LONGEST], member.file_size, date, partial(archive.open, member), refusal)


def _refusal(path: str, is_link: bool) -> str:
    if is_link:
        return "is a link"
    if leads_outside(path):
        return "points outside the download"
    return (
        "has too long a path" if path.count("/") > _DEEPEST or len(path.encode()) > _LONGEST else ""
    )
