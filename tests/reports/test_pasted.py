"""Answers that match our own solutions, or course_lib."""

import inspect
import random

import pytest

from autograder.reports.similarity.search import last_similarities
from autograder.store.homework import Homework
from course_lib import clustering
from tests.reports.classes import honest_class, key, record
from tests.reports.disguises import disguised
from tests.support.courses import HOMEWORK, visible_text
from tests.support.desk import client, serving


def test_pasting_is_flagged_however_many_do_it_and_the_obvious_is_not(reporter):
    rng = random.Random(0)
    cells = [cell for cell in reporter.assignment.code_cells if cell.role == "answer"]
    ours = {key(cell.grade_id): cell.bare_solution for cell in cells}
    short = [key(name) for name in ("centroid", "variance", "assign", "update", "cost", "lloyd")]
    library = {
        cell: inspect.getsource(getattr(clustering, cell.partition("/")[2])) for cell in short
    }
    library[key("lloyd")] += inspect.getsource(clustering.lloyd_steps)
    work = {f"all-{n}": {k: disguised(code, rng) for k, code in ours.items()} for n in range(12)}
    work |= {"library": library, "one": {key("outliers"): f"{ours[key('outliers')]}\n# <script>"}}
    pasters = set(work)
    work["by-the-book"] = {cell: ours[cell] for cell in short}
    honest = honest_class(10, rng)
    work |= {s: {k: code[s] for k, code in honest.items()} for s in honest[key("cost")]}

    page = reporter.write([record(student, {}, code=code) for student, code in work.items()])
    pasted = last_similarities(Homework(reporter.course, HOMEWORK)).pasted
    assert pasted.keys() == pasters
    assert pasted["library"][key("update")].source.name == "course_lib.clustering.update"
    assert pasted["one"][key("outliers")].lines and key("centroid") not in pasted["all-0"]
    assert "Like our code (14)" in visible_text(page) and "# <script>" not in page


@pytest.mark.slow
def test_the_desk_counts_them_and_serves_the_scores_by_question(course):
    course.work("sample").hand_in()
    course.run("grade")
    with serving(course.root) as served, client(served.link) as desk:
        assert "1 student has answers that match" in visible_text(desk.get("").text)
        assert "centroid (1),variance (2)" in desk.get(f"report/{HOMEWORK}/questions.csv").text
