"""The exercises of lab 07. A solution is shown as it stands, so it needs only `np` and `pd`."""

import numpy as np
import pandas as pd

from autograder.checks import Exercise, Lookup, Numbers, RowSet, draw

Arrays = tuple[np.ndarray, ...]
_SIZES = pd.CategoricalDtype(["tiny", "small", "medium", "large", "huge"], ordered=True)


def _levels(rng: np.random.Generator, size: int, gap: bool = False) -> tuple[pd.Series]:
    """One of the two outer levels is never used."""
    codes = np.r_[0, 1, 3, rng.integers(0, 4, size // 2)] + rng.integers(2)
    codes = rng.permutation(np.r_[codes, -1] if gap else codes)
    index = rng.permutation(len(codes)) + 10
    return (pd.Series(pd.Categorical.from_codes(codes, dtype=_SIZES), index=index),)


def _differences_and_weights(rng: np.random.Generator, size: int) -> Arrays:
    differences = rng.integers(0, 5, (2 + size // 2, 3 + size // 4)) / 4
    differences[0, rng.integers(3)] = np.nan
    return differences, rng.permutation(differences.shape[1]) + 1.0


def _nothing_shared(rng: np.random.Generator, size: int) -> Arrays:
    differences, weights = _differences_and_weights(rng, size)
    differences[-1] = np.nan
    return differences, weights


def _typed_table(rng: np.random.Generator, size: int) -> tuple[pd.DataFrame]:
    columns = {
        "seats": rng.integers(50, 300, 2),
        "size": pd.Categorical.from_codes(rng.integers(0, 5, 2), dtype=_SIZES),
        "origin": pd.Categorical(rng.choice(["EWR", "JFK"], 2)),
        "rain": rng.random(2) < 0.5,
        "carrier": rng.choice(["AA", "UA"], 2),
        "delay": [np.nan, float(rng.integers(60))],
        "engines": pd.array([2, None], dtype="Int64"),
    }
    names = rng.permutation(list(columns)[: 2 + size]).tolist()
    return (pd.DataFrame(columns, index=[7, 3])[names],)


def _clustered_distances(rng: np.random.Generator, size: int) -> Arrays:
    """Each cluster has three rows or more, and one clear medoid."""
    k = 2 + size // 6
    labels = rng.permutation(np.arange(3 * k + size // 2) % k)
    upper = np.triu(rng.integers(1, 20, (len(labels),) * 2), k=1) / 20
    D = upper + upper.T
    totals = [np.sort(D[labels == j][:, labels == j].sum(axis=1)) for j in range(k)]
    draw.assume(all(total[1] - total[0] > 0.01 for total in totals))
    return D, labels


# Exercise 1


def ordinal_differences(column: pd.Series) -> np.ndarray:
    codes = np.where(column.isna(), np.nan, column.cat.codes)
    return np.abs(codes[:, None] - codes) / (np.nanmax(codes) - np.nanmin(codes))


ORDINAL_DIFFERENCES = Exercise(ordinal_differences, _levels, Numbers(), banned=["course_lib.gower"])
ORDINAL_DIFFERENCES.edge_case("a gap", lambda rng, size: _levels(rng, size, gap=True))
ORDINAL_DIFFERENCES.feedback("""
    hint: `column.cat.codes` numbers the levels in their order, but gives −1 for a gap.
    hint: Make an array with NaN for the gaps. `codes[:, None] - codes` then has every difference.
    spans_every_level: np.nanmax(codes) - np.nanmin(codes) => len(column.cat.categories) - 1
        Divide by the range of the codes that occur, not of all the levels.
    reads_a_gap_as_a_level: np.nan => -1
        A gap has the code −1, so it became a level below all the others.
    sorts_the_names: column.cat => column.astype("str").astype("category").cat
        Your codes follow the alphabet. Use the column's own: `cat.codes`.
""")


@ORDINAL_DIFFERENCES.also_right
def by_looking_up(column: pd.Series) -> list[list[float]]:
    place = {level: i for i, level in enumerate(column.cat.categories) if level in set(column)}
    width = max(place.values()) - min(place.values())
    codes = [place.get(level, np.nan) for level in column]
    return [[abs(a - b) / width for b in codes] for a in codes]


# Exercise 2


def combine(differences: np.ndarray, weights: np.ndarray) -> np.ndarray:
    counted = ~np.isnan(differences) @ weights
    return np.nansum(differences * weights, axis=1) / np.where(counted > 0, counted, np.nan)


COMBINE = Exercise(combine, _differences_and_weights, Numbers())
COMBINE.edge_case("a pair with nothing to compare", _nothing_shared)
COMBINE.feedback("""
    hint: The top of the fraction is `np.nansum(differences * weights, axis=1)`.
    hint: The bottom differs from pair to pair: it adds the weights where the difference is known.
    divides_by_every_weight: ~np.isnan(differences) @ weights => weights.sum()
        You divided by all the weights, so a gap counts as a perfect match.
    divides_by_the_count: @ weights => @ np.ones(len(weights))
        You divided by the number of known columns. Divide by the sum of their weights.
    strangers_are_twins: np.nan => 1
        With nothing to compare, the distance is NaN. A 0 would say that they are twins.
""")


@COMBINE.also_right
def by_masking(differences: np.ndarray, weights: np.ndarray) -> np.ndarray:
    means = np.ma.average(np.ma.masked_invalid(differences), axis=1, weights=weights)
    return np.ma.filled(means, np.nan)


# Exercise 3


def find_kinds(table: pd.DataFrame) -> dict:
    kinds = {}
    for name, dtype in table.dtypes.items():
        if isinstance(dtype, pd.CategoricalDtype) and dtype.ordered:
            kinds[name] = "ordinal"
        elif pd.api.types.is_numeric_dtype(dtype) and not pd.api.types.is_bool_dtype(dtype):
            kinds[name] = "numeric"
        else:
            kinds[name] = "nominal"
    return kinds


FIND_KINDS = Exercise(find_kinds, _typed_table, Lookup(), banned=["course_lib.gower"])
FIND_KINDS.feedback("""
    hint: `table.dtypes` has each column's type. A `pd.CategoricalDtype` has `.ordered`.
    hint: `pd.api.types.is_numeric_dtype` is true of booleans too, so ask `is_bool_dtype` as well.
    orders_every_categorical: and dtype.ordered =>
        Not every categorical has an order. Look at `dtype.ordered`.
    counts_booleans: and not pd.api.types.is_bool_dtype(dtype) =>
        pandas counts True and False as numeric. Here they are two names.
    misses_nullable_numbers: pd.api.types.is_numeric_dtype(dtype) => dtype in ("int64", "float64")
        Numbers come in more types than `int64` and `float64`. Use `pd.api.types.is_numeric_dtype`.
""")


@FIND_KINDS.also_right
def by_selecting(table: pd.DataFrame) -> pd.Series:
    kinds = pd.Series("nominal", index=table.columns)
    kinds[table.select_dtypes("number").columns] = "numeric"
    return kinds.mask([getattr(dtype, "ordered", False) for dtype in table.dtypes], "ordinal")


# Exercise 4


def find_medoids(D: np.ndarray, labels: np.ndarray) -> list:
    medoids = []
    for j in np.unique(labels):
        members = np.flatnonzero(labels == j)
        medoids.append(members[D[members][:, members].sum(axis=1).argmin()])
    return medoids


FIND_MEDOIDS = Exercise(find_medoids, _clustered_distances, RowSet())
FIND_MEDOIDS.feedback("""
    hint: `members = np.flatnonzero(labels == j)` lists a cluster's rows, and `D[members][:,
        members]` holds the distances among them.
    hint: `argmin` gives a place in `members`, and not a row of `D`.
    numbers_within_the_cluster: append(members[ => append(
    and: argmin()] => argmin()
        These are places within each cluster. Turn them back into rows of `D`.
    adds_every_row: [:, members] =>
        You added the distances to every row. Only the cluster's own rows count.
""")


@FIND_MEDOIDS.also_right
def by_masked_totals(D: np.ndarray, labels: np.ndarray) -> np.ndarray:
    totals = (D * (labels[:, None] == labels)).sum(axis=1)
    return pd.Series(totals).groupby(labels).idxmin().to_numpy()


# Exercise 5


def influence(differences: np.ndarray, weights: np.ndarray) -> np.ndarray:
    parts = differences * weights / weights.sum()
    D = parts.sum(axis=1)
    return (D - D.mean()) @ (parts - parts.mean(axis=0)) / (len(D) * D.var())


def _varied_differences(rng: np.random.Generator, size: int) -> Arrays:
    """The distances are not all equal."""
    differences = rng.integers(0, 5, (3 + size // 2, 2 + size // 4)) / 4
    weights = rng.permutation(differences.shape[1]) + 1.0
    draw.assume(np.ptp(differences @ weights))
    return differences, weights


INFLUENCE = Exercise(influence, _varied_differences, Numbers())
INFLUENCE.feedback("""
    hint: `differences * weights / weights.sum()` has each column's part. Its rows add up to D.
    hint: `np.cov(part, D)[0, 1]` is one covariance. Together they add up to the variance of D.
    shares_the_mean: (D - D.mean()) @ (parts - parts.mean(axis=0)) => parts.mean(axis=0)
    and: (len(D) * D.var()) => D.mean()
        These are shares of the mean of D. A column that never varies decides nothing.
    shares_own_variances: (D - D.mean()) @ (parts - parts.mean(axis=0)) => parts.var(axis=0)
    and: (len(D) * D.var()) => parts.var(axis=0).sum()
        These are the parts' own variances. Take each part's covariance with D.
    forgets_the_weights: * weights / weights.sum() =>
        The weights are missing. Multiply each column by its weight first.
    mixes_the_divisors: len(D) => (len(D) - 1)
        `np.cov` divides by n − 1, and `var` by n. Use the same for both.
""")


@INFLUENCE.also_right
def from_the_covariance_matrix(differences: np.ndarray, weights: np.ndarray) -> np.ndarray:
    S = np.cov((differences * weights).T)
    return S.sum(axis=0) / S.sum()


EXERCISES = [ORDINAL_DIFFERENCES, COMBINE, FIND_KINDS, FIND_MEDOIDS, INFLUENCE]
