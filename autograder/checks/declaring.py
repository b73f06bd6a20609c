"""What all questions of a homework share while its `declared_checks` is being loaded."""

import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol


@dataclass(frozen=True)
class Cell:
    """A code cell of a source notebook. An answer cell holds its solution."""

    notebook: str
    grade_id: str
    source: str
    is_answer: bool


class SourceNotebooks(Protocol):
    folder: Path
    cells: list[Cell]

    def define(self, name: str, source: str) -> Callable[..., Any]:
        """The function or class `name`, with `source` in place of its answer cell."""

    def value_of(
        self, name: str, source: str, files: Mapping[str, bytes], after_each: Callable[..., None]
    ) -> Any:
        """The variable `name`, with `source` in place of its answer cell, and these `files`."""

    def first_value(self, name: str) -> Any:
        """The variable `name` as the first cell that sets it leaves it."""


@dataclass
class Declarations:
    package: str
    notebooks: SourceNotebooks
    questions: list[Any] = field(default_factory=list)
    banned: list[str] = field(default_factory=list)
    lesson: str = ""
    may_change_inputs: bool = True


_loading: ContextVar[Declarations | None] = ContextVar("loading", default=None)


@contextmanager
def loading(declarations: Declarations) -> Iterator[None]:
    token = _loading.set(declarations)
    try:
        yield
    finally:
        _loading.reset(token)


def collect(question: Any) -> None:
    """Make a question part of the homework that declares it."""
    if declarations := _current():
        declarations.questions.append(question)


def questions() -> list[Any]:
    """Those of the homework that is being loaded. The list grows as more are declared."""
    return declarations.questions if (declarations := _current()) else []


def notebook() -> SourceNotebooks | None:
    """The homework's own notebooks; None for a lesson."""
    return declarations.notebooks if (declarations := _current()) else None


def every_exercise(
    *, banned: Sequence[str] = (), lesson: str = "", may_change_inputs: bool = True
) -> None:
    """Say once what holds for a whole homework. An exercise may ban more, or name its lesson."""
    if not (declarations := _current()):
        raise ValueError("every_exercise() belongs in a homework's declared_checks")
    declarations.banned += as_list(banned)
    declarations.lesson = lesson or declarations.lesson
    declarations.may_change_inputs &= may_change_inputs


def as_list(texts: Sequence[str]) -> list[str]:
    """One string is one item, and not its letters."""
    return [texts] if isinstance(texts, str) else list(texts)


def _current() -> Declarations | None:
    """None also in a module that the declarations merely import, such as a lesson's exercises."""
    if not (declarations := _loading.get()):
        return None
    frames = (frame for frame, _ in traceback.walk_stack(None))
    module = next(frame for frame in frames if frame.f_code.co_name == "<module>")
    is_own = module.f_globals.get("__name__", "").split(".")[0] == declarations.package
    return declarations if is_own else None
