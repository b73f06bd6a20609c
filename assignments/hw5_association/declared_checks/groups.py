"""Lab 05: compare groups, and find the rows that belong to none."""

from functools import partial
from itertools import combinations
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import stats

from autograder.checks import Exercise, Lookup, Numbers, Together, Values, draw
from course_lib.inference import hotelling_t2

from .association import BANNED, Arguments, row_labels

LESSON = "labs/05_comparing_groups"


def two_groups(rng: Generator, size: int, p: int = 0, gaps: bool = False) -> Arguments:
    """Correlated columns, far from singular, whose means differ."""
    p = p or 2 + size // 5
    m, n = rng.permutation([p + 1 + size // 3, p + 2 + size // 2])
    X = (rng.normal(10, 3, (m + n, p)) + rng.normal(0, 3, (m + n, 1))).round()
    A, B = (pd.DataFrame(G, row_labels(rng, len(G)), [*"xwzy"][:p]) for G in (X[:m], X[m:] + 3))
    draw.assume(min(np.linalg.eigvalsh(group.cov())[0] for group in (A, B)) > 0.5)
    draw.assume((A.mean() - B.mean()).abs().min() > 0.1)
    if gaps:
        A.loc[98], B.loc[99] = [np.nan, *A.iloc[0, 1:]], [*B.iloc[0, :-1], np.nan]
    return A.sample(frac=1, random_state=rng), B.sample(frac=1, random_state=rng)


RESULTS = Together(t2=Numbers(), f=Numbers(), p_value=Numbers())
HOTELLING_T2 = Exercise(hotelling_t2, two_groups, RESULTS, points=3, banned=BANNED, lesson=LESSON)
HOTELLING_T2.edge_case("a single column", partial(two_groups, p=1), 0.5)
HOTELLING_T2.feedback("""
    hint: Begin with `A.dropna()` and `B[A.columns].dropna()`, and count the rows after that.
    hint: `A.cov()` divides by n₁ − 1, and is a matrix even for one column. Weight the two matrices
        by n₁ − 1 and n₂ − 1.
    averages_covariances: d = A.mean() => S = (A.cov() + B.cov()) / 2; d = A.mean()
        You averaged the two covariance matrices. The larger group counts for more.
    stacks_the_groups: d = A.mean() => S = pd.concat([A, B]).cov(); d = A.mean()
        This S is that of both groups stacked, so it includes the gap between them. Centre each
        group on its own mean.
    wrong_tail: stats.f.sf => stats.f.cdf
        The p-value is the area to the right of F. Use `sf`, and not `cdf`.
    matches_by_position: B[A.columns] => B.set_axis(A.columns, axis=1)
        You matched the columns by position. Put B's in the order of A's first.
    ignores_correlation: np.linalg.inv(S) => np.diag(1 / np.diag(S))
        This adds up each column's own t². T² also allows for how the columns vary together.
    keeps_gappy_rows: A.dropna(), B[A.columns].dropna() => A, B[A.columns]
        Rows with a gap still count here. pandas skips only the gap, but the whole row must go.
""")


@HOTELLING_T2.edge_case("B's columns are in another order", points=0.5)
def with_columns_moved(rng: Generator, size: int) -> Arguments:
    A, B = two_groups(rng, size)
    return A, B[np.roll(B.columns, 1)]


HOTELLING_T2.edge_case("gaps", partial(two_groups, gaps=True), 0.5)


@HOTELLING_T2.also_right
def by_regression(A: pd.DataFrame, B: pd.DataFrame) -> Any:
    """T² follows from how well the columns predict the group."""
    rows = pd.concat([A.dropna(), B.dropna()]).assign(one=1)
    in_a, p, n = np.arange(len(rows)) < len(A.dropna()), A.shape[1], len(rows)
    gain = n * in_a.var() / np.linalg.lstsq(rows, in_a * 1.0, rcond=None)[1][0] - 1
    return [(n - 2) * gain, f := gain * (n - p - 1) / p, stats.f.sf(f, p, n - p - 1)]


def two_samples(rng: Generator, size: int) -> Arguments:
    values = rng.choice(30, 5 + size // 3, replace=False)
    values = values[np.argsort(values + rng.normal(0, 8, len(values)))][:: rng.choice([-1, 1])]
    cut = rng.integers(2, len(values) - 1)
    return values[:cut], values[cut:]


EXACT_P_VALUE = Exercise("exact_p_value", two_samples, Numbers(), points=2, lesson=LESSON)
EXACT_P_VALUE.feedback("""
    hint: Join the two arrays. `combinations(range(n), len(a))` gives the positions of every
        possible first group.
    hint: `np.delete(values, positions)` is the second group. Work with positions, since values can
        repeat.
    counts_only_larger: >= seen => > seen
        Count the deals that are as extreme as the real one too, including itself.
    one_sided: seen = abs => seen =
    and: append(abs => append(
        This test is one-sided. Compare the sizes of the differences.
    uses_means: np.median(a) - np.median(b) => a.mean() - b.mean()
    and: np.median(values[first]) - np.median => np.mean(values[first]) - np.mean
        This compares the means. The exercise asks for the medians.
    doubles_one_tail: seen = abs => seen =
    and: append(abs => append(np.sign(
    and: >= seen => - seen)
    and: np.mean(extreme) => min(1, 2 - 2 * max(map(extreme.count, [1, -1])) / len(extreme))
        This doubles the smaller tail, as SciPy's `permutation_test` does. Count the deals whose
        difference is at least as large in size.
    rest_by_value: np.delete(values, first) => values[~np.isin(values, values[first])]
        Your second group loses every value that equals one in the first. Split by position.
""")


@EXACT_P_VALUE.edge_case("equal medians")
def with_equal_medians(rng: Generator, size: int) -> Arguments:
    middle = rng.integers(10, 20)
    return middle + np.array([-1 - size, 0, 9]), middle + np.array([1, -1])


@EXACT_P_VALUE.edge_case("repeated values", points=0.5)
def with_repeats(rng: Generator, size: int) -> Arguments:
    a, b = two_samples(rng, size + 3)
    a[0], b[0] = a[1], a[-1]
    return a, b


@EXACT_P_VALUE.also_right
def by_binary_numbers(a: np.ndarray, b: np.ndarray) -> Any:
    values, bits = np.append(a, b), np.arange(len(a) + len(b))
    deals = [code >> bits & 1 == 1 for code in range(2 ** len(bits)) if code.bit_count() == len(a)]
    gaps = np.array([median(values[first]) - median(values[~first]) for first in deals])
    return np.mean(abs(gaps) >= abs(median(a) - median(b)))


def grouped(rng: Generator, size: int, extra: Any = ()) -> tuple[pd.Series, pd.Series]:
    """Groups of unlike sizes and spreads. The first has two values, the fewest that count."""
    rows = list(extra)
    names = rng.permutation(["AA", "DL", "EV", "UA"])[: 2 + (size > 1) + (size > 6)].tolist()
    for place, name in enumerate(names):
        offsets = rng.choice(np.arange(-6, 7), 2 + place + place * (size // 6), replace=False)
        centre = 0 if size % 4 == 0 else rng.integers(0, 30)
        rows += [(float(value), name) for value in centre + rng.integers(1, 3) * offsets]
    if size in (5, 9):  # A twin of the first group, so that raw p-values tie.
        rows += [(value, "WN") for value, name in rows if name == names[0]]
    shuffled = [rows[i] for i in rng.permutation(len(rows))]
    table = pd.DataFrame(shuffled, row_labels(rng, len(rows)), ["value", "group"])
    return table["value"], table["group"]


# One group has two rows, but only one value.
GAPS = [
    *((np.nan, name) for name in ["AA", "B6", "DL", "EV"]),
    (7.0, "B6"),
    (3.0, None),
    (8.0, None),
]
FOLLOW_UP = Exercise("follow_up", grouped, Lookup(), 3, banned=["statsmodels"], lesson=LESSON)
FOLLOW_UP.edge_case("a group of one", partial(grouped, extra=[(5.0, "B6")]), 0.5)
FOLLOW_UP.edge_case("gaps", partial(grouped, extra=GAPS), 0.5)
FOLLOW_UP.feedback("""
    hint: First make a dict of the usable groups, and then one of the raw p-value of each pair.
    hint: Go through the pairs from the smallest p-value up, and keep the largest result so far.
    uncorrected: return adjusted => return raw
        These are the raw p-values. Correct them for the number of tests.
    pools_variances: equal_var=False => equal_var=True
        These t-tests pool the variances. For Welch's, pass `equal_var=False`.
    bonferroni: (len(raw) - place) => len(raw)
        This is Bonferroni's correction. Holm's multiplier falls by 1 at each step.
    lets_them_fall: , *adjusted.values() =>
        A larger raw p-value ended up below a smaller one. Carry the maximum along.
    has_no_cap: min(1, => min(np.inf,
        A p-value cannot be above 1. Cap the results.
    unsorted: sorted(raw, key=raw.get) => raw
        Your multipliers follow the pairs' names. They go by the rank of each p-value.
    rising_multipliers: (len(raw) - place) => (place + 1)
        Your multipliers rise from 1. In Holm's method the smallest p-value gets the largest.
""")


@FOLLOW_UP.also_right
def from_summaries(values: pd.Series, groups: pd.Series) -> Any:
    rows = values.groupby(groups).agg(["mean", "std", "count"]).query("count > 1")
    welch = partial(stats.ttest_ind_from_stats, equal_var=False)
    raw = {(a, b): welch(*rows.loc[a], *rows.loc[b])[1] for a, b in combinations(rows.index, 2)}
    ps = np.array(list(raw.values()))
    return {pair: min(1, max(q * (ps >= q).sum() for q in ps[ps <= p])) for pair, p in raw.items()}


def distances_from_the_rest(X: np.ndarray) -> np.ndarray:
    """They follow from the rows' leverages."""
    n, Q = len(X), np.linalg.qr(X - X.mean(axis=0))[0]
    h = (Q**2).sum(axis=1) * n / (n - 1)
    return np.sqrt(n * (n - 2) / (n - 1) * h / (1 - h))


@draw.retrying
def strip(rng: Generator, size: int, none_beyond: bool = False) -> Arguments:
    """A strip with strays. The limit is within 1% of a distance, on one side or the other."""
    p, most = 2 + size // 7, 2 + size // 5
    X = rng.normal(20, 6, (n := p + most + 4 + size // 3, 1)) + rng.normal(0, 1.5, (n, p))
    X[:most] += rng.normal(0, 7, (most, p))
    if size in (4, 6, 7, 10):  # A row's twin is one of the others.
        X[most] = X[0]
    X = left = rng.permutation(X).round()
    tops = []
    for _ in range(most + 1):  # No round is flat or nearly tied.
        spreads = [np.cov(np.delete(left, i, axis=0).T) for i in range(len(left))]
        draw.assume(np.linalg.eigvalsh(spreads).min() >= 0.1)
        draw.assume(np.diff(np.sort(far := distances_from_the_rest(left)))[-1] >= 0.01)
        tops.append(far.max())
        left = np.delete(left, far.argmax(), axis=0)
    near = tops[0] if none_beyond else tops[rng.integers(1, most)] if size % 3 else min(tops)
    limit = round(float(near * (1.01 if none_beyond or size % 3 == 1 else 0.99)), 2)
    draw.assume(np.abs(np.subtract(tops, limit)).min() > 0.005 and (none_beyond or tops[0] > limit))
    return pd.DataFrame(X, row_labels(rng, n), list("xyz")[:p]), limit, most


PEEL_OUTLIERS = Exercise("peel_outliers", strip, Values(), points=4, lesson=LESSON)
PEEL_OUTLIERS.edge_case("no row is beyond the limit", partial(strip, none_beyond=True), 0.5)
PEEL_OUTLIERS.feedback("""
    hint: Write a helper for one row's distance. `table.drop(index=label)` is the other rows, and
        has `.mean()` and `.cov()`.
    hint: After each removal, work out every distance again from the rows that are left.
    includes_the_row: np.delete(X, i, axis=0) => X
        Each row is part of its own mean and covariance, so an outlier hides itself. Leave it out.
    compares_the_square: np.sqrt =>
        You compared D² with the limit. Take the square root.
    divides_by_m: others.T => others.T, ddof=0
        The covariance of m rows divides by m − 1, and yours divides by m.
    ignores_correlation: np.cov(others.T) => np.diag(others.var(axis=0, ddof=1))
        You only standardised the columns. Use the whole covariance matrix.
    measures_once: worst = max(far, key=far.get) => far = pd.Series(far).nlargest(most)
    and: if far[worst] <= limit: break => return list(far.index[far > limit])
        You measured only once. One outlier can mask another, so measure again.
    euclidean: np.linalg.inv(np.cov(others.T)) @ =>
        This is the Euclidean distance. Mahalanobis's allows for the spread in each direction.
""")


@PEEL_OUTLIERS.edge_case("gaps", points=0.5)
def with_gaps(rng: Generator, size: int) -> Arguments:
    table, limit, most = strip(rng, size)
    table.loc[98], table.loc[99] = [np.nan, *table.iloc[0, 1:]], [*table.max()[:-1] * 3, np.nan]
    return table.sample(frac=1, random_state=rng), limit, most


@PEEL_OUTLIERS.also_right
def by_updating(table: pd.DataFrame, limit: float, most: int) -> Any:
    left, gone = table.dropna(), list[int]()
    while len(gone) < most and (far := distances_from_the_rest(left.to_numpy())).max() > limit:
        gone.append(left.index[far.argmax()])
        left = left.drop(gone[-1])
    return np.array(gone)
