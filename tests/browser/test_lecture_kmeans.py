"""Lecture 03's board, in JupyterLab."""

import json

import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.cluster.vq import kmeans2, vq

from course_lib import datasets
from tests.browser.lab_page import middle_of, open_notebook, run_command, show_cell
from tests.lessons.running import LECTURES, read

pytestmark = pytest.mark.browser

NEEDED_CELLS = ("setup", "load-penguins", "standardise", "board-lloyd")
ASK_KERNEL = """async () => {
    const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
    const user_expressions = { centers: "board.centers" };
    const reply = await kernel.requestExecute({ code: "", user_expressions }).done;
    return reply.content.user_expressions.centers.data["text/plain"];
}"""


@pytest.fixture
def X():
    table = datasets.penguins()[["bill_length_mm", "flipper_length_mm"]].dropna()
    return ((table - table.mean()) / table.std(ddof=0)).to_numpy()


@pytest.fixture
def board(page, start_lab, tmp_path):
    """The lecture's own cells, as far as the board needs them, run in JupyterLab."""
    notebook = read(LECTURES / "03_kmeans.ipynb")
    notebook.cells = [cell for cell in notebook.cells if cell.id in NEEDED_CELLS]
    notebook.cells.append(nbformat.v4.new_code_cell("board = _"))
    nbformat.write(notebook, tmp_path / "lecture.ipynb")
    open_notebook(page, start_lab(tmp_path).url("lecture.ipynb"))
    run_command(page, "notebook:run-all-cells")
    cell = show_cell(page, "board-lloyd")
    cell.locator(".geo-cost").wait_for()
    return cell


@pytest.mark.slow
def test_a_student_drags_a_centre_and_steps_lloyd(page, board, X):
    def expect_cost(labels, centers):
        cost = ((X - centers[labels]) ** 2).sum()
        expect(board.locator(".geo-cost")).to_have_text(f"{cost:.1f}")

    def centers_in_kernel():
        return np.array(json.loads(page.evaluate(ASK_KERNEL)))

    centers = np.array([[-1.5, -1.5], [0, -1.5], [-1.5, 1]])
    expect_cost(vq(X, centers)[0], centers)
    expect(board.locator("img")).to_be_hidden()

    # Centres 0 and 1 are 1.5 apart, which gives the scale of the screen.
    handles = board.locator(".geo-handle")
    (left, _), (x, y) = middle_of(handles.nth(0)), middle_of(handles.nth(1))
    unit = (x - left) / 1.5
    page.mouse.down()
    page.mouse.move(x + 2 * unit, y - 3 * unit, steps=5)
    while_held = board.locator(".geo-cost").inner_text()
    page.mouse.up()
    centers = centers_in_kernel()
    assert centers == pytest.approx(np.array([[-1.5, -1.5], [2, 1.5], [-1.5, 1]]), abs=0.03)
    assert while_held == f"{(vq(X, centers)[1] ** 2).sum():.1f}"

    page.keyboard.press("ArrowDown")
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    centers += [[0, 0], [0, -0.1], [0.1, 0]]
    labels = vq(X, centers)[0]
    expect_cost(labels, centers)

    # From here on there is no kernel.
    page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    moved = kmeans2(X, centers, minit="matrix", iter=1)[0]
    board.get_by_role("button", name="Step: update").click()
    expect_cost(labels, moved)
    page.keyboard.press("Enter")
    expect_cost(vq(X, moved)[0], moved)
    board.get_by_role("button", name="Run to the end").click()
    final, labels = kmeans2(X, centers, minit="matrix", iter=300)
    expect_cost(labels, final)

    # Someone who opens the saved notebook has a working board, and the figure's alt text.
    run_command(page, "docmanager:save")
    page.reload()
    page.get_by_role("img", name="three loose clouds").wait_for(state="attached")
    reopened = show_cell(page, "board-lloyd")
    reopened.get_by_role("button", name="Run to the end").click()
    expect(reopened.locator(".geo-story")).to_contain_text("Round")
