"""One question's answers in the order of marking, and who has which of them open."""

import time
from collections import defaultdict
from typing import NamedTuple

from autograder.checks.running.master import MasterCell
from autograder.desk.answers import Answers
from autograder.desk.excerpts import Excerpts, plain_text
from autograder.desk.likeness import alike_in_a_row
from autograder.desk.links import Marker
from autograder.marks.marking import Mark, Question
from autograder.reports.feedback import Section
from autograder.store.records import Record

CLAIM_SECONDS = 180
"""An open page renews its claim for as long as it is in use."""
_LONGEST_COMPARED = 5_000


class Entry(NamedTuple):
    student: str
    handle: str
    content: str
    """A hash of the answer. Identical answers are claimed and shared out as one."""
    record: Record
    mark: Mark


class AnswerQueue:
    def __init__(self, answers: Answers, key: str) -> None:
        self.answers, self.key = answers, key
        self.question = Question(answers.homework, key)
        self.texts: dict[str, str] = {}
        """By content, with alike ones in a row."""
        self._claims: dict[str, tuple[str, float]] = {}
        """By marker, the content that they have open, and until when."""

    @property
    def excerpts(self) -> Excerpts:
        return Excerpts(self.answers.assignment, self.key)

    def entries(self, marks: dict[str, Mark]) -> list[Entry]:
        """In the order of marking. Work that is being graded is left out."""
        groups = defaultdict(list)
        for student, record in self.answers.records().items():
            if record.basis and student in marks and (hash_ := record.answer_hashes.get(self.key)):
                handle = self.answers.handle(student)
                groups[hash_].append(Entry(student, handle, hash_, record, marks[student]))
        if new := [group[0].student for hash_, group in groups.items() if hash_ not in self.texts]:
            texts = {hash_: text for hash_, text in self.texts.items() if hash_ in groups}
            pairs = sorted((texts | self._read_texts(new)).items())
            self.texts = dict(pairs[place] for place in alike_in_a_row([t for _, t in pairs]))
        return [e for hash_ in self.texts for e in sorted(groups[hash_], key=lambda e: e.handle)]

    def holders(self, but: Marker) -> dict[str, str]:
        """By content, who else has it open."""
        now, claims = time.monotonic(), self._claims.items()
        return {hash_: name for name, (hash_, until) in claims if until > now and name != but.name}

    def claim(self, marker: Marker, entry: Entry | None) -> None:
        """In place of their last claim. Whoever opened an answer first keeps it."""
        self._claims.pop(marker.name, None)
        if entry and entry.content not in self.holders(but=marker):
            self._claims[marker.name] = entry.content, time.monotonic() + CLAIM_SECONDS

    def waiting(self, marker: Marker, entries: list[Entry], after: Entry | None) -> list[Entry]:
        """The unmarked answers that nobody else has open, in the order in which to offer them."""
        held = self.holders(but=marker)
        if after:
            start = entries.index(after) + 1
        else:
            # A newcomer starts far from the others, so that each gets runs of alike answers.
            start = len(entries) * len(held) * 62 // 100 % (len(entries) or 1)
            own, _ = self._claims.get(marker.name, ("", 0))
            start = next((n for n, entry in enumerate(entries) if entry.content == own), start)
        in_turn = entries[start:] + entries[:start]
        return [entry for entry in in_turn if entry.mark.awaited and entry.content not in held]

    def _read_texts(self, students: list[str]) -> dict[str, str]:
        excerpts, texts = self.excerpts, {}
        for record, draft in filter(None, map(self.answers.read, students)):
            if hash_ := record.answer_hashes.get(self.key):
                sections = excerpts.answer(draft)
                if excerpts.cell.role == "task":
                    sections = _nearest_first(sections, excerpts.notebook(draft), excerpts.cell)
                text = " ".join(plain_text(section.html) for section in sections)
                texts[hash_] = text[:_LONGEST_COMPARED]
        return texts


def _nearest_first(own: list[Section], whole: list[Section], task: MasterCell) -> list[Section]:
    """Work on a task is most often just below it, and else just above."""
    place = next((n for n, s in enumerate(whole) if s.grade_id == task.grade_id), len(whole))
    return [section for section in whole[place:] + whole[:place][::-1] if section in own]


def share_of(marker: Marker, team: list[Marker], entries: list[Entry]) -> set[str]:
    """The contents in their stretch of the queue. Those with no share have the rest in common."""
    contents = list(dict.fromkeys(entry.content for entry in entries))
    before = team[: team.index(marker)] if marker.share and marker in team else team
    start = sum(other.share or 0 for other in before)
    end = start + marker.share if marker.share else 100
    return set(contents[len(contents) * start // 100 : len(contents) * end // 100])
