"""`course upgrade`, from a small made-up version to its successor, and from version 0.1.0."""

import shutil
from importlib.metadata import version
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from autograder.store import material, new_course
from tests.support.courses import ROOT, assert_refused, run_course
from tests.support.plain_course import graded_cell, write_notebook

LESSON, HOMEWORK = "lectures/01.ipynb", "assignments/hw1/hw1.ipynb"
CHECKS = "assignments/hw1/declared_checks.py"


def write(root, path, **texts):
    write_notebook(root / path, [new_markdown_cell(text, id=name) for name, text in texts.items()])


def texts(root, path=LESSON):
    return [cell.source for cell in nbformat.read(root / path, 4).cells]


def write_homework(root, statement="Why?", answer="Because.", points=1):
    cells = [new_markdown_cell(statement, id="about"), graded_cell("why", answer, "answer", points)]
    write_notebook(root / HOMEWORK, cells)


@pytest.fixture
def package(tmp_path, monkeypatch):
    package = tmp_path / "package"
    write(package, LESSON, a="A", b="B", c="C", d="D")
    write(package, "lectures/02.ipynb", a="A")
    write_homework(package)
    (package / CHECKS).write_text("first = 1\n")
    for name in ("nbgrader_config.py", "course.toml"):
        shutil.copy(ROOT / name, package)
    for module in (material, new_course):
        monkeypatch.setattr(module, "material_folder", lambda: package)
    return package


@pytest.fixture
def root(package, tmp_path):
    assert run_course(tmp_path, "init", "course").exit_code == 0
    return tmp_path / "course"


def upgrade(root, exit_code=0):
    result = run_course(root, "upgrade")
    assert result.exit_code == exit_code, result.output
    assert "Nothing was changed" in run_course(root, "upgrade").output
    return result.output


def test_edits_on_both_sides_are_merged(package, root):
    write(root, LESSON, a="My A", own="Mine", b="B", d="D")
    write(package, LESSON, a="A", b="New B", c="New C", e="E")
    write(package, "lectures/03.ipynb", a="A")
    upgrade(root)
    assert texts(root) == ["My A", "Mine", "New B", "E"]
    assert texts(root, f"backups/upgrade-1/before/{LESSON}") == ["My A", "Mine", "B", "D"]
    assert texts(root, "lectures/03.ipynb") == ["A"]
    write(package, LESSON, a="A", b="Newer B", c="New C", e="E")
    upgrade(root)
    assert texts(root) == ["My A", "Mine", "Newer B", "E"]


def test_a_conflict_keeps_the_instructors_text_and_is_listed(package, root):
    write(root, LESSON, a="My A", b="My B", c="C", d="D")
    write(package, LESSON, a="New A", c="New C", d="D")
    assert "we both changed a cell: a, b." in upgrade(root, 1)
    assert texts(root) == ["My A", "My B", "New C", "D"]
    assert texts(root, f"backups/upgrade-1/new/{LESSON}") == ["New A", "New C", "D"]


def test_a_new_order_or_a_deletion_stands(package, root):
    write(root, LESSON, b="B", a="A", c="C", d="D")
    (root / "lectures/02.ipynb").unlink()
    shutil.rmtree(root / "assignments/hw1")
    write(package, LESSON, a="New A", b="B", c="C", d="D")
    write(package, "lectures/02.ipynb", a="New A")
    write_homework(package, "Why so?")
    assert "Yours is kept" in upgrade(root, 1)
    assert texts(root) == ["B", "A", "C", "D"]
    assert not (root / "lectures/02.ipynb").exists() and not (root / HOMEWORK).exists()


def test_a_change_of_points_is_an_edit(package, root):
    write_homework(root, points=5)
    write_homework(package, "Why so?")
    (package / CHECKS).write_text("second = 2\n")
    upgrade(root)
    statement, answer = nbformat.read(root / HOMEWORK, 4).cells
    assert (statement.source, answer.metadata.nbgrader.points) == ("Why so?", 5)
    assert (root / CHECKS).read_text() == "second = 2\n"


def test_homework_with_edited_checks_is_not_half_upgraded(package, root):
    (root / CHECKS).write_text("mine = 1\n")
    (package / CHECKS).write_text("second = 2\n")
    write_homework(package, "Why so?")
    assert "hw1 was left as it is, since you changed declared_checks.py" in upgrade(root, 1)
    assert (texts(root, HOMEWORK)[0], (root / CHECKS).read_text()) == ("Why?", "mine = 1\n")


def test_the_instructors_homework_keeps_a_name_that_we_now_use(package, root):
    write(root, "assignments/hw2/mine.ipynb", a="Mine")
    write(package, "assignments/hw2/hw2.ipynb", a="Ours")
    upgrade(root, 1)
    assert [file.name for file in (root / "assignments/hw2").iterdir()] == ["mine.ipynb"]


def test_released_homework_waits_for_the_next_term(package, root, tmp_path):
    write(root, "release/hw1/hw1.ipynb", about="Why?")
    write_homework(package, "Why so?")
    assert "left alone until a new term: hw1" in upgrade(root)
    assert texts(root, HOMEWORK)[0] == "Why?"
    assert run_course(root, "new-term", str(tmp_path / "next")).exit_code == 0
    upgrade(tmp_path / "next")
    assert texts(tmp_path / "next", HOMEWORK)[0] == "Why so?"


def test_a_folder_of_the_first_release_has_no_record(tmp_path):
    (tmp_path / "nbgrader_config.py").write_text("")
    assert_refused(run_course(tmp_path, "upgrade"), "none of our lessons")
    page = nbformat.read(Path(__file__).with_name("start-page-0.1.0.json"), 4)
    page.cells.insert(1, new_markdown_cell("Office hours are on Mondays."))
    write_notebook(tmp_path / (path := "lectures/00_start.ipynb"), page.cells)
    upgrade(tmp_path, 1)  # The settings of nbgrader are the instructor's own.
    merged = texts(tmp_path, path)
    merged.remove("Office hours are on Mondays.")
    assert merged == texts(ROOT, path)


def test_the_version(tmp_path):
    assert (
        run_course(tmp_path, "--version").output
        == f"geometry-of-data {version('geometry-of-data')}\n"
    )


def test_a_kernel_is_kept_and_a_renamed_lesson_is_named(package, root):
    lesson = nbformat.read(root / LESSON, 4)
    lesson.metadata.kernelspec = {"name": "mine", "display_name": "Mine"}
    nbformat.write(lesson, root / LESSON)
    (root / "lectures/02.ipynb").rename(root / "lectures/week2.ipynb")
    write(package, LESSON, a="New A", b="B", c="C", d="D")
    write(package, "lectures/02.ipynb", a="New A")
    assert "not brought up to date: lectures/02.ipynb" in upgrade(root)
    assert texts(root)[0] == "New A"
    assert nbformat.read(root / LESSON, 4).metadata.kernelspec.name == "mine"
