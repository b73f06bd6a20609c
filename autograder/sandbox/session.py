"""One notebook's run. After a hang or a death it starts a new worker and replays the cells."""

import copy
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from autograder.checks import codec
from autograder.checks.calling import Call, Outcome
from autograder.checks.exercise import Function
from autograder.checks.running.source_code import definitions_only
from autograder.sandbox.call_batch import CallBatch
from autograder.sandbox.launchers import Launcher
from autograder.sandbox.limits import MB, Limits
from autograder.sandbox.replies import STOPPED, CallReply, CellError, CellRun, Message, Reply
from autograder.sandbox.scratch import Files
from autograder.sandbox.worker_handle import Crashed, Responder, Stopped, WorkerHandle


@dataclass
class Clock:
    """The time that all notebooks of one submission have used."""

    seconds: float = 0


@dataclass(frozen=True)
class CutShort:
    """Code that was stopped other than as a cell."""

    source: str
    reason: str
    had_finished: bool = False
    """Whether it kept within the limits on its first run, and failed only in our replay."""


@dataclass
class Stops:
    cut_short: list[CutShort] = field(default_factory=list)
    given_up: str = ""
    """Why nothing more is run. Every later cell and call is stopped with these words."""
    too_many_threads: str = ""
    """Why code was stopped that may well have ended: its threads alone passed the limit."""


@dataclass(frozen=True)
class _Step:
    message: Message
    has_finished: bool = False
    has_failed: bool = False

    @property
    def source(self) -> str:
        return str(self.message.get("source", ""))


class Session:
    def __init__(
        self,
        launcher: Launcher,
        files: Files,
        limits: Limits,
        references: Mapping[str, Function],
        clock: Clock,
        folder: Files | None = None,
        ignored_stderr: str = "",
    ) -> None:
        """`folder` is what has become of `files`, where an earlier notebook has run on them."""
        self._launcher, self._limits = launcher, limits
        self._folder = files if folder is None else folder
        self._references = references
        self._clock = clock
        self._worker: WorkerHandle | None = None
        modules = [n for n, file in files.items() if n.endswith(".py") and isinstance(file, Path)]
        begin = {"answers": list(references), "modules": modules, "ignored_stderr": ignored_stderr}
        self._history = [_Step({"op": "begin"} | begin)]
        self._snapshots: dict[str, int] = {}
        """The length of the history at each."""
        self._output_room = limits.output_mb * MB
        self.stops = Stops()

    def run_lines(self, source: str) -> CellRun:
        """Run code that is no cell of the notebook, and so has no place to show how it ended."""
        run = self._run({"source": source, "instructors": False, "typed": None})
        if run.error and run.error.was_stopped and not self.stops.given_up:
            self.stops.cut_short.append(CutShort(source, run.error.text))
        return run

    def run_cell(
        self, source: str, instructors: bool = False, given: str = "", released: str | None = None
    ) -> CellRun:
        """`given` is the instructor's text of a cell that students can edit.

        `released` is all that later cells may show of a cell with hidden tests.
        """
        texts = {"source": source, "typed": source, "given": given, "released": released}
        return self._run(texts | {"instructors": instructors})

    def _run(self, fields: Message) -> CellRun:
        step = {"op": "run", "room": 0, "given": "", "released": None} | fields
        try:
            run: CellRun = self._ask(step | {"room": self._output_room}, CellRun)
        except Stopped as stopped:
            # A function is not lost because a line that tried it out never returned.
            self._history.append(_Step(step | {"source": definitions_only(fields["source"])}))
            text = f"{stopped} Grading went on with this cell's definitions only."
            return CellRun(error=CellError(name=STOPPED, text=self.stops.given_up or text))
        self._history.append(_Step(step, has_finished=True, has_failed=bool(run.error)))
        size = sum(len(text) for output in run.outputs for text in output.values())
        if size > self._output_room:
            return run.model_copy(update={"outputs": [], "cut": True})
        self._output_room -= size
        return run

    def snapshot(self, label: str) -> None:
        """Remember the notebook's names as they are now, for `call` to use later.

        The objects are not copied, so a later cell can still change them; `rewound` undoes that.
        """
        step = {"op": "snapshot", "label": label}
        self._history.append(_Step(step))
        self._snapshots[label] = len(self._history)
        with suppress(Stopped):  # The replay will take it.
            if self._worker:
                self._request(self._worker, step)

    @property
    def sources(self) -> list[str]:
        """All the code so far."""
        return [step.source for step in self._history]

    @contextmanager
    def rewound(self, label: str, aside: Clock | None = None) -> Iterator["Session"]:
        """A new worker that runs the cells as far as a snapshot, and knows of no call.

        Given a clock `aside`, neither its time nor its stops count for the submission.
        """
        self.end_worker()
        other = copy.copy(self)
        other._history = self._history[: self._snapshots[label]]
        if aside:
            other._clock, other.stops = aside, Stops()
        try:
            yield other
        finally:
            other.end_worker()

    def replayed_with(
        self, files: Files, swaps: Sequence[tuple[str, Any, Any]]
    ) -> Generator[tuple[str, "Session"], None, None]:
        """Run the cells in a new worker on other data, and pause at each snapshot.

        `swaps` has each variable's name, its usual value, and the one to put in its place.
        """
        self.end_worker()
        other = copy.copy(self)
        plain = [[name, codec.encode(old), codec.encode(new)] for name, old, new in swaps]
        other._history = [self._history[0], _Step({"op": "vary", "swaps": plain})]
        other._folder, other._snapshots, other._output_room = {**self._folder, **files}, {}, 0
        try:
            for step in self._history[1:]:
                if label := step.message.get("label"):
                    other.snapshot(label)
                    yield label, other
                    continue
                error = other._run(step.message | {"goes_on": not step.has_failed}).error
                if error and error.was_stopped and not self.stops.given_up:
                    reason = f"{error.text} This was on a second run, with other data."
                    self.stops.cut_short.append(CutShort(step.source, reason, step.has_finished))
        finally:
            other.end_worker()

    def assign(self, name: str, value: Any) -> None:
        """Set one of the notebook's variables to plain data."""
        step = {"op": "assign", "name": name, "value": codec.encode(value)}
        with suppress(Stopped):
            self._ask(step, Reply)
            self._history.append(_Step(step))

    def call(self, snapshot: str, call: Call) -> Outcome:
        return self.calls(snapshot, [call])[0]

    def calls(self, snapshot: str, calls: Sequence[Call]) -> list[Outcome]:
        """Make calls that differ only in their case, as far as one that does not run to its end."""
        batch = CallBatch(snapshot, calls, self._references)
        is_a_retry = False
        while not batch.is_done:
            try:
                request = batch.request(alone=is_a_retry)
                batch.add(self._request(self._live_worker(), request, CallReply, batch.hear))
                is_a_retry = False
            except Stopped as stopped:
                if is_a_retry or not isinstance(stopped, Crashed):
                    batch.stop(str(stopped))
                is_a_retry = True  # as in `_ask`
        return batch.outcomes()

    def leave_folder(self) -> Path | None:
        """End the worker, and give its folder to the caller, who is to remove it."""
        try:
            self._ask({"op": "flush"}, Reply)
        except Stopped:
            return None
        worker, self._worker = self._worker, None
        assert worker is not None
        worker.end()
        return worker.scratch

    def end_worker(self) -> None:
        """Any later request goes to a new worker, which knows only the cells."""
        worker, self._worker = self._worker, None
        if worker:
            worker.close()

    def _ask(self, message: Message, shape: type[Any]) -> Any:
        # The system may have killed it for want of memory. A crash counts if it happens again.
        with suppress(Crashed):
            return self._request(self._live_worker(), message, shape)
        return self._request(self._live_worker(), message, shape)

    def _live_worker(self) -> WorkerHandle:
        while self._worker is None:
            self._stop_if_given_up()
            self._worker = worker = WorkerHandle(self._launcher, self._folder, self._limits)
            for place, step in enumerate(self._history):
                try:
                    self._request(worker, step.message)
                except Stopped as stopped:
                    self._stop_if_given_up()
                    self._cut_down(place, stopped)
                    break
        return self._worker

    def _cut_down(self, place: int, stopped: Stopped) -> None:
        """Cut a step that failed in a replay down to its definitions, and then to nothing."""
        step = self._history[place]
        if not step.source:
            self.stops.given_up = f"Something that this notebook starts keeps ending it. {stopped}"
            return
        reason = f"{stopped} This was on a second run, after a restart."
        self.stops.cut_short.append(CutShort(step.source, reason, step.has_finished))
        reduced = definitions_only(step.source)
        source = "" if reduced == step.source else reduced
        self._history[place] = replace(step, message=step.message | {"source": source})

    def _stop_if_given_up(self) -> None:
        if self._clock.seconds > self._limits.submission_seconds:
            self.stops.given_up = (
                f"The work ran for over {self._limits.submission_seconds:g} seconds in all, "
                "the limit submission_seconds."
            )
        if self.stops.given_up:
            self.end_worker()
            raise Stopped(self.stops.given_up)

    def _request(
        self,
        worker: WorkerHandle,
        message: Message,
        shape: type[Any] = Reply,
        respond: Responder | None = None,
    ) -> Any:
        self._stop_if_given_up()
        limits = self._limits
        seconds = limits.call_seconds if message["op"] == "call" else limits.cell_seconds
        before = worker.watchdog.seconds_used
        try:
            return worker.request(message, shape, seconds, respond)
        except Stopped as stopped:
            self.end_worker()
            if worker.watchdog.too_many_threads:
                self.stops.too_many_threads = str(stopped)
            raise
        finally:
            self._clock.seconds += worker.watchdog.seconds_used - before
