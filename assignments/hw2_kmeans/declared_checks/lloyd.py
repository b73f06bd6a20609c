"""From the centroid to Lloyd's algorithm.

An exact tie is built from small whole numbers placed as mirror images, where every formula ties.
"""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks import Exercise, Labels, Numbers, Points, Together, draw
from course_lib.arrays import FloatArray, IntArray
from course_lib.clustering import (
    assign,
    centroid,
    cost,
    lloyd,
    lloyd_steps,
    squared_distances,
    update,
    variance,
)

Start = tuple[FloatArray, FloatArray]
FAR = 1e9


def points(rng: Generator, size: int, count: int | None = None) -> FloatArray:
    """Size 4 repeats a point and has the origin. Size 9 outgrows a stand-in for infinity."""
    X = draw.points(rng, size, count)
    if size == 4:
        X[1], X[2] = X[0], 0
    return X * (1000 if size == 9 else 1)


def points_and_centers(rng: Generator, size: int) -> Start:
    """As in `points`, and at size 4 row 0 lies on the middle centre, at the origin."""
    X, centers = (part * (1000 if size == 9 else 1) for part in draw.points_and_centers(rng, size))
    if size == 4:
        return np.vstack([centers[1], X, X[0]]) - centers[1], centers - centers[1]
    return X, centers


def one_center(rng: Generator, size: int) -> Start:
    return draw.points(rng, size, 2 + size), draw.points(rng, size, 1)


def with_idle_center(rng: Generator, size: int, X: FloatArray, centers: FloatArray) -> Start:
    """Add a centre too far away to win a point, by size in the middle, last or first."""
    reach = np.abs(np.vstack([X, centers])).max()
    idle = np.ceil(reach * rng.uniform(4, 5, X.shape[1]))
    return X, np.insert(centers, size % 3, idle, axis=0)


def mirror_images(rng: Generator, size: int) -> tuple[FloatArray, FloatArray]:
    """A point, and two others at exactly the same distance from it."""
    middle = rng.integers(0, 6, draw.dimensions(size)).astype(float)
    step = rng.integers(1, 4, draw.dimensions(size)) * rng.choice([-1, 1], draw.dimensions(size))
    return middle, np.array([middle + step, middle - step])


CENTROID = Exercise(centroid, points, Points())
CENTROID.edge_case("a single point", lambda rng, size: draw.points(rng, size, 1))
CENTROID.feedback("""
    hint: Each coordinate of the centroid is the mean of one column of `X`.
    hint: `np.mean` takes an `axis`: the one that disappears. Here the rows should disappear.
    wrong_axis: axis=0 => axis=1
        This averages within each point. Average over the points: which `axis` is that?
    no_axis: np.mean(X, axis=0) => np.mean(X)
        This is the mean of all the numbers. A centroid has one for each coordinate.
    divided_by_d: np.mean(X, axis=0) => X.sum(axis=0) / len(X[0])
        This divides the sum by the number of coordinates, not of points.
""")


@CENTROID.also_right
def centroid_by_loops(rows: FloatArray) -> Any:
    print("averaging", len(rows), "points")
    return [sum(row[j] for row in reversed(rows)) / len(rows) for j in range(len(rows[0]))]


VARIANCE = Exercise(variance, points, Numbers(), points=2, builds_on=[CENTROID])
VARIANCE.edge_case("a single point", lambda rng, size: draw.points(rng, size, 1))
VARIANCE.feedback("""
    hint: `X - centroid(X)` subtracts the centroid from every row.
    hint: Square, add along each row to get n squared distances, and take their mean.
    divided_by_n_minus_1: len(X) => (len(X) - 1)
        This divides by n − 1, as a sample variance does. Here we divide by n.
    mean_over_coordinates: len(X) => X.size
        This averages over the coordinates too. A squared distance adds them up.
    unsquared: (X - centroid(X)) ** 2 => np.linalg.norm(X - centroid(X), axis=1)
        This is the mean distance. The variance is the mean of the squared distances.
    pooled: np.sum((X - centroid(X)) ** 2) / len(X) => np.var(X)
        `np.var(X)` pools all the numbers around one mean, not around the centroid.
    difference_of_squares: (X - centroid(X)) ** 2 => X**2
    and: len(X) => len(X) - np.sum(np.square(centroid(X)))
        The mean square minus the squared mean is right on paper, but here both are about 10¹⁸ and
        rounding swallows their difference. Subtract the centroid first.
    one_for_each_column: np.sum((X - centroid(X)) ** 2) / len(X) => np.var(X, axis=0)
        These are the columns' variances. We want one number, from whole squared distances.
    sum_not_mean: / len(X) =>
        This is the sum of the squared distances, which grows with n. The variance is their mean.
""")


@VARIANCE.edge_case("points far from the origin", points=0.5)
def far_points(rng: Generator, size: int) -> FloatArray:
    return FAR + draw.points(rng, size, 2 + size).round()


@VARIANCE.also_right
def variance_by_pairs(data: FloatArray) -> Any:
    return sum(float(np.dot(p - q, p - q)) for p in data for q in data) / (2 * len(data) ** 2)


@VARIANCE.also_right
def variance_by_columns(X: FloatArray) -> Any:
    import warnings

    warnings.warn("this warning costs nothing", stacklevel=1)
    return np.var(X, axis=0).sum()


ASSIGN = Exercise(assign, points_and_centers, Labels(), points=3)
ASSIGN.edge_case("a single center", one_center)
ASSIGN.feedback("""
    hint: First make a table of squared distances, with a row a point and a column a centre.
    hint: `X[:, None, :] - centers` has shape (n, k, d): each point minus each centre.
    hint: `argmin` along an axis gives the position of the least entry, and the first of equals.
    farthest: argmin => argmax
        These are the farthest centres. Did you take the largest distance?
    manhattan: differences**2 => abs(differences)
        This adds absolute differences. The Euclidean distance adds their squares.
    last_wins_ties: .argmin(axis=1) => [:, ::-1].argmin(axis=1) * -1 + len(centers) - 1
        On a tie the last centre wins here. The first should: is there a `<=` for a `<`?
    point_for_each_center: axis=1 => axis=0
        This finds a point for each centre. We want a centre for each point.
    square_of_sum: (differences**2).sum(axis=2) => (differences.sum(axis=2) ** 2)
        This adds the differences and then squares, so they cancel. Square first.
    two_coordinates_only: differences**2 => differences[:, :, :2] ** 2
        This looks at two coordinates only, but points can have any number.
""")


@ASSIGN.edge_case("a point equally near two centers", points=0.5)
def tied_centers(rng: Generator, size: int) -> Start:
    middle, pair = mirror_images(rng, size)
    centers = np.vstack([pair, middle + 20]) if size > 1 else pair
    return rng.permutation(np.vstack([middle, pair])), rng.permutation(centers)


@ASSIGN.edge_case("points far from the origin", points=0.5)
def far_from_origin(rng: Generator, size: int) -> Start:
    X, centers = draw.points_and_centers(rng, min(size, 4))
    return X + FAR, centers + FAR


@ASSIGN.also_right
def assign_by_loops(data: FloatArray, means: FloatArray) -> Any:
    import math

    return [min(range(len(means)), key=lambda j: math.dist(point, means[j])) for point in data]


@ASSIGN.also_right
def assign_with_scipy(X: FloatArray, centers: FloatArray) -> Any:
    from scipy.spatial.distance import cdist

    return cdist(centers, X).argmin(axis=0).astype(np.uint8)


def labels_and_centers(rng: Generator, size: int) -> tuple[Any, ...]:
    """The labels are not the nearest centres, so an answer that ignores them is found out."""
    X, labels = draw.labelled_points(rng, size)
    if size == 4:  # A repeated point counts twice.
        X, labels = np.vstack([X, X[:3]]), np.append(labels, labels[:3])
    return X, labels, draw.points(rng, size, labels.max() + 1)


UPDATE = Exercise(update, labels_and_centers, Points(), points=2, builds_on=[CENTROID])
UPDATE.feedback("""
    hint: `X[labels == j]` holds the points of cluster j.
    hint: Start from `np.array(centers, dtype=float)`, and overwrite the rows that have points.
    empty_becomes_nan: np.unique(labels) => range(len(centers))
        The mean of no points is NaN. A centre with no points should stay where it is.
    empty_dropped: return moved => return moved[np.unique(labels)]
        A centre with no points has vanished, which renumbers the rest. It should stay.
    empty_goes_to_origin: np.array(centers, dtype=float) => np.zeros(np.shape(centers))
        A centre with no points has jumped to the origin. It should stay where it is.
    truncated: centers, dtype=float => centers
        The means lost their decimals: a copy of an integer array holds only integers.
    divided_by_n: centroid(X[np.asarray(labels) == j]) => X[labels == j].sum(axis=0) / len(X)
    and: np.unique(labels) => range(len(centers))
        Each sum is divided by the number of all points, not of the cluster's own.
    assigns_again: moved = => labels = assign(X, centers); moved =
        This gives each point to its nearest centre first. Use the labels as they are given.
""")


@UPDATE.edge_case("a center with no points", points=0.5)
def empty_cluster(rng: Generator, size: int) -> tuple[Any, ...]:
    X, labels, centers = labels_and_centers(rng, size)
    if size == 2:  # A cluster that `any` takes for empty: row 0 alone, at the origin.
        X[0] = 0
        draw.assume(labels[0] not in labels[1:] and centers[labels[0]].any())
    idle = size % 3  # in the middle, last, first
    return X, labels + (labels >= idle), np.insert(centers, idle, centers.max(axis=0) + 1, axis=0)


@UPDATE.edge_case("arrays of integers", points=0.25)
def integer_arrays(rng: Generator, size: int) -> tuple[Any, ...]:
    return tuple(array.round().astype(int) for array in labels_and_centers(rng, size))


@UPDATE.also_right
def update_by_loops(data: FloatArray, owner: IntArray, old: FloatArray) -> Any:
    new = []
    for j, center in enumerate(old):
        mine = [point for point, label in zip(data, owner, strict=True) if label == j]
        new.append(list(np.sum(mine, axis=0) / len(mine) if mine else center))
    return new


COST = Exercise(cost, points_and_centers, Numbers(), builds_on=[ASSIGN])
COST.edge_case("a single center", one_center)
COST.feedback("""
    hint: With `labels` from `assign`, `centers[labels]` has each point's own centre in its row.
    hint: Subtract that from `X`, square, and add up everything.
    unsquared: np.sum => np.linalg.norm
    and: ** 2) => , axis=1).sum()
        This adds the distances. The cost adds their squares.
    mean_not_sum: ** 2) => ** 2) / len(X)
        This is the mean of the squared distances. The cost is their sum.
    every_center: [assign(X, centers)] => [:, None]
        This charges each point for every centre. Only the nearest counts.
    about_the_centroids: np.asarray(centers) => update(X, assign(X, centers), centers)
        This measures each cluster from its own centroid. The given centres need not be there.
""")


@COST.also_right
def cost_by_cluster(X: FloatArray, centers: FloatArray) -> Any:
    labels = np.asarray(assign(X, centers))
    return sum(np.linalg.norm(X[labels == j] - c) ** 2 for j, c in enumerate(centers))


@draw.retrying
def starts(rng: Generator, size: int) -> Start:
    """No round meets a near tie or an empty cluster."""
    if size == 12:  # All centres start at one end of a row of points, and creep along it.
        X = np.column_stack([np.arange(135) + rng.uniform(0, 0.9, 135), rng.random(135)]).round(2)
    X, centers = (X, X[:8]) if size == 12 else points_and_centers(rng, size)
    steps = list(lloyd_steps(X, centers))
    draw.assume(52 < len(steps) <= 59 if size == 12 else len(steps) > (2 if size <= 2 else 3))
    for moved, labels in steps:
        draw.assume(draw.clear_least(squared_distances(X, moved)) and len({*labels}) == len(moved))
    if size == 5:  # Before the end, points trade places and leave every cluster's size as it was.
        sizes = [np.bincount(labels).tolist() for _, labels in steps]
        draw.assume(any(a == b != sizes[-1] for a, b in pairwise(sizes)))
    # On this scale a centre's last moves are tiny, though the labels still change.
    return (X / 1e5, centers / 1e5) if size == 11 else (X, centers)


CLUSTERING = Together(centers=Points(floor=1e-12), labels=Labels())
LLOYD = Exercise(lloyd, starts, CLUSTERING, points=3, builds_on=[ASSIGN, UPDATE, COST])
LLOYD.edge_case("a single center", one_center)
LLOYD.feedback("""
    hint: Assign once before the loop. In the loop: update, assign again, compare.
    hint: `np.array_equal(new_labels, labels)` says whether no label changed.
    one_round: previous, labels = labels, assign(X, centers) => return centers, labels
        This stops after one round. Go on until the labels repeat.
    ten_rounds: while True: => for turn in range(1, 11):
    and: if np.array_equal(labels, previous): => if turn == 10:
    and: return centers, labels => return centers, previous
        This stops after ten rounds, and some starts need more. Stop when labels repeat.
    stops_on_small_moves: centers = update => before, centers = centers, update
    and: np.array_equal(labels, previous) => np.abs(np.subtract(centers, before)).max() < 1e-4
    and: return centers, labels => return centers, previous
        This stops when the centres move only a little, but what is little depends on the units.
        Stop when the labels repeat.
""")


@LLOYD.edge_case("a center that never wins a point", points=0.5)
def idle_from_the_start(rng: Generator, size: int) -> Start:
    return with_idle_center(rng, size, *starts(rng, size))


@LLOYD.mistake(
    "The centre never moved. Do your old labels start as zeros, so that the first real labels "
    "look like a repeat?"
)
def zeros_as_old_labels(X: FloatArray, centers: FloatArray) -> Any:
    old: Any = np.zeros(len(X))
    while not np.array_equal(labels := assign(X, centers), old):
        centers, old = update(X, labels, centers), labels
    return centers, labels


@LLOYD.also_right
def lloyd_until_centers_rest(data: FloatArray, start: FloatArray) -> Any:
    means = start
    for round_number in range(300):
        owner = assign(data, means)
        moved = update(data, owner, means)
        if np.array_equal(moved, means):
            print("at rest after", round_number, "rounds")
            break
        means = moved
    return [means, owner]


@LLOYD.also_right
def lloyd_in_place(X: FloatArray, centers: FloatArray) -> Any:
    seen: list[list[int]] = []
    while (labels := [int(j) for j in assign(X, centers)]) not in seen:
        seen.append(labels)
        centers[:] = update(X, np.array(labels), centers)
    return centers, labels
