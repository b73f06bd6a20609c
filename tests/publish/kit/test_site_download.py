"""What the site's zip holds of a course that has homework."""

import io
from zipfile import ZipFile

import pytest

from autograder.checks.handouts.manifest import read_manifest
from autograder.checks.handouts.newer_kit import take_newer_kit
from autograder.files.errors import CannotRun
from autograder.publish.lessons.reading import find_lessons
from autograder.publish.site.download import download
from autograder.store.course import Course
from tests.publish.kit.editing import write_kit


def zip_of(course, with_homework):
    return download(Course.open(course.root), find_lessons(course.root), [], with_homework)


def has_homework(content):
    return any("/homework/" in name for name in ZipFile(io.BytesIO(content)).namelist())


def test_homework_is_in_it_only_on_request_and_never_a_make_up(small):
    assert has_homework(zip_of(small, True)) and not has_homework(zip_of(small, False))
    (small.root / "course.toml").write_text(f'[assignments.{small.name}]\nstudents = ["sample-01"]')
    assert not has_homework(zip_of(small, True))


def test_a_lesson_that_holds_the_secret_is_refused(small):
    (small.root / "lectures/a.txt").write_text((small.root / ".grading-secret").read_text())
    with pytest.raises(CannotRun, match="secret"):
        zip_of(small, False)


def test_dropped_into_a_students_kit_it_takes_no_homework_away(small, tmp_path):
    kit = write_kit(small, tmp_path / "kit")
    (kit / "lessons.zip").write_bytes(zip_of(small, False))
    assert list(take_newer_kit(kit, read_manifest(kit))) == []
    assert (kit / "handouts/homework" / small.name).is_dir()
