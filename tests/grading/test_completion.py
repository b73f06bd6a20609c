"""A lesson that is handed in and graded for completion."""

import json
import shutil

import nbformat
import pytest

from autograder.homework.lesson_credit import follow_lesson
from autograder.store.course import Course
from tests.support.courses import ROOT, CourseFolder, assert_refused, run_course

NAME = "03_kmeans"
STUB = "    raise NotImplementedError()"
TRIED = "    return np.sum(X)"


def hand_in(course, student, *bodies, change=lambda cells: None):
    notebook = nbformat.read(course.root / "lectures" / f"{NAME}.ipynb", 4)
    stubs = [cell for cell in notebook.cells if STUB in cell.source]
    for cell, body in zip(stubs, bodies, strict=False):
        cell.source = cell.source.replace(STUB, body)
    change(notebook.cells)
    (folder := course.root / "submitted" / student / NAME).mkdir(parents=True)
    nbformat.write(notebook, folder / f"my {NAME}.ipynb")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("lesson") / "course"
    assert run_course(root.parent, "init", root.name).exit_code == 0
    shutil.rmtree(root / "assignments")
    course = CourseFolder(root, NAME, notebook=NAME)
    assert_refused(course.run("grade"), f"course release {NAME}")
    assert "4 points" in course.run("release").output
    own = nbformat.v4.new_code_cell(f"def update_saving(X, labels, centers):\n{TRIED}")
    hand_in(course, "all", *[TRIED] * 4)
    hand_in(course, "blank")
    hand_in(course, "placeholders", "    pass", "    return 0", "    ...", f"    # Later\n{STUB}")
    hand_in(course, "two", "    return np.sum(X", "    while X is not None: pass")
    hand_in(course, "elsewhere", change=lambda cells: cells.append(own))
    assert course.run("grade").exit_code == 0
    return course


def test_each_attempted_exercise_earns_a_point(course):
    rows = course.rows()
    scores = {student: row["score"] for student, row in rows.items()}
    assert scores == {"all": "4", "blank": "0", "placeholders": "0", "two": "2", "elsewhere": "1"}
    assert {row["status"] for row in rows.values()} == {"graded"}
    assert "2 / 4" in course.feedback("two")


def test_it_counts_in_the_term(course):
    (course.root / "course.toml").write_text('[term.weights]\n03_kmeans = 1\n"04*" = 1')
    assert run_course(course.root, "grades").exit_code == 0
    assert "two,,final,50,2," in (course.root / "reports/term/grades.csv").read_text()


def test_the_kit_has_the_lesson_once(course, tmp_path):
    assert run_course(course.root, "kit", str(tmp_path / "kit")).exit_code == 0
    assert len(list((tmp_path / "kit").rglob(f"{NAME}.ipynb"))) == 1


def test_every_exercise_of_every_lesson_is_found(course):
    opened = Course.open(course.root)
    for lesson in (ROOT / "lectures").rglob("0*.ipynb"):
        if stubs := sum(
            STUB in "".join(c["source"]) for c in json.loads(lesson.read_bytes())["cells"]
        ):
            follow_lesson(opened, lesson.stem)
            made = course.root / "assignments" / lesson.stem / lesson.name
            assert made.read_text().count('"grade_id"') == stubs, lesson
            if lesson.stem != NAME:
                shutil.rmtree(made.parent)
