"""Point the built pages' links at pages, and turn those that lead nowhere into plain text.

Authors write links for JupyterLab or GitHub: to a notebook or a Markdown file, and to a heading
as either of the two spells it. MyST's own resolution is off: it knows only GitHub's spelling,
passes over links written in HTML, and leaves a lost link in the page.
"""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup, Tag

from autograder.files.writing import write_whole

_SOURCE_SUFFIX = re.compile(r"\.(ipynb|md)$")
_HEADINGS = "section > :is(h1, h2, h3, h4, h5, h6)"

Pages = dict[str, BeautifulSoup]
"""By path within the site."""


@dataclass(frozen=True)
class LostLink:
    page: str
    target: str


def read_pages(site: Path) -> Pages:
    return {
        file.relative_to(site).as_posix(): BeautifulSoup(file.read_bytes(), "html.parser")
        for file in sorted(site.rglob("*.html"))
    }


def mend_links(site: Path, pages: Pages) -> list[LostLink]:
    """Mend these pages, and write them into the site."""
    anchors = {name: _anchors(page) for name, page in pages.items()}
    lost = []
    for name, page in pages.items():
        lost += [LostLink(name, target) for target in _mend_pictures(site, name, page)]
        for link in page.select("article a[href]:not([download])"):
            written = str(link["href"])
            if _is_elsewhere(written):
                continue
            link["href"], is_whole = _resolve(site, name, written, anchors)
            if not link["href"]:
                link.unwrap()
            if not is_whole:
                lost.append(LostLink(name, unquote(written)))
        write_whole(site / name, str(page))
    return lost


def _resolve(
    site: Path, page: str, written: str, anchors: dict[str, dict[str, str]]
) -> tuple[str, bool]:
    """As much of the address as is in the site, and whether that is all of it."""
    address = urlsplit(written)
    path = _SOURCE_SUFFIX.sub(".html", address.path)
    target = within_site(page, path) if path else page
    if target not in anchors:
        return (written, True) if _is_published(site, target) else ("", False)
    if not (fragment := unquote(address.fragment)):
        return path or "#", True
    known = anchors[target]
    anchor = known.get(fragment) or known.get(_slug(fragment))
    return (f"{path}#{quote(anchor)}", True) if anchor else (path, False)


def _mend_pictures(site: Path, name: str, page: BeautifulSoup) -> Iterator[str]:
    """One on another host becomes a link to it, and a missing one its alt text."""
    for picture in page.select("article img[src]:not([src^='data:'])"):
        source = str(picture["src"])
        words = str(picture.get("alt") or source)
        if _is_elsewhere(source):
            picture.replace_with(page.new_tag("a", href=source, string=words))
        elif not _is_published(site, within_site(name, source)):
            picture.replace_with(words)
            yield unquote(source)


def _anchors(page: BeautifulSoup) -> dict[str, str]:
    """The id for each way of naming a place on the page."""
    anchors = {str(tag["id"]): str(tag["id"]) for tag in page.find_all(id=True)}
    anchors |= {str(tag["name"]): str(tag["name"]) for tag in page.select("a[name]")}
    repeats: dict[str, int] = {}
    for heading in page.select(_HEADINGS):
        slug = _slug(heading.get_text())
        repeats[slug] = repeat = repeats.get(slug, -1) + 1
        if isinstance(heading.parent, Tag) and (anchor := heading.parent.get("id")):
            anchors[f"{slug}-{repeat}" if repeat else slug] = str(anchor)
    return anchors


def _slug(heading: str) -> str:
    return re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-")


def _is_elsewhere(address: str) -> bool:
    return bool(re.match(r"[a-zA-Z][a-zA-Z0-9+.-]*:|//", address))


def within_site(page: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(path)))


def _is_published(site: Path, path: str) -> bool:
    return not path.startswith(("/", "../")) and (site / path).is_file()
