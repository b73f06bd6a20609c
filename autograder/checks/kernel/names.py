"""Find which of a notebook's names an answer uses."""

import dis
import inspect
from collections.abc import Iterator, Mapping
from types import CodeType
from typing import Any


def names_reached(name: str, namespace: Mapping[str, Any]) -> list[str]:
    """The name itself, then those that its code reads, directly or through other functions."""
    reached = [name]
    for used in reached:
        reached += sorted(set(_names_read_by(namespace.get(used))) - set(reached))
    return reached


def _names_read_by(value: Any) -> Iterator[str]:
    if isinstance(value, CodeType):
        steps = dis.get_instructions(value)
        yield from (step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
        parts = [constant for constant in value.co_consts if isinstance(constant, CodeType)]
    elif inspect.isfunction(value) and value.__module__ == "__main__":
        parts = [value.__code__]
    elif inspect.isclass(value) and value.__module__ == "__main__":
        parts = [inspect.unwrap(m) for m in vars(value).values() if inspect.isfunction(m)]
    else:
        parts = []
    for part in parts:
        yield from _names_read_by(part)
