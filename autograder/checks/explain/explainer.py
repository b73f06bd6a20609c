"""Add to each problem of a judged answer what running copies of its code shows about the cause.

Only the cases that were judged are used, and the score is left as it is.
"""

import ast
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from autograder.checks.cases import Case
from autograder.checks.describe import show
from autograder.checks.exercise import Function
from autograder.checks.explain import errors
from autograder.checks.explain.bench import Bench, Run
from autograder.checks.explain.decisions import turning_point
from autograder.checks.explain.definition import Definition, names_in, parameters
from autograder.checks.explain.edits import PLAUSIBLE, Edit
from autograder.checks.explain.function_edits import CHANGED_INPUT
from autograder.checks.explain.origin import entry, is_the_source, returned_variable, wrong_entries
from autograder.checks.explain.patterns import is_more_than_chance, pattern
from autograder.checks.explain.relations import is_reversible, relation
from autograder.checks.explain.search import Mend, Search
from autograder.checks.explain.shrink import has_gaps, shrunk
from autograder.checks.explain.slips import remembered, slips
from autograder.checks.judge import Caller, Judgement, complaint, problem_with
from autograder.checks.own_tests import Satisfies
from autograder.checks.raising import error_names
from autograder.checks.transformers import shown_part
from autograder.checks.verdict import Finding, Problem

MOST_STEPS = 1_600_000
"""For all the problems of one answer."""
_STEPS_AT_WORST = 2_100_000
"""A stage finishes what it has begun, but not past this."""
_STEPS_BESIDE_ADVICE, _STEPS_FOR_BRANCHES = 200_000, 150_000
_MOST_CASES = 16


@dataclass(frozen=True)
class Known:
    """What is known of the notebook besides this one answer."""

    passed: Collection[str] = ()
    """The exercises that pass their own checks."""
    given: str = ""
    """The instructor's code. What is defined in it is neither blamed nor quoted."""
    reference: Function | None = None
    also_passes: Sequence[Case] = ()


def explained(judgement: Judgement, caller: Caller, known: Known) -> Judgement:
    if not can_be_examined(judgement) or judgement.check.sealed:
        return judgement
    problems = list(judgement.problems)
    with suppress(Exception):  # Whatever the student's code does to this, the verdict stands.
        bench = Bench(judgement, caller, _STEPS_AT_WORST)
        for place, problem in enumerate(problems):
            if problem.group not in judgement.outcomes or _is_too_slow(judgement, problem):
                continue
            inquiry = Inquiry(bench, judgement, problem, known)
            try:
                inquiry.look_into(share=len(problems) - place)
            finally:
                problems[place] = _without_repeats(inquiry.problem, problems[:place])
    return replace(judgement, problems=problems)


def _without_repeats(problem: Problem, earlier: list[Problem]) -> Problem:
    if problem.findings and any(other.findings == problem.findings for other in earlier):
        return replace(problem, findings=[Finding("", "What is said above holds here too.")])
    findings = problem.findings[:1]
    for before, finding in pairwise(problem.findings):
        lines = [[(p.function, p.line) for p in f.places] for f in (before, finding)]
        is_quoted = len(lines[1]) == 1 and lines[0] == lines[1] and not finding.places[0].values
        findings.append(replace(finding, places=[]) if is_quoted else finding)
    return replace(problem, findings=findings)


def _is_too_slow(judgement: Judgement, problem: Problem) -> bool:
    return any(g.cases[0].max_lines for g in judgement.check.groups if g.title == problem.group)


def can_be_examined(judgement: Judgement) -> bool:
    """Whether a function of the student's ran, and failed."""
    ran = not judgement.check.reads and judgement.kinds <= {"returned", "raised", "stopped"}
    return ran and any(problem.inputs for problem in judgement.problems)


class Inquiry:
    """Into one problem. `problem` gains its findings one by one, so that a halt loses few."""

    def __init__(self, bench: Bench, judgement: Judgement, problem: Problem, known: Known) -> None:
        self._bench, self._check, self._known = bench, judgement.check, known
        self.problem = problem
        self._origin: list[Finding] = []
        self._suspects: set[tuple[str, int]] = set()
        tried = [
            (group.title, case, outcome, bool(complaint(self._check, case, outcome)))
            for group in self._check.groups
            if not group.cases[0].max_lines  # A copy runs more lines than the answer does.
            for case, outcome in zip(
                group.cases, judgement.outcomes.get(group.title, ()), strict=False
            )
        ]
        self._failures = [(c, o) for title, c, o, bad in tried if bad and title == problem.group]
        self._failing = [case for case, _ in self._failures]
        if self._failures[0][1].kind == "stopped":  # The cases after it were not tried.
            (group,) = (g for g in self._check.groups if g.title == problem.group)
            self._untried = group.cases[len(judgement.outcomes[group.title]) :]
        else:
            self._untried = []
        self._passing = [case for _, case, _, bad in tried if not bad]
        self.own = [
            name
            for name, source in bench.code.items()
            if source not in known.given or name == self._check.name
        ]

    def look_into(self, share: int) -> None:
        if not self.own:
            return self._add(self._from_results())
        case, judged = self._failures[0]
        run, definitions = self.probe()
        if not self._fails_alike(run):
            kept = [f for d in definitions.values() for f in remembered(d)]
            return self._add(kept[:1] or self._from_results())
        advised = bool(self.problem.advice)
        # The student has waited for the judge already, and the longer, the slower the answer is.
        judging = min(MOST_STEPS // 4, int(run.notes["steps"]) * len(self._failing + self._passing))
        steps = (MOST_STEPS - judging - self._bench.spent) // min(share, 2)
        plain = self.problem
        self._add(self._of_the_run(run, definitions))
        editable = [name for name in self.own if name not in self._known.passed]
        with suppress(
            TypeError, ValueError
        ):  # Such as a label that cannot travel to the student's code.
            self._origin = [] if advised else list(self._origin_of(run, definitions))
        mends = self.mends(editable, min(steps, _STEPS_BESIDE_ADVICE) if advised else steps)
        is_whole = bool(mends) and not mends[0].still_failing
        if advised and is_whole:
            # The advice is sure. An unlikely edit, or one of several, may be about something else.
            (edit, *more), is_alone = mends[0].edits, mends[0].rivals_known
            if more or not is_alone or (self.problem.group and edit.rank > PLAUSIBLE):
                return
        if is_whole and (reference := self._known.reference) and self._may_shrink(judged.kind):
            smaller = shrunk(self._bench, case, run, mends[0].code, reference)
            if smaller is not case:
                run, definitions = self._probe(smaller)
                shown = problem_with(self._check, smaller, run.outcome) or plain
                same = {
                    name: getattr(plain, name) for name in ("group", "mistake", "advice", "lacks")
                }
                self.problem = replace(shown, as_judged=plain, **same)
                self._add(self._of_the_run(run, definitions))
        if is_whole:
            self._add(found := list(self._of_mends(mends)))
            warned = self._gaps(run, definitions)
            warned = [finding for finding in warned if finding.places == found[-1].places]
            if warned or advised:
                return self._add(warned)
            return self._add([*self._relation(), *self._may_only_cancel(mends)])
        if not advised:
            self._add(self._without_a_mend(run, definitions, mends))

    def probe(self) -> tuple[Run, dict[str, Definition]]:
        """Watch the answer fail on the case that is shown."""
        self._probed = self._probe(self._failing[0])
        return self._probed

    def mends(self, editable: Collection[str], steps: int) -> list[Mend]:
        """Call `probe` first."""
        failing = [*self._failing, *self._untried][:_MOST_CASES]
        passing = [*self._passing, *self._known.also_passes][:_MOST_CASES]
        until = self._bench.spent + steps
        search = Search(self._bench, failing, passing, editable, until, self._suspects)
        return search.mends(*self._probed)

    def _probe(self, case: Case) -> tuple[Run, dict[str, Definition]]:
        run, definitions = self._bench.probe(case, self._bench.code)
        return run, {name: d for name, d in definitions.items() if name in self.own}

    def _fails_alike(self, run: Run) -> bool:
        """Whether the copy does what the answer did, so that what it shows is true of both."""
        case, judged = self._failures[0]
        if judged.kind == "stopped" or run.notes.get("overran"):
            return judged.kind == "stopped" and run.notes.get("overran") in ("steps", "size")
        if run.outcome.kind != judged.kind or not complaint(self._check, case, run.outcome):
            return False
        return run.outcome.detail.partition(":")[0] == judged.detail.partition(":")[0]

    def _may_shrink(self, kind: str) -> bool:
        return kind != "stopped" and self._has_one_result and not self._check.asks_for_a_class

    @property
    def _has_one_result(self) -> bool:
        must_raise = error_names(self._failing[0].expected)
        return not must_raise and not isinstance(self._check.compare, Satisfies)

    def _add(self, findings: Iterator[Finding] | list[Finding]) -> None:
        self.problem = replace(self.problem, findings=[*self.problem.findings, *findings])

    def _of_the_run(self, run: Run, definitions: dict[str, Definition]) -> list[Finding]:
        if run.notes.get("overran"):
            return list(errors.where_it_loops(run, definitions))
        if run.outcome.kind != "raised":
            return []
        if found := list(errors.where_it_raised(run, definitions, self._known.passed)):
            first_line = self.problem.message.partition("\n")[0]
            self.problem = replace(self.problem, message=first_line)
        return found or list(self._signature(definitions[self._check.name]))

    def _signature(self, definition: Definition) -> Iterator[Finding]:
        function, wanted = definition.tree.body[0], self._check.parameters
        if isinstance(function, ast.FunctionDef) and len(parameters(function)) != len(wanted):
            text = f"The check calls it as `{definition.name}({', '.join(wanted)})`."
            yield Finding("The wrong parameters", text, [definition.place(function.lineno)])

    def _of_mends(self, mends: list[Mend]) -> Iterator[Finding]:
        passes = self._what_passes(mends)
        if len(edits := mends[0].edits) == 2:
            second = _as_first_written(edits[1], edits[0])
            if (second.definition.name, second.line) == (edits[0].definition.name, edits[0].line):
                yield from _pointing_at(
                    edits[:1], f"Two small changes to {_where(second)} make {passes}."
                )
                return
            lead = f"Two small changes together make {passes}."
            yield from _pointing_at(edits[:1], lead)
            yield from _pointing_at([second], f"The second is to {_where(second)}.")
        elif len(mends) == 1:
            yield from _pointing_at(
                edits, f"One small change to {_where(edits[0])} makes {passes}."
            )
        else:
            lead = f"One small change to any one of these {len(mends)} lines makes {passes}."
            yield from _pointing_at([mend.edits[0] for mend in mends], lead)

    def _what_passes(self, mends: list[Mend]) -> str:
        """No more than was tried: the groups after a failing one may not have been judged."""
        counts = len(self._failing) + len(self._untried), len(self._passing)
        tried = [mend.only for mend in mends if mend.only]
        if counts[0] > _MOST_CASES or (counts[1] > _MOST_CASES and not self.problem.group):
            tried.append(sum(min(count, _MOST_CASES) for count in counts))
        if tried:
            return f"it right on all {min(tried)} inputs that were tried"
        if self.problem.group:
            return "this special case pass"
        if len(self._check.groups) > 1:
            return "the ordinary inputs pass, though perhaps not the special cases"
        return "these checks pass"

    def _may_only_cancel(self, mends: list[Mend]) -> Iterator[Finding]:
        """A wrong factor or sign can be undone on any later line, so a mend does not place it."""
        edit = min((mend.edits[0] for mend in mends), key=lambda edit: edit.line)
        nodes = [n for n in ast.walk(edit.definition.tree) if isinstance(n, ast.Name | ast.Assign)]
        read = (n.id for n in nodes if isinstance(n, ast.Name) and n.lineno == edit.line)
        above = (n for n in nodes if isinstance(n, ast.Assign) and n.lineno < edit.line)
        worked_out = (node for node in above if names_in(node.value))
        fed_by = {name for node in worked_out for name in names_in(node, ast.Store)} & set(read)
        results = [(case, outcome.value) for case, outcome in self._failures]
        if fed_by and self._relation() and is_reversible(self._check, results):
            names = " or ".join(f"`{name}`" for name in sorted(fed_by))
            text = f"So the line may be right: the change may only cancel a slip above, in {names}."
            yield Finding("", text)

    def _without_a_mend(
        self, run: Run, definitions: dict[str, Definition], mends: list[Mend]
    ) -> list[Finding]:
        doubtful = {name: d for name, d in definitions.items() if name not in self._known.passed}
        found = [f for d in doubtful.values() for f in (*remembered(d), *slips(run, d))][:2]
        found += self._gaps(run, doubtful)
        if (place := run.notes.get("changed_at")) and place[0] in definitions:
            text = "This line changes the data that the function was given."
            found.append(Finding(CHANGED_INPUT, text, [definitions[place[0]].place(place[1])]))
        if not found and len(mends) == 1:
            total = min(_MOST_CASES, len(self._failing) + len(self._untried))
            lead = (
                f"A small change to {_where(mends[0].edits[0])} mends "
                f"{total - len(mends[0].still_failing)} of the "
                f"{total} inputs that fail, so there is more than one thing to put right."
            )
            found += _pointing_at(mends[0].edits, lead)
        has_a_line = found or self.problem.findings
        found += self._from_results()
        if run.outcome.kind == "returned" and not has_a_line:
            if self._has_one_result:
                found += turning_point(self._bench, self._failures[0], doubtful)
            if self._check.asks_for_a_class:
                return found + self._origin
            branch = list(self._telling_branch(doubtful))
            found += branch + self._origin or errors.where_it_ended(run, definitions)
        return found

    def _gaps(self, run: Run, definitions: dict[str, Definition]) -> list[Finding]:
        """A warning that matters, or the line on which missing values arose."""
        case, frames = self._failing[0], run.notes["frames"]
        made = [frame["parts"] for frame in frames] if frames else run.outcome.value
        are_new = has_gaps(made) and not has_gaps(case.expected)
        found = list(errors.warnings_given(run, definitions, are_new))
        if are_new and not has_gaps(case.arguments):
            found += errors.first_gap(run, definitions)
        return found[:1]

    def _origin_of(self, run: Run, definitions: dict[str, Definition]) -> Iterator[Finding]:
        check, case = self._check, self._failing[0]
        got, expected = (shown_part(check.compare, v) for v in (run.outcome.value, case.expected))
        if run.outcome.kind != "returned" or got is None or not self._has_one_result:
            return
        path = next(iter(wrong_entries(check.compare, expected, got)), [])
        if check.asks_for_a_class and not path:
            return
        name = "transform" if check.asks_for_a_class else check.name
        functions = (
            n for n in ast.walk(definitions[check.name].tree) if isinstance(n, ast.FunctionDef)
        )
        last = next((f.body[-1] for f in functions if f.name == name), None)
        text = show(entry(got, path))
        is_new = len(text) > 3 and text.strip("'") not in show(case.arguments)
        sought = [name, returned_variable(last), path, text, is_new]

        def follow(pause: int) -> dict[str, Any]:
            options = {"sought": [*sought, pause], "table_only": check.asks_for_a_class}
            return self._bench.probe(case, self._bench.code, **options)[0].notes

        origin, definition = follow(0).get("origin", {}), definitions[check.name]
        if suspect := origin.get("suspect"):
            self._suspects = {tuple(suspect)} - {(check.name, last and last.lineno)}
        if not last or origin.get("ended") != last.lineno:
            return
        line, step = origin["written"]["line"], origin["written"]["step"]
        if is_the_source(definition, last, line, bool(path)):
            again = follow(step)
            held = again["paused"] if again.get("origin") == origin else {}
            what = f"the wrong entry, {text[:60]}," if path else "the result"
            yield errors.where_it_began(definition, line, held, what)

    def _telling_branch(self, definitions: dict[str, Definition]) -> Iterator[Finding]:
        """A line that runs on just the failing inputs."""
        cases, until = (*self._failing, *self._passing), self._bench.spent + _STEPS_FOR_BRANCHES
        if not is_more_than_chance(self._failing, self._passing):
            return
        lines = {(name, line) for name, d in definitions.items() for line in d.reached}
        for place, case in enumerate(cases):
            if not lines or self._bench.spent > until:
                return
            reached = {(n, line) for n, d in self._probe(case)[1].items() for line in d.reached}
            lines = lines & reached if place < len(self._failing) else lines - reached
        for name, line in sorted(lines)[:1]:
            text = "This line runs on every input that fails, and on none that passes. "
            yield Finding(
                "", f"{text}Look at it, and at what leads to it.", [definitions[name].place(line)]
            )

    def _from_results(self) -> list[Finding]:
        shared = pattern(self._check.parameters, self._failing, self._passing)
        is_news = shared and not self.problem.group and not self._untried
        return [*self._relation(), *([Finding("", shared)] if is_news else [])]

    def _relation(self) -> list[Finding]:
        if not self._has_one_result or any(
            outcome.kind != "returned" for _, outcome in self._failures
        ):
            return []
        if any(o.changed_inputs for _, o in self._failures) and not self._check.may_change_inputs:
            return []
        said = relation(self._check, [(case, outcome.value) for case, outcome in self._failures])
        return [Finding("", said)] if said else []


def _pointing_at(edits: Sequence[Edit], lead: str) -> Iterator[Finding]:
    for place, edit in enumerate(edits):
        text = f"{'Or here.' if place else lead} {edit.hint}"
        places = [edit.definition.place(edit.line)] if edit.has_a_line else []
        yield Finding(edit.cause, text, places)


def _where(edit: Edit) -> str:
    return "this line" if edit.has_a_line else f"`{edit.definition.place(edit.line).function}`"


def _as_first_written(second: Edit, first: Edit) -> Edit:
    """The second edit was made to edited code, none of which may be shown."""
    if second.definition.name != first.definition.name:
        return second
    text, lines = second.definition.lines[second.line - 1].strip(), first.definition.lines
    same = [number for number, line in enumerate(lines, start=1) if line.strip() == text]
    line = min(same, key=lambda number: abs(number - second.line), default=first.line)
    is_original = same and all(
        part.rstrip("…") in " ".join(first.definition.source.split())
        for part in second.hint.split("`")[1::2]
    )
    hint = second.hint if is_original else "Look at this line once more."
    return replace(second, definition=first.definition, line=line, hint=hint)
