"""Work out which of the instructor's cells each of a student's cells is."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass

from autograder.checks.running.master import Master
from autograder.checks.running.student_cells import StudentCell


@dataclass(frozen=True)
class Matching:
    """Both map a position among the student's cells to a position among the master's."""

    identity: dict[int, int]
    in_place: dict[int, int]
    """The longest run of cells that kept their order. The others were moved or copied."""


def match_cells(cells: list[StudentCell], master: Master) -> Matching:
    by_grade_id = {cell.grade_id: m for m, cell in enumerate(master.cells) if cell.grade_id}
    by_id = {cell.id: m for m, cell in enumerate(master.cells) if cell.id}
    repeats = Counter(cell.released.strip() for cell in master.cells)
    by_text = {
        text: m
        for m, cell in enumerate(master.cells)
        if (text := cell.released.strip()) and repeats[text] == 1
    }
    identity = {}
    for s, cell in enumerate(cells):
        matches = (
            by_grade_id.get(cell.grade_id),
            by_id.get(cell.id),
            by_text.get(cell.source.strip()),
        )
        if (m := next((m for m in matches if m is not None), None)) is not None:
            identity[s] = m

    # An answer that lost its metadata is known by its function, but only where it belongs.
    guesses = {}
    absent = set(range(len(master.cells))) - set(identity.values())
    for s, cell in enumerate(cells):
        slots = (m for m in absent if master.cells[m].functions & cell.functions)
        if s not in identity and (m := min(slots, default=None)) is not None:
            guesses[s] = m
    in_place = _longest_increasing(sorted((identity | guesses).items()))

    # A written answer that lost its metadata is known by standing right below its question.
    absent -= set(in_place.values())
    for s, m in list(in_place.items()):
        if m + 1 in absent and s + 1 < len(cells) and s + 1 not in identity | in_place:
            slot = master.cells[m + 1]
            if slot.role == "answer" and slot.kind == cells[s + 1].kind == "markdown":
                in_place[s + 1] = m + 1
    return Matching(identity | in_place, in_place)


def _longest_increasing(pairs: list[tuple[int, int]]) -> dict[int, int]:
    """Patience sorting. Of two copies side by side, the first is the one in place."""
    tails: list[int] = []
    chains: list[tuple[tuple[int, int], ...]] = [()]
    for s, m in pairs:
        length = bisect_left(tails, m)
        if tails[length : length + 1] != [m]:
            tails[length : length + 1] = [m]
            chains[length + 1 : length + 2] = [(*chains[length], (s, m))]
    return dict(chains[-1])
