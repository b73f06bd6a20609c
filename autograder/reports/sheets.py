"""grades.csv and questions.csv, with a row a student, and history.csv, with one a change."""

from collections.abc import Iterator

from autograder.files.notebooks import cell_key
from autograder.files.sheets import as_text, csv_text
from autograder.files.text import number
from autograder.grading.assignment import Assignment
from autograder.marks.hand_marks import EARLIER_MARK
from autograder.store.gradebook.history import Change
from autograder.store.records import Record


def grade_sheet(assignment: Assignment, records: list[Record]) -> str:
    def row(record: Record) -> list[str]:
        score = "" if record.score is None else number(record.score)
        penalty = number(record.late_penalty) if record.late_penalty else ""
        notes, name = as_text(" ".join(notes_on(record))), as_text(record.name)
        scored = [as_text(record.student), record.status, score, number(assignment.max_score)]
        return [*scored, notes, name, penalty, "yes" if record.excused else ""]

    header = "student status score max_score notes name late_penalty excused"
    return csv_text([header.split(), *map(row, records)])


def question_sheet(assignment: Assignment, records: list[Record]) -> str:
    """A column for each cell that carries points. One that awaits its mark is empty."""
    titles = {}
    for master in assignment.notebooks:
        cells = [cell for cell in master.cells if cell.points is not None]
        for cell in cells:
            title = cell.exercise or cell.grade_id
            title = cell_key(master.name, title) if assignment.notebooks[1:] else title
            titles[cell_key(master.name, cell.grade_id)] = f"{title} ({number(cell.points or 0)})"

    def row(record: Record) -> list[str]:
        scores = {key: s for key, s in record.scores.items() if key not in record.mark_again}
        figures = [*map(scores.get, titles), record.late_penalty or None, record.score]
        status = "excused" if record.excused else record.status
        who = [as_text(record.student), as_text(record.name), status]
        return [*who, *("" if figure is None else number(figure) for figure in figures)]

    header = ["student", "name", "status", *map(as_text, titles.values()), "late_penalty", "score"]
    return csv_text([header, *map(row, records)])


def history_sheet(history: list[Change]) -> str:
    header = ["time_utc", "student", "cell_or_cause", "field", "old", "new", "marker"]
    texts = ((c.time, (c.student, c.subject, c.field, c.old, c.new, c.marker)) for c in history)
    return csv_text([header, *([time, *(as_text(t or "") for t in row)] for time, row in texts)])


def notes_on(record: Record) -> list[str]:
    settled = [
        f"Settled ({doubt.cause}): {', '.join(doubt.choice.splitlines()) or 'accepted'}."
        for doubt in record.all_doubts
        if doubt.choice is not None
    ]
    late = filter(None, [record.lateness])
    return [
        *waiting_for(record),
        *[f"{record.made_up_by} stands for it."] * bool(record.made_up_by),
        *settled,
        *late,
        *_adjustments(record),
        *record.intake_notes,
        *record.repairs,
    ]


def _adjustments(record: Record) -> Iterator[str]:
    """Each score that a person put in place of the tests', with the reason."""
    for notebook, marks in record.marks.items():
        for cell, why in marks.explanations.items():
            auto_score = record.auto_scores[cell_key(notebook, cell)]
            if auto_score is not None and cell in marks.by_hand:
                score = marks.scores[cell] - marks.extra_credit.get(cell, 0)
                words = [
                    *(item.text for item in why.items),
                    why.reason or marks.comments.get(cell, ""),
                ]
                change = f"Adjusted {cell} from {number(auto_score)} to {number(score)}"
                reason = " ".join(" ".join(words).split())
                yield f"{change}: {reason}" if reason else f"{change}."


def waiting_for(record: Record) -> list[str]:
    """What a person must decide before the score is final."""
    said = [record.attention] if record.attention else []
    said += [doubt.text for doubt in record.open_doubts if doubt.cause == EARLIER_MARK]
    if record.attention and record.marks:
        said.append(f"The score so far is {number(record.score_so_far)}.")
    return said
