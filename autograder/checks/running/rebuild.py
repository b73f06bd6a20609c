"""Rebuild the notebook that will run: the instructor's cells, plus the student's own.

The instructor's cells and the answers stand in the instructor's order. Every other cell of
the student's follows the last cell before it that kept its place.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from autograder.checks.running.master import Master, MasterCell
from autograder.checks.running.match_cells import match_cells
from autograder.checks.running.source_code import bound_names, definitions_only
from autograder.checks.running.student_cells import StudentCell

_FENCE = re.compile(r"^[ \t]*```.*$", re.MULTILINE)
_COMMENT_OR_STRING = re.compile(r"""#|^\s*(['"]{3}|print\(f?['"])""")
_SENTENCE = re.compile(r"\b(?:\w+[,.;:]? +){3}\w")


@dataclass
class Cell:
    kind: str
    source: str
    master: MasterCell | None = None
    """None for a cell of the student's own."""
    attachments: dict[str, Any] = field(default_factory=dict)
    preludes: list[str] = field(default_factory=list)
    """The student's definitions from elsewhere in the notebook, to run before this cell."""
    runs: bool = True
    answered: bool = True
    """False for an answer cell with no sign of an answer, in it or near it."""


def rebuild(
    theirs: list[StudentCell], master: Master, repairs: list[str], from_script: bool = False
) -> list[Cell]:
    builder = _Builder(theirs, master, from_script)
    cells = builder.build()
    if not from_script:
        was_tagged = any(slot.grade_id for slot in master.cells)
        if was_tagged and not any(cell.grade_id for cell in theirs):
            repairs.append(
                f"{master.name}: the cells had no metadata, and were known by their text."
            )
        repairs.extend(
            f"{master.name}: {what} ({', '.join(ids[:8])}{', …' if len(ids) > 8 else ''})."
            for what, ids in builder.repairs.items()
        )
    return cells


def _has_remarks(code: list[str]) -> bool:
    return any(_COMMENT_OR_STRING.search(line) for line in code)


class _Builder:
    def __init__(self, theirs: list[StudentCell], master: Master, from_script: bool) -> None:
        self.repairs: dict[str, list[str]] = defaultdict(list)
        self._theirs, self._master, self._from_script = theirs, master, from_script
        matching = match_cells(theirs, master)
        self._place = {m: s for s, m in matching.in_place.items()}
        self._copies: dict[int, list[int]] = defaultdict(list)
        for s, m in sorted(matching.identity.items()):
            self._copies[m].append(s)
        self._stubs = {cell.released.strip() for cell in master.cells if cell.functions}

        self._anchor: dict[int, int] = {}
        """For each of the student's own cells, the master cell that it follows."""
        anchor = -1
        for s in range(len(theirs)):
            anchor = matching.in_place.get(s, anchor)
            known = matching.identity.get(s)
            if known is None or (s not in matching.in_place and self._stays_where_it_is(known)):
                self._anchor[s] = anchor
        self._waiting = list(self._anchor)
        self._cells: list[Cell] = []

    def _stays_where_it_is(self, m: int) -> bool:
        role = self._master.cells[m].role
        return role == "free" or (role == "answer" and m in self._place)

    def build(self) -> list[Cell]:
        for m, slot in enumerate(self._master.cells):
            # A read-only cell that is put back may be the set-up that the student's cells need.
            if m in self._place or slot.role in ("answer", "test"):
                self._add_own_cells(before=m)
            if slot.is_instructors:
                self._add_instructors(m, slot)
            elif slot.role == "answer":
                self._add_answer(m, slot)
            elif m in self._place:
                self._add_copy(self._place[m], slot)
        self._add_own_cells(before=len(self._master.cells))
        return self._cells

    def _add_own_cells(self, before: int) -> None:
        while self._waiting and self._anchor[self._waiting[0]] < before:
            self._add_copy(self._waiting.pop(0), None)

    def _add_copy(self, s: int, slot: MasterCell | None) -> None:
        cell = self._theirs[s]
        # A spare copy of a stub would overwrite the answer.
        runs = slot is not None or cell.source.strip() not in self._stubs
        self._cells.append(Cell(cell.kind, cell.source, slot, cell.attachments, runs=runs))

    def _add_instructors(self, m: int, slot: MasterCell) -> None:
        cell = Cell(slot.kind, slot.source, slot, slot.attachments)
        edits = self._edits_of(m)
        self._cells.append(cell)
        # What was typed into it, be it an import, a function or prose, is the student's work.
        if slot.kind == "code":
            given = bound_names(slot.released)
            changed = [s for s in self._copies[m] if self._code(s).strip() != slot.released.strip()]
            cell.preludes = [definitions_only(self._code(s), given) for s in changed]
            for s in edits if self._master.has_hand_marks else ():
                if typed := self._added_lines(s, slot):
                    self._cells.append(Cell("code", "\n".join(typed), runs=False))
            if edits or m not in self._place:
                what = "the instructor's cells were used in place of changed, moved or missing ones"
                self.repairs[what].append(slot.grade_id)
        else:
            for s in edits:
                self.repairs["a read-only text was edited; both are shown"].append(slot.grade_id)
                self._add_copy(s, None)

    def _edits_of(self, m: int) -> list[int]:
        """The student's changed copies of a cell. A text from an earlier release is not one."""
        released = self._master.cells[m].released.strip()
        changed = (s for s in self._copies[m] if self._theirs[s].source.strip() != released)
        return [s for s in changed if not self._theirs[s].untouched]

    def _added_lines(self, s: int, slot: MasterCell) -> list[str]:
        """A line of the instructor's that was only commented out is not one."""
        given = {line.strip("# \t") for line in f"{slot.released}\n{slot.solution}".split("\n")}
        lines = self._theirs[s].source.splitlines()
        return [line for line in lines if (bare := line.strip("# \t")) and bare not in given]

    def _add_answer(self, m: int, slot: MasterCell) -> None:
        copies = self._copies[m]
        here = [self._place[m]] if m in self._place else copies
        cell = Cell(slot.kind, slot.released, slot)
        if here:
            theirs = self._theirs[here[0]]
            cell.source, cell.attachments = theirs.source, theirs.attachments
            if theirs.kind != slot.kind:
                self.repairs["an answer cell's type was changed back"].append(slot.grade_id)
                cell.source = _FENCE.sub("", cell.source) if slot.kind == "code" else cell.source
            if len(copies) > 1:
                self.repairs["an answer cell was copied; all copies count"].append(slot.grade_id)
            if m not in self._place:
                self.repairs["an answer cell was moved back to its place"].append(slot.grade_id)
                cell.preludes = self._definitions_up_to(copies[-1], slot)
        if cell.source.strip() in ("", slot.released.strip()):
            self._look_elsewhere(m, slot, cell)
        self._cells.append(cell)
        for s in here[1:]:
            self._add_copy(s, None)

    def _look_elsewhere(self, m: int, slot: MasterCell, cell: Cell) -> None:
        """The answer cell is untouched or gone. The work may stand in another cell."""
        work = [s for s in self._anchor if not self._master.gave(self._theirs[s].source)]
        defining = [s for s in work if slot.names & self._theirs[s].names]
        if defining:
            cell.runs = False  # The stub would overwrite the student's definition.
            if late := [s for s in defining if slot.functions & self._theirs[s].functions]:
                cell.preludes = self._definitions_up_to(late[-1], slot)
        elif lodgers := self._defined_in_other_cells(m, slot):
            defining, cell.runs = lodgers, False
            others = self._master.functions - slot.functions
            cell.preludes = [definitions_only(self._code(lodgers[-1]), others)]
        question = max((place for place in self._place if place < m), default=-1)
        nearby = [
            s
            for s in work
            if self._anchor[s] == m
            or (self._anchor[s] == question and self._theirs[s].kind == slot.kind)
            or self._theirs[s].kind == slot.kind == "markdown"  # Prose anywhere may be the answer.
        ]
        if self._master.cells[question].role != "answer" and question >= 0:
            nearby += [s for s in self._edits_of(question) if self._theirs[s].kind == slot.kind]
        if slot.points is not None:
            nearby += self._what_a_marker_should_read(m, question, work)
        copied = any(not self._master.gave(self._theirs[s].source) for s in self._copies[m])
        cell.answered = bool(defining or nearby or copied or self._from_script)
        if defining or (nearby and slot.points is not None):
            self.repairs["an answer may stand outside its cell; it counts"].append(slot.grade_id)
        elif not self._copies[m]:
            self.repairs["an answer cell was missing"].append(slot.grade_id)

    def _what_a_marker_should_read(self, m: int, question: int, work: list[int]) -> list[int]:
        """Cells of any type that could hold the answer to a blank cell that is marked by hand."""
        slots = self._master.cells
        answers = [other for other, slot in enumerate(slots) if slot.role == "answer"]
        before = max((other for other in answers if other < m), default=-1)
        after = min((other for other in answers if other > m), default=len(slots))
        holders = [
            s
            for s in work
            if self._anchor[s] == question
            or (self._anchor[s] > question and self._theirs[s].kind == slots[m].kind)
            or _has_remarks(self._code(s).splitlines())
        ]
        for other, slot in enumerate(slots):
            for s in self._edits_of(other) if other != m and not slot.in_header else ():
                typed = self._added_lines(s, slot)
                if slot.role == "answer":
                    holds = other in (before, after) and slot.kind == "code" and _has_remarks(typed)
                elif other in (question, m + 1):
                    holds = bool(typed)
                else:
                    holds = any(map(_SENTENCE.search, typed))
                holders += [s] * holds
        return holders

    def _defined_in_other_cells(self, m: int, slot: MasterCell) -> list[int]:
        """Where this answer's function was typed into a cell that was given for something else."""
        lodgers = []
        for other, host in enumerate(self._master.cells):
            for s in self._copies[other] if other != m else ():
                found = slot.functions & self._theirs[s].functions
                if found and found - host.functions - bound_names(host.released):
                    lodgers.append(s)
        return sorted(lodgers)

    def _definitions_up_to(self, last: int, slot: MasterCell) -> list[str]:
        """What the student defined up to a cell, in own cells that are yet to run here."""
        others = self._master.functions - slot.functions
        return [definitions_only(self._code(s), others) for s in self._waiting if s <= last]

    def _code(self, s: int) -> str:
        return self._theirs[s].source if self._theirs[s].kind == "code" else ""
