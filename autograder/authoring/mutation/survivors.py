"""Find the small changes of a solution that its checks let through, and see if they matter."""

import ast
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace

from autograder.authoring.mutation.mutants import Mutant, mutants_of
from autograder.authoring.mutation.trials import (
    DeclaredTrials,
    Failure,
    Fate,
    PlainTrials,
    Trials,
    ValueTrials,
)
from autograder.checks.cases import ORDINARY_SIZES, CaseGroup, Check, draw_check
from autograder.checks.describe import show
from autograder.checks.running.master import Master, MasterCell
from autograder.checks.running.source_code import statements
from autograder.files.errors import CannotRun
from autograder.grading.assignment import Assignment, Declared
from autograder.sandbox.cores import usable_cores
from autograder.sandbox.jobs import JobEnded, spread
from autograder.sandbox.launchers import Launcher

_TRIALS = {"": DeclaredTrials, "value": ValueTrials}
"""By what a check reads. Most changes of a plot or a model are matters of taste."""
FURTHER_ROUNDS = 4
"""Each draws an ordinary input of every size. The first draws each edge case at every size too."""


@dataclass(frozen=True)
class Survivor:
    cell: str
    mutant: Mutant
    forgiven: bool
    """Whether it passes only with references in place of the earlier answers."""
    further_inputs: int = 0
    """How many it was tried on beyond the checks. Plain tests declare none to draw."""
    told_apart: str = ""
    """An input on which it goes wrong, and how."""


@dataclass
class Mutated:
    fates: Counter[Fate] = field(default_factory=Counter)
    survivors: list[Survivor] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def mutate(
    assignment: Assignment,
    launcher: Launcher,
    progress: Callable[[int, int], None] = lambda done, total: None,
    rounds: int = FURTHER_ROUNDS,
) -> Mutated:
    work = [
        (master, cell, mutants_of(cell.solution, cell.released, _module_names(master)))
        for master in assignment.notebooks
        for cell in _tested_answers(master, assignment)
    ]
    sizes = [len(mutants) for *_, mutants in work]

    def try_cell(number: int) -> Mutated:
        master, cell, mutants = work[number]
        declared, found = assignment.declared.get(cell.grade_id), Mutated()
        trials: Trials = (_TRIALS[declared.visible.reads] if declared else PlainTrials)(
            assignment, master, cell, launcher
        )
        if mutants and not trials.calibrate():
            return Mutated(notes=[f"{cell.grade_id} was not mutated: its notebook fails as it is."])
        with closing(trials):
            for mutant in mutants:
                found.fates[fate := trials.fate(mutant.source)] += 1
                if fate in ("survived", "forgiven"):
                    found.survivors.append(Survivor(cell.grade_id, mutant, fate == "forgiven"))
            if declared and isinstance(trials, DeclaredTrials) and found.survivors and rounds:
                _look_further(found, trials, cell, _further_check(declared, rounds))
        return found

    by_cell: dict[int, Mutated] = {}
    if any(sizes):
        progress(0, sum(sizes))
    with closing(spread(try_cell, range(len(work)), usable_cores())) as results:
        for number, result in results:
            if isinstance(result, JobEnded):
                raise CannotRun(f"The check of {work[number][1].grade_id} crashed: {result}.")
            by_cell[number] = result
            progress(sum(sizes[n] for n in by_cell), sum(sizes))
    mutated = Mutated()
    for _, found in sorted(by_cell.items()):
        mutated.fates += found.fates
        mutated.survivors += found.survivors
        mutated.notes += found.notes
    return mutated


def _tested_answers(master: Master, assignment: Assignment) -> Iterator[MasterCell]:
    """Not those that a person marks, nor those that no test follows."""
    for position, cell in enumerate(master.cells):
        if cell.role == "answer" and cell.kind == "code":
            tested = any(c.role == "test" and not c.exercise for c in master.cells[position:])
            declared = assignment.declared.get(cell.grade_id)
            if declared.visible.reads in _TRIALS if declared else tested and cell.points is None:
                yield cell


def _module_names(master: Master) -> set[str]:
    code = (cell.solution or cell.source for cell in master.cells if cell.kind == "code")
    nodes = (node for text in code for line in statements(text) for node in ast.walk(line))
    return {(n.asname or n.name).partition(".")[0] for n in nodes if isinstance(n, ast.alias)}


def _further_check(declared: Declared, rounds: int) -> Check:
    """New draws, small ones first. The edge cases come larger than in any check."""
    groups: list[CaseGroup] = []
    for size in ORDINARY_SIZES:
        for round_ in range(rounds):
            exercise = replace(declared.exercise, edge_cases=[]) if round_ else declared.exercise
            with suppress(Exception):  # An edge case need not be drawable at every size.
                seed = f"further/{size}/{round_}"
                groups += draw_check(exercise, seed, sizes=(size,), with_mistakes=False).groups
    return replace(declared.visible, groups=groups, banned=[])


def _look_further(found: Mutated, trials: DeclaredTrials, cell: MasterCell, check: Check) -> None:
    if own := list(trials.failures(cell.solution, [check])):
        found.notes.append(
            f"Your own solution of {cell.grade_id} differs from the reference on an input that "
            f"another secret could draw. {_described(check, own[0])}"
        )
    disputed = {id(failure.case) for failure in own}
    check = replace(check, groups=[g for g in check.groups if id(g.cases[0]) not in disputed])
    for i, survivor in enumerate(found.survivors):
        failure = next(trials.failures(survivor.mutant.source, [check], survivor.forgiven), None)
        told_apart = _described(check, failure) if failure else ""
        found.survivors[i] = replace(
            survivor, further_inputs=len(check.groups), told_apart=told_apart
        )


def _described(check: Check, failure: Failure) -> str:
    pairs = zip(check.parameters, failure.case.arguments, strict=False)
    inputs = " ".join(", ".join(f"{name} = {show(value)}" for name, value in pairs).split())
    return f"With {inputs[:240]}{'…' * (len(inputs) > 240)}: {failure.message}"
