"""Divide a lesson into slides. Key sentences go on them, and all of the text goes in the notes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from math import ceil

from bs4 import Tag
from nbformat import NotebookNode

from autograder.publish.lessons.outputs import is_unattempted
from autograder.publish.slides.exhibits import Exhibit, exhibits_of, table_parts
from autograder.publish.slides.prose import blocks_of, key_points, length, opening, sentences_of

MOST_WORDS = 60
"""On one slide, where a displayed formula counts as `_FORMULA_WORDS`."""
_FORMULA_WORDS = 15
_CAPTION_WORDS = 32
_UNBROKEN_WORDS = 80
"""A list, an exercise or one step of an argument is kept on one slide up to this."""
_EXERCISE = re.compile(r"(exercise|task|problem) \d", re.IGNORECASE)
_LISTS = ("ul", "ol")


@dataclass
class Slide:
    section: str
    title: str
    kind: str = "text"
    """Or "title", "exercise" or "answer"."""
    points: list[str] = field(default_factory=list)
    exhibit: Exhibit | None = None
    finding: str = ""
    """What the lesson then says of the exhibit. It shows at the next key press."""
    notes: list[str] = field(default_factory=list)


def slides_of(lesson: NotebookNode) -> list[Slide]:
    """`lesson` has been run and fitted to a page, so it opens with its title."""
    deck = _Deck()
    for cell in lesson.cells:
        # Jupyter's own setting, under Common Tools in the property inspector.
        asked = cell.metadata.get("slideshow", {}).get("slide_type", "")
        is_whole = asked in ("slide", "subslide", "fragment")
        if asked == "skip" or cell.cell_type == "raw":
            continue
        if asked in ("slide", "subslide"):
            deck.turn_page()
        if cell.cell_type == "code":
            if asked != "notes":
                deck.add_exhibits(*exhibits_of(cell, with_code=is_whole))
            if any(map(is_unattempted, cell.outputs)):
                deck.end_exercise()
            continue
        for block, following in pairwise([*blocks_of(cell.source), None]):
            assert block is not None
            if asked == "notes":
                deck.note(str(block))
            else:
                deck.add_block(block, following, is_whole)
    return deck.slides


class _Deck:
    def __init__(self) -> None:
        self.slides: list[Slide] = []
        self._section = self._title = self._topic = ""
        self._kind = "text"
        self._open: Slide | None = None
        """The slide that more points may join."""
        self._previous = ""
        """What came last: a heading, a formula, an exhibit or a prompt, if one of those."""
        self._waiting_notes: list[str] = []

    def turn_page(self) -> None:
        self._open = None

    def end_exercise(self) -> None:
        """What follows its stub goes on with the topic that it interrupted."""
        self._title, self._kind, self._open = self._topic, "text", None

    def note(self, html: str) -> None:
        """Under a heading that has no slide yet, it waits for the first."""
        is_early = not self.slides or self.slides[-1].title != self._title
        (self._waiting_notes if is_early else self.slides[-1].notes).append(html)

    def add_block(self, block: Tag, following: Tag | None, is_whole: bool) -> None:
        previous, self._previous = self._previous, ""
        if re.fullmatch("h[1-6]", block.name):
            return self._heading(block)
        if block.name == "hr":
            return self.turn_page()
        if block.name == "table":
            self.add_exhibits([Exhibit("table", part) for part in table_parts(block)], "")
            self._previous = ""
            return None
        if block.name == "p" and block.img and not block.get_text().strip():
            return self.add_exhibits([Exhibit("figure", block.decode_contents())], "")
        if block.name == "details":
            self._answer(block)
        elif _is_formula(block):
            self._formula(block)
        elif block.name in _LISTS and not is_whole:
            return self._list(block)
        elif block.name == "p" and not is_whole:
            self._paragraph(block, previous, following)
        elif block.name == "blockquote" and not is_whole:
            for inner in block.find_all(recursive=False):
                self.add_block(inner, None, is_whole)
            return None
        else:
            self._place([str(block)], keep_on=is_whole)
        self.note(str(block))

    def add_exhibits(self, exhibits: list[Exhibit], notes: str) -> None:
        for exhibit in exhibits:
            slide = self._open
            has_room = slide and _is_caption(slide) and not exhibit.needs_the_slide
            if not slide or not (has_room or self._previous == "prompt"):
                slide = self._new()
            slide.exhibit = exhibit
            slide.notes += filter(None, [exhibit.notes])
            self._open, self._previous = None, "exhibit"
        if notes:
            self.note(notes)

    def _heading(self, heading: Tag) -> None:
        self._title = heading.decode_contents()
        self._kind = "exercise" if _EXERCISE.match(heading.get_text()) else "text"
        self._open, self._previous = None, "heading"
        if self._kind == "text":
            self._topic = self._title
        if heading.name in ("h1", "h2"):
            self._section = self._title
        if not self.slides:
            self._new().kind = "title"

    def _paragraph(self, paragraph: Tag, previous: str, following: Tag | None) -> None:
        if not (sentences := sentences_of(paragraph)) or sentences[0].text.startswith("Time:"):
            return
        last = self.slides[-1] if self.slides else None
        if last and last.kind == "title" and previous == "heading" and self._open:
            last.points = [f"<p>{sentences[0].html}</p>"]
            return self.turn_page()
        if sentences[0].is_bold and sentences[0].text.startswith("Try it"):
            self.turn_page()
            self._place(_paragraphs(each.html for each in sentences), keep_on=True)
            self._previous = "prompt"
            return
        if self._kind == "exercise" and previous != "exhibit":
            if previous == "heading" or sentences[0].text.startswith("Write"):
                task = opening(sentences, _UNBROKEN_WORDS)
                self._place(_paragraphs(each.html for each in task))
            return
        after = _introduced(following)
        if last and previous == "exhibit" and not sentences[0].is_bold and after != "formula":
            plain = list(takewhile(lambda sentence: not sentence.is_bold, sentences))
            finding = opening(plain, _CAPTION_WORDS - _total(last.points) // 2)
            last.finding = " ".join(sentence.html for sentence in finding)
            sentences = sentences[len(finding) :]
            if not sentences or not (after or any(each.is_bold for each in sentences)):
                return
            last.notes.append(str(paragraph))
        points = _paragraphs(key_points(sentences, previous, after))
        if previous == "formula" and sentences[0].text[:1].islower():
            self._place([points.pop(0)], keep_on=True)  # It ends the formula's sentence.
        self._place(points, room=_FORMULA_WORDS if after else 0)

    def _formula(self, formula: Tag) -> None:
        self._place([str(formula)], keep_on=True)
        self._previous = "formula"

    def _list(self, items: Tag) -> None:
        """Its items share slides evenly, and the first joins the sentence that leads in."""
        entries = items.find_all("li", recursive=False)
        points = [
            f'<{items.name} start="{number}"><li>{_item(entry)}</li></{items.name}>'
            for number, entry in enumerate(entries, start=int(str(items.get("start", "1"))))
        ]
        count = min(ceil(_total(points) / _UNBROKEN_WORDS), len(points))
        if (full := self._open) and len(full.points) > 1 and not _is_caption(full):
            self._new().points.append(full.points.pop())
        for n in range(count):
            part = slice(len(points) * n // count, len(points) * (n + 1) // count)
            has_lead_in = bool(self._open and _is_caption(self._open))
            self._place(points[part], keep_on=has_lead_in)
            self.note(f"<ul>{''.join(map(str, entries[part]))}</ul>")
            self.turn_page()

    def _answer(self, details: Tag) -> None:
        """What the reader opens after trying has a slide to itself."""
        summary = details.summary
        slide = self._new()
        slide.kind = "answer"
        label = summary.select_one("b, strong") or summary if summary else None
        sentences = [each for part in details.select("p, li") for each in sentences_of(part)]
        slide.points = [f'<p class="label">{label.decode_contents()}</p>'] if label else []
        slide.points += _paragraphs(each.html for each in opening(sentences, MOST_WORDS))
        details["open"] = ""
        self.turn_page()

    def _place(self, points: list[str], *, keep_on: bool = False, room: int = 0) -> None:
        """A paragraph's points stay together, unless they alone are too many for a slide."""
        for number, point in enumerate(points):
            needed, most = ([point], _UNBROKEN_WORDS) if number else (points, MOST_WORDS)
            slide = self._open
            if not slide or not (keep_on or _total([*slide.points, *needed]) + room <= most):
                slide = self._new()
            slide.points.append(point)

    def _new(self) -> Slide:
        section = self._section if self._section != self._title else ""
        self._open = Slide(section, self._title, self._kind, notes=self._waiting_notes)
        self._waiting_notes = []
        self.slides.append(self._open)
        return self._open


def _is_formula(block: Tag) -> bool:
    return "math" in block.get_attribute_list("class")


def _introduced(block: Tag | None) -> str:
    """What a block is, if it is one that the sentence before it leads in."""
    if block is not None and _is_formula(block):
        return "formula"
    return block.name if block is not None and block.name in (*_LISTS, "table", "pre") else ""


def _paragraphs(points: Iterable[str]) -> list[str]:
    return [f"<p>{point}</p>" for point in points]


def _item(entry: Tag) -> str:
    """Of a reference, only the titles that are links."""
    if links := entry.select("a[href^='http']"):
        return "; ".join(map(str, links))
    return " ".join(each.html for each in opening(sentences_of(entry.p or entry), _CAPTION_WORDS))


def _total(points: list[str]) -> int:
    return sum(_FORMULA_WORDS if p.startswith('<div class="math') else length(p) for p in points)


def _is_caption(slide: Slide) -> bool:
    """Whether it has so little on it that an exhibit can join it."""
    is_prose = all(point.startswith("<p") for point in slide.points)
    return slide.kind != "title" and is_prose and _total(slide.points) <= _CAPTION_WORDS
