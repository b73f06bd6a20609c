"""The exercises of lecture 07. A solution is shown as it stands, so it needs nothing but `np`."""

import numpy as np

from autograder.checks import Exercise, Numbers, Together

Arrays = tuple[np.ndarray, ...]


def _cloud(rng: np.random.Generator, size: int) -> np.ndarray:
    """Whole numbers away from the origin, that vary in every direction."""
    d = 2 + size // 4
    while True:
        X = rng.integers(0, 9, (d + 1 + size, d)).astype(float)
        if np.linalg.matrix_rank(X - X.mean(axis=0)) == d:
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
    kept = (scores**2).mean()
    return kept, (centred**2).sum() / len(X) - kept


KEPT_AND_LOST = Exercise(
    kept_and_lost,
    inputs=_cloud_and_direction,
    compare=Together(kept=Numbers(), lost=Numbers()),
    hints=[
        "Centre the table, and divide `u` by its length. One product then gives all the scores.",
        "The variance kept is the mean squared score. By (1), the rest of the total is lost.",
    ],
)


@KEPT_AND_LOST.also_right
def by_measuring_the_residuals(X: np.ndarray, u: np.ndarray) -> tuple[float, float]:
    shadows = np.outer(X @ u, u) / (u @ u)
    return shadows.var(axis=0).sum(), (X - shadows).var(axis=0).sum()


@KEPT_AND_LOST.mistake("This line passes through the origin. Subtract the centroid first.")
def does_not_centre(X: np.ndarray, u: np.ndarray) -> tuple[float, float]:
    kept = ((X @ u) ** 2).mean() / (u @ u)
    return kept, (X**2).sum() / len(X) - kept


@KEPT_AND_LOST.mistake("A score is an inner product with a unit vector. Divide `u` by its length.")
def keeps_the_length(X: np.ndarray, u: np.ndarray) -> tuple[float, float]:
    return (X @ u).var(), X.var(axis=0).sum() - (X @ u).var()


@KEPT_AND_LOST.mistake("These are sums over the points. A variance is a mean: divide by n.")
def adds_up(X: np.ndarray, u: np.ndarray) -> tuple[float, float]:
    kept, lost = kept_and_lost(X, u)
    return len(X) * kept, len(X) * lost


# Exercise 2


def squeeze(X: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    scores = (X - mean) @ components.T
    return mean + scores @ components


SQUEEZE = Exercise(
    squeeze,
    inputs=_rows_mean_and_components,
    compare=Numbers(),
    hints=[
        "The scores are `(X - mean) @ components.T`, with a row for each point.",
        "`scores @ components` adds up each score times its component. Then see (3).",
    ],
)


@SQUEEZE.also_right
def one_component_at_a_time(X: np.ndarray, mean: np.ndarray, components: np.ndarray) -> list:
    return [mean + sum((x - mean) @ v * v for v in components) for x in X]


@SQUEEZE.mistake("These points are still centred. Add the mean back.")
def leaves_out_the_mean(X: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    return squeeze(X, mean, components) - mean


@SQUEEZE.mistake("Subtract the mean before you take the scores.")
def scores_raw_rows(X: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    return mean + X @ components.T @ components


@SQUEEZE.mistake("Use the `mean` that you are given. The new rows' own mean is another point.")
def takes_a_new_mean(X: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    return squeeze(X, X.mean(axis=0), components)


# Exercise 3


def variances_by_svd(X: np.ndarray) -> np.ndarray:
    sizes = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)
    return sizes**2 / len(X)


VARIANCES_BY_SVD = Exercise(
    variances_by_svd,
    inputs=lambda rng, size: (_cloud(rng, size),),
    compare=Numbers(),
    hints=[
        "`U, sizes, Vt = np.linalg.svd(table)` gives the singular values, largest first.",
        "The SVD does not centre the table for you. And σ² = nλ.",
    ],
)


@VARIANCES_BY_SVD.also_right
def by_the_scores(X: np.ndarray) -> np.ndarray:
    return (X @ np.linalg.svd(X - X.mean(axis=0)).Vh.T).var(axis=0)


@VARIANCES_BY_SVD.mistake("The SVD does not centre. Subtract the columns' means first.")
def takes_the_raw_table(X: np.ndarray) -> np.ndarray:
    return np.linalg.svd(X).S ** 2 / len(X)


@VARIANCES_BY_SVD.mistake("These are the singular values themselves. Square them, and divide by n.")
def returns_the_sizes(X: np.ndarray) -> np.ndarray:
    return np.sqrt(len(X) * variances_by_svd(X))


@VARIANCES_BY_SVD.mistake("You divided by n − 1, as scikit-learn does. Here we divide by n.")
def divides_by_one_less(X: np.ndarray) -> np.ndarray:
    return variances_by_svd(X) * len(X) / (len(X) - 1)


EXERCISES = [KEPT_AND_LOST, SQUEEZE, VARIANCES_BY_SVD]
