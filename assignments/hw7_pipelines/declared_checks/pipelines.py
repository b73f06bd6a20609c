"""Three transformers, and how to judge a model that forecasts."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.random import Generator
from sklearn.base import BaseEstimator, TransformerMixin

from autograder.checks import Exercise, Together, Transformer, Values, draw
from course_lib.arrays import FloatArray, IntArray
from course_lib.transformers import ElapsedTime, RareLabelGrouper

Arguments = tuple[Any, ...]


def airports(rng: Generator, size: int) -> Arguments:
    """The shares are eighths, so one that equals `tol` does so exactly. At size 11 all are rare."""
    a, b, c, d, unseen = rng.permutation(["BOS", "LA", "LAX", "ORD", "SFO"]).tolist()
    gaps = [None] * (2 * (size % 2 == 0))
    train: dict[str, Any] = {"dest": [a, a, a, a, b, b, c, d, *gaps]}
    new: dict[str, Any] = {"dest": [a, b, c, unseen, None]}
    if size > 2:  # The same labels, frequent in one column and rare in the other.
        train["via"] = [c, c, c, d, d, d, a, b, *gaps]
        new["via"] = [c, d, a, a, b]
    settings = {
        "columns": ["via", "dest"] if size > 5 else ["dest"],
        "tol": 0.75 if size == 11 else (0.25, 0.25, 0.25, 0.3, 0.375, 0.125)[size % 6],
        "other": "Other" if size % 3 == 0 else "Rare",
    }
    return settings, draw.shuffled(rng, train), None, draw.shuffled(rng, new)


RARE = Exercise(RareLabelGrouper, airports, Transformer(), points=3)
RARE.feedback("""
    hint: In `fit`, `value_counts(normalize=True)` gives the shares, and leaves gaps out. Store each
        column's frequent labels in a new dict.
    hint: In `transform`, keep a value where it `isin` those labels or `isna()`.
    hint: A categorical refuses a label that it does not know. Use `astype(object)` first.
    CountsTheNewRows: labels.isin(frequent) => labels.map(labels.value_counts(True)).ge(self.tol)
        The shares are counted in the new rows. Count them in `fit`, and store the frequent labels.
    NeedsMoreThanTol: >= self.tol => > self.tol
        A label whose share is exactly `tol` is frequent. Use `>=`.
    CountsTheGaps: (normalize=True) => () / len(X)
        A share is out of the rows that are not gaps, not out of `len(X)`.
    RelabelsTheGaps: | labels.isna() =>
        A gap is not a rare label. Leave it for an imputer.
    ListsTheRare: >= self.tol => < self.tol
    and: labels.isin(frequent) => ~labels.isin(frequent)
        A label that training never saw got through. It is not frequent either.
""")


@RARE.edge_case("columns of the type `category`", points=0.5)
def categorical(rng: Generator, size: int) -> Arguments:
    settings, X, y, X_new = airports(rng, size)
    return settings, X.astype("category"), y, X_new.astype("category")


@RARE.also_right
class ByCounting(TransformerMixin, BaseEstimator):
    def __init__(self, columns: list[str], tol: float, other: str) -> None:
        self.columns, self.tol, self.other = columns, tol, other

    def fit(self, X: pd.DataFrame, y: None = None) -> Self:
        self.known_ = {name: list(X[name].dropna()) for name in X}
        return self

    def relabel(self, label: Any, known: list[str]) -> Any:
        stays = pd.isna(label) or known.count(label) >= self.tol * len(known)
        return label if stays else self.other

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        grouped = {c: [self.relabel(x, self.known_[c]) for x in X[c]] for c in self.columns}
        return X.assign(**grouped)

    def get_feature_names_out(self, input_features: None = None) -> list[str]:
        return list(self.known_)


def timetable(rng: Generator, size: int) -> Arguments:
    """The times lie around 10 March 2013, when New York's clocks went forward."""
    names = ["due", "left", "landed"][: 1 + (size > 1) + (size > 8)]
    zones = {"due": "UTC", "left": "America/New_York", "landed": "America/Chicago"}

    def table(rows: int, first_day: int) -> pd.DataFrame:
        columns = {}
        for place, name in enumerate(names):
            step = 2700 if size < 9 else 2707  # Not every time is a whole minute.
            seconds = 86400 * first_day + step * rng.choice(200, rows, replace=False)
            times = pd.Timestamp("2013-03-01") + pd.to_timedelta(seconds, unit="s")
            if size > 3:
                times = times.where(np.arange(rows) != place)
            columns[name] = times.tz_localize("UTC").tz_convert(zones[name]) if size > 6 else times
        return draw.shuffled(rng, columns)

    since = None if size % 2 else "due"
    settings = {"columns": names[1:] or names, "since": since, "unit": ("min", "D", "h")[size % 3]}
    return settings, table(3, 6), None, table(3 + (size > 3), 4)


ELAPSED_TIME = Exercise(ElapsedTime, timetable, Transformer(), points=3)
ELAPSED_TIME.feedback("""
    hint: In `fit`, store `X[name].min()` for each name. It skips gaps.
    hint: Subtracting times gives durations. Divide them by `pd.Timedelta(1, self.unit)`.
    StartsFromTheNewRows: start = earliest => start = X[name].min()
        The clock starts again with each batch. Store the earliest training time in `fit`.
    DropsTheDays: (X[name] - start) => pd.to_timedelta((X[name] - start).dt.seconds, "s")
        `.dt.seconds` drops the whole days. Use `.dt.total_seconds()`.
    IgnoresSince: if self.since is None else X[self.since] =>
        When `since` names a column, each row starts from its own time in it.
""")


@ELAPSED_TIME.also_right
class BySeconds(TransformerMixin, BaseEstimator):
    def __init__(self, columns: list[str], since: str | None, unit: str) -> None:
        self.columns, self.since, self.unit = columns, since, unit

    def fit(self, X: pd.DataFrame, y: None = None) -> Self:
        self.first_ = {name: X[name].sort_values().iloc[0] for name in X}
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        unit = {"D": 86400, "h": 3600, "min": 60}[self.unit]
        spans = {c: X[c] - (X[self.since] if self.since else self.first_[c]) for c in self.columns}
        return X.assign(**{name: span.dt.total_seconds() / unit for name, span in spans.items()})

    def get_feature_names_out(self, input_features: None = None) -> list[str]:
        return list(self.first_)


def fleets(rng: Generator, size: int) -> Arguments:
    """One group has exactly `least` known values, one has one fewer, and one has more."""
    least, (column, by) = 1 + size % 3, ("seats", "carrier") if size % 4 else ("age", "maker")
    exact, short, large, unseen = rng.permutation([*"ABCD"]).tolist()
    known = [exact] * least + [short] * (least - 1) + [large] * (least + 1)
    known += [None] * (least * (size > 3))
    values = (10.0 * rng.choice(40, len(known), replace=False)).tolist()
    values[0] *= (given := size % 2)  # A known 0 is no gap, here or in the new rows.
    values[1] = values[0] if size > 6 else values[1]  # A repeated value counts twice.
    train: dict[str, Any] = {by: [*known, short], column: [*values, np.nan]}
    new = {
        by: [exact, short, large, unseen, None, large],
        column: [np.nan] * 5 + [5.0 * given],
    }
    if size > 8:  # Another column's gaps must stay.
        train["temp"], new["temp"] = 50.0, [np.nan, 60.0] * 3
    settings = {"column": column, "by": by, "least": least}
    return settings, draw.shuffled(rng, train), None, draw.shuffled(rng, new)


GROUP_IMPUTER = Exercise("GroupImputer", fleets, Transformer(), points=4)
GROUP_IMPUTER.feedback("""
    hint: `fit` stores the overall median, and a Series of medians for the groups that are large
        enough. `count()` counts known values, and `size()` counts rows.
    hint: `X[self.by].map(medians)` gives each row its group's median, or NaN if there is none.
    hint: Note where the gaps are before you fill them.
    CountsRows: groups.count() => groups.size()
        A group needs `least` known values. Rows with a gap do not count.
    NeedsMoreThanLeast: >= self.least => > self.least
        Exactly `least` known values are enough. Use `>=`.
    FlagsAfterFilling: X[self.column].isna() => 0
        The flag is 0 everywhere. Find the gaps before you fill them.
    MedianOfMedians: X[self.column].median() => groups.median().median()
        Your fallback is the median of the groups' medians. It is that of all the known values.
""")


@GROUP_IMPUTER.also_right
class RowByRow(TransformerMixin, BaseEstimator):
    def __init__(self, column: str, by: str, least: int) -> None:
        self.column, self.by, self.least = column, by, least

    def fit(self, X: pd.DataFrame, y: None = None) -> Self:
        self.known_ = X.dropna(subset=self.column)
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        known, groups = self.known_[self.column].to_numpy(), self.known_[self.by].to_numpy()
        filled = []
        for group, value in zip(X[self.by], X[self.column], strict=True):
            peers = known[groups == group]
            guess = np.median(peers if len(peers) >= self.least else known)
            filled.append(guess if np.isnan(value) else value)
        result = X.assign(**{self.column: filled})
        result.insert(0, self.column + "_filled", X[self.column].isna().astype(float))
        return result

    def get_feature_names_out(self, input_features: None = None) -> list[str]:
        return [self.column + "_filled", *self.known_]


def calendar(rng: Generator, size: int) -> tuple[pd.Series, list[pd.Timestamp], pd.Timedelta]:
    """Times fall on every boundary. Some sizes add a fold with no training or no test rows."""
    wait = 0.25 if size == 7 else (1 + size % 2) * (size % 5 != 0)
    cuts = np.cumsum([5, *rng.integers(2, 5, 1 + size // 4)]).tolist()
    days = [1, cuts[0] - wait, *cuts, *rng.integers(1, cuts[-1] + 2, size).tolist()]
    if size % 3 == 0:
        cuts = [0, *cuts]
    elif size % 3 == 2:
        cuts = [*cuts, cuts[-1] + 3, cuts[-1] + 5, cuts[-1] + 6]
        days += [cuts[-2]] * (size > 5)  # The empty window is not the last.
    origin = pd.Timestamp("2013-05-31")
    times = origin + pd.to_timedelta(days + [None] * (size > 2), unit="D")
    moments = [origin + pd.Timedelta(days=cut) for cut in cuts]
    drawn = draw.shuffled(rng, {"due": times})["due"], moments, pd.Timedelta(days=wait)
    # At size 1 a training part is row 0 alone, and at size 2 a test part. It is not empty.
    draw.assume(size > 2 or not all(f[size - 1].any() for f in FORWARD_FOLDS.reference(*drawn)))
    return drawn


FORWARD_FOLDS = Exercise("forward_folds", calendar, Values(), points=3)
FORWARD_FOLDS.feedback("""
    hint: `zip(cuts, cuts[1:])` gives each fold's start and end.
    hint: A comparison with a gap is False, and `np.flatnonzero(mask)` gives positions in order.
    gives_labels: (train, test) => (times.index.values[train], times.index.values[test])
        These are labels from the index. scikit-learn wants positions, from 0.
    does_not_wait: - wait =>
        Training runs right up to the start. It must stop `wait` earlier.
    keeps_empty_folds: len(train) and len(test) => True
        Leave out a fold that has no training rows, or no test rows.
    includes_the_end: < cuts => <= cuts
        `between` includes the end, but a time on a cut belongs to the next fold.
""")


@FORWARD_FOLDS.also_right
def by_loops(times: pd.Series, cuts: Any, wait: pd.Timedelta) -> list[list[list[int]]]:
    known = [(i, time) for i, time in enumerate(times) if pd.notna(time)]
    folds = []
    for k in range(1, len(cuts)):
        train = [i for i, time in known if cuts[k - 1] - time > wait]
        test = [i for i, time in known if cuts[k - 1] <= time < cuts[k]]
        folds += [[train, test]] if train and test else []
    return folds


def warnings_to_give(rng: Generator, size: int) -> Arguments:
    """By size, the best is to warn everybody, a middle threshold, a tie, or to warn nobody."""
    truth, scores = rng.integers(0, 2, 4 + size), rng.integers(1, 10, 4 + size) / 10
    miss_cost = int(rng.integers(1, 5))
    warned = scores >= np.c_[[np.inf, *np.unique(scores)[::-1]]]
    costs = ~warned @ truth * miss_cost + warned @ (1 - truth)
    best, last = np.flatnonzero(costs == costs.min()).tolist(), len(costs) - 1
    middle = len(best) == 1 and 0 < best[0] < last and miss_cost > 1
    draw.assume((best == [last], middle, len(best) > 1, best == [0])[size % 4])
    draw.assume((costs.min() == 0) == (size == 5))
    if size > 8:  # Scores need not be probabilities, and the best threshold may be 0.
        scores = (10 * (scores - np.unique(scores)[-best[0]])).round()
    return truth, scores, miss_cost


BILL = Together(threshold=Values(), cost=Values())
CHEAPEST_THRESHOLD = Exercise("cheapest_threshold", warnings_to_give, BILL, points=2)
CHEAPEST_THRESHOLD.feedback("""
    hint: For a threshold `t`, the warnings are `scores >= t`. Count the two kinds of error.
    hint: Try the candidates from `np.inf` downwards, and keep a new one only if it costs less.
    always_warns: np.inf, =>
        Warning nobody can be the cheapest. Try `np.inf` as well.
    lowest_of_a_tie: costs = [ => candidates.reverse(); costs = [
        Of equally cheap thresholds, take the highest.
    equal_costs: miss_cost * =>
        Both errors cost 1 here. A missed delay costs `miss_cost`.
    rising_scores_only: [np.inf, *np.unique(scores)[::-1]] => np.unique(scores)
        Two rules are missed: warning nobody is a candidate too, and a tie goes to the highest.
""")


@CHEAPEST_THRESHOLD.also_right
def by_sweeping(truth: IntArray, scores: FloatArray, miss_cost: int) -> list[float]:
    changes = pd.Series(np.where(truth, -miss_cost, 1)).groupby(scores).sum()
    changes[np.inf] = miss_cost * truth.sum()
    costs = changes.sort_index(ascending=False).cumsum()
    return [costs.idxmin(), costs.min()]
