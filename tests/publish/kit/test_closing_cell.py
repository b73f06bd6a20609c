"""A homework's last cell, in a real kernel and in the grader."""

import os
from itertools import count
from types import SimpleNamespace

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.checks.closing.fresh_start import run_from_a_fresh_start
from autograder.checks.closing.saved_file import NoSavedFile, SavedFile, find_saved_file
from autograder.checks.handouts.documents import read_document
from tests.publish.kit.editing import COPY, HANDOUT, edit, texts, write_kit
from tests.support.courses import visible_text
from tests.support.small_course import BY_LOOPS, POOLED

WITH_HELPER = "def widest(X):\n    return spans(X).max()"
HELPER = "def spans(X):\n    return np.ptp(X, axis=AXIS)"


@pytest.fixture
def copy(small, tmp_path):
    kit = write_kit(small, tmp_path / "kit")
    (file := kit / COPY).parent.mkdir(parents=True)
    file.write_bytes((kit / HANDOUT).read_bytes())
    return file


@pytest.fixture
def sitting(copy):
    """The student's file, and a way to run code in its kernel and read what that shows."""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell()])
    client = NotebookClient(notebook, resources={"metadata": {"path": copy.parent}})

    def run(*sources):
        for source in sources:
            cell = client.execute_cell(nbformat.v4.new_code_cell(source), 0)
        return visible_text("".join(o.get("data", {}).get("text/html", "") for o in cell.outputs))

    with client.setup_kernel():
        yield copy, run


def fresh_score(file):
    saved = SavedFile(file, read_document(file.read_bytes()))
    (verdict,) = run_from_a_fresh_start(saved).verdicts
    return verdict.score


def test_it_says_what_the_saved_file_will_score_and_why(sitting, small):
    file, run = sitting
    given = texts(file)
    closing, check = given["sum_up"], given["test_widest"]
    assert list(given)[-1] == "sum_up"
    set_up = "%matplotlib agg\n%pip install nothing\nimport numpy as np\nAXIS = 0"
    run(given["load_checks"], "import numpy as np", "AXIS = 0", HELPER, WITH_HELPER)
    assert "Passed" in run(check)

    said = run(closing)
    assert "widest showed 4, but gets 0. The version that you checked is not in the file" in said
    assert "0 / 4 on the visible checks" in said and "written answer is still blank" in said

    edit(file, widest=WITH_HELPER, imports="import numpy as np", axis="AXIS = 0")
    said = run(closing)
    assert "It needs spans, from a cell that is unsaved, or that you have changed or del" in said
    assert "NameError" in said

    edit(file, helper=HELPER, oops="AXIS = 1")
    assert "It relies on cells that were run out of order" in run(closing)

    # The grader forgives a helper below its use, and goes on after an error.
    edit(file, oops="1 / 0", axis=set_up, why="One far point.")
    said = run(closing)
    assert "4 / 4 on the visible checks" in said and "scores less" not in said
    assert "The cell that begins 1 / 0 raised ZeroDivisionError" in said
    assert f"Hand in {COPY}" in said and "A person marks" in said
    work = small.work("sample")
    work.files = {file.name: file.read_bytes()}
    work.hand_in()
    small.run("grade")
    assert small.auto_scores("sample")["test_widest"] == 4

    handout = file.parents[2] / HANDOUT
    handout.write_text(handout.read_text().replace('"edition": "', '"edition": "new'))
    file.with_name("helpers.py").write_text("import os; os._exit(1)")
    edit(file, imports="import numpy as np, helpers")
    said = run(closing)
    assert "made Python stop" in said and "corrected version of this homework has arrived" in said
    assert "It uses helpers.py." in said

    file.unlink()  # as on Colab
    said = run(POOLED, closing)
    assert "out of this cell's reach" in said and "0 / 4" in said
    assert "Hand in the notebook that you have open" in said


def test_a_tick_printed_under_a_code_page_costs_nothing(copy, monkeypatch):
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONIOENCODING": "cp1252"}.items():
        monkeypatch.setenv(name, value)
    copy.with_name("tick.txt").write_text("✓", encoding="utf-8")
    edit(copy, widest=f"print('✓', open('tick.txt').read())\n{BY_LOOPS}")
    assert fresh_score(copy) == 4


def turned_to_markdown(work):
    (cell,) = (cell for cell in work.cells if cell.get("id") == "widest")
    cell.update(cell_type="markdown", source=f"```python\n{BY_LOOPS}\n```")
    return work


WITH_NUMPY = "def widest(X):\n    return np.ptp(X, axis=0).max()"
ENDLESS = "def widest(X):\n    while True: pass"
MISHAPS = {
    "loop": (4, lambda w: w.answer("widest", f"{BY_LOOPS}\nwhile True: pass")),
    "loop-in-c": (4, lambda w: w.answer("widest", f"{BY_LOOPS}\n10 ** 10 ** 9")),
    "crash": (4, lambda w: w.answer("widest", f"{BY_LOOPS}\nimport os; os._exit(1)")),
    "endless": (0, lambda w: w.answer("widest", ENDLESS)),
    "mended": (4, lambda w: w.answer("widest", ENDLESS).scratch(BY_LOOPS, after="why")),
    "markdown": (4, turned_to_markdown),
    "no-library": (4, lambda w: w.answer("widest", f"import not_installed\n{BY_LOOPS}")),
    "no-import": (0, lambda w: w.answer("widest", WITH_NUMPY.replace("np.", "numpy."))),
    "error-above": (0, lambda w: w.answer("widest", f"1 / 0\n{BY_LOOPS}")),
    "tried-out": (
        4,
        lambda w: w.answer("widest", BY_LOOPS).scratch(
            "widest = widest([[1], [2]])", after="widest"
        ),
    ),
}


@pytest.mark.slow
def test_it_agrees_with_the_grader_after_a_mishap(small, tmp_path):
    (small.root / "course.toml").write_text("[limits]\ncell_seconds = 2\ncall_seconds = 2")
    kit = write_kit(small, tmp_path / "kit")
    (file := kit / COPY).parent.mkdir(parents=True)
    promised = {}
    for name, (_, befall) in MISHAPS.items():
        befall(work := small.work(name))
        work.hand_in()
        file.write_bytes((small.root / "submitted" / name / small.name / file.name).read_bytes())
        promised[name] = fresh_score(file)
        if name == "markdown":  # Outside a kit too.
            assert fresh_score(file.rename(tmp_path / file.name)) == 4
    small.run("grade")
    assert promised == {name: small.auto_scores(name)["test_widest"] for name in MISHAPS}
    assert promised == {name: score for name, (score, _) in MISHAPS.items()}


def test_it_scores_the_open_file_or_cannot_tell(copy, monkeypatch):
    shell = SimpleNamespace(starting_dir=str(copy.parent), user_ns={})
    blank, clock = copy.read_bytes(), count(1_900_000_000)

    def found(kernel_began_in):
        monkeypatch.setenv("JPY_SESSION_NAME", str(kernel_began_in))
        try:
            return find_saved_file(copy.name, shell).path
        except NoSavedFile as reason:
            assert "cannot tell" in str(reason) and mine.name in str(reason)

    def save(file, **answers):
        file.write_bytes(blank)
        edit(file, **answers)
        os.utime(file, (now := next(clock), now))

    mine = copy.rename(copy.with_name("mine [1].ipynb"))
    assert found(copy) == mine
    save(copy)  # The start page makes a blank copy under the old name.
    assert found(copy) is None
    save(mine, widest=BY_LOOPS)
    save(copy)
    assert (found(copy), found(mine)) == (None, mine)

    save(copy, widest=POOLED)  # An earlier draft, left behind by Save As.
    save(mine, widest=BY_LOOPS)
    assert (found(copy), found(mine), found("")) == (None, mine, None)

    mine = mine.rename(copy.parents[2] / "moved.ipynb")
    save(copy)
    assert (found(copy), found(mine)) == (None, mine)
    handout = copy.parents[2] / HANDOUT
    handout.write_text(handout.read_text().replace('"edition": "', '"edition": "new'))
    assert find_saved_file(copy.name, shell).awaits_correction


def test_work_grades_the_same_with_the_cell_and_without(small):
    small.work("sample-with").hand_in()
    without = small.work("sample-without")
    assert without.cells.pop()["id"] == "sum_up"
    without.hand_in()
    small.run("grade")
    rows = small.rows()
    assert [(row["score"], row["notes"]) for row in rows.values()] == [("7", "")] * 2
    assert "sum_up" not in small.feedback("sample-with")
    closing = nbformat.read(small.autograded("sample-with"), as_version=4).cells[-1]
    assert "sum_up" in closing.source and closing.outputs == []
