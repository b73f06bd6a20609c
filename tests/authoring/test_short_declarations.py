"""References from answer cells, collected exercises, changes of the solution, and slips in them."""

import re

import numpy as np
import pytest
from nbformat.v4 import new_code_cell

from autograder.authoring.samples import as_answer
from autograder.files.errors import CannotRun
from autograder.homework.declarations import load_exercises, visible_checks
from autograder.homework.notebook_solutions import code_cells
from tests.support.courses import ROOT
from tests.support.plain_course import graded_cell, solution, write_notebook

IMPORTS = "from autograder.checks import *\n"
SCALED = 'S = Exercise("scaled", draw.numbers, Numbers())\n'
SOLUTIONS = {
    "widest_column(X)": "np.ptp(X, axis=0).argmax()",
    "resample(x, rng)": "x[rng.integers(len(x), size=len(x))]",
    "first_axis(X)": "np.linalg.eigh(np.cov(X.T))[1][:, -1]",
    "nearest_pair(x)": "np.argsort(x)[np.diff(np.sort(x)).argmin() :][:2]",
    "lengths(X)": "np.linalg.norm(X, axis=1)",
}
WIDEST = """
def widest(X):
    ### BEGIN SOLUTION
    ranges = X.max(axis=0) - X.min(axis=0)
    return ranges.max()
    ### END SOLUTION
"""


@pytest.mark.slow
def test_the_manuals_examples_are_proved_and_judge_other_answers(homework):
    blocks = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/declared-checks.md").read_text(), re.S
    )
    (homework.folder / "declared_checks.py").write_text("\n\n".join(blocks))
    cells = [new_code_cell("import numpy as np"), graded_cell("widest", WIDEST, "answer")]
    cells += [graded_cell(h.split("(")[0], solution(h, r), "answer") for h, r in SOLUTIONS.items()]
    write_notebook(homework.folder / "tolls.ipynb", cells)
    assert (run := homework.run("release")).exit_code == 0, run.output

    answers = {
        "widest(X)": ("np.ptp(X, axis=0).max()", "np.ptp(X, axis=0).max() if len(X) else 0"),
        "resample(x, rng)": ("rng.choice(x, len(x))", "rng.permutation(x)"),
        "first_axis(X)": ("-np.linalg.svd(X - X.mean(0))[2][0]", "np.linalg.svd(X)[2][0]"),
        "nearest_pair(x)": (SOLUTIONS["nearest_pair(x)"] + "[::-1].tolist()", "0, 0"),
        "lengths(X)": ("(X**2).sum(1) ** 0.5", "[(x @ x) ** 0.5 for x in X]"),
    }
    for place, student in enumerate(["right", "wrong"]):
        work = homework.work(student)
        for head, results in answers.items():
            work.answer(head.split("(")[0], f"def {head}:\n    return {results[place]}")
        work.hand_in()
    homework.run("grade")
    rows = homework.rows().values()
    assert [(row["score"], row["status"]) for row in rows] == [("8", "graded"), ("3.5", "graded")]
    for said in ("should raise ValueError", "two different positions", "too slow"):
        assert said in homework.feedback("wrong")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "factor.txt").write_text("3")
    setup = """%matplotlib inline
import numpy as np
FACTORS = {}
FACTORS["own"] = int(np.loadtxt("factor.txt"))
unused = 1 / 0"""
    scaled = '''def scaled(x):
    """Not x.max(), but
    the sum."""
    return FACTORS["own"] * total(  # x.max()
        x
    ) + 0 * x.max()'''
    cells = [
        new_code_cell(setup),
        graded_cell("total", solution("total(x)", "np.sum(x)"), "answer"),
        graded_cell("scaled", scaled, "answer"),
        graded_cell("misnamed", solution("other(x)", "x"), "answer"),
    ]
    write_notebook(tmp_path / "sums.ipynb", cells)
    return tmp_path


def test_a_package_is_collected_in_the_notebooks_order_with_what_is_said_once(folder):
    (package := folder / "declared_checks").mkdir()
    (package / "__init__.py").write_text(
        f"{IMPORTS}import course_lib.exercises.start\nevery_exercise(banned='scipy', lesson='one')"
    )
    (package / "a.py").write_text(
        f"{IMPORTS}{SCALED}S.feedback('''\nhint: Add\n  up.\nlargest: total(x) + 0 *\n  => -1 +\n"
        "and: x.max() => x.max() * 3\n  Not the\n  largest.''')"
    )
    (package / "b.py").write_text(
        f"{IMPORTS}Exercise('total', draw.numbers, Numbers(), banned=['math'], lesson='two')"
    )
    cells = code_cells(folder)
    (folder / "sums.ipynb").unlink()  # As on a cluster.
    total, scaled = load_exercises(folder, cells)
    assert (total.banned, total.lesson) == (["scipy", "math"], "two")
    assert (scaled.banned, scaled.lesson, scaled.hints) == (["scipy"], "one", ["Add up."])
    (mistake,) = scaled.mistakes
    x = np.array([1, 4])
    assert (scaled.reference(x), mistake.function(x), mistake.advice) == (
        15,
        9,
        "Not the largest.",
    )
    assert "FACTORS['own'] * -1 + x.max() * 3" in as_answer(mistake.function, "scaled")


@pytest.mark.filterwarnings("error")
def test_a_solution_that_prints_or_warns_is_drawn_in_silence(tmp_path, capsys):
    answer = graded_cell("total", solution("total(x)", "print(x / 0) or x.sum()"), "answer")
    write_notebook(tmp_path / "sums.ipynb", [answer])
    (tmp_path / "declared_checks.py").write_text(IMPORTS + SCALED.replace("scaled", "total"))
    assert visible_checks(load_exercises(tmp_path)) and capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("declaration", "said"),
    [
        ("", "declares nothing"),
        (SCALED * 2, "scaled is declared twice"),
        ("Exercise('scale', draw.numbers, Numbers())", "scale: no answer cell.*total, scaled"),
        ("Exercise(sum, draw.numbers, Numbers())", "sum has no answer cell"),
        ("Exercise('misnamed', draw.numbers, Numbers())", "misnamed: its answer cell defines no"),
        ("Exercise('total', draw.numbers, Numbers)", "total: .*with its brackets"),
        ("Exercise('total', [1], Numbers())", "total: inputs are drawn by a function"),
        ("Exercise('total', draw.clusters, Numbers())", "total: the reference raised TypeError"),
        ("Exercise('total', lambda r, s: 1 / (s - 3), Numbers())", "line 2.*total: .*size 3"),
        ("Exercise('total', lambda r, s: draw.assume(0), Numbers())", "total: .*Assume less"),
        (SCALED + "S.edge_case('odd')", "scaled: drawing 'odd'.*has no inputs"),
        (SCALED + "S.edge_case('odd', draw.numbers, 1)", "scaled: .*leave no points"),
        (SCALED + "S.edge_case('a', draw.numbers, raises=OSError)", "scaled: .*raises no OSError"),
        (
            SCALED + "S.edge_case('a', draw.numbers, raises='OSError')",
            "scaled: .*class of an error",
        ),
        (SCALED + "S.edge_case('a', draw.numbers, budget=5)", "scaled: a loop would meet"),
        (SCALED + "S.feedback('a: x -> y')", "scaled: cannot read"),
        (SCALED + "S.feedback('a: x => y')", "scaled: the mistake a has no advice"),
        (SCALED + "S.feedback('a: x => y\\n Hm.')", "scaled: .* has 3 times. Quote more"),
        (SCALED + "S.feedback('a: tot => y\\n Hm.')", "scaled: .* has 0 times"),
        (SCALED + "S.feedback('a: 0 * => 1\\nand: + 0 => 1\\n Hm.')", "scaled: .* overlap"),
        (SCALED + "S.feedback('a: total => (\\n Hm.')", "scaled: .* no valid Python"),
        (SCALED + "S.feedback('a: 0 => 1\\n Hm.\\n' * 2)", "scaled: two mistakes are named a"),
    ],
)
def test_a_slip_names_the_exercise_and_the_remedy(folder, declaration, said):
    (folder / "declared_checks.py").write_text(IMPORTS + declaration)
    with pytest.raises(CannotRun, match=said):
        visible_checks(load_exercises(folder))
