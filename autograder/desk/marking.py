"""The marking screen: the list of questions, one answer at a time, and saving its mark."""

from collections import Counter
from typing import Any
from urllib.parse import urlencode

from pydantic import BaseModel, FiniteFloat
from starlette.exceptions import HTTPException
from starlette.responses import Response

from autograder.desk.answer_queue import Entry, share_of
from autograder.desk.attachments import PICTURES, attached_files, inert_reply
from autograder.desk.pages import Visit, render, route
from autograder.files.errors import CannotRun
from autograder.marks.marking import Edit, Mark, Question
from autograder.reports.safe_html import comment
from autograder.store.gradebook.markings import Rubric
from autograder.store.gradebook.models import Answer

Json = dict[str, Any]
_MOST_COMMENTS, _MOST_UNDONE, _SNIPPET = 200, 50, 300


class Seen(BaseModel):
    """A student's answer and mark, as the page showed them."""

    student: str
    version: str
    answer: Answer


class Save(BaseModel):
    seen: list[Seen]
    items: list[str] = []
    points: FiniteFloat | None = None
    comment: str = ""


class Undo(BaseModel):
    action: int


def questions(visit: Visit) -> Response:
    rows, problems = graded_questions(visit)
    return visit.render("questions.html", homework=rows, problems=problems)


def graded_questions(visit: Visit) -> tuple[dict[str, list[Json]], dict[str, str]]:
    """By homework, its questions with their marks; and why any homework cannot be read."""
    named = visit.params.get("homework")
    rows: dict[str, list[Json]] = {}
    problems = {}
    for name in [named] if named else visit.desk.course.homework_names():
        try:
            if not (answers := visit.desk.answers(name)).records():
                continue
            cells, rows[name] = answers.questions, []
            for key, cell in cells.items():
                marks = list(Question(answers.homework, key).marks().values())
                place = urlencode({"homework": name, "key": key})
                row = {"place": place, "cell": cell, "marks": marks} | _progress(marks)
                rows[name].append(row)
        except CannotRun as error:  # One homework's trouble must not hide the others.
            problems[name] = str(error) if visit.marker.is_instructor else "It is not ready."
    return rows, problems


def screen(visit: Visit) -> Response:
    queue, excerpts = visit.queue, visit.queue.excerpts
    return visit.render(
        "marking.html",
        homework=queue.answers.homework.name,
        cell=excerpts.cell,
        statement=excerpts.statement(),
        guide=excerpts.guide(queue.question.guide(), queue.answers.attached_to_guide(queue.key)),
    )


def open_answer(visit: Visit) -> Json:
    """Claim and give the answer of `student`, or else the next unmarked one `after` a student.

    With `skip`, answers identical to that one come last. With `anywhere`, shares do not count.
    """
    queue, marker, params = visit.queue, visit.marker, visit.params
    marks = queue.question.marks()
    entries = queue.entries(marks)
    by_handle = {entry.handle: entry for entry in entries}
    share = share_of(marker, visit.desk.links.team(), entries)
    after = by_handle.get(params.get("after", ""))
    waiting = queue.waiting(marker, entries, after)
    offered = [entry for entry in waiting if "anywhere" in params or entry.content in share]
    if after and "skip" in params:
        offered.sort(key=lambda entry: entry.content == after.content)
    if "student" in params:
        offered = [by_handle[params["student"]]] if params["student"] in by_handle else []
    shown = ((entry, _shown(visit, entry, entries)) for entry in offered)
    entry, answer = next((pair for pair in shown if pair[1]), (None, None))
    queue.claim(marker, entry)
    return _shared(visit, marks) | {
        "answer": answer,
        "yours": sum(entry.mark.awaited and entry.content in share for entry in entries),
        "free": len(waiting),
        "unready": sum(mark.awaited for mark in marks.values())
        - sum(entry.mark.awaited for entry in entries),
    }


def stay(visit: Visit) -> Json:
    """Renew the claim on the answer of `student`, and give what others may have changed."""
    queue, marks = visit.queue, visit.queue.question.marks()
    handle = visit.params.get("student")
    queue.claim(visit.marker, next((e for e in queue.entries(marks) if e.handle == handle), None))
    return _shared(visit, marks)


def browse(visit: Visit) -> list[Json]:
    queue = visit.queue
    return [
        {
            "student": entry.handle,
            "name": _name(visit, entry),
            "text": queue.texts[entry.content][:_SNIPPET],
            "mark": entry.mark.model_dump(mode="json"),
        }
        for entry in queue.entries(queue.question.marks())
    ]


def attachment(visit: Visit) -> Response:
    answers, name = visit.answers, visit.params.get("name", "")
    files = attached_files(answers.homework, _students(visit, [visit.params.get("student", "")])[0])
    if name not in files:
        raise HTTPException(404, "That file is no longer among those handed in.")
    return inert_reply(name, files[name])


def save(visit: Visit, body: Save) -> Json:
    students, mark = _students(visit, [s.student for s in body.seen]), body.model_dump()
    edits = [
        Edit(**mark, student=student, version=seen.version, answer=seen.answer)
        for student, seen in zip(students, body.seen, strict=True)
    ]
    saved = visit.queue.question.save(visit.marker.name, edits)
    return {"action": saved.action, "score": next((m.score for m in saved.marks.values()), None)}


def edit_rubric(visit: Visit, body: Rubric) -> Json:
    return {"moved": len(visit.queue.question.edit_rubric(visit.marker.name, body).marks)}


def undo(visit: Visit, body: Undo) -> Json:
    question, marker = visit.queue.question, visit.marker
    own = {action.id: action for action in question.actions(_MOST_UNDONE, marker.name)}
    if body.action not in own and not marker.is_instructor:
        raise HTTPException(403, "You can undo only your own recent changes.")
    question.undo(marker.name, body.action)
    students = own[body.action].students if body.action in own else []
    return {"students": [visit.answers.handle(student) for student in students]}


def _shared(visit: Visit, marks: dict[str, Mark]) -> Json:
    question = visit.queue.question
    rubric, uses = question.rubric(), Counter(i for mark in marks.values() for i in mark.items)
    items = [i.model_dump() | {"html": comment(i.text), "uses": uses[i.id]} for i in rubric.items]
    comments = Counter(mark.comment for mark in marks.values() if mark.comment)
    own = question.actions(_MOST_UNDONE, visit.marker.name)
    last = next((action for action in own if action.kind != "undo" and not action.undone), None)
    return {
        "rubric": rubric.model_dump() | {"items": items},
        "progress": _progress(list(marks.values())),
        "comments": [text for text, _ in comments.most_common(_MOST_COMMENTS)],
        "undoable": last and last.id,
        "undoes_rubric": bool(last and last.rubric),
    }


def _shown(visit: Visit, entry: Entry, entries: list[Entry]) -> Json | None:
    """None if the work is being stored, or was replaced a moment ago."""
    queue, excerpts = visit.queue, visit.queue.excerpts
    read = queue.answers.read(entry.student)
    if not read or read[0].answer_hashes.get(queue.key) != entry.content:
        return None
    record, draft = read
    is_blank = excerpts.cell.role != "task" and queue.key in record.unanswered
    is_whole = "notebook" in visit.params or is_blank or excerpts.cell.role == "task"
    files = attached_files(queue.answers.homework, entry.student)
    twins = [e for e in entries if e.content == entry.content and e is not entry]
    together = [entry, *(e for e in twins if _given(e.mark) == _given(entry.mark))]
    return {
        "student": entry.handle,
        "name": _name(visit, entry),
        "html": render(
            "answer.html",
            sections=excerpts.notebook(draft) if is_whole else excerpts.answer(draft),
            grade_id=excerpts.cell.grade_id,
            is_whole=is_whole,
            # These name the student's files.
            repairs=record.repairs if visit.marker.is_instructor else [],
            files={name: file.suffix in PICTURES for name, file in files.items()},
            root=visit.root,
            whose={"homework": queue.answers.homework.name, "student": entry.handle},
        ),
        "blank": is_blank,
        "mark": entry.mark.model_dump(mode="json"),
        "holder": queue.holders(but=visit.marker).get(entry.content),
        "seen": [
            Seen(
                student=e.handle, version=e.mark.version, answer=e.record.answer(queue.key)
            ).model_dump()
            for e in together
        ],
    }


def _given(mark: Mark) -> object:
    """Identical answers are marked together only while their marks agree too."""
    return mark.items, mark.points, mark.comment, mark.awaited


def _name(visit: Visit, entry: Entry) -> str:
    return (entry.record.name or entry.student) if "names" in visit.params else ""


def _progress(marks: list[Mark]) -> dict[str, int]:
    return {"marked": sum(not mark.awaited for mark in marks), "all": len(marks)}


def _students(visit: Visit, handles: list[str]) -> list[str]:
    answers = visit.answers
    known = {answers.handle(student): student for student in answers.records()}
    if not known.keys() >= set(handles):
        raise HTTPException(409, "That work is no longer among the graded.")
    return [known[handle] for handle in handles]


ROUTES = [
    route("/questions", questions, for_markers=True),
    route("/mark", screen, for_markers=True),
    route("/mark/open", open_answer, for_markers=True),
    route("/mark/stay", stay, for_markers=True),
    route("/mark/browse", browse, for_markers=True),
    route("/mark/file", attachment, for_markers=True),
    route("/mark/save", save, Save, for_markers=True),
    route("/mark/rubric", edit_rubric, Rubric, for_markers=True),
    route("/mark/undo", undo, Undo, for_markers=True),
]
