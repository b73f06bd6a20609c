"""Answer the grader's requests: run a cell, remember the notebook's state, call a function.

Run as a program, this is a worker with no sandbox that talks on its standard streams.
"""

import asyncio
import gc
import inspect
import io
import os
import random
import tempfile
import threading
from contextlib import suppress
from time import monotonic
from typing import Any

import numpy as np
import psutil

from autograder.checks import codec
from autograder.checks.calling import RAN_TO_ITS_END, Call, call_for_the_wire
from autograder.checks.explain.trial import run_trial
from autograder.checks.kinds.data import like
from autograder.checks.running.snapshots import LIVE, Snapshots
from autograder.checks.tripwires import tripwires
from autograder.sandbox.scratch_layout import FOLDERS, HOME, TEMP, WORK
from autograder.sandbox.worker.cell_outputs import CellRecord
from autograder.sandbox.worker.channel import Channel, ChannelClosed
from autograder.sandbox.worker.other_data import OtherData
from autograder.sandbox.worker.prepare import prepare
from autograder.sandbox.worker.reported_failures import Authors
from autograder.sandbox.worker.shell import GradingShell
from autograder.sandbox.worker.stand_in_requests import StandIns
from autograder.sandbox.worker.streams import redirect_descriptors

_TURNS_BETWEEN_CELLS = 5


class Worker:
    def __init__(self, channel: Channel, shell: GradingShell) -> None:
        self._channel = channel
        self._shell, self._pid = shell, os.getpid()
        self._snapshots = Snapshots(shell)
        self._stand_ins = StandIns(channel)
        self._other_data: OtherData | None = None

    async def serve(self) -> None:
        """As in a kernel, all code runs inside one event loop, and in one context."""
        self._channel.send({"id": 0})
        while True:
            request = self._channel.receive()
            number, operation = request.pop("id"), request.pop("op")
            reply = getattr(self, operation)(**request)
            if inspect.isawaitable(reply):
                reply = await reply
            await self._send({"id": number} | reply)

    async def _send(self, reply: dict[str, Any], can_wait: bool = False) -> None:
        if os.getpid() != self._pid:  # The student's code forked, and this is the copy.
            os._exit(0)
        for _ in range(_TURNS_BETWEEN_CELLS if len(asyncio.all_tasks()) > 1 else 0):
            await asyncio.sleep(0)  # Tasks that a cell started get on meanwhile.
        self._channel.send(reply, can_wait)

    def begin(self, answers: list[str], modules: list[str], ignored_stderr: str) -> dict[str, Any]:
        """Learn which functions are asked for, and which modules here are the instructor's."""
        self._snapshots.answers = answers
        self._shell.recorder.authors = Authors(modules)
        self._shell.ignored_stderr = ignored_stderr
        return {}

    def vary(self, swaps: list[Any]) -> dict[str, Any]:
        self._other_data = OtherData(self._shell, swaps)
        return {}

    def assign(self, name: str, value: Any) -> dict[str, Any]:
        self._snapshots.restore(LIVE)
        self._shell.user_ns[name] = like(self._shell.user_ns.get(name), codec.decode(value))
        return {}

    async def run(
        self,
        source: str,
        room: int,
        instructors: bool,
        typed: str | None,
        given: str,
        released: str | None,
        goes_on: bool = False,
    ) -> dict[str, Any]:
        """See `Session.run_cell` for `given` and `released`."""
        if self._other_data:
            self._other_data.goes_on = goes_on
        tripwires.lift()
        self._snapshots.restore(LIVE)
        self._shell.recorder.authors.add_instructors_text(given)
        record = await self._shell.run_and_record(source, room, instructors, typed, released)
        return record.as_reply()

    def snapshot(self, label: str) -> dict[str, Any]:
        self._snapshots.take(label)
        return {}

    async def call(
        self, snapshot: str, within: float, cases: list[tuple[Any, int]], **fields: Any
    ) -> dict[str, Any]:
        """Make the first call, and those that can be begun `within` so many seconds."""
        until = monotonic() + within
        self._snapshots.restore(snapshot)
        calls = [Call(arguments=codec.Encoded(a), max_lines=most, **fields) for a, most in cases]
        # All in one go, which is quicker than between the calls.
        copies = [None if call.trial else codec.copy(call.arguments) for call in calls]
        while True:
            reply = self._call(calls.pop(0), copies.pop(0))
            if not calls or reply["kind"] not in RAN_TO_ITS_END or monotonic() > until:
                return reply
            await self._send(reply, can_wait=True)

    def _call(self, call: Call, copied: Any) -> dict[str, Any]:
        namespace, ask = self._shell.user_ns, self._stand_ins.ask
        record = self._shell.recorder.record = CellRecord(0)  # The call keeps its own output.
        tripwires.lay(call.banned)
        self._shell.refusals.forget()
        with self._stand_ins.allowing(call.stand_ins):
            if call.trial is None:
                outcome = call_for_the_wire(namespace, call, ask, copied)
            else:
                outcome = run_trial(namespace, call, ask)
        reply = vars(outcome) | {"value": codec.encode(outcome.value)}
        if self._shell.streams:
            self._shell.streams.read_pipes()
        if refusal := self._shell.refusals.first(f"{outcome.printed}\n{record.last_words}"):
            reply["lacks"] = outcome.lacks or refusal.lacks
        del reply["stand_ins_used"]  # The grader keeps count of these itself.
        return reply

    def flush(self) -> dict[str, Any]:
        """Write out the files that were never closed, as a kernel does when it is shut down."""
        for file in gc.get_objects():
            if type(file) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
                with suppress(OSError, ValueError):
                    file.flush()
        return {}


def serve_in(scratch: str, channel: Channel, shell: GradingShell) -> None:
    """Work in the scratch folder until the grader hangs up."""
    os.chdir(os.path.join(scratch, WORK))
    tempfile.tempdir = temp = os.path.join(scratch, TEMP)
    os.environ.update(HOME=os.path.join(scratch, HOME), TMPDIR=temp)
    os.environ.pop("XDG_CACHE_HOME", None)  # The instructor's is out of reach from here on.
    # The same numbers for everyone and in every regrade.
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    shell.start_here()
    shell.refusals.watch([os.path.join(scratch, name) for name in FOLDERS])
    asyncio.set_event_loop(loop := asyncio.new_event_loop())
    with suppress(ChannelClosed):
        loop.run_until_complete(Worker(channel, shell).serve())


def main() -> None:
    channel = Channel(open(os.dup(0), "rb"), open(os.dup(1), "wb"))  # noqa: SIM115
    settings = channel.receive()
    threading.Thread(target=_exit_with, args=(psutil.Process().parent(),), daemon=True).start()
    shell = prepare(settings["withheld"], settings["preload"])
    redirect_descriptors()
    serve_in(settings["scratch"], channel, shell)
    os._exit(0)


def _exit_with(grader: psutil.Process) -> None:
    """An endless loop must not outlive a grader that was killed."""
    grader.wait()
    os._exit(0)


if __name__ == "__main__":
    main()
