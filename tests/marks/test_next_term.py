"""A new term, with one student who takes the course again."""

import shutil
import tomllib
from dataclasses import replace
from datetime import datetime

import pytest

from autograder.marks.marking import Question
from autograder.store.course import Course
from autograder.store.gradebook.markings import RubricItem
from tests.support.courses import assert_refused, run_course
from tests.support.large_class import open_homework
from tests.support.lms import Handed, read_upload, write_download, write_gradebook
from tests.support.small_course import NAME, TITLE, files_of, fix_the_test, write_small_course

pytestmark = pytest.mark.slow

LAST, NEXT = ["sample-01", "sample-02", "sample-03"], ["sample-03", "sample-04", "sample-05"]
SETTINGS = f"""title = "Data 201"
time_zone = "UTC"
[late]
share_per_day = "10%"
[term]
slip_days = 2
extensions = {{ sample-01 = "1 day" }}
[assignments.{NAME}]
due = 2031-02-03 23:59:00
excused = ["sample-02"]  # sample-02 was ill.
limits = {{ cell_seconds = 20 }}
"""


def grade(course, students, roster, month=2):
    work = [Handed(s, files_of(course, why=""), datetime(2031, month, 2)) for s in students]
    download = write_download("canvas", course.root / "download.zip", work)
    sheet = write_gradebook("canvas", course.root / "roster.csv", roster, title=TITLE)
    return course.run("grade", str(download), "--roster", str(sheet))


def uploaded(course):
    course.run("export", "--to", "canvas")
    reports = course.root / "reports" / NAME
    return (
        set(read_upload("canvas", reports)) if (reports / "canvas-grades.csv").exists() else set()
    )


def contents(root):
    return {file: file.read_bytes() for file in root.rglob("*") if file.is_file()}


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    course = write_small_course(tmp_path_factory.mktemp("terms") / "last")
    fix_the_test(course)
    (course.root / "course.toml").write_text(SETTINGS)
    assert course.run("release").exit_code == 0
    assert grade(course, LAST, LAST).exit_code == 0
    question = Question(open_homework(course), f"{NAME}/why")
    rubric = question.rubric().model_copy(update={"items": [RubricItem(points=3, text="Sound")]})
    question.edit_rubric("Sample marker", rubric)
    return course


@pytest.fixture
def last(taught, tmp_path):
    return taught.copy_to(tmp_path / "last")


def start_next(last):
    result = run_course(last.root, "new-term", "../next")
    assert result.exit_code == 0, result.output
    return replace(last, root=last.root.with_name("next")), result.output


def test_the_teaching_carries_over_and_no_student(last):
    with (last.root / "nbgrader_config.py").open("a") as config:
        config.write(f'c.CourseDirectory.db_url = "sqlite:///{last.root}/gradebook.db"\n')
    before = contents(last.root)
    new, said = start_next(last)
    assert "download.zip, roster.csv" in said
    assert not any(b"sample-0" in content for content in contents(new.root).values())
    assert (new.root / ".grading-secret").read_bytes() != before[last.root / ".grading-secret"]
    assert tomllib.loads((new.root / "course.toml").read_text()) == {
        "title": "Data 201",
        "time_zone": "UTC",
        "late": {"share_per_day": "10%"},
        "term": {"slip_days": 2},
        "assignments": {NAME: {"limits": {"cell_seconds": 20}}},
    }
    assert new.run("release").exit_code == 0
    assert grade(new, NEXT[1:], NEXT, month=9).exit_code == 0
    assert uploaded(new) == set(NEXT[1:])
    assert [i.text for i in Question(open_homework(new), f"{NAME}/why").rubric().items] == ["Sound"]
    assert contents(last.root) == before

    grade(new, LAST, NEXT)  # Last term's download, by mistake.
    assert uploaded(new) == set(NEXT[1:])


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("nbgrader_config.py", 'c.NbGrader.db_url = "URL"\nc.NbGrader.course_directory = "ROOT"'),
        ("nbgrader_config.json", '{"CourseDirectory": {"db_url": "URL", "root": "ROOT"}}'),
    ],
)
def test_no_setting_leads_back_to_the_last_gradebook(last, file, text):
    with (last.root / file).open("a") as config:
        config.write(
            text.replace("URL", "sqlite:///ROOT/gradebook.db").replace("ROOT", str(last.root))
        )
    new, _ = start_next(last)
    assert Course.open(new.root).gradebook_files()[0] == new.root / "gradebook.db"


def test_a_make_up_still_stands_for_its_homework(last):
    shutil.copytree(last.root / "assignments" / NAME, last.root / "assignments/again")
    make_up = f'[assignments.again]\nstands_for = "{NAME}"\n'
    (last.root / "course.toml").write_text(f'{make_up}students = ["sample-01"]\nno_work = true\n')
    new, said = start_next(last)
    assert (new.root / "course.toml").read_text() == make_up and "their students: again" in said
    assert run_course(new.root, "status").exit_code == 0
    assert_refused(run_course(new.root, "release", "again"), "named students")


def test_a_folder_in_use_is_refused(last):
    assert_refused(run_course(last.root, "new-term", "."), "already exists")
    assert_refused(run_course(last.root, "new-term", "next"), "cannot lie inside")


@pytest.mark.parametrize("cleared", [(), ("submitted", "reports"), ("attempts", "feedback")])
def test_last_terms_work_waits_in_a_folder_that_is_used_again(last, cleared):
    (last.root / "course.toml").write_text("")
    for folder in cleared:
        shutil.rmtree(last.root / folder)
    grade(last, NEXT[1:], NEXT, month=9)
    assert "earlier term" in last.rows()["sample-03"]["notes"]
    assert uploaded(last) == set(NEXT[1:])
    last.run("settle", "sample-03", "--cause", "earlier-term")
    assert uploaded(last) == set(NEXT)


def test_work_from_long_before_its_due_date_waits(last):
    (last.root / "course.toml").write_text(SETTINGS.replace("2031-02", "2031-09"))
    last.run("grade")
    assert "over 90 days before it was due" in last.rows()["sample-03"]["notes"]


def test_what_strayed_among_the_teaching_reaches_neither_the_kit_nor_the_next_term(last):
    (lectures := last.root / "lectures").mkdir(exist_ok=True)
    (lectures / "birds.csv").write_text("bird,mass\nsample-01,3\n")
    shutil.copy(last.root / "roster.csv", lectures / "class.csv")
    assert_refused(run_course(last.root, "kit", "../kit"), "class.csv names your students")
    shutil.copy(last.root / "download.zip", last.root / "assignments" / NAME / "work.zip")
    assert_refused(last.run("release"), "work.zip")
    shutil.copy(last.root / ".grading-secret", lectures / "secret.txt")
    new, said = start_next(last)
    assert all(name in said for name in ("class.csv", "work.zip", "secret.txt"))
    assert [file.name for file in (new.root / "lectures").iterdir()] == ["birds.csv"]
    assert not list(new.root.rglob("*.zip"))


def test_a_roster_beside_the_homework_is_not_released(last):
    shutil.copy(last.root / "roster.csv", last.root / "assignments" / NAME / "class.csv")
    assert_refused(last.run("release"), "class.csv names your students")
    assert not (last.root / "release" / NAME / "class.csv").exists()
