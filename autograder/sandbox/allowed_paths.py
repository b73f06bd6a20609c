"""Work out which paths confined code may read.

Landlock can only allow, and allowing a folder allows all beneath it. So a folder that holds
something private is allowed entry by entry, around the private part.
"""

import site
import sys
from collections.abc import Iterable
from pathlib import Path

from autograder.files.layout import our_packages, source_of

_SYSTEM = """
    /usr /lib /lib64 /bin /etc/ld.so.cache /etc/localtime /etc/timezone /etc/fonts /etc/mime.types
    /etc/os-release /dev/urandom /dev/random /dev/zero /proc/cpuinfo /proc/meminfo /proc/stat
    /sys/devices/system/cpu /sys/fs/cgroup/cpu.max /sys/fs/cgroup/cpu
"""


def find_access(
    private_folders: Iterable[Path], withheld_modules: Iterable[str], shared: Iterable[Path] = ()
) -> tuple[list[str], list[str]]:
    """The readable paths, and the folders that may only be listed, as importing from them needs.

    They are the system, Python and the shared folders, less what is private or withheld.
    An installation inside a private folder, such as a course's own .venv, stays readable.
    """
    packages = our_packages()
    folders = {folder.resolve() for folder in private_folders}
    hidden = solution_folders() | withheld_paths(withheld_modules)
    installation = [sys.prefix, sys.base_prefix, *site.getsitepackages(), *map(str, packages)]
    if site.ENABLE_USER_SITE:
        installation.append(site.getusersitepackages())
    roots = {Path(root).resolve() for root in [*_SYSTEM.split(), *installation]}
    roots.update(folder.resolve() for folder in shared)

    readable, listable = [], []
    private = folders | hidden
    holders = {parent for path in private for parent in path.parents}

    def allow(path: Path) -> None:
        if path in private or not path.exists():
            return
        if path not in holders:
            readable.append(str(path))
            return
        if not any(path in folder.parents for folder in folders):
            listable.append(str(path))
        for entry in sorted(path.iterdir()):
            if not entry.is_symlink():  # Its target is allowed in its own right, or not at all.
                allow(entry)

    for root in sorted(roots):
        allow(root)
    return readable, listable


def solution_folders() -> set[Path]:
    """The homework, with its solutions: inside an installed package, or beside a checkout's."""
    package = our_packages()[0]
    return {package / "material", package.parent / "assignments"}


def withheld_paths(modules: Iterable[str]) -> set[Path]:
    """Where the code of these modules lies, as source and compiled."""
    sources = set(map(source_of, modules))
    return sources | {source.parent / "__pycache__" for source in sources}
