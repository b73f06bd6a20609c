"""Read a sheet's source, and fill a problem's text with one draw of its numbers."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from importlib import import_module
from importlib.resources import files
from typing import Any

import jinja2
import numpy as np

from course_lib.problems import drawing, latex

_SHEETS = "course_lib.problems.sheets"
_HEADING = re.compile(r"^## (\w+): (.+)\n", re.MULTILINE)
_SOLUTION = "\n### Solution\n"

# Braces belong to LaTeX, so a value stands in <<double angles>>.
_TEXTS = jinja2.Environment(
    variable_start_string="<<",
    variable_end_string=">>",
    undefined=jinja2.StrictUndefined,
    finalize=latex.latex,
    trim_blocks=True,
)
_TEXTS.filters |= latex.FILTERS
_TEXTS.globals |= {
    "Fraction": Fraction,
    "sqrt": drawing.sqrt,
    "mean": drawing.mean,
    "scatter": drawing.scatter,
    "ln": math.log,
    "zip": zip,
}


@dataclass(frozen=True)
class Answer:
    """What one box asks for."""

    label: str
    values: list[float]
    """One number, or a list's, or a matrix's row by row."""
    places: int | None
    """To how many decimal places, or None for an exact answer."""


@dataclass(frozen=True)
class Draw:
    """A problem with its numbers in. The texts are Markdown."""

    statement: str
    solution: str
    answers: list[Answer]
    numbers: drawing.Numbers


@dataclass(frozen=True)
class Problem:
    name: str
    title: str
    text: str
    draw_numbers: Callable[[drawing.Dice], drawing.Numbers] | None
    """None if the problem has no numbers to draw, as a proof has not."""

    def draw(self, seed: int = 0) -> Draw:
        dice = drawing.Dice(f"{self.name} {seed}")
        numbers = drawing.pleasant(self.draw_numbers, dice) if self.draw_numbers else {}
        answers = []

        def ask(label: str, value: Any, places: int | None = None) -> str:
            answers.append(Answer(label, [float(entry) for entry in np.ravel(value)], places))
            return ""

        statement, solution = self._template.render(numbers, ask=ask).split(_SOLUTION)
        return Draw(statement.strip(), solution.strip(), answers, numbers)

    @cached_property
    def _template(self) -> jinja2.Template:
        # Jinja would take that minus sign for an order to strip spaces, and drop it.
        return _TEXTS.from_string(self.text.replace("<<-", "<< -"))


def sheet_names() -> list[str]:
    texts = (file.name for file in files(_SHEETS).iterdir() if file.name.endswith(".md"))
    return sorted(name.removesuffix(".md") for name in texts)


def read_sheet(name: str) -> tuple[str, dict[str, Problem]]:
    """The sheet's opening, with its title, and its problems by name."""
    if name not in sheet_names():
        raise ValueError(f"There is no sheet {name!r}. The sheets are {', '.join(sheet_names())}.")
    opening, *parts = _HEADING.split((files(_SHEETS) / f"{name}.md").read_text(encoding="utf-8"))
    module = import_module(f"{_SHEETS}.{name}")
    problems: dict[str, Problem] = {}
    for start in range(0, len(parts), 3):
        key, title, text = parts[start : start + 3]
        if text.count(_SOLUTION) != 1 or key in problems:
            raise ValueError(f"In {name}.md, {key} needs a name of its own and one ### Solution.")
        numbered = f"{len(problems) + 1}. {title}"
        problems[key] = Problem(key, numbered, text, getattr(module, f"draw_{key}", None))
    return opening.strip(), problems
