"""Apply course.toml's [term] to the course's homeworks: which count, and which may be dropped."""

from collections.abc import Collection
from dataclasses import dataclass
from fnmatch import fnmatchcase
from math import comb, prod

from autograder.files.errors import CannotRun
from autograder.files.layout import SETTINGS_FILE
from autograder.files.names import folded
from autograder.store.settings import TermPolicy, did_you_mean

_MOST_WAYS_TO_DROP = 50_000


@dataclass(frozen=True)
class Group:
    """Its homeworks share its weight in proportion to their points."""

    key: str
    weight: float
    homework: list[str]


@dataclass(frozen=True)
class Weighting:
    points: dict[str, float]
    """What each homework that counts is out of."""
    groups: list[Group]
    drops: list[tuple[int, list[str]]]
    """How many may be dropped, and among which."""
    slip_days: int


def weighting_of(policy: TermPolicy, known: list[str], points: dict[str, float]) -> Weighting:
    """`known` are the course's homeworks and lessons, and `points` those of the released ones."""
    weights = policy.weights or {"*": 1}
    if not any(weights.values()):
        raise _fault("weights", "All are 0, so nothing counts.")
    group_of = _keys_by_homework("weights", list(weights), known, list(points))
    if unweighted := [name for name in points if name not in group_of]:
        raise _fault("weights", f"{unweighted[0]} has no weight. Give it one; 0 leaves it out.")
    counting = {name: n for name, n in points.items() if n and weights[group_of[name]]}
    groups = [
        Group(key, weight, members)
        for key, weight in weights.items()
        if (members := [name for name in counting if group_of[name] == key])
    ]
    pool_of = _keys_by_homework("drop_lowest", list(policy.drop_lowest), known, list(points))
    drops = [
        (count, [name for name in counting if pool_of.get(name) == key])
        for key, count in policy.drop_lowest.items()
    ]
    if (
        prod(comb(len(pool), min(count, len(pool) // 2)) for count, pool in drops)
        > _MOST_WAYS_TO_DROP
    ):
        raise _fault("drop_lowest", f"This allows over {_MOST_WAYS_TO_DROP:,} choices, the limit.")
    return Weighting(counting, groups, drops, policy.slip_days)


def require_no_weight(policy: TermPolicy, make_ups: Collection[str]) -> None:
    for table, keys in (("weights", policy.weights), ("drop_lowest", policy.drop_lowest)):
        for key in keys:
            if folded(key) in map(folded, make_ups):
                what = "A make-up counts as the homework that it stands for. Remove this line."
                raise _fault(f"{table}.{key}", what)


def _keys_by_homework(
    table: str, keys: list[str], known: list[str], released: list[str]
) -> dict[str, str]:
    """A homework's own name comes before a pattern, and any other pattern before "*"."""
    fitting = {name: [k for k in keys if fnmatchcase(folded(name), folded(k))] for name in known}
    for key in keys:
        if not any(key in found for found in fitting.values()) and key != "*":
            raise _fault(
                f"{table}.{key}", f"No homework has such a name.{did_you_mean(key, known)}"
            )
    chosen: dict[str, str] = {}
    for name in released:
        exact = [key for key in fitting[name] if folded(key) == folded(name)]
        found = exact or [key for key in fitting[name] if key != "*"] or fitting[name]
        if len(found) > 1:
            raise _fault(table, f"{name} fits both {found[0]!r} and {found[1]!r}.")
        chosen |= dict.fromkeys([name], *found) if found else {}
    return chosen


def _fault(key: str, what: str) -> CannotRun:
    return CannotRun(f"{SETTINGS_FILE}: term.{key}: {what}")
