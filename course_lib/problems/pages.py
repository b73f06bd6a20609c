"""Turn a sheet's Markdown into HTML that needs no script. Its formulas become MathML."""

import re
from typing import Any

import jinja2
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

# MathML would space a number's sign as a subtraction, and leave no room round a function's name.
_SPACING = {
    re.compile(r"((?:[,=(>]|\\approx|\\times)[\\ ]*)(-[\d.]+)(?![\d.^])"): r"\1{\2}",
    re.compile(r"(?<=\w)(?=\\(?:sin|cos|ln))"): r"\\,",
    re.compile(r"(\\(?:sin|cos|ln|det))(?=[\\ ])"): r"\1\\,",
    re.compile(r"\\bar(?=\{)"): r"\\overline",
}


def _formula(latex: str, options: dict[str, Any]) -> str:
    for pattern, spaced in _SPACING.items():
        latex = pattern.sub(spaced, latex)
    return convert(latex, display="block" if options["display_mode"] else "inline")


_MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin, renderer=_formula)


def html(markdown: str) -> Markup:
    markdown = markdown.replace(" **[", "\N{NO-BREAK SPACE}**[")  # Marks never start a line.
    # The class "math" would invite a page's MathJax to typeset the formula a second time.
    return Markup(_MARKDOWN.render(markdown).replace('class="math ', 'class="formula '))


_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True)
_TEMPLATES.filters["html"] = html


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)
