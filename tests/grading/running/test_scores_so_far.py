"""Marks that were earned outlast a later mishap."""

from dataclasses import replace

from autograder.sandbox.limits import Limits
from tests.grading.running.in_memory import answer, doubts, grade, homework, plain_test, scores


def test_a_number_that_is_no_score_costs_only_its_test(launcher):
    result = grade(homework(a=[plain_test("t1", "31337"), plain_test("t2", "pass")]), launcher)
    assert scores(result) == [0, 1]
    assert "t1 ends in 31337" in doubts(result)["test-score"] and "31337" not in str(result.repairs)


def test_running_out_of_time_keeps_the_marks_so_far(launcher):
    wait, passes = answer("wait", "import time; time.sleep(1)"), plain_test("t1", "pass")
    limits = Limits(submission_seconds=0.7)
    assignment = homework(a=[passes, wait, plain_test("t2", "pass")], b=[plain_test("t3", "1")])
    result = grade(replace(assignment, limits=limits), launcher)
    assert scores(result) == [1, 0, 0] and "submission_seconds" in doubts(result)["stopped"]
    result = grade(replace(homework(a=[passes, wait]), limits=limits), launcher, last=["pass"])
    assert (scores(result), doubts(result)) == ([1], {})


def crash_if(mark):
    """The sandbox lets it see whether a file exists."""
    return f"import os\nif os.path.exists({str(mark)!r}): os._exit(1)"


def test_a_crash_counts_only_if_it_happens_again(launcher, tmp_path, monkeypatch):
    mark, launch, launched = tmp_path / "mark", launcher.launch, []

    def launch_and_mark(scratch):
        launched.append(scratch)
        if len(launched) in marked:
            mark.touch()
        else:
            mark.unlink(missing_ok=True)
        return launch(scratch)

    monkeypatch.setattr(launcher, "launch", launch_and_mark)
    cells = [answer("a", crash_if(mark) + "\nn = int(1)"), plain_test("t", "assert n")]
    marked = {1}
    result = grade(homework(a=cells), launcher)
    assert (scores(result), result.repairs, len(launched)) == ([1], [], 2)

    # A cell that had passed fails in the replay, which is no doing of the student's.
    launched.clear()
    marked = range(2, 10)
    result = grade(homework(a=[cells[0], answer("b", "os._exit(1)"), cells[1]]), launcher)
    assert scores(result) == [0] and "ran it again" in doubts(result)["stopped"]
