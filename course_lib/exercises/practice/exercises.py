"""The exercises of lecture 05. A solution is shown as it stands, so it needs nothing but `np`."""

from itertools import combinations

import numpy as np
from scipy.spatial.distance import cdist

from autograder.checks import Exercise, Numbers, draw

Arrays = tuple[np.ndarray, ...]
OnePoint = tuple[np.ndarray, np.ndarray, int]


def _labels(rng: np.random.Generator, size: int) -> np.ndarray:
    """Every cluster has two points or more."""
    k = 2 if size == 1 else 3 + size // 8
    return rng.permutation(np.arange(2 * k + size // 2) % k)


def _distances_and_labels(rng: np.random.Generator, size: int) -> Arrays:
    labels = _labels(rng, size)
    places = rng.choice(40, (len(labels), 1), replace=False)
    return cdist(places, places), labels


def _one_point(rng: np.random.Generator, size: int) -> OnePoint:
    D, labels = _distances_and_labels(rng, size)
    return D, labels, int(rng.integers(len(labels)))


def _lone_point(rng: np.random.Generator, size: int) -> OnePoint:
    D, labels, i = _one_point(rng, size)
    labels[i] = labels.max() + 1
    return D, labels, i


def _two_clusterings(rng: np.random.Generator, size: int) -> Arrays:
    labels = _labels(rng, size)
    return labels, rng.integers(0, 3, len(labels))


def _pixels_and_palette(rng: np.random.Generator, size: int) -> Arrays:
    """No pixel is equally near to two colours."""
    shape = (1 + size // 3, 2 + size // 2, 3)
    image = 10.0 * rng.integers(0, 26, shape)
    palette = 10.0 * rng.integers(0, 26, (2 + size // 3, 3))
    nearest = np.sort(cdist(image.reshape(-1, 3), palette), axis=1)
    draw.assume((nearest[:, 1] - nearest[:, 0]).min() > 0.01)
    return image, palette


# Exercise 1


def sort_distances(D: np.ndarray, labels: np.ndarray) -> np.ndarray:
    order = np.argsort(labels, kind="stable")
    return D[order][:, order]


SORT_DISTANCES = Exercise(sort_distances, _distances_and_labels, Numbers())
SORT_DISTANCES.feedback("""
    hint: The new order of the points is `np.argsort(labels, kind="stable")`.
    hint: A point has a row and a column in `D`. `D[order]` moves the rows, and `[:, order]` moves
        the columns.
    moves_only_rows: [:, order] =>
        The rows have moved, but not the columns. A point has one of each.
    picks_the_diagonal: D[order][:, order] => D[order, order]
        `D[order, order]` pairs the two lists up, and picks only the diagonal. Move the rows first,
        and then the columns.
    sorts_the_labels: np.argsort => np.sort
        You used the sorted labels as row numbers. `np.argsort` gives the rows that they came from.
""")


@SORT_DISTANCES.also_right
def entry_by_entry(D: np.ndarray, labels: np.ndarray) -> list[list[float]]:
    order = sorted(range(len(D)), key=lambda i: labels[i])
    return [[D[i, m] for m in order] for i in order]


# Exercise 2


def silhouette(D: np.ndarray, labels: np.ndarray, i: int) -> float:
    own = labels == labels[i]
    if own.sum() == 1:
        return 0.0
    a = D[i, own].sum() / (own.sum() - 1)  # the point is not its own neighbour
    b = min(D[i, labels == j].mean() for j in np.unique(labels[~own]))
    return (b - a) / max(a, b)


SILHOUETTE = Exercise(silhouette, _one_point, Numbers(), banned=["sklearn"])
SILHOUETTE.edge_case("the point is alone in its cluster", _lone_point)
SILHOUETTE.feedback("""
    hint: `D[i, labels == j]` holds the distances from point `i` to the points of cluster `j`.
    hint: For a, those distances include a 0 from the point to itself, so divide their sum by one
        less than their number.
    hint: For b, take one mean for each other cluster, and then the smallest of these means.
    counts_itself: (own.sum() - 1) => own.sum()
        Your a is too small. Does its mean include the point's 0 to itself?
    pools_the_others: labels == j => ~own
        Your b pools all the other clusters. It is the mean to the nearest one alone.
    uses_nearest_outsider: .mean() => .min()
        Your b is the distance to the nearest outside point. Take a mean for each cluster first.
    rewards_a_lone_point: return 0.0 => return 1.0
        A point that is alone has no a. By convention its silhouette is 0, not 1.
""")


def _by_cluster(D: np.ndarray, labels: np.ndarray, i: int) -> tuple[np.ndarray, list[np.ndarray]]:
    """The distances to the rest of the point's own cluster, and to each other cluster."""
    rest = (labels == labels[i]) & (np.arange(len(D)) != i)
    return D[i, rest], [D[i, labels == j] for j in set(labels) - {labels[i]}]


def _score(a: float, b: float) -> float:
    return 1 - a / b if a < b else b / a - 1


@SILHOUETTE.also_right
def by_cases(D: np.ndarray, labels: np.ndarray, i: int) -> float:
    own, others = _by_cluster(D, labels, i)
    return _score(own.mean(), min(row.mean() for row in others)) if len(own) else 0


# Exercise 3


def rand_index(labels: np.ndarray, truth: np.ndarray) -> float:
    agreements = []
    for i in range(len(labels)):
        for m in range(i):
            agreements.append((labels[i] == labels[m]) == (truth[i] == truth[m]))
    return float(np.mean(agreements))


RAND_INDEX = Exercise(rand_index, _two_clusterings, Numbers(), banned=["sklearn"])
RAND_INDEX.feedback("""
    hint: Visit each pair of points once. Ask each clustering whether the two share a label.
    hint: The pair is an agreement if the two answers are equal: both yes, or both no.
    compares_names: np.mean(agreements) => np.mean(labels == truth)
        You compared the labels themselves, which are only names. Compare pairs.
    counts_only_together: ) == ( => ) and (
        A pair that is apart in both clusterings is an agreement too.
    counts_self_pairs: range(i) => range(len(labels))
        This is too high. Did you pair each point with itself, which always agrees?
""")


def _together(labels: np.ndarray) -> np.ndarray:
    return np.array([first == second for first, second in combinations(labels, 2)])


@RAND_INDEX.also_right
def from_counts(labels: np.ndarray, truth: np.ndarray) -> float:
    A, B = _together(labels), _together(truth)
    return (len(A) - A.sum() - B.sum() + 2 * (A & B).sum()) / len(A)


# Exercise 4


def repaint(image: np.ndarray, palette: np.ndarray) -> np.ndarray:
    pixels = image.reshape(-1, 3)
    squared = ((pixels[:, None] - palette) ** 2).sum(axis=2)
    return palette[squared.argmin(axis=1)].reshape(image.shape)


REPAINT = Exercise(repaint, _pixels_and_palette, Numbers())
REPAINT.feedback("""
    hint: `image.reshape(-1, 3)` has one pixel a row. Finding each row's nearest colour is the
        assign step of lecture 03.
    hint: `palette[labels]` looks up every pixel's colour at once. Give it the image's shape.
    adds_differences: ((pixels[:, None] - palette) ** 2) => abs(pixels[:, None] - palette)
        You added the sizes of the three differences. The usual distance squares them.
    returns_labels: palette[squared.argmin(axis=1)] => squared.argmin(axis=1)
    and: image.shape => image.shape[:2]
        These are the colours' numbers. Look the colours up in `palette`.
    stays_flat: .reshape(image.shape) =>
        The colours are right, but in one long list. Give them the image's shape.
""")


def _nearest(image: np.ndarray, palette: np.ndarray, metric: str = "euclidean") -> np.ndarray:
    return np.array([cdist(row, palette, metric).argmin(axis=1) for row in image])


@REPAINT.also_right
def row_by_row(image: np.ndarray, palette: np.ndarray) -> list[np.ndarray]:
    return [palette[row] for row in _nearest(image, palette)]


EXERCISES = [SORT_DISTANCES, SILHOUETTE, RAND_INDEX, REPAINT]
