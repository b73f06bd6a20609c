"""The shapes of a worker's messages. Students' code can forge any of them, so each is checked."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Message = dict[str, Any]

STOPPED = "(stopped)"
"""The error name of a cell that the grader had to stop."""

_Short = Annotated[str, Field(max_length=5000)]


class Reply(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True)


class CellError(Reply):
    name: _Short
    text: _Short
    line: int | None = None
    """Where in the cell itself the failing statement stands."""
    raised: bool = True
    """False if it was only shown, as under `%run` or `%%capture`, and the cell went on."""
    lacks: _Short = ""
    """What the error says that grading lacks, such as a library."""

    @property
    def was_stopped(self) -> bool:
        return self.name == STOPPED

    @property
    def last_line(self) -> str:
        return self.text.strip().rpartition("\n")[2]


class CellRun(Reply):
    outputs: Annotated[list[dict[str, str]], Field(max_length=1000)] = []
    cut: bool = False
    result: _Short | None = None
    error: CellError | None = None
    refusal: CellError | None = None
    """What the cell was refused with no error to say so, such as a look into a folder."""
    complained: bool = False
    """Whether the instructor's code reported a failure on stderr, or ended in a failed suite."""

    @property
    def setback(self) -> CellError | None:
        """The first thing that went wrong, to which lost marks may be traced."""
        return self.refusal or self.error


class CallReply(Reply):
    kind: Literal["returned", "raised", "not-attempted", "undefined", "banned"]
    value: Any
    detail: _Short
    printed: _Short
    changed_inputs: bool
    lacks: _Short = ""
