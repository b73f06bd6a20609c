"""Show the instructor the term's totals, worked out afresh from the present marks."""

from starlette.exceptions import HTTPException
from starlette.responses import Response

from autograder.desk.doubts import why_failed
from autograder.desk.pages import Visit, route
from autograder.desk.report import inert_page, sheet_to_download, with_sorting
from autograder.store.homework import TERM, Homework


async def totals(visit: Visit) -> Response:
    obstacle = why_failed(await visit.desk.run_course("grades"))
    if not (file := Homework(visit.desk.course, TERM).reports / "index.html").is_file():
        raise HTTPException(404, obstacle or "There are no totals yet.")
    return inert_page(file.read_text(encoding="utf-8"), obstacle, with_sorting())


async def sheet(visit: Visit) -> Response:
    if obstacle := why_failed(await visit.desk.run_course("grades")):
        raise HTTPException(409, obstacle)
    return sheet_to_download(Homework(visit.desk.course, TERM).reports / "grades.csv")


def student(visit: Visit) -> Response:
    """As it was written with the page that links to it."""
    for file in (Homework(visit.desk.course, TERM).reports / "students").glob("*.html"):
        if file.name == visit.params["page"]:
            return inert_page(file.read_text(encoding="utf-8"), "")
    raise HTTPException(404, "There is no such student.")


ROUTES = [
    route("/term/", totals),
    route("/term/grades.csv", sheet),
    route("/term/students/{page}", student),
]
