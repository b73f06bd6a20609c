"""Note which files and folders a lesson reads, from inside its kernel."""

import json
import os
import site
import sys
import sysconfig
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from autograder.files.hashing import digest, file_digest
from autograder.files.layout import our_packages
from autograder.files.litter import LEFT_BY_WORKING

Inputs = dict[str, str]
"""The fingerprint of each, by its full path, as it was when the lesson first read it."""

_LISTING = ("os.listdir", "os.scandir")


def fingerprint(path: str) -> str:
    """Of a file's content or a folder's names. What is missing or unreadable has none."""
    try:
        if os.path.isdir(path):
            return digest(sorted(set(os.listdir(path)) - LEFT_BY_WORKING))
        return file_digest(Path(path)) if os.path.isfile(path) else ""
    except OSError:
        return ""


def watch(log: str) -> None:
    """From now on, add a line to `log` for each input. Libraries are known by their versions."""
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    passed_over = tuple(os.path.join(folder, "") for folder in (*libraries, "/proc", "/sys"))
    ours = tuple(os.path.join(folder, "") for folder in our_packages())
    seen = set()
    scratch: list[str] = []
    stream = open(log, "w", buffering=1)  # noqa: SIM115  (open for as long as the kernel lives)

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "tempfile.mkdtemp":
            scratch.append(os.path.abspath(os.fsdecode(arguments[0])))
        if event not in ("open", "sqlite3.connect", *_LISTING) or isinstance(arguments[0], int):
            return
        # An import lists every folder on the path, whatever it then takes from them.
        if event in _LISTING and "importlib" in sys._getframe(1).f_code.co_filename:
            return
        path = os.path.abspath(os.fsdecode(arguments[0] or "."))
        if path.endswith(f".{sys.implementation.cache_tag}.pyc") and "__pycache__" in path:
            path = source_from_cache(path)
        if path in seen or path.startswith(tuple(scratch)):
            return
        seen.add(path)
        is_output = event == "open" and arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL)
        is_library = f"{path}{os.sep}".startswith(passed_over) and not os.path.realpath(
            path
        ).startswith(ours)
        if not is_output and not is_library:
            print(json.dumps([path, fingerprint(path)]), file=stream)

    sys.addaudithook(hook)


def read_inputs(log: Path) -> Inputs:
    return dict(map(json.loads, log.read_text().splitlines()))
