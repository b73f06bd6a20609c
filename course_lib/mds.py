"""Multidimensional scaling: from a table of distances to points that have those distances.

D is an n × n distance matrix: symmetric, never negative, and 0 on the diagonal. X is a map of
it, with one point a row. Turning, mirroring or shifting a map changes none of its distances.
"""

import warnings
from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from course_lib.arrays import FloatArray, as_points
from course_lib.geometry import pairwise_distances

# The share of the largest distance by which rounding may have spoiled an entry of D.
_ROUNDING = 1e-6


def stress(D: ArrayLike, X: ArrayLike) -> float:
    """The squared errors of the map's distances, each pair once: Σ_{i<j} (‖xᵢ − xⱼ‖ − Dᵢⱼ)².

    >>> stress([[0, 2], [2, 0]], [[0, 0], [3, 4]])
    9.0
    """
    D, X = _distances_and_map(D, X)
    return float(np.triu((pairwise_distances(X) - D) ** 2, k=1).sum())


def smacof_step(D: ArrayLike, X: ArrayLike) -> FloatArray:
    """Move every point at once, to xᵢ' = Σⱼ Dᵢⱼ uᵢⱼ / n. The stress cannot rise.

    uᵢⱼ is the unit vector from xⱼ towards xᵢ, and 0 where the two points coincide.
    The new map has its centroid at the origin.

    >>> smacof_step([[0, 10], [10, 0]], [[0, 0], [3, 4]])
    array([[-3., -4.],
           [ 3.,  4.]])
    """
    D, X = _distances_and_map(D, X)
    differences = X[:, None] - X
    lengths = np.linalg.norm(differences, axis=2, keepdims=True)
    directions = differences / np.where(lengths > 0, lengths, 1)
    return (D[:, :, None] * directions).mean(axis=1)


def smacof_steps(
    D: ArrayLike, X: ArrayLike, *, tolerance: float = 1e-6, max_steps: int = 1000
) -> Iterator[FloatArray]:
    """Yield the map X, and then the map after each SMACOF step.

    It ends after `max_steps`, or with a step that saves at most `tolerance` times the stress.

    >>> [X.ravel().tolist() for X in smacof_steps([[0, 4], [4, 0]], [[0], [1]])]
    [[0.0, 1.0], [-2.0, 2.0], [-2.0, 2.0]]
    """
    D, X = _distances_and_map(D, X)
    yield X
    after = stress(D, X)
    for _ in range(max_steps):
        X = smacof_step(D, X)
        yield X
        before, after = after, stress(D, X)
        if before - after <= tolerance * before:
            return


def smacof(
    D: ArrayLike, X: ArrayLike, *, tolerance: float = 1e-6, max_steps: int = 1000
) -> FloatArray:
    """Take SMACOF steps from the map X until the stress settles; return the last map.

    If `max_steps` come first, it gives a `RuntimeWarning`, unless `tolerance` is 0.
    Where it ends depends on where it starts. On a line, points cannot always pass each other:

    >>> D = [[0, 3, 6], [3, 0, 3], [6, 3, 0]]
    >>> stress(D, smacof(D, [[0], [1], [2]])), stress(D, smacof(D, [[1], [0], [2]]))
    (0.0, 12.0)
    """
    # One step too many is offered only if the last one left the stress unsettled.
    maps = smacof_steps(D, X, tolerance=tolerance, max_steps=max_steps + 1)
    last = next(maps)
    for step in islice(maps, max_steps):
        last = step
    if tolerance > 0 and next(maps, None) is not None:
        advice = f"the stress was still falling after {max_steps} steps. Try a higher max_steps"
        warnings.warn(advice, RuntimeWarning, stacklevel=2)
    return last


def gram_matrix(D: ArrayLike) -> FloatArray:
    """The inner products of points that have these distances and their centroid at the origin.

    With S the squared distances, Bᵢⱼ = −(Sᵢⱼ − mean of row i − mean of column j + mean of S) / 2.

    >>> gram_matrix([[0, 4], [4, 0]])
    array([[ 4., -4.],
           [-4.,  4.]])
    """
    S = _as_distances(D) ** 2
    return -(S - S.mean(axis=1, keepdims=True) - S.mean(axis=0) + S.mean()) / 2


def classical_mds(D: ArrayLike, dims: int = 2) -> FloatArray:
    """The n × dims map whose column k is √λₖ vₖ, for the Gram matrix's largest eigenvalues λₖ.

    A negative eigenvalue counts as 0, and gives a column of zeros.

    >>> classical_mds([[0, 1, 5], [1, 0, 4], [5, 4, 0]], dims=1).round(6)
    array([[-2.],
           [-1.],
           [ 3.]])
    """
    B = gram_matrix(D)
    if not isinstance(dims, int | np.integer) or not 1 <= dims <= len(B):
        raise ValueError(f"dims must be a whole number from 1 to {len(B)}, the number of points")
    values, vectors = np.linalg.eigh(B)  # smallest first
    values, vectors = values[::-1][:dims], vectors[:, ::-1][:, :dims]
    # An eigenvector's sign is arbitrary. Fixing it gives the same picture on every computer.
    signs = np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(dims)])
    return vectors * signs * np.sqrt(np.maximum(values, 0))


def _as_distances(D: ArrayLike) -> FloatArray:
    D = as_points(D, "D")
    if D.shape[0] != D.shape[1]:
        raise ValueError(f"D must be a square matrix of distances, but has shape {D.shape}")
    slack = _ROUNDING * np.abs(D).max()
    if D.min() < -slack:
        raise ValueError("D holds a negative distance")
    if D.diagonal().max() > slack:
        raise ValueError("D must be 0 on its diagonal. Does it hold similarities, not distances?")
    if np.abs(D - D.T).max() > slack:
        raise ValueError("D must be symmetric: D[i, j] and D[j, i] are the same distance")
    return D


def _distances_and_map(D: ArrayLike, X: ArrayLike) -> tuple[FloatArray, FloatArray]:
    D, X = _as_distances(D), as_points(X, "X")
    if len(D) != len(X):
        raise ValueError(f"D is about {len(D)} points but X has {len(X)}")
    return D, X
