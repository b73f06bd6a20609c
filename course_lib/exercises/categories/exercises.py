"""The exercises of lab 02. A solution is shown as it stands, so it needs only `np` and `pd`."""

from collections import Counter

import numpy as np
import pandas as pd

from autograder.checks import Column, Exercise, Numbers

Columns = tuple[pd.Series, pd.Series]
_AIRPORTS = ["ATL", "BOS", "DEN", "LAX", "MIA", "ORD", "SEA"]


def _shuffled(rng: np.random.Generator, values: list[str]) -> pd.Series:
    return pd.Series(rng.permutation(values), index=rng.choice(99, len(values), replace=False))


def _old_and_new(rng: np.random.Generator, size: int) -> Columns:
    """No two levels are equally common, and one new value is unseen."""
    unseen, *seen = rng.permutation(_AIRPORTS)[: 3 + size // 3].tolist()
    train = [level for count, level in enumerate(seen, start=1) for _ in range(count)]
    return _shuffled(rng, train), _shuffled(rng, [*seen, unseen, *[seen[0]] * (size // 2)])


def _old_new_and_k(rng: np.random.Generator, size: int) -> tuple[pd.Series, pd.Series, int]:
    return (*_old_and_new(rng, size), int(rng.integers(1, 2 + size // 2)))


def _one_hot_table(rng: np.random.Generator, size: int) -> tuple[pd.DataFrame]:
    train, values = _old_and_new(rng, size)
    return (pd.DataFrame({level: (values == level).astype(float) for level in train.unique()}),)


def _fit(rng: np.random.Generator, size: int) -> tuple[float, np.ndarray]:
    return float(rng.integers(100, 200)), rng.integers(-30, 30, 1 + size // 2).astype(float)


def _levels_and_target(rng: np.random.Generator, size: int) -> Columns:
    train, _ = _old_and_new(rng, size)
    return train, pd.Series(10.0 * rng.choice(40, len(train), replace=False), train.index)


def _levels_and_codes(rng: np.random.Generator, size: int) -> Columns:
    sizes = np.arange(2, 4 + size // 4)
    train = _shuffled(rng, np.repeat(rng.permutation(_AIRPORTS)[: len(sizes)], sizes).tolist())
    target = pd.Series(12.0 * rng.choice(40, len(train), replace=False), train.index)
    return train, leave_one_out(train, target)


# Exercise 1


def keep_commonest(train: pd.Series, values: pd.Series, k: int) -> pd.Series:
    commonest = train.value_counts().head(k).index
    return values.where(values.isin(commonest), "Rare")


KEEP_COMMONEST = Exercise(keep_commonest, _old_new_and_k, Column())
KEEP_COMMONEST.feedback("""
    hint: `train.value_counts()` has the levels as its index, with the commonest first.
    hint: `values.where(keep, "Rare")` keeps the rows where `keep` is True. `isin` can make `keep`.
    ranks_the_new_rows: train.value_counts => values.value_counts
        These are the commonest of `values`. Learn the levels from `train`.
    lists_the_rare: values.isin(commonest) => values.isin(commonest) | ~values.isin(train)
        An unseen value got through, because it is on no list of rare levels. List those to keep.
""")


@KEEP_COMMONEST.also_right
def by_counter(train: pd.Series, values: pd.Series, k: int) -> list[str]:
    kept = dict(Counter(train).most_common(k))
    return [value if value in kept else "Rare" for value in values]


# Exercise 2


def decode(table: pd.DataFrame) -> pd.Series:
    return table.idxmax(axis=1).where(table.sum(axis=1) == 1, "Unseen")


DECODE = Exercise(decode, _one_hot_table, Column())
DECODE.feedback("""
    hint: `table.idxmax(axis=1)` names the column that holds each row's largest entry.
    hint: A row of zeros has a largest entry too. Find those rows by their sums.
    zeros_are_the_first: .where(table.sum(axis=1) == 1, "Unseen") =>
        A row of zeros was taken for the first column's level. It should be "Unseen".
    drops_the_zeros: , "Unseen") => ).dropna()
        The rows of zeros have gone. Give one value for every row.
""")


@DECODE.also_right
def row_by_row(table: pd.DataFrame) -> list[str]:
    return [next(iter(table.columns[row == 1]), "Unseen") for row in table.to_numpy()]


# Exercise 3


def level_means(intercept: float, weights: np.ndarray) -> np.ndarray:
    return intercept + np.append(weights, -weights.sum())


LEVEL_MEANS = Exercise(level_means, _fit, Numbers())
LEVEL_MEANS.feedback("""
    hint: Each level but the last has a single 1 in its row, which picks out one weight.
    hint: The last level's row is all −1. What is its inner product with the weights?
    leaves_out_the_last: np.append(weights, -weights.sum()) => weights
        The last level is missing. It has no column, but it does have a mean.
    last_is_the_reference: -weights.sum() => 0
        The last level got the bare intercept. Its row is all −1, and not all 0.
""")


@LEVEL_MEANS.also_right
def by_the_coding_matrix(intercept: float, weights: np.ndarray) -> np.ndarray:
    return np.vstack([np.eye(len(weights)), -np.ones(len(weights))]) @ weights + intercept


# Exercise 4


def share_encode(train: pd.Series, values: pd.Series) -> pd.Series:
    return values.map(train.value_counts() / len(train)).fillna(0)


SHARE_ENCODE = Exercise(share_encode, _old_and_new, Column())
SHARE_ENCODE.feedback("""
    hint: Make a Series of shares with the levels as its index, and look them up by `values.map`.
    hint: `map` gives NaN for a value that it cannot find.
    counts_the_new_rows: train.value_counts() / len(train) => values.value_counts(normalize=True)
        These are shares of `values`, so a row's code depends on the rows beside it. Use `train`.
    unseen_is_a_gap: .fillna(0) =>
        An unseen value became NaN. Its share of the training rows is 0.
""")


@SHARE_ENCODE.also_right
def by_comparing(train: pd.Series, values: pd.Series) -> list[float]:
    return [(train == value).mean() for value in values]


# Exercise 5


def leave_one_out(train: pd.Series, target: pd.Series) -> pd.Series:
    groups = target.groupby(train)
    others = groups.transform("size") - 1
    codes = (groups.transform("sum") - target) / others
    return codes.where(others > 0, (target.sum() - target) / (len(target) - 1))


LEAVE_ONE_OUT = Exercise(leave_one_out, _levels_and_target, Column())
LEAVE_ONE_OUT.feedback("""
    hint: `target.groupby(train).transform("sum")` gives each row its level's sum, and "size" its
        count. Take the row itself out of both.
    hint: A row alone in its level gives 0 / 0. Replace that by the mean of all the other rows.
    keeps_its_own_target: ("size") - 1 => ("size")
    and: ("sum") - target => ("sum")
        Each code includes the row's own target. Subtract it from the level's sum.
    own_target_in_the_prior: (target.sum() - target) / (len(target) - 1) => target.mean()
        A row alone in its level got the mean of all the targets, its own too. Leave that one out.
    divides_by_zero: (target.sum() - target) / (len(target) - 1) => np.nan
        A row alone in its level got 0 / 0. Give it the mean of all the others.
""")


@LEAVE_ONE_OUT.also_right
def by_dropping_each_row(train: pd.Series, target: pd.Series) -> list[float]:
    codes = []
    for row, level in train.items():
        rest, alike = target.drop(row), train.drop(row) == level
        codes.append(rest[alike].mean() if alike.any() else rest.mean())
    return codes


# Exercise 6


def read_back(train: pd.Series, codes: pd.Series) -> pd.Series:
    groups = codes.groupby(train)
    total = groups.transform("sum")  # a level's codes add up to the sum of its targets
    return total - (groups.transform("size") - 1) * codes


READ_BACK = Exercise(read_back, _levels_and_codes, Column())
READ_BACK.feedback("""
    hint: Add up (S − y) / (n − 1) over a level's n rows. The top comes to nS − S.
    hint: So the codes add up to S. Now solve code = (S − y) / (n − 1) for y.
    counts_the_row_itself: - 1 =>
        A code is the mean of the n − 1 other rows. Multiply it by n − 1, not by n.
    pools_the_levels: groupby(train) => groupby(np.zeros(len(train)))
        You treated all rows as one level. Each level has its own sum and its own n.
    subtracts_the_bare_code: (groups.transform("size") - 1) * =>
        A code is a mean, and not a sum. Multiply it by n − 1 before you subtract it.
""")


@READ_BACK.also_right
def by_reflecting(train: pd.Series, codes: pd.Series) -> pd.Series:
    means = train.map(codes.groupby(train).mean())
    return means + (train.map(train.value_counts()) - 1) * (means - codes)


EXERCISES = [KEEP_COMMONEST, DECODE, LEVEL_MEANS, SHARE_ENCODE, LEAVE_ONE_OUT, READ_BACK]
