"""An exercise has a slide, and then the lesson goes on."""

from nbformat.v4 import new_code_cell, new_output

from autograder.checks.notebook import UNATTEMPTED
from tests.publish.slides.test_deck import deck, text


def test_after_the_stub_the_lesson_goes_on_under_its_own_heading():
    verdict = new_output("display_data", {"text/html": "Not yet"}, metadata={UNATTEMPTED: True})
    stub = new_code_cell("def f():\n    raise NotImplementedError()", outputs=[verdict])
    task, after = deck("### Exercise 1\n\nWrite `f`.", stub, "Now we use it.")
    assert (task.kind, task.exhibit) == ("exercise", None)
    assert (after.title, after.kind, text(after.points)) == ("One", "text", "Now we use it.")
