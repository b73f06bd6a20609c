"""Reach a verdict on one exercise from what the student's function returns.

The notebook's check and the grader share this, and differ only in the `Caller` they pass.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations

from autograder.checks import picture
from autograder.checks.budget import TOO_SLOW, OverBudget
from autograder.checks.calling import RAN_TO_ITS_END, Call, Outcome
from autograder.checks.cases import Case, CaseGroup, Check
from autograder.checks.codec import fingerprint
from autograder.checks.compare import difference
from autograder.checks.describe import show, show_both
from autograder.checks.judge_variable import assess
from autograder.checks.raising import error_names
from autograder.checks.transformers import shown_part
from autograder.checks.verdict import Problem, Verdict

Caller = Callable[[Call], Outcome]
GroupCaller = Callable[[Sequence[Call]], Iterable[Outcome]]


@dataclass
class Judgement:
    """How an answer did on one try, with one choice of stand-ins."""

    check: Check
    problems: list[Problem] = field(default_factory=list)
    kinds: set[str] = field(default_factory=set)
    stand_ins_used: set[str] = field(default_factory=set)
    stand_ins: dict[str, bool] = field(default_factory=dict)
    outcomes: dict[str, list[Outcome]] = field(default_factory=dict)
    """By the title of each group that was tried."""
    note: str = ""

    @property
    def stopped(self) -> bool:
        """Whether it hung or crashed, which makes another try slow and hopeless."""
        return "stopped" in self.kinds

    @property
    def score(self) -> float:
        shares = {group.title: group.points for group in self.check.groups}
        lost = [problem.costs or shares[problem.group] for problem in self.problems]
        return round(self.check.points - sum(lost), 9) if all(lost) else 0

    @property
    def merit(self) -> tuple[float, bool, bool, bool]:
        """Orders tries by score, then by how much the explanation can say."""
        named = any(problem.mistake for problem in self.problems)
        lacks = any(problem.lacks for problem in self.problems)
        return self.score, lacks, named, self.kinds == {"returned"}

    def verdict(self) -> Verdict:
        check = self.check
        if self.kinds == {"not-attempted"}:
            return Verdict(check.name, 0, check.points, attempted=False, note=self.note)
        stand_ins = [name for name in check.foundations if name in self.stand_ins_used]
        verdict = Verdict(check.name, self.score, check.points, True, self.problems, stand_ins)
        return replace(verdict, note=self.note, sealed=check.sealed and not self.problems)


def judge(
    check: Check, caller: Caller, failed: Collection[str], at_once: GroupCaller | None = None
) -> Judgement:
    """The best try of an answer. `failed` names the earlier exercises that did not pass.

    `at_once` does what `caller` does, for a whole group, where that is quicker.
    """
    if check.reads:
        return _read(check, caller)
    judgements: list[Judgement] = []
    for stand_ins in _stand_in_choices(check, failed, judgements):
        is_a_retry = any(not earlier.stand_ins_used for earlier in judgements)
        # A retry may be given up after any call.
        run = at_once if at_once and not is_a_retry else partial(map, caller)
        if not (judgement := _try(check, run, stand_ins, is_a_retry)):
            continue
        judgements.append(judgement)
        if not judgement.problems or judgement.stopped:
            break
    return max(judgements, key=lambda judgement: judgement.merit)


def _read(check: Check, caller: Caller) -> Judgement:
    (case,) = check.groups[0].cases
    outcome = caller(call_for(check, case, {}))
    problems, note = assess(check, case, outcome)
    kind = "not-attempted" if outcome.kind == "undefined" else outcome.kind  # It has no stub.
    return Judgement(check, problems, {kind}, outcomes={"": [outcome]}, note=note)


def _stand_in_choices(
    check: Check, failed: Collection[str], so_far: list[Judgement]
) -> Iterator[dict[str, bool]]:
    broken = [name for name in check.foundations if name in failed]
    if not broken:
        yield {}
    else:
        # Stand-ins go first, since the student's own function may never return. Code written
        # around a function that returns lists needs a stand-in that returns lists too.
        for count in range(len(broken) + 1):
            for as_lists in combinations(broken, count):
                used = {name for judgement in so_far for name in judgement.stand_ins_used}
                if used.issuperset(as_lists):
                    yield {name: name in as_lists for name in broken}
        yield {}
    if len(broken) < len(check.foundations):
        # A function can pass its own check and still fail on what this one gives it.
        yield dict.fromkeys(check.foundations, False)


def call_for(check: Check, case: Case, stand_ins: dict[str, bool]) -> Call:
    return Call(
        check.name,
        case.arguments,
        check.banned,
        stand_ins,
        of_a_class=check.asks_for_a_class,
        max_lines=case.max_lines,
        reads=check.reads,
        watches_inputs=not check.may_change_inputs,
    )


def _try(
    check: Check, run: GroupCaller, stand_ins: dict[str, bool], is_a_retry: bool
) -> Judgement | None:
    """None if, like an earlier try, it uses no stand-in, and it fails an ordinary input."""
    judgement = Judgement(check, stand_ins=stand_ins)
    for group in check.groups:
        outcomes, calls = [], [call_for(check, case, stand_ins) for case in group.cases]
        for case, outcome in zip(group.cases, run(calls), strict=True):
            outcomes.append(outcome)
            if outcome.kind not in RAN_TO_ITS_END:
                break
            is_unaided = is_a_retry and not any(o.stand_ins_used for o in outcomes)
            if is_unaided and not group.title and complaint(check, case, outcome):
                return None
        judgement.outcomes[group.title] = outcomes
        judgement.kinds.update(outcome.kind for outcome in outcomes)
        judgement.stand_ins_used.update(*(outcome.stand_ins_used for outcome in outcomes))
        if problem := _find_problem(check, group, outcomes):
            judgement.problems.append(problem)
            if not judgement.score:
                break
    return judgement


def _find_problem(check: Check, group: CaseGroup, outcomes: list[Outcome]) -> Problem | None:
    if outcomes[-1].kind == "banned":
        # Whichever input led there, the whole exercise is forfeit.
        called = outcomes[-1].detail
        return Problem("", f"This exercise is yours to write, so it may not call `{called}`.")
    if outcomes[-1].kind == "undefined":
        kind = "class" if check.asks_for_a_class else "function"
        return Problem(
            "",
            f"No {kind} named `{check.name}` is defined. "
            "Did its cell run without an error, and is the name spelled this way?",
        )
    for case, outcome in zip(group.cases, outcomes, strict=False):
        if problem := problem_with(check, case, outcome):
            mistake = _matching_mistake(check, group, outcomes)
            advice = check.advice.get(mistake, "")
            return replace(problem, group=group.title, mistake=mistake, advice=advice)
    return None


def problem_with(check: Check, case: Case, outcome: Outcome) -> Problem | None:
    """What a student is shown of one case, if it failed."""
    if not (message := complaint(check, case, outcome)):
        return None
    inputs = dict(zip(check.parameters, case.arguments, strict=False))
    got = shown_part(check.compare, outcome.value) if outcome.kind == "returned" else None
    expected, shown = show_both(shown_part(check.compare, case.expected), got)
    return Problem(
        group="",
        message=message,
        inputs={name: show(value) for name, value in inputs.items()},
        expected=expected,
        got="" if got is None or shown == expected else shown,  # The message tells them apart.
        printed=outcome.printed,
        picture=picture.draw(check.compare, inputs, case.expected, outcome.value),
        raised=outcome.kind == "raised",
        stopped=outcome.detail if outcome.kind == "stopped" else "",
        lacks=outcome.lacks,
    )


def complaint(check: Check, case: Case, outcome: Outcome) -> str | None:
    """How an outcome fails its case, or None if it passes."""
    match outcome.kind:
        case "returned" if outcome.changed_inputs and not check.may_change_inputs:
            return "Your function changed its input, which this exercise forbids. Work on a copy."
        case "returned":
            return difference(check.compare, case.expected, outcome.value)
        case "raised" if error_names(case.expected) and error_names(outcome.value):
            return difference(check.compare, case.expected, outcome.value)
        case "raised" if OverBudget.__name__ in error_names(outcome.value):
            return TOO_SLOW.format(case.max_lines)
        case "stopped":
            return f"Your function was stopped. {outcome.detail}"
        case "not-attempted":
            return "Your function reached `raise NotImplementedError()`."
        case _:
            return f"Your function raised {outcome.detail}"


def _matching_mistake(check: Check, group: CaseGroup, outcomes: list[Outcome]) -> str:
    """The named mistake that behaves like the answer on every case of the group, if any."""

    def behaves_alike(name: str, case: Case, outcome: Outcome) -> bool:
        if name not in case.mistaken:
            return outcome.kind == "raised"
        if names := error_names(case.mistaken[name]):
            return names == error_names(outcome.value)
        # A result of the wrong type is unlike everything to a comparison, itself included.
        is_same = fingerprint(case.mistaken[name]) == fingerprint(outcome.value)
        if is_same and outcome.kind == "returned" and outcome.value is not None:
            return True
        return not difference(check.compare, case.mistaken[name], outcome.value)

    # Crashing everywhere says too little to name a cause.
    errors_count = group.cases[0].max_lines or error_names(group.cases[0].expected)
    says_enough = errors_count or any(outcome.kind == "returned" for outcome in outcomes)
    if len(outcomes) < len(group.cases) or not says_enough:
        return ""
    # An answer that reached an edge case passed the ordinary inputs, so its mistake must too.
    passed = [case for g in check.groups if group.title and not g.title for case in g.cases]
    results = list(zip(group.cases, outcomes, strict=True))
    if not any(complaint(check, c, replace(o, changed_inputs=False)) for c, o in results):
        passed = [case for g in check.groups for case in g.cases]  # Its one fault is the change.
    for name in check.advice:
        if any(difference(check.compare, c.expected, c.mistaken.get(name)) for c in passed):
            continue
        if all(map(behaves_alike, [name] * len(outcomes), group.cases, outcomes)):
            return name
    return ""
