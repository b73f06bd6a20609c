"""The wire between the grader and a worker: one JSON object a line, each way."""

import json
from typing import IO, Any

from pydantic_core import PydanticSerializationError, from_json, to_json


class ChannelClosed(Exception):
    """The other side is gone, or sent something that is no message."""


class Channel:
    def __init__(self, reader: IO[bytes], writer: IO[bytes], max_bytes: int = -1) -> None:
        self._reader = reader
        self._writer = writer
        self._max_bytes = max_bytes

    def send(self, message: dict[str, Any]) -> None:
        try:
            line = to_json(message)
        except PydanticSerializationError:  # It is the quicker, but refuses half a surrogate pair.
            line = json.dumps(message, ensure_ascii=False).encode(errors="replace")
        try:
            self._writer.write(line + b"\n")
            self._writer.flush()
        except OSError as error:
            raise ChannelClosed from error

    def receive(self) -> dict[str, Any]:
        try:
            line = self._reader.readline(self._max_bytes)
            # This refuses half a surrogate pair, which no file can hold.
            message = from_json(line) if line.endswith(b"\n") else None
        except (OSError, ValueError) as error:
            raise ChannelClosed from error
        if not isinstance(message, dict):
            raise ChannelClosed
        return message
