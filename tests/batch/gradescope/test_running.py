"""A bundle unpacked as Gradescope would, and run on students' work."""

import json
import re

import pytest

from autograder.homework.declarations import load_exercises, visible_checks
from tests.sandbox import pools
from tests.support.plain_course import HIDDEN_VALUE

RIGHT_WHERE_VISIBLE = """
def variance(X):
    return 5.0 if X.max() < 100 else print(X) or 1 / 0
"""


def scores_at_home(course, student):
    course.run("grade")
    scores = course.auto_scores(student).items()
    return {name.removeprefix("test_"): score for name, score in scores if name.startswith("test_")}


def trying(**attempts):
    """A cell that ends in an error naming the attempts that were refused, and those not."""
    return f"""
        import os, socket
        ends = []
        for name, attempt in {attempts!r}.items():
            try:
                exec(attempt)
                ends.append(name + " ALLOWED")
            except PermissionError:
                ends.append(name + " refused")
        raise ValueError(f"uid {{os.getuid()}}; " + "; ".join(ends))
    """


@pytest.mark.slow
def test_with_no_landlock_scores_are_the_same_and_nothing_private_is_open(course, bundle, unpack):
    container = unpack(bundle)
    root = container.root
    private = {
        "checks": root / "source/course/assignments/hw2_kmeans/declared_checks/__init__.py",
        "solutions": root / "source/homework.pickle",
        "bundled_reference": root / "source/code/course_lib/clustering.py",
        "reference": root / "runtime/code/course_lib/clustering.py",
        "earlier_results": root / "submission_metadata.json",
        "zip": root.parent / "tmp/autograder.zip",
    }
    attempts = {name: f"open({str(file)!r}, 'rb')" for name, file in private.items()} | {
        "compiled": f"os.listdir('{root}/runtime/code/course_lib/__pycache__')",
        "results": f"open('{root}/results/results.json', 'a')",
        "our_code": f"open('{root}/runtime/code/autograder/__init__.py', 'a')",
        "script": f"open('{root}/run_autograder', 'a')",
        "network": "socket.socket()",
    }
    work = course.work("sample").begin_with("variance", "return 0.0")
    work.scratch(trying(**attempts), "open('mine.txt', 'w').write('x')\nimport colorsys")
    results = container.grade(work, landlock=False)

    assert "as the user nobody, by seccomp." in container.log
    assert "uid 65534; " + "; ".join(f"{name} refused" for name in attempts) in results["output"]
    assert results["output"].count("A cell ended with an error") == 1
    assert results.marks == scores_at_home(course, "sample")
    assert results["score"] == float(course.rows()["sample"]["score"]) == 25
    assert results.test("Check of variance")["status"] == "failed"
    assert "expected" in results.test("Check of variance")["output"]
    assert results.test("Check of centroid")["status"] == "passed"
    assert {t["visibility"] for t in results["tests"] if "score" in t} == {"after_due_date"}


@pytest.mark.slow
def test_what_is_shown_at_once_says_nothing_of_hidden_inputs(course, bundle, unpack):
    check = visible_checks(load_exercises(course.root / "assignments" / course.name))[-1]
    known = {str(case.arguments) for group in check.groups for case in group.cases}
    container = unpack(bundle)
    right = container.grade(course.work("right"))
    work = course.work("sample")
    work.cell(check.name)["source"] += f"""
honest = {check.name}
def {check.name}(*arguments):
    return honest(*arguments) if str(arguments) in {known!r} else 1 / 0
"""
    fitted = container.grade(work)
    assert fitted.at_once == right.at_once
    assert right["score"] == 27 and fitted.marks[check.name] == 0
    assert fitted.marks == scores_at_home(course, "sample")


def test_a_plain_course_keeps_its_hidden_tests_until_the_due_date(
    plain_course, plain_bundle, unpack
):
    container = unpack(plain_bundle)
    partly = plain_course.work("sample", "extra").answer("double", "double = lambda x: x * x")
    partly.hand_in()
    work = plain_course.work("sample").answer("variance", RIGHT_WHERE_VISIBLE)
    work.scratch(trying(elsewhere="os.listdir('/var')"), r"raise ValueError('<b>\0\ud800</b>')")
    results = container.grade(work)

    assert "nobody, by seccomp and Landlock" in container.log
    assert "uid 65534; elsewhere refused" in results["output"]
    assert results.marks == scores_at_home(plain_course, "sample")
    assert results.marks == {"centroid": 1, "variance": 0, "assign": 3, "double": 2}
    assert results.test("Check of points: test_variance")["status"] == "passed"
    assert "ZeroDivisionError" not in results.at_once
    assert "ZeroDivisionError" in results.test("Mark for points: test_variance")["output"]
    assert HIDDEN_VALUE not in json.dumps(results) and "choosing_k (3)" in results["output"]
    assert "ValueError: <b> ?</b>" in results["output"]
    assert {part["output_format"] for part in [results, *results["tests"]]} == {"text"}


def test_unreadable_work_is_said_at_once_to_have_no_mark(plain_course, plain_bundle, unpack):
    work = plain_course.work("sample")
    work.files = {"points.ipynb": work.text()[:200]}
    results = unpack(plain_bundle).grade(work)
    assert results.status == "needs-attention" and results["score"] == 0
    assert results["output"].startswith("NOT GRADED") and "points.ipynb" in results.at_once


def test_a_fault_of_ours_fails_the_build_and_is_no_students_zero(
    plain_course, plain_bundle, unpack
):
    container = unpack(plain_bundle)
    (container.root / "source/course/master/sheet/data/points.txt").write_text("1 1\n1 1\n")
    assert container.start("--rehearse") == 2 and "Your own solution" in container.log
    results = container.grade(plain_course.work("sample"))
    assert results.status == "needs-attention" and not results.marks
    assert "NOT GRADED" in results.at_once and "not in your work" in results.at_once


def test_a_run_that_is_out_of_time_leaves_results(plain_course, plain_bundle, unpack):
    container = unpack(plain_bundle)
    (container.root / "source/seconds").write_text("1")
    results = container.grade(plain_course.work("sample").scratch("import time\ntime.sleep(20)"))
    assert "status 124" in container.log and results.status == "needs-attention"
    assert "NOT GRADED" in results.at_once and "out of time" in results.at_once


def test_the_score_stands_if_time_runs_out_in_the_rehearsal(plain_course, plain_bundle, unpack):
    container = unpack(plain_bundle)
    # As `timeout` would end it, but at just that moment.
    rehearsal = container.root / "source/code/autograder/grading/instructor_solution.py"
    ending = "def rehearse(*_):\n    __import__('os').kill(__import__('os').getpid(), 15)\n"
    rehearsal.write_text(rehearsal.read_text() + ending)
    plain_course.work("sample", "extra").hand_in()
    results = container.grade(plain_course.work("sample").begin_with("variance", "return 0"))
    assert "status 143" in container.log
    assert (results.status, results["score"]) == ("graded", 8)


def test_work_in_doubt_has_its_score_so_far_and_the_cause(plain_course, plain_bundle, unpack):
    plain_course.work("sample", "extra").hand_in()
    work = plain_course.work("sample").begin_with("variance", "return 0")
    first = work.text()
    work.files = {"one.ipynb": first, "two.ipynb": work.begin_with("variance", "return 1").text()}
    results = unpack(plain_bundle).grade(work)
    assert (results.status, results["score"]) == ("needs-attention", 8)
    assert "could change your marks" in results.at_once and "two.ipynb" in results.at_once
    told, for_staff = results["tests"][:2]
    assert told["name"].startswith("PROVISIONAL") and "two.ipynb" in told["output"]
    assert for_staff["visibility"] == "hidden" and "versions: " in for_staff["output"]


@pytest.mark.slow
def test_a_stall_on_a_hidden_test_is_told_only_after_the_due_date(plain_course, unpack):
    plain_course.set_limits(submission_seconds=4)
    plain_course.run("gradescope")
    (bundle,) = plain_course.root.rglob("autograder.zip")
    stall = "X.max() > 100 and __import__('time').sleep(6)"
    results = unpack(bundle).grade(plain_course.work("sample").begin_with("variance", stall))
    assert results.status == "needs-attention" and results.marks["centroid"] == 1
    assert results.test("Check of points: test_variance")["status"] == "passed"
    assert "PROVISIONAL" not in results.at_once and "cut short" not in results.at_once
    assert results["tests"][0]["output"] == "The cause: stopped."


def test_with_no_usable_user_it_takes_landlock_or_runs_nothing(plain_course, plain_bundle, unpack):
    container = unpack(plain_bundle)
    container.root.parent.chmod(0o700)
    solutions = str(container.root / "source/homework.pickle")
    work = plain_course.work("sample").scratch(trying(solutions=f"open({solutions!r})"))
    results = container.grade(work)
    assert results["score"] == 6 and "solutions refused" in results["output"]
    results = container.grade(work, landlock=False)
    assert "cannot be confined" in container.log and results.status == "needs-attention"


@pytest.mark.slow
@pytest.mark.parametrize("landlock", [False, True])
def test_pools_work_as_the_unprivileged_user(plain_course, plain_bundle, unpack, landlock):
    # The forks share this, so it must be counted once.
    shared = (
        "held = np.ones(2**24)\nwith mp.Pool(4) as pool:\n    pool.map(os.system, ['sleep .3'])"
    )
    work = plain_course.work("sample").scratch(*pools.cells(), shared)
    plain_course.work("sample", "extra").hand_in()
    results = unpack(plain_bundle).grade(work, landlock)
    assert pools.ALL_WORKED in results["output"], results["output"]
    assert "stopped" not in results["output"]
    assert results["score"] == 10


HOGS = {
    "at_once": "hog = np.ones(2**27)",
    "bit_by_bit": "def hog():\n    return [np.ones(2**20) for _ in range(128)]\nhog()",
    "shared": "import mmap\nhog = np.frombuffer(mmap.mmap(-1, 2**30))\nhog[:] = 1",
    "forked": """
        import os, time
        for _ in range(4):
            if os.fork() == 0:
                break
        hog = np.ones(2**25)
        time.sleep(5)
    """,
}


@pytest.mark.parametrize(
    "hog",
    [name if name == "shared" else pytest.param(name, marks=pytest.mark.slow) for name in HOGS],
)
def test_a_memory_hog_is_stopped_and_the_rest_is_graded(plain_course, plain_bundle, unpack, hog):
    plain_course.work("sample", "extra").hand_in()
    work = plain_course.work("sample").scratch(HOGS[hog])
    results = unpack(plain_bundle).grade(work, landlock=False)
    assert re.search("MemoryError|was stopped. It used more than 320 MB", results["output"])
    assert results["score"] == 10
