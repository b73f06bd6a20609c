"""The exercises of lecture 06. A solution is shown as it stands, so it needs nothing but `np`."""

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist

from autograder.checks import Exercise, Numbers, Partition

Linkages = tuple[float, float, float]


def _two_clusters(rng: np.random.Generator, size: int) -> tuple[np.ndarray, np.ndarray]:
    d = 2 if size < 8 else 3
    A = rng.integers(0, 6, (2 + size // 4, d))
    B = rng.integers(4, 10, (2 + size // 3, d))
    return A.astype(float), B.astype(float)


def _tree(rng: np.random.Generator, size: int) -> np.ndarray:
    """Random merges at rising even heights, so that small trees are easy to read."""
    tree = hierarchy.linkage(rng.normal(size=(size + 3, 2)), "ward")
    tree[:, 2] = 2 * rng.integers(1, 3, len(tree)).cumsum()
    return tree


def _cut_between_merges(rng: np.random.Generator, size: int) -> tuple[np.ndarray, float]:
    tree = _tree(rng, size)
    return tree, float(rng.choice(tree[len(tree) // 2 : -1, 2]) + 1)


def _cut_at_a_merge(rng: np.random.Generator, size: int) -> tuple[np.ndarray, float]:
    tree = _tree(rng, size)
    return tree, float(rng.choice(tree[:, 2]))


def _about_to_merge(rng: np.random.Generator, size: int) -> tuple[np.ndarray, np.ndarray, int, int]:
    k = 3 + size // 2
    places = rng.choice(40, (k, 1), replace=False)
    a, b = rng.choice(k, 2, replace=False).tolist()
    return cdist(places, places), rng.permutation(k) + 1, a, b


def _tree_and_k(rng: np.random.Generator, size: int) -> tuple[np.ndarray, int]:
    return _tree(rng, size), int(rng.integers(2, size + 2))


# Exercise 1


def linkage_distances(A: np.ndarray, B: np.ndarray) -> tuple[float, float, float]:
    distances = [float(np.linalg.norm(a - b)) for a in A for b in B]
    return min(distances), max(distances), sum(distances) / len(distances)


LINKAGE_DISTANCES = Exercise(linkage_distances, _two_clusters, Numbers())
LINKAGE_DISTANCES.feedback("""
    hint: All three come from one list: the distance from each row of `A` to each row of `B`.
    hint: Put `for b in B` inside `for a in A`, and collect `np.linalg.norm(a - b)`.
    joins_centroids: sum(distances) / len(distances) => np.linalg.norm(A.mean(0) - B.mean(0))
        Your third number is the distance between the two centroids. Average linkage measures every
        pair first, and takes the mean afterwards.
    squares_distances: (a - b)) => (a - b)) ** 2
        These come from squared distances. Is a square root missing?
    pairs_rows_off: for a in A for b in B => for a, b in zip(A, B)
        You paired the rows off, first with first and second with second. Every point of `A` must
        meet every point of `B`.
    sorts_the_three: max(distances) => np.mean(distances)
    and: sum(distances) / len(distances) => max(distances)
        The numbers are right. Their order is single, complete, average.
""")


def _extremes_and_mean(distances: np.ndarray) -> Linkages:
    return distances.min(), distances.max(), distances.mean()


@LINKAGE_DISTANCES.also_right
def from_a_table(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    return np.array(_extremes_and_mean(cdist(A, B)))


# Exercise 2


def merged_distances(D: np.ndarray, sizes: np.ndarray, a: int, b: int) -> np.ndarray:
    row = (sizes[a] * D[a] + sizes[b] * D[b]) / (sizes[a] + sizes[b])
    return np.delete(row, [a, b])


MERGED_DISTANCES = Exercise(merged_distances, _about_to_merge, Numbers())
MERGED_DISTANCES.feedback("""
    hint: Rows `D[a]` and `D[b]` hold the old distances to every cluster. Which of them should count
        for more?
    hint: Weigh the two rows by `sizes[a]` and `sizes[b]`. Then `np.delete(row, [a, b])` drops the
        two clusters that no longer exist.
    ignores_sizes: row = => sizes = np.ones_like(sizes); row =
        This is the plain mean of the two rows. The larger cluster is in more pairs, so it counts
        for more.
    swaps_weights: sizes[a] * D[a] + sizes[b] * D[b] => sizes[b] * D[a] + sizes[a] * D[b]
        The weights are swapped. Row `D[a]` goes with `sizes[a]`.
    keeps_the_old_clusters: np.delete(row, [a, b]) => row
        Clusters `a` and `b` no longer exist. Leave their two entries out.
""")


@MERGED_DISTANCES.also_right
def one_at_a_time(D: np.ndarray, sizes: np.ndarray, a: int, b: int) -> list[float]:
    others = [c for c in range(len(D)) if c not in (a, b)]
    return [np.average(D[c, [a, b]], weights=sizes[[a, b]]) for c in others]


# Exercise 3


def cut_labels(tree: np.ndarray, height: float) -> np.ndarray:
    n = len(tree) + 1
    labels = np.arange(n)  # the number of the cluster that each point is in now
    for t, (a, b, merge_height, _) in enumerate(tree):
        if merge_height <= height:
            labels[(labels == a) | (labels == b)] = n + t
    return labels


CUT_LABELS = Exercise(
    cut_labels, _cut_between_merges, Partition(), banned=["scipy.cluster", "sklearn"]
)
CUT_LABELS.edge_case("the cut is exactly at a merge", _cut_at_a_merge)
CUT_LABELS.edge_case("the cut is below every merge", lambda rng, size: (_tree(rng, size), 1.0))
CUT_LABELS.feedback("""
    hint: There are `n = len(tree) + 1` points. Start with `labels = np.arange(n)`, and replay the
        merges that are low enough.
    hint: Row `t` makes cluster `n + t`. Give that label to every point whose label is now one of
        the row's first two numbers.
    drops_the_level_merge: <= => <
        A merge at exactly the height of the cut is kept. Do you need `<=`?
    never_renumbers: labels[(labels == a) | (labels == b)] = n + t => labels[labels == b] = a
    and: <= height => <= height and max(a, b) < n
        Pairs of points are merged, but never anything larger. Later rows know the cluster from row
        `t` by the number `n + t`, where `n = len(tree) + 1`.
    stops_too_late: <= height => <= tree[tree[:, 2] > height, 2].min()
        You made one merge too many. Look at a row's height before you merge it.
""")


@CUT_LABELS.also_right
def from_the_top(tree: np.ndarray, height: float) -> list[int]:
    n = len(tree) + 1
    owner = list(range(2 * n - 1))
    for t in np.flatnonzero(tree[:, 2] <= height)[::-1]:
        owner[int(tree[t, 0])] = owner[int(tree[t, 1])] = owner[n + t]
    return owner[:n]


# Exercise 4


def ward_cost(tree: np.ndarray, k: int) -> float:
    n = len(tree) + 1
    heights = tree[: n - k, 2]  # each merge removes one cluster
    return (heights**2).sum() / 2


WARD_COST = Exercise(ward_cost, _tree_and_k, Numbers())
WARD_COST.edge_case("there is one cluster", lambda rng, size: (_tree(rng, size), 1))
WARD_COST.edge_case("every point is alone", lambda rng, size: (_tree(rng, size), size + 3))
WARD_COST.feedback("""
    hint: With every point alone, W is 0. How many merges does it take to get down to k clusters?
    hint: A merge at height h adds h² / 2. Add that up over the first `n - k` rows, where `n =
        len(tree) + 1`.
    adds_heights: (heights**2).sum() / 2 => heights.sum()
        This adds up the heights. A height is √(2Δ), and it is the Δs that add up.
    forgets_to_halve: / 2 =>
        This is twice the cost. The square of a height is 2Δ.
    takes_rows_for_points: len(tree) + 1 => len(tree)
        One merge is missing. A tree of n points has only n − 1 rows.
    counts_the_last_merge: (heights**2).sum() => heights[-1] ** 2
        This is what the last merge added. The earlier merges added to W too.
""")


@WARD_COST.also_right
def total_less_the_undone(tree: np.ndarray, k: int) -> float:
    rises = [height**2 / 2 for height in tree[::-1, 2]]
    return sum(rises) - sum(rises[: k - 1])


EXERCISES = [LINKAGE_DISTANCES, MERGED_DISTANCES, CUT_LABELS, WARD_COST]
