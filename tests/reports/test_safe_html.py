"""Students' Markdown still reads well, and nothing in it runs or loads."""

import base64
import json
from html.parser import HTMLParser

import pytest
from nbconvert.filters import markdown2html

from autograder.checks.running.master import Master
from autograder.checks.running.rebuild import Cell
from autograder.grading.assignment import Assignment
from autograder.grading.result import GradedCell, GradedNotebook, Result
from autograder.reports.autograded import autograded_files
from autograder.reports.safe_html import Pictures, comment, markdown
from autograder.sandbox.limits import Limits
from tests.support.courses import visible_text

PNG = base64.b64encode(b"\x89PNG sample").decode()


def in_formgrader(text):
    notebook = GradedNotebook(Master("hw", []), [GradedCell(Cell("markdown", text))])
    files = autograded_files(Assignment("hw", [], Limits()), Result([notebook]))
    return markdown2html(json.loads(files["hw.ipynb"])["cells"][0]["source"])


def tags_in(page):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(page)
    return found


@pytest.mark.parametrize("render", [markdown, in_formgrader])
@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "a\n\n</div>\n\n<img src=x onerror=alert(1)>",
        "```\n\n</pre><script>alert(1)</script>\n\n```",
        "[a](javascript:alert(1)) [b][c] <javascript:alert(1)>\n\n[c]: javascript:alert(1)",
        "![a](http://127.0.0.1/seen) ![b](../../logout) ![c](attachment:missing.png)",
        "![a](data:image/svg+xml;base64,PHN2Zz4=) [b](data:text/html,x)",
        r"$\text{<img src=x onerror=alert(1)>}$ $\href{javascript:alert(1)}{a}$",
        r"$\def\a{\a\a}\a$ $" + "{" * 2000 + "$",
    ],
)
def test_nothing_runs_or_loads(render, text):
    tags = tags_in(render(text))
    assert tags
    for tag, attributes in tags:
        assert tag not in ("script", "iframe", "style", "svg")
        assert not {"src", "href", "onerror", "style"} & attributes.keys()


@pytest.mark.parametrize("render", [markdown, in_formgrader])
def test_honest_text_keeps_its_meaning(render):
    page = render(r"If **a<b** then `x < y`, and $\frac{k}{n} < 1$. [See](https://example.org/).")
    assert "If a<b then x < y" in visible_text(page) and "kn<1" in visible_text(page)
    assert "<mfrac>" in page and "<strong>" in page and 'href="https://example.org/"' in page


@pytest.mark.parametrize("text", ["**long** " * 20_000, "$$ **never closed**\n\n" * 1000])
def test_text_too_slow_to_typeset_is_shown_as_typed(text):
    assert markdown(text) == f"<pre>{text}</pre>"


def test_pictures_are_embedded_once():
    text = f"![](attachment:a%20b.png) ![](mine.png) ![](data:image/png;base64,{PNG}) ![](mine.png)"
    attachments = {"a b.png": {"image/png": PNG}}
    page = markdown(text, attachments, Pictures({"mine.png": base64.b64decode(PNG)}))
    assert page.count(f'src="data:image/png;base64,{PNG}"') == 3


@pytest.mark.parametrize(
    ("latex", "shown"),
    [
        (r"\begin{aligned} a &= b \\ &= c \end{aligned}", "a=b=c"),
        (r"\Big\| x \Big\| + \bigl\{ y \bigr\} \bigcup z", "‖x‖+{y}⋃z"),
    ],
)
def test_a_formula_shows_none_of_its_markup(latex, shown):
    assert visible_text(markdown(f"$${latex}$$")).replace(" ", "") == shown


@pytest.mark.parametrize(
    ("typed", "formulas", "shown"),
    [
        (r"Only if \(k < n\).", 1, "Only if k<n."),
        (r"So \[a_1 * b_1 * c\]", 1, "So a1*b1*c"),
        ("It costs $5 and $10.", 0, "It costs $5 and $10."),
        ("From $5-$10, so $k$ is 2", 1, "From $5-$10, so k is 2"),
        ("$2k$ or $ 3k $ or $1 + k $.", 3, "2k or 3k or 1+k."),
        (r"`\(k\)` and \(<b>", 0, r"\(k\) and (<b>"),
    ],
)
def test_a_comment_has_the_formulas_that_its_marker_meant(typed, formulas, shown):
    page = comment(typed)
    assert (page.count("<math"), visible_text(page)) == (formulas, shown)
