"""The exercises whose answers are not in course_lib."""

from itertools import combinations
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks import Exercise, Partition, Rows, RowSet, draw
from course_lib.arrays import FloatArray, IntArray
from course_lib.clustering import assign, centroid, squared_distances

from .lloyd import (
    COST,
    UPDATE,
    VARIANCE,
    Start,
    mirror_images,
    points,
    points_and_centers,
    with_idle_center,
)


def own_distances(X: FloatArray, centers: FloatArray) -> tuple[IntArray, FloatArray]:
    """Each point's label, and its distance to that centre."""
    labels = np.asarray(assign(X, centers), dtype=int)
    return labels, np.linalg.norm(X - centers[labels], axis=1)


@draw.retrying
def clear_representatives(rng: Generator, size: int) -> Start:
    """At even sizes, some centre's nearest point belongs to another cluster."""
    X, centers = points_and_centers(rng, size)
    labels, distances = own_distances(X, centers)
    draw.assume(all(draw.clear_least(distances[labels == j]) for j in set(labels)))
    nearest = squared_distances(X, centers).argmin(axis=0)
    draw.assume(size % 2 or (labels[nearest] != range(len(centers))).any())
    return X, centers


REPRESENTATIVES = Exercise("representatives", clear_representatives, Rows(), 3, builds_on=[COST])
REPRESENTATIVES.feedback("""
    hint: `np.flatnonzero(labels == j)` gives the row numbers of cluster j.
    hint: `argmin` over a cluster gives a position within it. Look that up among its row numbers.
    position_in_cluster: rows[squares.argmin()] => squares.argmin()
        These are positions within each cluster. We want row numbers of `X`.
    nearest_of_all: np.flatnonzero(labels == j) => np.arange(len(X))
        This takes the nearest of all points, which may belong to another cluster. Look only among
        the centre's own.
    nearest_the_centroid: X[rows] - center => X[rows] - X[rows].mean(axis=0)
        These are nearest to their clusters' centroids. Measure from the centres as they are given.
""")


@REPRESENTATIVES.edge_case("a center with no points", points=0.5)
def idle_center(rng: Generator, size: int) -> Start:
    X, centers = clear_representatives(rng, size)
    labels = assign(X, centers)
    draw.assume(size > 1 or labels[0] not in labels[1:])  # `any` takes row 0 alone for no rows.
    return with_idle_center(rng, size, X, centers)


@REPRESENTATIVES.edge_case("a tie between two points, or between two centers", points=0.25)
def tied_points(rng: Generator, size: int) -> Start:
    middle, pair = mirror_images(rng, size)
    if size == 3:  # The middle point belongs to the first centre only.
        return rng.permutation([middle, *(3 * pair - 2 * middle)]), pair
    return rng.permutation([*pair, middle + 7, middle + 30]), np.array([middle, middle + 28])


@REPRESENTATIVES.also_right
def representatives_by_sorting(data: FloatArray, means: FloatArray) -> Any:
    owner = assign(data, means)
    gaps = [sum((point - means[j]) ** 2) for point, j in zip(data, owner, strict=True)]
    best: dict[int, int] = {}
    for row in sorted(range(len(data)), key=gaps.__getitem__):
        best.setdefault(owner[row], row)
    return tuple(best.get(j, -1) for j in range(len(means)))


def some_outliers(rng: Generator, size: int, factor: float = 0) -> tuple[Any, ...]:
    X, centers = points_and_centers(rng, size)
    factor = factor or rng.choice([1.1, 1.2, 1.25, 1.5])
    labels, distances = own_distances(X, centers)
    limits = factor * np.sqrt([np.mean(distances[labels == j] ** 2) for j in labels])
    draw.assume((distances > limits).any() and (abs(distances - limits) > 1e-3 * limits).all())
    if size == 4:  # The repeated point is an outlier, and the one on its centre decides a verdict.
        found = [OUTLIERS.reference(rows, centers, factor) for rows in (X, X[1:])]
        draw.assume(1 in found[0] and len(found[0]) > len(found[1]))
    return X, centers, factor


OUTLIERS = Exercise("outliers", some_outliers, RowSet(), points=4, builds_on=[COST])
OUTLIERS.edge_case("no outliers", lambda rng, n: (*draw.points_and_centers(rng, n), 10.0), 0.5)
OUTLIERS.feedback("""
    hint: First find each point's distance to its own centre. Then take one cluster at a time.
    hint: A cluster's radius is `np.sqrt(np.mean(d ** 2))`, where `d` holds its points' distances.
    one_radius_for_all: distances[labels == j] => distances
        This uses one radius for all. A tight cluster has a smaller one of its own.
    factor_not_squared: factor * np.sqrt => factor**0.5 * np.sqrt
        This multiplies the squared radius by `factor`. Then it must be squared too.
    mean_distance: np.sqrt(np.mean(distances[labels == j] ** 2)) => distances[labels == j].mean()
        This takes the mean distance for the radius. Square, average, take the root.
    not_strict: distances > limits => distances >= limits
        A point on its centre is no outlier, even at radius 0. Is there a `>=`?
    radius_about_centroid: np.mean(distances[labels == j] ** 2) => variance(X[labels == j])
        This radius is measured from the cluster's centroid. The given centre need not be there.
    spread_of_distances: np.mean(distances[labels == j] ** 2) => distances[labels == j].var()
        This takes the distances' standard deviation. A radius is their size, not how they vary.
""")


@OUTLIERS.edge_case("a cluster of one point, on its center or off it", points=0.5)
def lone_point(rng: Generator, size: int) -> tuple[FloatArray, FloatArray, float]:
    is_off = size == 3  # Then it is one radius out, and so an outlier for a factor below 1.
    X, centers, factor = some_outliers(rng, size, 0.75 * is_off)
    lonely = np.ceil(5 * np.abs(np.vstack([X, centers])).max()) * np.ones(X.shape[1])
    return np.vstack([lonely + is_off, X]), np.vstack([centers, lonely]), factor


@OUTLIERS.also_right
def outliers_as_a_set(data: FloatArray, means: FloatArray, times: float) -> Any:
    owner, found = assign(data, means), set()
    for j, center in enumerate(means):
        squares = {i: sum((data[i] - center) ** 2) for i in range(len(data)) if owner[i] == j}
        found |= {
            i for i, s in squares.items() if s * len(squares) > times**2 * sum(squares.values())
        }
    return found


def clear_farthest(rng: Generator, size: int) -> tuple[FloatArray, int]:
    X = points(rng, size, 3 + 2 * size)
    k = len(X) if size == 2 else 3 + size // 3  # Every point may be asked for.
    rows = FARTHEST_FIRST.reference(X, k)
    gaps = [squared_distances(X, X[rows[:count]]).min(axis=1) for count in range(1, k)]
    draw.assume(draw.clear_least(np.negative(gaps)))
    return X, k


FARTHEST_FIRST = Exercise("farthest_first", clear_farthest, Rows(), points=4, builds_on=[COST])
FARTHEST_FIRST.edge_case("k = 1", lambda rng, size: (draw.points(rng, size, 2 + size), 1), 0.5)
FARTHEST_FIRST.feedback("""
    hint: Keep an array with each point's distance to the nearest point chosen so far.
    hint: After each choice, `np.minimum` of that array and the new distances renews it.
    far_from_latest: np.minimum(gaps, => np.minimum(np.inf,
        This looks only at the latest choice. Keep far from all that are chosen.
    sum_of_distances: np.full(len(X), np.inf) => np.zeros(len(X))
    and: np.minimum(gaps, => gaps + np.sqrt(
    and: rows.append => gaps[rows] = -np.inf; rows.append
        This adds up the distances to the chosen points, so a pick can lie right beside one of them.
        Only the distance to the nearest counts.
    points_not_rows: return rows => return X[rows]
        These are the points themselves. Return their row numbers.
    latest_with_no_repeats: np.minimum(gaps, => np.minimum(np.inf,
    and: rows.append => gaps[rows] = -1; rows.append
        This takes the unused point farthest from the latest choice. The earlier choices count too.
    far_from_their_mean: np.minimum(gaps, => np.minimum(np.inf,
    and: X[rows[-1]] => X[rows].mean(axis=0)
    and: rows.append => gaps[rows] = -1; rows.append
        This measures from the mean of the chosen points. Only the nearest of them counts.
    far_from_any: np.full(len(X), np.inf) => np.zeros(len(X))
    and: np.minimum => np.maximum
    and: rows.append => gaps[rows] = -1; rows.append
        This judges a point by the farthest of those chosen, so it may lie right beside another.
""")


@FARTHEST_FIRST.edge_case("two points equally far", points=0.5)
def tied_farthest(rng: Generator, size: int) -> tuple[FloatArray, int]:
    middle, pair = mirror_images(rng, size)
    return np.vstack([middle, rng.permutation([*(2 * pair - middle), pair[0]])]), 3


@FARTHEST_FIRST.also_right
def farthest_first_by_loops(data: FloatArray, how_many: int) -> Any:
    import math

    chosen = [0]
    for _ in range(how_many - 1):
        gaps = [min(math.dist(point, data[row]) for row in chosen) for point in data]
        chosen.append(gaps.index(max(gaps)))
    return np.array(chosen)


def uneven_clusters(rng: Generator, size: int, k: int = 0) -> tuple[FloatArray, IntArray]:
    """From size 3 on, the cheapest pair is not the one with the nearest centroids."""
    k = k or 3 + size // 4
    labels = rng.permutation(np.repeat(np.arange(k), rng.integers(1, 2 + size, k)))
    X = draw.points(rng, size, k)[labels] + points(rng, size, len(labels))
    if is_free := size == 2 < k:  # Two clusters share a centroid, so their merge adds exactly 0.
        X[labels == 1] = X[labels == 0].mean(axis=0).round()
    pairs = list(combinations([X[labels == j] for j in range(k)], 2))
    gaps = np.array([np.linalg.norm(A.mean(axis=0) - B.mean(axis=0)) for A, B in pairs])
    rises = gaps**2 * [len(A) * len(B) / (len(A) + len(B)) for A, B in pairs]  # Ward's formula
    draw.assume(size < 3 or k == 2 or rises.argmin() != gaps.argmin())
    draw.assume(draw.clear_least([rises, gaps]) and not (is_free and gaps[0]))
    return X, labels


MERGE = Exercise(
    "cheapest_merge", uneven_clusters, Partition(), 4, builds_on=[VARIANCE, UPDATE, COST]
)
MERGE.edge_case("only two clusters", lambda rng, size: uneven_clusters(rng, size, k=2), 0.5)
MERGE.feedback("""
    hint: A cluster's part of the cost is its number of points times its variance.
    hint: Merging changes the parts of two clusters only. Try each pair from `np.unique(labels)`.
    hint: `np.where(labels == b, a, labels)` gives cluster b the label a.
    nearest_centroids: part(first | second) => np.linalg.norm(X[first].mean(0) - X[second].mean(0))
    and: - part(first) - part(second) =>
        This merges the two nearest centroids. Size matters too: joining two large clusters takes
        many points away from their centre.
    cost_not_rise: - part(first) - part(second) =>
        This picks the merged cluster that costs least. Subtract what its two parts cost already.
    variance_not_cost: members.sum() * variance => variance
        This compares variances. A cluster's part of the cost is its variance times its size.
    nearest_points: part(first | second) - part(first) - part(second)
        => ((X[first][:, None] - X[second]) ** 2).sum(axis=2).min()
        This merges the clusters with the nearest two points. Ward's method asks how the cost rises.
""")


@MERGE.edge_case("labels with gaps, such as 2, 5 and 7", points=0.5)
def labels_with_gaps(rng: Generator, size: int) -> tuple[FloatArray, IntArray]:
    X, labels = uneven_clusters(rng, size)
    labels = rng.choice(np.arange(1, 10), k := labels.max() + 1, replace=False)[labels]
    merged = MERGE.reference(X, labels)  # At size 1, k is no fresh label: a third cluster has it.
    draw.assume(size > 1 or 0 < (merged == k).sum() == (labels == k).sum())
    return X, labels


@MERGE.also_right
def merge_by_trying_all(data: FloatArray, names: IntArray) -> Any:
    def total(merged: IntArray) -> float:
        parts = [data[merged == name] for name in set(merged)]
        return sum(np.sum((part - centroid(part)) ** 2) for part in parts)

    options = [np.where(names == a, b, names) for a in set(names) for b in set(names) if a < b]
    return list(min(options, key=total))
