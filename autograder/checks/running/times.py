"""How long a notebook's code may run. docs/limits.md explains each limit."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TimeLimits:
    cell_seconds: float = 30
    call_seconds: float = 10
    submission_seconds: float = 600
