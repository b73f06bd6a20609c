"""Which of a lesson's words and outputs go on which slide."""

import re

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from autograder.publish.lessons.outputs import fit_to_page
from autograder.publish.lessons.reading import find_lessons
from autograder.publish.slides.deck import slides_of
from autograder.publish.slides.prose import blocks_of, length, sentences_of
from tests.support.courses import ROOT

ASIDE = "Here is an aside that runs on for a good many words and adds very little to the rest. " * 3
FIGURE = new_output("display_data", {"image/png": "AAAA", "text/plain": "<Figure>"})


def deck(*cells):
    cells = [new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    return slides_of(new_notebook(cells=[new_markdown_cell("# Title\n\n## One"), *cells]))[1:]


def text(parts):
    return re.sub("<[^>]*>", "", " ".join(parts))


def asked(cell, slide_type):
    cell.metadata["slideshow"] = {"slide_type": slide_type}
    return cell


def test_sentences_end_at_full_stops_but_not_in_names_code_or_formulas():
    (paragraph,) = blocks_of("**Step 1.** Ask J. Doe, e.g. now. `a. b` is $x. y$. k-means < 3?")
    assert [sentence.text for sentence in sentences_of(paragraph)] == [
        "Step 1. Ask J. Doe, e.g. now.",
        r"a. b is \(x. y\).",
        "k-means &lt; 3?",
    ]


def test_a_definition_comes_with_what_it_points_back_to_and_the_rest_is_in_the_notes():
    (slide,) = deck(f"{ASIDE}Add the squares. That is the **cost**. {ASIDE}")
    assert text(slide.points) == "Add the squares. That is the cost."
    assert text(slide.notes).count("an aside") == 6


def test_a_formula_comes_with_the_sentences_that_bring_in_its_symbols():
    (slide,) = deck(f"Let $n$ be the count. {ASIDE}We find\n\n$$n < 2$$\n\nfor short lists.")
    assert " ".join(text(slide.points).split()) == (
        r"Let \(n\) be the count. We find \[n &lt; 2\] for short lists."
    )


def test_a_figure_has_its_finding_and_not_its_code():
    printed = new_output("stream", text="mean 3")
    (slide,) = deck(new_code_cell("draw()", outputs=[printed, FIGURE]), "It rises.")
    assert (slide.exhibit.kind, slide.finding) == ("figure", "It rises.")
    assert "draw" not in slide.exhibit.html and "mean 3" in text(slide.notes)


def test_an_answer_is_not_on_the_slide_that_asks():
    widget = new_output("display_data", {"text/html": "<script></script>"})
    question, answer = deck(
        "**Try it.** Where is it?",
        new_code_cell(outputs=[widget]),
        "<details><summary>Answer</summary>\n\nAt 7.\n\n</details>",
    )
    assert question.exhibit.kind == "widget" and "7" not in text(
        [*question.points, question.finding]
    )
    assert text(answer.points) == "Answer At 7."


def test_long_lists_and_tables_are_divided_and_keep_their_numbers_and_heads():
    first, second = deck("".join(f"1. {'word ' * 20}\n" for _ in range(6)))
    assert len(first.points) == 3 and 'start="4"' in second.points[0]
    parts = [slide.exhibit.html for slide in deck("| head |\n|---|\n" + "| row |\n" * 12)]
    assert [(part.count(">head<"), part.count(">row<")) for part in parts] == [(1, 6), (1, 6)]


def test_printed_text_stays_text():
    (slide,) = deck(new_code_cell("f()", outputs=[new_output("stream", text="<script>")]))
    assert slide.exhibit.kind == "code" and "&lt;script&gt;" in slide.exhibit.html


def test_jupyters_slide_types_overrule_the_choice():
    whole, code, figure = deck(
        asked(new_markdown_cell(ASIDE), "slide"),
        asked(new_markdown_cell("For the speaker."), "notes"),
        asked(new_markdown_cell("Skipped."), "skip"),
        asked(new_code_cell("draw()", outputs=[FIGURE]), "slide"),
    )
    assert text(whole.points) == ASIDE.strip() and "draw" in code.exhibit.html
    assert "For the speaker." in text(whole.notes) and figure.exhibit.kind == "figure"
    assert "Skipped" not in str([whole, code, figure])


@pytest.mark.parametrize(
    "odd", ["", "<!-- a -->", "-", "1.\n2.", "<details></details>", "> ", "**"]
)
def test_odd_markdown_stops_nothing(odd):
    assert "After." in text(deck(odd, "## Two\n\nAfter.")[-1].points)


def test_in_our_lessons_every_formula_is_on_a_slide_and_no_slide_is_a_wall_of_text():
    for lesson in (each for each in find_lessons(ROOT) if not each.is_sheet):
        page = fit_to_page(lesson, lesson.notebook)
        slides = slides_of(page)
        shown = "".join(point for slide in slides for point in slide.points)
        cells = [cell.source for cell in page.cells if cell.cell_type == "markdown"]
        formulas = [b for cell in cells for b in blocks_of(cell) if "math" in b.get("class", [])]
        assert all(str(formula) in shown for formula in formulas), lesson.path
        assert max(length(" ".join(slide.points)) for slide in slides) <= 120, lesson.path
