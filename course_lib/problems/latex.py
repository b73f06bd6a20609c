"""Write numbers, vectors and matrices as LaTeX. `FILTERS` are the other ways that a text may."""

from collections.abc import Callable, Iterable
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from typing import Any

import numpy as np

PLACES = 3


def latex(value: Any) -> str:
    """A fraction is exact: a decimal if three places hold it. A float is rounded to three."""
    if isinstance(value, str):
        return value
    if np.ndim(value) == 2:
        rows = r" \\ ".join(" & ".join(map(latex, row)) for row in value)
        return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"
    if np.ndim(value) == 1:
        return f"({listed(value)})"
    if isinstance(value, float):
        return rounded(value, PLACES)
    if (value * 10**PLACES) % 1 == 0:
        return rounded(value, PLACES).rstrip("0").rstrip(".")
    return fraction(value)


def fraction(value: Fraction) -> str:
    if value.denominator == 1:
        return str(value)
    return "-" * int(value < 0) + rf"\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"


def rounded(value: Any, places: int) -> str:
    """A half rounds away from 0, as it does at school."""
    if np.ndim(value):
        return latex([rounded(entry, places) for entry in value])
    return str(Decimal(f"{float(value):.10f}").quantize(Decimal(10) ** -places, ROUND_HALF_UP) + 0)


def listed(values: Iterable[Any]) -> str:
    return r",\ ".join(map(latex, values))


def added(values: Iterable[Any]) -> str:
    return " + ".join(map(latex, values)).replace("+ -", "- ")


def bracketed(value: Any) -> str:
    return f"({latex(value)})" if value < 0 else latex(value)


def cells(values: Iterable[Any]) -> str:
    """Part of a row of a Markdown table, in which None is a missing value."""
    return " | ".join(
        "gap" if value is None else value if isinstance(value, str) else f"${latex(value)}$"
        for value in values
    )


FILTERS: dict[str, Callable[..., str]] = {
    "fraction": fraction,
    "places": rounded,
    "listed": listed,
    "added": added,
    "bracketed": bracketed,
    "cells": cells,
    "set": lambda values: rf"\lbrace {listed(values)} \rbrace",
}
