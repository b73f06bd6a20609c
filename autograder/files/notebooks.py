"""Skim a notebook's cells without nbformat, and name a graded cell within its homework."""

import json
from typing import NamedTuple


class SkimmedCell(NamedTuple):
    kind: str
    source: str
    grade_id: str | None
    is_answer: bool


def skim_cells(content: bytes) -> list[SkimmedCell]:
    """The cells of a notebook, or none if it cannot be read."""
    try:
        return [
            SkimmedCell(
                cell.get("cell_type", ""),
                "".join(cell["source"]).replace("\r\n", "\n"),
                role.get("grade_id"),
                bool(role.get("solution")),
            )
            for cell in json.loads(content)["cells"]
            for role in [cell.get("metadata", {}).get("nbgrader", {})]
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return []


def cell_key(notebook: str, grade_id: str) -> str:
    """What marks and answers are stored under."""
    return f"{notebook}/{grade_id}"


def split_key(key: str) -> tuple[str, str]:
    """The notebook and the grade id."""
    notebook, _, grade_id = key.partition("/")
    return notebook, grade_id
