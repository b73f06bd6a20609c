"""Have a new Python run a saved notebook as the grader will, and check its answers."""

import os
import pickle
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.checks.closing.given import from_handout, from_own_copy
from autograder.checks.closing.saved_file import SavedFile
from autograder.checks.running.rebuild import Cell, rebuild
from autograder.checks.running.student_cells import student_cell
from autograder.checks.running.times import TimeLimits
from autograder.checks.verdict import Verdict

PLAN, STEP, OVERDUE, REPORT = "plan", "step", "overdue", "report"
"""The files through which the two Pythons talk."""

# Left to itself, Python on Windows prints and reads files in a code page, which has no "✓".
_AS_IN_GRADING = {"MPLBACKEND": "agg", "PYTHONUTF8": "1", "PYTHONIOENCODING": "utf-8:replace"}


class NoFreshStart(Exception):
    """The message says why."""


@dataclass(frozen=True)
class Plan:
    cells: list[Cell]
    limits: TimeLimits
    stopped: dict[int, bool] = field(default_factory=dict)
    """The steps, each a cell or a call, that ended an earlier run: True if by its time limit."""


@dataclass(frozen=True)
class Mishap:
    """A cell that did not run to its end."""

    first_line: str
    what: str


@dataclass(frozen=True)
class FreshStart:
    verdicts: list[Verdict]
    mishaps: list[Mishap] = field(default_factory=list)


def run_from_a_fresh_start(saved: SavedFile) -> FreshStart:
    """Like the grader, it starts again after a step that hangs or crashes, and leaves that out."""
    given = from_handout(saved.handout) if saved.handout else from_own_copy(saved.document)
    cells = rebuild(list(map(student_cell, saved.document["cells"])), given.master, repairs=[])
    plan = Plan(cells, given.limits)
    deadline = time.monotonic() + plan.limits.submission_seconds
    while True:
        with TemporaryDirectory(ignore_cleanup_errors=True) as name:
            _run_once(plan, saved.path.parent, scratch := Path(name), deadline)
            if (scratch / REPORT).exists():
                found: FreshStart = pickle.loads((scratch / REPORT).read_bytes())
                break
            step = (scratch / STEP).stat().st_size if (scratch / STEP).exists() else 0
            if not step or step in plan.stopped:
                raise NoFreshStart("From a fresh start, the saved file made Python stop.")
            plan.stopped[step] = (scratch / OVERDUE).stat().st_size > 0
    if not found.verdicts:
        raise NoFreshStart("From a fresh start, the saved file did not load its checks.")
    return found


def _run_once(plan: Plan, folder: Path, scratch: Path, deadline: float) -> None:
    (scratch / PLAN).write_bytes(pickle.dumps(plan))
    try:
        subprocess.run(
            [sys.executable, "-m", f"{__package__}.fresh_run", str(scratch)],
            cwd=folder,
            env=os.environ | _AS_IN_GRADING | {"IPYTHONDIR": str(scratch)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=deadline - time.monotonic(),
        )
    except subprocess.TimeoutExpired:
        raise NoFreshStart(
            f"From a fresh start, the saved file ran for over {plan.limits.submission_seconds:g} "
            "seconds, which is all that grading allows. Does every loop end?"
        ) from None
