"""Write what the search page looks through: every section of every page, by itself.

Sphinx's own index knows only whole pages, and Pagefind's cannot be read by a page opened as a file.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from bs4 import BeautifulSoup, Tag

from autograder.publish.pages.links import Pages

_HEADING = re.compile(r"h[1-6]$")
_NOT_PROSE = "script, style, .math, .headerlink, .cell_output, .cell_input, .toctree-wrapper"
_LISTS_OF_PAGES = ("index.html", "search.html")


def write_index(site: Path, pages: Pages) -> None:
    """This takes the pages apart, so write them first."""
    sections = [
        section
        for name, page in pages.items()
        if name.rpartition("/")[2] not in _LISTS_OF_PAGES
        for section in _sections(name, page)
    ]
    (site / "searchindex.js").write_text(f"const SECTIONS = {json.dumps(sections)};\n")


def _sections(name: str, page: BeautifulSoup) -> Iterator[dict[str, str]]:
    for sign in page.select(".headerlink"):
        sign.extract()
    title = _words(page.select("article h1")[:1])
    # Last first, so that each is taken out of its parent before the parent is read.
    for section in reversed(page.select("article section[id], article dl.py")):
        heading = section.find("dt" if section.name == "dl" else _HEADING)
        if not heading:
            continue
        section.extract()
        code = _words(section.select(".cell_input"))
        for part in [heading, *section.select(_NOT_PROSE)]:
            part.extract()
        anchor = str(section.get("id") or heading.get("id") or "")
        yield {
            "address": f"{quote(name)}#{quote(anchor)}",
            "page": title,
            "title": title if heading.name == "h1" else "",
            "heading": _words(heading.select(".descname") or [heading]),
            "bold": _words(section.select("strong, b"), " | "),
            "text": _words([section]),
            "code": code,
        }


def _words(tags: list[Tag], between: str = " ") -> str:
    return " ".join(between.join(tag.get_text() for tag in tags).split())
