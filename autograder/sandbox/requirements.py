"""What each way of confining needs of the system, and why it cannot be had here."""

import ctypes
import os
import stat
import sys
from pathlib import Path

from autograder.files.layout import our_packages

COMMON_FOLDERS = ("/tmp", "/var/tmp", "/run/lock", "/dev/shm", "/dev/mqueue")
"""Those in which all users can usually write. Without Landlock, submissions could meet there."""


def why_no_sandbox() -> str | None:
    """What stops this system from confining students' code, if anything does."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    if (no_landlock := why_no_landlock()) and (no_user := why_no_user() or _why_not_apart()):
        return f"{no_landlock}, and {no_user}"
    return why_no_seccomp()


def why_no_landlock() -> str | None:
    try:
        import landlock

        ctypes.set_errno(0)  # The binding mistakes an old errno for a failure.
        if landlock.landlock_abi_version() < 1:
            raise OSError
    # To word its error, the binding parses the kernel's name, which it cannot always do.
    except (ImportError, OSError, ValueError):
        return "this kernel has no Landlock (it needs Linux 5.13 or newer, with Landlock enabled)"
    return None


def why_no_seccomp() -> str | None:
    try:
        import pyseccomp  # noqa: F401
    except (ImportError, OSError, RuntimeError):
        return "libseccomp is not installed (on Debian and Ubuntu it is libseccomp2)"
    return None


def why_no_user() -> str | None:
    if os.geteuid() != 0:
        return "only root can switch to an unprivileged user"
    for needed in (Path(sys.prefix).resolve(), Path(sys.base_prefix).resolve(), *our_packages()):
        for folder in (needed, *needed.parents):
            if not folder.stat().st_mode & stat.S_IXOTH:
                return f"an unprivileged user cannot reach Python or the grader inside {folder}"
    return None


def _why_not_apart() -> str | None:
    for folder in filter(os.path.isdir, COMMON_FOLDERS):
        if os.stat(folder).st_mode & stat.S_IWOTH:
            return f"any user can write in {folder}"
    return None
