"""The order in which declared exercises are tried."""

from dataclasses import replace

import numpy as np
import pytest

from autograder.checks import Exercise, Numbers
from autograder.checks.cases import draw_check
from autograder.checks.running.master import Master
from autograder.files.errors import CannotRun
from autograder.grading.assignment import Declared
from autograder.grading.instructor_solution import rehearse
from autograder.sandbox.limits import Limits
from course_lib.clustering import centroid
from tests.grading.running.in_memory import (
    answer,
    check_cell,
    doubts,
    grade,
    homework,
    scores,
    shown,
)


def points(rng, size):
    return (rng.normal(size=(size + 1, 2)),)


def spread(X):
    return float(np.abs(X - centroid(X)).sum())


CENTROID = Exercise(centroid, points, Numbers())
SPREAD = Exercise(spread, points, Numbers(), builds_on=[CENTROID])
DECLARED = replace(
    homework(
        sheet=[
            answer("centroid", "def centroid(X): return X.mean(0)"),
            check_cell("centroid"),
            answer("spread", "def spread(X): return abs(X - centroid(X)).sum()"),
            check_cell("spread"),
        ]
    ),
    declared={
        e.name: Declared(e, draw_check(e), draw_check(e, "hidden")) for e in (CENTROID, SPREAD)
    },
)
MENDED = DECLARED.notebooks[0].cells[0].solution
WRONG_CENTROID = "def centroid(X): return X.mean(0) + 1"


def first_numbers(check):
    return [float(case.arguments[0][0, 0]) for case in check.groups[0].cases]


def off_the_visible(action):
    visible = first_numbers(DECLARED.declared["centroid"].visible)
    return f"def centroid(X):\n    if X[0, 0] not in {visible}: {action}\n    return X.mean(0)"


def test_a_later_cell_cannot_spoil_an_answer(launcher):
    reads = "CFG = {'axis': 0}\ndef centroid(X): return X.mean(CFG['axis'])"
    result = grade(DECLARED, launcher, last=["CFG['axis'] = 1"], centroid=reads)
    assert (scores(result), result.repairs, result.doubts) == ([1, 1], [], [])


def test_right_answers_take_one_worker_and_leave_the_notebooks_names(launcher, monkeypatch):
    launch, launched = launcher.launch, []
    monkeypatch.setattr(launcher, "launch", lambda s: launched.append(s) or launch(s))
    tried_out = DECLARED.notebooks[0].cells[2].solution + "\ncentroid = 31337"
    result = grade(DECLARED, launcher, last=["print(centroid)"], spread=tried_out)
    assert (scores(result), len(launched)) == ([1, 1], 1) and "31337" in shown(result)


def test_mending_further_down_never_costs_more(launcher):
    settles = (
        "def spread(X):\n    while abs((X - centroid(X)).sum()) > 1e-6: pass\n"
        "    return abs(X - centroid(X)).sum()"
    )
    answers = {"centroid": WRONG_CENTROID, "spread": settles}
    assert scores(grade(DECLARED, launcher, **answers)) == [0, 1]
    assert scores(grade(DECLARED, launcher, last=[MENDED], **answers)) == [1, 1]
    hangs = "def centroid(X):\n    import time; time.sleep(99)"
    assert scores(grade(DECLARED, launcher, last=[MENDED], centroid=hangs)) == [1, 1]


@pytest.mark.parametrize(
    "centres",
    [
        "list(ThreadPoolExecutor(4).map(centroid, [X + n for n in range(8)]))",
        "multiprocessing.Pool(2).map(centroid, [X + n for n in range(8)])",
        "Parallel(n_jobs=2)(delayed(centroid)(X + n) for n in range(8))",
    ],
)
def test_a_stand_in_serves_threads_and_pools(launcher, centres):
    source = (
        "import multiprocessing\n"
        "from concurrent.futures import ThreadPoolExecutor\nfrom joblib import Parallel, delayed\n"
        f"def spread(X):\n    return sum(abs(X + n - c).sum() for n, c in enumerate({centres})) / 8"
    )
    assert scores(grade(DECLARED, launcher, centroid=WRONG_CENTROID, spread=source)) == [0, 1]


@pytest.mark.parametrize(
    ("action", "told"),
    [
        ("import os; os._exit(1)", "centroid was stopped. Python itself exited"),
        ("raise ValueError(X[0, 0])", "raises an error on other inputs"),
    ],
)
def test_a_hidden_failure_is_told_though_no_example_can_be_drawn(
    launcher, monkeypatch, action, told
):
    monkeypatch.setattr("autograder.grading.assignment.Declared.examples", lambda *_: 1 / 0)
    result = grade(DECLARED, launcher, centroid=off_the_visible(action))
    assert (scores(result), doubts(result)) == ([0, 1], {}) and told in shown(result)
    hidden = first_numbers(DECLARED.declared["centroid"].hidden)
    assert not any(str(number)[:6] in shown(result) for number in hidden)


def test_time_that_runs_out_on_hidden_inputs_leaves_the_visible_score_in_doubt(launcher):
    assignment = replace(
        DECLARED,
        notebooks=[Master("a", DECLARED.notebooks[0].cells[:2])],
        limits=Limits(submission_seconds=1),
    )
    result = grade(assignment, launcher, centroid=off_the_visible("import time; time.sleep(0.4)"))
    assert scores(result) == [1]
    assert "only the visible inputs were tried on centroid" in doubts(result)["stopped"]


def test_a_file_carries_no_hidden_input_to_the_next_notebook(launcher):
    stores = "def centroid(X):\n    print(X[0, 0], file=open('seen', 'a'))\n    return X.mean(0)"
    notebooks = [Master("a", DECLARED.notebooks[0].cells[:2]), Master("b", [])]
    assignment = replace(DECLARED, notebooks=notebooks)
    result = grade(assignment, launcher, last=["print(open('seen').read())"], centroid=stores)
    checks = DECLARED.declared["centroid"]
    assert scores(result) == [1]
    assert all(str(number) in shown(result) for number in first_numbers(checks.visible))
    assert not any(str(number) in shown(result) for number in first_numbers(checks.hidden))


def test_a_function_that_needs_a_library_is_in_doubt(launcher):
    for source in (off_the_visible("import at_home"), "import at_home\n@at_home.jit\n" + MENDED):
        result = grade(DECLARED, launcher, centroid=source)
        assert (
            scores(result) == [0, 1] and "centroid lost marks" in doubts(result)["missing-library"]
        )


def test_a_solution_that_fails_a_declared_check_grades_nobody(launcher):
    wrong = Master("a", [answer("centroid", WRONG_CENTROID), check_cell("centroid")])
    with pytest.raises(CannotRun, match="your own solution to a fails here: ✗ centroid"):
        rehearse(replace(DECLARED, notebooks=[wrong]), launcher)


def test_a_declared_function_that_finds_nothing_outside_is_in_doubt(launcher, tmp_path):
    source = f"import glob\ndef centroid(X): return X.mean(0) * len(glob.glob('{tmp_path}/*'))"
    result = grade(DECLARED, launcher, centroid=source)
    assert f"access to {tmp_path}" in doubts(result)["missing-library"]
