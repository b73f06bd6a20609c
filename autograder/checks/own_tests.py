"""Judge a question with many right answers by a test that its author writes."""

import builtins
import dis
import inspect
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from types import CodeType
from typing import Any

import numpy as np

from autograder.checks import codec
from autograder.checks.compare import Mismatch

Test = Callable[..., Any]

_ONE_OF_MANY = "<one right answer>"
_ARGUMENTS = "<arguments>"
_FILENAME = "<the exercise's test>"
_LOADS = ("LOAD_GLOBAL", "LOAD_NAME")
_MANY = "(The expected result is one right answer of many.)"


@dataclass(frozen=True, init=False)
class Satisfies:
    """Passes a result for which `test(got, expected, *arguments)` fails no `assert`.

    `test` is released as source, and so it may use only modules. `hidden` is a further test, which
    may use anything, is never released, and sees only the inputs that grading draws.
    """

    test: str
    hidden: Test | None

    def __init__(self, test: Test | str, hidden: Test | None = None) -> None:
        if hidden and "<" in hidden.__qualname__:
            raise ValueError("write the hidden test with `def`, at the top level of its file")
        object.__setattr__(self, "test", test if isinstance(test, str) else _standing_alone(test))
        object.__setattr__(self, "hidden", hidden)

    def require_same(self, expected: Any, got: Any) -> None:
        if not is_one_of_many(expected):  # A named mistake's result is like itself alone.
            raise Mismatch("The result is another.")
        for test in filter(None, (_compiled(self.test), self.hidden)):
            values = codec.copy(got), codec.copy(one_answer(expected))
            try:
                said = test(*values, *codec.copy(expected[_ARGUMENTS]))
            except AssertionError as failure:
                said = str(failure).strip() or False
            except Exception as error:
                said = f"Your result has not the form that is asked for: testing it gave {error!r}."
            if said if isinstance(said, str) else not (said is None or np.all(said)):
                raise Mismatch(f"{str(said or 'Your result fails the test.')[:500]} {_MANY}")


def one_of_many(result: Any, arguments: tuple[Any, ...]) -> dict[str, Any]:
    """What such a case expects. A comparison is given nothing else, and the test needs both."""
    return {_ONE_OF_MANY: result, _ARGUMENTS: arguments}


def is_one_of_many(expected: Any) -> bool:
    return isinstance(expected, dict) and expected.keys() == {_ONE_OF_MANY, _ARGUMENTS}


def one_answer(expected: Any) -> Any:
    return expected[_ONE_OF_MANY] if is_one_of_many(expected) else expected


def _standing_alone(test: Test) -> str:
    """Its source, after the imports that it needs."""
    if not inspect.isfunction(test) or "<" in test.__qualname__:
        raise ValueError("write the test for Satisfies with `def`, at the top level of its file")
    lines = ["from __future__ import annotations"]
    source = textwrap.dedent(inspect.getsource(test))
    code = compile(f"{lines[0]}\n{source}", _FILENAME, "exec")
    for name in sorted(set(_globals_read(code)) - {test.__name__}):
        if inspect.ismodule(value := test.__globals__.get(name)):
            lines.append(f"import {value.__name__} as {name}")
        elif name in test.__globals__ or not hasattr(builtins, name):
            raise ValueError(
                f"the test {test.__name__} goes out with the notebook, which has no `{name}`. "
                "Define or import it inside the test, or use it only in Satisfies(…, hidden=)"
            )
    return "\n".join([*lines, source, f"_test = {test.__name__}"])


def _globals_read(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in _LOADS)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _globals_read(inner)


@cache
def _compiled(source: str) -> Test:
    namespace: dict[str, Any] = {}
    exec(compile(source, _FILENAME, "exec", optimize=0), namespace)
    return namespace["_test"]
