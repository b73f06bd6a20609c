"""Show the instructor the class report and the feedback, brought up to date with the marks."""

import html
import re
from datetime import datetime
from functools import partial
from pathlib import Path
from urllib.parse import quote
from weakref import WeakKeyDictionary

from markupsafe import Markup
from sqlalchemy import select
from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse, Response

from autograder.desk.answers import Answers
from autograder.desk.doubts import why_failed
from autograder.desk.pages import Visit, route
from autograder.marks.actions import Action
from autograder.reports.class_report import feedback_link, script_hash
from autograder.store.gradebook.tables import ACTIONS, HISTORY
from autograder.store.homework import Homework

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'none'"
_NOTICE = Markup('<body><p class="notice">This may lack the latest marks. {}</p>')
_refreshed: WeakKeyDictionary[Answers, object] = WeakKeyDictionary()


def last_changes(homework: Homework) -> list[tuple[int, datetime]]:
    """The number and time of the last change of a mark or decision, and of the last action."""
    with homework.course.gradebook() as gradebook:
        newest = select(HISTORY.c.id, HISTORY.c.time).filter_by(homework=homework.name)
        change = gradebook.db.execute(newest.order_by(HISTORY.c.id.desc()).limit(1)).first()
        action = gradebook.db.execute(
            select(ACTIONS.c.id, ACTIONS.c.json)
            .filter_by(homework=homework.name)
            .order_by(ACTIONS.c.id.desc())
            .limit(1)
        ).first()
    changes = [(change.id, change.time)] if change else []
    return changes + ([(action.id, Action.model_validate_json(action.json).time)] if action else [])


async def report(visit: Visit) -> Response:
    answers, obstacle = await _refresh(visit)
    file = answers.homework.reports / "index.html"
    if not file.is_file():
        raise HTTPException(404, obstacle or "There is no report yet.")
    ours = {
        feedback_link(answers.homework, student, page): address
        for student, pages in (await visit.desk.call(_feedback, visit)).items()
        for page, address in pages.items()
    }
    text = re.sub(
        r'(?<=<a href=")[^"]+',
        lambda link: ours.get(html.unescape(link[0]), link[0]),
        file.read_text(encoding="utf-8"),
    )
    return inert_page(text, obstacle, with_sorting())


async def sheet(visit: Visit, name: str) -> Response:
    answers, obstacle = await _refresh(visit)
    if obstacle:
        raise HTTPException(409, obstacle)
    return sheet_to_download(answers.homework.reports / name)


async def feedback(visit: Visit) -> Response:
    """Only a page that a record lists."""
    answers, obstacle = await _refresh(visit)
    for student, record in (await visit.desk.call(answers.records)).items():
        page = visit.params["page"]
        if answers.handle(student) == visit.params["handle"] and page in record.pages:
            file = answers.homework.path("feedback", student) / page
            if file.suffix == ".html" and file.is_file():
                return inert_page(file.read_text(encoding="utf-8"), obstacle)
    raise HTTPException(404, "There is no such feedback.")


def students(visit: Visit) -> list[dict[str, object]]:
    records = visit.answers.records()
    return [
        {"id": student, "name": records[student].name, "pages": pages}
        for student, pages in sorted(_feedback(visit).items())
    ]


def _feedback(visit: Visit) -> dict[str, dict[str, str]]:
    """The address of each page, by student and file."""
    answers = visit.answers
    start = f"{visit.root}/report/{quote(answers.homework.name)}"
    return {
        student: {
            page: f"{start}/{answers.handle(student)}/{quote(page)}"
            for page in record.pages
            if page.endswith(".html")
        }
        for student, record in answers.records().items()
    }


async def _refresh(visit: Visit) -> tuple[Answers, str]:
    """Have the pages written again if people changed anything. Returns also why that failed."""
    answers = await visit.desk.call(lambda: visit.answers)
    homework = answers.homework
    changes = await visit.desk.call(last_changes, homework)
    if changes != _refreshed.get(answers, []) or not (homework.reports / "index.html").exists():
        # Listing the doubts scores the class again, and runs nobody's code.
        if obstacle := why_failed(await visit.desk.run_course("settle", "--", homework.name)):
            return answers, obstacle
        _refreshed[answers] = changes
    return answers, ""


def sheet_to_download(file: Path) -> Response:
    headers = {"Content-Disposition": "attachment"}
    return Response(file.read_bytes(), media_type="text/csv", headers=headers)


def with_sorting() -> str:
    return f"allow-scripts allow-downloads; script-src 'sha256-{script_hash()}'"


def inert_page(text: str, obstacle: str, allowed: str = "") -> Response:
    """A page that a command wrote, sandboxed so that it can do nothing at the desk."""
    if obstacle:
        text = text.replace("<body>", _NOTICE.format(obstacle), 1)
    headers = {
        "Content-Security-Policy": f"{_POLICY}; sandbox {allowed}".strip(),
        "Cross-Origin-Opener-Policy": "unsafe-none",  # Browsers refuse any other in a sandbox.
    }
    return HTMLResponse(text, headers=headers)


ROUTES = [
    route("/report/{homework}/", report),
    route("/report/{homework}/grades.csv", partial(sheet, name="grades.csv")),
    route("/report/{homework}/questions.csv", partial(sheet, name="questions.csv")),
    route("/report/{homework}/{handle}/{page}", feedback),
    route("/students", students),
]
