"""Make several calls of a function in one request, as taking turns cools both sides' caches.

The worker reports each call as it ends, so a hang or a crash is charged to the right one.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from autograder.checks import codec
from autograder.checks.calling import RAN_TO_ITS_END, Call, Outcome, decoded
from autograder.checks.exercise import Function
from autograder.checks.stand_ins import run_reference
from autograder.sandbox.replies import CallReply, Message

SECONDS_AHEAD = 0.1
"""The worker begins no further call once a request is this old. The time limit is longer by it."""
_MOST_ITEMS = 10_000
"""In one request's inputs, since those that the worker does not reach are sent again."""


class CallBatch:
    """The calls differ only in their case. They are made as far as one that does not end."""

    def __init__(
        self, snapshot: str, calls: Sequence[Call], references: Mapping[str, Function]
    ) -> None:
        self._snapshot, self._calls, self._references = snapshot, calls, references
        self._outcomes: list[Outcome] = []
        self._used: set[str] = set()
        """The stand-ins that the running call has asked for."""

    @property
    def is_done(self) -> bool:
        made = self._outcomes
        return len(made) == len(self._calls) or bool(made and made[-1].kind not in RAN_TO_ITS_END)

    def outcomes(self) -> list[Outcome]:
        return list(map(decoded, self._outcomes))

    def request(self, alone: bool = False) -> Message:
        """For the next call and, unless it is to be `alone`, some that follow it."""
        waiting, room = self._calls[len(self._outcomes) :], _MOST_ITEMS
        cases: list[tuple[Any, int]] = []
        for call in waiting:
            arguments = _encoded_once(_Same(call.arguments))
            room -= arguments.size
            if cases and (alone or room < 0):
                break
            cases.append((arguments.data, call.max_lines))
        shared = {k: v for k, v in vars(waiting[0]).items() if k not in ("arguments", "max_lines")}
        where = {"op": "call", "snapshot": self._snapshot, "within": SECONDS_AHEAD}
        return shared | where | {"cases": cases}

    def hear(self, message: Message) -> Message | None:
        """Take what the worker says before its last reply, and answer it if it is a question."""
        if "ask" in message:
            return self._stand_in(message["ask"], message.get("arguments"))
        reply = CallReply.model_validate(message)
        if reply.kind not in RAN_TO_ITS_END or len(self._outcomes) + 1 >= len(self._calls):
            raise ValueError("no call can follow this one")
        self.add(reply)
        return None

    def add(self, reply: CallReply) -> None:
        self._end(**vars(reply) | {"value": codec.Encoded(reply.value)})

    def stop(self, reason: str) -> None:
        self._end(kind="stopped", detail=reason)

    def _end(self, **fields: Any) -> None:
        self._outcomes.append(Outcome(**fields, stand_ins_used=frozenset(self._used)))
        self._used.clear()

    def _stand_in(self, name: Any, encoded: Any) -> Message:
        call = self._calls[len(self._outcomes)]
        if not isinstance(name, str) or name not in call.stand_ins:
            raise ValueError("only a stand-in of this very call may be asked")
        self._used.add(name)
        arguments = codec.decode(encoded)
        call = replace(call, arguments=_encoded_once(_Same(call.arguments)))  # It knows its size.
        try:
            return {"value": codec.encode(run_reference(self._references[name], arguments, call))}
        except Exception as error:
            return {"error": str(error)}


@dataclass(eq=False)
class _Same:
    """A key that equals only another for the very same object."""

    value: Any

    def __hash__(self) -> int:
        return id(self.value)

    def __eq__(self, other: Any) -> bool:
        return self.value is other.value


@lru_cache(maxsize=2048)
def _encoded_once(arguments: _Same) -> codec.Encoded:
    """A case's arguments never change, and are sent to every submission."""
    return codec.snapshot(arguments.value)
