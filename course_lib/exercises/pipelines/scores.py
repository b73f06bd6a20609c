"""Lab 08's exercises on honest scores. A solution is shown as it stands."""

import numpy as np
import pandas as pd

from autograder.checks import Exercise, Numbers

Tables = tuple[pd.DataFrame, pd.DataFrame]


def _truth_and_predictions(rng: np.random.Generator, size: int) -> tuple[np.ndarray, ...]:
    """Class 0 is the commonest, and about a third of the predictions are wrong."""
    classes = 2 + size // 7
    truth = rng.permutation([*range(classes)] * (1 + size // 3) + [0] * (1 + size))
    wrong = rng.random(len(truth)) < 0.35
    return truth, np.where(wrong, (truth + 1) % classes, truth)


def _train_and_test(rng: np.random.Generator, size: int) -> Tables:
    """Both tables repeat a row that they share, and the last test row is in no way a twin."""

    def rows(count: int) -> pd.DataFrame:
        hours = rng.integers(6, 9, count).astype(float)
        return pd.DataFrame({"origin": rng.choice(["JFK", "LGA"], count), "hour": hours})

    train, test = rows(2 + size // 2), rows(3 + size // 3)
    train.iloc[1] = test.iloc[0] = test.iloc[1] = train.iloc[0]
    test.iloc[-1, 1] = 20.0
    return train.set_axis(train.index + 10), test.set_axis(test.index + 50)


def _twins_with_gaps(rng: np.random.Generator, size: int) -> Tables:
    train, test = _train_and_test(rng, size)
    train.iloc[0, 1] = test.iloc[0, 1] = np.nan
    return train, test


# Exercise 4


def balanced_accuracy(truth: np.ndarray, predicted: np.ndarray) -> float:
    recalls = [np.mean(predicted[truth == label] == label) for label in np.unique(truth)]
    return float(np.mean(recalls))


BALANCED_ACCURACY = Exercise(
    balanced_accuracy, _truth_and_predictions, Numbers(), banned=["sklearn"]
)
BALANCED_ACCURACY.feedback("""
    hint: `predicted[truth == label]` holds the predictions for the rows of one true class.
    hint: A class's recall is the share of those that equal `label`. Average over
        `np.unique(truth)`.
    plain_accuracy: np.mean(recalls) => np.mean(truth == predicted)
        This is plain accuracy, where the common class counts for most. Score each class first.
    groups_by_prediction: recalls = => truth, predicted = predicted, truth; recalls =
        The rows are grouped by their prediction. Group them by the truth.
    two_classes: np.unique(truth) => (0, 1)
        Only classes 0 and 1 are counted, and there may be more.
""")


@BALANCED_ACCURACY.also_right
def by_grouping(truth: np.ndarray, predicted: np.ndarray) -> float:
    return pd.Series(truth == predicted).groupby(truth).mean().mean()


# Exercise 6


def count_twins(train: pd.DataFrame, test: pd.DataFrame) -> int:
    # merge matches on all shared columns, and lets a gap match a gap.
    return len(test.merge(train.drop_duplicates()))


COUNT_TWINS = Exercise(count_twins, _train_and_test, Numbers())
COUNT_TWINS.edge_case("twins with a gap in the same place", _twins_with_gaps)
COUNT_TWINS.feedback("""
    hint: `test.merge(train)` has a row for each pair of equal rows, and lets gaps match.
    hint: A test row with two twins would be counted twice. Use `drop_duplicates` on one table.
    counts_pairs: .drop_duplicates() =>
        This counts pairs. A test row counts once, however many twins it has.
    counts_kinds: test.merge => test.drop_duplicates().merge
        Two equal test rows are both scored, so both count.
    gaps_never_match: test.merge => test.dropna().merge
        NaN is not equal to NaN, so `==` misses twins with gaps. `merge` finds them.
""")


@COUNT_TWINS.also_right
def row_by_row(train: pd.DataFrame, test: pd.DataFrame) -> int:
    seen = {str(row) for row in train.to_numpy().tolist()}
    return sum(str(row) in seen for row in test.to_numpy().tolist())
