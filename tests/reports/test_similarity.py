"""Which answers are flagged as similar, and which are not."""

import inspect
import os
import random
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.reports.similarity import matches
from autograder.reports.similarity.fingerprints import shape_of
from autograder.reports.similarity.groups import find_groups
from autograder.reports.similarity.handed_out_code import fingerprints_in
from course_lib import mds
from course_lib.exercises.kmeans.exercises import within_and_between
from tests.reports.classes import APPLIED, honest_class, key, plant
from tests.reports.disguises import disguised, reformatted, renamed
from tests.reports.honest import ANSWERS, honest_answer
from tests.reports.trial import trial
from tests.support.courses import ROOT

UNUSUAL = """def lloyd(X, centers):
    seen = {}
    # Stop at a state that was met before.
    while (state := tuple(assign(X, centers))) not in seen:
        seen[state] = len(seen)
        sums = np.zeros_like(centers, dtype=float)
        np.add.at(sums, list(state), X)
        sizes = np.bincount(state, minlength=len(centers))[:, None]
        centers = np.where(sizes > 0, sums / np.maximum(sizes, 1), centers)
    return centers, np.array(state)"""
A, B, C, D = (f"sample-{number:04}" for number in range(1, 5))
LLOYD = key("lloyd")


@pytest.fixture
def answers():
    return {LLOYD: honest_class(20, random.Random(0), varied=False)[LLOYD]}


def flagged(answers, ignored=frozenset()):
    return [group.students for group in find_groups(answers, ignored, {LLOYD})]


@given(st.sampled_from(list(ANSWERS)), st.integers(0, 10**6))
def test_names_comments_and_layout_change_no_token(exercise, seed):
    rng = random.Random(seed)
    code = honest_answer(exercise, rng)
    assert shape_of(reformatted(renamed(code, rng), rng)) == shape_of(code) != ()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("def f(a):\n a += 1\n return a", "def g(b: int) -> int:\n b: int = b + 1.0\n return b"),
        ("sum = 1\nf(sum, a=1, b=2)", "total = 1\nf(total, b=2, a=1)"),
        ("def f(a):\n return a", "def f(a):\n unused = g(a)\n print(a)\n return a"),
        ("self.a = self.a.T", "self.b = self.b.T"),
        ("x = f(1)", "%time g()\nx = f(1)\ndef broken(:"),
    ],
)
def test_other_disguises_change_no_token(one, other):
    assert shape_of(one) == shape_of(other) != shape_of("x = 2")


def test_one_disguised_answer_is_found_and_its_shared_lines_marked(answers, lessons):
    answers[LLOYD] |= {A: UNUSUAL, B: disguised(UNUSUAL, random.Random(0))}
    (group,) = find_groups(answers, lessons)
    assert group.students == [A, B]
    assert group.shared_lines[LLOYD][A] == [2, *range(4, 11)]


def test_code_that_tries_an_answer_out_does_not_hide_it(answers):
    for student, exercise in ((A, "outliers"), (B, "cheapest_merge")):
        scratch = honest_answer(exercise, random.Random(0)).partition("\n")[2]
        answers[LLOYD][student] = f"{UNUSUAL}\nif True:\n{scratch}"
    assert flagged(answers) == [[A, B]]


@pytest.mark.parametrize(("size", "members"), [(20, 4), (100, 20)])
def test_a_ring_is_one_group(size, members, lessons):
    rng = random.Random(0)
    answers = honest_class(size, rng)
    ring = list(answers[LLOYD])[:members]
    plant(answers, ring, APPLIED, rng)
    assert flagged(answers, lessons) == [ring]


@pytest.mark.parametrize("function", [mds.classical_mds, within_and_between])
def test_code_from_the_library_or_a_lesson_is_not_flagged(answers, lessons, function):
    code = inspect.getsource(function)
    answers[LLOYD] |= {A: code, B: renamed(code, random.Random(0))}
    assert flagged(answers) == [[A, B]]
    assert flagged(answers, lessons) == []


def test_a_long_stub_is_not_flagged(answers):
    answers[LLOYD] |= {A: UNUSUAL, B: UNUSUAL}
    assert flagged(answers, fingerprints_in([UNUSUAL])) == []


def test_what_is_short_or_common_is_not_flagged(answers):
    short = "def lloyd(X, centers):\n    return np.median(X.T[::-1], axis=1) % 7"
    answers[LLOYD] |= dict.fromkeys(list(answers[LLOYD])[8:], UNUSUAL) | {A: short, B: short}
    assert flagged(answers) == []


@pytest.mark.parametrize(
    "code",
    [
        *("(" * 20_000, "a+" * 9_000 + "a", "a" + ".b" * 900, "-" * 19_000 + "1", "'''" * 6_001),
        *("x\n" * 9_000 + "(", "x = 0x" + "f" * 19_000, "\0\ud800", "x = '\\ud800' + 1e999"),
        *(" " * 20_000, "\r" * 20_000, "x = [" + "1," * 9_000 + "]", "f'{" * 6_000, ""),
    ],
    ids=lambda code: ascii(code[:8]),
)
def test_hostile_code_does_not_stop_the_search(answers, code):
    answers[LLOYD] |= {A: UNUSUAL, B: UNUSUAL, C: code, D: code}
    assert [A, B] in [group.students for group in find_groups(answers, set())]


def test_each_answer_is_compared_with_only_a_few(monkeypatch):
    real, compared = matches._candidates, []

    def counted(*arguments):
        compared.append(len(found := real(*arguments)))
        return found

    monkeypatch.setattr(matches, "_candidates", counted)
    rng = random.Random(0)
    find_groups({"cell": {str(n): honest_answer("outliers", rng) for n in range(200)}}, set())
    assert 1 < max(compared) <= 17


def test_fingerprints_are_the_same_in_every_process_and_need_no_pyplot():
    program = (
        "import sys; from autograder.reports.similarity.fingerprints import *;"
        f"print(fingerprints(shape_of({UNUSUAL!r}))); assert 'matplotlib' not in sys.modules"
    )
    one, other = (
        subprocess.check_output(
            [sys.executable, "-c", program], cwd=ROOT, env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert one == other


@pytest.mark.slow
def test_few_honest_students_are_flagged_and_few_copied_homeworks_missed(lessons):
    tally = sum((trial(300, seed, lessons) for seed in (100, 101)), Counter())
    assert tally["flagged"] <= 0.01 * tally["honest"]
    for way in ((2, False), (4, False), (4, True)):
        assert tally[way, "found"] >= 0.8 * tally[way, "copies"] > 0


@pytest.mark.slow
def test_few_honest_students_are_flagged_in_small_classes(lessons):
    tally = sum((trial(10, seed, lessons, varied=False) for seed in range(100, 140)), Counter())
    assert tally["flagged"] <= 0.02 * tally["honest"]
