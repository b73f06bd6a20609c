"""Keep what a homework's declarations give from one run to the next. The files are safe to delete.

They hold the hidden inputs, so they lie beside the secret. They are pickles, and are opened only
if they are signed with that secret, for the homework exactly as it now is.
"""

import hmac
import pickle
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from autograder.checks.replacing import replacing
from autograder.files.layout import KEPT_CHECKS
from autograder.grading.assignment import Assignment, Declared
from autograder.homework.declarations import with_hidden_checks

_SIGNATURE_BYTES = 32
_CHECKS, _TEACHING = "checks", "teaching"
"""The folder of each."""


def with_checks(root: Path, assignment: Assignment, afresh: bool = False) -> Assignment:
    """Those that are kept in this course folder, or else newly drawn ones."""
    if not assignment.exercises:
        return assignment
    if not afresh and (checks := _read(root, _CHECKS, assignment)):
        return replace(assignment, declared=unpickled_checks(assignment, checks))
    drawn = replace(assignment, declared=with_hidden_checks(assignment.exercises, assignment.seed))
    keep_checks(root, drawn)
    return drawn


def keep_checks(root: Path, assignment: Assignment) -> None:
    if not assignment.declared:
        return
    keep_teaching(root, assignment)
    # An author's lambda in a check only makes the next run draw again.
    with suppress(pickle.PicklingError, AttributeError, TypeError):
        _write(root, _CHECKS, assignment, pickled_checks(assignment))


def with_teaching(root: Path, outline: Assignment) -> Assignment | None:
    """None if only the exercises themselves can tell."""
    if not any(cell.exercise for cell in outline.cells):
        return outline
    kept = _read(root, _TEACHING, outline)
    return replace(outline, teaching=pickle.loads(kept)) if kept else None


def keep_teaching(root: Path, assignment: Assignment) -> None:
    if assignment.teaching:
        _write(root, _TEACHING, assignment, pickle.dumps(assignment.teaching))


def pickled_checks(assignment: Assignment) -> bytes:
    return pickle.dumps({name: (d.visible, d.hidden) for name, d in assignment.declared.items()})


def unpickled_checks(assignment: Assignment, pickled: bytes) -> dict[str, Declared]:
    """They can be read only while the homework's own modules are loaded."""
    checks = pickle.loads(pickled)
    return {e.name: Declared(e, *checks[e.name]) for e in assignment.exercises}


def _write(root: Path, kind: str, assignment: Assignment, content: bytes) -> None:
    file = root / KEPT_CHECKS / kind / assignment.name
    with suppress(OSError), replacing(file) as partial:  # The folder may be read-only.
        partial.touch(mode=0o600)
        partial.write_bytes(_signature(assignment, content) + content)


def _read(root: Path, kind: str, assignment: Assignment) -> bytes:
    try:
        signed = (root / KEPT_CHECKS / kind / assignment.name).read_bytes()
    except OSError:
        return b""
    signature, content = signed[:_SIGNATURE_BYTES], signed[_SIGNATURE_BYTES:]
    return content if hmac.compare_digest(signature, _signature(assignment, content)) else b""


def _signature(assignment: Assignment, content: bytes) -> bytes:
    return hmac.digest(assignment.seed.encode(), assignment.basis.encode() + content, "sha256")
