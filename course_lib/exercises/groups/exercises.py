"""The exercises of lab 05. A solution is shown as it stands, so it imports all but `np` itself."""

from typing import Any

import numpy as np
from scipy.stats import ttest_ind

from autograder.checks import Exercise, Numbers, Together, Values

Arrays = tuple[np.ndarray, ...]


def _sample(rng: np.random.Generator, count: int) -> np.ndarray:
    return rng.choice(30, count, replace=False).astype(float)


def _two_samples(rng: np.random.Generator, size: int) -> Arrays:
    return _sample(rng, 2 + size // 2), _sample(rng, 2 + size)


def _groups(rng: np.random.Generator, size: int) -> tuple[list[np.ndarray]]:
    return ([_sample(rng, 2 + j + size // 4) for j in range(2 + size // 3)],)


def _points_and_covariance(rng: np.random.Generator, size: int) -> Arrays:
    p = 2 + size // 5
    root = rng.integers(1, 4, (p, p))
    X, center = rng.integers(-5, 6, (1 + size // 2, p)), rng.integers(1, 4, p)
    return X.astype(float), center.astype(float), root @ root.T + np.eye(p)


def _p_values(rng: np.random.Generator, size: int) -> Arrays:
    small = rng.integers(1, 80, 1 + size // 2) / 1000
    return (rng.permutation(np.append(small, rng.integers(6, 10) / 10)),)


# Exercise 1


def welch_t(a: np.ndarray, b: np.ndarray) -> float:
    standard_error = np.sqrt(a.var(ddof=1) / len(a) + b.var(ddof=1) / len(b))
    return (a.mean() - b.mean()) / standard_error


WELCH_T = Exercise(welch_t, _two_samples, Numbers(), banned=["scipy", "statsmodels"])
WELCH_T.feedback("""
    hint: `a.var(ddof=1)` divides by n − 1. The variance of the mean is that over `len(a)`.
    hint: Add the variances of the two means, and only then take the square root.
    divides_by_n: a.var(ddof=1) => a.var()
    and: b.var(ddof=1) => b.var()
        NumPy's variance divides by n, unless you pass `ddof=1`.
    adds_errors: len(a) + => len(a)) + np.sqrt(
        You added two standard errors. It is their squares that add.
""")


def _squares(values: np.ndarray) -> float:
    return ((values - values.mean()) ** 2).sum()


@WELCH_T.also_right
def by_pythagoras(a: np.ndarray, b: np.ndarray) -> float:
    return (a.mean() - b.mean()) / np.hypot(*(x.std() / np.sqrt(len(x) - 1) for x in (a, b)))


@WELCH_T.mistake("This is the pooled t. In Welch's, each group keeps its own variance.")
def pools(a: np.ndarray, b: np.ndarray) -> float:
    pooled = (_squares(a) + _squares(b)) / (len(a) + len(b) - 2)
    return (a.mean() - b.mean()) / np.sqrt(pooled / len(a) + pooled / len(b))


# Exercise 2


def read_test(a: np.ndarray, b: np.ndarray, margin: float) -> tuple[float, str]:
    from scipy import stats

    test = stats.ttest_ind(a, b, equal_var=False)
    low, high = test.confidence_interval()
    if low > margin or high < -margin:
        return test.pvalue, "matters"
    if -margin < low and high < margin:
        return test.pvalue, "negligible"
    return test.pvalue, "cannot tell"


def _samples_and_margin(rng: np.random.Generator, size: int) -> tuple[Any, ...]:
    """The sizes run through each verdict, with either sign, significant and not."""
    a, b = _sample(rng, 3 + size // 3), _sample(rng, 5 + size // 2) / 2
    low, high = ttest_ind(a, b, equal_var=False).confidence_interval()
    # Where the interval's middle goes, and the margin, in half-widths of the interval.
    middle, margin = [(2, 0.5), (0.5, 0.8), (1.5, 3.5), (-2, 0.5), (-1.5, 1), (0.3, 2)][size % 6]
    half = (high - low) / 2
    return a + round(middle * half - (low + high) / 2), b, round(float(margin * half), 1)


READ_TEST = Exercise(read_test, _samples_and_margin, Together(p_value=Numbers(), verdict=Values()))
READ_TEST.feedback("""
    hint: `test = stats.ttest_ind(a, b, equal_var=False)` has `test.pvalue`, and
        `test.confidence_interval()` gives the two ends.
    hint: The verdict comes from the two ends alone. Draw them on a line, with −margin and margin.
    runs_the_pooled_test: , equal_var=False =>
        SciPy pools the variances unless you pass `equal_var=False`.
    significant_so_it_matters: low > margin or high < -margin => test.pvalue < 0.05
        Significant only means that the interval misses 0. Compare it with the margin.
    not_significant_so_small: if -margin < low => if test.pvalue >= 0.05 or -margin < low
        A large p-value does not show that the difference is small. The interval may still reach
        past the margin.
    looks_only_upwards: or high < -margin =>
        A difference matters in either direction. Look below −margin too.
""")


@READ_TEST.also_right
def by_half_width(a: np.ndarray, b: np.ndarray, margin: float) -> tuple[float, str]:
    test = ttest_ind(b, a, equal_var=False)
    half, size = np.ptp(test.confidence_interval()) / 2, abs(a.mean() - b.mean())
    if abs(size - margin) < half:
        return test.pvalue, "cannot tell"
    return test.pvalue, "matters" if size > margin else "negligible"


# Exercise 3


def f_ratio(groups: list[np.ndarray]) -> float:
    values = np.concatenate(groups)
    between = sum(len(group) * (group.mean() - values.mean()) ** 2 for group in groups)
    within = sum(((group - group.mean()) ** 2).sum() for group in groups)
    return (between / (len(groups) - 1)) / (within / (len(values) - len(groups)))


F_RATIO = Exercise(f_ratio, _groups, Numbers(), banned=["scipy", "statsmodels"])
F_RATIO.feedback("""
    hint: `np.concatenate(groups)` holds all n values, and gives the overall mean.
    hint: In B, each group's squared distance from the overall mean counts once for each member.
    averages_the_means: values.mean() => np.mean([g.mean() for g in groups])
        The overall mean is that of all the values, and not the mean of the means.
    forgets_the_sizes: len(group) * =>
        In B, multiply each group's term by the size of the group.
    forgets_the_freedom: / (len(groups) - 1) =>
    and: / (len(values) - len(groups)) =>
        This is B / W. Divide each by its degrees of freedom first.
""")


def _ratio(between: float, groups: list[np.ndarray]) -> float:
    n, k = sum(map(len, groups)), len(groups)
    return between * (n - k) / (sum(map(_squares, groups)) * (k - 1))


@F_RATIO.also_right
def from_the_total(groups: list[np.ndarray]) -> float:
    return _ratio(_squares(np.concatenate(groups)) - sum(map(_squares, groups)), groups)


# Exercise 4


def squared_mahalanobis(X: np.ndarray, center: np.ndarray, S: np.ndarray) -> np.ndarray:
    return np.array([delta @ np.linalg.solve(S, delta) for delta in X - center])


SQUARED_MAHALANOBIS = Exercise(
    squared_mahalanobis, _points_and_covariance, Numbers(), banned=["scipy"]
)
SQUARED_MAHALANOBIS.feedback("""
    hint: Each row of `X - center` is one difference, `delta`.
    hint: For one row, the answer is the inner product of `delta` and `np.linalg.solve(S, delta)`.
    forgets_to_invert: np.linalg.solve(S, delta) => S @ delta
        You multiplied by S. A wide spread must shrink a distance: use S⁻¹.
    only_standardises: np.linalg.solve(S, delta) => (delta / S.diagonal())
        This uses only the diagonal of S, and so ignores the correlations.
    takes_the_root: np.array => np.sqrt
        This is D. The exercise asks for its square.
""")


@SQUARED_MAHALANOBIS.also_right
def by_whitening(X: np.ndarray, center: np.ndarray, S: np.ndarray) -> np.ndarray:
    variances, directions = np.linalg.eigh(S)
    return (((X - center) @ directions) ** 2 / variances).sum(axis=1)


# Exercise 5


def bonferroni(p_values: np.ndarray) -> np.ndarray:
    return np.minimum(p_values * len(p_values), 1)


BONFERRONI = Exercise(bonferroni, _p_values, Numbers(), banned=["statsmodels"])
BONFERRONI.feedback("""
    hint: There is one test for each p-value.
    hint: `np.minimum(values, 1)` caps every entry.
    has_no_cap: , 1) => , np.inf)
        A chance cannot be above 1. Cap the results.
    divides: * len => / len
        Dividing makes a false alarm easier. Divide α, or multiply the p-values.
""")


@BONFERRONI.also_right
def one_at_a_time(p_values: np.ndarray) -> list[float]:
    return [1 if p > 1 / len(p_values) else p * len(p_values) for p in p_values]


EXERCISES = [WELCH_T, READ_TEST, F_RATIO, SQUARED_MAHALANOBIS, BONFERRONI]
