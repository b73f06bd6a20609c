"""Charge a slip in the student's own helper once, however many exercises call that helper.

A later exercise gets its points back only on proof. One small edit of the helper must raise the
scores of an earlier exercise and of this one, on the visible and the hidden inputs, and lower
none. Where exercises fail through one helper and there is no such proof, a person is asked.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from autograder.checks.calling import Call, Outcome
from autograder.checks.explain.bench import Bench, unpaired
from autograder.checks.explain.explainer import Inquiry, Known, can_be_examined
from autograder.checks.explain.search import Mend
from autograder.checks.judge import Caller, Judgement

CAUSE = "shared-helper"
_MOST_STEPS = 950_000
"""For each search. It can change a score, so it does not follow the budget for explanations."""

Rejudge = Callable[[str, Callable[[Caller], Caller]], Judgement]
"""Judges an exercise on all of its inputs, through a wrapped caller, in a worker of its own."""


@dataclass
class Relief:
    judgements: dict[str, Judgement] = field(default_factory=dict)
    """Of the exercises that get points back."""
    doubts: list[tuple[str, str]] = field(default_factory=list)
    """Each is a cause and a sentence."""

    def grant(self, helper: str, gains: dict[str, Judgement]) -> None:
        first, *later = gains
        note = (
            f"Checked with your `{helper}` mended, so that its slip is charged once, in `{first}`."
        )
        self.judgements |= {name: replace(gains[name], note=note) for name in later}

    def doubt(self, helper: str, users: list[str]) -> None:
        text = f"{' and '.join(users)} lost marks, and each calls the student's own {helper}. "
        self.doubts.append(
            (CAUSE, f"{text}If one slip in it is the cause, it should cost only once.")
        )


class SharedHelpers:
    def __init__(
        self, judged: Mapping[str, Judgement], callers: Mapping[str, Caller], given: str
    ) -> None:
        """`callers` reach a worker that has seen no hidden input, for each exercise that failed."""
        self._judged = judged
        self._known = Known(given=given)
        self._inquiries: dict[str, Inquiry] = {}
        self._users: dict[tuple[str, str], list[str]] = {}
        """By a helper's name and source, the exercises whose failing input ran it."""
        for name, caller in callers.items():
            with suppress(Exception):  # What cannot be examined keeps its score.
                self._note_helpers(name, caller)

    def relief(self, rejudge: Rejudge) -> Relief:
        relief = Relief()
        for (helper, source), users in self._users.items():
            users = [name for name in users if name not in relief.judgements]
            if len(users) > 1:
                try:
                    self._settle(helper, source, users, rejudge, relief)
                except Exception:  # Such as a copy that had to be stopped.
                    relief.doubt(helper, users)
        return relief

    def _note_helpers(self, name: str, caller: Caller) -> None:
        judgement = self._judged[name]
        if not can_be_examined(judgement):
            return
        bench = Bench(judgement, caller)
        helpers = {
            helper: source
            for helper, source in bench.code.items()
            if helper not in self._judged and source not in self._known.given
        }
        if helpers:
            self._inquiries[name] = Inquiry(bench, judgement, judgement.problems[0], self._known)
            _, definitions = self._inquiries[name].probe()
            for helper in (helper for helper in helpers if definitions[helper].was_called):
                self._users.setdefault((helper, helpers[helper]), []).append(name)

    def _settle(
        self, helper: str, source: str, users: list[str], rejudge: Rejudge, relief: Relief
    ) -> None:
        unexplained, is_suspect = [], False
        for name in users:
            for mend in self._whole_mends(name, [helper]):
                changed = self._scores_changed(helper, source, mend.code[helper], rejudge)
                gains = [n for n in changed if changed[n].score > self._judged[n].score]
                if len(gains) == len(changed) > 0:  # Whatever still fails has a slip of its own.
                    return relief.grant(helper, changed)
                is_suspect = is_suspect or len(gains) > 1
            others = [n for n in self._inquiries[name].own if n != helper]
            if is_suspect or not self._whole_mends(name, others):
                unexplained.append(name)
        if is_suspect or (len(unexplained) > 1 and not self._serves_well(helper, source, rejudge)):
            relief.doubt(helper, users if is_suspect else unexplained)

    def _whole_mends(self, name: str, editable: list[str]) -> list[Mend]:
        mends = self._inquiries[name].mends(editable, _MOST_STEPS)
        return [mend for mend in mends if len(mend.edits) == 1 and not mend.still_failing]

    def _scores_changed(
        self, helper: str, source: str, mended: str, rejudge: Rejudge
    ) -> dict[str, Judgement]:
        """In the notebook's order. Both runs are of copies, so the edit alone tells them apart."""
        changed = {}
        for name, before in self._judged.items():
            with suppress(_NotAUser):
                after = rejudge(name, _with(before, helper, source, mended))
                if after.score > before.score:
                    control = rejudge(name, _with(before, helper, source, source))
                    after = after if control.score == before.score else before
                if after.score != before.score:
                    changed[name] = after
        return changed

    def _serves_well(self, helper: str, source: str, rejudge: Rejudge) -> bool:
        """Whether an exercise with full marks depends on the helper."""
        for name, judgement in self._judged.items():
            with suppress(_NotAUser):
                if not judgement.problems:
                    without = _with(judgement, helper, source, f"{helper} = None\n")
                    if rejudge(name, without).problems:
                        return True
        return False


class _NotAUser(Exception):
    """The exercise does not reach this version of the helper."""


def _with(before: Judgement, helper: str, source: str, new: str) -> Callable[[Caller], Caller]:
    """Makes a caller run a copy of the answer, with another source for its helper."""

    def wrap(caller: Caller) -> Caller:
        code = Bench(replace(before, stand_ins={}), caller).code if not before.check.reads else {}
        if code.get(helper) != source:
            raise _NotAUser

        def call_a_copy(call: Call) -> Outcome:
            own = {n: s for n, s in (code | {helper: new}).items() if n not in call.stand_ins}
            return unpaired(caller(replace(call, trial={"code": own}))).outcome

        return call_a_copy

    return wrap
