"""What holds for each folder in assignments/, beyond what its release proves."""

import json
import os
import shutil

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.authoring.samples import answer_to, as_answer
from autograder.checks import Choice, Exercise, Model
from autograder.checks.cases import draw_check
from autograder.checks.closing.fresh_start import run_from_a_fresh_start
from autograder.checks.closing.saved_file import SavedFile
from autograder.checks.codec import snapshot
from autograder.checks.compare import difference
from autograder.checks.transformers import result_of
from autograder.grading.declared_tests import DeclaredTests
from autograder.homework.declarations import load_exercises
from autograder.homework.notebook_solutions import NotebookSolutions, code_cells
from tests.support.courses import ROOT

HOMEWORK = {
    folder.name: load_exercises(folder) for folder in sorted((ROOT / "assignments").glob("hw*"))
}
EXERCISES = [
    pytest.param(name, exercise, id=f"{name}-{exercise.name}")
    for name, exercises in HOMEWORK.items()
    for exercise in exercises
]
FUNCTIONS = [each for each in EXERCISES if isinstance(each.values[1], Exercise)]


@pytest.mark.parametrize("name", HOMEWORK)
def test_it_meets_the_syllabus(graders, name):
    assignment, exercises = graders(name).assignment, HOMEWORK[name]
    assert 6 <= len(exercises) <= 10
    assert sum(e.points for e in exercises if not e.in_library) >= assignment.max_score / 2
    assert all(len(e.mistakes) >= 2 and e.hints for e in exercises)
    assert all(e.other_solutions or isinstance(e, Choice) for e in exercises)
    assert all((ROOT / "lectures" / f"{e.lesson}.ipynb").is_file() for e in exercises)
    (written,) = (c for c in assignment.notebooks[0].cells if c.role == "answer" and c.points)
    assert "point" in written.solution and "point" not in written.released, "a marking guide"
    source = nbformat.read(ROOT / "assignments" / name / f"{name}.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in source.cells)


@pytest.mark.parametrize("name", HOMEWORK)
def test_the_blank_runs_without_an_error(graders, name):
    grader = graders(name)
    blank = grader.folder.work("sample")
    blank.files = {blank.file_name: blank.blank}
    cells = grader.cells(blank)
    assert not any(cell.run.error or (cell.verdict and cell.verdict.attempted) for cell in cells)


@pytest.mark.parametrize("name", HOMEWORK)
@pytest.mark.slow
def test_the_solution_runs_in_a_kernel_with_its_checks_passed(graders, name):
    work = graders(name).folder.work("sample")
    notebook = nbformat.reads(work.text(), as_version=4)
    assert notebook.cells.pop().id == "sum_up"  # It would run the whole notebook again.
    NotebookClient(
        notebook, resources={"metadata": {"path": work.folder.parents[2] / "release" / name}}
    ).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    told_at_once = [e for e in HOMEWORK[name] if not isinstance(e, Choice | Model)]
    assert str(outputs).count("Passed.") == len(told_at_once)
    assert "This cell waits" not in str(outputs)


@pytest.mark.slow
@pytest.mark.parametrize("name", HOMEWORK)
def test_the_closing_cell_finds_the_saved_solution_right(graders, name, tmp_path):
    work = graders(name).folder.work("sample")
    shutil.copytree(work.folder.parents[2] / "release" / name, tmp_path, dirs_exist_ok=True)
    file = tmp_path / f"{name}.ipynb"
    file.write_text(work.text(), encoding="utf-8")
    verdicts = run_from_a_fresh_start(SavedFile(file, json.loads(work.text()))).verdicts
    assert [v.passed for v in verdicts] == [True] * len(HOMEWORK[name])


@pytest.mark.slow
@pytest.mark.parametrize(("name", "exercise"), EXERCISES)
def test_each_mistake_costs_only_its_own_exercise(graders, name, exercise, monkeypatch):
    # With no relief for a shared helper, which could only hide a second loss, and no explaining.
    monkeypatch.setattr(DeclaredTests, "_examine_failures", lambda *_: None)
    monkeypatch.setattr(DeclaredTests, "_examples", lambda *_: ())
    for mistake in exercise.mistakes:
        failed = graders(name).failures(**{exercise.name: answer_to(exercise, mistake.function)})
        assert list(failed) == [exercise.name], mistake.name


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("name", "exercise"), FUNCTIONS)
def test_no_secret_draws_an_input_on_which_right_answers_disagree(name, exercise):
    refusals = {edge.title for edge in exercise.edge_cases if edge.raises}
    for secret in range(int(os.environ.get("COURSE_SECRETS", 12))):
        check = draw_check(exercise, f"secret {secret}", with_mistakes=False)
        for case in (case for g in check.groups if g.title not in refusals for case in g.cases):
            arguments = snapshot(case.arguments)
            for other in exercise.other_solutions:
                got = result_of(other, arguments)
                assert difference(exercise.compare, case.expected, got) is None


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("name", "exercise"), FUNCTIONS)
def test_other_right_answers_pass_as_samples(name, exercise):
    folder = ROOT / "assignments" / name
    notebooks = NotebookSolutions(folder, code_cells(folder))
    case = draw_check(exercise, sizes=(6,), with_mistakes=False).groups[0].cases[0]
    for other in exercise.other_solutions:
        sample = notebooks.define(exercise.name, as_answer(other, exercise.name))
        got = result_of(sample, case.arguments)
        assert difference(exercise.compare, case.expected, got) is None
