"""Confine by running as another user, who owns nothing. Only root can arrange this."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class User:
    uid: int
    gid: int
    with_landlock: bool
    groups: tuple[int, ...] = ()
    """Groups to which a file is closed, though it is open to everyone else."""

    def become(self) -> None:
        os.setgroups(self.groups)
        os.setresgid(self.gid, self.gid, self.gid)
        os.setresuid(self.uid, self.uid, self.uid)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Open files as this user, in one thread only. In Docker, root may not read its memory."""
        libc = ctypes.CDLL(None)
        gid, uid = libc.setfsgid(self.gid), libc.setfsuid(self.uid)
        try:
            yield
        finally:
            libc.setfsuid(uid)
            libc.setfsgid(gid)
