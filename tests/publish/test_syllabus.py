"""A course's own title and choice of lessons."""

import json
import re
import shutil

import pytest

from autograder.publish.lessons.reading import find_lessons
from tests.support.courses import assert_refused, run_course

DROPPING = 'title = "Data <201> & *more*"\ndrop_lessons = ["Labs/02_categories.ipynb", "04_mds"]'


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("own") / "course"
    assert run_course(root.parent, "init", root.name).exit_code == 0
    return root


def kit(root, settings):
    (root / "course.toml").write_text(settings)
    shutil.rmtree(folder := root.parent / "kit", ignore_errors=True)
    result = run_course(root, "kit", str(folder))
    notebooks = {
        file: "".join(
            line for cell in json.loads(file.read_bytes())["cells"] for line in cell["source"]
        )
        for file in (folder / "handouts/lectures").rglob("*.ipynb")
    }
    for file, text in notebooks.items():
        for link in re.findall(r"\]\(([^():#]+\.ipynb)", text):
            assert (file.parent / link).exists(), (file, link)
    return result, {file.stem: text for file, text in notebooks.items()}


def test_a_dropped_lesson_leaves_no_trace_and_its_dependants_are_named(root):
    result, lessons = kit(root, DROPPING)
    assert lessons.keys().isdisjoint(
        ["04_mds", "lecture04_mds", "02_categories", "lab02_categories"]
    )
    assert lessons["00_start"].startswith("# Data \\<201\\> \\& \\*more\\*\n")
    assert "multidimensional scaling" not in lessons["00_start"]
    mds, categories = result.output.splitlines()[:2]
    assert "05_kmeans_in_practice" in mds and "hw3_mds" in mds and "01_angles" not in mds
    assert "08_pipelines" in categories and "hw4_encoding" in categories
    published = find_lessons(root)
    assert {lesson.path.rpartition("/")[2][:-6] for lesson in published} == lessons.keys()
    assert "04_mds" not in published[0].notebook.cells[0].source


def test_a_choice_of_lessons(root):
    _, lessons = kit(root, 'lessons = ["0[12]*", "primers"]')
    chosen = {name for name in lessons if name[0].isdigit()}
    assert chosen == {"00_start", "01_angles", "02_cosine_similarity", "01_matrices", "02_chance"}
    assert "lecture01_angles" in lessons and "lecture03_kmeans" not in lessons


def test_an_unknown_lesson_is_refused(root):
    assert_refused(kit(root, 'drop_lessons = "04_msd"')[0], "drop_lessons", "Did you mean 04_mds")


def test_the_project_builds_on_lessons_that_follow_its_first_milestone(root):
    result, _ = kit(root, 'drop_lessons = ["labs/07_mixed_data"]')
    assert "08_pipelines, worked_example, hw6_missing" in result.output


def test_a_dropped_project_takes_its_milestones_out_of_the_plan(root):
    _, lessons = kit(root, 'drop_lessons = ["project"]')
    assert "worked_example" not in lessons and "Project" not in lessons["00_start"]
