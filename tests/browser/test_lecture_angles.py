"""The vector board of lecture 01 and the search box of lecture 02, in JupyterLab and bare."""

from itertools import product

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.spatial.distance import cosine
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from course_lib import datasets
from course_lib.widgets.search import SearchBox
from course_lib.widgets.vectors import VectorBoard
from tests.browser.bare_widget import show_widget
from tests.browser.lab_page import middle_of, open_notebook, run_command, show_cell
from tests.lessons.running import LECTURES, read

pytestmark = pytest.mark.browser

NEEDED_CELLS = {
    "01_angles.ipynb": ("setup", "board-projection", "random-angles"),
    "02_cosine_similarity.ipynb": ("setup", "load-speeches", "count-terms", "search-box"),
}
SWITCHES = ("Weight by idf", "Drop terms", "Divide by the lengths")
LETTERS = "[a-z]{2,}"


@pytest.fixture
def bare_page(page):
    plt.switch_backend("agg")
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    yield page
    assert errors == []


def expect_measures(board, u, v):
    u, v = np.array(u, dtype=float), np.array(v, dtype=float)
    degrees = np.degrees(np.arccos(1 - cosine(u, v)))
    expect(board.locator(".geo-product")).to_have_text(f"{u @ v:z.2f}".replace("-", "−"))
    expect(board.locator(".geo-degrees")).to_have_text(f"{degrees:.1f}°")
    expect(board.locator(".geo-distance")).to_have_text(f"{np.linalg.norm(u - v):.2f}")
    foot = board.locator(".geo-foot").inner_text().replace("−", "-").strip("()")
    nearest = u * np.linalg.lstsq(u[:, None], v)[0]
    assert np.fromstring(foot, sep=",") == pytest.approx(nearest, abs=0.0051)


def drag_and_use_the_keys(page, board):
    expect_measures(board, [4, 0], [2, 3])
    expect(board.locator("img")).to_be_hidden()
    # The tips are 2 apart from left to right, which gives the scale of the screen.
    handles = board.locator(".geo-handle")
    (right, _), (x, y) = middle_of(handles.nth(0)), middle_of(handles.nth(1))
    unit = (right - x) / 2
    page.mouse.down()
    page.mouse.move(x - 5 * unit, y + unit, steps=5)
    expect_measures(board, [4, 0], [-3, 2])
    page.mouse.up()
    for key in ["ArrowRight", "Shift+Tab", "ArrowUp", "ArrowUp"]:
        page.keyboard.press(key)
    expect_measures(board, [4, 0.2], [-2.9, 2])


def type_and_switch(page, box):
    status, prose = box.get_by_role("status"), read(LECTURES / "02_cosine_similarity.ipynb").cells
    (answer,) = (cell.source for cell in prose if cell.id == "libraries")
    expect(status).to_contain_text("First: 2002")
    for switch, year in zip(SWITCHES, [1944, 1814, 1946], strict=True):
        box.get_by_label(switch).press("Space")
        expect(status).to_contain_text(f"First: {year}")
        assert f"{year} wins" in answer
        page.keyboard.press("Space")

    # Outside a text box, these letters would be JupyterLab's commands to add and delete cells.
    query = "Add a bomb, an atomic bomb"
    box.get_by_label("Query", exact=True).clear()
    page.keyboard.type(query)
    texts = datasets.speeches()["text"]
    model = TfidfVectorizer(token_pattern=LETTERS, max_df=len(texts) - 1)
    scores = (model.fit_transform(texts) @ model.transform([query]).T).toarray().ravel()
    expect(box.locator(".geo-score")).to_have_text([f"{s:.3f}" for s in -np.sort(-scores)[:8]])


@pytest.mark.slow
def test_a_student_drags_and_types_with_the_kernel_gone(page, start_lab, tmp_path):
    """Both lectures' own cells share one notebook, since starting JupyterLab is the slow part."""
    cells = [
        nbformat.v4.new_code_cell(cell.source, id=f"{cell.id}-{name[:2]}")
        for name, ids in NEEDED_CELLS.items()
        for cell in read(LECTURES / name).cells
        if cell.id in ids
    ]
    metadata = read(LECTURES / "01_angles.ipynb").metadata
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), tmp_path / "a.ipynb")
    open_notebook(page, start_lab(tmp_path).url("a.ipynb"))
    run_command(page, "notebook:run-all-cells")
    show_cell(page, "search-box-02").locator(".geo-search").wait_for()
    board = show_cell(page, "board-projection-01")
    board.locator(".geo-product").wait_for()
    page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.shutdown()")

    drag_and_use_the_keys(page, board)
    slider = show_cell(page, "random-angles-01").get_by_role("slider")
    for key, d in [("ArrowRight", "3"), ("ArrowUp", "10"), ("ArrowLeft", "3")]:
        slider.press(key)
        expect(slider).to_have_attribute("aria-valuetext", d)
    type_and_switch(page, show_cell(page, "search-box-02"))


def test_the_board_at_its_extremes(bare_page):
    page = bare_page
    show_widget(page, VectorBoard([4, 2], [1, 2], projection=True))
    for u, v, story in [
        ([0.1, 0.3], [-0.9, 0.3], "right angle"),
        ([0.1, 0.7], [0.3, 2.1], "same way"),
        ([5, 5], [-5, -5], "opposite ways"),
        ([-5, 0.1], [-5, -0.1], "acute"),
        ([0.1, 0], [-5, 5], "obtuse"),
        ([1, 1], [0, 0], "no angle"),
        ([0, 0], [1, 1], "no angle"),
    ]:
        page.evaluate("([u, v]) => { model.set('u', u); model.set('v', v); }", [u, v])
        expect(page.locator(".geo-story")).to_contain_text(story)
        assert "NaN" not in page.locator("main").inner_html()
        if story != "no angle":
            expect_measures(page, u, v)

    page.mouse.move(*middle_of(page.locator(".geo-handle").last))
    page.mouse.down()
    page.mouse.move(1270, 0)
    page.mouse.up()
    assert page.evaluate("model.get('v')") == [5, 5]
    page.get_by_role("button", name="Reset").click()
    assert page.evaluate("[model.get('u'), model.get('v')]") == [[4, 2], [1, 2]]


def test_the_search_scores_as_scikit_learn_does_at_every_setting(bare_page):
    page = bare_page
    documents = ["the war the war tax", "the constructor of the tax", "the gold", "the"]
    counter = CountVectorizer(token_pattern=LETTERS)
    counts, names = counter.fit_transform(documents), ["<b>a</b>", "b", "c", "d"]
    query = 'The "tax", tax <i>constructor</i> war'
    show_widget(page, SearchBox(counts, counter.get_feature_names_out(), names, query=query))
    expect(page.locator("tbody")).to_contain_text("<b>a</b>")

    for use_idf, drop, divide in product([True, False], repeat=3):
        for switch, is_on in zip(SWITCHES, [use_idf, drop, divide], strict=True):
            page.get_by_label(switch).set_checked(is_on)
        options = {"use_idf": use_idf, "max_df": 4 - drop, "norm": "l2" if divide else None}
        model = TfidfVectorizer(token_pattern=LETTERS, **options)
        scores = (model.fit_transform(documents) @ model.transform([query]).T).data
        shown = [f"{score:.{3 if divide else 1}f}" for score in sorted(scores, reverse=True)]
        expect(page.locator(".geo-score")).to_have_text(shown)

    for nothing in ["", "1862 é", "unheard"]:
        page.get_by_label("Query", exact=True).fill(nothing)
        expect(page.get_by_role("status")).to_contain_text("No document matches")
