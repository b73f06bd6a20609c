"""Run a copy of the student's code, perhaps edited, in place of the real one.

This runs beside the student's code, so it judges nothing. `Call.trial` is empty to ask for the
source, and else holds the fields of a `Trial`. The outcome's value is a pair: the result, and
notes as JSON.
"""

import json
import random
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from autograder.checks.calling import AskReference, Call, Outcome, call_answer
from autograder.checks.explain.instrument import PREFIX, compiled
from autograder.checks.explain.meter import Meter, Overrun, files_left_alone
from autograder.checks.explain.nudge import Nudge
from autograder.checks.explain.own_code import own_sources, private_copy
from autograder.checks.explain.probe import Probe
from autograder.checks.explain.recall import RecallingMeter, forget
from autograder.checks.transformers import put_to_work

_ENTRY = PREFIX + "entry"
_STEPS_TO_COPY_AN_ITEM = 2


@dataclass(frozen=True)
class Trial:
    code: dict[str, str]
    """The source of each definition, by its name."""
    steps: int = 0
    """The most that it may take. With 0 it runs as any answer does, under the grader's limits."""
    items: int = 0
    """The most that one of its values may hold."""
    probed: bool = False
    watches_inputs: bool = False
    table_only: bool = False
    """Whether a transformer is only fitted and applied, which is far quicker."""
    recalls: bool = False
    """Whether slow calls may give what they gave in earlier trials."""
    nudge: int = 0
    """Which of its nudges a `Nudge` makes, in code that calls one."""
    sought: Sequence[Any] = ()
    """The arguments of an `Origin`, for a probe to follow one entry of the result."""


def run_trial(namespace: dict[str, Any], call: Call, ask: AskReference) -> Outcome:
    try:
        if call.trial:
            return _run(Trial(**call.trial), namespace, call, ask)
        forget()
        return Outcome(
            "returned", (None, json.dumps(own_sources(namespace, call.name, call.stand_ins)))
        )
    except Exception:  # Such as an edit that is no valid Python.
        return Outcome("undefined", (None, "{}"))


def _run(trial: Trial, namespace: dict[str, Any], call: Call, ask: AskReference) -> Outcome:
    with warnings.catch_warnings(action="ignore"):
        pieces = [compiled(*unit, trial.steps > 0, trial.probed) for unit in trial.code.items()]
    names = sorted(set().union(*(names for _, names in pieces)) - trial.code.keys())
    private = private_copy(namespace, names)
    held = sum(len(value) for value in private.values() if isinstance(value, list | dict | set))
    limits = trial.steps, trial.items + held
    meter = RecallingMeter(*limits, trial.code) if trial.recalls else Meter(*limits)
    probe = Probe(call.name, trial.watches_inputs, trial.sought)
    counted = ("tick", "result", "stored", "callee", "apply", "operand")
    hooks = {name: getattr(meter, name) for name in counted}
    hooks |= {"reach": probe.reach, "see": probe.see, "nudge": (nudge := Nudge(trial.nudge))}
    private |= {PREFIX + name: hook for name, hook in hooks.items()}
    notes: dict[str, Any] = {}

    def entry(*arguments: Any) -> Any:
        try:
            if trial.probed:
                warnings.simplefilter("always")
                warnings.showwarning = probe.warned
            for code, _ in pieces:
                exec(code, private)
            probe.begin(arguments)
            answer = private[call.name]
            if not call.of_a_class:
                return answer(*arguments)
            return (_table_of if trial.table_only else put_to_work)(answer, *arguments)
        except (Exception, Overrun) as error:
            notes["overran"] = str(error) if isinstance(error, Overrun) else ""
            if trial.probed:
                probe.raised(error)
            raise

    private[_ENTRY] = entry
    with files_left_alone() if trial.steps else nullcontext(), _same_random_numbers():
        outcome = call_answer(private, replace(call, name=_ENTRY, of_a_class=False), ask)
    notes["steps"] = meter.steps + _STEPS_TO_COPY_AN_ITEM * held
    notes["nudged"] = nudge.made
    if trial.probed:
        notes |= probe.notes()
    return replace(outcome, value=(outcome.value, json.dumps(notes)))


def _table_of(build: Any, settings: dict[str, Any], X: Any, y: Any, X_new: Any) -> dict[str, Any]:
    model = build(**settings)
    model.fit(X, y)
    return {"table": model.transform(X_new)}


@contextmanager
def _same_random_numbers() -> Iterator[None]:
    """The notebook's own random numbers go on afterwards from where they were."""
    python, numpy = random.getstate(), np.random.get_state()  # noqa: NPY002
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)  # noqa: NPY002
