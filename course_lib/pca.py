"""Principal component analysis (PCA), and the nearest table of low rank.

Variances divide by n, as in all the lectures. scikit-learn's divide by n − 1.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from course_lib.arrays import FloatArray, as_points


def covariance_matrix(X: ArrayLike) -> FloatArray:
    """S = XᵀX / n, after each column's mean is subtracted from it.

    >>> covariance_matrix([[2, 2], [-2, -2], [1, -1], [-1, 1]])
    array([[2.5, 1.5],
           [1.5, 2.5]])
    """
    X = as_points(X, "X")
    centred = X - X.mean(axis=0)
    return centred.T @ centred / len(X)


def principal_axes(X: ArrayLike, k: int) -> FloatArray:
    """The first k principal components, one a row: the vⱼ of the centred table's SVD.

    A component's sign is arbitrary, so we make its largest loading positive.

    >>> principal_axes([[4, 3], [-4, -3]], k=1)
    array([[0.8, 0.6]])
    """
    X = as_points(X, "X")
    _require_count(k, "k", X)
    axes = np.linalg.svd(X - X.mean(axis=0), full_matrices=False).Vh[:k]
    largest = axes[np.arange(k), np.abs(axes).argmax(axis=1)]
    return axes * np.sign(largest)[:, None]


@dataclass(frozen=True)
class Fit:
    """What PCA learns from a table: its centroid, and the directions in which it varies most."""

    mean: FloatArray
    components: FloatArray
    """One unit vector a row, by falling variance. The entries of a row are its loadings."""
    variances: FloatArray
    """The variance along each component, which is its eigenvalue of S."""
    shares: FloatArray
    """Each variance over the table's total, which includes the components that were dropped."""

    def scores(self, X: ArrayLike) -> FloatArray:
        """tᵢⱼ = (xᵢ − mean) · vⱼ. New rows, too, are centred by the mean that was learnt."""
        return (_with_columns(X, "X", len(self.mean)) - self.mean) @ self.components.T

    def rebuild(self, scores: ArrayLike) -> FloatArray:
        """mean + Σⱼ tᵢⱼ vⱼ: the point that each row of scores stands for."""
        return self.mean + _with_columns(scores, "scores", len(self.components)) @ self.components


def fit(X: ArrayLike, k: int | None = None) -> Fit:
    """Find the first k principal components, or all min(n, d) of them. Columns are not scaled.

    >>> found = fit([[4, 3], [-4, -3], [0, 0], [0, 0]], k=1)
    >>> found.components, found.variances
    (array([[0.8, 0.6]]), array([12.5]))
    >>> found.scores([[5, 0]]), found.rebuild([[4]])
    (array([[4.]]), array([[3.2, 2.4]]))
    """
    X = as_points(X, "X")
    components = principal_axes(X, min(X.shape) if k is None else k)
    if (X[0] == X).all():
        raise ValueError("the rows of X are all the same, so no direction has any variance")
    mean = X.mean(axis=0)
    variances = ((X - mean) @ components.T).var(axis=0)
    return Fit(mean, components, variances, variances / X.var(axis=0).sum())


def low_rank(X: ArrayLike, rank: int) -> FloatArray:
    """σ₁u₁v₁ᵀ + … + σᵣuᵣvᵣᵀ: no table of this rank is nearer to X. Nothing is centred.

    >>> low_rank([[5, 3], [3, 5]], rank=1)
    array([[4., 4.],
           [4., 4.]])
    """
    X = as_points(X, "X")
    _require_count(rank, "rank", X)
    U, sizes, Vt = np.linalg.svd(X, full_matrices=False)
    return U[:, :rank] * sizes[:rank] @ Vt[:rank]


def _with_columns(values: ArrayLike, name: str, count: int) -> FloatArray:
    table = as_points(values, name)
    if table.shape[1] != count:
        raise ValueError(f"{name} must have {count} columns, but has {table.shape[1]}")
    return table


def _require_count(count: int, name: str, X: FloatArray) -> None:
    if not isinstance(count, int | np.integer) or not 1 <= count <= min(X.shape):
        raise ValueError(f"{name} must be a whole number from 1 to {min(X.shape)}")
