"""Collect what a cell shows, by the rules that a notebook applies to a kernel's messages."""

import base64
from dataclasses import dataclass
from types import FrameType
from typing import Any

from autograder.checks.missing_resources import LAST_WORDS
from autograder.sandbox.worker.reported_failures import Authors, Complaints

MAX_PRINTED = 10_000
MAX_OUTPUTS = 200
SHOWN_TYPES = ("text/plain", "text/html", "text/markdown", "image/png", "image/jpeg")
STREAMS = ("stdout", "stderr")


@dataclass
class _Output:
    data: dict[str, str]
    """Maps "stdout", "stderr" or media types to text."""
    widget: str | None
    display_id: str | None = None


class CellRecord:
    """What one cell showed, cut off at the limits, and how it ended.

    nbgrader scores the cell's own outputs, up to the first result. What an Output widget captures
    is therefore never scored, though it is kept for the feedback, which has no widgets.
    """

    def __init__(self, room: int, ignored_stderr: str = "") -> None:
        self.result: str | None = None
        self.error: dict[str, Any] | None = None
        self.refusal: dict[str, Any] | None = None
        self.last_words = ""
        self.ends_in_a_failed_suite = False
        self.complaints = Complaints(ignored_stderr)
        self._ignored_stderr = ignored_stderr
        self._outputs: list[_Output] = []
        self._cut = False
        self._whole_room = self._room = room
        self._text_room = MAX_PRINTED
        self._capturing: list[str | None] = [None]
        """The Output widgets that are open, innermost last. None is the cell itself."""
        self._due_for_clearing: set[str | None] = set()

    @property
    def is_scored(self) -> bool:
        """Whether what is shown now can still change a test's score."""
        return self._capturing[-1] is None and self.result is None

    def receive(self, kind: str, content: dict[str, Any]) -> None:
        """Take one message of the Jupyter protocol."""
        if kind == "clear_output":
            self._due_for_clearing.add(self._capturing[-1])
            if not content["wait"]:
                self.clear_if_due()
        elif kind == "comm_msg" and "msg_id" in (state := content["data"].get("state", {})):
            self._capturing = [w for w in self._capturing if w != content["comm_id"]]
            if state["msg_id"]:
                self._capturing.append(content["comm_id"])
        elif kind == "error":
            text = f"{content['ename']}: {content['evalue']}"
            self.add_error({"name": content["ename"], "text": text[:2000]})
        elif kind in ("execute_result", "display_data", "update_display_data"):
            self._display(kind, content["data"], content.get("transient", {}).get("display_id"))

    def add_text(self, stream: str, text: str) -> None:
        self.clear_if_due()
        self.last_words = (self.last_words + text[-LAST_WORDS:])[-LAST_WORDS:]
        kept = text[: max(0, min(self._text_room, self._room))]
        self._cut |= len(kept) < len(text)
        last = self._outputs[-1] if self._outputs else None
        if kept and last and stream in last.data and last.widget == self._capturing[-1]:
            last.data[stream] += kept
            self._charge({stream: kept})
        elif kept:
            self._keep(_Output({stream: kept}, self._capturing[-1]))

    def add_error(self, error: dict[str, Any]) -> None:
        """An error that is shown. The cell may well go on."""
        self.clear_if_due()
        if self.is_scored and not self.error:
            self.error = error | {"raised": False}
        elif not self.is_scored:
            self.add_text("stderr", error["text"])

    def clear_if_due(self) -> None:
        """`clear_output(wait=True)` takes effect when the next output arrives."""
        if (widget := self._capturing[-1]) not in self._due_for_clearing:
            return
        self._due_for_clearing.discard(widget)
        if widget is None:
            self.result, self.error, self._cut = None, None, False
            self.complaints = Complaints(self._ignored_stderr)
        self._lay_out([output for output in self._outputs if output.widget != widget])

    def as_reply(self) -> dict[str, Any]:
        return {
            "outputs": [output.data for output in self._outputs],
            "cut": self._cut,
            "result": self.result,
            "error": self.error,
            "refusal": self.refusal,
            "complained": self.ends_in_a_failed_suite or self.complaints.any_stands(),
        }

    def _display(self, kind: str, data: dict[str, Any], display_id: str | None) -> None:
        shown = {name: _as_text(data[name]) for name in SHOWN_TYPES if name in data}
        if "text/plain" in shown:
            shown["text/plain"] = shown["text/plain"][:MAX_PRINTED]
        if display_id:
            for output in self._outputs:
                if output.display_id == display_id:
                    output.data = shown
            self._lay_out(self._outputs)
        if kind == "update_display_data":
            return
        self.clear_if_due()
        if kind == "execute_result" and self.is_scored:
            self.result = shown.get("text/plain", "")[:200]
        self._keep(_Output(shown, self._capturing[-1], display_id))

    def _lay_out(self, outputs: list[_Output]) -> None:
        self._outputs, self._room, self._text_room = [], self._whole_room, MAX_PRINTED
        for output in outputs:
            self._keep(output)

    def _keep(self, output: _Output) -> None:
        if sum(map(len, output.data.values())) > self._room or len(self._outputs) >= MAX_OUTPUTS:
            self._cut = True
        elif output.data:
            self._outputs.append(output)
            self._charge(output.data)

    def _charge(self, data: dict[str, str]) -> None:
        for name, text in data.items():
            self._room -= len(text)
            self._text_room -= len(text) if name in STREAMS else 0


class Recorder:
    """Holds the running cell's record, and notes there what fails an instructor's cell."""

    def __init__(self) -> None:
        self.record, self.authors = CellRecord(0), Authors([])
        self.in_instructors_cell = self._collecting_garbage = False

    def note_stderr(self, writer: FrameType | None, text: str | None) -> None:
        if not self.in_instructors_cell or self._collecting_garbage:
            return
        self.record.clear_if_due()
        if self.record.is_scored and (complaint := self.authors.complaint(writer)):
            self.record.complaints.add(complaint, text)

    def on_collection(self, phase: str, _: object) -> None:
        """Any cell's garbage can warn, at any moment, and no test answers for that."""
        self._collecting_garbage = phase == "start"


def _as_text(value: Any) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)
