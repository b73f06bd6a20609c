"""Follow the files outside a homework's folder that its checks read, so that an edit regrades."""

import site
import sys
import tempfile
from pathlib import Path

from autograder.files.hashing import digest, file_digest
from autograder.files.layout import our_packages
from autograder.homework.opened_files import files_read
from autograder.store.homework import Homework
from autograder.store.state import read_state

_NO_DATA = ("/dev", "/proc", "/sys", sys.prefix, sys.base_prefix, site.getusersitepackages())


def outside_files(homework: Homework) -> list[str]:
    """Those that the state remembers, and those read since. Within the course, by relative path."""
    root, source = homework.course.root, homework.path("source")
    hashed_anyway = [source, *homework.settings.shared_folders, *our_packages()]
    passed_over = [*hashed_anyway, *(p for p in map(Path, _NO_DATA) if not root.is_relative_to(p))]
    if matplotlib := sys.modules.get("matplotlib"):
        passed_over.append(Path(matplotlib.get_cachedir()))
    found = {
        str(file.relative_to(root) if file.is_relative_to(root) else file)
        for file in files_read(source)
        if file.suffix not in (".py", ".pyc") and not any(map(file.is_relative_to, passed_over))
        if not _was_temporary(file, root)
    }
    return sorted(found.union(read_state(homework).outside_files))


def _was_temporary(file: Path, root: Path) -> bool:
    """Such as the folder in which a solution ran on other data. Its name is new each time."""
    is_in_temp = file.is_relative_to(tempfile.gettempdir()) and not file.is_relative_to(root)
    return is_in_temp and not file.exists()


def outside_digest(homework: Homework) -> str:
    """Of those that the state remembers, since few commands draw the checks."""
    files = {path: homework.course.root / path for path in read_state(homework).outside_files}
    return digest({path: file.is_file() and file_digest(file) for path, file in files.items()})
