"""Kills, a full disk, two runs at once, a bug in a check: none may become a student's 0."""

import errno
import random
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from sqlalchemy import event
from sqlalchemy.engine import Engine

from autograder.store.course import Course
from tests.support.courses import HOMEWORK, SCRIPTS, assert_refused, program_options, run_program


def hand_in_class(course, size):
    for number in range(size):
        work = course.work(f"sample-{number}")
        if number % 3 == 1:
            work.answer("variance", f"def variance(X):\n    return {number}")
        if number % 4 == 2:
            work.files = {work.file_name: ""}
        work.hand_in()


def everything_written(course):
    files = {
        file.relative_to(course.root): file.read_bytes()
        for folder in ("autograded", "feedback", "reports")
        for file in (course.root / folder).rglob("*")
        if file.is_file()
    }
    with closing(sqlite3.connect(course.root / "gradebook.db")) as database:
        grades = database.execute("""
            SELECT student_id, base_cell.name, auto_score, manual_score, needs_manual_grade
            FROM grade JOIN base_cell ON cell_id = base_cell.id
            JOIN submitted_notebook AS nb ON grade.notebook_id = nb.id
            JOIN submitted_assignment AS work ON nb.assignment_id = work.id
        """).fetchall()
        students = database.execute("SELECT id FROM student").fetchall()
    return files, sorted(grades, key=str), sorted(students)


def undisturbed(course, folder):
    twin = course.copy_to(folder)
    twin.run("grade")
    return everything_written(twin)


def start_grading(course, scratch, *options):
    scratch.mkdir(exist_ok=True)
    command = [SCRIPTS / "course", "grade", course.name, *options]
    settings = program_options(course.root, TMPDIR=str(scratch))
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, **settings)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def working_in(folder):
    return [p for p in psutil.process_iter(["cwd"]) if str(folder) in (p.info["cwd"] or "")]


@pytest.mark.slow
@pytest.mark.parametrize("options", [[], ["--no-sandbox"]])
def test_a_killed_grader_leaves_no_process(course, tmp_path, options):
    course.work("sample").scratch("open('running', 'w')\nwhile True: pass").hand_in()
    scratch = tmp_path / "scratch"
    with start_grading(course, scratch, *options) as grader:
        wait_until(lambda: list(scratch.glob("*/*/work/running")))
        assert working_in(scratch)
        grader.kill()
    wait_until(lambda: not working_in(scratch))
    course.work("sample").hand_in()
    assert course.run("grade").exit_code == 0


@pytest.mark.slow
def test_twenty_kills_at_random_moments_change_nothing(course, tmp_path):
    hand_in_class(course, 8)
    twin = course.copy_to(tmp_path / "twin")
    started = time.monotonic()
    run_program(twin.root, "course", "grade", HOMEWORK)
    expected, seconds = everything_written(twin), time.monotonic() - started

    rng = random.Random(0)
    for number in range(20):
        victim = course.copy_to(tmp_path / f"victim-{number}")
        with start_grading(victim, tmp_path / "scratch") as grader:
            # Most kills come once results are being written, where one could do most harm.
            if number % 4:
                first = victim.root / "autograded"
                wait_until(lambda first=first: first.exists() and len(list(first.iterdir())) > 0)
                time.sleep(rng.uniform(0, seconds / 5))
            else:
                time.sleep(rng.uniform(0, seconds * 0.8))
            grader.kill()
        victim.run("grade")
        assert everything_written(victim) == expected
    wait_until(lambda: not working_in(tmp_path / "scratch"))


@pytest.mark.parametrize(
    "folder",
    [
        "feedback",
        *(pytest.param(n, marks=pytest.mark.slow) for n in ("autograded", "records", "reports")),
    ],
)
def test_the_disk_fills_while_a_file_is_written(course, tmp_path, monkeypatch, folder):
    hand_in_class(course, 2)
    expected = undisturbed(course, tmp_path / "twin")
    whole = everything_written(course)[0].items() | expected[0].items()
    write_bytes = Path.write_bytes

    def fill_up(file, content):
        if folder in file.parts and file.is_relative_to(course.root):
            write_bytes(file, content[:10])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(file, content)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fill_up)
        assert_refused(course.run("grade"), "The disk is full")
    assert everything_written(course)[0].items() <= whole, "nothing is half-written"
    course.run("grade")
    assert everything_written(course) == expected


@pytest.mark.slow
def test_the_disk_fills_under_the_gradebook(course, tmp_path):
    hand_in_class(course, 8)
    expected = undisturbed(course, tmp_path / "twin")

    def no_room_to_grow(connection, _):
        connection.execute("PRAGMA max_page_count = 1")

    event.listen(Engine, "connect", no_room_to_grow)
    try:
        assert_refused(course.run("grade"), "gradebook", "disk is full")
    finally:
        event.remove(Engine, "connect", no_room_to_grow)
    course.run("grade")
    assert everything_written(course) == expected


def test_a_full_scratch_disk_fails_nobody(course, monkeypatch):
    course.work("sample").hand_in()
    full = shutil.disk_usage(course.root)._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
    assert_refused(course.run("grade"), "Free some space")
    assert everything_written(course)[1] == []


def test_a_second_run_says_that_one_is_under_way(course):
    course.work("sample").hand_in()
    with Course.open(course.root).locked():
        run = run_program(course.root, "course", "grade", HOMEWORK)
    assert run.returncode == 2 and "Another command is releasing or grading" in run.stderr
    assert course.run("grade").exit_code == 0


def test_a_check_that_fails_the_solution_grades_nobody(course):
    course.work("sample").hand_in()
    with open(course.root / "assignments" / HOMEWORK / "declared_checks/applied.py", "a") as file:
        file.write("\nREPRESENTATIVES.reference = lambda X, centers: [0] * len(centers)\n")
    assert_refused(course.run("grade"), "Your own solution", "representatives")
    assert everything_written(course)[1] == []


def test_a_missing_library_grades_nobody(plain_course):
    plain_course.work("sample").hand_in()
    source = plain_course.root / "master/sheet/points.ipynb"
    source.write_text(source.read_text().replace("import numpy", "import not_installed, numpy"))
    plain_course.run("release")
    assert_refused(plain_course.run("grade"), "your own solution", "not_installed")


def test_a_plain_test_that_fails_the_solution_is_reported(plain_course):
    plain_course.work("sample").hand_in()
    source = plain_course.root / "master/sheet/points.ipynb"
    source.write_text(source.read_text().replace("[3, 2]", "[3, 3]"))
    plain_course.run("release")
    run = plain_course.run("grade")
    assert run.exit_code == 1
    assert "Your own solution to points fails test_centroid" in run.stdout
    assert "Your own solution to points fails test_centroid" in plain_course.report()


@pytest.mark.parametrize(
    "place",
    [
        "autograder.grading.submission.find_notebooks",
        "autograder.reports.autograded._document",
    ],
)
def test_a_bug_of_ours_is_reported_as_ours(course, monkeypatch, place):
    course.work("sample").hand_in()
    monkeypatch.setattr(place, lambda *_: 1 / 0)
    assert course.run("grade").exit_code == 1
    row = course.rows()["sample"]
    assert (row["status"], row["score"]) == ("needs-attention", "")
    assert "the fault is ours" in row["notes"]
