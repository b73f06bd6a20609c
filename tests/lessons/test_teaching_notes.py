"""The teaching notes keep up with the start page's plan."""

import re

import nbformat

from tests.support.courses import ROOT


def test_every_sitting_of_the_plan_has_a_row_that_fills_it():
    start = nbformat.read(ROOT / "lectures/00_start.ipynb", as_version=4).cells[0].source
    plan = re.findall(r"^\| [\d–]+ \| \[[^]]+\]\((\S+\.ipynb)\) \| (\d) \|", start, re.MULTILINE)
    sittings = []
    for row in (ROOT / "docs/teaching.md").read_text().splitlines():
        if minutes := re.findall(r"[\dz]: (\d+)(?=<br>| \|)", row):
            sittings += re.findall(r"\(\.\./lectures/(\S+)\)", row) or sittings[-1:]
            assert 75 <= sum(map(int, minutes)) <= 100, row
    assert plan and sorted(sittings) == sorted(p for p, count in plan for _ in range(int(count)))
