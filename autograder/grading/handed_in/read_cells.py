"""Read the cells of a notebook or an exported script, whichever editor saved it.

Only a cell's text, type and identity are read, so no oddity elsewhere in the file can matter.
"""

import io
import json
import re
from itertools import pairwise
from typing import Any

from autograder.checks.running.source_code import first_line, statements
from autograder.checks.running.student_cells import StudentCell, Unreadable, field_of, student_cell
from autograder.sandbox.limits import MB, Limits

_PASTED_PICTURE = re.compile(r"data:image/\w+;base64,[A-Za-z0-9+/=]+")
_CELL_MARKER = re.compile(r"^# ?(?:In ?\[[ \d]*\]:?|%%.*)[ \t]*$", re.MULTILINE)


def read_cells(name: str, content: bytes, limits: Limits) -> list[StudentCell]:
    if len(content) > limits.notebook_mb * MB:
        raise Unreadable(f"is over {limits.notebook_mb} MB, the limit notebook_mb")
    cells = _script_cells(content) if is_script(name, content) else _notebook_cells(content, limits)
    if len(cells) > limits.notebook_cells:
        raise Unreadable(f"has over {limits.notebook_cells} cells, the limit notebook_cells")
    # Text takes far longer to parse and typeset than outputs and pictures take to pass over.
    text = sum(len(_PASTED_PICTURE.sub("", cell.source)) for cell in cells)
    if text > limits.notebook_text_mb * MB:
        raise Unreadable(
            f"has over {limits.notebook_text_mb} MB of text, the limit notebook_text_mb"
        )
    return cells


def is_script(name: str, content: bytes) -> bool:
    return name.lower().endswith(".py") and not content.lstrip().startswith(b"{")


def _notebook_cells(content: bytes, limits: Limits) -> list[StudentCell]:
    too_deep = Unreadable(f"nests over {limits.notebook_nesting} deep, the limit notebook_nesting")
    try:
        document = json.loads(content)
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise Unreadable(_why_not_json(content)) from None
    if _nests_deeper(document, limits.notebook_nesting):
        raise too_deep
    cells = field_of(document, "cells", list)
    if not cells:
        raise Unreadable("holds no cells, or is not a notebook of format 4")
    return list(map(student_cell, cells))


def _nests_deeper(document: Any, limit: int) -> bool:
    level = [document]
    for _ in range(limit):
        holders = (
            v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list)
        )
        level = [item for holder in holders for item in holder if isinstance(item, dict | list)]
    return bool(level)


def _why_not_json(content: bytes) -> str:
    start = content[:1000].lstrip().lower()
    if not content.strip():
        return "is empty"
    if start.startswith(b"%pdf"):
        return "is a PDF, not a notebook"
    if re.search(rb"^(<{7}|>{7}) ", content, re.MULTILINE):
        return "holds git's conflict markers"
    if b"<!doctype html" in start or b"<html" in start:
        return "is a web page (HTML), not a notebook"
    return "is truncated or damaged" if b"{" in start[:10] else "is not a notebook"


def _script_cells(content: bytes) -> list[StudentCell]:
    text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", errors="replace").read()
    pieces = _CELL_MARKER.split(text)
    if len(pieces) == 1:
        # One statement a cell, so that an error costs no more than it did in the notebook.
        starts = [first_line(statement) - 1 for statement in statements(text)]
        if not starts:
            raise Unreadable("is empty, or is not valid Python")
        lines = text.split("\n")
        pieces = ["\n".join(lines[a:b]) for a, b in pairwise([0, *starts[1:], len(lines)])]
    return [StudentCell("code", piece.strip("\n")) for piece in pieces if piece.strip()]
