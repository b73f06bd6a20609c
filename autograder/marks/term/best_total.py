"""The highest total that a student's drops and slip days allow."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, product

from autograder.marks.term.weighting import Weighting

Scores = Mapping[str, Sequence[float]]
"""For each homework that counts, its score with no slip day spent, with one, and so on."""


@dataclass(frozen=True)
class Total:
    percent: float
    dropped: frozenset[str]
    slip_days: dict[str, int]
    """Those spent, by homework."""


def best_total(scores: Scores, weighting: Weighting) -> Total | None:
    """Of equal totals, that with the fewest slip days, and then that with the most dropped."""
    if not scores:
        return None
    ways = product(*(_ways_to_drop(scores, weighting, *drop) for drop in weighting.drops))
    totals = (_spend(scores, weighting, frozenset(chain(*way))) for way in ways)
    return max(
        totals, key=lambda t: (round(t.percent, 9), -sum(t.slip_days.values()), len(t.dropped))
    )


def _ways_to_drop(
    scores: Scores, weighting: Weighting, most: int, pool: list[str]
) -> Iterator[tuple[str, ...]]:
    """One homework of the pool always stays."""
    group_of = {name: group.key for group in weighting.groups for name in group.homework}
    pool = sorted((name for name in pool if name in scores), key=lambda name: scores[name][0])
    lower, candidates = Counter[object](), []
    for name in pool:
        # Among homeworks that count alike and were on time, only the lowest are worth dropping.
        kind = name if len(scores[name]) > 1 else (group_of[name], weighting.points[name])
        lower[kind] += 1
        candidates += [name] * (lower[kind] <= most)
    for count in range(min(most, max(len(pool) - 1, 0)) + 1):
        yield from combinations(candidates, count)


def _spend(scores: Scores, weighting: Weighting, dropped: frozenset[str]) -> Total:
    """With the drops fixed, each point has a fixed worth, so spending is a knapsack problem."""
    worth = _worth_of_a_point(weighting, scores.keys() - dropped)
    best: dict[int, tuple[float, dict[str, int]]] = {0: (0, {})}  # By the number of days spent.
    for name in (name for name in worth if len(scores[name]) > 1):
        for spent, (gain, days) in list(best.items()):
            for more, score in enumerate(
                scores[name][1 : weighting.slip_days - spent + 1], start=1
            ):
                greater = gain + worth[name] * (score - scores[name][0])
                if greater > best.get(spent + more, (0, {}))[0]:
                    best[spent + more] = greater, days | {name: more}
    gain, days = best[max(best, key=lambda spent: (round(best[spent][0], 9), -spent))]
    return Total(gain + sum(worth[name] * scores[name][0] for name in worth), dropped, days)


def _worth_of_a_point(weighting: Weighting, kept: set[str]) -> dict[str, float]:
    """In per cent of the total. A group with nothing in it passes its weight to the others."""
    groups = [
        (g.weight, own) for g in weighting.groups if (own := [n for n in g.homework if n in kept])
    ]
    all_weight = sum(weight for weight, _ in groups)
    worth: dict[str, float] = {}
    for weight, own in groups:
        points = sum(weighting.points[name] for name in own)
        worth |= dict.fromkeys(own, 100 * weight / all_weight / points)
    return worth
