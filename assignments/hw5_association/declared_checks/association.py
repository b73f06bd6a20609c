"""Lab 04: measure how columns go together, and choose among them."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import stats

from autograder.checks import Exercise, Numbers, Values, draw
from course_lib.association import cramers_v, ncc, theils_u

Arguments = tuple[Any, ...]
BANNED = ["sklearn", "statsmodels"]
NAMES = ["time", "day", "wind", "age", "height", "speed", "mass"]


def row_labels(rng: Generator, n: int) -> pd.Index:
    """Shuffled, and never a position, so that mixing up the two cannot go unnoticed."""
    return pd.Index(100 + rng.permutation(2 * n)[:n])


def bits(*columns: Any) -> float:
    """The entropy of a column, or of the combinations of several."""
    counts = np.array(list(Counter(zip(*map(list, columns), strict=True)).values()))
    return (counts * np.log2(counts.sum() / counts)).sum() / counts.sum()


def information(x: Any, y: Any) -> float:
    return bits(x) + bits(y) - bits(x, y)


def add_gaps(rng: Generator, x: pd.Series, y: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Three more rows, with a gap in one column, so that the complete rows stay as they were."""
    xs, ys = [*x, x.iloc[0], x.iloc[-1], None], [*y, None, None, y.iloc[0]]
    order, index = rng.permutation(len(xs)), row_labels(rng, len(xs))
    return pd.Series([xs[i] for i in order], index), pd.Series([ys[i] for i in order], index)


@draw.retrying
def linked(rng: Generator, size: int, low: float = 0.55, high: float = 0.95) -> Arguments:
    """Text columns with V between `low` and `high`. The sizes give square, tall and wide tables."""
    r, c = [(2, 2), (3, 2), (2, 3), (3, 4), (4, 3)][(size - 1) % 5]
    a = rng.integers(0, r, n := r * c + 3 + size)
    b = np.where(rng.random(n) < low, a % c, rng.integers(0, c, n))
    counts = stats.contingency.crosstab(a, b).count
    draw.assume(counts.shape == (r, c) and low < stats.contingency.association(counts) < high)
    xs, ys = ["a", "ab", "c", "d"], ["bp", "p", "r", "s"]  # a + bp and ab + p glue together alike.
    return pd.Series(np.take(xs, a), index := row_labels(rng, n)), pd.Series(np.take(ys, b), index)


def with_gaps(rng: Generator, size: int) -> Arguments:
    """One of x's categories is seen only beside a gap."""
    x, y = add_gaps(rng, *linked(rng, size))
    x[y.isna().idxmax()] = "e"
    return x, y


def with_unused(rng: Generator, size: int) -> Arguments:
    return tuple(column.astype("category").cat.add_categories("z") for column in linked(rng, size))


def either_way(columns: Callable[..., Arguments]) -> Callable[..., Arguments]:
    return lambda rng, size: columns(rng, size) + [(False,), (), (True,), (True,)][size % 4]


# The root of a rounding error is about 1e-8.
V = Exercise(cramers_v, either_way(linked), Numbers(floor=1e-6), points=3, banned=BANNED)
V.edge_case("the correction would go below 0", lambda r, n: (*linked(r, n, 0.05, 0.25), True), 0.5)
V.edge_case("gaps", either_way(with_gaps), 0.5)
V.edge_case("a category that no row has", either_way(with_unused), 0.5)
V.feedback("""
    hint: `pd.crosstab(x, y)` leaves out gaps and unused categories. Take n, r and c from it.
    hint: Work out φ² and the two sizes r − 1 and c − 1. If `corrected`, change all three.
    with_yates: ((observed - expected) ** 2 / expected).sum() => stats.chi2_contingency(observed)[0]
        Only 2 × 2 tables are off. That is Yates's correction: turn it off.
    longer_side: free.min() => free.max()
        You divided by the table's longer side. The shorter one limits χ².
    half_corrected: free = free - free**2 / (n - 1) => pass
        You corrected φ², but r − 1 and c − 1 must shrink as well.
    goes_negative: max(0, => max(-np.inf,
        The corrected φ² went below 0, and has no square root. Stop it at 0.
    counts_gaps_in_n: expected).sum() / n => expected).sum() / (n := len(x))
        Your n counts the rows with gaps. Take it from the table of counts.
    counts_lost_categories: np.array(observed.shape) => np.array([x.nunique(), y.nunique()])
        Your r or c counts a category that is seen only beside a gap. Count in the rows that remain.
""")


@V.also_right
def v_by_scipy(x: pd.Series, y: pd.Series, corrected: bool = False) -> float:
    counts = stats.contingency.crosstab(*(list(v[x.notna() & y.notna()]) for v in (x, y))).count
    (r, c), bias = np.subtract(counts.shape, 1), corrected / (counts.sum() - 1)
    phi2 = stats.chi2_contingency(counts, correction=False).statistic / counts.sum()
    return np.sqrt(max(0, phi2 - r * c * bias) / min(r - r * r * bias, c - c * c * bias))


def with_constant_x(rng: Generator, size: int, gap: bool = False) -> Arguments:
    _, y = linked(rng, size)
    lost = np.arange(len(y)) < (gap and size == 3)  # x differs only in a row that is left out.
    return pd.Series("a", y.index).mask(lost, "e"), y.mask(lost)


THEILS_U = Exercise(theils_u, linked, Numbers(), points=3, banned=BANNED)
THEILS_U.edge_case("y is constant", lambda rng, size: with_constant_x(rng, size)[::-1])
THEILS_U.edge_case("x is constant", partial(with_constant_x, gap=True), 0.5)
THEILS_U.edge_case("gaps", with_gaps, 0.5)
THEILS_U.edge_case("a category that no row has", with_unused, 0.5)
THEILS_U.feedback("""
    hint: Write a helper for the entropy of some counts, which leaves out the zeros.
    hint: Take all three entropies from one `pd.crosstab(x, y)`: of its cells, of its row totals and
        of its column totals.
    wrong_way_round: crosstab(x, y) => crosstab(y, x)
        This is U(y given x). Divide by the entropy of x, the column that we guess.
    what_remains: return (of_x => return 1 - (of_x
        This is the share of the doubt that remains. U is the share that is removed.
    divides_by_zero: return 1 => pass
        A constant x gives 0 / 0. By convention its U is 1.
    drops_gaps_separately: counts.sum(axis=1) => x.value_counts()
    and: counts.sum(axis=0) => y.value_counts()
        Each entropy used different rows. Drop the rows with any gap before counting.
    groups_count_alike: of_y - stats.entropy(counts.ravel()) => -stats.entropy(counts).mean()
        Your H(x given y) is a plain mean over y's categories. A common category counts for more.
    bits_not_a_share: / of_x => / np.log(2)
        This is the mutual information, in bits. U is a share of the doubt about x.
    gaps_are_a_category: crosstab(x, y) => crosstab(x.fillna("gap"), y.fillna("gap"))
        You count a gap as a category. Rows with a gap are left out.
""")


@THEILS_U.also_right
def u_group_by_group(x: pd.Series, y: pd.Series) -> float:
    x, y = (column[x.notna() & y.notna()] for column in (x, y))
    left = sum(bits(x[y == value]) * (y == value).mean() for value in set(y))
    return 1 - left / bits(x) if len(set(x)) > 1 else 1


@draw.retrying
def curve(rng: Generator, size: int, tied: bool = False) -> Arguments:
    """The bins are the same in whatever order the formula is worked out."""
    bins, n = 2 + size % 3, 5 + 2 * size + int(rng.integers(3))
    x = rng.choice(np.arange(-n, 2 * n), n, replace=False)
    valley = (abs(x) + rng.normal(0, 3, n)).argsort().argsort()
    y = np.sort(rng.choice(99, n, replace=False))[valley]
    x, y = (x // 7, y // 20) if tied else (x, y)
    below = stats.rankdata([x, y], axis=1) - 1
    orders = [below / n * bins, below * (bins / n), below / (n / bins), below // (n / bins)]
    draw.assume((np.floor(orders) == below * bins // n).all())
    return pd.Series(x, index := row_labels(rng, n)), pd.Series(y, index), bins


NCC = Exercise(ncc, curve, Numbers(), points=3, banned=BANNED, builds_on=[THEILS_U])
NCC.feedback("""
    hint: Drop the incomplete rows first. Then `.rank()` gives average ranks, and `//` rounds down.
    hint: The bins are categories, so their mutual information is H(a) + H(b) − H(a, b), as in
        exercise 2. Use the same kind of logarithm above and below the line.
    ranks_from_one: (both.rank() - 1) => both.rank()
        The largest value landed in a bin of its own. Subtract 1 from the ranks.
    equal_widths: (both.rank() - 1) * bins // len(both)
        => both.apply(pd.cut, bins=bins, labels=False)
        These bins are equally wide. They must be cut by rank.
    assumes_even_bins: of_x + of_y => 2 * np.log(bins)
        This takes each column's entropy to be log₂ b, which holds only for even bins.
    splits_ties: rank() => rank(method="first")
        Tied values were split by their position. They share their average rank.
    ranks_too_early: .dropna() =>
    and: len(both) => both.count(); binned = binned.dropna()
        You ranked before dropping the incomplete rows. Drop them first.
    share_of_entropy: np.log(bins) => of_x
        This is Theil's U of the bins. Their entropy is log₂ b only when they come out even.
    by_quantiles: (both.rank() - 1) * bins // len(both)
        => both.apply(pd.qcut, q=bins, labels=False, duplicates="drop")
        These bins are cut at quantiles, as by `pd.qcut`. The formula in step 3 cuts elsewhere.
""")


@NCC.edge_case("tied values", points=0.5)
def with_ties(rng: Generator, size: int) -> Arguments:
    """Every other way of ranking ties gives another answer. At size 1 neither fills every bin."""
    x, y, bins = curve(rng, size + 1, tied=True)
    draw.assume(size > 1 or all(((v.rank() - 1) * bins // len(v)).nunique() < bins for v in (x, y)))
    ranks = (stats.rankdata([x, y], ties, axis=1) for ties in ["average", "ordinal", "min", "max"])
    right, *others = (information(*(r - 1) * bins // len(x)) / np.log2(bins) for r in ranks)
    draw.assume(all(abs(other - right) > 1e-3 for other in others))
    return x, y, bins


@NCC.edge_case("gaps", points=0.5)
def curve_with_gaps(rng: Generator, size: int) -> Arguments:
    x, y, bins = curve(rng, size)
    return *add_gaps(rng, x, y), bins


@NCC.also_right
def by_counting_below(x: pd.Series, y: pd.Series, bins: int) -> float:
    columns = [v[x.notna() & y.notna()].to_numpy() for v in (x, y)]
    below = [np.array([((v < e).sum() + (v <= e).sum() - 1) / 2 for e in v]) for v in columns]
    return information(*((b / len(b) * bins).astype(int) for b in below)) / np.log2(bins)


def chain(rng: Generator, size: int) -> pd.DataFrame:
    """Each column follows the one before, up or down, on a curve, with ties and gaps."""
    n, p = 7 + size, 3 + size // 3
    walk = np.cumsum(rng.normal(size=(n, p)) * [1, *[0.7] * (p - 1)], axis=1)
    values = (3 * np.exp(0.7 * walk * rng.choice([-1, 1], p))).round()
    for column in values.T:
        column[rng.choice(n, rng.integers(3), replace=False)] = np.nan
    return pd.DataFrame(rng.permutation(values, axis=1), row_labels(rng, n), NAMES[:p])


def survivors(R: pd.DataFrame, order: Any, threshold: float, heeds_all: bool = False) -> set[str]:
    kept: set[str] = set()
    above = dict(zip(R, np.abs(R.to_numpy()) > threshold, strict=True))
    for place, name in enumerate(order):
        if set(R.columns[above[name]]).isdisjoint(order[:place] if heeds_all else kept):
            kept.add(name)
    return kept


@draw.retrying
def correlated(rng: Generator, size: int) -> Arguments:
    """Each size has a threshold at which one near miss gives another answer."""
    R = (table := chain(rng, size)).corr("spearman")
    draw.assume(R.notna().all(axis=None))
    gaps, kind = table.isna().sum().get, size % 6
    order, backwards = sorted(table, key=gaps), sorted(table.iloc[:, ::-1], key=gaps)
    other_R = {2: table.corr(), 4: table.rank().corr(), 5: table.dropna().corr("spearman")}
    miss = other_R.get(kind, R), {0: backwards, 1: list(table)}.get(kind, order)
    limits = (
        t for t in rng.permutation(range(50, 96, 5)) / 100 if abs(abs(R.values) - t).min() > 1e-3
    )
    telling = (t for t in limits if survivors(R, order, t) != survivors(*miss, t, kind == 3))
    draw.assume(threshold := next(telling, None))
    return table, threshold


PRUNE = Exercise("prune_correlated", correlated, Values(), points=3)
PRUNE.feedback("""
    hint: `table.corr("spearman", numeric_only=True)` treats gaps and ties as the exercise asks.
    hint: Python's `sorted` leaves ties in their old order. Keep a list of the columns kept so far.
    hint: Any comparison with NaN is False, so `not rho > t` and `rho <= t` differ there.
    uses_pearson: "spearman" => "pearson"
        This is Pearson's r, which is what `corr` gives unless you ask.
    ignores_negatives: .abs() =>
        A strong negative correlation is a duplicate too. Compare |ρ|.
    heeds_dropped_columns: R.loc[name, kept] => R.loc[name, kept + dropped]
        A column that was dropped cannot drop another. Look only at those kept.
    goes_left_to_right: table[name].isna().sum() => 0
        You went from left to right. Visit the fewest gaps first.
    ranks_too_early: table.corr("spearman", => table.rank(numeric_only=True).corr(
        You ranked whole columns. Rank each pair after dropping its gaps.
    drops_whole_rows: table.corr => table.dropna().corr
        You dropped every row with a gap. A pair loses only its own gaps.
    trips_on_nan: .abs() => .abs().fillna(1)
        A constant column's ρ is NaN, and `NaN <= threshold` is False.
    in_visiting_order: in table.columns => in table.isna().sum().sort_values(kind="stable").index
        The right columns are kept, but listed as they were visited. Keep the table's order.
    loses_text: in table.columns => in R.columns
        A text column has vanished. It has no ρ, so nothing can drop it.
""")


@PRUNE.edge_case("a text column", points=0.5)
def with_text(rng: Generator, size: int) -> Arguments:
    table, threshold = correlated(rng, size)
    table.insert(1, "code", rng.choice(list("pqr"), len(table)))
    return table, threshold


@PRUNE.edge_case("a constant column", points=0.5)
def with_a_constant(rng: Generator, size: int) -> Arguments:
    table, threshold = correlated(rng, size)
    table.insert(size % 3, "year", 2013)
    return table, threshold


@PRUNE.also_right
def by_striking_out(table: pd.DataFrame, threshold: float) -> Any:
    waiting = sorted(table.select_dtypes("number"), key=lambda name: -table[name].count())
    while waiting:
        best = waiting.pop(0)
        for other in list(waiting):
            if abs(table[[best, other]].dropna().rank().corr().iloc[0, 1]) > threshold:
                table = table.drop(columns=waiting.pop(waiting.index(other)))
    return list(table)


def picks(columns: Any, target: Any, k: int, penalty: Any) -> tuple[list[str], float]:
    """The columns that this penalty chooses, and the least lead by which one of them wins."""
    relevance = {name: information(column, target) for name, column in columns.items()}
    overlaps: dict[str, list[float]] = {name: [] for name in columns}
    chosen, lead = [], np.inf
    for _ in range(k):
        scores = {name: relevance[name] - penalty(seen or [0]) for name, seen in overlaps.items()}
        chosen.append(best := max(scores, key=scores.__getitem__))
        del overlaps[best]
        for name, seen in overlaps.items():
            lead = min(lead, scores[best] - scores[name])
            seen.append(information(columns[name], columns[best]))
    return chosen, lead


def noisy_copies(rng: Generator, size: int, k: int = 0) -> Arguments:
    """Of the target and of each other. Unless `k` is given, some other penalty goes wrong."""
    p, picked = (3, k or 2) if k or size < 3 else (5 + size // 9, 3 + size // 6)
    miss = [sum, max, min, lambda seen: seen[-1], lambda seen: seen[0]][size % 5]
    sources = [target := rng.integers(0, 3, n := 8 + size)]
    for _ in range(p):
        source = draw.one(rng, sources)
        noisy = np.where(rng.random(n) < 0.7, source, rng.integers(0, 4, n))
        sources.append(noisy % rng.integers(2, 5))
    columns = dict(zip(NAMES, rng.permutation(sources[1:]).tolist(), strict=False))
    chosen, lead = picks(columns, target, picked, np.mean)
    draw.assume(lead >= 1e-3 and min(map(bits, sources)) > 0)
    draw.assume(k or chosen != picks(columns, target, picked, miss if size > 2 else lambda _: 0)[0])
    table = pd.DataFrame(columns | {"day": np.take([*"pqrs"], columns["day"])}, row_labels(rng, n))
    table = table.replace(2, 11)  # As text, 1 + 11 and 11 + 1 glue together alike.
    return table, pd.Series(np.take([*"abc"], target), table.index), picked


def select_features(table: pd.DataFrame, target: pd.Series, k: int) -> list[str]:
    """The answer cell calls scikit-learn, which is ten times as slow on such small tables."""
    return picks(table, target, k, np.mean)[0]


SELECT_FEATURES = Exercise(select_features, noisy_copies, Values(), 3, builds_on=[THEILS_U])
SELECT_FEATURES.edge_case("k is 1", partial(noisy_copies, k=1))
SELECT_FEATURES.edge_case("k is the number of columns", partial(noisy_copies, k=3))
SELECT_FEATURES.feedback("""
    hint: Write a helper for the mutual information of two columns, or import scikit-learn's
        `mutual_info_score`. The base of the logarithm cannot change the winner.
    hint: In each round, score only the columns that are not chosen yet. In the first round there is
        nothing to subtract.
""")


@SELECT_FEATURES.mistake("These are the best columns taken alone. Subtract what is already known.")
def scores_each_alone(table: pd.DataFrame, target: pd.Series, k: int) -> list[str]:
    return picks(table, target, k, lambda seen: 0)[0]


@SELECT_FEATURES.mistake("You subtracted the sum over the chosen columns. Subtract their mean.")
def subtracts_the_sum(table: pd.DataFrame, target: pd.Series, k: int) -> list[str]:
    return picks(table, target, k, sum)[0]


@SELECT_FEATURES.mistake("You compared with the latest choice only. Use all the chosen columns.")
def remembers_only_the_last(table: pd.DataFrame, target: pd.Series, k: int) -> list[str]:
    return picks(table, target, k, lambda seen: seen[-1])[0]


@SELECT_FEATURES.mistake("The columns are right. List them in the order in which they were chosen.")
def in_table_order(table: pd.DataFrame, target: pd.Series, k: int) -> list[str]:
    return sorted(picks(table, target, k, np.mean)[0], key=list(table).index)


@SELECT_FEATURES.also_right
def with_a_running_total(table: pd.DataFrame, target: pd.Series, k: int) -> Any:
    from sklearn.metrics import mutual_info_score

    relevance = table.apply(mutual_info_score, args=(target,))
    total, chosen = 0 * relevance, [relevance.idxmax()]
    while len(chosen) < k:
        total += table.drop(columns=chosen).apply(mutual_info_score, args=(table[chosen[-1]],))
        chosen.append((relevance - total / len(chosen)).idxmax())
    return tuple(chosen)
