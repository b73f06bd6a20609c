"""Start confined workers as users who own nothing, in a container where the grader is root."""

import errno
import os
import pwd
import random
import socket
import stat
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from autograder.files.errors import CannotRun
from autograder.sandbox.confinement.unprivileged_user import User
from autograder.sandbox.launchers import ConfinedLauncher, WorkerProcess

_USERS = range(60578, 61000)
"""Neither Debian nor systemd gives these to anyone."""
_WITHHOLDING_GROUPS = range(61000, 65000)
"""The Dockerfile closes each module of course_lib to one of these."""


class UnprivilegedLauncher(ConfinedLauncher):
    """Each worker is a user of its own, so none can read or signal another.

    It changes no mode outside its scratch folders. What is private must be closed already.
    """

    def launch(self, scratch: Path) -> WorkerProcess:
        with ExitStack() as stack:
            user = stack.enter_context(self._free_user())
            for path in scratch.rglob("*"):
                os.chown(path, user.uid, user.gid)
            # Root keeps the folder itself, so the worker cannot open it to others.
            os.chown(scratch, 0, user.gid)
            scratch.chmod(0o710)
            self.scratch_root.chmod(0o711)
            stack.callback(_close_folder, scratch)  # It may outlast the worker's hold on the user.
            worker = self._fork(scratch, user)
            stack.callback(worker.release)
            return replace(worker, release=stack.pop_all().close)

    @contextmanager
    def _free_user(self) -> Iterator[User]:
        """A socket's name is the claim: all jobs and commands see it, and a kill frees it."""
        sources = map(os.stat, filter(Path.exists, self._withheld_paths))
        groups = tuple({s.st_gid for s in sources if s.st_gid in _WITHHOLDING_GROUPS})
        with socket.socket(socket.AF_UNIX) as claim:
            for uid in random.SystemRandom().sample(_USERS, len(_USERS)):
                with suppress(KeyError):
                    pwd.getpwuid(uid)
                    continue
                if _binds(claim, f"\0course-grading-user-{uid}"):
                    yield User(uid, uid, with_landlock=False, groups=groups)
                    return
        raise CannotRun("There is no free user to run students' code as. Give fewer --jobs.")


def for_root_alone(paths: Iterable[Path]) -> None:
    """Close these files and folders to every other user."""
    for path in paths:
        if path.name == "__pycache__":
            path.mkdir(exist_ok=True)  # Or Python would make it later, open to all.
        with suppress(FileNotFoundError):
            os.chown(path, 0, 0)
            path.chmod(path.stat().st_mode & stat.S_IRWXU)


def _close_folder(folder: Path) -> None:
    with suppress(FileNotFoundError):
        folder.chmod(0o700)


def _binds(claim: socket.socket, name: str) -> bool:
    try:
        claim.bind(name)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        return False
    return True
