"""Maps from distances."""

import math
from functools import partial
from itertools import combinations, pairwise
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.sparse.csgraph import shortest_path

from autograder.checks import Embedding, Exercise, Numbers, Points, draw
from course_lib.arrays import FloatArray
from course_lib.mds import classical_mds, gram_matrix, smacof_step, stress

Arguments = tuple[Any, ...]


def columns(size: int) -> int:
    """Small inputs are flat, so that a failure can be drawn."""
    return {6: 3, 7: 1, 9: 4, 11: 3}.get(size, 2)


def table(rng: Generator, size: int, count: int) -> FloatArray:
    """Distances that need not be Euclidean, nor even obey the triangle inequality."""
    upper = np.triu(rng.integers(1, 10 if size <= 4 else 200, (count, count)), k=1)
    return (upper + upper.T) * (1.0 if size <= 4 else 100.0 if size == 10 else 0.125)


def table_and_map(rng: Generator, size: int) -> Arguments:
    return table(rng, size, 2 + size), draw.distinct_points(rng, size, 2 + size, columns(size))


def with_twins(rng: Generator, size: int) -> Arguments:
    D, X = table_and_map(rng, size)
    first, second = rng.choice(len(X), 2, replace=False)
    X[first] = X[second]
    return D, X


STRESS = Exercise(stress, table_and_map, Numbers(), points=2)
STRESS.edge_case("two points on the same spot", with_twins)
STRESS.feedback("""
    hint: `pairwise_distances(X) - D` holds the error of every pair.
    hint: That matrix has each pair twice, once on each side of its diagonal.
    pairs_twice: / 2 =>
        This counts each pair twice, as (i, j) and as (j, i). The sum is over i < j.
    squared_map_distances: - D => ** 2 - D
        This compares `D` with the map's squared distances. Is a square root missing?
    root_of_the_sum: / 2 => ** 0.5 / 2**0.5
        This is the square root of the stress. Return the sum of squares itself.
    relative: / 2 => ** 0.5 / np.linalg.norm(D)
        This is the relative stress. Return the plain sum of the squared errors.
    errors_of_squares: (pairwise_distances(X) - D) ** 2 => (pairwise_distances(X) ** 2 - D**2) ** 2
        These are the errors of the squared distances. Compare the distances themselves.
""")


@STRESS.also_right
def stress_by_loops(given: FloatArray, spots: FloatArray) -> Any:
    pairs = combinations(range(len(spots)), 2)
    return sum((given[i][j] - math.dist(spots[i], spots[j])) ** 2 for i, j in pairs)


SMACOF_STEP = Exercise(smacof_step, table_and_map, Embedding(), points=3)
SMACOF_STEP.edge_case("two points on the same spot", with_twins, points=0.5)
SMACOF_STEP.feedback("""
    hint: Fill a new array, so that every direction is read from the old map.
    hint: For each `i`, add up `D[i, j] * (X[i] - X[j]) / length`, skipping lengths of 0.
    divided_by_n_minus_1: len(X) => (len(X) - 1)
        This divides by n − 1. The sum has n − 1 terms, but the formula divides by n.
    one_after_another: apart = => lengths = np.linalg.norm(X[i] - X, axis=1); apart =
    and: X[apart]) => X[apart]); X[i] = moved[i] / len(X)
        This moves the points one after another, so later ones see a map that has already changed.
        Write the new points into a new array.
    added_to_the_old_map: return moved => return X + moved
        This adds the formula to the old point. The formula is the new point itself.
    whole_differences: / lengths[apart] =>
        Your directions are not unit vectors. Divide each difference by its length.
    guards_only_the_diagonal: lengths > 0 => np.arange(len(X)) != i
        Two different points on one spot give 0 / 0. Skip a pair when its length is 0, and not only
        when i equals j.
    twins_shrink_n: X[apart]) => X[apart]) * len(X) / (apart.sum() + 1)
        A point on the same spot is left out of your n. Its term is 0, but it still counts.
""")


@SMACOF_STEP.also_right
def smacof_step_as_a_matrix_product(D: FloatArray, X: FloatArray) -> Any:
    lengths = draw.distances_between(X)
    ratios = np.divide(D, lengths, out=np.zeros_like(D), where=lengths != 0)
    return (np.diag(ratios.sum(axis=1)) - ratios) @ X / len(X)


@SMACOF_STEP.also_right
def smacof_step_by_votes(D: FloatArray, X: FloatArray) -> Any:
    """Leaves the centroid where it was, and avoids 0 / 0 with a tiny constant."""
    moved = []
    for x, row in zip(X, D, strict=True):
        directions = [(x - y) / (np.linalg.norm(x - y) + 1e-9) for y in X]
        moved.append(np.mean(X + row[:, None] * directions, axis=0).tolist())
    return moved


def spectrum(D: FloatArray) -> FloatArray:
    """The Gram matrix's eigenvalues, largest first, as shares of the largest."""
    values = np.linalg.eigvalsh(gram_matrix(D))[::-1]
    return values / values[0]


def has_one_map(values: FloatArray, dims: int) -> bool:
    """Whether the eigenvalues that are kept are clearly positive, and clearly the largest."""
    return bool(values[dims - 1] - max(values[dims], 0) > 0.03)


def clear_table(rng: Generator, size: int) -> Arguments:
    """At sizes 3, 6, 9 and 12 a negative eigenvalue outweighs one that is kept.

    At 5, 8 and 11 the distances are Euclidean, in more dimensions than the map has.
    """
    n, dims, is_euclidean = 2 + size, columns(size), size in (5, 8, 11)
    D = draw.distances_between(rng.normal(size=(n, n))) if is_euclidean else table(rng, size, n)
    # Close eigenvalues would leave the vectors to rounding, and let `np.linalg.eig` turn complex.
    draw.assume(draw.apart(values := spectrum(D)) and has_one_map(values, dims))
    draw.assume(size % 3 or -values[-1] > values[dims - 1] + 0.03)
    return D, dims


CLASSICAL_MDS = Exercise(classical_mds, clear_table, Embedding(), points=3)
CLASSICAL_MDS.feedback("""
    hint: With `S = D ** 2`, the row means are `S.mean(axis=1, keepdims=True)`.
    hint: `np.linalg.eigh` lists the smallest eigenvalue first, and the eigenvectors are columns.
        Reverse both: `values[::-1]` and `vectors[:, ::-1]`.
    hint: `np.maximum(values, 0)` clips. Do that before the square root.
    not_squared: ** 2 =>
        This double-centres the distances. Square them first.
    not_scaled: * np.sqrt(np.maximum(values[largest], 0)) =>
        These are the bare eigenvectors. Scale each by its eigenvalue's root.
    no_square_root: np.sqrt =>
        This scales each eigenvector by its eigenvalue. Use the square root.
    no_half: / 2 =>
        Your map is √2 times too large. Is the ½ missing from B?
    smallest_first: -values => values
        These are the smallest eigenvalues, which `eigh` lists first.
    largest_in_size: largest = => values = abs(values); largest =
        This ranks the eigenvalues by their absolute values, as `svd` does, so a large negative one
        gets in. Rank them with their signs.
    not_clipped: np.maximum(values[largest], 0) => values[largest]
        The square root of a negative eigenvalue is NaN. Clip it to 0 first.
    absolute_values: np.maximum(values[largest], 0) => abs(values[largest])
        This turns a negative eigenvalue positive. It should count as 0.
""")


@CLASSICAL_MDS.edge_case("a negative eigenvalue among the largest", points=0.5)
def too_many_dims(rng: Generator, size: int) -> Arguments:
    """It is clearly negative: with a 0 alone, rounding would decide whether no clipping passes."""
    values = spectrum(D := table(rng, size, 2 + size))
    draw.assume(draw.apart(values) and values[-1] < -0.03)
    return D, int((values < -0.03).argmax()) + 1


@CLASSICAL_MDS.also_right
def classical_mds_with_eig(D: FloatArray, dims: int = 2) -> Any:
    S, n = D * D, len(D)
    B = [[(S[i].mean() + S[j].mean() - S.mean() - S[i, j]) / 2 for j in range(n)] for i in range(n)]
    values, vectors = (part.real for part in np.linalg.eig(B))
    best = sorted(range(n), key=lambda r: -values[r])[:dims]
    return np.transpose([vectors[:, r] * max(values[r], 0) ** 0.5 for r in best])


@CLASSICAL_MDS.also_right
def classical_mds_in_rising_order(D: FloatArray, dims: int = 2) -> Any:
    centring = np.eye(len(D)) - 1 / len(D)
    values, vectors = np.linalg.eigh(-centring @ D**2 @ centring / 2)
    return (7 - vectors * np.sqrt(np.where(values > 1e-8, values, 0)))[:, -dims:].tolist()


def network(rng: Generator, size: int, winding: bool = False) -> Arguments:
    """No road is beaten by a detour, unless `winding`. At sizes 4, 8 and 12 the towns lie
    on one ring road, which makes the routes long. Otherwise each has roads to its two nearest."""
    n = 3 + size + size // 2
    lengths = np.ceil(draw.distances_between(draw.distinct_points(rng, size, n, 2)))
    lengths *= 1000 if size == 10 else 1  # In metres, a million is no stand-in for infinity.
    lengths += 0.5 * (size > 2)  # An array of integers would lose these halves.
    ends = [(i, int(j)) for i in range(n) for j in np.argsort(lengths[i], kind="stable")[1:3]]
    if size % 4 == 0 and not winding:  # A ring with one road out of use has no 2-D map.
        ends = list(pairwise(np.resize(rng.permutation(n), n + 1).tolist()))
    a, b = rng.permuted(rng.permutation(np.unique(np.sort(ends), axis=0)), axis=1).T
    direct = np.zeros((n, n))
    direct[a, b] = lengths[a, b]
    direct[a[0], b[0]] *= 5 if winding else 1
    if size == 12:  # One road is so long that some routes take nearly all of the others.
        direct[a[0], b[0]] = np.ceil(0.8 * direct.sum())
    D = shortest_path(direct, directed=False)
    draw.assume(np.isfinite(D).all() and len(a) < n * (n - 1) / 2)
    draw.assume((direct > D).any() == winding and has_one_map(spectrum(D), 2))
    return n, list(zip(a, b, direct[a, b], strict=True))


ROAD_MAP = Exercise("road_map", network, Embedding(), points=4, builds_on=[CLASSICAL_MDS])
ROAD_MAP.edge_case("a road that is longer than a detour", partial(network, winding=True), 0.5)
ROAD_MAP.feedback("""
    hint: Begin with a table of `np.inf`, with 0 on its diagonal. Enter each road both ways.
    hint: Going from i to j by way of a town v takes `D[i, v] + D[v, j]`. Keep it if it is shorter.
    hint: One sweep is enough if the loop over v is the outermost. Otherwise, sweep until nothing
        changes.
    no_road_is_zero: np.inf => 0.0
    and: via in range(n) => via in []
        This leaves a pair with no road at distance 0. Find its shortest route.
    counts_roads: = length => = 1
        This counts the roads of a route. Add up their lengths.
    stops_at_the_table: classical_mds(D, 2) => D
        These are the right distances. Now make a map of them.
    via_innermost: via in range(n) => i, j in np.ndindex(n, n)
    and: D = np.minimum(D, D[:, via, None] + D[via]) => D[i, j] = D[j, i] = (D[i] + D[:, j]).min()
        Some of your routes are too long, or were never found. With the town in between in the
        innermost loop, one sweep is not enough. Put that loop outermost.
    trusts_direct_roads: np.fill_diagonal(D, 0) => np.fill_diagonal(direct := D, 0)
    and: classical_mds(D, 2) => classical_mds(np.where(direct < np.inf, direct, D), 2)
        This always takes the direct road when there is one. A detour can be shorter.
    whole_lengths: = length => = int(length)
        The lengths lost their decimals. Did you store them in an array of integers?
""")


@ROAD_MAP.also_right
def road_map_by_spreading(towns: int, links: Any) -> Any:
    rows = []
    for start in range(towns):
        best = [0 if town == start else float("inf") for town in range(towns)]
        for _ in range(towns):
            for a, b, km in links:
                best[a], best[b] = min(best[a], best[b] + km), min(best[b], best[a] + km)
        rows.append(best)
    return classical_mds(np.array(rows), dims=2)


def landmarks(rng: Generator, size: int, upright: bool = False) -> Arguments:
    """Odd sizes need mirroring, and sizes 2, 3, 6, 7, 10 and 11 have `east` on the left."""
    X = draw.distinct_points(rng, size, 2 + size, 2)
    origin, east, north = rng.choice(len(X), 3, replace=False).tolist()
    X[east, 0] = X[origin if upright else east, 0]
    is_level = size in (5, 6) and not upright  # `east` starts due east or due west of `origin`.
    X[east, 1] = X[origin if is_level else east, 1]
    (x, y), (p, q) = X[[east, north]] - X[origin]
    draw.assume((x * q - y * p) * (-1) ** size > 0.2 * np.hypot(x, y) * np.hypot(p, q))
    draw.assume(upright or ((y == 0) == is_level and np.sign(x) == (-1) ** (size // 2)))
    return (X / 100 if size > 10 else X), origin, east, north  # Tiny, so only a sign can decide.


ORIENT = Exercise("orient", landmarks, Points(), points=3)
ORIENT.edge_case(
    "`east` starts straight above or below `origin`", partial(landmarks, upright=True), 0.5
)
ORIENT.feedback("""
    hint: Shift first. Then the new x of a point is its inner product with the unit vector that
        points to `east`.
    hint: If that unit vector is (a, b), then (−b, a) and (b, −a) are orthogonal to it. One of them
        gives the new y.
    never_mirrors: up = -up => pass
        This shifts and turns, but never mirrors. Check the sign of `north`'s new y.
    turns_the_wrong_way: across = shifted[east] => across = shifted[east] * [1, -1]
        This turns the wrong way, which doubles `east`'s angle where it should undo it.
    plain_arctan: across = => across = (-1 if shifted[east, 0] < 0 else 1) *
        `east` lands on the negative x axis when it starts on the left. `arctan(y / x)` cannot tell
        opposite directions apart; `np.arctan2(y, x)` can.
    not_unit_vectors: / np.linalg.norm(shifted[east]) =>
        The map has grown. Divide the vector from `origin` to `east` by its length.
    half_turn: up = -up => across, up = -across, -up
        Changing both signs is a half turn, which takes `east` along. A mirror leaves it in place.
    mirrors_by_old_north: shifted[north] @ up => shifted[north, 1]
        You decide whether to mirror from `north`'s y before the turn, which can change its side.
""")


@ORIENT.also_right
def orient_by_projection(X: FloatArray, origin: int, east: int, north: int) -> Any:
    X -= X[origin].copy()
    across = X[east] / np.linalg.norm(X[east])
    up = X[north] - (X[north] @ across) * across
    return [(point @ across, point @ up / np.linalg.norm(up)) for point in X]
