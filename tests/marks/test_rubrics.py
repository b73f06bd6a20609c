"""Rubric items as authors write them in a marking guide."""

import pytest

from autograder.files.notebooks import skim_cells
from autograder.marks.rubrics import rubric_in
from tests.support.courses import ROOT


def items_in(guide):
    return [(item.points, item.text) for item in rubric_in(guide).items]


@pytest.mark.parametrize(
    ("line", "points"),
    [
        ("- (+1) Why", 1),
        ("* (-0.5) Why", -0.5),
        ("- (−0,5) Why", -0.5),
        ("- (– .5): Why", -0.5),
        ("1. [+2 points] Why", 2),
        ("- (1 pt) Why", 1),
        ("- (0.5) Why", 0.5),
        ("- (0) Why", 0),
        ("- **(+1½)** Why", 1.5),
        ("- (-1/2)\u00a0Why", -0.5),
        ("    # - (＋1) Why\r", 1),
    ],
)
def test_points_are_read_as_people_type_them(line, points):
    assert items_in(line) == [(points, "Why")]


def test_only_the_hidden_list_with_points_counts():
    guide = """- (+3) Students are shown this.
=== BEGIN MARK SCHEME ===
- (1) The first part
- (a) Another
- (0, 1) is the centre
- (+1) *Says* why,
  at length
Then prose.
=== END MARK SCHEME ==="""
    assert items_in(guide) == [(1, "*Says* why, at length")]


def test_a_comment_goes_on_over_lines_but_not_into_the_code():
    guide = """def f():
    ### BEGIN SOLUTION
    if x:
        # - (-1) No labels
        #   on the axes
            plot()
    ### END SOLUTION"""
    assert items_in(guide) == [(-1, "No labels on the axes")]


def test_a_list_of_deductions_starts_from_full_marks():
    assert rubric_in("- (0) Right\n- (-1) Wrong").start == "full"
    assert rubric_in("- (+2) Right\n- (-1) Wrong").start == "zero"


@pytest.mark.parametrize("file", sorted(ROOT.glob("assignments/*/*.ipynb")), ids=lambda f: f.stem)
def test_every_homework_has_a_rubric_that_fits_the_number_keys(file):
    cells = skim_cells(file.read_bytes())
    guides = [c.source for c in cells if c.kind == "markdown" and "BEGIN SOLUTION" in c.source]
    assert guides
    for guide in guides:
        rubric = rubric_in(guide)
        assert len(rubric.items) == guide.count("\n- (") <= 9
        halves = {rubric.score([item.id for item in rubric.items[:n]], 3) for n in range(10)}
        assert {0, 3} < halves and guide.endswith("END SOLUTION")
