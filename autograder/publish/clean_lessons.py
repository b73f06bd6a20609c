"""Keep what an instructor did in a lesson, while teaching it, out of the kit and the site."""

import ast
from collections.abc import Iterator

from nbformat import NotebookNode

from autograder.checks.running.source_code import bound_names, defined_functions, statements
from autograder.files.errors import CannotRun
from autograder.homework.leftovers import without_leftovers

_STUBS = ("raise NotImplementedError()", "raise NotImplementedError", "pass", "...")


def clear_outputs(notebook: NotebookNode) -> None:
    for cell in without_leftovers(notebook).cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None


def require_unanswered(path: str, lesson: NotebookNode) -> None:
    """Refuse a lesson in which an exercise, a name given to `check`, is more than a stub."""
    code = {n: c.source for n, c in enumerate(lesson.cells, start=1) if c.cell_type == "code"}
    exercises = {name for source in code.values() for name in _checked(source)}
    for number, source in code.items():
        answered = (name for name in sorted(exercises) if not _has_only_stubs(source, name))
        if name := next(answered, None):
            raise CannotRun(
                f"Cell {number} of {path} holds an answer to the exercise {name}. Make "
                "`raise NotImplementedError()` its whole body again, then run this again."
            )


def _checked(source: str) -> Iterator[str]:
    """By its text, since a cell with half an answer in it may not parse."""
    for line in source.splitlines():
        match statements(line) if line.startswith("check(") else None:
            case [ast.Expr(ast.Call(args=[ast.Constant(str(name)), *_]))]:
                yield name


def _has_only_stubs(source: str, name: str) -> bool:
    if name not in bound_names(source):
        return True
    definitions = [s for s in statements(source) if getattr(s, "name", None) == name]
    if not definitions:  # A lambda, or a cell that does not parse, or a variable of that name.
        return name not in defined_functions(source)
    return all(map(_is_stub, definitions))


def _is_stub(statement: ast.stmt) -> bool:
    match statement:
        case ast.FunctionDef(name="__init__") | ast.Expr(ast.Constant()):
            return True  # A constructor's settings are given, and so is a docstring.
        case ast.FunctionDef(body=body) | ast.ClassDef(body=body):
            return all(map(_is_stub, body))
    return ast.unparse(statement) in _STUBS
