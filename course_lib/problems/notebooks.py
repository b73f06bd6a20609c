"""Write every sheet's notebook: `python -m course_lib.problems.notebooks lectures/problems`.

A notebook holds the statements as first drawn, so that it can be read without being run.
"""

import json
import sys
from pathlib import Path
from typing import Any

from course_lib.problems.problem import sheet_names
from course_lib.problems.sheet import ProblemSheet

_METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
_SET_UP = """\
# Choose Run > Run All Cells, for boxes that check your answers and offer new numbers.
from course_lib.problems import ProblemSheet

sheet = ProblemSheet("{}")
sheet.printable()"""
_FOLDED = "<details><summary><b>{}</b> (click to open)</summary>\n\n{}\n\n</details>"


def notebook_of(sheet: ProblemSheet) -> str:
    """The text of its .ipynb file."""
    cells = [_text("title", sheet.opening), _code("set-up", _SET_UP.format(sheet.name))]
    for problem in sheet.problems.values():
        draw, name = problem.draw(), problem.name.replace("_", "-")
        cells.append(_text(name, f"## {problem.title}\n\n{draw.statement}"))
        if draw.answers:
            cells.append(_code(f"{name}-answer", f'sheet.answer("{problem.name}")'))
        else:
            folded = _FOLDED.format(sheet.solution_title, draw.solution)
            cells.append(_text(f"{name}-solution", folded))
    notebook = {"cells": cells, "metadata": _METADATA, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def _text(name: str, source: str) -> dict[str, Any]:
    lines = source.splitlines(keepends=True)
    return {"cell_type": "markdown", "id": name, "metadata": {}, "source": lines}


def _code(name: str, source: str) -> dict[str, Any]:
    unrun: dict[str, Any] = {"cell_type": "code", "execution_count": None, "outputs": []}
    return _text(name, source) | unrun | {"metadata": {"tags": ["remove-input"]}}


if __name__ == "__main__":
    for sheet_name in sheet_names():
        file = Path(sys.argv[1], f"{sheet_name}.ipynb")
        file.write_text(notebook_of(ProblemSheet(sheet_name)), encoding="utf-8")
