"""Import the libraries once, then fork a confined worker for each request.

This is a fresh process that never holds a reference, the secret or a submission. When the
grader hangs up, however it died, every worker is ended and the scratch folders are removed.
Each worker also has a leash, a socket of whoever asked for it, and ends when that is closed.
"""

import gc
import json
import os
import select
import signal
import socket
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from typing import Any

from autograder.checks.tripwires import tripwires
from autograder.sandbox.confinement import confine, seccomp_supervisor
from autograder.sandbox.confinement.self_test import Expected, NotConfined, prove_confined
from autograder.sandbox.worker.channel import Channel
from autograder.sandbox.worker.prepare import prepare
from autograder.sandbox.worker.serve import serve_in
from autograder.sandbox.worker.shell import GradingShell
from autograder.sandbox.worker.streams import redirect_descriptors
from autograder.sandbox.worker.warm_up import warm_up


def main() -> None:
    gc.disable()  # Importing makes little garbage, and looking for it takes a sixth of the time.
    control = socket.socket(fileno=int(sys.argv[1]))
    scratch_root = os.getcwd()
    try:
        warm_up(GradingShell.create(), sys.argv[2:])
        del sys.argv[2:]
        sys.stdin.read()  # It closes once the settings are written, or the grader is gone.
        with open("settings") as file:
            settings = json.load(file)
        shell = prepare(settings["withheld"], settings["preload"])
        if threading.active_count() > 1:
            raise RuntimeError("a library started a thread, so forking is not safe")
        confine.become_a_parent()
        tripwires.freeze()  # Otherwise a child's first collection would copy every page.
        gc.enable()
        with closing(_ForkServer(control, settings, shell)) as server:
            server.serve()
    except ConnectionError:
        return
    except Exception:
        traceback.print_exc()
        # The grader reads that in the log, which must stay until it has hung up.
        with suppress(OSError):
            control.shutdown(socket.SHUT_WR)
            while (request := socket.recv_fds(control, 2**16, 2))[0]:
                for descriptor in request[1]:
                    os.close(descriptor)
    finally:
        # Unlike shutil, these cope with folders nested thousands deep.
        subprocess.run(["chmod", "-R", "u+rwX", scratch_root], check=False)
        subprocess.run(["rm", "-rf", scratch_root], check=False)


class _ForkServer:
    """One thread, since it forks: each descriptor has a function for when it can be read."""

    def __init__(
        self, control: socket.socket, settings: dict[str, Any], shell: GradingShell
    ) -> None:
        self._control, self._confinement, self._shell = control, settings["confinement"], shell
        self._decoy, self._expected = settings["decoy"], Expected(**settings["expected"])
        self._workers: set[int] = set()
        self._handlers: dict[int, Callable[[int], None]] = {}
        self._poll = select.poll()
        self._poll.register(control, select.POLLIN)

    def serve(self) -> None:
        while True:
            ready = dict(self._poll.poll())
            is_asked = ready.pop(self._control.fileno(), None)
            for descriptor, events in ready.items():
                self._handlers[descriptor](events)
            if is_asked:
                message, descriptors, _, _ = socket.recv_fds(self._control, 2**16, 2)
                if not message:
                    return
                channel, leash = descriptors
                self._start(channel, leash, **json.loads(message))

    def close(self) -> None:
        for pid in self._workers:
            _end_group(pid)

    def _start(self, channel: int, leash: int, scratch: str, user: dict[str, Any] | None) -> None:
        ours, theirs = socket.socketpair()
        handover = ours.detach()
        if (pid := os.fork()) == 0:
            try:
                # With another worker's listener, it could answer that one's calls.
                for other in (self._control.detach(), leash, handover, *self._handlers):
                    os.close(other)
                self._be_a_worker(channel, theirs, scratch, user)
            finally:
                os._exit(0)
        theirs.close()
        os.close(channel)
        self._workers.add(pid)
        with suppress(OSError):  # The child does the same; whichever is first counts.
            os.setpgid(pid, pid)
        self._watch(handover, partial(self._take_listener, handover, pid, scratch))
        self._watch(leash, partial(self._end, leash, pid))
        with suppress(OSError):
            os.write(leash, str(pid).encode())

    def _be_a_worker(
        self, descriptor: int, handover: socket.socket, scratch: str, user: dict[str, Any] | None
    ) -> None:
        os.setpgid(0, 0)
        confine.die_with_parent()
        connection = socket.socket(fileno=descriptor)
        connection.set_inheritable(False)
        channel = Channel(connection.makefile("rb"), connection.makefile("wb"))
        try:
            redirect_descriptors()
            confine.confine(scratch, handover, user=user, **self._confinement)
            prove_confined(self._decoy, self._expected)
        except NotConfined as fault:
            channel.send({"failure": str(fault), "is_unconfined": True})
        except Exception:
            channel.send({"failure": traceback.format_exc(limit=0).strip()})
        else:
            serve_in(scratch, channel, self._shell)

    def _take_listener(self, handover: int, pid: int, scratch: str, _: int) -> None:
        with socket.socket(fileno=os.dup(handover)) as connection:
            for listener in socket.recv_fds(connection, 1, 1)[1]:
                self._watch(listener, partial(self._supervise, listener, pid, scratch))
        self._forget(handover)

    def _supervise(self, listener: int, pid: int, scratch: str, events: int) -> None:
        if events & select.POLLIN:
            seccomp_supervisor.answer(listener, pid, scratch)
        elif events & select.POLLHUP:
            self._forget(listener)

    def _end(self, leash: int, pid: int, _: int) -> None:
        self._workers.remove(pid)
        _end_group(pid)
        self._forget(leash)

    def _watch(self, descriptor: int, handler: Callable[[int], None]) -> None:
        self._handlers[descriptor] = handler
        self._poll.register(descriptor, select.POLLIN)

    def _forget(self, descriptor: int) -> None:
        self._poll.unregister(descriptor)
        del self._handlers[descriptor]
        os.close(descriptor)


def _end_group(pid: int) -> None:
    """Workers are reaped only here, so until now their ids cannot have gone to another process."""
    with suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-pid, 0)


if __name__ == "__main__":
    main()
    os._exit(0)  # Tearing down the libraries would keep the grader waiting.
