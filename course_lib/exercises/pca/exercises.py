"""The exercises of lecture 07. A solution is shown as it stands, so it needs nothing but `np`."""

import numpy as np

from autograder.checks import Exercise, Numbers, Together, draw

Arrays = tuple[np.ndarray, ...]


def _cloud(rng: np.random.Generator, size: int) -> np.ndarray:
    """Whole numbers away from the origin, that vary in every direction."""
    d = 2 + size // 4
    X = rng.integers(0, 9, (d + 1 + size, d)).astype(float)
    draw.assume(np.linalg.matrix_rank(X - X.mean(axis=0)) == d)
    return X


def _cloud_and_direction(rng: np.random.Generator, size: int) -> Arrays:
    X = _cloud(rng, size)
    return X, rng.integers(1, 5, X.shape[1]) * rng.choice([-1.0, 1.0], X.shape[1])


def _rows_mean_and_components(rng: np.random.Generator, size: int) -> Arrays:
    X = _cloud(rng, size)
    d = X.shape[1]
    turn, _ = np.linalg.qr(rng.normal(size=(d, d)))
    return X, rng.integers(10, 20, d).astype(float), turn[: rng.integers(1, d)]


# Exercise 1


def kept_and_lost(X: np.ndarray, u: np.ndarray) -> tuple[float, float]:
    centred = X - X.mean(axis=0)
    scores = centred @ u / np.linalg.norm(u)
    kept, total = (scores**2).sum(), (centred**2).sum()
    return kept / len(X), (total - kept) / len(X)


KEPT_AND_LOST = Exercise(
    kept_and_lost, _cloud_and_direction, Together(kept=Numbers(), lost=Numbers())
)
KEPT_AND_LOST.feedback("""
    hint: Centre the table, and divide `u` by its length. One product then gives all the scores.
    hint: The variance kept is the mean squared score. By (1), the rest of the total is lost.
    does_not_centre: X - X.mean(axis=0) => X
        This line passes through the origin. Subtract the centroid first.
    keeps_the_length: u / np.linalg.norm(u) => u
        A score is an inner product with a unit vector. Divide `u` by its length.
    adds_up: kept / len(X), (total - kept) / len(X) => kept, total - kept
        These are sums over the points. A variance is a mean: divide by n.
""")


@KEPT_AND_LOST.also_right
def by_measuring_the_residuals(X: np.ndarray, u: np.ndarray) -> tuple[float, float]:
    shadows = np.outer(X @ u, u) / (u @ u)
    return shadows.var(axis=0).sum(), (X - shadows).var(axis=0).sum()


# Exercise 2


def squeeze(X: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    scores = (X - mean) @ components.T
    return mean + scores @ components


SQUEEZE = Exercise(squeeze, _rows_mean_and_components, Numbers())
SQUEEZE.feedback("""
    hint: The scores are `(X - mean) @ components.T`, with a row for each point.
    hint: `scores @ components` adds up each score times its component. Then see (3).
    leaves_out_the_mean: mean + scores => scores
        These points are still centred. Add the mean back.
    scores_raw_rows: (X - mean) => X
        Subtract the mean before you take the scores.
    takes_a_new_mean: (X - mean) => (X - X.mean(axis=0))
    and: mean + scores => X.mean(axis=0) + scores
        Use the `mean` that you are given. The new rows' own mean is another point.
""")


@SQUEEZE.also_right
def one_by_one(X: np.ndarray, mean: np.ndarray, components: np.ndarray) -> list[np.ndarray]:
    return [mean + sum((x - mean) @ v * v for v in components) for x in X]


# Exercise 3


def variances_by_svd(X: np.ndarray) -> np.ndarray:
    sizes = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)
    return sizes**2 / len(X)


VARIANCES_BY_SVD = Exercise(variances_by_svd, _cloud, Numbers())
VARIANCES_BY_SVD.feedback("""
    hint: `U, sizes, Vt = np.linalg.svd(table)` gives the singular values, largest first.
    hint: The SVD does not centre the table for you. And σ² = nλ.
    takes_the_raw_table: X - X.mean(axis=0) => X
        The SVD does not centre. Subtract the columns' means first.
    returns_the_sizes: sizes**2 / len(X) => sizes
        These are the singular values themselves. Square them, and divide by n.
    divides_by_one_less: len(X) => (len(X) - 1)
        You divided by n − 1, as scikit-learn does. Here we divide by n.
""")


@VARIANCES_BY_SVD.also_right
def by_the_scores(X: np.ndarray) -> np.ndarray:
    return (X @ np.linalg.svd(X - X.mean(axis=0)).Vh.T).var(axis=0)


EXERCISES = [KEPT_AND_LOST, SQUEEZE, VARIANCES_BY_SVD]
