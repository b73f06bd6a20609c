"""The homework of docs/questions.md, built from that page, with more questions."""

import re
import shutil
from contextlib import chdir

from nbformat.v4 import new_code_cell

from tests.support.courses import ROOT, CourseFolder, run_course
from tests.support.plain_course import graded_cell, write_notebook

NAME = "wine"
_GIVEN = """import numpy as np
from sklearn.datasets import load_iris

iris = load_iris()
X = iris.data"""
_FURTHER = {
    "spread": ("spread = X.std(axis=0).max()", 'Value("spread", data=Data("X"))'),
    "total": ("total = wine.proline.sum()", 'Value("total")'),
    "ratio": ("ratio = total / wine.hue.sum() + wine.ash.mean()", 'Value("ratio", data=WINE)'),
    "sizes": (
        'sizes = ["a", "c"]',
        'Choice("sizes", {"a": "Yes.", "c": "Also."}, {"b": "No.", "d": "Nor."}, several=True)',
    ),
    "rounded": (
        "def rounded(x):\n    return np.round(x)",
        "import numpy as np\nfrom autograder.checks import Exercise, Numbers, grader_file\n"
        'HELD = np.loadtxt(grader_file("held_out.csv"), delimiter=",", skiprows=1)\n'
        'Exercise("rounded", lambda rng, size: rng.normal(size=size), Numbers(),\n'
        "    hidden_inputs=lambda rng, size: HELD[size])",
    ),
}


def write_wine_course(root):
    page = (ROOT / "docs/questions.md").read_text()
    script, given, head, *pairs = re.findall(r"```python\n(.*?)```", page, re.S)
    answers = dict(zip(["alcohol", "why_scale", "picture", "classifier"], pairs[::2], strict=True))
    for name, (answer, _) in _FURTHER.items():
        answers[name] = f"### BEGIN SOLUTION\n{answer}\n### END SOLUTION"
    assert run_course(root.parent, "init", root.name).exit_code == 0
    for folder in ("lectures", "assignments"):
        shutil.rmtree(root / folder)
    (root / "course.toml").write_text("")
    cells = [new_code_cell(given, id="given"), new_code_cell(_GIVEN, id="more")]
    cells += [graded_cell(name, answer, "answer") for name, answer in answers.items()]
    folder = root / "assignments" / NAME
    write_notebook(folder / f"{NAME}.ipynb", cells)
    declarations = [head, *pairs[1::2], *(text for _, text in _FURTHER.values())]
    (folder / "declared_checks.py").write_text("\n".join(declarations))
    with chdir(folder):
        exec(script, {})
    return CourseFolder(root, NAME, notebook=NAME)


def mixed_work(course):
    """It types `spread` in, which only other data show, and gets `why_scale` wrong."""
    work = course.work("sample").answer("why_scale", "why_scale = 'c'")
    return work.answer("spread", "spread = 1.7594040657753032")
