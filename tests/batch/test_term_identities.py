"""The term's totals where it is unclear whose work is whose, or whether any is to come."""

import shutil
from dataclasses import replace
from datetime import datetime

import pytest

from tests.support.courses import assert_refused, run_course
from tests.support.large_class import hand_in
from tests.support.lms import Handed, participant_id, write_download, write_gradebook, write_zip
from tests.support.small_course import NAME, files_of, fix_the_test, write_small_course
from tests.support.term import totals

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    fix_the_test(course := write_small_course(tmp_path_factory.mktemp("term") / "course"))
    assert course.run("release").exit_code == 0
    return course


@pytest.fixture
def course(released, tmp_path):
    return released.copy_to(tmp_path / "course")


def standings(course, *options, exit_code=0):
    rows = totals(course.root, *options, exit_code=exit_code)
    return {student: (row["status"], row["total"]) for student, row in rows.items()}


def sheet(course, text):
    (file := course.root / "roster.csv").write_text(text)
    return str(file)


def test_a_student_with_a_new_id_does_not_get_a_final_0(course):
    hand_in(course, "old", why="")
    course.run("grade", "--roster", sheet(course, "id,name\nold,Sample One\n"))
    renamed = sheet(course, "id,name\nnew,Sample One\n")
    assert standings(course, "--roster", renamed)["new"] == ("provisional", "")
    course.run("settle", "old", "--cause", "identity")  # They are two people after all.
    assert standings(course) == {"old": ("left", "70"), "new": ("final", "0")}


def test_a_later_roster_gives_work_its_owner(course, tmp_path):
    work = [Handed(student, files_of(course, why="")) for student in ("early", "joiner")]
    download = write_download("canvas", tmp_path / "download.zip", work)
    roster = write_gradebook("canvas", tmp_path / "roster.csv", ["early", "idle"])
    course.run("grade", str(download), "--roster", str(roster))
    write_gradebook("canvas", roster, ["early", "idle", "joiner"])
    rows = totals(course.root, "--roster", str(roster), exit_code=1)
    assert rows["joiner"]["notes"] == f"{NAME} awaits grading."
    assert rows["idle"]["status"] == "final"


def test_a_make_up_that_nobody_hands_in(course):
    shutil.copytree(course.root / "assignments" / NAME, course.root / "assignments/again")
    table = f'[assignments.again]\nstands_for = "{NAME}"\nstudents = ["ill", "away"]\n'
    (settings := course.root / "course.toml").write_text(f'{table}excused = ["away"]\n')
    (make_up := replace(course, name="again")).run("release")
    hand_in(course, "well", why="")
    course.run("grade", "--roster", sheet(course, "id\nwell\nill\naway\n"))
    rows = totals(course.root)
    assert rows["ill"]["notes"].startswith(f"{NAME} awaits grading in again.")
    assert rows["away"]["status"] == "final"
    assert_refused(make_up.run("grade"), "no_work = true under [assignments.again]")
    settings.write_text(f"{table}no_work = true\n")
    assert standings(course)["ill"] == ("final", "0")
    assert make_up.run("grade").exit_code == 0
    assert make_up.rows()["ill"]["status"] == "missing"
    settings.write_text(f"{table}no_work = true\n[term.weights]\n{NAME} = 1\nagain = 2\n")
    assert_refused(run_course(course.root, "grades"), "term.weights.again: A make-up counts as")


def test_work_that_was_marked_blind_gets_its_students_extension(course, tmp_path):
    (course.root / "course.toml").write_text(
        'time_zone = "UTC"\n[late]\nshare_per_day = "10%"\n[term.extensions]\nslow = "2 days"\n'
        f'[assignments.{NAME}]\ndue = "2021-02-03"\n'
    )
    hand_in(course, "mailed", why="")
    course.run("grade", "--roster", sheet(course, "email\nslow@example.org\nmailed@example.org"))
    course.run("settle", "mailed")
    slow, mailed, files = participant_id("slow"), participant_id("mailed"), files_of(course, why="")
    entries = {f"Participant_{slow}_assignsubmission_file/{n}": text for n, text in files.items()}
    blind = sheet(
        course,
        "Identifier,Status,Grade,Maximum Grade,Last modified (submission),Last modified (grade)\n"
        f'Participant {slow},Submitted - 2 days late,,10,"Friday, 5 February 2021, 9:00 AM",-\n'
        f"Participant {mailed},No submission,,10,-,-\n",
    )
    course.run("grade", str(write_zip(tmp_path / "blind.zip", entries)), "--roster", blind)
    assert "an extension may be this student's" in course.rows()[f"participant-{slow}"]["notes"]

    work = [Handed("slow", files, datetime(2021, 2, 5, 9), late=True)]
    named = write_gradebook("moodle", tmp_path / "named.csv", ["slow", "mailed"], work)
    course.run("grade", "--roster", str(named))
    assert "slow" not in course.rows()
    shutil.copytree(course.root / "assignments" / NAME, course.root / "assignments/later")
    (later := replace(course, name="later")).run("release")
    hand_in(later, "slow", why="")
    later.run("grade")
    assert set(later.rows()) == {"slow", "mailed"}
    assert standings(course) == {"slow": ("final", "70"), "mailed": ("final", "35")}
