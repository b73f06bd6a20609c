"""Notebooks as plain JSON, since a student's kernel need not have nbformat."""

import json
from dataclasses import asdict
from typing import Any

from autograder.checks.handouts.manifest import short_digest
from autograder.checks.running.times import TimeLimits

Document = dict[str, Any]
Cell = dict[str, Any]

STAMP = "handout"


def read_document(content: bytes) -> Document | None:
    """None if it is not a notebook."""
    try:
        document = json.loads(content)
        for cell in document["cells"]:
            fingerprint(cell), key(cell)
        return document if isinstance(document.setdefault("metadata", {}), dict) else None
    except (ValueError, KeyError, TypeError, AttributeError):
        return None


def as_bytes(document: Document) -> bytes:
    """Laid out as Jupyter saves it."""
    text = json.dumps(document, indent=1, sort_keys=True, ensure_ascii=False)
    return text.encode(errors="backslashreplace") + b"\n"


def source(cell: Cell) -> str:
    return "".join(cell["source"])


def roles(cell: Cell) -> dict[str, Any]:
    return cell.get("metadata", {}).get("nbgrader", {})


def fingerprint(cell: Cell) -> str:
    return short_digest(f"{cell['cell_type']}:{source(cell).strip()}".encode(errors="replace"))


def key(cell: Cell) -> str:
    """What a cell is known by from one edition to the next. Colab keeps only the first of these."""
    return str(roles(cell).get("grade_id") or cell.get("id") or fingerprint(cell))


def stamped(document: Document, path: str, limits: TimeLimits | None = None) -> Document:
    """Every copy then carries what it began as, which tells a student's edit from a correction."""
    stamp: dict[str, Any] = {
        "path": path,
        "edition": short_digest(as_bytes({"cells": document["cells"]})),
        "cells": {key(cell): fingerprint(cell) for cell in document["cells"]},
    }
    stamp |= {"limits": asdict(limits)} if limits else {}
    return document | {"metadata": document["metadata"] | {STAMP: stamp}}


def edition(document: Document) -> str:
    return document["metadata"].get(STAMP, {}).get("edition", "")


def given_as(document: Document) -> str:
    """The path in the kit under which the student got it."""
    return document["metadata"].get(STAMP, {}).get("path", "")


def as_given(document: Document) -> dict[str, str]:
    """The fingerprint that each cell had in the handout, by its key."""
    return document["metadata"].get(STAMP, {}).get("cells", {})
