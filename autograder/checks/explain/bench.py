"""Try copies of one answer on its visible cases, and keep count of the work."""

import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from autograder.checks import codec
from autograder.checks.calling import Outcome
from autograder.checks.cases import Case
from autograder.checks.compare import difference
from autograder.checks.compare_tables import Table
from autograder.checks.explain.definition import Definition
from autograder.checks.explain.trial import Trial
from autograder.checks.judge import Caller, Judgement, call_for, complaint

Code = Mapping[str, str]

MOST_STEPS = 400_000
"""Of one run."""
_FEWEST_ITEMS, _MOST_ITEMS = 20_000, 2_000_000
# What a run costs besides the steps of the code itself.
_STEPS_OF_A_RUN, _STEPS_OF_A_CHARACTER, _STEPS_OF_A_TABLE = 900, 2, 600
_STEPS_TO_SEE_A_VALUE = 10


class Halted(Exception):
    """The steps are spent, or a copy had to be stopped from outside, so no more are tried."""


@dataclass(frozen=True)
class Run:
    outcome: Outcome
    notes: dict[str, Any]


def unpaired(outcome: Outcome) -> Run:
    """Take apart what `run_trial` gave."""
    if outcome.kind == "stopped":
        return Run(outcome, {})
    value, notes = outcome.value
    return Run(replace(outcome, value=value), json.loads(notes))


class Bench:
    def __init__(self, judgement: Judgement, caller: Caller, limit: float = math.inf) -> None:
        self._limit = limit
        self.check, self._stand_ins, self._caller = judgement.check, judgement.stand_ins, caller
        self.spent = 0
        self.overran = False
        """Whether the latest run was stopped for its many steps, and so showed nothing."""
        self._sizes: dict[int, tuple[Case, int]] = {}
        self._compiled: set[str] = set()
        found = self._ask(self.check.groups[0].cases[0], {}).notes
        self.code = {name: str(source) for name, (source, _) in found.items()}
        self._first_lines = {name: int(line) for name, (_, line) in found.items()}

    def run(self, case: Case, code: Code, steps: int = MOST_STEPS, **options: Any) -> Run:
        if self.spent > self._limit:
            raise Halted
        if id(case) not in self._sizes:
            self._sizes[id(case)] = case, codec.size(case.arguments)
        size = self._sizes[id(case)][1]
        items = min(_MOST_ITEMS, max(_FEWEST_ITEMS, 4 * size**2))
        run = self._ask(case, vars(Trial(dict(code), steps, items, **options)))
        tables = sum(codec.is_pandas(a, "DataFrame", "Series") for a in case.arguments)
        if self.check.asks_for_a_class and not options.get("table_only"):
            tables *= 6
        new = set(code.values()) - self._compiled
        self._compiled |= new
        self.spent += _STEPS_OF_A_RUN + size + _STEPS_OF_A_TABLE * tables
        self.spent += _STEPS_OF_A_CHARACTER * sum(map(len, new))
        self.overran = run.notes.get("overran") == "steps"
        self.spent += max(0, int(run.notes.get("steps", 0)))
        # A probe of an endless loop must leave some steps with which to mend it.
        seen = max(0, int(run.notes.get("seen", 0)))
        self.spent += min(MOST_STEPS // 2, _STEPS_TO_SEE_A_VALUE * seen)
        return run

    def passes(self, case: Case, code: Code, steps: int = MOST_STEPS, quick: bool = False) -> bool:
        """`quick` is for sifting. Of a transformer, it asks only whether the table is right."""
        table_only = quick and self.check.asks_for_a_class
        outcome = self.run(case, code, steps, table_only=table_only, recalls=quick).outcome
        return self.is_right(case, outcome, table_only)

    def is_right(self, case: Case, outcome: Outcome, table_only: bool = False) -> bool:
        if table_only and outcome.kind == "returned":
            table = Table(**vars(self.check.compare))
            return not difference(table, case.expected["table"], outcome.value["table"])
        return not complaint(self.check, case, outcome)

    def probe(self, case: Case, code: Code, **options: Any) -> tuple[Run, dict[str, Definition]]:
        watches = not self.check.may_change_inputs
        run = self.run(case, code, probed=True, watches_inputs=watches, **options)
        return run, dict(self._definitions(code, run.notes))

    def _definitions(self, code: Code, notes: dict[str, Any]) -> Iterator[tuple[str, Definition]]:
        for name, source in reversed(list(code.items())):
            seen = (dict(notes.get(key, {}).get(name, ())) for key in ("kinds", "lines", "shapes"))
            yield name, Definition(name, source, self._first_lines[name], *seen)

    def _ask(self, case: Case, trial: dict[str, Any]) -> Run:
        call = call_for(self.check, case, self._stand_ins)
        run = unpaired(self._caller(replace(call, banned=(), trial=trial, watches_inputs=True)))
        if run.outcome.kind == "stopped":
            raise Halted
        return run
