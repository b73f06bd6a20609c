"""A lesson is run again exactly when something that went into it has changed."""

import nbformat
import pytest

from autograder.publish.lessons import keeping
from autograder.publish.lessons.keeping import KEPT, KeptRuns
from autograder.publish.lessons.reading import find_lessons
from autograder.publish.lessons.running import run_lessons
from tests.publish.site.sample_course import write_course

_CELL = """
import os, sys, tempfile, uuid
sys.path.append("../code")
import helper
import course_lib

with tempfile.TemporaryDirectory() as scratch:
    os.listdir(scratch)
open("../log.txt", "w").write("written, not read")
try:
    open("../absent.txt")
except OSError:
    print(open("../data/a.csv").read(), os.listdir("../data"), uuid.uuid4())
"""
_FILES = ("data/a.csv", "code/helper.py", "lectures/beside.txt")


def run(course, **options):
    (only,) = run_lessons(course, find_lessons(course)[:1], lambda *_: None, **options)
    return only


def is_kept(course):
    return KeptRuns(course).find(find_lessons(course)[0]) is not None


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = write_course(tmp_path_factory.mktemp("course"), {"01.ipynb": [_CELL]})
    for name in _FILES:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("1")
    run(folder)
    return folder


@pytest.mark.parametrize(
    ("name", "counts"),
    [(name, True) for name in (*_FILES, "data/new.csv", "absent.txt", "lectures/new.py")]
    + [(name, False) for name in ("log.txt", "code/other.py", "lectures/02.ipynb")],
)
def test_the_files_that_count(course, name, counts):
    file = course / name
    before = file.read_bytes() if file.exists() else None
    file.write_text(nbformat.writes(nbformat.v4.new_notebook()))
    assert is_kept(course) != counts
    file.write_bytes(before) if before else file.unlink()
    assert is_kept(course)


def test_the_lesson_our_code_and_the_libraries_count(course, monkeypatch):
    assert any(path.endswith("course_lib/__init__.py") for path in run(course).inputs)
    (lesson,) = find_lessons(course)
    lesson.notebook.cells[0].source += "1"
    assert KeptRuns(course).find(lesson) is None
    monkeypatch.setattr(keeping, "versions_behind", lambda modules: {"numpy": "99"})
    assert not is_kept(course)


def test_a_kept_run_is_used_unless_it_is_damaged_or_a_fresh_one_is_asked_for(course):
    first = run(course)
    assert run(course) == first
    file = course / KEPT / "lectures/01.ipynb.json"
    whole = file.read_bytes()
    file.write_bytes(whole[:100])
    assert not is_kept(course)
    file.write_bytes(whole)
    assert run(course, fresh=True).notebook != first.notebook
