"""`sum_up`, which a homework's last cell calls."""

import sys
import time
from dataclasses import dataclass, field
from typing import Any

from IPython import get_ipython
from IPython.display import clear_output

from autograder.checks import notebook
from autograder.checks.closing.fresh_start import Mishap, NoFreshStart, run_from_a_fresh_start
from autograder.checks.closing.saved_file import NoSavedFile, SavedFile, find_saved_file
from autograder.checks.closing.unsaved_names import unsaved_names
from autograder.checks.kernel.brief_errors import brief_interrupt
from autograder.checks.verdict import Verdict, templates


@dataclass(frozen=True)
class Surprise:
    """An exercise that does worse from a fresh start than at its latest check."""

    seen: Verdict
    fresh: Verdict
    unsaved: list[str]


@dataclass(frozen=True, repr=False)
class Summary:
    name: str
    verdicts: list[Verdict]
    saved: SavedFile | None
    surprises: list[Surprise] = field(default_factory=list)
    mishaps: list[Mishap] = field(default_factory=list)
    no_fresh_start: str = ""
    """Why the verdicts are only those of this kernel."""

    @property
    def score(self) -> float:
        return round(sum(verdict.score for verdict in self.verdicts if not verdict.sealed), 9)

    @property
    def points(self) -> float:
        return round(sum(verdict.points for verdict in self.verdicts if not verdict.sealed), 9)

    @property
    def undecided(self) -> float:
        """The points of the answers that are well formed, and that only grading can judge."""
        return round(sum(verdict.points for verdict in self.verdicts if verdict.sealed), 9)

    @property
    def minutes_since_saving(self) -> int:
        return int(max(0, time.time() - self.saved.path.stat().st_mtime) // 60) if self.saved else 0

    def __repr__(self) -> str:
        more = f", and {self.undecided:g} more to be decided" if self.undecided else ""
        return f"{self.score:g} / {self.points:g} on the visible checks of {self.name}{more}"

    def _repr_html_(self) -> str:
        return templates().get_template("summary.html").render(summary=self)


def sum_up(name: str) -> Summary:
    """Add up the visible checks of the homework that was released under this file name."""
    with brief_interrupt("the summing up"):
        return _sum_up(name, sys._getframe(1).f_globals)


def _sum_up(name: str, namespace: dict[str, Any]) -> Summary:
    if not (shell := get_ipython()):
        return _of_this_kernel(name, namespace, None, "This is not running in a notebook.")
    try:
        saved = find_saved_file(name, shell)
    except NoSavedFile as reason:
        return _of_this_kernel(name, namespace, None, str(reason))
    print("Running the saved file from a fresh start…", flush=True)
    try:
        found = run_from_a_fresh_start(saved)
    except NoFreshStart as reason:
        return _of_this_kernel(name, namespace, saved, str(reason))
    finally:
        clear_output(wait=True)
    surprises = []
    for fresh in (verdict for verdict in found.verdicts if not verdict.passed):
        seen = notebook.latest_verdict(fresh.name)
        if seen and seen.score > fresh.score:
            surprises.append(
                Surprise(seen, fresh, unsaved_names(fresh.name, shell, saved.document))
            )
    return Summary(name, found.verdicts, saved, surprises, found.mishaps)


def _of_this_kernel(
    name: str, namespace: dict[str, Any], saved: SavedFile | None, reason: str
) -> Summary:
    verdicts = [notebook.verdict_on(exercise, namespace) for exercise in notebook.loaded_checks()]
    return Summary(name, verdicts, saved, no_fresh_start=reason)
