"""Answers that nbgrader would leave in a release, and text that only looks like a marker."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as text
from nbformat.v4 import new_notebook, new_raw_cell
from traitlets.config import Config

from autograder.files.errors import CannotRun
from autograder.homework.solution_markers import marking_faults
from autograder.publish.clean_lessons import require_unanswered
from autograder.publish.lessons.reading import find_lessons
from tests.support.courses import ROOT, assert_refused, run_course, run_program
from tests.support.plain_course import graded_cell, solution, write_notebook

MARKED = solution("double(x)", "2 * x")
ANSWER = graded_cell("double", MARKED, "answer")
MISSPELT = code("# begin solution\nlegs = 42\n# end solution")


def a_test(source):
    return graded_cell("test", source, "test", 1)


def faults_in(*cells, config=None):
    return list(marking_faults(Config(config or {}), {"hw": new_notebook(cells=list(cells))}, {}))


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (MISSPELT, "'begin solution', which nbgrader does not know"),
        (a_test("### BEGIN HIDDEN TEST\nassert 7\n### END HIDDEN TEST"), "'BEGIN HIDDEN TEST'"),
        (a_test("### BGIN HIDEN TESTS\nassert 7\n### END HIDDEN TESTS"), "'BGIN HIDEN TESTS'"),
        (a_test("assert 7\n### END HIDDEN TESTS"), "that nothing opens"),
        (a_test("assert 1\n# Start of hidden tests\nassert 7"), "'Start of hidden tests'"),
        (graded_cell("more", f"{MARKED}\nlegs = 42\n### END SOLUTION", "answer"), "nothing opens"),
        (text("Why?\n=== BEGIN MARKING SCHEME ===\nA point for each leg."), "MARKING SCHEME"),
        (text("<!-- SOLUTION_START -->\nForty-two."), "SOLUTION_START"),
        (new_raw_cell("# BEGIN QUESTION\nname: q1"), "otter-grader"),
        (code("legs = 7 * 6 # SOLUTION"), "otter-grader"),
        (code("# HIDDEN\nassert legs == 42"), "otter-grader"),
        (code("legs = 42", metadata={"tags": ["solution"]}), "the tag 'solution'"),
    ],
)
def test_a_half_marked_misspelt_or_foreign_answer_is_found(cell, cause):
    (fault,) = faults_in(ANSWER, cell)
    assert fault.startswith("Cell 2 of hw.ipynb") and cause in fault


def test_what_only_looks_like_one_may_go_out():
    cells = [
        code("# Begin solution\nanswer = ...\n# End solution"),
        text("## Solution\n\nA worked example.\n\n## 2nd solution\n\nEnd of solution."),
        a_test("# HIDDEN TESTS\n### BEGIN HIDDEN TESTS\nassert 7\n### END HIDDEN TESTS\nprint(1)"),
        graded_cell("whole", "legs = 42 # SOLUTION\n# end solution", "answer"),
        graded_cell("headed", f"# SOLUTION\n{MARKED}", "answer"),
    ]
    assert faults_in(*cells) == []


def test_a_courses_own_markers_are_the_ones_that_count():
    own = {"ClearSolutions": {"begin_solution_delimeter": ">>", "end_solution_delimeter": "<<"}}
    cell = graded_cell("own", "# >>\nlegs = 42\n# <<", "answer")
    assert faults_in(cell, config=own) == []
    cell.source += f"\n{MARKED}"
    assert "'BEGIN SOLUTION', which" in faults_in(cell, config=own)[0]


def test_a_homework_with_nothing_marked_goes_out_only_as_a_handout():
    assert "No cell is marked" in faults_in(code("legs = 42"))[0]
    assert faults_in(graded_cell("title", "Read this.", "locked"), code("legs = 42")) == []


def test_release_refuses_it(homework):
    homework.write(more_cells=[MISSPELT])
    assert_refused(homework.run("release"), "Cell 4 of tolls.ipynb", "'begin solution'")
    assert not (homework.root / "release").exists()


@pytest.mark.slow
def test_nbgraders_own_command_refuses_it_and_a_notebook_that_it_would_copy(homework):
    generate = (homework.root, "nbgrader", "generate_assignment", homework.name)
    write_notebook(homework.folder / "old [v1]/tolls.ipynb", [ANSWER])
    run = run_program(*generate)
    assert run.returncode and "old [v1]/tolls.ipynb. Move it" in run.stderr
    homework.write(more_cells=[MISSPELT])
    run = run_program(*generate)
    assert run.returncode and "'begin solution'" in run.stderr
    assert not list(homework.root.glob("release/*/*"))


def test_the_kit_refuses_it_in_a_release_made_without_our_preprocessor(plain_course, tmp_path):
    notebook = nbformat.read(file := plain_course.root / "master/sheet/extra.ipynb", 4)
    write_notebook(file, [*notebook.cells, MISSPELT])
    assert_refused(run_course(plain_course.root, "kit", str(tmp_path / "kit")), "'begin solution'")


@pytest.mark.parametrize(
    "answer",
    [
        "def legs(n):\n    return 6 * n",
        "def legs(n):\n    each = 6\n    raise NotImplementedError()",
        "def legs(n):\n    return 6 *",
        "legs = lambda n: 6 * n",
        "class legs:\n    def fit(self):\n        return self",
    ],
)
def test_an_answer_typed_into_a_lesson_is_refused_in_whichever_cell(answer):
    stub = code('def legs(n):\n    """Count."""\n    raise NotImplementedError()\n\ncheck("legs")')
    require_unanswered("ants", new_notebook(cells=[stub, code("def other():\n    return 1")]))
    for cells in ([code(f'{answer}\n\ncheck("legs")')], [code(answer), stub]):
        with pytest.raises(CannotRun, match=r"Cell 1 of ants .* exercise legs"):
            require_unanswered("ants", new_notebook(cells=cells))


def test_neither_the_kit_nor_the_site_takes_such_a_lesson(plain_course, tmp_path):
    assert find_lessons(ROOT), "our own lessons pass"
    answered = code('def legs(n):\n    return 6 * n\n\ncheck("legs")')
    write_notebook(plain_course.root / "lectures/01.ipynb", [text("# Ants"), answered])
    for command in ("kit", "site"):
        run = run_course(plain_course.root, command, str(tmp_path / command))
        assert_refused(run, "Cell 2 of lectures/01.ipynb", "legs")


@pytest.mark.parametrize(
    ("cell", "place"),
    [
        (a_test("assert 1\n### BEGIN HIDDEN TESTS\nassert 7"), "cell 4 ("),
        (code(f"legs = 0\n{MARKED}"), "cell 4 ('legs = 0')"),
        (graded_cell("owing", "assert 1", "test", -1), "cell 4 (owing)"),
    ],
)
def test_nbgraders_refusals_name_the_notebook_and_the_cell(homework, cell, place):
    homework.write(more_cells=[cell])
    assert_refused(homework.run("release"), place, "of tolls.ipynb")
