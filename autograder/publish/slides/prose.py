"""Read a Markdown cell as blocks and sentences, and pick the sentences that belong on a slide."""

import re
from dataclasses import dataclass
from html import escape
from typing import Any

from bs4 import BeautifulSoup, Comment, Tag
from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

_FULL_STOP = re.compile(r"(?<=[.?!])(?<!\b[A-Z]\.)(?<!e\.g\.)(?<!i\.e\.)(?<!\bal\.)(?<!\bvs\.)\s+")
_LEANS_BACK = re.compile(
    r"(That|This|These|Those|It|Its|They|Their|Both|So|Then|But|Yet|And|Such|Either|Neither)\b"
    r"|(\S+ ){1,4}(then|therefore|instead)\b"
)
_FORMULA_AND_STOP = re.compile(r'<span class="math inline">[^<]*</span>[.,;:?)]+')
_RUN_IN_WORDS = 6
_BRIEF_WORDS = 32


def _formula(tex: str, options: dict[str, Any] | None = None) -> str:
    is_display = options is None or options["display_mode"]
    return escape(rf"\[{tex}\]" if is_display else rf"\({tex}\)")


_MARKDOWN = (
    MarkdownIt("commonmark")
    .enable(["table", "strikethrough"])
    .use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_formula)
    .use(amsmath_plugin, renderer=_formula)
)


@dataclass(frozen=True)
class Sentence:
    html: str
    text: str
    is_bold: bool
    """Some of it is, as where a term is defined or a claim is stressed."""

    @property
    def leans_back(self) -> bool:
        """Whether it makes sense only after the sentence before it."""
        return bool(_LEANS_BACK.match(self.text))


def blocks_of(markdown: str) -> list[Tag]:
    page = BeautifulSoup(_MARKDOWN.render(markdown), "html.parser")
    for loose in page.find_all(string=re.compile(r"\S"), recursive=False):
        if not isinstance(loose, Comment):
            loose.wrap(page.new_tag("p"))
    return list(page.find_all(recursive=False))


def length(html: str) -> int:
    """In words. A formula within a sentence counts as two."""
    text = re.sub(r"\\[(\[].*?\\[)\]]", "a formula", html, flags=re.DOTALL)
    return len(re.sub(r"<[^>]*>", "", text).split())


def sentences_of(paragraph: Tag) -> list[Sentence]:
    """A run-in heading, such as a bold "Step 1.", stays with the sentence that follows it."""
    pieces = [""]
    for child in paragraph.children:
        if isinstance(child, Tag):
            pieces[-1] += str(child)
            words = child.get_text()
            is_claim = child.name in ("strong", "b") and length(words) > _RUN_IN_WORDS
            if is_claim and words.endswith((".", "?", "!")):
                pieces.append("")
        elif not isinstance(child, Comment):
            first, *others = _FULL_STOP.split(escape(str(child), quote=False))
            pieces[-1:] = [pieces[-1] + first, *others]
    return [_sentence(piece.strip()) for piece in pieces if piece.strip()]


def _sentence(html: str) -> Sentence:
    html = _FORMULA_AND_STOP.sub(r'<span class="unbroken">\g<0></span>', html)
    return Sentence(html, re.sub(r"<[^>]*>", "", html), bool(re.search("<(strong|b)>", html)))


def key_points(sentences: list[Sentence], before: str = "", after: str = "") -> list[str]:
    """Those with bold in them, and those that a formula or list needs. Failing all, the opening.

    `before` and `after` say what the paragraph stands between.
    """
    chosen = {n for n, sentence in enumerate(sentences) if sentence.is_bold}
    if before == "formula":
        chosen.add(0)
    if after:
        chosen.add(len(sentences) - 1)
    if after == "formula":  # They bring in its symbols.
        chosen |= {n for n, sentence in enumerate(sentences) if "\\(" in sentence.text}
    brief = opening(sentences, _BRIEF_WORDS)
    if not chosen or brief == sentences:
        chosen = set(range(len(brief)))
    chosen |= {n - 1 for n in chosen if n and sentences[n].leans_back}
    points: list[str] = []
    for n in sorted(chosen):
        is_same_point = n - 1 in chosen and sentences[n].leans_back
        points.append(f"{points.pop()} {sentences[n].html}" if is_same_point else sentences[n].html)
    return points


def opening(sentences: list[Sentence], most_words: int) -> list[Sentence]:
    """As many of the first as fit, and at least one."""
    taken = sentences[:1]
    for sentence in sentences[1:]:
        if sum(length(each.html) for each in [*taken, sentence]) > most_words:
            break
        taken.append(sentence)
    return taken
