"""One site of two short lessons, with the real reference and manual."""

import os
import shutil
import subprocess
import sys
from functools import partial

import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect

from autograder.checks.handouts.manifest import visible_files
from autograder.publish.lessons import running
from autograder.publish.site import build
from tests.browser.lab_page import middle_of
from tests.publish.site.reading import Visit, broken_addresses, leaked_solutions, parsed
from tests.publish.site.sample_course import write_sample_course
from tests.support.courses import ROOT, run_course

pytestmark = pytest.mark.slow

LESSON = "lectures/01_arrows.html"
PATIENCE = 60_000


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = write_sample_course(tmp_path_factory.mktemp("course"))
    result = run_course(course, "site", "public")
    assert result.exit_code == 0, result.output
    return course / "public", result.stdout


@pytest.fixture
def site(built):
    return built[0]


def test_no_link_is_broken_and_no_solution_is_in_it(site):
    assert broken_addresses(site) == []
    assert leaked_solutions(site) == set()


def test_links_lead_to_pages_and_the_lost_ones_are_named(built):
    site, said = built
    article = parsed(site / LESSON).article
    links = {link.get_text(): link["href"] for link in article.select("a")}
    assert links["the lab"] == links["a lost heading"] == "labs/a%20lab.html"
    assert links["as Jupyter spells it"] == "labs/a%20lab.html#what-s-next"
    assert links["as GitHub does"] == "labs/a%20lab.html#what-s-next"
    assert (links["below"], links["the manual"]) == ("#pictures", "../docs/site.html")
    assert links["a book"] == "https://example.org/book.md"
    assert links["elsewhere"] == "https://example.org/dot.png"
    assert "the homework" in article.get_text() and "the homework" not in links
    assert said.count("cannot link") == 2
    assert "../assignments/hw/hw.ipynb" in said and "a lab.ipynb#gone" in said


def test_the_menu_lists_every_lesson_and_every_page_of_the_manual(site):
    menu = [link["href"] for link in parsed(site / "index.html").select(".sidebar-tree a")]
    assert menu[:3] == [LESSON, "lectures/labs/a%20lab.html", "lectures/problems/arrows.html"]
    assert {f"docs/{page.stem}.html" for page in ROOT.glob("docs/*.md")} <= set(menu)
    assert menu.index("docs/grading.html") < menu.index("docs/architecture.html")


def test_outputs_are_fresh_and_read_sensibly_with_no_kernel(site):
    shown = " ".join(cell.get_text() for cell in parsed(site / LESSON).select(".cell_output"))
    assert "read from the lesson's folder" in shown and "last year" not in shown
    assert "Your turn." in shown and "Not attempted" not in shown
    assert "side: 7" in shown and "area 49" in shown


def test_the_download_is_a_kit_in_which_the_lessons_run(site, tmp_path):
    link = parsed(site / LESSON).select_one(".lesson-download a")
    shutil.unpack_archive(site / "lectures" / link["href"], tmp_path)
    kit = tmp_path / "lessons"
    assert set(visible_files(kit / "handouts/lectures")) == {
        *("01_arrows.ipynb", "labs/a lab.ipynb", "problems/arrows.ipynb"),
        *("beside.txt", "dot.png"),
    }

    def python(code, folder):
        own_code = os.environ | {"PYTHONPATH": str(kit)}
        return subprocess.check_output([sys.executable, "-c", code], cwd=folder, env=own_code)

    python("from autograder.checks import get_homework; get_homework()", kit)
    lesson = nbformat.read(kit / "lectures/01_arrows.ipynb", as_version=4)
    cells = [cell for cell in lesson.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells)
    code = ["from IPython.display import display", *(cell.source for cell in cells)]
    said = python("\n".join([*code, "import course_lib; print(course_lib)"]), kit / "lectures")
    assert b"read from the lesson's folder" in said and bytes(kit / "course_lib") in said


def test_building_again_runs_nothing_and_gives_the_same_site(built, monkeypatch):
    site, said = built
    monkeypatch.delattr(build, "_run_sphinx")
    monkeypatch.delattr(running, "_run_lesson")
    result = run_course(site.parent, "site", "again")
    assert result.exit_code == 0 and result.stdout.count("cannot link") == said.count("cannot link")
    assert build._contents(site.parent / "again") == build._contents(site)


def test_a_page_leaves_out_what_is_only_for_the_notebook(site):
    text = parsed(site / LESSON).article.get_text()
    assert "is for reading" in text and "Shift+Enter" not in text and "Read on." in text


@pytest.mark.browser
def test_a_figure_enlarges_and_the_menus_open_by_keyboard(site, page):
    page.set_viewport_size({"width": 390, "height": 800})
    Visit(page, site.as_uri()).open(LESSON)
    page.get_by_alt_text("beside").click()
    assert page.locator("dialog img").bounding_box()["width"] > 390
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)
    for opener, drawer in [(".nav-overlay-icon", "sidebar"), (".toc-header-icon", "toc")]:
        expect(page.locator(f".{drawer}-drawer")).to_be_hidden()
        page.locator(opener).press("Enter")
        expect(page.locator(f".{drawer}-drawer a:focus")).to_be_in_viewport()
        page.keyboard.press("Escape")
        expect(page.locator(opener)).to_be_focused()


def test_the_reference_shows_signatures_and_docstrings_as_written(site):
    def text(name):
        return parsed(site / f"course_lib/{name}.html").article.get_text()

    assert "|x − y| / (max − min)" in text("gower") and ">>> gower_distances(" in text("gower")
    assert "VectorBoard(u, v, *, projection=False)" in text("widgets")
    assert "A trait" not in text("widgets")
    assert "\nyear, month, day           the scheduled date" in text("datasets").replace(
        "\n ", "\n"
    )
    assert not list(site.rglob("exercises*"))
    assert not any(parsed(file).select(".problematic") for file in site.glob("course_lib/*.html"))


@pytest.mark.browser
def test_a_finger_drags_a_vector_and_not_the_page(site, browser):
    with browser.new_context(viewport={"width": 390, "height": 800}, has_touch=True) as phone:
        Visit(page := phone.new_page(), site.as_uri()).open(LESSON)
        handles = page.locator(".geo-handle")
        handles.last.evaluate("tip => tip.scrollIntoView({behavior: 'instant', block: 'center'})")
        u, v = (np.array(middle_of(handle)) for handle in handles.all())
        touch = partial(phone.new_cdp_session(page).send, "Input.dispatchTouchEvent")
        for step, (x, y) in enumerate(np.linspace(v, u, 10).tolist()):
            touch(
                {"type": "touchMove" if step else "touchStart", "touchPoints": [{"x": x, "y": y}]}
            )
        touch({"type": "touchEnd", "touchPoints": []})
        expect(page.locator(".geo-product")).to_have_text("16.00", timeout=PATIENCE)


@pytest.mark.browser
@pytest.mark.parametrize("from_a_server", [True, False])
def test_a_reader_on_a_phone_drags_answers_and_searches(site, page, serve, from_a_server):
    page.set_viewport_size({"width": 390, "height": 800})
    visit = Visit(page, serve(site) if from_a_server else site.as_uri())
    visit.open(LESSON)
    assert page.locator(".math").count() == 2 and visit.undrawn_formulas() == []
    assert visit.sideways_scroll() == 0
    for name in ("beside", "pasted"):
        assert page.get_by_alt_text(name).evaluate("picture => picture.naturalWidth") == 8

    expect(page.locator("[class^=geo-still] img")).to_be_hidden()
    expect(page.locator(".geo-product")).to_have_text("8.00")
    u, v = page.locator(".geo-handle").all()
    v.drag_to(u, force=True)
    expect(page.locator(".geo-product")).to_have_text("16.00")

    expect(page.locator(".geo-quiz legend")).to_have_text("1. Is </script> text?")
    page.get_by_role("button", name="Five").click()
    expect(page.locator(".geo-quiz")).to_contain_text("Answered 1 of 1; 1 right")

    if from_a_server:
        with page.expect_download() as download:
            page.locator(".lesson-download a").click()
        assert download.value.suggested_filename == "lessons.zip"

    visit.open("search.html?q=zigzag")
    expect(page.locator("#results a")).to_contain_text(["Arrows"], timeout=PATIENCE)
    page.get_by_label("Search the site").fill("Quokka's burrows")
    page.locator("#results a").first.click()
    assert page.url.endswith("a%20lab.html#what-s-next")
    assert visit.faults == []
