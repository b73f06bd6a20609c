"""Watch one run of the student's code: the lines that it reaches, and the values on them."""

import sys
import traceback
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from types import FrameType
from typing import Any

import numpy as np

from autograder.checks import codec
from autograder.checks.describe import show
from autograder.checks.explain.instrument import FILE
from autograder.checks.explain.origin import Origin

_BRIEF = 110
_MOST_FINGERPRINTS = 150
_MOST_FRAMES, _MOST_SHAPES = 5, 30


class Probe:
    def __init__(self, answer: str, watches_inputs: bool, sought: Sequence[Any]) -> None:
        self._origin = Origin(*sought) if sought else None
        self._answer = answer
        self._fingerprints_left = _MOST_FINGERPRINTS if watches_inputs else 0
        self._given = ""
        self._arguments: tuple[Any, ...] = ()
        self._values: dict[str, dict[str, Any]] = defaultdict(dict)
        self._kinds: dict[str, dict[str, str]] = defaultdict(dict)
        self._shapes: dict[str, dict[str, list[Any]]] = defaultdict(dict)
        self._clock = 0
        self._lines: dict[str, dict[int, int]] = defaultdict(lambda: defaultdict(int))
        self._last: tuple[str, int] = (answer, 1)
        self._outermost: FrameType | None = None
        self._last_of_answer = 1
        self._notes: dict[str, Any] = {"frames": [], "warnings": []}

    def begin(self, arguments: tuple[Any, ...]) -> None:
        self._arguments = arguments
        self._given = codec.fingerprint(arguments) if self._fingerprints_left else ""

    def reach(self, name: str, line: int) -> None:
        frame = sys._getframe(1)
        self._lines[name][line] += 1
        if frame.f_code.co_name != "<module>" and self._arguments:
            self._outermost = self._outermost or frame
        if frame is self._outermost:
            self._last_of_answer = line
        if self._origin and self._origin.reach(frame, name, line):
            self._notes["paused"] = briefly(frame.f_locals)
        self._look_at_inputs()
        self._last = name, line

    def see(self, name: str, span: str, value: Any) -> Any:
        self._values[name][span] = value
        if self._kinds[name].get(span, "none") in ("none", "int"):
            self._kinds[name][span] = _kind(value)
        self._measure(name, span, value)
        if self._origin:
            self._origin.see(sys._getframe(1), name, value)
        if "first_gap" not in self._notes and _has_nan(value):
            self._notes["first_gap"] = _places()
        return value

    def warned(self, message: Any, category: type, *_: Any, **__: Any) -> None:
        if len(self._notes["warnings"]) < 10:
            text = " ".join(str(message).split())[:300]
            self._notes["warnings"].append([category.__name__, text, _places()])

    def raised(self, error: BaseException) -> None:
        frames = [self._frame(*step) for step in _own_steps(error)]
        distinct = {(f["name"], f["line"]): f for f in frames}  # A recursion repeats its frames.
        self._notes["frames"] = list(distinct.values())[-_MOST_FRAMES:]
        self._notes["error"] = type(error).__name__

    def notes(self) -> dict[str, Any]:
        """All that was seen, in JSON's types."""
        self._look_at_inputs()
        frame, line = self._outermost, self._last_of_answer
        if self._origin:
            self._notes["origin"] = self._origin.found()
        return self._notes | {
            "seen": self._clock,
            "kinds": self._kinds,
            "shapes": self._shapes,
            "lines": {name: list(lines.items()) for name, lines in self._lines.items()},
            "ended": frame
            and {"name": self._answer, "line": line, "names": briefly(frame.f_locals)},
        }

    def _measure(self, name: str, span: str, value: Any) -> None:
        self._clock += 1
        if type(value) in (int, float, bool, str):
            return
        is_shaped = isinstance(value, np.ndarray) or codec.is_pandas(
            value, "DataFrame", "Series", "Index"
        )
        shape = (len(value),) if isinstance(value, list) else value.shape if is_shaped else ()
        if shape:
            spells = self._shapes[name].setdefault(span, [])
            if spells and spells[-1][2] == shape:
                spells[-1][1] = self._clock
            elif len(spells) < _MOST_SHAPES:
                spells.append([self._clock, self._clock, shape])

    def _look_at_inputs(self) -> None:
        if self._fingerprints_left and self._given:
            self._fingerprints_left -= 1
            if codec.fingerprint(self._arguments) != self._given:
                self._notes["changed_at"], self._fingerprints_left = self._last, 0

    def _frame(self, frame: FrameType, instruction: int) -> dict[str, Any]:
        name = frame.f_code.co_filename.removeprefix(FILE)
        line, last, column, end = next(islice(frame.f_code.co_positions(), instruction // 2, None))
        on_the_line = (
            (span, value)
            for span, value in self._values[name].items()
            if (line or 0) <= int(span.partition(":")[0]) <= (last or 0)
        )
        return {
            "name": name,
            "line": line or frame.f_lineno,
            "span": f"{line}:{column}:{last}:{end}",
            "names": briefly(frame.f_locals),
            "parts": {span: brief(value) for span, value in islice(on_the_line, 40)},
        }


def _places() -> list[tuple[str, int]]:
    """The student's lines that are running, the innermost first."""
    steps = ((f.f_code.co_filename, line) for f, line in traceback.walk_stack(sys._getframe()))
    return [(file.removeprefix(FILE), line) for file, line in steps if file.startswith(FILE)][:9]


def _has_nan(value: Any) -> bool:
    if isinstance(value, float):
        return value != value
    if isinstance(value, np.ndarray):
        return value.dtype.kind == "f" and bool(np.isnan(value).any())
    return codec.is_pandas(value, "DataFrame", "Series") and bool(value.isna().to_numpy().any())


def _own_steps(error: BaseException) -> Iterator[tuple[FrameType, int]]:
    step, count = error.__traceback__, 0
    while step and count < 12:
        if step.tb_frame.f_code.co_filename.startswith(FILE):
            count += 1
            yield step.tb_frame, step.tb_lasti
        step = step.tb_next


def briefly(names: Mapping[str, Any]) -> dict[str, str]:
    return {name: brief(value) for name, value in islice(names.items(), 40)}


def _kind(value: Any) -> str:
    """The sort of value, by which edits are chosen."""
    if isinstance(value, np.ndarray):
        return "mask" if value.dtype == bool else "matrix" if value.ndim > 1 else "array"
    if codec.is_pandas(value, "Series") and value.dtype == bool:
        return "mask"
    kinds: dict[str, Any] = {
        "none": type(None),
        "bool": bool | np.bool_,
        "int": int | np.integer,
        "float": float | np.floating,
        "str": str,
        "list": list | range,
        "tuple": tuple,
        "dict": dict,
        "set": set | frozenset,
        "iterator": Iterator,
        "module": type(sys),
    }
    if codec.is_pandas(value, "DataFrame", "Series", "Index"):
        return {"DataFrame": "frame", "Series": "series"}.get(type(value).__name__, "index")
    # A loop over the likes of `np.r_` would never end, so no edit may lay one bare.
    is_indexer = hasattr(value, "__getitem__") and not hasattr(value, "__iter__")
    fallback = "function" if callable(value) else "indexer" if is_indexer else "other"
    return next((kind for kind, types in kinds.items() if isinstance(value, types)), fallback)


def brief(value: Any) -> str:
    """A value in one line, with its type and shape. It is "" for modules and functions."""
    if _kind(value) in ("module", "function") or type(value).__name__.endswith("Indexer"):
        return ""
    if codec.is_pandas(value, "DataFrame"):
        labels = f"columns {_cut(list(value.columns))}, index {_cut(list(value.index[:40]))}"
        return f"a DataFrame of shape {value.shape}: {labels}"
    if codec.is_pandas(value, "Series"):
        index, cells = _cut(list(value.index[:40])), _cut(value.iloc[:40].tolist())
        return f"a Series of {len(value)}, {value.dtype}: {cells}, index {index}"
    if isinstance(value, np.ndarray):
        return f"an array of shape {value.shape}, {value.dtype}: {_cut(np.atleast_1d(value)[:40])}"
    if codec.is_pandas(value, "Index"):
        return f"an Index of {len(value)}: {_cut(list(value[:40]))}"
    if isinstance(value, list | tuple | dict | set | frozenset):
        return f"a {type(value).__name__} of {len(value)}: {_cut(value)}"
    if isinstance(plain := codec.copy(value), codec.Opaque):
        return plain.description
    return "None" if value is None else f"{_cut(value)} ({type(value).__name__})"


def _cut(value: Any) -> str:
    text = " ".join(show(codec.copy(value)).split())
    return text if len(text) <= _BRIEF else f"{text[:_BRIEF].rsplit(',', 1)[0]}, …"
