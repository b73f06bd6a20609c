"""What goes wrong in a student's first weeks, in one JupyterLab with its default settings."""

import sys
import time
from contextlib import chdir

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from autograder.checks import get_homework
from tests.browser.lab_page import open_notebook, run_command, show_cell
from tests.browser.test_kit import PATIENT, run_cell, wait_for_notebook
from tests.publish.kit.editing import COPY, edit, write_kit
from tests.support.small_course import NAME, fix_the_test, write_small_course

pytestmark = [pytest.mark.browser, pytest.mark.slow]

LESSON, FETCH = "lectures/01.ipynb", "lectures/00_fetch.ipynb"
CELLS = {
    "setup": "from course_lib.widgets import *",
    "quiz": "Quiz([Question('One and one?', [wrong('Three', 'Too many.'), right('Two', 'Yes.')])])",
    "board": "board = LloydBoard([[0, 0], [0, 1], [4, 0], [4, 1]], [[0, 0]])\nboard",
    "move": "board.centers = [[0, 0.5], [4, 0.5]]",
}
RIGHT = "def widest(X): return np.ptp(X, axis=0).max()"
PANEL = "jupyterapp.shell.currentWidget"


def widgets_survive(page, kit):
    wait_for_notebook(page, LESSON)
    run_command(page, "notebook:run-all-cells")
    expect(show_cell(page, "board").locator(".geo-cost")).to_have_text("1.0", **PATIENT)

    quiz = show_cell(page, "quiz")
    quiz.get_by_role("button", name="Three").click()
    quiz.get_by_role("button", name="Two").click()
    with page.expect_response(
        lambda response: response.request.method == "PUT" and "/contents/" in response.url
    ):
        page.keyboard.press("Control+s")
    assert "geo-output" in (kit / LESSON).read_text()
    quiz.get_by_role("button", name="Start again").focus()
    page.keyboard.press("Shift+Enter")
    page.wait_for_function(f"{PANEL}.content.activeCell.model.id === 'board'")
    expect(quiz.locator(".jp-InputPrompt")).to_have_text("[5]:")
    expect(quiz.locator(".geo-score")).to_contain_text("Answered 1 of 1; 0 right")

    run_command(page, "docmanager:save")
    page.evaluate(f"() => {PANEL}.sessionContext.restartKernel()")
    for is_reopened in (False, True):
        if is_reopened:
            page.reload()
        wait_for_notebook(page, LESSON)
        quiz, board = show_cell(page, "quiz"), show_cell(page, "board")
        expect(quiz.locator(".geo-why").first).to_have_text("✗ No. Too many.")
        board.get_by_role("button", name="Reset").click()
        expect(board.locator(".geo-cost")).to_be_visible()
        expect(page.locator(".jupyter-widgets:visible")).to_have_count(0)
        assert "model not found" not in page.locator(".jp-Notebook:visible").inner_text()


def checks_say_what_happened(page, look):
    def output_of(cell_id, text=None):
        return run_cell(page, cell_id, text).locator(".jp-OutputArea-output")

    run_command(page, "docmanager:open", path=COPY)
    wait_for_notebook(page, COPY)
    run_cell(page, "widest", RIGHT)
    forgot = output_of("test_widest")
    expect(forgot).to_contain_text("The checks are not loaded yet")
    assert len(forgot.inner_text().strip().splitlines()) == 1
    look("forgot")

    page.evaluate(f"{PANEL}.content.activeCellIndex = 1")
    run_command(page, "notebook:run-cell")
    pointer = "the one that begins import numpy as np"
    expect(output_of("test_widest")).to_contain_text(pointer)
    expect(output_of("widest", f"{RIGHT}\nnp.pi").last).to_contain_text(pointer)
    look("skipped")
    run_cell(page, "imports")
    expect(output_of("test_widest")).to_contain_text("Passed")

    run_cell(page, "widest", RIGHT.replace("def", "deff"))
    expect(output_of("test_widest")).to_contain_text("stopped with SyntaxError")
    look("stale")

    run_cell(page, "widest", "def widest(X):\n    open('began', 'w'); __import__('time').sleep(60)")
    check = show_cell(page, "test_widest")
    check.locator(".cm-content").click()
    page.keyboard.press("Control+Enter")
    began = f"homework/{NAME}/began"
    while not page.evaluate("p => jupyterapp.serviceManager.contents.get(p).catch(() => 0)", began):
        page.wait_for_timeout(100)
    run_command(page, "notebook:interrupt-kernel")
    stopped = check.locator(".jp-OutputArea-output")
    expect(stopped).to_contain_text("You interrupted the check. Your widest was at: open(")
    assert len(stopped.inner_text().strip().splitlines()) == 1

    run_cell(page, "widest", RIGHT)
    expect(output_of("test_widest")).to_contain_text("Passed")
    show_cell(page, "imports").locator(".cm-content").click()
    page.keyboard.press("End")
    page.keyboard.insert_text("\nwhile True: pass")
    run_command(page, "docmanager:save")
    closing = output_of("sum_up")
    expect(closing).to_contain_text("4 / 4 on the visible checks", **PATIENT)
    expect(closing).to_contain_text("import numpy as np was still running after 3 seconds")
    look("closing")


def test_one_sitting(tmp_path, page, start_lab, look=lambda name: None):
    fix_the_test(course := write_small_course(tmp_path / "course"))
    (course.root / "course.toml").write_text("limits.cell_seconds = 3")
    (course.root / "lectures").mkdir()
    cells = [new_markdown_cell("# A lesson\n\nOne and one make three.", id="title")]
    cells += [new_code_cell(text, id=name) for name, text in CELLS.items()]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(new_notebook(cells=cells, metadata=kernel), course.root / LESSON)
    assert course.run("release").exit_code == 0
    with chdir(kit := write_kit(course, tmp_path / "kit")):
        get_homework()
    time.sleep(1)  # Kits are told apart by the second in which they were written.
    edit(course.root / LESSON, title="# A lesson\n\nOne and one make two.")
    write_kit(course, kit / "newer")

    # start.py brings in the correction, before any page is open.
    lab = start_lab(kit, sys.executable, "start.py")
    open_notebook(page, lab.url(FETCH))
    news = run_cell(page, "get-homework")
    expect(news).to_contain_text("Cell 1 was changed, under A lesson")
    expect(news.locator("del, ins")).to_have_text(["three", "two"])
    look("corrected")
    expect(run_cell(page, "get-homework")).to_contain_text("Nothing is new")

    run_command(page, "docmanager:open", path=LESSON)
    widgets_survive(page, kit)
    look("reopened")
    checks_say_what_happened(page, look)
