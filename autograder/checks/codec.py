"""Plain data: the only form in which values pass between a student's code and a check.

`encode` gives something that JSON can hold. `decode` trusts nothing and runs nothing, so
an object that claims to equal everything arrives as a mere `Opaque`.
"""

import marshal
import math
import re
import sys
from collections.abc import Iterable, KeysView, Mapping, ValuesView
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.random import PCG64, Generator
from numpy.typing import NDArray

MAX_ITEMS = 200_000
MAX_DEPTH = 16

_DTYPES = {"b": np.bool_, "i": np.int64, "f": np.float64}
_CONTAINERS = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
_AS_THEY_ARE = frozenset({type(None), bool, float, str})
_GENERATOR_STATE = re.compile(r"'generator': '[\d ]+'")
_TIMES = (date, timedelta, np.datetime64, np.timedelta64)


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that is not plain data."""

    description: str


@dataclass(frozen=True)
class Encoded:
    """A value as it once was. It can stand for the value here, which saves encoding it again."""

    data: Any
    size: int = 0

    def differs_from(self, value: Any) -> bool:
        data = encode(value)
        # Equal bytes are the quick way to say no. Version 2 is blind to what is shared.
        if marshal.dumps(data, 2) == marshal.dumps(self.data, 2):
            return False
        # Drawing from a generator is what it is for, and so no change.
        now, then = (_GENERATOR_STATE.sub("", t) for t in (repr(data), fingerprint(copy(self))))
        return now != then


class _TooBig(Exception):
    pass


class _Encoder:
    def __init__(self, room: int) -> None:
        self.room = room

    def spend(self, items: int, depth: int) -> None:
        self.room -= items
        if self.room < 0 or depth > MAX_DEPTH:
            raise _TooBig

    def visit(self, value: Any, depth: int) -> Any:
        self.spend(1, depth)
        if type(value) is str:
            self.spend(len(value), depth)
        if type(value) in _AS_THEY_ARE or (type(value) is int and abs(value) < 2**63):
            return value
        if type(value) is Encoded:
            self.spend(value.size - 1, depth)
            return value.data
        if isinstance(value, np.ndarray):
            return self._visit_array(np.asarray(value), depth)
        for tag, container in _CONTAINERS.items():
            if isinstance(value, container):
                return {tag: self._visit_each(value, depth + 1)}
        if isinstance(value, np.bool_):
            return bool(value)
        if isinstance(value, Integral) and not isinstance(value, np.timedelta64):
            return int(value) if abs(int(value)) < 2**63 else float(value)
        if isinstance(value, Real | Decimal) and not isinstance(value, np.timedelta64):
            return float(value)
        if isinstance(value, str):
            self.spend(len(value), depth)
            return str(value)
        if isinstance(value, range | KeysView | ValuesView):
            return {"list": self._visit_each(value, depth + 1)}
        if isinstance(value, Mapping):
            return {"dict": [self.visit(pair, depth + 1) for pair in value.items()]}
        if isinstance(value, Opaque):
            return {"opaque": value.description}
        if isinstance(value, Generator) and isinstance(value.bit_generator, PCG64):
            state = value.bit_generator.state
            words = (*state["state"].values(), state["has_uint32"], state["uinteger"])
            return {"generator": " ".join(map(str, words))}
        if isinstance(value, _TIMES) or "pandas" in sys.modules:
            from autograder.checks import codec_tables

            if (data := codec_tables.encode(value, lambda v: self.visit(v, depth + 1))) is not None:
                return data
        return {"opaque": f"an object of type {type(value).__name__}"}

    def _visit_each(self, items: Iterable[Any], depth: int) -> list[Any]:
        if type(items) is list and items and _AS_THEY_ARE.issuperset(map(type, items)):
            self.spend(len(items) + sum(len(item) for item in items if type(item) is str), depth)
            return items.copy()
        return [self.visit(item, depth) for item in items]

    def _visit_array(self, array: NDArray[Any], depth: int) -> Any:
        self.spend(array.size, depth)
        if array.dtype.kind == "c" and _is_real(array):
            array = array.real
        kind = array.dtype.kind.replace("u", "i")
        if kind in "Mm":  # `tolist` would turn nanoseconds into whole numbers.
            return self.visit(list(array) if array.ndim else array[()], depth + 1)
        if kind not in _DTYPES or array.ndim == 0:
            return self.visit(array.tolist(), depth + 1)
        data: Any = array.astype(_DTYPES[kind]).ravel().tolist()
        return {"array": data, "kind": kind, "shape": list(array.shape)}


def _is_real(array: NDArray[Any]) -> bool:
    """`np.linalg.eig` may give real vectors a complex type, on some inputs and machines only."""
    return bool(np.abs(array.imag).max(initial=0) <= 1e-12 * np.abs(array.real).max(initial=0))


def encode(value: Any, max_items: int = MAX_ITEMS) -> Any:
    """Describe a value with JSON's types alone."""
    return snapshot(value, max_items).data


def snapshot(value: Any, max_items: int = MAX_ITEMS) -> Encoded:
    encoder = _Encoder(max_items)
    try:
        return Encoded(encoder.visit(value, 0), max_items - encoder.room)
    except (_TooBig, OverflowError):
        return Encoded({"opaque": f"a value of over {max_items:,} items or {MAX_DEPTH} levels"})


def size(value: Any) -> int:
    """How many items a plain value counts as."""
    encoder = _Encoder(MAX_ITEMS)
    encoder.visit(value, 0)
    return MAX_ITEMS - encoder.room


def fingerprint(value: Any) -> str:
    """Text that changes when the value does. As text, NaN equals NaN."""
    return repr(encode(value))


def decode(data: Any) -> Any:
    """Rebuild a value from what `encode` gave. Raises ValueError on anything else."""
    try:
        return _decode(data, 0)
    except Exception as error:  # pandas has many ways to refuse a forged table.
        raise ValueError(f"not plain data: {error}") from None


def copy(value: Any) -> Any:
    """A fresh copy of a value, as the other side would see it."""
    return decode(encode(value))


def _decode(data: Any, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise ValueError("nested too deeply")
    match data:
        case None | bool() | float() | str():
            return data
        case int() if abs(data) < 2**63:
            return data
        case {"opaque": str(description)}:
            return Opaque(description[:100])
        case {"array": list(items), "kind": str(kind), "shape": list(shape)} if kind in _DTYPES:
            # An empty array may claim any shape, and showing it would take for ever.
            if len(shape) > MAX_DEPTH or not all(type(side) is int for side in shape):
                raise ValueError("not a shape")
            if math.prod(max(side, 1) for side in shape) > MAX_ITEMS:
                raise ValueError("too large an array")
            return np.array(items, dtype=_DTYPES[kind]).reshape(shape)
        case {"list": list(items)} if _AS_THEY_ARE.issuperset(map(type, items)):
            return items.copy()
        case {"generator": str(words)}:
            return _generator(*map(int, words.split()))
        case {"dict": list(pairs)}:
            return dict(_decode(pair, depth + 1) for pair in pairs)
        case {"table": _} | {"series": _} | {"time": _}:
            from autograder.checks import codec_tables

            return codec_tables.decode(data, lambda part: _decode(part, depth + 1))
        case dict():
            for tag, container in _CONTAINERS.items():
                if isinstance(data.get(tag), list):
                    return container(_decode(item, depth + 1) for item in data[tag])
    raise ValueError("not plain data")


def _generator(state: int, inc: int, has_uint32: int, uinteger: int) -> Generator:
    bits = PCG64(state)  # Seeded too, so that what it spawns is the same each time.
    rest = {"has_uint32": has_uint32, "uinteger": uinteger}
    bits.state = {**bits.state, "state": {"state": state, "inc": inc}, **rest}  # type: ignore[typeddict-item]
    return Generator(bits)


def is_pandas(value: Any, *kinds: str) -> bool:
    """Whether it is one of these classes of pandas, which need not be imported to say no."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, tuple(getattr(pandas, k) for k in kinds))


def unlabelled(value: Any) -> Any:
    """The same value, with arrays in place of its tables and columns."""
    if is_pandas(value, "DataFrame", "Series"):
        return copy(np.asarray(value))
    return type(value)(map(unlabelled, value)) if type(value) in (list, tuple) else value
