"""The comparison of maps, and its picture."""

import base64
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.stats import ortho_group

from autograder.checks import Embedding, Exercise, codec, picture
from autograder.checks.cases import draw_check
from autograder.checks.compare import difference
from autograder.checks.packing import pack, unpack

TRIANGLE = np.array([[0.0, 0], [3, 0], [0, 4]])


def complaint(got, expected=TRIANGLE):
    return difference(Embedding(), expected, codec.copy(got))


@given(st.integers(0, 2**32 - 1))
def test_a_map_may_be_turned_mirrored_and_shifted_but_not_bent(seed):
    rng = np.random.default_rng(seed)
    dims, scale = rng.integers(2, 5), 10.0 ** rng.integers(-3, 6)
    X = scale * rng.normal(size=(rng.integers(6, 20), dims))
    moved = X @ ortho_group.rvs(dims, random_state=rng) + 100 * scale * rng.normal(size=dims)
    assert complaint(moved, X) is None
    assert complaint(moved.tolist(), X) is None
    moved[0] += 1e-3 * scale * ortho_group.rvs(dims, random_state=rng)[0]
    assert complaint(moved, X).startswith("Points 0 and")


@pytest.mark.parametrize(
    ("got", "said"),
    [
        (TRIANGLE[[0, 2, 1]], "Points 0 and 1 should be 3 apart, not 4."),
        (TRIANGLE * -2, "every distance is 2 times the right one"),
        (TRIANGLE * 0, "Points 1 and 2 should be 5 apart, not 0."),
        (TRIANGLE * 1e200, "apart, not inf"),
        (TRIANGLE.T, "shape (3, 2), but got an array of shape (2, 3)"),
        (TRIANGLE + 1j, "complex numbers"),
        ([[0, 0], [3, np.nan], [0, 4]], "Point 1 is at [3, nan]"),
        ([[0, 0], [3], [0, 4]], "rows of different lengths"),
        ("map", "got text"),
    ],
)
def test_the_complaint_says_what_is_wrong(got, said):
    assert said in complaint(got)


ANY_ARRAY = arrays(np.float64, array_shapes(min_dims=0, min_side=0, max_side=3) | st.just((3, 2)))


@given(ANY_ARRAY, ANY_ARRAY)
def test_any_result_can_be_compared_with_any_mistake_and_drawn(mistaken, got):
    assert complaint(got, codec.copy(got)) is None
    assert complaint(got, codec.copy(mistaken)) != ""
    assert picture.draw(Embedding(), {}, TRIANGLE, got)[:10] in ("", "data:image")


def circles(got, expected=TRIANGLE):
    """The centres of the dots on the left, and of those on the right."""
    uri = picture.draw(Embedding(), {}, expected, got)
    svg = ElementTree.fromstring(base64.b64decode(uri.split(",")[1]))
    return [
        np.array([(float(c.get("cx")), float(c.get("cy"))) for c in g.findall("{*}circle[@r='4']")])
        for g in svg.findall("{*}g")
    ]


def test_the_picture_turns_the_students_map_to_fit():
    ours, theirs = circles(TRIANGLE[:, ::-1] + 50)
    assert ours.shape == (3, 2) and theirs == pytest.approx(ours, abs=0.11)
    ours, theirs = circles(-2 * TRIANGLE[:, :1], expected=TRIANGLE[:, :1])
    assert np.diff(theirs, axis=0) == pytest.approx(2 * np.diff(ours, axis=0), abs=0.3)


def test_it_survives_packing():
    exercise = Exercise(lambda X: X, lambda rng, size: (TRIANGLE,), Embedding(tolerance=1e-3))
    (check,) = unpack(pack([draw_check(exercise)]))
    assert check.compare == Embedding(tolerance=1e-3)
