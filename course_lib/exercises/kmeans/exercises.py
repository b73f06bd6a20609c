"""The exercises of lecture 03. A solution is shown as it stands, so it needs nothing but `np`."""

import numpy as np

from autograder.checks import Exercise, Numbers

Arrays = tuple[np.ndarray, ...]


def _points(rng: np.random.Generator, size: int, count: int) -> np.ndarray:
    """Distinct points with whole coordinates; the small inputs lie in the plane."""
    shape = (10,) * (2 if size < 8 else 3)
    cells = rng.choice(np.prod(shape), count, replace=False)
    return np.column_stack(np.unravel_index(cells, shape)).astype(float)


def _clustered(rng: np.random.Generator, size: int) -> Arrays:
    n, k = size + 3, 2 + size // 5
    return _points(rng, size, n), rng.permutation(np.arange(n) % k)


def _with_centers(rng: np.random.Generator, size: int) -> Arrays:
    X, labels = _clustered(rng, size)
    return X, labels, _points(rng, size, labels.max() + 1)


def _with_idle_center(rng: np.random.Generator, size: int) -> Arrays:
    X, labels = _clustered(rng, size)
    return X, labels + (labels > 0), _points(rng, size, labels.max() + 2)


def _partly_seeded(rng: np.random.Generator, size: int) -> Arrays:
    X = _points(rng, size, size + 3)
    return X, X[rng.choice(len(X), 1 + size // 3, replace=False)]


def _distances(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    return np.linalg.norm(A[:, None] - B, axis=2)


def _clusters(X: np.ndarray, labels: np.ndarray) -> list[np.ndarray]:
    return [X[labels == j] for j in np.unique(labels)]


# Exercise 1


def within_and_between(X: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
    within, between = [], []
    for i in range(len(X)):
        for j in range(i):
            distance = np.linalg.norm(X[i] - X[j])
            if labels[i] == labels[j]:
                within.append(distance)
            else:
                between.append(distance)
    return float(np.mean(within)), float(np.mean(between))


WITHIN_AND_BETWEEN = Exercise(within_and_between, _clustered, Numbers())
WITHIN_AND_BETWEEN.feedback("""
    hint: Keep two lists of distances. Visit every pair of rows, and add its distance to one list.
    hint: `for i in range(len(X))` with `for j in range(i)` inside it visits each pair once. The
        distance is `np.linalg.norm(X[i] - X[j])`.
    counts_self_pairs: range(i) => range(len(X))
        Your within mean is too small. Did you pair each point with itself, at distance 0?
    inner_loop_reaches_i: range(i) => range(i + 1)
        Your within mean is too small. Does your inner loop let `j` equal `i`?
    squares_distances: X[j]) => X[j]) ** 2
        These are means of squared distances. Is a square root missing?
    swaps_the_means: == labels[j] => != labels[j]
        Both numbers are right, but the within mean should come first.
""")


@WITHIN_AND_BETWEEN.also_right
def with_masks(X: np.ndarray, labels: np.ndarray) -> list[float]:
    D, same = _distances(X, X), labels[:, None] == labels
    return [D[same].sum() / (same.sum() - len(X)), D[~same].mean()]


# Exercise 2


def partition_cost(X: np.ndarray, labels: np.ndarray) -> float:
    total = 0.0
    for j in np.unique(labels):
        cluster = X[labels == j]
        total += ((cluster - cluster.mean(axis=0)) ** 2).sum()
    return total


PARTITION_COST = Exercise(partition_cost, _clustered, Numbers())
PARTITION_COST.edge_case(
    "the labels skip a number", lambda rng, size: _with_idle_center(rng, size)[:2]
)
PARTITION_COST.feedback("""
    hint: `np.unique(labels)` lists the labels in use, and `X[labels == j]` is cluster `j`.
    hint: A cluster's centroid is `cluster.mean(axis=0)`. Subtract it, square, and add up.
    adds_variances: ** 2).sum() => ** 2).sum() / len(cluster)
        This is the plain sum of the variances. Each should count as often as its cluster has
        points.
    forgets_to_square: += (( => += np.linalg.norm((
    and: ** 2) => , axis=1)
        This adds up distances. The cost adds up their squares.
    averages_every_entry: axis=0 =>
        Your centroid is one number, the mean of all the coordinates. Is `axis=0` missing?
    uses_one_centroid: cluster.mean => X.mean
        You measured from the centroid of all the data. Each cluster has its own.
""")


@PARTITION_COST.also_right
def from_pairs(X: np.ndarray, labels: np.ndarray) -> float:
    return sum((_distances(C, C) ** 2).sum() / (2 * len(C)) for C in _clusters(X, labels))


# Exercise 3


def update_saving(X: np.ndarray, labels: np.ndarray, centers: np.ndarray) -> float:
    saving = 0.0
    for j in np.unique(labels):
        cluster = X[labels == j]
        move = cluster.mean(axis=0) - centers[j]
        saving += len(cluster) * (move**2).sum()
    return saving


UPDATE_SAVING = Exercise(update_saving, _with_centers, Numbers())
UPDATE_SAVING.edge_case("a centre has no points", _with_idle_center)
UPDATE_SAVING.feedback("""
    hint: Apply identity (1) to one cluster, with its present centre as c. Which term vanishes when
        c moves to the centroid?
    hint: Cluster `j` saves its number of points times the squared distance that its centre moves.
    hint: Loop over `np.unique(labels)`, and you will never meet an empty cluster.
    ignores_cluster_sizes: len(cluster) * =>
        Every point of a cluster gains from its centre's move. Where is n in (1)?
    uses_plain_moves: (move**2).sum() => np.linalg.norm(move)
        You used the distance that each centre moves. Identity (1) has its square.
    after_minus_before: += => -=
        The sign is reversed: the saving is the cost before minus the cost after.
    averages_empty_cluster: np.unique(labels) => range(len(centers))
        The mean of no points is NaN. Skip a cluster that is empty.
""")


@UPDATE_SAVING.also_right
def before_minus_after(X: np.ndarray, labels: np.ndarray, centers: np.ndarray) -> float:
    return ((X - centers[labels]) ** 2).sum() - partition_cost(X, labels)


# Exercise 4


def seeding_chances(X: np.ndarray, centers: np.ndarray) -> np.ndarray:
    weights = np.array([((centers - x) ** 2).sum(axis=1).min() for x in X])
    return weights / weights.sum()


SEEDING_CHANCES = Exercise(seeding_chances, _partly_seeded, Numbers())
SEEDING_CHANCES.feedback("""
    hint: For one point `x`, `((centers - x) ** 2).sum(axis=1)` holds its squared distance to each
        centre. Which of those is its weight?
    hint: Gather every point's weight in an array, then divide by the sum.
    weighs_by_distance: .min() => .min() ** 0.5
        These chances go with the distance. k-means++ uses its square.
    leaves_weights_raw: / weights.sum() =>
        The weights are right, but chances add up to 1. Divide by their sum.
    uses_last_center: .min() => [-1]
        You measured from the last centre alone. Use each point's nearest.
    adds_over_centers: .min() => .sum()
        You added over all the centres. Only the nearest one counts.
""")


def _shares(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum()


@SEEDING_CHANCES.also_right
def from_distance_table(X: np.ndarray, centers: np.ndarray) -> list[float]:
    return _shares(_distances(X, centers).min(axis=1) ** 2).tolist()


EXERCISES = [WITHIN_AND_BETWEEN, PARTITION_COST, UPDATE_SAVING, SEEDING_CHANCES]
