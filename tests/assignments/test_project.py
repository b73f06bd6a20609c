"""The project: its rubrics add up, and a student's own table is graded without a doubt."""

import re

import nbformat
import pytest

from autograder.marks.rubrics import rubric_in
from tests.support.courses import ROOT

CELLS = nbformat.read(ROOT / "assignments/project/project.ipynb", as_version=4).cells
PARTS = ["question", "cleaning", "map", "clusters", "defence"]
SONGS = "title,beats,style\nÉté,90,folk\nb,95,folk\nc,170,punk\nd,180,punk\n"
OWN_TABLE = """
final_table = pd.read_csv("songs.csv")
final_map = [[beats, 0] for beats in final_table["beats"]]
final_labels = final_table["style"]
"""


@pytest.mark.parametrize("part", PARTS)
def test_a_parts_points_are_the_same_in_its_heading_its_list_and_its_rubric(part):
    cells = {cell.id: cell for cell in CELLS}
    statement, items = cells[f"about_{part}"].source, rubric_in(cells[part].source).items
    points = cells[part].metadata.nbgrader.points
    assert f"({points} points)" in statement
    assert sum(map(int, re.findall(r"\*\((\d)\)\*", statement))) == points
    assert sum(item.points for item in items) == points and len(items) <= 9


def test_a_table_of_ones_own_waits_only_for_its_marks_unless_its_file_is_missing(graders):
    course = graders("project").folder
    handed_in = {
        "whole": (OWN_TABLE, {"songs.csv": SONGS}),
        "short": (OWN_TABLE + "final_labels = final_labels[1:]", {"songs.csv": SONGS}),
        "forgot": (OWN_TABLE, {}),
    }
    for student, (code, files) in handed_in.items():
        work = course.work(student).answer("results", code)
        work.files = {work.file_name: work.text(), **files}
        work.hand_in()
    course.run("grade")
    assert {student: row["status"] for student, row in course.rows().items()} == {
        "whole": "needs-marking",
        "short": "needs-marking",
        "forgot": "needs-attention",
    }
    assert [course.auto_scores(each)["test_results"] for each in ["whole", "short"]] == [2, 0]
    assert "4 rows, but there are 3 labels" in course.feedback("short")
