"""The wire between the grader and a worker: JSON objects, each ended by a line end or a tab.

The other side reads whole lines. So what ends in a tab does not disturb it yet, and still
arrives if the sender is killed.
"""

import json
from typing import IO, Any

from pydantic_core import PydanticSerializationError, from_json, to_json

_MOST_HELD_BACK = 2**16
"""Bytes. A longer message ends its line, so that several cannot add up to too long a one."""


class ChannelClosed(Exception):
    """The other side is gone, or sent something that is no message."""


class Channel:
    def __init__(self, reader: IO[bytes], writer: IO[bytes], max_bytes: int = -1) -> None:
        self._reader = reader
        self._writer = writer
        self._max_bytes = max_bytes
        self._line, self._position = b"", 0

    def send(self, message: dict[str, Any], can_wait: bool = False) -> None:
        try:
            line = to_json(message)
        except PydanticSerializationError:  # It is the quicker, but refuses half a surrogate pair.
            line = json.dumps(message, ensure_ascii=False).encode(errors="replace")
        try:
            self._writer.write(
                line + (b"\t" if can_wait and len(line) < _MOST_HELD_BACK else b"\n")
            )
            self._writer.flush()
        except OSError as error:
            raise ChannelClosed from error

    def receive(self) -> dict[str, Any]:
        try:
            message = from_json(self._next())  # It refuses half a surrogate pair, as files do.
        except (OSError, ValueError) as error:
            raise ChannelClosed from error
        if not isinstance(message, dict):
            raise ChannelClosed
        return message

    def _next(self) -> bytes:
        if self._position == len(self._line):
            self._line, self._position = self._reader.readline(self._max_bytes), 0
        start = self._position
        self._position = self._line.find(b"\t", start) + 1 or len(self._line)
        if not (text := self._line[start : self._position]).endswith((b"\t", b"\n")):
            raise ChannelClosed
        return text
