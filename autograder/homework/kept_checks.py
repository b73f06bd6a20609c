"""Keep a homework's drawn checks from one run to the next. The file is safe to delete.

It holds the hidden inputs, so it lies beside the secret. It is a pickle, and is opened only if
it is signed with that secret, for the homework exactly as it now is.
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


def with_checks(root: Path, assignment: Assignment, afresh: bool = False) -> Assignment:
    """Those that are kept in this course folder, or else newly drawn ones."""
    if not assignment.exercises:
        return assignment
    if not afresh and (checks := _read(root, assignment)):
        return replace(assignment, declared=unpickled_checks(assignment, checks))
    drawn = replace(assignment, declared=with_hidden_checks(assignment.exercises, assignment.seed))
    keep_checks(root, drawn)
    return drawn


def keep_checks(root: Path, assignment: Assignment) -> None:
    if not assignment.declared:
        return
    # A read-only folder, or an author's lambda in a check, only makes the next run draw again.
    with suppress(OSError, pickle.PicklingError, AttributeError, TypeError):
        checks = pickled_checks(assignment)
        with replacing(root / KEPT_CHECKS / assignment.name) as partial:
            partial.touch(mode=0o600)
            partial.write_bytes(_signature(assignment, checks) + checks)


def pickled_checks(assignment: Assignment) -> bytes:
    return pickle.dumps({name: (d.visible, d.hidden) for name, d in assignment.declared.items()})


def unpickled_checks(assignment: Assignment, pickled: bytes) -> dict[str, Declared]:
    """They can be read only while the homework's own modules are loaded."""
    checks = pickle.loads(pickled)
    return {e.name: Declared(e, *checks[e.name]) for e in assignment.exercises}


def _read(root: Path, assignment: Assignment) -> bytes:
    try:
        content = (root / KEPT_CHECKS / assignment.name).read_bytes()
    except OSError:
        return b""
    signature, checks = content[:_SIGNATURE_BYTES], content[_SIGNATURE_BYTES:]
    return checks if hmac.compare_digest(signature, _signature(assignment, checks)) else b""


def _signature(assignment: Assignment, checks: bytes) -> bytes:
    return hmac.digest(assignment.seed.encode(), assignment.basis.encode() + checks, "sha256")
