"""The grader's handle on one live worker and its scratch folder."""

import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from autograder.files.errors import CannotRun, TryAgain
from autograder.sandbox.launchers import Launcher
from autograder.sandbox.limits import MB, Limits
from autograder.sandbox.replies import Message, Reply
from autograder.sandbox.scratch import Files, fill_scratch, remove_folder
from autograder.sandbox.watchdog import Watchdog
from autograder.sandbox.worker.channel import Channel, ChannelClosed

R = TypeVar("R", bound=Reply)
Responder = Callable[[Message], Message | None]

CRASHED = "Python itself exited or crashed."


class Stopped(Exception):
    """The worker hung, died or passed a limit. The message is a sentence for the student."""


class Crashed(Stopped):
    """It died within its limits, so the cause may lie with the machine."""


class WorkerHandle:
    def __init__(self, launcher: Launcher, files: Files, limits: Limits) -> None:
        if shutil.disk_usage(launcher.scratch_root).free < limits.disk_mb * MB:
            raise CannotRun(
                f"The disk of {launcher.scratch_root.parent} has under {limits.disk_mb} MB free, "
                "which could fail honest work. Free some space and run this again."
            )
        self.scratch = Path(tempfile.mkdtemp(dir=launcher.scratch_root))
        fill_scratch(self.scratch, files)
        self._process = launcher.launch(self.scratch)
        # JSON can take six bytes for a character; the rest is room for a function's result.
        max_bytes = (6 * limits.output_mb + 8) * MB
        self._channel = Channel(self._process.reader, self._process.writer, max_bytes)
        self._requests = 0
        try:
            greeting = self._channel.receive()
        except ChannelClosed:
            greeting = {"failure": launcher.last_words()}
        if failure := greeting.get("failure"):
            self._process.release()
            if greeting.get("is_unconfined"):
                raise CannotRun(f"The sandbox failed its test, so no code ran in it: {failure}.")
            raise CannotRun(f"A worker could not start, so nothing more was graded: {failure}")
        self.watchdog = Watchdog(self._process, self.scratch, limits)

    def request(
        self, message: Message, shape: type[R], seconds: float, respond: Responder | None
    ) -> R:
        """Send a request and wait for its reply. `respond` takes what is said meanwhile."""
        self._requests += 1
        try:
            with self.watchdog.timing(seconds, spare=message.get("within", 0)):
                self._channel.send(message | {"id": self._requests})
                while "id" not in (reply := self._channel.receive()) and respond:
                    started = time.thread_time()
                    if (answer := respond(reply)) is not None:
                        self._channel.send(answer)
                        self.watchdog.charge(time.thread_time() - started)
            if message["op"] == "run":
                self.watchdog.check_now()
            if reply.get("id") == self._requests and not self.watchdog.violation:
                return shape.model_validate(reply)
        except (ChannelClosed, ValueError):
            pass
        if self.watchdog.starved:
            raise TryAgain("The machine was too busy to run this work. Grade it again.")
        raise Stopped(self.watchdog.violation) if self.watchdog.violation else Crashed(CRASHED)

    def end(self) -> None:
        """End the worker and all that it started. Its folder stays."""
        self.watchdog.stop()
        self._process.release()
        for stream in (self._process.reader, self._process.writer):
            with suppress(OSError):
                stream.close()

    def close(self) -> None:
        self.end()
        remove_folder(self.scratch)
