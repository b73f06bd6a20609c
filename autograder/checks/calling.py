"""Call a student's function once. This runs beside the student's code, so it judges nothing."""

import builtins
import inspect
import io
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import (
    AbstractContextManager,
    contextmanager,
    nullcontext,
    redirect_stderr,
    redirect_stdout,
    suppress,
)
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import numpy as np

from autograder.checks import codec
from autograder.checks.bans import BanWatch
from autograder.checks.budget import require_within
from autograder.checks.exercise import Function
from autograder.checks.kinds.reading import READERS, imported_from
from autograder.checks.missing_resources import what_is_lacking
from autograder.checks.raising import raised
from autograder.checks.transformers import put_to_work

MAX_PRINTED = 1000
_GO_BETWEENS = (
    put_to_work.__module__,
    require_within.__module__,
    imported_from.__module__,
    "sklearn.utils._set_output",
)

Kind = Literal["returned", "raised", "not-attempted", "undefined", "banned", "stopped"]
RAN_TO_ITS_END = ("returned", "raised")
"""After an outcome of another kind, the rest of a group's cases are not tried."""
AskReference = Callable[[str, tuple[Any, ...]], Any]
"""Gives the result of an earlier exercise's reference on some arguments."""


@dataclass(frozen=True)
class Call:
    name: str
    arguments: Any
    """A tuple, or the `Encoded` form of one."""
    banned: Sequence[str]
    stand_ins: Mapping[str, bool]
    """Earlier exercises to replace by their reference; True where it should return lists."""
    of_a_class: bool = False
    """Whether the answer is a transformer, to be put to work on the arguments."""
    trial: Mapping[str, Any] | None = None
    """Set where a copy of the student's code is to run in its place: see `explain/trial.py`."""
    max_lines: int = 0
    reads: str = ""
    """Set where the answer is a variable, which is read in this way and not called."""
    watches_inputs: bool = True


@dataclass(frozen=True)
class Outcome:
    kind: Kind
    value: Any = None
    detail: str = ""
    printed: str = ""
    stand_ins_used: frozenset[str] = frozenset()
    changed_inputs: bool = False
    lacks: str = ""


def call_answer(namespace: dict[str, Any], call: Call, ask: AskReference) -> Outcome:
    """Call the function that `namespace` holds, on fresh copies of the arguments."""
    return decoded(call_for_the_wire(namespace, call, ask))


def decoded(outcome: Outcome) -> Outcome:
    """With a plain value in place of its encoded one."""
    try:
        return replace(outcome, value=codec.copy(outcome.value))
    except ValueError as error:
        return replace(outcome, kind="raised", value=None, detail=f"ValueError: {error}"[:400])


def call_for_the_wire(
    namespace: dict[str, Any], call: Call, ask: AskReference, copied: Any = None
) -> Outcome:
    """As `call_answer`, but the value is left encoded. The arguments may be `copied` already."""
    if call.reads:
        is_set = namespace.get(call.name, ...) is not ...
        found = _call_once(namespace, call, ask, copied) if is_set else Outcome("undefined")
        return replace(found, detail=found.detail or imported_from(call.banned, namespace))
    if not callable(namespace.get(call.name)):
        return Outcome("undefined")
    outcome = _call_once(namespace, call, ask, copied)
    if outcome.kind == "raised" and (shadowed := _shadowed_builtins(namespace)):
        # A stray `sum = 3` elsewhere in the notebook is no fault of this answer.
        with _replaced(namespace, shadowed):
            again = _call_once(namespace, call, ask)
        if again.kind != "raised":
            return again
    return outcome


def _call_once(
    namespace: dict[str, Any], call: Call, ask: AskReference, copied: Any = None
) -> Outcome:
    watch = BanWatch(call.banned)
    used: set[str] = set()

    def stand_in(name: str, as_lists: bool) -> Function:
        own = namespace.get(name)

        def answer(*args: Any, **kwargs: Any) -> Any:
            used.add(name)
            with watch.paused():
                result = ask(name, _positional(own, args, kwargs))
            return _to_lists(result) if as_lists else result

        # A pool sends a function to its processes by name.
        answer.__module__, answer.__name__, answer.__qualname__ = "__main__", name, name
        return answer

    given = codec.snapshot(call.arguments)
    function, arguments = namespace[call.name], copied or codec.copy(given)
    if call.reads:
        function = partial(READERS[call.reads], function)
    stand_ins = {name: stand_in(name, as_lists) for name, as_lists in call.stand_ins.items()}
    printed = _FirstCharacters()
    try:
        with (
            _replaced(namespace, stand_ins),
            _jobs_as_threads() if stand_ins else nullcontext(),
            redirect_stdout(printed),
            redirect_stderr(printed),
            warnings.catch_warnings(action="ignore"),
        ):
            require_within(function, given, call.max_lines)
            work = partial(put_to_work, function) if call.of_a_class else function
            with watch:
                result = work(*arguments)
        changed = call.watches_inputs and given.differs_from(arguments)
        outcome = Outcome("returned", codec.snapshot(result), changed_inputs=changed)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        outcome = _describe_error(error)
    if watch.broken:
        outcome = Outcome("banned", detail=watch.broken)
    return replace(outcome, printed=printed.getvalue(), stand_ins_used=frozenset(used))


def _jobs_as_threads() -> AbstractContextManager[Any]:
    """joblib's own processes start afresh, and could not reach a stand-in."""
    joblib = sys.modules.get("joblib")
    return joblib.parallel_backend("threading", n_jobs=1) if joblib else nullcontext()


def _describe_error(error: BaseException) -> Outcome:
    frames = list(traceback.walk_tb(error.__traceback__))[1:]
    frames = [step for step in frames if step[0].f_globals.get("__name__") not in _GO_BETWEENS]
    if isinstance(error, NotImplementedError) and len(frames) == 1:
        return Outcome("not-attempted")
    detail = traceback.format_exception_only(error)[-1].strip()[:400]
    own = [(frame, line) for frame, line in frames if frame.f_globals.get("__name__") == "__main__"]
    if own:
        (place,) = traceback.StackSummary.extract(iter(own[-1:]))
        detail += f"\nin {place.name}, at: {(place.line or '')[:200]}"
    return Outcome("raised", raised(type(error)), detail, lacks=what_is_lacking(error))


def _positional(own: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, ...]:
    """Keywords follow the student's own parameter names, which need not be ours."""
    if kwargs:
        with suppress(TypeError, ValueError):
            return inspect.signature(own).bind(*args, **kwargs).args
    return (*args, *kwargs.values())


def _to_lists(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_to_lists, value))
    is_column = isinstance(value, np.ndarray) or codec.is_pandas(value, "Series")
    return value.tolist() if is_column else value


def _shadowed_builtins(namespace: dict[str, Any]) -> dict[str, Any]:
    return {
        name: builtin
        for name, builtin in vars(builtins).items()
        if callable(builtin) and not name.startswith("_")
        if not callable(namespace.get(name, builtin))
    }


@contextmanager
def _replaced(namespace: dict[str, Any], values: dict[str, Any]) -> Iterator[None]:
    before = {name: namespace[name] for name in values if name in namespace}
    namespace.update(values)
    try:
        yield
    finally:
        for name in values:
            namespace.pop(name, None)
        namespace.update(before)


class _FirstCharacters(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_PRINTED - self.tell())])
        return len(text)
