"""Part 2: parting_directions, oddness and above_noise."""

from copy import deepcopy

import numpy as np
from numpy.random import Generator

from autograder.checks import Exercise, Numbers, Span, Together, draw
from course_lib.arrays import FloatArray, IntArray

from .building import AXES, COVARIANCE
from .inputs import cloud, columns


def groups(rng: Generator, size: int) -> tuple[FloatArray, IntArray]:
    d = columns(size)
    g = d if size % 2 else int(rng.integers(2, d + 1))
    X = cloud(rng, size, n=2 * g + size)
    labels = draw.labels(rng, size, count=len(X), k=g)
    centroids = np.array([X[labels == j].mean(axis=0) for j in range(g)])
    draw.assume(np.linalg.svd(centroids[1:] - centroids[0]).S[-1] > 0.3)
    return X, labels


PARTING = Exercise(
    "parting_directions", groups, Span(each="row", orthonormal=True), points=3, builds_on=[AXES]
)


@PARTING.edge_case("labels that skip numbers", points=0.5)
def skipping(rng: Generator, size: int) -> tuple[FloatArray, IntArray]:
    X, labels = groups(rng, size)
    return X, 3 * labels - 1


PARTING.feedback("""
    hint: Make a small table with one centroid a row. `np.unique(labels)` lists the groups.
    hint: That table varies in only g − 1 directions. Which of your functions finds them?
    ignores_the_groups: principal_axes(centroids, => principal_axes(X,
        These are the components of all the rows, which ignore the groups. Use the centroids.
    from_the_origin: principal_axes(centroids, => principal_axes(np.r_[centroids, -centroids],
        These lead from the origin to the centroids. We want the differences between them.
    raw_differences: principal_axes(centroids, len(centroids) - 1) => centroids[1:] - centroids[0]
        These span the right space, but are not perpendicular unit vectors.
    unit_differences: principal_axes(centroids, len(centroids) - 1)
        => [step / np.linalg.norm(step) for step in centroids[1:] - centroids[0]]
        These are unit vectors in the right space, but they are not perpendicular to each other.
""")


@PARTING.also_right
def by_removing_projections(X: FloatArray, labels: IntArray) -> list[FloatArray]:
    first, *others = (X[labels == label].mean(axis=0) for label in set(labels))
    found: list[FloatArray] = []
    for centroid in others:
        rest = centroid - first - sum((centroid - first) @ v * v for v in found)
        found.append(rest / np.linalg.norm(rest))
    return found


def old_and_new(rng: Generator, size: int, count: int = 0) -> tuple[FloatArray, FloatArray, int]:
    d = columns(size)
    new = rng.integers(-9, 10, (count or d + size, d)).astype(float)
    X = cloud(rng, size, n=3 if size == 10 else 0)  # At size 10 it has more columns than rows.
    return X, new, int(rng.integers(1, min(X.shape)))


ODDNESS = Exercise("oddness", old_and_new, Numbers(), points=3, builds_on=[AXES])
ODDNESS.edge_case("a single new row", lambda rng, size: old_and_new(rng, size, 1), points=0.25)
ODDNESS.edge_case(
    "12,000 new rows, with no loop", lambda rng, size: old_and_new(rng, 1, 12_000), 1, budget=10
)
ODDNESS.feedback("""
    hint: Subtract the mean of `X` from `new`. A product with the components gives all the scores.
    hint: A second product rebuilds the centred rows. Square what is left, and add along each row.
    own_mean: new - X.mean(axis=0) => new - new.mean(axis=0)
        You centred the new rows by their own mean. Use the mean that was learnt from `X`.
    not_centred: new - X.mean(axis=0) => new
        Subtract the mean of `X` from the new rows, before you project them.
    not_squared: (residuals**2).sum(axis=1) => np.linalg.norm(residuals, axis=1)
        These are the distances. We want their squares.
    the_part_kept: centred - centred @ axes.T @ axes => centred @ axes.T
        This is the part that the components keep. We want the part that they lose.
    mean_not_restored: centred - centred => new - centred
        You compare a raw row with a centred reconstruction. Rebuilding also undoes the centring.
""")


@ODDNESS.also_right
def by_the_dropped_scores(X: FloatArray, new: FloatArray, k: int) -> FloatArray:
    dropped = np.linalg.svd(X - X.mean(axis=0)).Vh[k:]
    return np.square((new - X.mean(axis=0)) @ dropped.T).sum(axis=1)


def clears(X: FloatArray, rounds: int, rng: Generator) -> list[bool]:
    """Whether each eigenvalue is above its bar, which it never comes close to."""
    bars, _ = NOISE.reference(X, rounds, deepcopy(rng))
    margins = np.linalg.eigvalsh(np.cov(X.T, ddof=0))[::-1] - bars
    draw.assume(np.abs(margins).min() > 1e-4 * bars[0])
    return (margins > 0).tolist()


def table_to_shuffle(rng: Generator, size: int) -> tuple[FloatArray, int, Generator]:
    """At sizes 3, 6, 9 and 12, a component clears its bar after an earlier one has failed."""
    X, rounds = cloud(rng, size), 2 + size // 5
    shuffler = np.random.default_rng(rng.integers(1000))
    above = clears(X, rounds, shuffler)
    draw.assume(size % 3 or above != sorted(above, reverse=True))
    return X, rounds, shuffler


NOISE = Exercise(
    "above_noise",
    table_to_shuffle,
    Together(bars=Numbers(), count=Numbers()),
    points=3,
    builds_on=[COVARIANCE],
)
NOISE.feedback("""
    hint: One shuffled table is `np.column_stack([rng.permutation(column) for column in X.T])`.
    hint: Collect each table's eigenvalues, largest first, as a row. Take each column's largest.
    whole_rows: np.column_stack([rng.permutation(column) for column in X.T]) => rng.permutation(X)
        Shuffling whole rows leaves the cloud as it was. Shuffle each column by itself.
    mean_bar: np.max( => np.mean(
        These bars are the means over the rounds. Take the largest.
    counts_on: np.cumprod(eigenvalues(X) > bars) => (eigenvalues(X) > bars)
        You counted a component that comes after one that failed. Stop at the first failure.
    shuffles_the_shuffled: tables = [ => last = X; tables = [last :=
    and: in X.T => in last.T
        Each round shuffles the table of the round before. Start each from the original `X`.
""")


@NOISE.also_right
def by_singular_values(X: FloatArray, rounds: int, rng: Generator) -> tuple[FloatArray, int]:
    centred, bars = X - X.mean(axis=0), np.zeros(X.shape[1])
    for _ in range(rounds):
        shuffled = np.array([column[rng.permutation(len(X))] for column in centred.T])
        bars = np.maximum(bars, np.linalg.svd(shuffled).S ** 2 / len(X))
    above = np.linalg.svd(centred).S ** 2 / len(X) > bars
    return bars, [*above, False].index(False)
