"""Errors, generators, directions, the author's test and budgets, each as a notebook has them."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from autograder.checks import Exercise, Numbers, Satisfies, Span, UpToScale, UpToSign, codec, draw
from autograder.checks.calling import call_answer
from autograder.checks.cases import draw_check
from autograder.checks.compare import difference
from autograder.checks.judge import judge
from autograder.checks.packing import pack, unpack
from autograder.homework.generated_cells import as_json


def released(exercise):
    return unpack(pack([draw_check(exercise)]))[0]


def verdict(check, answer):
    return judge(check, lambda call: call_answer({check.name: answer}, call, None), ()).verdict()


def mean(x):
    if not len(x):
        raise ValueError("empty")
    return x.mean()


def refusing(error):
    def answer(x):
        if not len(x):
            raise error
        return np.mean(x)

    return answer


def test_an_input_that_must_raise():
    exercise = Exercise(mean, draw.numbers, Numbers(), points=2)
    exercise.edge_case("no numbers", lambda rng, size: np.zeros(0), 0.5, raises=ValueError)
    exercise.feedback("""
        other_error: ValueError => KeyError
            It is the value that is wrong.
        no_error: raise ValueError("empty") => return 0
            Do not hide it.
    """)
    check = released(exercise)
    for error in (ValueError(), ValueError("other words"), np.linalg.LinAlgError()):
        assert verdict(check, refusing(error)).passed
    for answer, did, mistake in [
        (refusing(KeyError()), "raised KeyError", "other_error"),
        (refusing(Exception()), "raised Exception", ""),
        (lambda x: x.mean() if len(x) else 0, "returned", "no_error"),
        (lambda x: x.mean() if len(x) else ValueError(), "returned", ""),
    ]:
        found = verdict(check, answer)
        assert (found.score, found.problems[0].mistake) == (1.5, mistake)
        assert f"should raise ValueError, but it {did}." in found.as_text()
    assert verdict(check, lambda x: int("always")).score == 0


def test_only_what_an_older_kit_would_misjudge_asks_for_a_newer_one():
    def format_of(exercise):
        return json.loads(as_json(pack([draw_check(exercise)])))["format"]

    exercise = Exercise(mean, draw.numbers, Numbers())
    assert format_of(exercise) == 2
    exercise.edge_case("no numbers", lambda rng, size: np.zeros(0), raises=ValueError)
    assert format_of(exercise) == format_of(Exercise(mean, draw.numbers, UpToSign())) == 3


def resample(x, rng):
    return x[rng.integers(len(x), size=len(x))]


def test_a_generator_arrives_in_its_state_and_drawing_is_no_change():
    def inputs(rng, size):
        return draw.numbers(rng, size), rng

    check = released(Exercise(resample, inputs, Numbers(), may_change_inputs=False))
    assert verdict(check, resample).passed
    assert verdict(check, lambda x, rng: rng.choice(x, len(x))).passed
    assert verdict(check, lambda x, rng: resample(x, np.random.default_rng(0))).score == 0
    assert "changed" in verdict(check, lambda x, rng: (resample(x, rng), x.sort())[0]).as_text()


V = np.linalg.qr(np.random.default_rng(0).normal(size=(4, 2)))[0]
TURN = np.array([[0.6, -0.8], [0.8, 0.6]])


@pytest.mark.parametrize(
    ("compare", "expected", "got", "said"),
    [
        (UpToSign(), V, (V * [1, -1]).tolist(), None),
        (UpToSign(), V[:, 0], -V[:, 0], None),
        (UpToSign(each="row"), V.T, (V * [-1, 1]).T, None),
        (UpToSign(), V, V * [[1], [-1], [1], [1]], "neither"),
        (UpToSign(), V, abs(V), "neither"),
        (UpToSign(), V, V[:, ::-1], "order"),
        (UpToSign(), V, -2 * V, "2 times as long"),
        (UpToSign(), V, V.T, "shape"),
        (UpToSign(), V, V * np.nan, "should be"),
        (UpToScale(), V, V * [1e-200, -1e200], None),
        (UpToScale(), V, V * [1, 0], "Column 1 has the wrong direction"),
        (UpToScale(), V, V @ TURN, "wrong direction"),
        (UpToScale(positive=True), V, V * [3, -1], "opposite"),
        (Span(), V, V @ [[1, 5], [2, -3]], None),
        (Span(each="row", orthonormal=True), V.T, TURN @ V.T, None),
        (Span(orthonormal=True), V, 2 * V, "length 1"),
        (Span(), V, V[:, [0, 0]], "span 1 dimensions, not 2"),
        (Span(), V, 0 * V, "span 0"),
        (Span(), V, np.eye(4)[:, :2], "does not lie"),
    ],
)
def test_directions(compare, expected, got, said):
    complaint = difference(compare, expected, got)
    assert complaint is None if said is None else said in complaint


def test_a_complex_type_with_nothing_imaginary_in_it_is_real():
    assert difference(UpToSign(), V, codec.copy(V + 1e-17j)) is None
    assert "complex numbers" in difference(UpToSign(), V, codec.copy(V + 0.01j))


def nearest_pair(x):
    order = np.argsort(x)
    first = np.diff(x[order]).argmin()
    return order[first], order[first + 1]


def is_nearest(got, expected, x):
    i, j = got
    assert i != j, "Give two different rows."
    assert np.isclose(abs(x[i] - x[j]), abs(x[expected[0]] - x[expected[1]])), "A pair is nearer."


def is_from_the_front(got, expected, x):
    return min(got) >= 0 and len(nearest_pair(x)) == 2


def test_the_authors_test_passes_any_right_answer_and_its_hidden_part_stays_home():
    exercise = Exercise(nearest_pair, draw.numbers, Satisfies(is_nearest, is_from_the_front))
    check, hidden = released(exercise), draw_check(exercise, "secret")
    assert b"is_from_the_front" not in as_json(pack([check]))
    for checks in (check, hidden):
        assert verdict(checks, lambda x: np.array(nearest_pair(x)[::-1])).passed
    for answer, said in [
        (lambda x: (0, 0), "two different rows"),
        (lambda x: (0, 1), "A pair is nearer. (The expected result is one right answer of many.)"),
        (lambda x: "text", "not the form"),
        (lambda x: None, "returned None"),
    ]:
        assert said in verdict(check, answer).problems[0].message

    def from_the_back(x):
        return np.subtract(nearest_pair(x), len(x))

    assert verdict(check, from_the_back).passed and not verdict(hidden, from_the_back).passed


def test_a_released_test_cannot_lean_on_the_reference():
    with pytest.raises(ValueError, match=r"is_from_the_front goes out .* no `nearest_pair`"):
        Satisfies(is_from_the_front)


def lengths(X):
    return np.linalg.norm(X, axis=1)


def test_a_budget_passes_whole_arrays_and_fails_loops():
    exercise = Exercise(lengths, draw.points, Numbers(), points=2)
    exercise.edge_case("many", lambda rng, size: draw.points(rng, 1, 12_000), 1, budget=10)
    exercise.feedback("""
        loop: np.linalg.norm(X, axis=1) => [np.linalg.norm(x) for x in X]
            Give `norm` an axis.
    """)
    check = released(exercise)

    def swallowing(X):
        try:
            return [sum(x**2) ** 0.5 for x in X]
        except BaseException:
            return lengths(X)

    for right in (
        lambda X: sum(column**2 for column in X.T) ** 0.5,
        lambda X: pd.DataFrame(X).pow(2).sum(axis=1).pow(0.5),
        lambda X: cdist(X, 0 * X[:1])[:, 0],
    ):
        assert verdict(check, right).passed
    for slow in (swallowing, lambda X: np.apply_along_axis(np.linalg.norm, 1, X)):
        found = verdict(check, slow)
        assert (found.score, found.problems[0].mistake) == (1, "loop")
        assert "too slow" in found.problems[0].message


def test_an_input_can_be_drawn_to_expose_a_mistake():
    exercise = Exercise(mean, draw.numbers, Numbers())
    exercise.feedback("median: x.mean() => np.median(x)\n    This is the median.")
    assert exercise.exposes("median", np.array([0, 1, 5]))
    assert not exercise.exposes("median", np.array([0, 1, 2]))


def test_hidden_inputs_are_drawn_for_the_secret_alone():
    exercise = Exercise(mean, draw.numbers, Numbers(), hidden_inputs=lambda *_: np.array([0.123]))

    def has_them(check):
        return any(case.expected == 0.123 for case in check.groups[0].cases)

    assert has_them(draw_check(exercise, "secret"))
    assert not has_them(draw_check(exercise))
    assert not has_them(draw_check(exercise, "examples", sizes=(1, 2)))


@pytest.mark.parametrize("size", range(1, 13))
def test_ready_made_inputs_keep_their_word(size):
    rng = np.random.default_rng(size)
    X = draw.distinct_points(rng, size)
    assert len(np.unique(X, axis=0)) == len(X)
    X, labels = draw.clusters(rng, size)
    D, same = draw.distances_between(X), labels[:, None] == labels
    assert D[same].max() < D[~same].min() and set(labels) == set(range(2 + size // 3))
    for D in (draw.distances(rng, size), draw.dissimilarities(rng, size)):
        assert (D == D.T).all() and len(np.unique(D)) == 1 + len(D) * (len(D) - 1) // 2
    table = draw.table(rng, size, gaps=0.2)
    assert table.isna().any().all() and table.notna().any().all() and table["plane"].cat.ordered
    assert table.index.is_unique and table.index.min() >= len(table)
    assert draw.table(rng, size).notna().all(axis=None)
