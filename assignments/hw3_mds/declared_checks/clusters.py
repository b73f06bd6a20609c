"""Mending, combining and cutting clusterings."""

import math
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.cluster.hierarchy import linkage

from autograder.checks import Exercise, Partition, draw
from course_lib.arrays import FloatArray, IntArray

from .maps import Arguments, columns

PRACTICE, TREES = "05_kmeans_in_practice", "06_hierarchical_clustering"


def clustered(rng: Generator, size: int, lone: bool = False) -> Arguments:
    """The weakest cluster's points part ways. With `lone`, one cluster is a single point,
    which is the weakest at odd sizes only. A slip in the silhouettes shows only if it changes
    which cluster is weakest, so the two weakest are close, or a common slip is sure to."""
    n, k = 6 + size + size // 2, 3 + size // 5
    D = draw.distances_between(X := draw.distinct_points(rng, size, n, columns(size)))
    labels = D[:, rng.choice(n, k, replace=False)].argmin(axis=1)
    if size % 2 == 0 if lone else size % 4 == 3:
        labels = rng.permutation(labels)  # so that some silhouettes are negative
    is_own, sizes = labels[:, None] == range(k), np.bincount(labels)
    draw.assume((sizes == 1).sum() == lone)
    others = np.where(is_own, np.inf, D @ is_own / sizes)
    a, b = (D @ is_own)[is_own] / np.maximum(sizes[labels] - 1, 1), others.min(axis=1)
    scores = (sizes[labels] > 1) * (b - a) / np.maximum(a, b) @ is_own / sizes
    choices, lead = others[labels == scores.argmin()], np.diff(np.sort(scores))[0]
    draw.assume(lead > draw.CLEAR and draw.clear_least(choices))
    if lone:
        draw.assume((len(choices) == 1) == size % 2)
        if size == 1:  # Its neighbour is not cluster 0, and its score decides the result.
            draw.assume(choices.argmin() and DISSOLVE.exposes("rewards_a_lone_point", X, labels))
    elif size % 4 == 1:
        draw.assume(lead < 0.1 and len(set(choices.argmin(axis=1))) > 1)
    else:
        a = a - (size % 4 == 0) * a / sizes[labels]  # as if each point counted itself
        slipped = (b - a) / {2: a, 3: b}.get(size % 4, np.maximum(a, b)) @ is_own / sizes
        draw.assume(slipped.argmin() != scores.argmin())
    return X * {8: 0.01, 10: 1000, 11: 0.01, 12: 0.01}.get(size, 1), labels  # Units do not matter.


DISSOLVE = Exercise("dissolve_weakest", clustered, Partition(), points=3, lesson=PRACTICE)
DISSOLVE.edge_case("a cluster of one point", partial(clustered, lone=True), points=0.5)
DISSOLVE.feedback("""
    hint: For each point, find its mean distance to each other cluster. The least is its b, and the
        cluster that gives it is its neighbour. Keep both.
    hint: Average the silhouettes cluster by cluster. Write the new labels into a copy.
    counts_itself: / mates => / (mates + 1)
        Your a includes the point's distance to itself. Average over the others.
    divides_by_a: max(a, b) => a
        Your silhouettes divide by a. When b is the larger, divide by b.
    divides_by_b: max(a, b) => b
        Your silhouettes divide by b. When a is the larger, divide by a.
    worst_point: scores[labels == j].mean() => scores[labels == j].min()
        This dissolves the cluster of the single worst point. Compare the clusters' mean
        silhouettes.
    nearest_outsider: return => D[:, labels == weakest] = np.inf; return
    and: weakest, neighbours => weakest, labels[D.argmin(axis=1)]
        This sends each point to the cluster of the nearest outsider. Its neighbour is the cluster
        at the least mean distance.
    rewards_a_lone_point: scores, neighbours = np.zeros => scores, neighbours = np.ones
        A point that is alone in its cluster has silhouette 0, not 1.
    merges_it_whole: weakest, neighbours => weakest, min({*clusters} - {weakest}, key=gap)
    and: return => gap = lambda j: D[labels == weakest][:, labels == j].mean(); return
        This merges the whole cluster into one other. Each point picks its own.
    b_from_all_outsiders: a = D[ => b = D[i, labels != own].mean(); a = D[
        Your b averages over all the other clusters. It is about the neighbour alone.
    b_from_centroids: D[i, labels == j].mean() => np.linalg.norm(X[i] - X[labels == j].mean(0))
        You measure to the other clusters' centroids. That is not the mean distance to their points.
""")


@DISSOLVE.also_right
def dissolve_weakest_by_loops(data: FloatArray, groups: IntArray) -> Any:
    rows = {j: [i for i, label in enumerate(groups) if label == j] for j in set(groups)}

    def gap(i: int, j: int) -> Any:
        return np.mean([math.dist(data[i], data[other]) for other in rows[j] if other != i])

    def neighbour(i: int) -> int:
        return min(set(rows) - {groups[i]}, key=lambda j: gap(i, j))

    def score(i: int) -> float:
        a, b = gap(i, groups[i]), gap(i, neighbour(i))
        return 1 - a / b if a < b else b / a - 1

    weakest = min(rows, key=lambda j: np.mean([*map(score, rows[j])]) if rows[j][1:] else 0)
    return [10 - (neighbour(i) if j == weakest else j) for i, j in enumerate(groups)]


def noisy_runs(rng: Generator, size: int, count: int) -> IntArray:
    n, k = 4 + 2 * size, 2 + size // 3
    truth = rng.integers(k, size=n)
    runs = np.where(rng.random((count, n)) < 0.25, rng.integers(k + 1, size=(count, n)), truth)
    return np.array([rng.permutation(k + 1)[run] for run in runs])


def odd_runs(rng: Generator, size: int) -> IntArray:
    """No pair is together in exactly half. Some pair shares a cluster only through a chain."""
    if size % 4 == 0:  # two long chains, in which each point is linked only to the next
        places = np.arange(3 * size)
        return rng.permutation([places // 2, (places + 1) // 2, places // (2 * size)], axis=1)
    labels = CONSENSUS.reference(runs := noisy_runs(rng, size, 3 + 2 * (size // 5)))
    shares_together = (runs[:, :, None] == runs[:, None]).mean(axis=0)
    draw.assume(np.ptp(labels) and (shares_together[labels[:, None] == labels] < 0.5).any())
    return runs


CONSENSUS = Exercise("consensus", odd_runs, Partition(), points=3, lesson=PRACTICE)
CONSENSUS.feedback("""
    hint: `(runs[:, i] == runs[:, j]).sum()` counts the runs that put points i and j together.
    hint: Give every point a label of its own. For each link, give one end's whole cluster the label
        of the other end.
    votes_on_names: return labels => return [np.bincount(column).argmax() for column in runs.T]
        This gives each point its commonest label. But cluster 0 of one run has nothing to do with
        cluster 0 of another. Ask about pairs of points.
    follows_one_link: labels[labels == labels[i]] = labels[j] => labels[i] = j; break
        This follows a single link, and no further. Chains can be of any length.
    needs_every_run: > len(runs) => == 2 * len(runs)
        This links a pair only if every run agrees. More than half is enough.
    half_is_enough: > len(runs) => >= len(runs)
        Exactly half of the runs is not more than half. Is there a `>=`?
    relabels_one_point: labels[labels == labels[i]] => labels[i]
        A link moves one point here, which breaks its earlier links. It joins two whole clusters.
    no_chains: labels[labels == labels[i]] = labels[j]
        => labels[i] = j if (labels[i], labels[j]) == (i, j) else labels[i]
        Each cluster here is one point and its direct links. Their links belong to it as well.
""")


@CONSENSUS.edge_case("a pair that is together in exactly half of the runs", points=0.5)
def even_runs(rng: Generator, size: int) -> IntArray:
    runs = noisy_runs(rng, size, 2 if size == 1 else 4)  # A half of these is exact in any formula.
    draw.assume(CONSENSUS.exposes("half_is_enough", runs))
    return runs


CONSENSUS.edge_case("a single run", lambda rng, size: noisy_runs(rng, size, 1))


@CONSENSUS.also_right
def consensus_by_search(runs: IntArray) -> Any:
    n = len(runs[0])
    found: dict[int, int] = {}
    for start in reversed(range(n)):
        waiting = [start]
        while waiting:
            if (i := waiting.pop()) not in found:
                found[i] = start
                waiting += [j for j in range(n) if 2 * sum(r[i] == r[j] for r in runs) > len(runs)]
    return [found[i] for i in range(n)]


def random_tree(rng: Generator, size: int) -> FloatArray:
    """Of points with strays among them. The heights are 1, 2, 3 and so on, so none are tied."""
    X = rng.standard_t(2, size=(4 + 2 * size, 2))
    tree = linkage(X, "single" if size % 2 else "average")
    tree[:, 2] = np.arange(1, len(X))
    return tree


def tree_with_strays(rng: Generator, size: int) -> Arguments:
    """The cut leaves small clusters. At sizes 1 to 3, a sturdy one has exactly `least` points."""
    tree, k, least = random_tree(rng, size), 2 + size // 6, 2 + size // 4
    sizes = np.unique(STURDY_CUT.reference(tree, k, least), return_counts=True)[1]
    draw.assume((sizes >= least).sum() == k < len(sizes) and (size > 3 or least in sizes))
    return tree, k, least


STURDY_CUT = Exercise("sturdy_cut", tree_with_strays, Partition(), points=3, lesson=TREES)
STURDY_CUT.edge_case("k = 1", lambda rng, size: (random_tree(rng, size), 1, 2), points=0.25)
STURDY_CUT.feedback("""
    hint: Keep a list of the clusters that exist, beginning with just 2n − 2, the whole. Undoing row
        t replaces cluster n + t by the two that the row names.
    hint: Or work upwards: replay the merges, and remember the last labels with k sturdy clusters.
    ordinary_cut: >= least => >= 1
        This is the ordinary cut into k clusters. Small clusters do not count.
    lowest_cut: highest = labels => return labels
        This is the lowest cut with k sturdy clusters. We want the highest.
    lumps_the_strays: highest = labels => highest = (labels + 1) * (counts[labels] >= least)
    and: np.sum(np.bincount(labels) => np.sum((counts := np.bincount(labels))
        This gives all the small clusters one label. Each keeps a label of its own.
    more_than_least: >= least => > least
        A cluster of exactly `least` points is sturdy too. Is there a `>`?
""")


@STURDY_CUT.edge_case("least = 1", points=0.25)
def every_cluster_counts(rng: Generator, size: int) -> Arguments:
    tree = random_tree(rng, size)
    return tree, len(tree) + 1 if size == 2 else 2 + size, 1  # With k = n, every merge is undone.


@STURDY_CUT.also_right
def sturdy_cut_by_undoing(merges: FloatArray, wanted: int, smallest: int) -> Any:
    n = len(merges) + 1

    def leaves(node: int) -> list[int]:
        return [node] if node < n else [i for c in merges[node - n, :2] for i in leaves(int(c))]

    nodes = [2 * n - 2]
    while sum(len(leaves(node)) >= smallest for node in nodes) < wanted:
        nodes.sort()
        nodes += merges[nodes.pop() - n, :2].astype(int).tolist()
    owner = {leaf: node for node in nodes for leaf in leaves(node)}
    return [owner[i] for i in range(n)]


def gains(D: FloatArray, gone: list[int]) -> FloatArray:
    """What each point gains by following those that have left."""
    stays = ~np.isin(range(len(D)), gone)
    return np.where(stays, D @ stays / (stays.sum() - 1) - D[:, gone].mean(axis=1), -np.inf)


def leavers(X: FloatArray) -> int:
    """How many leave. It assumes that no choice on the way comes near a tie."""
    D, gone = draw.distances_between(X), list[Any]()
    gain = D.mean(axis=1)
    while len(gone) < len(X) - 1:
        second, best = np.sort(gain)[-2:]
        draw.assume(min(best - second, abs(best)) > draw.CLEAR * D.max())
        if best < 0 or len(gone := [*gone, gain.argmax()]) == len(X) - 1:
            break
        gain = gains(D, gone)
    return len(gone)


def clear_split(rng: Generator, size: int) -> FloatArray:
    """Someone follows the founder. A slip seldom changes the split, so at most sizes one must."""
    slip = ["counts_itself", "founder_by_centroid", "all_keen_at_once", ""][size % 4]
    X = draw.distinct_points(rng, size, 3 + 2 * size, columns(size))
    draw.assume((size == 1 or not slip or SPLINTER.exposes(slip, X)) and leavers(X) > 1)
    return X


SPLINTER = Exercise("splinter", clear_split, Partition(), points=3, lesson=TREES)
SPLINTER.feedback("""
    hint: Keep two lists of row numbers, `rest` and `gone`, and the table `pairwise_distances(X)`.
    hint: For a point `i` of `rest`, a is `D[i, rest].sum() / (len(rest) - 1)`. Work out every gain
        afresh after each move.
    counts_itself: (len(rest) - 1) => len(rest)
        Your a includes the point's distance to itself. Average over the others.
    founder_by_centroid: D.sum(axis=1) => (D**2).sum(axis=1)
        Your founder is the point farthest from the centroid, which has the greatest mean squared
        distance. Take the greatest mean distance.
    one_round: labels[rest[(a - b).argmax()]] = 1 => labels[rest[a > b]] = 1; break
        This works out the gains once. They change with every move, so repeat.
    all_keen_at_once: rest[(a - b).argmax()] => rest[a > b]
        This moves everyone with a positive gain at once. Move only the one with most.
    b_from_the_founder: D[rest][:, labels == 1].mean(axis=1) => D[rest, D.sum(axis=1).argmax()]
        Your b is the distance to the founder alone. Those who have followed count too.
""")


@SPLINTER.edge_case("two points, or a rest that shrinks to one", points=0.5)
def all_but_one_leave(rng: Generator, size: int) -> FloatArray:
    X = draw.distinct_points(rng, size, 2 if size < 3 else 4, 2)  # Of three, none ever follows.
    draw.assume(size < 3 or leavers(X) == 3)
    return X


@SPLINTER.edge_case("a largest gain of exactly 0", points=0.25)
def nothing_to_gain(rng: Generator, size: int) -> FloatArray:
    """Small whole numbers on a line, and means of 1, 2 or 4 of them: every formula is exact."""
    D = draw.distances_between(X := draw.distinct_points(rng, 1, 4 if size < 3 else 6, 1))
    gain = gains(D, [D.sum(axis=1).argmax()])
    draw.assume(gain.max() == 0 and draw.clear_least([-D.mean(axis=1), -gain]))
    return X


@SPLINTER.also_right
def splinter_by_lists(data: FloatArray) -> Any:
    def mean_gap(i: int, group: list[int]) -> Any:
        return np.mean([math.dist(data[i], data[j]) for j in group if j != i])

    rest = list(range(len(data)))
    gone = [rest.pop(max(rest, key=lambda i: mean_gap(i, rest)))]
    while (
        rest[1:] and (best := max((mean_gap(i, rest) - mean_gap(i, gone), i) for i in rest))[0] > 0
    ):
        gone.append(rest.pop(rest.index(best[1])))
    return [7 if i in rest else 3 for i in range(len(data))]
