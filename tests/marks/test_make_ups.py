"""A homework for named students that stands for another, from the kit to the term's total."""

import csv
import shutil
from dataclasses import replace

import pytest

from tests.publish.kit.editing import write_kit
from tests.support.courses import assert_refused, run_course
from tests.support.lms import Handed, read_upload, write_download, write_gradebook
from tests.support.small_course import (
    NAME,
    POOLED,
    TITLE,
    files_of,
    fix_the_test,
    write_small_course,
)

MAKE_UP = "hw9_again"
SETTINGS = f'[assignments.{MAKE_UP}]\nstands_for = "{NAME}"\nstudents = ["ILL", "failed", "gone"]'
CLASS = ["absent", "failed", "gone", "ill", "well"]


def sheet(course, file):
    with open(course.root / "reports" / file, encoding="utf-8") as lines:
        return {row["student"]: row for row in csv.DictReader(lines)}


@pytest.fixture
def course(tmp_path):
    fix_the_test(course := write_small_course(tmp_path / "course"))
    shutil.copytree(course.root / "assignments" / NAME, course.root / "assignments" / MAKE_UP)
    (course.root / "course.toml").write_text(SETTINGS)
    return course


@pytest.mark.slow
def test_each_student_is_judged_on_the_homework_that_was_theirs(course, tmp_path):
    make_up = replace(course, name=MAKE_UP)
    course.run("release")
    assert "to ILL, failed" in make_up.run("release").stdout
    kit = write_kit(course, tmp_path / "kit")
    assert [folder.name for folder in (kit / "handouts/homework").iterdir()] == [NAME]

    roster = write_gradebook("canvas", tmp_path / "roster.csv", CLASS, title=TITLE)
    right, wrong = files_of(course, why=""), files_of(course, why="", widest=POOLED)
    for homework, work in (
        (course, {"well": right, "failed": wrong}),
        (make_up, {"ill": wrong, "failed": right, "well": wrong}),
    ):
        handed = [Handed(*attempt) for attempt in work.items()]
        download = write_download("canvas", tmp_path / f"{homework.name}.zip", handed)
        homework.run("grade", str(download), "--roster", str(roster))

    rows = course.rows()
    assert {s for s, row in rows.items() if row["excused"]} == {"failed", "gone", "ill"}
    assert f"{MAKE_UP} stands for it." in rows["ill"]["notes"]
    assert f"Your score for {MAKE_UP} counts in place" in course.feedback("failed")
    assert {student: row["status"] for student, row in make_up.rows().items()} == {
        "failed": "graded",
        "gone": "missing",
        "ill": "graded",
        "well": "needs-attention",
    }
    assert "students does not name this student" in make_up.rows()["well"]["notes"]
    assert make_up.run("settle", "well").exit_code == 0

    assert make_up.run("export", "--to", "canvas", "--column", TITLE).exit_code == 0
    assert read_upload("canvas", course.root / "reports" / MAKE_UP) == {"failed": 7, "ill": 3}
    exported = course.run("export", "--to", "canvas")
    assert exported.exit_code == 0 and f"--column {TITLE!r}" in exported.stdout
    assert read_upload("canvas", course.root / "reports" / NAME) == {"well": 7}
    assert run_course(course.root, "status").stdout.count("nothing: it is exported") == 2

    run_course(course.root, "grades")
    totals = {student: row[NAME] for student, row in sheet(course, "term/grades.csv").items()}
    assert totals == {"absent": "0", "failed": "7", "gone": "0", "ill": "3", "well": "7"}

    by_question = sheet(course, f"{MAKE_UP}/questions.csv")
    assert list(by_question["ill"].items())[2:] == [
        ("status", "graded"),
        ("widest (4)", "0"),
        ("test_middle (3)", "3"),
        ("why (3)", "0"),
        ("late_penalty", ""),
        ("score", "3"),
    ]
    assert set(list(by_question["gone"].values())[3:]) == {""}


def test_a_fault_in_the_settings_names_its_key(course):
    for lines, *words in (
        ('stands_for = "hw9_sprad"\nstudents = "a"', "stands_for", f"Did you mean {NAME}?"),
        (f'stands_for = "{MAKE_UP}"\nstudents = "a"', "stands_for", "itself a make-up"),
        (f'stands_for = "{NAME}"', "stands_for", "named students"),
        ("students = []", "students", "Name a student"),
        ('exam = "no"', "exam", "boolean"),
    ):
        (course.root / "course.toml").write_text(f"[assignments.{MAKE_UP}]\n{lines}")
        refusal = run_course(course.root, "release", MAKE_UP)
        assert_refused(refusal, f"assignments.{MAKE_UP}.{words[0]}:", words[1])
