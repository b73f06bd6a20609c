"""Lab 06: fill gaps from neighbours, groups, times and a low rank."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from autograder.checks import Column, Exercise, Numbers, draw
from course_lib.arrays import FloatArray
from course_lib.completion import soft_impute_step
from course_lib.imputing import gap_distances, knn_impute

Arguments = tuple[Any, ...]
LEVELS = {"carrier": ["AA", "UA"], "origin": ["JFK", "LGA"], "dest": ["BOS", "MIA"]}


def numbers(rng: Generator, size: int, shape: tuple[int, ...]) -> FloatArray:
    """Whole numbers while a student could check by hand, and then decimals with a 0 among them."""
    if size <= 4:
        return rng.integers(-3, 10, shape).astype(float)
    values = rng.integers(-300, 600, shape) / {9: 0.01, 10: 1000}.get(size, 10)
    values.flat[rng.integers(values.size)] = 0  # It is no gap.
    return values


def row_labels(rng: Generator, count: int) -> pd.Index:
    """Distinct, and in no order. Numbers that are also positions catch `loc` for `iloc`."""
    labels = rng.permutation(count + 2)[:count]
    return pd.Index(labels if rng.random() < 0.6 else [f"r{label}" for label in labels])


@draw.retrying
def overlapping_rows(rng: Generator, size: int, extra_rows: int = 0) -> FloatArray:
    """Any two rows share a column, and every column has a value."""
    known = rng.random((2 + size // 2 + extra_rows, 3 + size // 4)) > 0.25
    draw.assume((known @ known.T).all() and known.any(axis=0).all() and not known.all())
    values = numbers(rng, size, known.shape)
    if size == 4:  # Two rows are at distance 0, and one is a donor to the other.
        values[2] = values[1]
    return np.where(known, values, np.nan)


GAP_DISTANCES = Exercise(gap_distances, overlapping_rows, Numbers(), points=2)
GAP_DISTANCES.feedback("""
    hint: `X[i] - X[j]` is NaN wherever either row has a gap.
    hint: Count the differences that are not NaN, and add their squares with `np.nansum`.
    does_not_scale_up: X.shape[1] * squares.mean => squares.sum
        Rows with many gaps come out too close. Multiply the sum by d / s.
    reads_gaps_as_zeros: squares = => X = np.nan_to_num(X); squares =
        You read each gap as a 0. Leave that column out of the pair.
    scales_outside_the_root: .mean(axis=1) => .mean(axis=1).div(squares.count(axis=1))
    and: X.shape[1] * => X.shape[1] ** 2 *
        The factor d / s belongs inside the square root.
    strangers_are_twins: .to_numpy() => .fillna(0).to_numpy()
        With no shared column the distance is unknown: NaN, and not 0.
    mean_square: X.shape[1] * =>
        This averages over the s shared columns. It should stand for a sum over all d.
    complete_columns_only: squares.mean => squares.dropna(axis=1).mean
        You drop a column for every pair once any row has a gap in it. Each pair has its own.
""")


@GAP_DISTANCES.edge_case("rows that share no column", points=0.5)
def strangers(rng: Generator, size: int) -> tuple[FloatArray]:
    """The first two rows share no column. At even sizes a row is empty, and at size 3 a column."""
    X = numbers(rng, size, (3 + size // 2, 3))
    X[0, 1:] = X[1, 0] = np.nan
    if size % 2 == 0:
        X[-1] = np.nan
    if size == 3:
        X[:, -1] = np.nan
    return (rng.permutation(X, axis=1),)


@GAP_DISTANCES.also_right
def pair_by_pair(X: FloatArray) -> list[list[float]]:
    def between(u: FloatArray, v: FloatArray) -> float:
        squares = [(a - b) ** 2 for a, b in zip(u, v, strict=True) if a == a and b == b]
        return (len(u) * sum(squares) / len(squares)) ** 0.5 if squares else float("nan")

    return [[between(u, v) for v in X] for u in X]


def donor_counts(X: FloatArray) -> list[int]:
    """How many donors each gap has. It assumes that no two of them are about equally near."""
    D, known = gap_distances(X), ~np.isnan(X)
    distances = [D[i, known[:, j] & ~np.isnan(D[i])] for i, j in np.argwhere(~known)]
    draw.assume(distances and all(map(draw.apart, distances)))
    return list(map(len, distances))


def enough_donors(rng: Generator, size: int) -> Arguments:
    counts = donor_counts(X := overlapping_rows(rng, size, extra_rows=(k := 1 + size % 3)))
    draw.assume(min(counts) >= k < max(counts))
    return X, k


def scarce_donors(rng: Generator, size: int, none: bool = False) -> Arguments:
    """Some row has the missing column, but shares no other."""
    X = numbers(rng, size, (4 + size // 2, 3))
    X[rng.random(X.shape) < 0.4] = np.nan
    draw.assume(np.isfinite(X).sum(axis=0).min() > 1 and np.isnan(gap_distances(X)).any())
    draw.assume((min(donor_counts(X)) == 0) == none)
    return X, 1 if none else 3 + size


KNN_IMPUTE = Exercise(knn_impute, enough_donors, Numbers(), points=3, builds_on=[GAP_DISTANCES])
KNN_IMPUTE.edge_case("fewer than k donors", scarce_donors, points=0.5)
KNN_IMPUTE.edge_case("a gap with no donor", partial(scarce_donors, none=True), points=0.5)
KNN_IMPUTE.feedback("""
    hint: Measure the distances once. Read from `X`, and write into a copy.
    hint: For the gap at (i, j), first keep the rows where neither `X[:, j]` nor `D[i]` is NaN. Only
        then sort by distance and take k.
    picks_before_filtering: ~np.isnan(X[:, j]) & ~np.isnan(D[i]) => np.arange(len(X)) != i
    and: values.mean() => np.nanmean(values)
        You took the k nearest rows, and then skipped those with a gap in the column. Skip them
        first, so that there are still k.
    reuses_its_guesses: X.copy() => (X := X.copy())
        A value that you filled was then used as a donor. Read from the original.
    borrows_from_strangers: & ~np.isnan(D[i]) =>
        A row at distance NaN is no donor. `np.argsort` only puts it last.
    has_no_fallback: np.nanmean(X[:, j]) => np.nan
        A gap with no donor is still NaN. It gets the mean of its column.
    picks_then_falls_back: ~np.isnan(X[:, j]) & ~np.isnan(D[i]) => np.arange(len(X)) != i
    and: values.mean() if len(values) => np.nanmean(values) if np.isfinite(values).any()
        You look only at the k nearest rows, though some are no donors. Take the k nearest donors.
    complete_donors_only: ~np.isnan(X[:, j]) => ~np.isnan(X).any(axis=1)
        Your donors have no gap at all. A donor needs a value only in the column being filled.
""")


@KNN_IMPUTE.also_right
def by_sorting_pairs(X: FloatArray, k: int) -> list[list[float]]:
    D = pair_by_pair(X)

    def guess(i: int, j: int) -> float:
        donors = sorted(pair for pair in zip(D[i], X[:, j], strict=True) if np.isfinite(pair).all())
        return float(np.nanmean([value for _, value in donors[:k]] or X[:, j]))

    return [[x if x == x else guess(i, j) for j, x in enumerate(row)] for i, row in enumerate(X)]


def table_and_estimate(rng: Generator, size: int) -> tuple[FloatArray, FloatArray, float]:
    """Square, tall and wide in turn. The penalty wipes out no singular value, some, or all."""
    short = 2 + size // 5
    shape = [(short, short + 2), (short, short), (short + 2, short)][size % 3]
    X, Z = numbers(rng, size, shape), numbers(rng, size, shape)
    gaps = rng.permutation(X.size).reshape(shape) < X.size // 3
    values = np.linalg.svd(np.where(gaps, Z, X), compute_uv=False)
    penalty = {1: values[-1] / 2, 7: values[-1] / 2, 11: 2 * values[0]}.get(size, values[:2].mean())
    return np.where(gaps, np.nan, X), Z, max(round(float(penalty), 1), 0.1)


SOFT_IMPUTE_STEP = Exercise(soft_impute_step, table_and_estimate, Numbers(), points=2)
SOFT_IMPUTE_STEP.feedback("""
    hint: `np.where(np.isnan(X), Z, X)` is the table to decompose.
    hint: With `full_matrices=False`, `np.linalg.svd` returns U, the values and Vᵀ in shapes that
        multiply back together: `(U * values) @ Vt`.
    shrinks_past_zero: np.maximum(values - penalty, 0) => values - penalty
        A singular value went below 0, which turns its layer over. Stop at 0.
    only_cuts: np.maximum(values - penalty, 0) => values * (values > penalty)
        You dropped the small singular values. The large ones must shrink too.
    restores_the_known: return U => return np.where(~np.isnan(X), X, U
    and: @ Vt => @ Vt)
        You put the known entries back. Return the shrunken table as it is.
    ignores_the_estimate: Z, X) => 0, X)
        You filled the gaps with 0. They take their values from `Z`.
""")


@SOFT_IMPUTE_STEP.also_right
def layer_by_layer(X: FloatArray, Z: FloatArray, penalty: float) -> Any:
    U, values, Vt = np.linalg.svd(np.nan_to_num(X) + Z * np.isnan(X))
    return sum(max(s - penalty, 0) * np.outer(U[:, k], Vt[k]) for k, s in enumerate(values))


def groups(rng: Generator, size: int, key_gaps: bool = False) -> Arguments:
    """The first row of `new` has a gap, and from size 3 the second has an unseen level."""
    keys = rng.permutation(list(LEVELS))[: 1 + (size > 1) + (size > 6)].tolist()
    column, odd_key = "seats" if size % 2 else "age", keys[size % len(keys)]

    def table(count: int, missing: float) -> pd.DataFrame:
        levels = LEVELS if size < 9 else dict.fromkeys(keys, ("1", "11"))  # These glue alike.
        cells = {key: rng.choice(levels[key], count).astype(object) for key in sorted(keys)}
        values = numbers(rng, size, (count,))
        values[rng.permutation(count) < missing * count] = np.nan
        cells[odd_key][: key_gaps * count // 2] = None
        return pd.DataFrame(cells, row_labels(rng, count), dtype="str").assign(**{column: values})

    train, new = table(5 + 2 * size, 0.2), table(2 + size // 2, 0.5)
    new.iloc[0, -1] = np.nan
    if size % 4 == 0:
        new.iloc[-1, -1] = 0
    if size >= 3:
        new.loc[new.index[1], [odd_key, column]] = ["new", np.nan]
    # The first gap's group is just large enough, or one short. At size 5 all of `train` is short.
    count = (peers := (train[keys] == new[keys].iloc[0]).all(axis=1) & train[column].notna()).sum()
    if size in (7, 11):  # Its values repeat, and their median is 0.
        train.loc[peers, column] = 0
    least = len(train) if size == 5 else 1 if key_gaps else max(1, count + (size % 2 == 0))
    return train, new, column, keys, least


FILL_BY_GROUP = Exercise("fill_by_group", groups, Column(), points=3)
FILL_BY_GROUP.edge_case("gaps in the keys", partial(groups, key_gaps=True), points=0.5)
FILL_BY_GROUP.feedback("""
    hint: First drop the rows of `train` that have a gap in `column`. They count for nothing.
    hint: For one row of `new`, narrow `train` down a key at a time, and stop before it gets smaller
        than `least`.
    learns_from_both: train.dropna => pd.concat([train, new]).dropna
        The medians come from `train` alone. Using the values of `new` is leakage.
    wants_one_more: < least => <= least
        A group with exactly `least` values is large enough.
    drops_first_key: in keys => in keys[::-1]
        When a group is too small, give up the last key, and not the first.
    matches_gaps: group[key] == new.loc[label, key] => group[key].isin([new.loc[label, key]])
        Two gaps in a key were taken as a match. A gap matches nothing.
    gives_up_every_key: break => group = train; break
        A small group falls straight back on all of `train` here. Give up one key at a time.
    counts_rows: train.dropna(subset=column) => train
        Rows with a gap in `column` count towards your `least`. Only known values do.
""")


@FILL_BY_GROUP.also_right
def by_merging(
    train: pd.DataFrame, new: pd.DataFrame, column: str, keys: list[str], least: int
) -> list[float]:
    filled: np.ndarray = new[column].to_numpy()
    for depth in range(len(keys), 0, -1):
        summary = train.groupby(keys[:depth])[column].agg(["median", "count"]).reset_index()
        found = new.merge(summary[summary["count"] >= least], on=keys[:depth], how="left")
        filled = np.where(np.isnan(filled), found["median"], filled)
    return np.where(np.isnan(filled), train[column].median(), filled).tolist()


@draw.retrying
def readings_and_limit(rng: Generator, size: int) -> Arguments:
    """Times are whole or half hours, so a span of exactly `longest` is exact in floats too.
    One span is just that long, and from size 2 another is longer."""
    hours = rng.choice([1, 2, 3] if size <= 4 else [0.5, 1, 1, 2.5, 24], 4 + size).cumsum()
    gaps = rng.random(len(hours)) < 0.4
    gaps[[0, -1]] = size % 3 == 0, size % 4 == 2
    lengths = np.unique(np.diff(hours[~gaps])[np.diff(np.flatnonzero(~gaps)) > 1])
    draw.assume(len(lengths) >= min(size, 2))
    times = pd.Timestamp("2013-01-31 18:00") + pd.to_timedelta(hours, unit="h")
    longest = lengths[-1] - 0.5 if size % 4 == 3 else lengths[max(0, len(lengths) - 2)]
    return pd.Series(np.where(gaps, np.nan, numbers(rng, size, gaps.shape)), times), float(longest)


BRIDGE_GAPS = Exercise("bridge_gaps", readings_and_limit, Column(), points=3)
BRIDGE_GAPS.feedback("""
    hint: For a gap at time t, split `readings.dropna()` into those before t and those after it.
    hint: Divide a difference of times by `pd.Timedelta(hours=1)` to get hours.
    hint: If t is a share w of the way from one reading to the next, so is its value.
    goes_by_row: share = => row = readings.index.sort_values().get_loc; share =
    and: (time - start) / (end - start) => (row(time) - row(start)) / (row(end) - row(start))
        You spaced the values evenly by row. The times are uneven, so go by time.
    stops_short: <= pd.Timedelta => < pd.Timedelta
        Known readings that are exactly `longest` hours apart are close enough.
    runs_off_the_end: return filled => filled[filled.index > last] = known.get(last); return filled
    and: known, filled = => last = readings.dropna().index.max(); known, filled =
        A gap at the end has no reading after it, so it stays a gap.
    halfway: (time - start) / (end - start) => 0.5
        Each gap gets the mean of its two readings. On a line, the nearer in time counts for more.
    reach_from_the_gap: end - start <= => pd.Series([end - time, time - start]).max(skipna=False) <=
        You measure from the gap to each reading. `longest` limits the span between the readings.
""")


@BRIDGE_GAPS.edge_case("readings out of order", points=0.5)
def shuffled(rng: Generator, size: int) -> tuple[pd.Series, float]:
    readings, longest = readings_and_limit(rng, size)
    return readings.iloc[rng.permutation(len(readings))], longest


@BRIDGE_GAPS.edge_case("one known reading, or none", points=0.5)
def too_few_known(rng: Generator, size: int) -> tuple[pd.Series, float]:
    readings, longest = readings_and_limit(rng, size)
    return readings.where(readings.notna().cumsum() <= size % 2), longest


@BRIDGE_GAPS.mistake("The row above is not always the reading before. Sort by time first.")
def trusts_the_order(readings: pd.Series, longest: float) -> pd.Series:
    known_at = readings.index.to_series().where(readings.notna())
    hours = (known_at.bfill() - known_at.ffill()).dt.total_seconds() / 3600
    return readings.interpolate("time").where(hours <= longest)


@BRIDGE_GAPS.also_right
def by_interpolating(readings: pd.Series, longest: float) -> pd.Series:
    return trusts_the_order(readings.sort_index(), longest)


def linked_entries(rng: Generator, rows: int, columns: int, staircase: bool) -> np.ndarray:
    """Just enough known entries to link every row and column. A staircase is one long chain."""
    known = np.zeros((rows, columns), dtype=bool)
    known[0, 0] = True
    for t in range(1, max(rows, columns)):
        if t < rows:
            known[t, min(t, columns) - 1 if staircase else rng.integers(min(t, columns))] = True
        if t < columns:
            known[min(t, rows - 1) if staircase else rng.integers(min(t + 1, rows)), t] = True
    return known


def product_table(rng: Generator, size: int, known: np.ndarray) -> tuple[FloatArray]:
    factors = [1, 2, 3, 4, 5] if size <= 2 else [-3, -2, -0.5, 0.25, 1, 1.5, 4, 7]
    u, v = (rng.choice(factors, count).astype(float) for count in known.shape)
    v[1] = -v[0] if size == 7 else v[1]  # The first two columns cancel.
    return (rng.permutation(rng.permutation(np.where(known, np.outer(u, v), np.nan)), axis=1),)


def one_piece(rng: Generator, size: int) -> tuple[FloatArray]:
    rows = 12 if size == 12 else 2 + size // 2  # Two sweeps do not reach along so long a chain.
    known = linked_entries(rng, rows, rows + (0, 0, 1, -1)[size % 4], staircase=size % 3 == 0)
    if size == 7:  # The last row has only the two entries that cancel.
        known[:, :2], known[-1, 2:] = True, False
    if size == 10:
        known |= rng.random(known.shape) < 0.3
    return product_table(rng, size, known)


RANK_ONE = Exercise("complete_rank_one", one_piece, Numbers(), points=3)
RANK_ONE.feedback("""
    hint: Take two rows and two columns. If three corners of that rectangle are known, what is the
        fourth?
    hint: An entry that you have worked out is as good as a known one. Go on until nothing changes.
    hint: Or set one row's u to 1. Its entries give some of the v, those give more of the u, and so
        on. Rows that this never reaches need a start of their own, and cannot be mixed with it.
    looks_once: ~np.isnan(filled[:, j]) => ~np.isnan(X[:, j])
    and: filled[rows] / filled[rows, j, None] => X[rows] / X[rows, j, None]
    and: np.outer(filled[rows, j], pattern) => np.fmax(filled[rows], np.outer(X[rows, j], pattern))
        You stopped too soon. The entries that you worked out can settle further gaps.
    starts_once: return filled => return np.where(np.isnan(filled[0]), X, filled)
        You filled only what is linked to the first row. Other rows may be linked among themselves.
""")


@RANK_ONE.edge_case("gaps that cannot be worked out", points=1)
def two_pieces(rng: Generator, size: int) -> tuple[FloatArray]:
    """At even sizes there is also an empty row and an empty column."""
    first, second = 1 + size, 2 + size // 3
    known = np.zeros((first + second + 1 - size % 2,) * 2, dtype=bool)
    known[:first, :first] = linked_entries(rng, first, first, staircase=True)
    known[-second:, -second:] = linked_entries(rng, second, second, staircase=True)
    return product_table(rng, size, known)


@RANK_ONE.mistake(
    "You filled gaps between rows and columns that no chain of known entries links. "
    "Any value would fit there, so they stay NaN."
)
def joins_the_pieces(X: FloatArray) -> FloatArray:
    u, v = np.full(len(X), np.nan), np.full(X.shape[1], np.nan)
    for start in range(len(X)):
        u[start] = np.nan_to_num(u[start], nan=1)
        for _ in X:
            v = np.fmax.reduce(X / u[:, None], axis=0)
            u = np.fmax(u, np.fmax.reduce(X / v, axis=1))
    return np.outer(u, v)


@RANK_ONE.also_right
def by_rectangles(X: FloatArray) -> FloatArray:
    for _ in range(sum(X.shape)):  # A gap is the fourth corner of a known rectangle.
        for i, j in np.argwhere(np.isnan(X := X.copy())):
            X[i, j] = np.fmax.reduce(np.outer(X[:, j], X[i]) / X, axis=None)
    return X
