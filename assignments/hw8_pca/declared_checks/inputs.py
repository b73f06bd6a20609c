"""Tables whose principal components are in no doubt."""

import numpy as np
from numpy.random import Generator

from autograder.checks import draw
from course_lib.arrays import FloatArray


def columns(size: int) -> int:
    return 2 + size // 3


@draw.retrying
def cloud(rng: Generator, size: int, n: int = 0, d: int = 0) -> FloatArray:
    """Off the origin, with related columns of unlike spreads, and eigenvalues well apart."""
    d = d or columns(size)
    n = n or d + 1 + size
    X = rng.normal(size=(n, d)) @ rng.normal(0, 2, (d, d)) + rng.integers(3, 9, d)
    X = X.round(0 if size <= 4 else 2)
    sizes = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)[: n - 1]
    draw.assume((-np.diff([*sizes, 0]) > 0.02 * sizes[0]).all() and X.std(axis=0).all())
    return X
