"""What refuses a release, what is only listed, and what verifying leaves alone."""

import shutil

import pytest

from autograder.authoring import proof
from tests.support.courses import assert_refused, run_course
from tests.support.plain_course import graded_cell, solution, write_notebook

FAULTS = """
@TOLL.mistake("Ties pay nothing.")
def ties_pay(heights, limit):
    return sum(1 + h - limit for h in heights if h >= limit)

@TOLL.mistake("A second word on the fee.")
def twin(heights, limit):
    return no_fee(heights, limit)

@TOLL.mistake("It crashes.")
def crashes(heights, limit):
    return heights[99]

@TOLL.also_right
def rounded(heights, limit):
    return round(toll(heights, limit), 1)

@TOLL.also_right
def by_a_banned_call(heights, limit):
    import statistics
    return statistics.fmean([toll(heights, limit)])
"""


def files_in(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and "lock" not in file.name)
    return {file: file.read_bytes() for file in files}


def test_verify_lists_every_fault_and_release_refuses(homework):
    homework.write("return 0", more_cells=[graded_cell("test_free", "assert True", "test", 1)])
    homework.declare("points=2", "points=2, banned=['statistics']", more=FAULTS)
    run = homework.run("verify")
    assert run.exit_code == 1 and "Mutants" not in run.stdout
    for fault in (
        "Your own solution gets 0 of 2 in test_toll",
        "A blank notebook gets 1 of 1 in test_free",
        "ties_pay of toll is not caught",
        "twin of toll gets the advice of no_fee",
        "crashes of toll is caught but not named",
        "rounded, declared right, fails",
        "may not call `statistics.fmean`",
    ):
        assert fault in run.stdout
    assert_refused(homework.run("release"), "Your own solution", "lists 6 more")
    assert not (homework.root / "release").exists()


@pytest.mark.parametrize(
    ("generator", "words"),
    [("np.random.default_rng()", "from run to run"), ("np.random.default_rng(size)", "released")],
)
def test_inputs_must_come_from_the_given_generator(homework, generator, words):
    homework.declare("rng.uniform", f"{generator}.uniform")
    assert_refused(homework.run("release"), words)


def test_an_unchanged_proof_is_skipped_and_a_changed_one_keeps_the_last_release(
    homework, monkeypatch
):
    assert homework.run("release").exit_code == 0
    with monkeypatch.context() as patch:
        patch.setattr(proof, "start_launcher", None)
        assert homework.run("release").exit_code == 0
    before = files_in(homework.root / "release")
    homework.declare("1 + height", "2 + height")
    assert_refused(homework.run("release"), "Your own solution")
    assert files_in(homework.root / "release") == before


def test_verifying_all_goes_past_a_broken_homework_and_writes_nothing(homework, monkeypatch):
    monkeypatch.setattr(proof, "why_no_sandbox", lambda: "confinement needs Linux")
    broken = shutil.copytree(homework.folder, homework.folder.with_name("broken"))
    (broken / "declared_checks.py").write_text("EXERCISES = [")
    (homework.root / "lectures").mkdir()
    homework.declare("points=2", "points=2, lesson='labs/09_tolls'")
    before = files_in(homework.root)
    run = run_course(homework.root, "verify", "--no-mutations")
    assert run.exit_code == 1
    assert "broken fails" in run.stdout and "SyntaxError" in run.stdout
    assert "tolls can be released" in run.stdout and "no lectures/labs/09_tolls.ipynb" in run.stdout
    assert files_in(homework.root) == before, "not even a secret"


def test_a_misspelt_name_is_refused_before_anything_runs(homework):
    assert_refused(homework.run("verify", "tols"), "no homework named 'tols'")


def test_a_plain_course_is_released_with_its_faults_listed(plain_course):
    shutil.rmtree(plain_course.root / "master/sheet")
    cells = [
        graded_cell("double", solution("double(x)", "3 * x"), "answer"),
        graded_cell("test_double", "assert double(1) == 2", "test", 1),
        graded_cell("test_exists", "assert callable(double)", "test", 1),
    ]
    write_notebook(plain_course.root / "master/sheet/extra.ipynb", cells)
    run = plain_course.run("release")
    assert run.exit_code == 0
    assert "gets 0 of 1 in test_double. It ended with AssertionError" in run.stdout
    assert "A blank notebook gets 1 of 1 in test_exists" in run.stdout


@pytest.mark.parametrize("result", ["object()", "[1, {'model': np.random.default_rng(0)}]"])
def test_a_result_that_cannot_be_compared_is_refused(homework, result):
    homework.declare("return sum(1 + height", f"return {result} or sum(1 + height")
    assert_refused(homework.run("release"), "toll", "an object of type", "no check can compare")


def test_inputs_that_fail_only_at_the_examples_sizes_stop_no_release(homework):
    """No score rests on those, and version 0.1.0's hw3_mds has such inputs."""
    edge = "EdgeCase('few', lambda rng, size: inputs(rng, {1: 1, 2: 2, 3: 3, 6: 6}[size]))"
    homework.declare("points=2", f"points=2, edge_cases=[{edge}]")
    assert homework.run("release").exit_code == 0


def test_a_notebook_past_the_graders_own_limit_is_refused_by_its_exercise(homework):
    homework.set_limits(notebook_text_mb=1)
    homework.declare("3 + 2 * size", "9000")
    assert_refused(homework.run("release"), "notebook_text_mb", "the exercise toll")
