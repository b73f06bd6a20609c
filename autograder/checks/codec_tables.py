"""pandas' tables, columns and times as plain data. `codec` imports this only when it meets one."""

from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, date, timedelta, timezone, tzinfo
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from pandas.api.internals import create_dataframe_from_blocks

Convert = Callable[[Any], Any]
"""Encodes or decodes one part of a value, within the limits on the whole."""

_NUMBERS = [f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)]
_NUMBERS += ["float32", "float64"]
_NULLABLE = [name.title().replace("Ui", "UI") for name in _NUMBERS]
_KEPT_DTYPES = {*_NUMBERS, *_NULLABLE, "bool", "boolean", "str", "string"}
_name_of = cache(str)
"""Of a dtype. numpy spells it out slowly."""
_TEXT = pd.api.types.pandas_dtype("str")
_OBJECT = np.dtype(object)
_UNITS = ("s", "ms", "us", "ns")


def encode(value: Any, part: Convert) -> Any:
    """None if the value is nothing of pandas'."""
    if isinstance(value, pd.DataFrame):
        columns = [_encode_column(column, part) for _, column in value.items()]
        labels = [_encode_labels(axis, part) for axis in value.axes]
        return {"table": columns, "rows": labels[0], "columns": labels[1]}
    if isinstance(value, pd.Series):
        rows = _encode_labels(value.index, part)
        return {"series": _encode_column(value, part), "rows": rows, "name": part(value.name)}
    if value is pd.NA or value is pd.NaT:
        return float("nan")
    if isinstance(value, date | timedelta | np.datetime64 | np.timedelta64):
        time = pd.Timestamp(value) if isinstance(value, date | np.datetime64) else value
        return {"time": _encode_column(pd.Series([time]), part)}
    if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
        return part(np.asarray(value))
    if isinstance(value, pd.Interval | pd.Period):
        return part(str(value))
    return None


def decode(data: dict[str, Any], part: Convert) -> Any:
    match data:
        case {"time": column}:
            return pd.Series(_decode_column(column, part)).iloc[0]
        case {"table": list(columns), "rows": rows, "columns": names}:
            cells = [_decode_column(column, part) for column in columns]
            return _table(cells, _decode_labels(rows, part), _decode_labels(names, part))
        case {"series": column, "rows": rows, "name": name}:
            values, index = _decode_column(column, part), _decode_labels(rows, part)
            return pd.Series(values, index, _unguessed(values), part(name), copy=False)
    raise ValueError("not plain data")


def _table(cells: list[Any], rows: pd.Index, names: pd.Index) -> pd.DataFrame:
    """As `pd.DataFrame` would store it, in a ninth of the time: one block for each numpy dtype."""
    if len(cells) != len(names) or any(column.shape != rows.shape for column in cells):
        raise ValueError("the columns do not fit their labels")
    blocks, places = [], defaultdict(list)
    for place, column in enumerate(cells):
        if isinstance(column, np.ndarray):
            places[column.dtype].append(place)
        else:
            blocks.append((column, np.array([place])))
    blocks += [(np.array([cells[i] for i in group]), np.array(group)) for group in places.values()]
    return create_dataframe_from_blocks(blocks, rows, names)


def _unguessed(values: Any) -> type | None:
    """The dtype to insist on. Among objects, pandas would look for text and times."""
    return object if values.dtype is _OBJECT else None


def _encode_labels(index: pd.Index, part: Convert) -> dict[str, Any]:
    """The levels of a MultiIndex become tuples."""
    return _encode_column(index.to_flat_index(), part) | {"name": part(index.name)}


def _decode_labels(data: Any, part: Convert) -> pd.Index:
    labels = _decode_column(data, part)
    return pd.Index(labels, _unguessed(labels), name=part(data["name"]), copy=False)


def _encode_column(column: pd.Series | pd.Index, part: Convert) -> dict[str, Any]:
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        levels = _encode_column(dtype.categories.to_flat_index(), part)
        return {"codes": part(column.array.codes), "levels": levels, "ordered": bool(dtype.ordered)}
    times = pd.arrays.DatetimeArray, pd.arrays.TimedeltaArray
    if dtype.kind in "Mm" and isinstance(column.array, times):
        ticks = {"ticks": part(column.array.asi8), "kind": dtype.kind, "unit": column.array.unit}
        return ticks | {"zone": _encode_zone(getattr(dtype, "tz", None))}
    if _name_of(dtype) not in _KEPT_DTYPES:
        return {"cells": part(column.tolist()), "dtype": "object"}
    cells = (
        column.to_numpy() if isinstance(dtype, np.dtype) else column.to_numpy(object, na_value=None)
    )
    return {"cells": part(cells), "dtype": _name_of(dtype)}


def _decode_column(data: Any, part: Convert) -> Any:
    """An array, which is quicker to make than a Series."""
    match data:
        case {"codes": codes, "levels": dict(levels), "ordered": bool(ordered)}:
            if "codes" not in levels:
                categories = _decode_labels(levels | {"name": None}, part)
                return pd.Categorical.from_codes(part(codes), categories, ordered)
        case {"ticks": ticks, "kind": "M" | "m" as kind, "unit": unit} if unit in _UNITS:
            times = pd.array(np.asarray(part(ticks), np.int64).ravel().view(f"{kind}8[{unit}]"))
            if (zone := data["zone"]) is None:
                return times
            clock = ZoneInfo(zone) if isinstance(zone, str) else timezone(timedelta(seconds=zone))
            return times.tz_localize(UTC).tz_convert(clock)
        case {"cells": cells, "dtype": str(dtype)} if dtype in _KEPT_DTYPES or dtype == "object":
            values = part(cells)
            if (
                isinstance(values, np.ndarray)
                and values.ndim == 1
                and _name_of(values.dtype) == dtype
            ):
                return values
            if isinstance(values, list) and dtype == "str":
                return _TEXT.construct_array_type()._from_sequence(values, dtype=_TEXT)
            column = pd.Series(values, dtype=dtype)
            return np.array(column) if isinstance(column.dtype, np.dtype) else column.array
    raise ValueError("not a column")


def _encode_zone(zone: tzinfo | None) -> str | float | None:
    """A zone's name, or else its seconds from UTC. The instants are kept either way."""
    if zone is None:
        return None
    return getattr(zone, "key", None) or (zone.utcoffset(None) or timedelta()).total_seconds()
