"""Write zips, list the files in one, and tell which are safe to read."""

import io
import stat
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

Members = Iterable[tuple[str | ZipInfo, str | bytes]]

UNREADABLE_ZIP = (BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError)
"""What reading raises when a zip is damaged or has a password."""
_UTF8_NAME = 0x800


def files_in_zip(archive: ZipFile) -> Iterator[tuple[str, ZipInfo]]:
    """Each member that is no folder, with its path as its maker saw it, in forward slashes."""
    for member in archive.infolist():
        path = member.filename
        if not member.flag_bits & _UTF8_NAME:  # Many programs write UTF-8 without saying so.
            with suppress(UnicodeError):
                path = path.encode("cp437").decode()
        if not path.endswith(("/", "\\")) and (place := PureWindowsPath(path)).parts:
            yield place.as_posix(), member


def leads_outside(path: str) -> bool:
    return path.startswith("/") or path[1:3] == ":/" or ".." in path.split("/")


def is_link(member: ZipInfo) -> bool:
    return stat.S_ISLNK(member.external_attr >> 16)


def has_unusual_compression(member: ZipInfo) -> bool:
    """Python unpacks such a member whole, however large it turns out to be."""
    return member.compress_type not in (ZIP_STORED, ZIP_DEFLATED)


def write_zip(target: Path | IO[bytes], members: Members) -> None:
    with ZipFile(target, "w", ZIP_DEFLATED) as archive:
        for name, content in members:
            archive.writestr(name, content)


def zipped(members: Members) -> bytes:
    write_zip(buffer := io.BytesIO(), members)
    return buffer.getvalue()


def undated(name: str, mode: int = 0o644) -> ZipInfo:
    """A member that is the same whenever and wherever it is written, with Unix permissions."""
    member = ZipInfo(name)
    member.create_system, member.external_attr = 3, (stat.S_IFREG | mode) << 16
    member.compress_type = ZIP_DEFLATED
    return member
