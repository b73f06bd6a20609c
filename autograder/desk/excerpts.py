"""What a marker reads: a question's statement and guide, and the cells that make an answer."""

import html
import re
from dataclasses import replace
from itertools import takewhile
from typing import Any

from markupsafe import Markup

from autograder.checks.running.master import MasterCell
from autograder.files.notebooks import split_key
from autograder.grading.assignment import Assignment
from autograder.marks.rubrics import rubric_in
from autograder.reports.feedback import Draft, Section
from autograder.reports.safe_html import Pictures, markdown

_LONGEST_STATEMENT = 4
"""In cells."""
_MARKER_LINE = re.compile(r"^.*(BEGIN|END) (SOLUTION|MARK SCHEME).*$", re.MULTILINE)
_LIST_ITEM = re.compile(r"^([-*+] .*)(?:\n[ \t]+\S.*)*\n?", re.MULTILINE)


class Excerpts:
    def __init__(self, assignment: Assignment, key: str) -> None:
        self._notebook, grade_id = split_key(key)
        self._files = assignment.files
        (cells,) = (m.cells for m in assignment.notebooks if m.name == self._notebook)
        place = [cell.grade_id for cell in cells].index(grade_id)
        self.cell, self._before = cells[place], cells[:place]

    def statement(self) -> Markup:
        """A task's own text. Or else the text before the answer, back to a heading or an answer."""
        if self.cell.role == "task":
            return self._as_given(self.cell)
        found: list[MasterCell] = []
        for cell in reversed(self._before):
            if cell.role in ("free", "locked") and cell.kind == "markdown":
                found.insert(0, cell)
                if cell.released.lstrip().startswith("#") or len(found) == _LONGEST_STATEMENT:
                    break
            elif found and cell.role not in ("free", "locked"):
                break
        stub = self.cell.released if self.cell.released.count("\n") > 2 else ""
        return Markup().join([*map(self._as_given, found), self._html(self.cell, stub)])

    def guide(self, source: str, attachments: dict[str, Any]) -> Markup:
        """From the cell as its author wrote it, less the items: the rubric has their latest."""
        if self.cell.role == "task":  # All before the mark scheme is the statement.
            source = source[found.start() :] if (found := _MARKER_LINE.search(source)) else ""
        source = _LIST_ITEM.sub(lambda item: "" if rubric_in(item[1]).items else item[0], source)
        return self._html(
            replace(self.cell, attachments=attachments), _MARKER_LINE.sub("", source).strip()
        )

    def notebook(self, draft: Draft) -> list[Section]:
        return draft.pages.get(self._notebook, [])

    def answer(self, draft: Draft) -> list[Section]:
        """Its cell, the student's own cells round it, and the question if they wrote in that."""
        sections = self.notebook(draft)
        names = [section.grade_id for section in sections]
        if self.cell.role == "task" or self.cell.grade_id not in names:
            return [section for section in sections if section.is_students]
        place = names.index(self.cell.grade_id)
        start = place - len(list(takewhile(_is_added, reversed(sections[:place]))))
        end = place + 1 + len(list(takewhile(_is_added, sections[place + 1 :])))
        if start and self._before and (question := self._before[-1]).role == "free":
            start -= plain_text(sections[start - 1].html) != plain_text(self._as_given(question))
        return sections[start:end]

    def _as_given(self, cell: MasterCell) -> Markup:
        return self._html(cell, cell.released)

    def _html(self, cell: MasterCell, text: str) -> Markup:
        if cell.kind == "code" and text:
            return Markup('<pre class="code">{}</pre>').format(text)
        return markdown(text, cell.attachments, Pictures(self._files), with_html=True)


def plain_text(markup: str) -> str:
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())


def _is_added(section: Section) -> bool:
    return section.is_students and not section.grade_id
