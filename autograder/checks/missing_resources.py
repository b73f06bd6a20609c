"""Tell an error that comes from what this machine lacks from one that is the code's own.

A lack is a phrase such as "the library seaborn". `name_in` gives the name back.
"""

import errno
import io
import linecache
import os
import re
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from subprocess import CalledProcessError
from types import FrameType

LIBRARY, FILE, PROGRAM, ACCESS = _KINDS = (
    "the library ",
    "the file ",
    "the program ",
    "access to ",
)

_OWN_SLIPS = (FileExistsError, IsADirectoryError, NotADirectoryError, io.UnsupportedOperation)
_LONGEST_CHAIN = 20
LAST_WORDS = 2000
"""How much of the end of a child process's output is read for its complaint."""
_COMPLAINTS = {
    LIBRARY: re.compile(r"No module named '?([\w.]+)"),
    ACCESS: re.compile(r"Permission denied: '(.+)'|([^\s']{1,200})'?: Permission denied"),
    PROGRAM: re.compile(r"(\S{1,99}): (?:command )?not found"),
    FILE: re.compile(r"directory: '(/.+)'|(?<![\w.])(/[^\s']{1,200})'?: No such file"),
}


def what_is_lacking(error: BaseException) -> str:
    """The module, file or permission for want of which this was raised, or "" if there is none."""
    link: BaseException | None = error
    for _ in range(_LONGEST_CHAIN):
        if link is None:
            break
        if lacking := _lacking(link):
            return lacking[:200]
        link = link.__cause__ or link.__context__
    return ""


def lack_told_in(output: str) -> str:
    """What a child process says that it lacks, in the words of Python or of a shell."""
    for kind, complaint in _COMPLAINTS.items():
        if found := complaint.search(output):
            return (kind + found[found.lastindex or 0])[:200]
    return ""


def name_in(lack: str) -> str:
    return next((lack.removeprefix(kind) for kind in _KINDS if lack.startswith(kind)), lack)


def _lacking(error: BaseException) -> str:
    if isinstance(error, ImportError):
        module = str(error.name or "")
        # A wrong name within an installed library is wrong at home too.
        is_installed = hasattr(sys.modules.get(module.partition(".")[0]), "__file__")
        return "" if is_installed else LIBRARY + module if module else str(error) or "a library"
    if isinstance(error, CalledProcessError):
        return lack_told_in(os.fsdecode((error.stderr or error.output or "")[-LAST_WORDS:]))
    if not isinstance(error, OSError) or isinstance(error, _OWN_SLIPS):
        return ""
    if isinstance(error, FileNotFoundError):
        return _absent(error)
    if error.errno in (errno.EFBIG, errno.EMFILE):  # Past a limit.
        return ""
    if error.filename:
        return f"{ACCESS}{error.filename}"
    return f"a network or a permission ({str(error) or type(error).__name__})"


def _absent(error: FileNotFoundError) -> str:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    if frames and frames[-1].f_globals.get("__name__") == "subprocess":
        return f"{PROGRAM}{error.filename}"
    name = str(error.filename)
    if error.filename is None:  # numpy has only a sentence.
        name = str(error).removesuffix(" not found.")
        if name == str(error):
            return name or "a file"
    return "" if _is_mistyped(Path(name)) or _is_no_file_name(name, frames) else FILE + name


def _is_no_file_name(name: str, frames: list[FrameType]) -> bool:
    """As in `open(str(x))`: it neither looks like a path nor stands in the code."""
    if "/" in name or "\\" in name or any(map(str.isalpha, os.path.splitext(name)[1])):
        return False
    code = [line for frame in frames for line in linecache.getlines(frame.f_code.co_filename)]
    code += getattr(sys.modules["__main__"], "_ih", [])
    return not name or not any(f"{q}{name}{q}" in text for text in code for q in "'\"")


def _is_mistyped(path: Path) -> bool:
    """One letter dropped, doubled or swapped, inside the name of a file that is there.

    Another case, digit, first letter or ending may well name a second file at home.
    """
    if path.is_absolute() or ".." in path.parts:
        return False
    with suppress(OSError):
        for there in path.parent.iterdir():
            if there.name in _swaps(path.name) or (
                there.suffix == path.suffix
                and (path.stem in _drops(there.stem) or there.stem in _drops(path.stem))
            ):
                return True
    return False


def _drops(word: str) -> set[str]:
    return {word[:n] + word[n + 1 :] for n in range(1, len(word) - 1) if word[n].isalpha()}


def _swaps(word: str) -> set[str]:
    pairs = ((n, word[n : n + 2]) for n in range(len(word) - 1))
    return {word[:n] + two[::-1] + word[n + 2 :] for n, two in pairs if two.isalpha()} - {word}
