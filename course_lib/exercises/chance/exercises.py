"""The exercises of primer 02. A solution is shown as it stands, so it needs nothing but `np`."""

import numpy as np

from autograder.checks import Exercise, Numbers

Arrays = tuple[np.ndarray, ...]


def _distribution(rng: np.random.Generator, size: int) -> Arrays:
    count = 2 + size // 2
    tickets = 1 + rng.multinomial(20, rng.dirichlet(np.ones(count)))
    values = np.sort(rng.choice(np.arange(-3.0, 8 + size), count, replace=False))
    return values, tickets / tickets.sum()


def _two_samples(rng: np.random.Generator, size: int) -> Arrays:
    """Of different sizes, and neither constant."""
    sizes = [size + 1, size + 3]
    return tuple(rng.choice(np.arange(12.0 + 2 * size), n, replace=False) for n in sizes)


def _scores(rng: np.random.Generator, size: int) -> tuple[float, np.ndarray]:
    """One shuffled score ties with the real one, and one is further from 0 but lower."""
    real = float(rng.integers(2, 7))
    return real, rng.permutation([real, -real - 1, *rng.integers(-4, 9, size + 1)])


# Exercise 1


def mean_and_variance(values: np.ndarray, chances: np.ndarray) -> tuple[float, float]:
    mean = (chances * values).sum()
    return mean, (chances * (values - mean) ** 2).sum()


MEAN_AND_VARIANCE = Exercise(mean_and_variance, _distribution, Numbers())
MEAN_AND_VARIANCE.feedback("""
    hint: `chances * values` multiplies each value by its probability. Add those up for the mean.
    hint: The variance is the same kind of sum, with `(values - mean) ** 2` in place of `values`.
    ignores_the_chances: mean = => chances = 1 / len(values); mean =
        This takes all values as equally likely. Weight each by its chance.
    takes_the_root: ** 2).sum() => ** 2).sum() ** 0.5
        Your second number is the standard deviation. Leave out the root.
    squares_the_values: (values - mean) => values
        The mean is right. Subtract it from each value before you square.
""")


@MEAN_AND_VARIANCE.also_right
def by_the_mean_square(values: np.ndarray, chances: np.ndarray) -> list[float]:
    return [chances @ values, chances @ values**2 - (chances @ values) ** 2]


# Exercise 2


def difference_error(a: np.ndarray, b: np.ndarray) -> float:
    return np.sqrt(a.var(ddof=1) / len(a) + b.var(ddof=1) / len(b))


def _standard_error(y: np.ndarray) -> float:
    return y.std(ddof=1) / np.sqrt(len(y))


DIFFERENCE_ERROR = Exercise(difference_error, _two_samples, Numbers())
DIFFERENCE_ERROR.feedback("""
    hint: The variance of `a.mean()` is the square of its standard error: `a.var(ddof=1) / len(a)`.
    hint: Add the variances of the two means, and then take the square root.
    adds_the_errors: len(a) + => len(a)) + np.sqrt(
        Standard errors do not add. Their squares, the variances, do.
    divides_by_n: a.var(ddof=1) => a.var()
    and: b.var(ddof=1) => b.var()
        NumPy divides by n unless told otherwise. For n − 1, pass `ddof=1`.
    forgets_the_sizes: / len(a) =>
    and: / len(b) =>
        This is for two single draws. Divide each variance by its sample's size.
    stops_at_the_variance: np.sqrt =>
        This is the variance of the difference. Take its square root.
""")


@DIFFERENCE_ERROR.also_right
def by_pythagoras(a: np.ndarray, b: np.ndarray) -> float:
    return np.hypot(_standard_error(a), _standard_error(b))


# Exercise 3


def one_sided_p(real: float, shuffled: np.ndarray) -> float:
    return (1 + (shuffled >= real).sum()) / (1 + len(shuffled))


ONE_SIDED_P = Exercise(one_sided_p, _scores, Numbers())
ONE_SIDED_P.feedback("""
    hint: `shuffled >= real` is an array of True and False, and its sum counts the True ones.
    hint: The real score adds 1 to that count, and 1 to the number of scores.
    leaves_out_the_real_score: (1 + (shuffled >= real).sum()) => (shuffled >= real).sum()
    and: 1 + len => len
        Count the real score too, both above and below the fraction's line.
    leaves_out_ties: >= => >
        A shuffle that ties with the real score counts too. Use `>=`.
    counts_both_ends: shuffled >= real => abs(shuffled) >= abs(real)
        This counts both ends. A very low score is no evidence here, so drop `abs`.
""")


@ONE_SIDED_P.also_right
def as_a_share(real: float, shuffled: np.ndarray) -> float:
    return np.mean([score >= real for score in [real, *shuffled]])


EXERCISES = [MEAN_AND_VARIANCE, DIFFERENCE_ERROR, ONE_SIDED_P]
