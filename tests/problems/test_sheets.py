"""The sheets' notebooks, pages and marks, with no kernel."""

import base64
import re
from functools import cache

import nbformat
import pytest
from bs4 import BeautifulSoup

from course_lib.problems import ProblemSheet
from course_lib.problems.drawing import exact
from course_lib.problems.latex import latex, rounded
from course_lib.problems.notebooks import notebook_of
from course_lib.problems.problem import Problem, sheet_names
from tests.lessons.running import LECTURES, LESSONS, SHEETS, read

sheet_named = cache(ProblemSheet)
every_sheet = pytest.mark.parametrize("name", sheet_names())


def sheet_of(lesson):
    kind = {"lectures": "lecture", "labs": "lab", "primers": "primer"}[lesson.parent.name]
    return f"problems/{kind}{lesson.name}"


def marks(text):
    """The marks of each part, such as {"a": 3}."""
    parts = re.split(r"^\(([a-z])\) ", text, flags=re.MULTILINE)[1:]
    found = (re.findall(r"\*\*\[(\d+)\]\*\*", part) for part in parts[1::2])
    return {letter: sum(map(int, each)) for letter, each in zip(parts[::2], found, strict=True)}


def test_the_folder_holds_every_sheet_and_no_other():
    assert [path.stem for path in SHEETS] == sheet_names()


@pytest.mark.parametrize("lesson", LESSONS[1:], ids=lambda path: path.stem)
def test_a_lesson_has_a_sheet_and_the_plan_and_its_end_link_to_it(lesson):
    assert LECTURES / sheet_of(lesson) in SHEETS
    assert f"({sheet_of(lesson)})" in read(LESSONS[0]).cells[0].source
    assert f"{sheet_of(lesson)})" in read(lesson).cells[-1].source
    opening = read(LECTURES / sheet_of(lesson)).cells[0].source
    assert f"(../{lesson.relative_to(LECTURES).as_posix()})" in opening


@every_sheet
def test_its_notebook_is_up_to_date(name):
    nbformat.validate(stored := read(LECTURES / f"problems/{name}.ipynb"))
    made = nbformat.reads(notebook_of(sheet_named(name)), as_version=4)
    assert stored == made, "Run: python -m course_lib.problems.notebooks lectures/problems"
    assert len({cell.id for cell in stored.cells}) == len(stored.cells)


@every_sheet
def test_its_page_has_every_formula_set(name):
    page = BeautifulSoup(sheet_named(name).page(solutions=True), "html.parser")
    for code in page(["code", "style"]):
        code.extract()
    assert re.findall(r".{0,20}(?:[$\\]|\*\*|<<|\|--).{0,20}", page.get_text()) == []
    assert len(page("math")) > 20


@every_sheet
def test_the_solutions_answer_every_part(name):
    for problem in sheet_named(name).problems.values():
        draw = problem.draw()
        asked = set(marks(draw.statement))
        assert asked == set(re.findall(r"\(([a-z])\) ", draw.solution)) & set("abcd"), problem.name
        assert {answer.label[1] for answer in draw.answers} <= asked


@pytest.mark.parametrize("name", [name for name in sheet_names() if name.startswith("exam")])
def test_an_exams_marks_add_up(name):
    total = 0
    for problem in sheet_named(name).problems.values():
        offered = marks((draw := problem.draw()).statement)
        assert offered == marks(draw.solution)
        assert problem.title.endswith(f"({sum(offered.values())} marks)")
        total += sum(offered.values())
    assert f"Total: {total} marks" in sheet_named(name).opening


def test_the_printed_questions_hold_no_solution_and_a_seed_gives_another_paper():
    sheet = sheet_named("exam1_midterm")
    links = BeautifulSoup(sheet.printable().data, "html.parser")("a")
    paper, scheme = (base64.b64decode(link["href"].split(",")[1]).decode() for link in links)
    assert "finitely many" in scheme and "finitely many" not in paper
    assert paper == sheet.page() != sheet.page(seed=2).replace(", version 2", "")


def test_the_boxes_check_the_printed_numbers_first_and_then_others():
    sheet = sheet_named("lecture03_kmeans")
    printed, *others = sheet.answer("centre").draws
    wanted = [answer.values for answer in sheet.problems["centre"].draw().answers]
    assert [answer["values"] for answer in printed["answers"]] == wanted
    assert printed["statement"] == "" and len({draw["statement"] for draw in others}) == 7
    assert "A cluster holds" in sheet.answer("centre", seed=50).still()


def test_a_wrong_name_is_answered_with_the_right_ones():
    with pytest.raises(ValueError, match="lecture03_kmeans"):
        ProblemSheet("kmeans")
    with pytest.raises(ValueError, match="centre, lloyd"):
        sheet_named("lecture03_kmeans").answer("2")


def test_numbers_are_written_as_on_paper():
    assert latex(exact(["1/4", "-1/3", 100, 0])) == r"(0.25,\ -\frac{1}{3},\ 100,\ 0)"
    assert [rounded(value, 2) for value in (0.125, -0.001, 2)] == ["0.13", "0.00", "2.00"]
    problem = Problem("sign", "Sign", "is <<-a>>\n### Solution\nSo.", lambda dice: {"a": 2})
    assert problem.draw().statement == "is -2"
