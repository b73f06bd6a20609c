"""Matrix completion: fill the gaps of X so that the whole table is close to one of low rank.

X is an array or a DataFrame of numbers, with NaN, None or pd.NA for a gap. Each method returns
an array with the known entries as they were. None of them centres or scales, so standardise first.
They stop when a step moves the estimate by at most `tolerance` of its size. If `max_steps` come
first, they give a `ConvergenceWarning`. With `tolerance=0` they just take that many steps.
"""

import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from course_lib.arrays import FloatArray, as_points
from course_lib.gaps import as_gappy_table


def iterative_svd(
    X: ArrayLike, rank: int, *, tolerance: float = 1e-6, max_steps: int = 1000
) -> FloatArray:
    """Start from the column means. Refill the gaps from the nearest table of this rank; repeat.

    >>> iterative_svd([[1, 2], [2, 4], [3, np.nan]], rank=1).round(2)[2]
    array([3., 6.])
    """
    X = as_gappy_table(X, "X", columns_need_values=True)
    _require_rank(rank, X)

    def step(Z: FloatArray) -> FloatArray:
        U, values, Vt = np.linalg.svd(_fill(X, Z), full_matrices=False)
        return U[:, :rank] * values[:rank] @ Vt[:rank]

    return _fill(X, _repeat(step, _fill(X, np.nanmean(X, axis=0)), tolerance, max_steps))


def soft_impute_step(X: ArrayLike, Z: ArrayLike, penalty: float) -> FloatArray:
    """Fill the gaps of X from Z, and lower each singular value σ to max(σ − penalty, 0).

    The result is the next Z, so it need not agree with X.

    >>> soft_impute_step([[5, 0], [0, np.nan]], [[9, 9], [9, 1]], penalty=2)
    array([[3., 0.],
           [0., 0.]])
    """
    X, Z = as_gappy_table(X, "X"), as_points(Z, "Z")
    if X.shape != Z.shape:
        raise ValueError(f"X has shape {X.shape}, but Z has {Z.shape}")
    if not 0 <= penalty < np.inf:
        raise ValueError("penalty must be a finite number, 0 or more")
    return _shrink(_fill(X, Z), penalty)


def soft_impute(
    X: ArrayLike, penalty: float, *, tolerance: float = 1e-6, max_steps: int = 1000
) -> FloatArray:
    """Fill from the Z that minimises ½ Σ_known (xᵢⱼ − zᵢⱼ)² + penalty · ‖Z‖_*.

    The nuclear norm ‖Z‖_* is the sum of the singular values. The penalty pulls fills towards 0:

    >>> soft_impute([[1, 2], [2, 4], [3, 6], [1, np.nan]], penalty=0.5).round(1)[3]
    array([1. , 1.5])
    """
    X = as_gappy_table(X, "X", columns_need_values=True)
    _require_penalty(penalty)

    def step(Z: FloatArray, amount: float) -> FloatArray:
        return _shrink(_fill(X, Z), amount)

    # A step moves the fills by about the penalty, so a small one would barely leave its start.
    # We come down to it from one that leaves nothing, and start each run where the last ended.
    Z = np.zeros_like(X)
    amount = max(penalty, float(np.linalg.norm(_fill(X, Z), 2)))
    while amount > penalty:
        amount = max(penalty, amount / 4)
        Z = _repeat(partial(step, amount=amount), Z, tolerance, max_steps)
    return _fill(X, Z)


def matrix_factorisation(
    X: ArrayLike, rank: int, penalty: float, *, tolerance: float = 1e-6, max_steps: int = 1000
) -> FloatArray:
    """Fill from ABᵀ, where A and B have `rank` columns and are found by turns so as to lower

    Σ_known (xᵢⱼ − aᵢ · bⱼ)² + penalty · (Σ ‖aᵢ‖² + Σ ‖bⱼ‖²).

    >>> X = [[1, 2], [2, 4], [3, 6], [1, np.nan]]
    >>> matrix_factorisation(X, rank=1, penalty=0.5).round(1)[3]
    array([1. , 1.5])
    """
    X = as_gappy_table(X, "X", columns_need_values=True)
    _require_rank(rank, X)
    _require_penalty(penalty)
    start = _fill(X, np.nanmean(X, axis=0))
    _, values, Vt = np.linalg.svd(start, full_matrices=False)
    B = Vt[:rank].T * np.sqrt(values[:rank])

    def step(_: FloatArray) -> FloatArray:
        nonlocal B
        A = _best_factors(X, B, penalty)
        B = _best_factors(X.T, A, penalty)
        return A @ B.T

    return _fill(X, _repeat(step, start, tolerance, max_steps))


def nuclear_norm_completion(
    X: ArrayLike, *, tolerance: float = 1e-6, max_steps: int = 5000
) -> FloatArray:
    """Of all the tables that agree with X where it is known, one with the least nuclear norm.

    This is Douglas–Rachford splitting. It shrinks as SoftImpute does, but what the known entries
    lose is added to their targets, until they come out of the shrinking with their true values.

    >>> nuclear_norm_completion([[1, 2], [2, 4], [3, 6], [1, np.nan]]).round(2)[3]
    array([1., 2.])
    """
    X = as_gappy_table(X, "X", columns_need_values=True)
    start = np.nan_to_num(X)
    # Any positive amount leads to the minimum. This one gets there quickly, in any units.
    amount = 0.2 * float(np.linalg.norm(start, 2))

    def step(targets: FloatArray) -> FloatArray:
        Z = _shrink(targets, amount)
        return _fill(targets + X - Z, Z)

    return _fill(X, _shrink(_repeat(step, start, tolerance, max_steps), amount))


def _best_factors(X: FloatArray, B: FloatArray, penalty: float) -> FloatArray:
    """For each row x, solve (Σ bⱼbⱼᵀ + penalty · I) a = Σ xⱼbⱼ, with sums over its known j."""
    rank = B.shape[1]
    products = (B[:, :, None] * B[:, None, :]).reshape(len(B), -1)
    left = (~np.isnan(X) @ products).reshape(-1, rank, rank) + penalty * np.eye(rank)
    A = np.linalg.solve(left, (np.nan_to_num(X) @ B)[:, :, None])
    return np.asarray(A[:, :, 0], dtype=np.float64)


def _shrink(Z: FloatArray, amount: float) -> FloatArray:
    U, values, Vt = np.linalg.svd(Z, full_matrices=False)
    return U * np.maximum(values - amount, 0) @ Vt


def _fill(X: FloatArray, Z: FloatArray) -> FloatArray:
    return np.where(np.isnan(X), Z, X)


def _repeat(
    step: Callable[[FloatArray], FloatArray], Z: FloatArray, tolerance: float, max_steps: int
) -> FloatArray:
    for _ in range(max_steps):
        before, Z = Z, step(Z)
        if np.linalg.norm(Z - before) <= tolerance * np.linalg.norm(before):
            return Z
    if tolerance > 0:
        from sklearn.exceptions import ConvergenceWarning  # slow to import, and seldom needed

        advice = f"the fills were still moving after {max_steps} steps. Try a higher max_steps"
        warnings.warn(advice, ConvergenceWarning, stacklevel=3)
    return Z


def _require_rank(rank: int, X: FloatArray) -> None:
    if not isinstance(rank, int | np.integer) or not 1 <= rank <= min(X.shape):
        raise ValueError(f"rank must be a whole number from 1 to {min(X.shape)}")


def _require_penalty(penalty: float) -> None:
    if not 0 < penalty < np.inf:
        raise ValueError("penalty must be a finite number above 0")
