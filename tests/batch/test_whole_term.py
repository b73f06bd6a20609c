"""A term of eight homeworks through Canvas, with each total worked out by hand."""

import json
import shutil
from datetime import datetime, timedelta

import pytest
from nbformat.v4 import new_markdown_cell

from tests.support.courses import CourseFolder, assert_refused, run_course, visible_text
from tests.support.desk import client, link_for, serving
from tests.support.lms import (
    LMSES,
    Handed,
    read_upload,
    user_id,
    write_download,
    write_gradebook,
)
from tests.support.plain_course import exercise, graded_cell, write_notebook
from tests.support.term import totals

pytestmark = pytest.mark.slow

WEEKS = range(1, 9)
SETTINGS = """time_zone = "UTC"
[late]
share_per_day = "10%"
cut_off_days = 3
[term]
slip_days = 3
drop_lowest = { "hw[1-7]" = 1 }
[term.weights]
"hw[1-7]" = 70
hw8 = "30%"
[term.extensions]
standing = "2 days"
"""
EXTRAS = {1: 'excused = ["joiner"]', 2: 'excused = ["joiner"]', 4: 'excused = ["ill"]'}
# Each week's score before any penalty, or that with the days late, or None for no work.
CLASS = {
    "steady": [10, 10, 6, 10, 4, 10, 10, 6],
    "joiner": [None, None, 10, 6, 10, 4, 10, 10],
    "leaver": [10, 6, 10, None, None, None, None, None],
    "ill": [6, 10, 10, None, 10, 0, 6, 10],
    "slipper": [(10, 2), 10, (4, 1), (10, 1), 10, 10, 10, (6, 1)],
    "standing": [(10, 2), (10, 3), 10, 10, 10, 10, 6, (10, 6)],
    "absent": [10, 10, 10, 10, None, 10, None, 10],
    "makeup": [10, 10, 10, 10, None, 4, 10, 10],
}
TOTALS = {
    "steady": 70 * 56 / 60 + 30 * 0.6,  # The 4 is dropped.
    "joiner": 70 * 36 / 40 + 30,
    "leaver": 70 * 26 / 60,
    "ill": 70 * 42 / 50 + 30,
    # The 4 is dropped. A day is worth 1.8 on hw8 and 7/6 on each 10, so one of those three is lost.
    "slipper": 70 * 59 / 60 + 30 * 0.6,
    # hw8 is four days past its extension, and so past the cut-off. All three days go to it.
    "standing": 70 * 59 / 60 + 30 * 0.9,
    "absent": 70 * 50 / 60 + 30,
    "makeup": 70 * 56 / 60 + 30,  # The make-up earned 6, and the 4 is dropped.
}


def due(week):
    return datetime(2021, 2, 1, 23, 59) + timedelta(weeks=week)


def write_homework(root, name, written=False):
    cells = [
        *exercise(f"{name}_twice", "x", "2 * x", "", f"assert {name}_twice(2) == 4", 6),
        *exercise(f"{name}_half", "x", "x / 2", "", f"assert {name}_half(2) == 1", 4),
        *[graded_cell("why", "Because.", "answer", 0.001, new_markdown_cell)] * written,
    ]
    write_notebook(root / "assignments" / name / f"{name}.ipynb", cells)
    return CourseFolder(root, name, notebook=name)


def files_earning(homework, score):
    work = homework.work("any")
    for function, earned in (("twice", score in (6, 10)), ("half", score in (4, 10))):
        if not earned:
            name = f"{homework.name}_{function}"
            work.answer(name, f"def {name}(x):\n    return None")
    return {work.file_name: work.text()}


def enrolled(week):
    return [
        s for s in CLASS if not (s == "joiner" and week < 3) and not (s == "leaver" and week > 3)
    ]


def grade_week(homework, week, results):
    assert homework.run("release").exit_code == 0
    work, folder = [], homework.root.parent
    for student, result in results.items():
        score, days = result if isinstance(result, tuple) else (result, 0)
        time = due(week) + timedelta(days=days, hours=-1)
        work.append(Handed(student, files_earning(homework, score), time, late=bool(days)))
    times = [
        {"user_id": user_id(w.student), "submitted_at": f"{w.time.isoformat()}Z"} for w in work
    ]
    (folder / "times.json").write_text(json.dumps(times))
    download = write_download("canvas", folder / "download.zip", work)
    roster = write_gradebook("canvas", folder / "roster.csv", enrolled(week))
    homework.run("grade", str(download), "--roster", str(roster), "--times", f"{folder}/times.json")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    root = tmp_path_factory.mktemp("term") / "course"
    assert run_course(root.parent, "init", root.name).exit_code == 0
    shutil.rmtree(root / "assignments")
    weeks = {week: write_homework(root, f"hw{week}") for week in WEEKS}
    make_up = write_homework(root, "again5")
    tables = (f'[assignments.hw{w}]\ndue = "{due(w)}"\n{EXTRAS.get(w, "")}\n' for w in WEEKS)
    (root / "course.toml").write_text(SETTINGS + "".join(tables) + MAKE_UP)
    for week, homework in weeks.items():
        results = {student: scores[week - 1] for student, scores in CLASS.items()}
        grade_week(homework, week, {s: r for s, r in results.items() if r is not None})
    grade_week(make_up, 9, {"makeup": 6})
    return root


MAKE_UP = '[assignments.again5]\nstudents = ["makeup"]\nstands_for = "hw5"\n'


@pytest.fixture
def root(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "course")


def test_the_totals(root):
    rows = totals(root)
    assert {s: float(row["total"]) for s, row in rows.items()} == pytest.approx(TOTALS, abs=0.005)
    assert {s for s, row in rows.items() if row["status"] != "final"} == {"leaver"}
    assert [rows["slipper"][key] for key in ("dropped", "slip_days", "hw8")] == ["hw3", "3", "6"]
    page = visible_text((root / "reports/term/students/standing.html").read_text())
    assert "hw8 9 / 10 3 slip days spent" in page
    assert not any(other in page for other in ("steady", "joiner"))


@pytest.mark.parametrize("lms", LMSES)
def test_the_total_goes_to_each_lms(root, lms):
    roster = write_gradebook(lms, root / "end.csv", enrolled(9), title="Term total", points=100)
    result = run_course(root, "grades", "--roster", str(roster), "--to", lms)
    assert result.exit_code == 0 and "feedback" not in result.output
    assert "not exported: leaver." in result.output
    wanted = {student: TOTALS[student] for student in enrolled(9)}
    assert read_upload(lms, root / "reports/term") == pytest.approx(wanted, abs=0.005)


def test_work_that_waits_lowers_no_total_and_is_not_exported(root):
    roster = write_gradebook(
        "canvas", root / "end.csv", enrolled(9), title="Term total", points=100
    )
    totals(root, "--roster", str(roster), "--to", "canvas")
    last = CourseFolder(root, "hw8", notebook="hw8")
    (root / "submitted/steady/hw8/hw8.ipynb").write_text("damaged")
    assert totals(root, exit_code=1)["steady"]["notes"] == "hw8 awaits grading."
    assert not (root / "reports/term/canvas-grades.csv").exists()

    last.run("grade")
    row = totals(root, "--to", "canvas", exit_code=1)["steady"]
    assert (row["status"], row["total"], row["hw8"]) == ("provisional", "93.33", "")
    assert set(read_upload("canvas", root / "reports/term")) == set(enrolled(9)) - {"steady"}
    assert "term's totals is out of date" in last.run("settle", "steady").output
    assert totals(root)["steady"]["total"] == "65.33"


@pytest.mark.parametrize(("setting", "total"), [('"ignore"', 100), ('"50%"', 70 * 55 / 60 + 30)])
def test_what_missing_work_counts_for(root, setting, total):
    file = root / "course.toml"
    file.write_text(file.read_text().replace("[term]", f"[term]\nmissing = {setting}"))
    assert float(totals(root)["absent"]["total"]) == pytest.approx(total, abs=0.005)


def test_work_that_may_still_come_is_not_missing(root):
    file = root / "course.toml"
    file.write_text(file.read_text() + '[assignments.hw7.extensions]\nabsent = "2199-01-01"\n')
    row = totals(root)["absent"]
    assert (row["status"], row["total"]) == ("provisional", "100")


@pytest.mark.parametrize(
    ("old", "new", "key"),
    [
        ("slip_days = 3", "slip_days = -1", "term.slip_days"),
        ("slip_days = 3", "slipdays = 3", "Did you mean slip_days"),
        ('hw8 = "30%"', 'hw8 = "much"', "term.weights.hw8"),
        ('= 70\nhw8 = "30%"', "= 0\nhw8 = 0", "term.weights: All are 0"),
        ("= 70\n", "= 0.7\n", "plain number, and others are percentages"),
        ('hw8 = "30%"', "", "term.weights: hw8"),
        ('standing = "2 days"', "standing = 2", "term.extensions.standing"),
    ],
)
def test_a_fault_in_the_settings_names_its_key(root, old, new, key):
    file = root / "course.toml"
    file.write_text(file.read_text().replace(old, new))
    assert_refused(run_course(root, "grades"), key)


def test_the_desk_shows_it_to_the_instructor_alone(root):
    with serving(root) as served:
        instructor, marker = client(served.link), client(link_for(served, "Sample marker"))
        assert "83.33" in instructor.get("term/").text
        assert "Dropped" in instructor.get("term/students/steady.html").text
        assert marker.get("term/").status_code == 403
        assert marker.get("term/students/steady.html").status_code == 403
