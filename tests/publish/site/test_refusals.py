"""What stops a build, and what a build leaves alone."""

import re
import sys
from functools import partial

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.files.errors import CannotRun
from autograder.publish.pages import placing
from autograder.publish.site import sources
from tests.publish.site.reading import homework_solutions, leaked_solutions
from tests.publish.site.sample_course import write_course
from tests.support.courses import ROOT, assert_refused, run_course

publish = partial(placing.publish, kind="site")


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.name != ".course-site")
    return {file.relative_to(folder).as_posix(): file.read_text() for file in files}


@pytest.fixture
def folder(tmp_path):
    return write_course(tmp_path / "course", {"01.ipynb": ["1"]})


@pytest.mark.parametrize("name", [".", "lectures", "mine", "mine/index.html", "mine/index.html/a"])
def test_what_is_not_a_sites_folder_is_refused(folder, name):
    before = contents(write_files(folder, {"mine/index.html": "my page"}))
    assert_refused(run_course(folder, "site", name), name)
    assert contents(folder) == before


def test_building_again_replaces_the_sites_own_files_and_no_others(tmp_path):
    site = write_files(tmp_path / "site", {".git/HEAD": "main"})
    publish(write_files(tmp_path / "first", {"index.html": "1", "labs/old.html": "1"}), site)
    write_files(site, {"CNAME": "mine", "labs/notes.html": "mine"})
    publish(write_files(tmp_path / "second", {"index.html": "2"}), site)
    kept = {".git/HEAD": "main", "CNAME": "mine", "labs/notes.html": "mine", "index.html": "2"}
    assert contents(site) == kept

    with pytest.raises(CannotRun, match=r"would overwrite .*notes\.html"):
        publish(write_files(tmp_path / "third", {"labs/notes.html": "3"}), site)
    assert contents(site) == kept


@pytest.mark.parametrize(
    ("cell", "reason"),
    [("1 / 0", "ZeroDivisionError: division by zero"), ("import os; os._exit(1)", "kernel died")],
)
def test_a_lesson_that_fails_is_named_and_the_old_site_stays(tmp_path, cell, reason):
    course = write_course(tmp_path / "course", {"labs/01.ipynb": [new_markdown_cell("# A"), cell]})
    publish(write_files(tmp_path / "old", {"index.html": "old"}), course / "public")
    assert_refused(run_course(course, "site", "public"), "lectures/labs/01.ipynb", "cell 2", reason)
    assert contents(course / "public") == {"index.html": "old"}


@pytest.mark.parametrize(
    "cell",
    [
        new_code_cell("def f():\n    ### BEGIN SOLUTION\n    return 1\n    ### END SOLUTION"),
        new_markdown_cell("Because.", metadata={"nbgrader": {"solution": True}}),
    ],
)
def test_homework_among_the_lessons_is_refused(tmp_path, cell):
    course = write_course(tmp_path, {"hw.ipynb": ["1", cell]})
    assert_refused(run_course(course, "site", "public"), "Cell 2 of lectures/hw.ipynb", "homework")
    assert not (course / "public").exists()


@pytest.mark.parametrize("text", ["", "[]", '{"nbformat": 4}', '{"nbformat": 4, "cells": [1]}'])
def test_a_damaged_notebook_is_named(folder, text):
    (folder / "lectures/02.ipynb").write_text(text)
    assert_refused(run_course(folder, "site", "public"), "lectures/02.ipynb is not a readable")


def test_it_needs_a_course_with_lessons(tmp_path):
    assert_refused(run_course(tmp_path, "site", "public"), "not a course folder")
    assert_refused(run_course(write_course(tmp_path, {}), "site", "public"), "no lessons")


def test_a_missing_extra_is_named(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "myst_nb", None)
    assert_refused(run_course(folder, "site", "public"), "myst_nb", "[site]")


def test_the_manual_is_grouped_by_reader_and_a_page_with_none_comes_last(tmp_path, monkeypatch):
    pages = dict.fromkeys(["docs/a-new-page.md", "docs/architecture.md", "docs/kit.md"], "# A")
    monkeypatch.setattr(sources, "material_folder", lambda: write_files(tmp_path / "in", pages))
    sources.write_sources(tmp_path / "out", tmp_path, [], [])
    index = contents(tmp_path / "out")["index.md"]
    assert re.findall(r":caption: (.+)\n:maxdepth: 1\n\ndocs/(.+)\n```", index) == [
        ("For instructors", "kit"),
        ("For contributors", "architecture"),
        ("Other pages", "a-new-page"),
    ]


def test_every_page_of_the_manual_has_a_reader(tmp_path):
    sources.write_sources(tmp_path / "out", tmp_path, [], [])
    index = (tmp_path / "out/index.md").read_text()
    assert "For students" in index and "Other pages" not in index


def test_the_scan_for_solutions_finds_them(tmp_path):
    write_files(
        tmp_path, {"a.ipynb": (ROOT / "assignments/hw2_kmeans/hw2_kmeans.ipynb").read_text()}
    )
    assert ("hw2_kmeans", "lloyd") in leaked_solutions(tmp_path)
    assert len({name for name, _ in homework_solutions() if name.startswith("hw")}) == len(
        list(ROOT.glob("assignments/hw*"))
    )
