"""Lengths and angles."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks import Exercise, Numbers, draw
from course_lib.arrays import FloatArray
from course_lib.geometry import angle, cosine_similarity, distance, norm

Pair = tuple[FloatArray, FloatArray]
# On parallel vectors, right formulas for the angle differ by about 3e-8.
TO_A_MILLIONTH = Numbers(tolerance=0, floor=1e-6)
LESSON = "01_angles"


def entries(size: int) -> int:
    return {3: 3, 4: 3, 6: 4, 7: 3, 8: 5, 10: 3, 11: 12, 12: 40}.get(size, 2)


def vector(rng: Generator, size: int) -> FloatArray:
    """Whole numbers while a student could check by hand; then decimals, and large numbers."""
    signs = rng.choice([-1.0, 1.0], entries(size))
    if size <= 4:
        return signs * rng.integers(1, 8, len(signs))
    return signs * rng.integers(50, 900, len(signs)) / (1 if size == 9 else 100)


@draw.retrying
def slanted_pair(rng: Generator, size: int) -> Pair:
    """Obtuse for even sizes and acute for odd ones, and far from parallel. Some have zeros."""
    u, v = vector(rng, size), vector(rng, size)
    if size in (4, 8, 11):
        u[0] = v[-1] = 0
    draw.assume(0.05 < (1 if size % 2 else -1) * cosine_similarity(u, v) < 0.98)
    return u, v


def rounded_products(u: FloatArray, v: FloatArray) -> Iterator[float]:
    """u·v in the plane, as machines round it: both products first, or only one of them."""
    first, second = (Fraction(a) * Fraction(b) for a, b in zip(u, v, strict=True))
    yield float(first) + float(second)
    yield float(first + Fraction(float(second)))
    yield float(Fraction(float(first)) + second)


@draw.retrying
def parallel_pair(rng: Generator, size: int) -> Pair:
    """Vectors whose cosine rounds to beyond 1 (odd sizes) or −1, by every usual formula.

    So an answer that does not clip fails its visible check, and not just some hidden ones.
    """
    u = rng.choice([-1, 1], 2) * rng.integers(1, 100, 2) / (1 if size <= 2 else 10)
    v = ((1 if size % 2 else -1) * rng.integers(1, 10) * u).round(1)
    for uv, uu, vv in zip(*map(rounded_products, [u, u, v], [v, u, v]), strict=True):
        draw.assume(size <= 2 or abs(uv / math.sqrt(uu * vv)) > 1)  # Exact for whole numbers.
        for a, b in [(math.sqrt(uu), math.sqrt(vv)), (math.hypot(*u), math.hypot(*v))]:
            cosines = uv / (a * b), uv / a / b, *rounded_products(u / a, v / b)
            draw.assume(min(map(abs, cosines)) > 1)
    return u, v


NORM = Exercise(norm, vector, Numbers(), lesson=LESSON)
NORM.edge_case("the zero vector", lambda rng, size: np.zeros(entries(size)))
NORM.edge_case("a single entry", lambda rng, size: vector(rng, size)[:1])
NORM.feedback("""
    hint: `v**2` squares every entry. Add those up, and take the square root last.
    squared_length: np.sqrt(np.sum(np.square(v))) => np.sum(np.square(v))
        This is the squared length. Is a square root missing?
    root_of_each_square: np.sqrt(np.sum( => np.sum(np.sqrt(
        This adds up the entries' sizes. Add the squares first, then take one root.
    only_two_entries: np.square(v) => np.square([v[0], v[1]])
        This is right in the plane, but a vector can have more than two entries.
""")


@NORM.also_right
def norm_by_a_loop(numbers: FloatArray) -> Any:
    length = 0
    for number in numbers:
        length = (length**2 + number**2) ** 0.5
    return length


DISTANCE = Exercise(distance, slanted_pair, Numbers(), points=2, builds_on=[NORM], lesson=LESSON)
DISTANCE.edge_case("two equal vectors", lambda rng, size: (vector(rng, min(size, 4)),) * 2)
DISTANCE.feedback("""
    hint: The distance is the length of one vector. Which arrow joins the two tips?
    difference_of_lengths: norm(u - v) => abs(norm(u) - norm(v))
        This is the difference of the lengths. Subtract the vectors first.
    squared_distance: norm(u - v) => np.sum((u - v) ** 2)
        This is the squared distance. Is a square root missing?
    expands_the_square: norm(u - v) => np.sqrt(np.sum(u * u) - 2 * np.sum(u * v) + np.sum(v * v))
        Did you expand the square? Far from the origin its terms are so large that rounding swallows
        their difference. Subtract the vectors first.
    manhattan: norm(u - v) => np.abs(u - v).sum()
        This adds up the differences' sizes, as a walk along a grid does. We want the straight line.
""")


@DISTANCE.edge_case("vectors far from the origin", points=0.5)
def far_pair(rng: Generator, size: int) -> Pair:
    u, v = slanted_pair(rng, size)
    return 1e9 + u.round(), 1e9 + v.round()


@DISTANCE.also_right
def distance_from_math(a: FloatArray, b: FloatArray) -> Any:
    return math.dist(a, b)


ANGLE = Exercise(angle, slanted_pair, TO_A_MILLIONTH, 2, builds_on=[NORM, DISTANCE], lesson=LESSON)
ANGLE.feedback("""
    hint: Find the cosine with `u @ v` and your `norm`, then use `np.arccos`.
    hint: Rounding can push the cosine just past 1 or −1. See what `np.clip` does.
    in_degrees: np.arccos => 180 / np.pi * np.arccos
        This is the angle in degrees. Return radians, as `np.arccos` gives them.
    stops_at_the_cosine: np.arccos =>
        This is the cosine of the angle. Is `np.arccos` missing?
    never_obtuse: np.dot(u, v) => abs(u @ v)
        Your angle is never obtuse. Keep the sign of the inner product.
    does_not_clip: -1, 1 => -np.inf, np.inf
        Rounding has pushed the cosine just outside the range from −1 to 1, where arccos gives NaN.
        Clip it first.
""")


@ANGLE.edge_case("vectors that point the same or opposite ways, or nearly", points=0.5)
def in_line(rng: Generator, size: int) -> Pair:
    slight = np.array([1.0, 0]), np.array([rng.integers(1000, 2000), 1.0])  # Not to be taken for 0.
    return slight if size == 1 else parallel_pair(rng, size)


@ANGLE.also_right
def angle_by_half_chords(u: FloatArray, v: FloatArray) -> Any:
    u, v = u / np.linalg.norm(u), v / np.linalg.norm(v)
    return 2 * np.arctan2(np.linalg.norm(u - v), np.linalg.norm(u + v))


@ANGLE.also_right
def angle_by_the_law_of_cosines(u: FloatArray, v: FloatArray) -> Any:
    a, b, c = norm(u), norm(v), distance(u, v)
    return np.arccos(max(-1, min(1, (a * a + b * b - c * c) / (2 * a * b))))


def winding_path(rng: Generator, size: int) -> FloatArray:
    """No step is parallel to the next. Some leave one coordinate as it is."""
    steps = [vector(rng, size), vector(rng, size)]
    steps[1][:-1] *= size != 3  # A step along the third axis alone is no pause.
    while len(steps) < 2 + size:
        move = vector(rng, size)
        move[rng.integers(len(move))] *= rng.random() < 0.7
        steps += [move] if abs(cosine_similarity(steps[-1], move)) < 0.98 else []
    return np.cumsum(steps, axis=0).round(4)


TURNS = Exercise(
    "turning_angles", winding_path, TO_A_MILLIONTH, 4, builds_on=[ANGLE], lesson=LESSON
)
TURNS.feedback("""
    hint: Make a list of the steps first: `path[i + 1] - path[i]` for each `i`.
    hint: Remove the steps whose entries are all 0. Then call `angle` on each step and the next.
    inside_angles: angle(steps[i], => angle(-steps[i],
        These are the angles inside the corners, π minus the turns. Both steps should point
        forwards.
    between_the_points: path[1:] - path[:-1] => path
        These are angles between the points, as seen from the origin. Use the steps between them.
    in_degrees: [angle( => [180 / np.pi * angle(
        These are in degrees. Return radians.
    keeps_the_pauses: if step.any() =>
        A pause is a zero step, which has no direction. Remove those steps first.
    skips_turns_at_pauses: if step.any() =>
    and: range(len(steps) - 1) => range(len(steps) - 1) if steps[i].any() and steps[i + 1].any()
        You lose the turn made during a pause. Compare the step before it with the step after it.
    zero_at_pauses: if step.any() =>
    and: steps[i + 1]) => steps[i + 1]) if steps[i].any() and steps[i + 1].any() else 0
        You give turns of 0 at a pause. A zero step is left out, and makes no turn of its own.
    drops_revisits: steps = => path = np.array([*dict.fromkeys(map(tuple, path))]); steps =
        You drop every point that was seen before. Only a repeat straight away is a pause.
""")


@TURNS.edge_case("a path that comes back to an earlier point")
def revisiting_path(rng: Generator, size: int) -> FloatArray:
    path = np.array([vector(rng, min(size, 4)) for _ in range(4)])[[0, 1, 2, 0, 3]]
    draw.assume((steps := np.diff(path, axis=0)).any(axis=1).all())
    draw.assume(all(abs(cosine_similarity(*pair)) < 0.98 for pair in pairwise(steps)))
    return path


@TURNS.edge_case("a path with pauses", points=1)
def pausing_path(rng: Generator, size: int) -> FloatArray:
    """It pauses on the way, and by size also at its start, at its end, or for longer."""
    stays = np.ones(len(path := winding_path(rng, size)), dtype=int)
    stays[rng.integers(1, len(path) - 1)] = 3 if size == 3 else 2
    stays[{2: [0], 6: [-1]}.get(size, [])] = 2
    return np.repeat(path, stays, axis=0)


@TURNS.edge_case("going straight on or straight back", points=0.5)
def straight_path(rng: Generator, size: int) -> tuple[FloatArray]:
    before, after = parallel_pair(rng, size)
    return (np.array([0 - before, 0 * abs(before), after]),)


@TURNS.also_right
def by_thinning_the_points(points: FloatArray) -> Any:
    kept = [p for i, p in enumerate(points) if i == 0 or list(p) != list(points[i - 1])]
    corners = zip(kept, kept[1:], kept[2:], strict=False)
    return tuple(np.pi - angle(a - b, c - b) for a, b, c in corners)


@TURNS.also_right
def all_at_once(path: FloatArray) -> Any:
    steps = path[1:] - path[:-1]
    lengths = np.sqrt((steps**2).sum(axis=1))
    units = steps[lengths > 1e-12] / lengths[lengths > 1e-12, None]
    return np.arccos(np.einsum("ij,ij->i", units[:-1], units[1:]).clip(-1, 1))


COSINE = Exercise(cosine_similarity, slanted_pair, TO_A_MILLIONTH, points=2, builds_on=[ANGLE])
COSINE.feedback("""
    hint: Divide `u @ v` by the product of the two lengths. Mind the brackets.
    no_brackets: (norm(u) * norm(v)) => norm(u) * norm(v)
        This multiplies by the second length. Are brackets missing?
    cosine_distance: np.dot(u, v) => 1 - np.dot(u, v)
        This is the cosine distance, 1 − cos θ. Return the cosine itself.
    squared_lengths: norm(u) * norm(v) => (u @ u) * (v @ v)
        This divides by the squared lengths. Is a square root missing?
    pads_the_divisor: norm(v) => norm(v) + 1e-11
        Did you add a small number to the divisor, or treat a short vector as zero? Neither vector
        is zero here, so divide by the lengths as they are.
    never_negative: np.dot(u, v) => abs(u @ v)
        Your cosine is never negative, but that of an obtuse angle is.
""")


@COSINE.edge_case("orthogonal vectors")
def no_shared_term(rng: Generator, size: int) -> Pair:
    counts, is_first = rng.integers(1, 9, size + 1).astype(float), rng.permutation(size + 1) % 2
    return counts * is_first, counts * (1 - is_first)


COSINE.edge_case("parallel vectors", parallel_pair)


@COSINE.edge_case("very short vectors", points=0.5)
def tiny_pair(rng: Generator, size: int) -> Pair:
    u, v = slanted_pair(rng, size)
    return u / 1e9, v / 1e9


@COSINE.also_right
def from_the_chord(u: FloatArray, v: FloatArray) -> Any:
    return 1 - np.sum((u / np.linalg.norm(u) - v / np.linalg.norm(v)) ** 2) / 2
