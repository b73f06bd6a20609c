"""Partial credit for code: an exercise's failed answers, grouped by why they failed."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import partial
from itertools import dropwhile, takewhile

from pydantic import BaseModel, FiniteFloat
from starlette.exceptions import HTTPException
from starlette.responses import Response

from autograder.checks.running.master import Master, MasterCell
from autograder.desk.answers import Answers
from autograder.desk.pages import Visit, route
from autograder.files.errors import CannotRun
from autograder.files.hashing import digest
from autograder.files.notebooks import cell_key, split_key
from autograder.marks.marking import Edit, Mark, Question
from autograder.store.records import Record

BLANK, PASSES = "blank", "passes"


@dataclass(frozen=True)
class Test:
    key: str
    cell: MasterCell
    answers: list[str]
    """The keys of the answer cells that it tests."""


@dataclass
class Group:
    id: str
    kind: str
    """BLANK, PASSES for a mark by hand on work that now passes, or else empty."""
    mistakes: list[str]
    score: float
    verdict: str = ""
    """HTML from a member's feedback, so it holds no hidden test."""
    by_code: dict[str, list[Record]] = field(default_factory=dict)
    """The members, by the HTML of their code."""

    @property
    def members(self) -> list[Record]:
        return [record for records in self.by_code.values() for record in records]


class Credit(BaseModel):
    edits: list[Edit]
    """Each names its student by their handle. Their points and comments are those below."""
    points: FiniteFloat | None
    """None takes the credit back."""
    comment: str = ""


class Undo(BaseModel):
    action: int


def page(visit: Visit) -> Response:
    answers, tests = visit.answers, _tests(visit.answers)
    records = _counting(answers)
    failed = Counter(key for record in records for key in tests if _failure(record, key))
    if not (key := visit.params.get("key") or next((k for k in tests if failed[k]), "")):
        return visit.render("failures.html", homework=answers.homework.name, test=None)
    question = _question(visit, key)
    marks = question.marks()
    own = None if visit.marker.is_instructor else visit.marker.name
    return visit.render(
        "failures.html",
        homework=answers.homework.name,
        tests=tests,
        test=tests[key],
        failed=failed,
        groups=_groups(answers, tests[key], records, marks),
        marks=marks,
        unmarked_students={s for s, mark in marks.items() if mark.score is None or mark.awaited},
        by_mark=partial(_by_mark, marks),
        handle=answers.handle,
        actions=[action for action in question.actions(10, own) if action.kind == "marks"],
    )


def give(visit: Visit, credit: Credit) -> dict[str, int | None]:
    answers, question = visit.answers, _question(visit)
    if credit.points is not None and not credit.comment.strip():
        raise CannotRun("Give a reason, which the students will see.")
    students = {answers.handle(record.student): record.student for record in _counting(answers)}
    if not credit.edits or any(edit.student not in students for edit in credit.edits):
        raise CannotRun("Choose at least one answer from this page.")
    mark: dict[str, object] = {"items": [], "points": credit.points, "comment": credit.comment}
    edits = [e.model_copy(update=mark | {"student": students[e.student]}) for e in credit.edits]
    return {"action": question.save(visit.marker.name, edits).action}


def undo(visit: Visit, undoing: Undo) -> dict[str, int | None]:
    question, marker = _question(visit), visit.marker
    if not marker.is_instructor:
        own = question.actions(marker=marker.name)
        if all(action.id != undoing.action for action in own):
            raise HTTPException(403, "You can undo only your own changes.")
    return {"action": question.undo(marker.name, undoing.action).action}


def _question(visit: Visit, key: str = "") -> Question:
    if (key := key or visit.params.get("key", "")) not in _tests(visit.answers):
        raise HTTPException(404, "This homework has no such test.")
    return Question(visit.answers.homework, key)


def _counting(answers: Answers) -> list[Record]:
    records, students = answers.records(), answers.homework.students_who_submitted()
    return [records[s] for s in students if s in records and not records[s].excused]


def _tests(answers: Answers) -> dict[str, Test]:
    return {
        (key := cell_key(master.name, cell.grade_id)): Test(key, cell, _tested(master, cell))
        for master in answers.assignment.notebooks
        for cell in master.cells
        if cell.role == "test" and cell.points
    }


def _tested(master: Master, test: MasterCell) -> list[str]:
    """The cell that defines its exercise, or else the last run of answer cells above it."""
    above = master.cells[: master.cells.index(test)][::-1]
    code = [cell for cell in above if cell.kind == "code" and cell.role in ("answer", "test")]
    code = list(dropwhile(lambda cell: cell.role == "test", code))
    found = [cell for cell in code if test.exercise in cell.names][:1]
    found = found or list(takewhile(lambda cell: cell.role == "answer", code))
    return [cell_key(master.name, cell.grade_id) for cell in reversed(found)]


def _failure(record: Record, key: str) -> str:
    """Empty if it passed. A record from before failures were hashed is like no other."""
    has_failed = (record.auto_scores.get(key) or 0) < record.points.get(key, 0)
    return record.failures.get(key, record.student) if has_failed else ""


def _groups(
    answers: Answers, test: Test, records: list[Record], marks: dict[str, Mark]
) -> list[Group]:
    """The largest come first. Members of a group have the same score from the tests."""
    groups: dict[str, Group] = {}
    same_code: dict[tuple[str, ...], list[Record]] = defaultdict(list)
    for record in records:
        mark, failure = marks.get(record.student), _failure(record, test.key)
        if not mark or test.key not in record.points or (not failure and mark.score is None):
            continue
        is_blank = test.answers and set(test.answers) <= set(record.unanswered)
        kind = PASSES if not failure else BLANK if is_blank else ""
        mistakes = [] if kind else sorted(set(record.mistakes.get(test.cell.exercise, [])))
        score = record.auto_scores[test.key] or 0
        name = digest(kind or mistakes or failure, score)[:12]
        groups.setdefault(name, Group(name, kind, mistakes, score))
        same_code[name, *(record.code.get(key, "") for key in test.answers)].append(record)
    for (name, *_), members in sorted(same_code.items(), key=lambda pair: -len(pair[1])):
        if shown := _shown(answers, test, members[0]):
            group, (code, verdict) = groups[name], shown
            group.verdict = group.verdict or verdict
            group.by_code.setdefault(code, []).extend(members)
    found = (group for group in groups.values() if group.by_code)
    return sorted(found, key=lambda g: (g.kind != PASSES, g.kind == BLANK, -len(g.members), g.id))


def _by_mark(marks: dict[str, Mark], records: list[Record]) -> list[list[Record]]:
    """Those with the same code and the same mark share a tick box."""
    alike = defaultdict(list)
    for record in records:
        mark = marks[record.student]
        alike[mark.score, mark.comment, mark.marker, mark.awaited].append(record)
    return list(alike.values())


def _shown(answers: Answers, test: Test, record: Record) -> tuple[str, str] | None:
    """The code and the verdict as the student sees them, or None while it is graded again."""
    if not (read := answers.read(record.student)) or read[0].work != record.work:
        return None
    code, verdict, is_answer = "", "", False
    notebook = split_key(test.key)[0]
    for section in read[1].pages.get(notebook, []):
        key = cell_key(notebook, section.grade_id)
        if section.grade_id or not section.is_students:  # The student's own cells follow theirs.
            is_answer = key in test.answers
        code += section.html if is_answer else ""
        verdict = section.html if key == test.key else verdict
    return code, verdict


ROUTES = [
    route("/failures", page, for_markers=True),
    route("/failures/give", give, Credit, for_markers=True),
    route("/failures/undo", undo, Undo, for_markers=True),
]
