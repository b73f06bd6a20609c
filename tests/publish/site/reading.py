"""Read a built site: its files, and its pages in a browser."""

import re
from functools import cache
from urllib.parse import unquote, urlsplit

import nbformat
from bs4 import BeautifulSoup

from tests.support.courses import ROOT

_SOLUTION = re.compile(r"### BEGIN SOLUTION(.*?)### END SOLUTION", re.DOTALL)
_SHORTEST_TELLING = 60


@cache
def parsed(file):
    return BeautifulSoup(file.read_bytes(), "html.parser")


def broken_addresses(site):
    """Links to a missing file or anchor, and whatever a page would load from elsewhere."""
    ids = cache(lambda file: {tag["id"] for tag in parsed(file).find_all(id=True)})
    broken = []
    for file in site.rglob("*.html"):
        for tag in parsed(file).select("a[href], link[href], [src]"):
            address = urlsplit(written := tag.get("href") or tag["src"])
            target = (file.parent / unquote(address.path)).resolve() if address.path else file
            if address.scheme or address.netloc:
                is_sound = tag.name == "a" or address.scheme == "data"
            else:
                is_sound = target.is_file() and target.is_relative_to(site)
                is_sound = is_sound and (
                    not address.fragment or unquote(address.fragment) in ids(target)
                )
            if not is_sound:
                broken.append((file.name, written))
    return broken


def homework_solutions():
    """The lines of each answer in the homework, code or prose, that is too long for chance."""
    solutions = {}
    for file in ROOT.glob("assignments/*/*.ipynb"):
        for cell in nbformat.read(file, as_version=4).cells:
            text = "\n".join(_SOLUTION.findall(cell.source.replace("===", "###")))
            lines = [_squeezed(re.sub(r"(^|\s)#.*", "", line)) for line in text.splitlines()]
            if sum(map(len, lines)) >= _SHORTEST_TELLING:
                solutions[file.stem, cell.metadata.nbgrader.grade_id] = lines
    return solutions


def leaked_solutions(site):
    solutions, leaked = homework_solutions(), set()
    for file in filter(lambda path: path.is_file(), site.rglob("*")):
        text = file.read_text(errors="replace")
        shown = parsed(file).get_text() if file.suffix == ".html" else ""
        content = _squeezed(shown + re.sub(r"[A-Za-z0-9+/]{200,}", "", text))
        leaked |= {name for name, lines in solutions.items() if all(x in content for x in lines)}
    return leaked


def _squeezed(text):
    return re.sub(r"""[\s\\"']""", "", text)


class Visit:
    """Blocks and records each request that leaves the site, and records the pages' errors."""

    def __init__(self, page, base):
        self.page, self.base, self.faults = page, base, []
        page.route(lambda url: not url.startswith((base, "blob:")), self._block)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        # What the pages' own policy refuses never becomes a request.
        page.on("console", lambda m: "Security Policy" in m.text and self.faults.append(m.text))

    def _block(self, route):
        self.faults.append(route.request.url)
        route.abort()

    def open(self, path):
        self.page.goto(f"{self.base}/{path}")
        self.page.evaluate("window.MathJax?.startup.promise")
        self.page.wait_for_function("!document.querySelector('.geo-output:not(:has(.geo-widget))')")

    def undrawn_formulas(self):
        """MathJax draws an unknown command in red, and a fault as an merror."""
        faulty = "[data-mml-node=merror], [fill=red]"
        return self.page.locator(f".math:not(:has(svg)), .math:has({faulty})").all_text_contents()

    def sideways_scroll(self):
        return self.page.evaluate("document.documentElement.scrollWidth - innerWidth")
