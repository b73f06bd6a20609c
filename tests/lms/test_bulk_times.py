"""Times of handing in, given in bulk for late Canvas work."""

import json
import re
import zipfile
from datetime import datetime

import pytest

from tests.support.courses import assert_refused
from tests.support.lms import Handed, user_id, write_download, write_gradebook
from tests.support.small_course import NAME, TITLE, files_of, fix_the_test, write_small_course

STUDENTS = ["sample-01", "sample-02", "sample-03", "sample-04"]
SETTINGS = f"""time_zone = "America/New_York"
[late]
share_per_day = "10%"
[assignments.{NAME}]
due = "2031-02-03 23:59"
"""
# The answers earn 7 before the written one is marked. These times are one and two days late.
IN_UTC = {"sample-02": "2031-02-04T05:30:00Z", "sample-03": "2031-02-05T05:00:00Z"}
SCORES = {"sample-01": "7", "sample-02": "6.3", "sample-03": "5.6", "sample-04": ""}
SHEETS = [
    "student,submitted_at\nsample-02,2031-02-04T05:30:00Z\nsample-03,2031-02-05 05:00:00 UTC\n",
    "Late work\n\nLogin;Due;Handed in\nSAMPLE-02;2031-02-03 23:59;4 Feb 2031 12:30 am\n"
    ";;\nsample-03;2031-02-03 23:59;2031-02-05 00:00\nsample-04;;-\n",
    "Name\tDate\tTime\nSample 02\t2031-02-04\t00:30\n03, Sample\t2031-02-05\t12:00 AM\n",
    "student,time\nsample-02,2/4/2031 0:30\nsample-03,2/5/2031 0:00\nsample-01,1/31/2031 9:00\n",
    "student;time\nsample-02;04.02.2031 0:30\nsample-03;05.02.2031 0:00\nsample-01;31.01.2031 9:00",
    "student,Submitted (UTC)\nsample-02,2031-02-04 05:30\nsample-03,2031-02-05 00:00 -05:00\n",
    "student,handed_in_utc\nsample-02,2031-02-04 05:30\nsample-03,2031-02-05 05:00\n",
    "student,when,Time zone\nsample-02,2031-02-04 06:30,Europe/Paris\nsample-03,2031-02-05 0:00,\n",
    "user_id,submitted_at\n" + "".join(f"{user_id(s)},{time}\n" for s, time in IN_UTC.items()),
]


@pytest.fixture(scope="module")
def held(tmp_path_factory):
    folder = tmp_path_factory.mktemp("times")
    course = write_small_course(folder / "course")
    fix_the_test(course)
    (course.root / "course.toml").write_text(SETTINGS)
    assert course.run("release").exit_code == 0
    work = [Handed(s, files_of(course), late=s in IN_UTC) for s in STUDENTS[:3]]
    download = write_download("canvas", course.root / "download.zip", work)
    roster = write_gradebook("canvas", folder / "roster.csv", STUDENTS, title=TITLE)
    assert course.run("grade", str(download), "--roster", str(roster)).exit_code == 1
    assert [row["status"] for row in course.rows().values()].count("needs-attention") == 2
    return course


@pytest.fixture
def course(held, tmp_path):
    return held.copy_to(tmp_path / "course")


def give(course, *texts):
    files = [course.root / f"times-{number}.txt" for number in range(len(texts))]
    for file, text in zip(files, texts, strict=True):
        file.write_text(text)
    return course.run("grade", *(part for file in files for part in ("--times", str(file))))


def scores(course):
    return {student: row["score"] for student, row in course.rows().items()}


def listed(course, student, other_file=False):
    with zipfile.ZipFile(course.root / "download.zip") as download:
        file = int(re.search(rf"_{user_id(student)}_(\d+)_", " ".join(download.namelist()))[1])
    attachments = [{"id": file + other_file, "filename": "work.ipynb"}]
    return {
        "user_id": user_id(student),
        "submitted_at": IN_UTC[student],
        "attachments": attachments,
    }


@pytest.mark.parametrize("sheet", SHEETS)
def test_a_sheet_as_people_save_it(course, sheet):
    assert give(course, sheet).exit_code == 0
    assert scores(course) == SCORES


def test_canvas_list_in_two_pages(course):
    first = [listed(course, "sample-02"), {"user_id": user_id("sample-04"), "submitted_at": None}]
    second = [{"user_id": str(user_id("sample-03")), "submitted_at": IN_UTC["sample-03"]}]
    assert give(course, f"while(1);{json.dumps(first)}", json.dumps(second)).exit_code == 0
    assert scores(course) == SCORES


def test_last_weeks_sheet_forgives_nobody(course):
    assert "list is this homework's" in give(course, "id,time\nsample-02,2031-01-28 09:00").output
    assert course.rows()["sample-02"]["status"] == "needs-attention"


def test_a_time_never_dates_another_attempt(course):
    both = [listed(course, "sample-02"), listed(course, "sample-03", other_file=True)]
    assert "fit no work that is here: sample-03" in give(course, json.dumps(both)).output
    assert scores(course) == SCORES | {"sample-03": ""}
    again = Handed("sample-02", files_of(course, why="Later."), datetime(2031, 2, 9), late=True)
    course.run("grade", str(write_download("canvas", course.root / "again.zip", [again])))
    assert course.rows()["sample-02"]["status"] == "needs-attention"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("student,time\nsample-02,02/04/2031 09:30", ["line 2", "more than one day"]),
        ("student,time\nsample-02,2031-02-04", ["line 2", "no time of day"]),
        ("student,time\nsample-02,2031-02-04 09:30\nsample-02,2031-02-05 09:30", ["two times"]),
        ("student,from,to\nsample-02,2031-02-04 09:30,2031-02-05 09:30", ["'from', 'to'"]),
        ("student,time\nsomebody,2031-02-04 09:30", ["None of the 1 times"]),
        ('{"errors": [{"message": "user authorization required"}]}', ["Log in"]),
    ],
)
def test_what_is_unclear_is_refused(course, text, words):
    before = scores(course)
    assert_refused(give(course, text), *words)
    course.run("grade")
    assert scores(course) == before


def test_a_mistyped_year_is_refused(course):
    assert_refused(give(course, "student,time\nsample-02,2013-02-04 00:30\n"), "Check the year")
