"""Confine by seccomp: allow only the system calls that honest code needs.

Landlock does not cover sockets, signals or changes of mode on every kernel. Calls whose target
matters are left to the supervisor.
"""

import ctypes
import errno
import fcntl
import os
import socket
import stat
import termios
from functools import cache

import pyseccomp as seccomp

from autograder.sandbox.confinement.seccomp_supervisor import FILE_CHANGES

_PR_SET_NAME, _PR_GET_NAME, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 15, 16, 22, 38
_SECCOMP_MODE_FILTER, _INSTRUCTION_BYTES = 2, 8
_libc = ctypes.CDLL(None, use_errno=True)
_CLONE_NEW_NAMESPACES = 0x7E020000
_HARMLESS = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close
    close_range creat dup dup2 dup3 pipe pipe2 fsync fdatasync ftruncate fallocate flock sendfile
    copy_file_range fadvise64 stat fstat lstat newfstatat statx statfs fstatfs access faccessat
    faccessat2 getdents getdents64 getcwd chdir fchdir readlink readlinkat mkdir mkdirat rmdir
    unlink unlinkat rename renameat renameat2 link linkat symlink symlinkat umask
    mmap munmap mremap mprotect madvise msync brk mincore membarrier
    futex set_robust_list set_tid_address rseq arch_prctl fork vfork execve exit exit_group
    wait4 waitid sched_yield sched_getaffinity sched_getparam sched_getscheduler
    sched_get_priority_max sched_get_priority_min getpriority getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending rt_sigtimedwait
    sigaltstack restart_syscall pause alarm setitimer getitimer
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    epoll_pwait2 eventfd2 sendto recvfrom shutdown getsockname getpeername getsockopt
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
    getpid getppid gettid getpgrp getpgid getsid getuid geteuid getgid getegid getgroups
    getresuid getresgid getrlimit getrusage getrandom uname sysinfo
"""


def restrict_system_calls(guarded: tuple[str, ...]) -> None:
    """`guarded` are the calls that something else keeps to safe targets."""
    program = compiled_filter(guarded, None if guarded else os.getpid())
    described = _Program(len(program) // _INSTRUCTION_BYTES, program)
    if _libc.prctl(_PR_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0))) or _libc.prctl(
        _PR_SET_SECCOMP, ctypes.c_ulong(_SECCOMP_MODE_FILTER), ctypes.byref(described)
    ):
        raise OSError(ctypes.get_errno(), "cannot load the seccomp filter")


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


@cache
def compiled_filter(guarded: tuple[str, ...], pid: int | None) -> bytes:
    """A parent that calls this saves each of its forks the work."""
    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def add(action: int, name: str, *conditions: seccomp.Arg) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:  # not all exist everywhere
            calls.add_rule(action, name, *conditions)

    def allow_when(name: str, index: int, values: list[int], mask: int = 0xFFFFFFFF) -> None:
        for value in values:
            add(seccomp.ALLOW, name, seccomp.Arg(index, seccomp.MASKED_EQ, mask, value & mask))

    for name in (*_HARMLESS.split(), *guarded):
        add(seccomp.ALLOW, name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before its third version, Landlock lets O_RDONLY | O_TRUNC empty a readable file.
        allow_when(name, flags, [0], mask=os.O_TRUNC)
        allow_when(name, flags, [os.O_WRONLY, os.O_RDWR], mask=os.O_ACCMODE)
    allow_when("clone", 0, [0], mask=_CLONE_NEW_NAMESPACES)
    if pid:
        allow_when("kill", 0, [pid, -pid, 0])
        allow_when("tgkill", 0, [pid])
        for name in FILE_CHANGES:  # These seem to succeed, so that a file can still be copied.
            add(seccomp.ERRNO(0), name)
    for name, mode in (("mknod", 1), ("mknodat", 2)):
        allow_when(name, mode, [stat.S_IFIFO], mask=stat.S_IFMT(0o177777))
    allow_when("prlimit64", 0, [0])
    allow_when("prctl", 0, [_PR_SET_NAME, _PR_GET_NAME])
    allow_when("socketpair", 1, [socket.SOCK_STREAM], mask=0xF)  # for asyncio
    queries = [termios.TCGETS, termios.TIOCGWINSZ, termios.FIONREAD]
    allow_when("ioctl", 1, [*queries, termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX])
    # The first eight commands copy descriptors, set flags and lock. F_SETOWN would send signals.
    allow_when("fcntl", 1, [*range(8), fcntl.F_DUPFD_CLOEXEC])
    # These seem to succeed, but everything stays in one process group, which one signal ends.
    for name in ("setsid", "setpgid"):
        add(seccomp.ERRNO(0), name)
    # Copying and unpacking try to keep owners and attributes, and do without on these answers.
    for form in ("", "l", "f"):
        add(seccomp.ERRNO(0), f"{form}chown")
        for verb in ("list", "get", "set"):
            add(seccomp.ERRNO(errno.ENOTSUP), f"{form}{verb}xattr")
    add(seccomp.ERRNO(0), "fchownat")
    # A filter cannot see its flags. The C library falls back on clone.
    add(seccomp.ERRNO(errno.ENOSYS), "clone3")
    # A filter has at most 32 kB, which a socket holds. conda's Python has no `os.memfd_create`.
    ours, theirs = socket.socketpair()
    with ours, ours.makefile("rb") as exported:
        with theirs, theirs.makefile("wb") as file:
            calls.export_bpf(file)
        return exported.read()
