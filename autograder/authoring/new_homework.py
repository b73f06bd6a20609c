"""Start a homework with one exercise that passes its proof."""

import re
from importlib.resources import files
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.files.errors import CannotRun
from autograder.files.layout import DECLARATIONS
from autograder.store.course import Course

_STATEMENT = """\
Write `widest(X)`. `X` is an array of floats with one point a row, and at least one row and column.
Return the largest range of any column, where a range is the maximum minus the minimum."""
_ANSWER = """\
def widest(X):
    ### BEGIN SOLUTION
    ranges = X.max(axis=0) - X.min(axis=0)
    return ranges.max()
    ### END SOLUTION"""
_ROLE = {"grade": False, "locked": False, "solution": True, "task": False, "schema_version": 3}
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def start_homework(course: Course, name: str) -> list[Path]:
    """Write its notebook and its declarations, and give their paths."""
    if not re.fullmatch(r"\w[\w-]{0,99}", name):
        raise CannotRun(f"{name!r} cannot name a homework. Use letters, digits, _ and -.")
    folder = course.path("source", name)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CannotRun(f"{course.shown(folder)} already exists. Choose another name.")
    cells = [
        new_markdown_cell(f"# {name}", id="title"),
        new_code_cell("import numpy as np", id="setup"),
        new_markdown_cell(_STATEMENT, id="about_widest"),
        new_code_cell(_ANSWER, id="widest", metadata={"nbgrader": _ROLE | {"grade_id": "widest"}}),
    ]
    notebook, declarations = folder / f"{name}.ipynb", folder / f"{DECLARATIONS}.py"
    folder.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": _KERNEL}), notebook)
    template = files("autograder.authoring") / "templates" / f"{declarations.name}.txt"
    declarations.write_bytes(template.read_bytes())
    return [notebook, declarations]
