"""What stands for a container: no Landlock, and a Python that any user can read."""

import os
import shutil
import stat
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

# As on a kernel with no Landlock, and in Docker, where root may not trace other users' processes.
AS_IN_AN_OLD_CONTAINER = """
import ctypes, errno, os, sys, pyseccomp
PR_CAPBSET_DROP, KEPT_BY_DOCKER = 24, {0, 1, 3, 4, 5, 6, 7, 8, 10, 13, 18, 27, 29, 31}
for capability in set(range(64)) - KEPT_BY_DOCKER:
    ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, capability, 0, 0, 0)
calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
calls.set_attr(pyseccomp.Attr.CTL_NNP, 0)
calls.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
calls.load()
os.execv(sys.argv[1], sys.argv[1:])
"""


@pytest.fixture(scope="session")
def open_folder():
    """pytest's own temporary folders are closed to other users."""
    with tempfile.TemporaryDirectory(prefix="course-container-") as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.fixture(scope="session")
def python(open_folder):
    """Stands for what a container installs. The tests' own Python may lie in root's home."""
    if os.geteuid() != 0:
        pytest.skip("In a container the grader is root, and then switches to another user")
    prefix, base = open_folder / "python", Path(sys.base_prefix)
    library = Path(sysconfig.get_path("stdlib"))
    unused = shutil.ignore_patterns("site-packages", "test", "config-*", "*.opt-?.pyc")
    copy = shutil.copytree(library, prefix / library.relative_to(base), ignore=unused)
    (prefix / "bin").mkdir()
    shutil.copy(Path(sys.executable).resolve(), prefix / "bin/python3")
    for shared in (base / "lib").glob("*.so*"):  # Python may look for these beside itself.
        copies = shutil.copy if shared.name.startswith("libpython") else os.symlink
        copies(shared, prefix / "lib" / shared.name)
    packages = Path(sysconfig.get_path("purelib")).resolve()
    if all(folder.stat().st_mode & stat.S_IXOTH for folder in packages.parents):
        (copy / "site-packages").symlink_to(packages)
    else:
        shutil.copytree(packages, copy / "site-packages")
    (open_folder / "cache").mkdir()
    return prefix
