"""The real course's kit stands alone, and gives nothing away."""

import base64
import re
import shutil
import sys
import tomllib
import zlib
from importlib.metadata import packages_distributions

import nbformat
import pytest
import yaml
from nbgrader.preprocessors import ClearSolutions
from nbgrader.utils import is_solution
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograder.authoring.leaks import find_leaks
from autograder.authoring.staging import Staged
from autograder.checks.packing import unpack
from autograder.checks.running.master import Master, MasterCell
from autograder.homework.declarations import load_exercises, with_hidden_checks
from autograder.homework.notebook_solutions import code_cells
from autograder.homework.sources import read_sources
from autograder.store.course import Course
from autograder.store.homework import Homework
from tests.lessons.running import EXAMPLE, LESSONS, SHEETS
from tests.publish.kit.editing import snapshot, texts, write_kit
from tests.support.courses import HOMEWORK

STUDENT = "sample-7391"


@pytest.fixture(scope="module")
def taught(released_course, tmp_path_factory):
    """Work has been handed in, and a lecture has been run."""
    course = released_course.copy_to(tmp_path_factory.mktemp("taught") / "course")
    course.work(STUDENT).scratch(f"me = {STUDENT!r}").hand_in()
    lecture = nbformat.read(file := course.root / "lectures/03_kmeans.ipynb", as_version=4)
    cell = next(cell for cell in lecture.cells if cell.cell_type == "code")
    cell.outputs = [nbformat.v4.new_output("stream", text=STUDENT)]
    nbformat.write(lecture, file)
    shutil.copytree(course.root / "submitted", course.root / "lectures/.ipynb_checkpoints")
    return course


@pytest.fixture(scope="module")
def kit(taught):
    return write_kit(taught, taught.root.with_name("kit"))


def leaks_in(folder, root):
    """Of every homework, released or not. What course_lib holds is there to be read."""
    course, cells, applied = Course.open(root), [], []
    for name in course.homework_names():
        exercises = load_exercises(course.path("source", name))
        applied += [exercise for exercise in exercises if not exercise.in_library]
        public = {exercise.name for exercise in exercises if exercise.in_library}
        for cell in filter(is_solution, read_sources(Homework(course, name))[name].cells):
            solution, grade_id = cell.source, cell.metadata.nbgrader.grade_id
            ClearSolutions()._replace_solution_region(cell, "python")
            if grade_id not in public:
                fields = {"grade_id": grade_id, "solution": solution}
                cells.append(MasterCell("answer", cell.cell_type, cell.source, "", **fields))
    secret = (root / ".grading-secret").read_text().strip()
    return find_leaks(
        Homework(course, ""), Staged(folder, None, applied, [Master("all", cells)]), secret
    )


def test_it_holds_no_applied_solution_and_no_secret(kit, taught, tmp_path):
    assert leaks_in(kit, taught.root) == []
    # The same search does find them.
    shutil.copy(taught.work(STUDENT).folder / f"{HOMEWORK}.ipynb", tmp_path)
    cells = code_cells(taught.root / "assignments/hw6_missing")
    (tmp_path / "donors.py").write_text(next(c.source for c in cells if c.grade_id == "hot_deck"))
    shutil.copy(taught.root / ".grading-secret", tmp_path)
    assert len(leaks_in(tmp_path, taught.root)) == 3


def test_its_checks_hold_the_visible_cases_alone(kit, taught):
    loader = texts(kit / f"handouts/homework/{HOMEWORK}/{HOMEWORK}.ipynb")["load_checks"]
    secret = (taught.root / ".grading-secret").read_text().strip()
    exercises = load_exercises(taught.root / "assignments" / HOMEWORK)
    declared = with_hidden_checks(exercises, f"{secret}/{HOMEWORK}")

    def inputs(check):
        return [repr(case.arguments) for group in check.groups for case in group.cases]

    packed = loader.split('"""')[1]
    assert secret.encode() not in zlib.decompress(base64.b64decode(packed))
    for check in unpack(packed):
        drawn = declared.pop(check.name)
        assert inputs(check) == inputs(drawn.visible) != inputs(drawn.hidden)
    assert not declared


def test_it_holds_the_lessons_the_released_homework_and_nobodys_work(kit, taught):
    assert [p.name for p in (kit / "handouts/homework").rglob("*")] == [
        HOMEWORK,
        f"{HOMEWORK}.ipynb",
    ]
    assert sorted(p.name for p in (kit / "autograder").iterdir()) == ["__init__.py", "checks"]
    handed_out = {file.name for file in (kit / "handouts/lectures").rglob("*.ipynb")}
    assert handed_out == {file.name for file in [*LESSONS, *SHEETS, EXAMPLE]}
    assert [file.name for file in (kit / "lectures").iterdir()] == ["00_fetch.ipynb"]
    assert [file for file, content in snapshot(kit).items() if STUDENT.encode() in content] == []
    assert len((kit / "README.md").read_text().splitlines()) <= 40
    assert "BSD 3-Clause" in (kit / "LICENSE").read_text()


def test_the_readmes_commands_can_be_pasted(kit):
    """zsh and cmd have no comments, and Colab offers a restart only if it sees what pip says."""
    commands = "".join(re.findall(r"```\w+\n(.*?)```", (kit / "README.md").read_text(), re.S))
    assert "%pip install" in commands and not re.search("#|--quiet", commands)


def test_both_ways_to_install_it_bring_all_that_it_imports(kit):
    sources = [file.read_text() for file in kit.rglob("*.py")]
    for file in kit.glob("handouts/**/*.ipynb"):
        sources += [c.source for c in nbformat.read(file, 4).cells if c.cell_type == "code"]
    statement = r"^ *(?:from (\w+)\S* import |import (\w+))"
    imported = {a or b for text in sources for a, b in re.findall(statement, text, re.M)}
    imported -= {*sys.stdlib_module_names, "autograder", "course_lib"}
    providers = packages_distributions()
    needed = {canonicalize_name(providers[module][0]) for module in imported}
    brought_by_others = {"ipywidgets", "joblib", "markupsafe", "traitlets"}

    project = tomllib.loads((kit / "pyproject.toml").read_text())["project"]
    by_pip = {*project["dependencies"], (kit / "requirements.txt").read_text().splitlines()[1]}
    named = {canonicalize_name(Requirement(r).name) for r in by_pip}
    assert named == needed - brought_by_others - {"onnxruntime", "skl2onnx"}
    *by_conda, _ = yaml.safe_load((kit / "environment.yml").read_text())["dependencies"]
    left_to_pip = ("ipython", "feature_engine", "imbalanced", "latex2mathml")
    wanted = {line for line in by_pip if not line.startswith(left_to_pip)}
    assert {line.replace("-base", "") for line in by_conda} == wanted | {"pip", "python>=3.11"}
