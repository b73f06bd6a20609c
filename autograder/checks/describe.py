"""Values as a student would type them."""

from datetime import datetime, timedelta
from typing import Any

import numpy as np

from autograder.checks.codec import Opaque, is_pandas

_LONGEST = 500
_LONGEST_TABLE = 3000
_SHORT = 6
"""A table with this many rows is shown whole."""
_WIDE = 4
"""A table with this many columns is shown one row a line."""


def show(value: Any) -> str:
    """A plain value as text, cut short when it is long."""
    if is_pandas(value, "DataFrame", "Series"):
        return _spell_table(value)
    text = _spell(value)
    if isinstance(value, np.ndarray) and value.ndim == 2 and value.shape[1] >= _WIDE:
        text = text.replace("], [", "],\n     [")
    has_tables = isinstance(value, tuple) and "\n" in text
    if len(text) <= (_LONGEST_TABLE if has_tables else _LONGEST):
        return text
    shape = f" (shape {value.shape})" if isinstance(value, np.ndarray) else ""
    return f"{text[:_LONGEST].rsplit(',', 1)[0]}, …{shape}"


def show_both(expected: Any, got: Any) -> tuple[str, str]:
    """Two results as text. Of long tables that are laid out alike, only the rows that differ."""
    rows = _rows_that_differ(expected, got)
    if not rows or len(rows) == len(expected):
        return show(expected), show(got)
    shown = rows[:_SHORT]
    some = f"the first {len(shown)} of " if len(shown) < len(rows) else ""
    note = f"\n    (of {len(expected)} rows, {some}the {len(rows)} in which the two differ)"
    return show(expected.iloc[shown]), show(got.iloc[shown]) + note


def _rows_that_differ(expected: Any, got: Any) -> list[int]:
    if not is_pandas(expected, "DataFrame", "Series") or type(got) is not type(expected):
        return []
    if len(expected) <= _SHORT or not all(map(lambda a, b: a.equals(b), expected.axes, got.axes)):
        return []
    cells = (t.to_numpy(dtype=object, na_value=None).tolist() for t in (expected, got))
    return [i for i, (a, b) in enumerate(zip(*cells, strict=True)) if _spell(a) != _spell(b)]


def kind_of(value: Any) -> str:
    """What sort of thing a plain value is, to finish "…but got"."""
    if isinstance(value, Opaque):
        return value.description
    if isinstance(value, np.ndarray):
        return f"an array of shape {value.shape}"
    if is_pandas(value, "DataFrame", "Series"):
        return f"a {type(value).__name__} of shape {value.shape}"
    if isinstance(value, datetime | timedelta):
        return "a time"
    if isinstance(value, list | tuple | set | frozenset | dict):
        return f"a {type(value).__name__} of length {len(value)}"
    return {str: "text", bool: "True or False", type(None): "None"}.get(type(value), "a number")


def _spell(value: Any) -> str:
    if isinstance(value, np.ndarray):
        if value.dtype.kind == "f":  # What rounding leaves of a 0 would only distract.
            scale = np.abs(value[np.isfinite(value)]).max(initial=0)
            value = np.where(np.abs(value) < 1e-13 * scale, 0.0, value)
        return _spell(value.tolist())
    if isinstance(value, float):
        # Large numbers get more digits, or 1e9 and 1e9 + 1 would look the same.
        return f"{value:.13g}" if abs(value) >= 1e5 else f"{value:z.7g}"
    if is_pandas(value, "DataFrame", "Series"):
        return _spell_table(value) + "\n"
    if isinstance(value, datetime | timedelta):
        return str(value)
    if isinstance(value, dict):
        pairs = (f"{_spell(key)}: {_spell(item)}" for key, item in list(value.items())[:_LONGEST])
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple | set | frozenset):
        brackets = {list: "[]", tuple: "()"}.get(type(value), "{}")
        items = [_spell(item) for item in list(value)[:_LONGEST]]
        if brackets == "{}":  # A set's own order changes from run to run.
            return "{" + ", ".join(sorted(items)) + "}" if items else "set()"
        comma = "," if brackets == "()" and len(items) == 1 else ""
        return brackets[0] + ", ".join(items) + comma + brackets[1]
    if isinstance(value, np.generic):
        return _spell(value.item()) if value.dtype.kind in "biufU" else str(value)
    return f"<{value.description}>" if isinstance(value, Opaque) else repr(value)


def _spell_table(value: Any) -> str:
    """On lines of its own, with the order of any ordered levels."""
    table = value.to_frame("") if is_pandas(value, "Series") else value
    if table.empty:
        return f"<an empty {type(value).__name__} of shape {value.shape}>"
    try:
        text = table.to_string(max_rows=24, max_cols=12, max_colwidth=40, float_format=_spell)
    except (ValueError, OverflowError, NotImplementedError):  # such as a time past the year 9999
        return f"<{kind_of(value)}>"
    lines = [line for line in text.splitlines() if line.strip()]
    for name, dtype in table.dtypes.iloc[:12].items():
        if getattr(dtype, "ordered", False):
            lines.append(f"(order of {name or 'levels'}: {' < '.join(map(str, dtype.categories))})")
    return "".join(f"\n    {line}" for line in lines)[:_LONGEST_TABLE]
