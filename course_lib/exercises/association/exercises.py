"""The exercises of lab 04. A solution is shown as it stands, so it needs only `np` and `pd`."""

import numpy as np
import pandas as pd

from autograder.checks import Exercise, Numbers, Values

Pairs = list[tuple[str, str, float]]


def _tied_values(rng: np.random.Generator, size: int) -> tuple[np.ndarray]:
    values = 10.0 * rng.integers(-2, 4 + size, 2 + size)
    return (rng.permutation(np.append(values, values[0])),)


def _matrix_and_threshold(rng: np.random.Generator, size: int) -> tuple[pd.DataFrame, float]:
    """The threshold is the size of one of the entries, and no pair is perfect."""
    names = list("wdtsha")[: 3 + size // 4]
    R = pd.DataFrame(rng.normal(size=(5, len(names))), columns=names).corr().round(2)
    R = R.where(np.eye(len(R), dtype=bool), R.clip(-0.99, 0.99))
    return R, float(np.sort(np.abs(R.to_numpy()[np.triu_indices(len(R), 1)]))[len(R) // 2])


def _with_a_copy(rng: np.random.Generator, size: int) -> tuple[pd.DataFrame, float]:
    R, threshold = _matrix_and_threshold(rng, size)
    names = [*R.columns, "copy"]
    order = [*range(len(R)), 0]
    return pd.DataFrame(R.to_numpy()[np.ix_(order, order)], names, names), threshold


def _counts(rng: np.random.Generator, size: int) -> tuple[np.ndarray]:
    return (rng.integers(1, 10, (2 + size // 5, 2 + size // 3)),)


def _counts_with_a_zero(rng: np.random.Generator, size: int) -> tuple[np.ndarray]:
    (counts,) = _counts(rng, size)
    counts[rng.integers(2), rng.integers(2)] = 0
    return (counts,)


def _two_windows(rng: np.random.Generator, size: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One sensor falls, another is always weak, and a third rises by more than the first falls."""
    names = rng.permutation(["fan", "pipe", "power", "roof", "temp", "vent"])[: 4 + size // 5]
    strengths = np.array([[40, 2, 12, 30, 35, 25], [28, 2, 42, 30, 35, 25]])[:, : len(names)]
    strengths += rng.integers(0, 4, strengths.shape)
    matrices = (strengths[:, None] + strengths[:, :, None]) / 100
    matrices[:, np.eye(len(names), dtype=bool)] = 1
    before, after = (
        pd.DataFrame(M, names, names).sort_index().sort_index(axis=1) for M in matrices
    )
    return before, after


# Exercise 1


def average_ranks(x: np.ndarray) -> np.ndarray:
    below = (x < x[:, None]).sum(axis=1)
    equal = (x == x[:, None]).sum(axis=1)
    return below + (equal + 1) / 2  # the middle of below + 1, ..., below + equal


AVERAGE_RANKS = Exercise(average_ranks, _tied_values, Numbers(), banned=["scipy", "pandas"])
AVERAGE_RANKS.feedback("""
    hint: For each value, count the values below it, and those equal to it.
    hint: With 2 below and 3 equal, the tied values take ranks 3, 4 and 5. What is their mean?
    breaks_ties: below + (equal + 1) / 2 => x.argsort(kind="stable").argsort() + 1
        Equal values got different ranks. They must share the average of them.
    takes_the_lowest: (equal + 1) / 2 => 1
        Tied values got the lowest of their ranks. Give them the average.
    counts_from_zero: equal + 1 => equal - 1
        Every rank is 1 too small. Ranks count from 1.
""")


@AVERAGE_RANKS.also_right
def by_searching(x: np.ndarray) -> np.ndarray:
    return (np.searchsorted(np.sort(x), x) + np.searchsorted(np.sort(x), x, "right") + 1) / 2


# Exercise 2


def strong_pairs(R: pd.DataFrame, threshold: float) -> list[tuple[str, str, float]]:
    pairs = []
    for i, first in enumerate(R.columns):
        for second in R.columns[i + 1 :]:
            if abs(R[first][second]) >= threshold:
                pairs.append((first, second, R[first][second]))
    return pairs


STRONG_PAIRS = Exercise(strong_pairs, _matrix_and_threshold, Values(ordered=False))
STRONG_PAIRS.edge_case("a perfect pair", _with_a_copy)
STRONG_PAIRS.feedback("""
    hint: Pair the column at position `i` only with those in `R.columns[i + 1:]`.
    hint: Test `abs(r)`, but put `r` itself in the tuple.
    filters_below_one: if abs => if 1 > abs
        A perfect pair is lost. Skip the diagonal by position, and not by value.
    misses_negatives: abs =>
        Strong negative correlations are missing. Compare `abs(r)`.
    drops_the_sign: second, R[first][second] => second, abs(R[first][second])
        The signs are lost. Filter on `abs(r)`, but return `r`.
    lists_both_ways: R.columns[i + 1 :] => R.columns.drop(first)
        Each pair is here twice. Take only the entries above the diagonal.
    leaves_out_the_threshold: >= => >
        A pair that is exactly at the threshold counts too. Use `>=`.
""")


@STRONG_PAIRS.also_right
def by_a_mask(R: pd.DataFrame, threshold: float) -> Pairs:
    places = np.argwhere(np.triu(R.abs() >= threshold, k=1))[::-1]
    return [(R.index[i], R.columns[j], R.to_numpy()[i, j]) for i, j in places]


# Exercise 3


def chi_squared(counts: np.ndarray) -> float:
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    return ((counts - expected) ** 2 / expected).sum()


CHI_SQUARED = Exercise(chi_squared, _counts, Numbers(), banned=["scipy"])
CHI_SQUARED.edge_case("an empty cell", _counts_with_a_zero)
CHI_SQUARED.feedback("""
    hint: The row totals are `counts.sum(axis=1)`, and the column totals `counts.sum(axis=0)`.
    hint: `np.outer` multiplies every row total by every column total. Divide by the grand total.
    divides_by_observed: / expected => / counts
        You divided by the observed counts. Divide by the expected ones.
    expects_equal_cells: return => expected = counts.mean(); return
        You expected equal counts in all cells. Use the row and column totals.
""")


def _products(counts: np.ndarray) -> np.ndarray:
    return counts.sum(axis=1, keepdims=True) * counts.sum(axis=0)


@CHI_SQUARED.also_right
def by_the_second_form(counts: np.ndarray) -> float:
    return counts.sum() * ((counts**2 / _products(counts)).sum() - 1)


# Exercise 4


def conditional_entropy(counts: np.ndarray) -> float:
    total = 0.0
    for column in counts.T:
        shares = column[column > 0] / column.sum()
        total += column.sum() * (shares * np.log2(1 / shares)).sum()
    return total / counts.sum()


CONDITIONAL_ENTROPY = Exercise(conditional_entropy, _counts, Numbers())
CONDITIONAL_ENTROPY.edge_case("an empty cell", _counts_with_a_zero)
CONDITIONAL_ENTROPY.feedback("""
    hint: Each column is one group. Divide it by its own sum, and take the entropy of those shares.
    hint: Leave out the zeros before you take logarithms. Weight each column by its sum.
    groups_by_row: counts.T => counts
        This is H(y | x). The groups are the columns, and not the rows.
    weighs_groups_alike: column.sum() * => counts.sum() / len(counts.T) *
        Every group got the same weight. A larger group counts for more.
    uses_natural_logs: log2 => log
        These are natural logarithms. For bits, use `np.log2`.
    takes_the_log_of_zero: column[column > 0] => column
        NumPy makes 0 × log 0 into NaN. Leave the empty cells out.
""")


def _bits(counts: np.ndarray) -> float:
    shares = counts[counts > 0] / counts.sum()
    return -shares @ np.log2(shares)


@CONDITIONAL_ENTROPY.also_right
def by_subtracting(counts: np.ndarray) -> float:
    return _bits(counts) - _bits(counts.sum(axis=0))


# Exercise 5


def suspect(before: pd.DataFrame, after: pd.DataFrame) -> str:
    falls = (before - after).sum() / (len(before) - 1)  # the diagonal adds 0
    return str(falls.idxmax())


SUSPECT = Exercise(suspect, _two_windows, Values())
SUSPECT.feedback("""
    hint: `before - after` holds each pair's fall. A sensor's pairs are its column.
    hint: `.mean()` averages each column, and `.idxmax()` names the largest of the results.
    takes_the_weakest: before - after => -after
        This sensor has the lowest NCCs, but they were low before too. Compare the two.
    takes_the_largest_change: (before - after) => abs(before - after)
        This sensor's NCCs rose. A fall is `before - after`, with its sign.
""")


@SUSPECT.also_right
def sensor_by_sensor(before: pd.DataFrame, after: pd.DataFrame) -> str:
    return min(before, key=lambda name: (after[name] - before[name]).drop(name).mean())


EXERCISES = [AVERAGE_RANKS, STRONG_PAIRS, CHI_SQUARED, CONDITIONAL_ENTROPY, SUSPECT]
