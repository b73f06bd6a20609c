"""The exercises of lab 06. A solution is shown as it stands, so it needs only `np` and `pd`."""

import statistics
from typing import TypeAlias

import numpy as np
import pandas as pd

from autograder.checks import Exercise, Numbers, Table, Together, draw

Frame: TypeAlias = pd.DataFrame
Arrays = tuple[np.ndarray, ...]


def _train_and_new(rng: np.random.Generator, size: int, tie: bool = False) -> tuple[Frame, Frame]:
    """The first row of each is all gaps."""
    origins = rng.permutation(["EWR", "JFK", "LGA"])
    votes = np.repeat(origins, [2 + size // 3, (2 if tie else 1) + size // 3, 1])

    def table(origin: np.ndarray) -> Frame:
        index = rng.permutation(len(origin) + 1) + 10
        seats = 10.0 * rng.integers(2, 40, len(origin))
        return Frame({"seats": [np.nan, *seats], "origin": [None, *origin]}, index=index)

    return table(rng.permutation(votes)), table(np.repeat(origins[2], 1 + size // 3))


def _estimates_and_variances(rng: np.random.Generator, size: int) -> Arrays:
    count = 2 + size // 2
    return rng.choice(20, count, replace=False) + 50.0, rng.integers(1, 9, count).astype(float)


@draw.retrying
def _table_and_rank(rng: np.random.Generator, size: int) -> tuple[np.ndarray, int]:
    """The last layer kept is clearly larger than the first one dropped."""
    short, rank = 2 + size // 3, 1 + size // 5
    X = rng.integers(-4, 10, rng.permutation([short, short + size % 3])).astype(float)
    values = np.linalg.svd(X, compute_uv=False)
    draw.assume(values[rank - 1] > values[rank] + 0.1)
    return X, rank


def _truth_and_guesses(rng: np.random.Generator, size: int) -> Arrays:
    shape = (2 + size // 2, 2 + size // 4)
    truth = rng.integers(0, 10, shape).astype(float)
    hidden = rng.permutation(truth.size).reshape(shape) < truth.size // 2
    return truth, np.where(hidden, np.nan, truth), truth + hidden * rng.integers(-4, 5, shape)


# Exercise 1


def fill_simply(train: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    fills = {}
    for name, column in train.items():
        is_number = pd.api.types.is_numeric_dtype(column)
        fills[name] = column.median() if is_number else column.mode().min()
    return new.fillna(fills)


FILL_SIMPLY = Exercise(fill_simply, _train_and_new, Table(), banned=["sklearn", "feature_engine"])
FILL_SIMPLY.edge_case("two modes", lambda rng, size: _train_and_new(rng, size, tie=True))
FILL_SIMPLY.feedback("""
    hint: `new.fillna` takes a dict with a value for each column.
    hint: `pd.api.types.is_numeric_dtype(column)` tells numbers from text. `column.mode()` lists all
        the modes, in order.
    learns_from_new: train.items() => new.items()
        You learned the fills from `new`. They must come from `train`.
    uses_the_mean: median => mean
        That is the mean, which a few large values drag upwards. Use the median.
    fills_with_a_series: .min() =>
        The text still has its gaps. `mode()` returns a Series, which `fillna` matches by row. Take
        one value from it.
""")


@FILL_SIMPLY.also_right
def by_statistics(train: Frame, new: Frame) -> Frame:
    seats = statistics.median(train["seats"].dropna())
    origin = min(statistics.multimode(train["origin"].dropna()))
    return new.fillna({"seats": seats, "origin": origin})


# Exercise 2


def pool(estimates: np.ndarray, variances: np.ndarray) -> tuple[float, float]:
    m = len(estimates)
    return estimates.mean(), variances.mean() + (1 + 1 / m) * estimates.var(ddof=1)


POOL = Exercise(pool, _estimates_and_variances, Together(estimate=Numbers(), variance=Numbers()))
POOL.feedback("""
    hint: W is the mean of `variances`, and B is the variance of `estimates`.
    hint: `np.var` divides by m unless you pass `ddof=1`.
    trusts_the_guesses: + (1 + 1 / m) * estimates.var(ddof=1) =>
        That is W alone, which treats the guesses as facts. Add their disagreement, B.
    divides_by_m: ddof=1 =>
        B divides by m − 1, and `np.var` divides by m. Pass `ddof=1`.
    omits_the_factor: (1 + 1 / m) * =>
        B needs its factor 1 + 1/m, because the mean of m draws is itself uncertain.
""")


@POOL.also_right
def by_sums(estimates: np.ndarray, variances: np.ndarray) -> tuple[float, float]:
    m, centre = len(estimates), statistics.fmean(estimates)
    return centre, (sum(variances) + (m + 1) * sum((estimates - centre) ** 2) / (m - 1)) / m


# Exercise 3


def keep_layers(X: np.ndarray, rank: int) -> np.ndarray:
    U, values, Vt = np.linalg.svd(X, full_matrices=False)
    return (U[:, :rank] * values[:rank]) @ Vt[:rank]


KEEP_LAYERS = Exercise(keep_layers, _table_and_rank, Numbers())
KEEP_LAYERS.feedback("""
    hint: `U, values, Vt = np.linalg.svd(X, full_matrices=False)` gives the largest layer first.
    hint: Layer k is `values[k] * np.outer(U[:, k], Vt[k])`: a column of `U`, and a row of `Vt`.
    omits_the_values: * values[:rank] =>
        Each layer must be multiplied by its singular value.
    keeps_the_smallest: return => U, values, Vt = U[:, ::-1], values[::-1], Vt[::-1]; return
        You kept the smallest layers. Unlike `eigh`, `svd` puts the largest first.
    transposes_twice: , full_matrices=False =>
    and: Vt[:rank] => Vt.T[:rank]
        `svd` returns V already transposed, so the vectors v are its rows.
""")


@KEEP_LAYERS.also_right
def by_projecting(X: np.ndarray, rank: int) -> np.ndarray:
    V = np.linalg.eigh(X.T @ X)[1][:, -rank:]
    return X @ V @ V.T


# Exercise 4


def refill(X: np.ndarray, guess: np.ndarray, rank: int) -> np.ndarray:
    gaps = np.isnan(X)
    U, values, Vt = np.linalg.svd(np.where(gaps, guess, X), full_matrices=False)
    return np.where(gaps, (U[:, :rank] * values[:rank]) @ Vt[:rank], X)


def _gaps_and_guess(rng: np.random.Generator, size: int) -> tuple[np.ndarray, np.ndarray, int]:
    filled, rank = _table_and_rank(rng, size)
    gaps = rng.permutation(filled.size).reshape(filled.shape) < filled.size // 4
    return np.where(gaps, np.nan, filled), filled + ~gaps * rng.integers(1, 4, gaps.shape), rank


REFILL = Exercise(refill, _gaps_and_guess, Numbers(), banned=["course_lib.completion"])
REFILL.feedback("""
    hint: `np.where(np.isnan(X), guess, X)` takes the gaps from `guess`, and the rest from `X`.
    hint: You need that twice: before keeping the layers, as in exercise 3, and again afterwards.
    changes_the_known: return np.where(gaps, => return np.where(True,
        These are the layers themselves. Put the known entries of X back.
    ignores_the_known: np.where(gaps, guess, X) => guess
        You took the SVD of `guess` alone. Use it only where X has a gap.
    starts_from_zero: gaps, guess => gaps, 0
        You filled the gaps with 0 before the SVD. Fill them from `guess`.
""")


@REFILL.also_right
def by_assigning(X: np.ndarray, guess: np.ndarray, rank: int) -> np.ndarray:
    filled, gaps = X.copy(), np.isnan(X)
    filled[gaps] = guess[gaps]
    filled[gaps] = by_projecting(filled, rank)[gaps]
    return filled


# Exercise 5


def hidden_error(truth: np.ndarray, masked: np.ndarray, filled: np.ndarray) -> float:
    hidden = np.isnan(masked) & ~np.isnan(truth)
    return np.sqrt(np.mean((filled - truth)[hidden] ** 2))


def _truth_with_gaps(rng: np.random.Generator, size: int) -> Arrays:
    truth, masked, filled = _truth_and_guesses(rng, size)
    truth[tuple(np.argwhere(np.isnan(masked))[0])] = np.nan
    return truth, masked, filled


HIDDEN_ERROR = Exercise(hidden_error, _truth_and_guesses, Numbers())
HIDDEN_ERROR.edge_case("the truth has gaps of its own", _truth_with_gaps)
HIDDEN_ERROR.feedback("""
    hint: The entries that count are NaN in `masked`, and not NaN in `truth`.
    hint: Index `filled - truth` with that table of True and False. Square, take the mean, and then
        the root.
    counts_every_entry: np.isnan(masked) & =>
        You averaged over every entry. Those that were never hidden are right for free, and flatter
        the method.
    omits_the_root: np.sqrt =>
        That is the mean squared error. Take its square root.
    scores_real_gaps: & ~np.isnan(truth) =>
        Where `truth` has a gap too, there is nothing to compare with. Skip it.
""")


@HIDDEN_ERROR.also_right
def entry_by_entry(truth: np.ndarray, masked: np.ndarray, filled: np.ndarray) -> float:
    entries = zip(truth.flat, masked.flat, filled.flat, strict=True)
    return statistics.fmean((f - t) ** 2 for t, m, f in entries if t == t and m != m) ** 0.5


EXERCISES = [FILL_SIMPLY, POOL, KEEP_LAYERS, REFILL, HIDDEN_ERROR]
