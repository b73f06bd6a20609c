"""The start page's plan is the course's, and its prose agrees with its outputs."""

import re

from tests.lessons.running import LECTURES, LESSONS, executed, outputs, read

START = LECTURES / "00_start.ipynb"
# Weeks, lesson, sittings and homework.
PLAN = re.findall(
    r"^\| ([\d–]+) \| \[.*\]\((.*)\) \| (\d) \|.*\|(.*)\|$",
    read(START).cells[0].source,
    re.M,
)


def test_the_plan_has_every_homework_and_every_lesson_in_order():
    planned = [START, *(LECTURES / link for _, link, _, _ in PLAN)]
    assert sorted(planned) == LESSONS
    main_line = [path for path in planned if path.parent.name != "primers"]
    assert main_line == sorted(main_line)
    homework = sorted(file.stem for file in LECTURES.parent.glob("assignments/*/*.ipynb"))
    assert sorted(re.findall(r"`(\w+)` \|$", read(START).cells[0].source, re.M)) == homework


def test_the_plan_has_the_projects_milestones():
    brief = read(LECTURES.parent / "assignments/project/project.ipynb").cells[0].source
    planned = re.findall(r"^\| (\d+) \| \[Project\]", read(START).cells[0].source, re.M)
    assert planned == re.findall(r"^\| (\d+) \|", brief, re.M) != []


def test_the_plan_fits_two_sittings_a_week_for_14_weeks():
    taken = 0
    for weeks, link, sittings, _ in PLAN:
        first, *_, last = [int(week) for week in weeks.split("–")] * 2
        start = max(taken, 2 * (first - 1))
        taken = start + int(sittings)
        assert (start // 2 + 1, (taken + 1) // 2) == (first, last), link
    assert last == 14


def test_the_plan_gives_each_lesson_the_sittings_that_it_asks_for():
    for _, link, sittings, _ in PLAN:
        time = re.search(r"\*\*Time:\*\* (\w+)", read(LECTURES / link).cells[0].source)[1]
        assert {"about": 1, "one": 1, "two": 2, "three": 3}[time] == int(sittings), link


def test_a_primer_comes_before_every_lesson_that_links_to_it():
    links = [link for _, link, _, _ in PLAN]
    for place, link in enumerate(links):
        text = "\n".join(cell.source for cell in read(LECTURES / link).cells)
        assert set(re.findall(r"primers/\w+\.ipynb", text)) <= set(links[:place]), link


def test_the_prose_agrees_with_the_outputs():
    shown = {place: str(output) for place, output in outputs(executed(START))}
    assert re.findall(r"(\d+)\.0", shown["mean-masses"]) == ["3701", "3733", "5076"]
    assert "this page is not in one" in shown["get-homework"]
