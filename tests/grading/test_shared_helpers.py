"""A slip in the student's own helper costs once, and nothing else earns points by that rule."""

from contextlib import closing

import pytest

from autograder.checks import Exercise, Numbers
from autograder.checks.cases import draw_check
from autograder.checks.running.master import Master, MasterCell
from autograder.checks.running.student_cells import StudentCell
from autograder.grading.assignment import Assignment, Declared
from autograder.grading.handed_in.find_notebooks import Found
from autograder.grading.submission import grade_notebooks
from autograder.homework.launcher import start_launcher
from autograder.sandbox.limits import Limits

LIMITS = Limits(call_seconds=2)
RIGHT = "def square(x):\n    return x ** 2\n"
SLIP = RIGHT.replace("**", "*")
TOTAL = "def total(xs):\n    return sum(square(x) for x in xs)"
LARGEST = "def largest(xs):\n    return max(square(x) for x in xs)"


def total(xs):
    return sum(x**2 for x in xs)


def largest(xs):
    return max(x**2 for x in xs)


def numbers(rng, size):
    return (rng.normal(0, 3, size + 1).tolist(),)


def homework():
    cells, declared = [], {}
    for function in (total, largest):
        name, exercise = function.__name__, Exercise(function, numbers, Numbers(), points=2)
        declared[name] = Declared(exercise, draw_check(exercise), draw_check(exercise, "secret"))
        check, test = f"check({name!r})", f"test_{name}"
        cells.append(MasterCell("answer", "code", "...", "...", name, name))
        cells.append(MasterCell("test", "code", check, check, test, test, 2, exercise=name))
    return Assignment("hw", [Master("hw", cells)], LIMITS, declared=declared)


@pytest.fixture(scope="module")
def grade():
    assignment = homework()

    def grade(**answers):
        cells = [
            StudentCell(c.kind, answers.get(c.id, c.released), c.id, c.grade_id)
            for c in assignment.cells
        ]
        result = grade_notebooks({"hw": Found("hw", cells)}, {}, assignment, launcher, [])
        return [cell.verdict for cell in result.notebooks[0].cells if cell.verdict], result

    with closing(start_launcher(assignment, [], True)) as launcher:
        yield grade


def test_the_first_exercise_pays_and_is_told_the_line(grade):
    (first, second), result = grade(total=SLIP + TOTAL, largest=LARGEST)
    assert (first.score, second.score, result.doubts, result.repairs) == (0, 2, [], [])
    assert "square, line 2: return x * 2" in first.as_text()
    assert "charged once, in `total`" in second.as_text()


def test_a_second_slip_is_not_forgiven(grade):
    verdicts, result = grade(total=SLIP + TOTAL, largest=LARGEST.replace("max", "min"))
    assert [verdict.score for verdict in verdicts] == [0, 0]
    assert not result.doubts


def test_nor_is_an_answer_that_fits_only_the_visible_inputs(grade):
    firsts = [
        case.arguments[0][0] for case in homework().declared["largest"].visible.groups[0].cases
    ]
    verdicts, _ = grade(total=SLIP + TOTAL, largest=f"{LARGEST} if xs[0] in {firsts} else 0")
    assert [verdict.score for verdict in verdicts] == [0, 0]


def test_a_helper_past_mending_is_shown_to_a_person(grade):
    helper = "def square(x):\n    return [len(str(x))].pop()\n"
    verdicts, result = grade(total=helper + TOTAL, largest=LARGEST)
    assert [verdict.score for verdict in verdicts] == [0, 0]
    (doubt,) = result.doubts
    assert doubt.cause == "shared-helper" and "total and largest lost marks" in doubt.text


def test_two_slips_beside_a_right_helper_bother_nobody(grade):
    verdicts, result = grade(
        total=RIGHT + TOTAL.replace("sum", "max"), largest=LARGEST.replace("max", "min")
    )
    assert [verdict.score for verdict in verdicts] == [0, 0]
    assert not result.doubts


def test_an_explanation_comes_from_a_worker_that_saw_no_hidden_input(grade):
    keeps = "seen = []\ndef total(xs):\n    seen.append(xs[0])\n    return sum(x * x for x in xs)"
    tells = "def largest(xs):\n    last = seen[-3:]\n    return last[99]"
    (_, second), _ = grade(total=keeps, largest=tells)
    assert "last is a list of 0" in second.as_text()
