"""What a code cell has to show on slides: figures, widgets, tables, printed text and short code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from math import ceil
from textwrap import wrap
from typing import Any, Literal

from bs4 import BeautifulSoup, Tag
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from autograder.publish.lessons.outputs import QUESTIONS, is_unattempted
from autograder.publish.slides.prose import blocks_of

MOST_LINES = 20
_LONGEST_DEFINITION = 25
_WIDEST_LINE = 100
_MOST_ROWS = 9
_LINES_FOR_NOTES = 3
_LINES_UNDER_A_CAPTION = 14
_DEFINITION = re.compile(r"(def|class) ")


@dataclass(frozen=True)
class Exhibit:
    kind: Literal["figure", "widget", "quiz", "table", "code", "printed"]
    html: str
    notes: str = ""
    question: int = 0
    """For a quiz, the one that this slide shows, from 1."""

    @property
    def needs_the_slide(self) -> bool:
        """Whether it would be too small to read under a caption."""
        return self.kind == "code" and _lines(self.html) > _LINES_UNDER_A_CAPTION


def exhibits_of(cell: NotebookNode, *, with_code: bool) -> tuple[list[Exhibit], str]:
    """Its exhibits, and what is left for the notes. Code that only draws a picture is not shown."""
    tags = cell.metadata.get("tags", [])
    outputs = [] if "remove-output" in tags else cell.outputs
    found = [exhibit for output in _merged(outputs) for exhibit in _exhibits(output)]
    notes, shown = "", []
    if any(exhibit.kind in ("figure", "widget", "quiz") for exhibit in found):
        asides = [e for e in found if e.kind == "printed" and _lines(e.html) <= _LINES_FOR_NOTES]
        notes = "".join(exhibit.html for exhibit in asides)
        found = [exhibit for exhibit in found if exhibit not in asides]
    elif found and _lines(cell.source) <= MOST_LINES:
        shown = [cell.source]
    elif not any(map(is_unattempted, cell.outputs)):
        definitions = filter(_DEFINITION.match, cell.source.split("\n\n\n"))
        shown = [each for each in definitions if _lines(each) <= _LONGEST_DEFINITION]
        if shown and _lines(together := "\n\n".join(shown)) <= MOST_LINES:
            shown = [together]
    if with_code:
        shown = [cell.source]
    if "remove-input" in tags:
        shown = []
    code = [highlight(source, PythonLexer(), HtmlFormatter()) for source in shown]
    if shown == [cell.source] and found and _fit_together(code[0], found[0]):
        code[0] += found.pop(0).html
    return [*(Exhibit("code", html) for html in code), *found], notes


def table_parts(table: Tag) -> list[str]:
    """A long table in equal parts, each under the same head."""
    rows = table.select(":scope > tbody > tr")
    if len(rows) <= _MOST_ROWS or table.select("tbody [rowspan]"):
        return [str(table)]
    count = ceil(len(rows) / _MOST_ROWS)
    parts = [rows[len(rows) * n // count : len(rows) * (n + 1) // count] for n in range(count)]
    head = table.thead or ""
    start = f'<table class="{escape(" ".join(table.get_attribute_list("class")))}">{head}<tbody>'
    return [f"{start}{''.join(map(str, part))}</tbody></table>" for part in parts]


def _merged(outputs: list[NotebookNode]) -> Iterator[dict[str, Any]]:
    """Each output's data and metadata, with what was printed in a row as one text."""
    printed = ""
    for output in outputs:
        if output.output_type == "stream":
            printed += output.text if output.name == "stdout" else ""
        elif output.output_type == "error":
            printed += f"{output.ename}: {output.evalue}\n"
        elif not is_unattempted(output):
            yield from [{"text/plain": printed}, {**output.metadata, **output.data}]
            printed = ""
    yield {"text/plain": printed}


def _exhibits(data: dict[str, Any]) -> Iterator[Exhibit]:
    html = data.get("text/html") or data.get("image/svg+xml") or ""
    if markdown := not html and (data.get("text/markdown") or data.get("text/latex")):
        html = "".join(map(str, blocks_of(markdown)))
    if picture := next((kind for kind in ("image/png", "image/jpeg") if kind in data), None):
        html = html or f'<img src="data:{picture};base64,{data[picture]}" alt="">'
    if QUESTIONS in data:
        for number, question in enumerate(data[QUESTIONS], start=1):
            yield Exhibit("quiz", html, _answers(question), number)
    elif "<script" in html:
        yield Exhibit("widget", html)
    elif picture or "image/svg+xml" in data:
        alt = "".join(re.findall(r' alt="([^"<]*)"', html)[:1])
        yield Exhibit("figure", html, alt and f"<p><i>The figure: {alt}</i></p>")
    elif html:
        tables = BeautifulSoup(html, "html.parser").select("table.dataframe")
        parts = table_parts(tables[0]) if len(tables) == 1 else [html]
        yield from (Exhibit("table", part) for part in parts)
    elif lines := data.get("text/plain", "").strip("\n").splitlines():
        lines = [part for line in lines for part in wrap(line, _WIDEST_LINE) or [""]]
        shown = lines if len(lines) <= MOST_LINES else [*lines[: MOST_LINES - 1], "…"]
        text = escape("\n".join(shown))
        yield Exhibit("printed", f'<pre class="printed">{text}</pre>')


def _answers(question: dict[str, Any]) -> str:
    """Its texts are HTML already."""
    choices = sorted(question["choices"], key=lambda choice: not choice["isRight"])
    return "".join(
        f"<p><b>{'Right' if c['isRight'] else 'Wrong'}: {c['text']}</b> {c['why']}</p>"
        for c in choices
    )


def _fit_together(code: str, output: Exhibit) -> bool:
    height = 1.5 * output.html.count("<tr") if output.kind == "table" else _lines(output.html)
    return output.kind in ("printed", "table") and _lines(code) + height <= MOST_LINES


def _lines(text: str) -> int:
    return text.strip().count("\n") + 1
