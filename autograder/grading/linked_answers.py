"""Find from a notebook's code what the answers in variables rest on, and so what links them."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Collection, Mapping

from autograder.checks.running.source_code import Names, names_in, statements
from autograder.grading.data_sources import behind, drawn_from

_IN_PLACE = {"fit", "append", "extend", "update", "sort"}


class Links:
    def __init__(
        self, sources: list[str], ends: Mapping[str, int], figures: Collection[str]
    ) -> None:
        """`ends` says for each answer, in order, how many sources come before its check."""
        self._sources, self._ends, self._figures = sources, ends, figures
        self._cells = [
            [(line, names_in(line)) for line in statements(source) if not _only_shows(line)]
            for source in sources
        ]
        self._stand_ins = {name: ast.parse(f"{name} = ...").body[0] for name in ends}

    def steps(self, name: str, replaced: Collection[str] = ()) -> list[ast.stmt]:
        """The statements behind an answer, last first, if these are `replaced` at their checks."""
        end, order, lines = self._ends[name], list(self._ends), []
        earlier = [other for other in order[: order.index(name)] if other in replaced]
        for count, cell in enumerate(self._cells[:end], 1):
            lines += cell
            lines += [
                (self._stand_ins[n], Names(bound={n})) for n in earlier if self._ends[n] == count
            ]
        drawn = drawn_from(name, self._sources[:end]) if name in self._figures else set()
        return [lines[i][0] for i in behind({name} | drawn, lines) if not lines[i][1].is_import]

    def used_by(self, name: str, answers: Collection[str]) -> list[str]:
        """Those of these answers that it is built on, other than through each other."""
        steps = self.steps(name, answers)
        return [other for other in answers if self._stand_ins[other] in steps]

    def shared_step(
        self, lost: Mapping[str, Collection[str]], passed: Collection[str], given: Collection[str]
    ) -> tuple[str, list[str]] | None:
        """A statement of the student's behind several lost answers and fewer right ones.

        `lost` has for each the answers that were replaced by ours, to no avail.
        """
        lines = [*self._stand_ins.values(), *(line for text in given for line in statements(text))]
        ours = set(map(ast.unparse, lines))
        losers = defaultdict[ast.stmt, list[str]](list)
        for name, replaced in lost.items():
            for step in reversed(self.steps(name, replaced)):
                losers[step].append(name)
        winners = [step for name in passed for step in self.steps(name)]
        for step, names in losers.items():
            if len(names) > max(1, winners.count(step)) and ast.unparse(step) not in ours:
                return ast.unparse(step).partition("\n")[0][:80], names
        return None

    def set_too_late(self, name: str) -> str:
        """A name that the answer needs, and that only code further down sets, if there is one."""
        steps, known = self.steps(name), set(dir(builtins))
        lines = [line for cell in self._cells for line in cell]
        bound = {n for _, names in lines for n in names.bound}
        for line, names in lines:
            known |= names.bound
            if line in steps and (early := names.read & bound - known):
                return min(early)
        return ""


def _only_shows(line: ast.stmt) -> bool:
    """Such as `t.head()` or `plt.hist(t.x)`, on which no later use of `t` rests."""
    match line:
        case ast.Expr(ast.Call(ast.Attribute(attr=method), keywords=keywords)):
            return method not in _IN_PLACE and all(k.arg != "inplace" for k in keywords)
    return isinstance(line, ast.Expr)
