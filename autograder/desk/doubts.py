"""A homework's doubts in one list, each settled in place by `course settle`."""

from collections import defaultdict
from subprocess import CompletedProcess
from typing import Annotated

from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.responses import Response

from autograder.checks.running.student_cells import StudentCell, Unreadable
from autograder.desk.answers import Answers
from autograder.desk.pages import Visit, render, route
from autograder.files.errors import CannotRun, NeedsAttention
from autograder.grading.doubts import Doubt
from autograder.grading.handed_in.folder import HandedIn
from autograder.grading.handed_in.read_cells import read_cells
from autograder.lms.assign.owners_csv import GROUP, OWNER
from autograder.lms.class_list import read_class_list
from autograder.lms.models import Imported, load
from autograder.marks.hand_marks import EARLIER_MARK, UNDONE_MARK
from autograder.marks.scoring import Scorer
from autograder.marks.settle import as_seen
from autograder.reports.settle_commands import ACCEPTING
from autograder.store.homework import Homework
from autograder.store.records import Record

_MOST_SHOWN = 20_000
_Word = Annotated[str, Field(pattern=r"^[^\x00]{1,1000}$")]


class Decision(BaseModel):
    seen: list[_Word] = Field(min_length=1, max_length=5000)
    """Each doubt's hash, as the page showed it."""
    use: list[_Word] = Field([], max_length=50)


def in_doubt(answers: Answers) -> list[Record]:
    """Those that have doubts, open or settled, as the gradebook now makes them."""
    homework = Homework(answers.homework.course, answers.homework.name)  # Settings may be new.
    scorer, stored = Scorer(homework, dry_run=True), answers.records()
    held = [stored[s] for s in scorer.students if s in stored and stored[s].all_doubts]
    # A record from before a cell was added or removed cannot be scored again.
    keys = scorer.ledger.cells_with_points
    records = [scorer.score(r.student, r, r.pages) if r.points.keys() == keys else r for r in held]
    return [record for record in [*records, *scorer.without_work()] if record.all_doubts]


def why_failed(run: CompletedProcess[str]) -> str:
    """Status 1 with nothing on stderr says only that some work still needs attention."""
    if run.returncode == 0 or (run.returncode == 1 and not run.stderr.strip()):
        return ""
    return (run.stderr.strip() or "The command was stopped.").splitlines()[-1]


def page(visit: Visit) -> Response:
    answers = visit.answers
    causes: dict[str, list[tuple[Record, Doubt]]] = defaultdict(list)
    settled: list[tuple[Record, Doubt]] = []
    for record in sorted(in_doubt(answers), key=lambda record: record.student):
        for doubt in record.all_doubts:
            (causes[doubt.cause] if doubt.choice is None else settled).append((record, doubt))
    return visit.render(
        "doubts.html",
        answers=answers,
        homework=answers.homework.name,
        causes=causes,
        settled=settled,
        roster=read_class_list(answers.homework).roster,
        zone=Homework(visit.desk.course, answers.homework.name).settings.zone,
        as_seen=as_seen,
        accepting=ACCEPTING,
        is_unconfined=_is_unconfined(answers),
        OWNER=OWNER,
        GROUP=GROUP,
        EARLIER_MARK=EARLIER_MARK,
        UNDONE_MARK=UNDONE_MARK,
    )


async def settle(visit: Visit, decision: Decision) -> dict[str, str]:
    answers = await visit.desk.call(lambda: visit.answers)
    options = [f"--seen={one}" for one in decision.seen] + [f"--use={one}" for one in decision.use]
    options += ["--no-sandbox"] * await visit.desk.call(_is_unconfined, answers)
    run = await visit.desk.run_course("settle", *options, "--", answers.homework.name)
    if why := why_failed(run):
        raise CannotRun(why)
    return {}


def look(visit: Visit) -> dict[str, str]:
    """What was written in each file or attempt, side by side, with the differences marked."""
    answers = visit.answers
    found = {as_seen(r, doubt): (r, doubt) for r in in_doubt(answers) for doubt in r.all_doubts}
    if visit.params.get("seen") not in found:
        raise HTTPException(409, "This has changed since the page showed it. Load the page again.")
    given = {cell.released.strip() for cell in answers.assignment.cells} | {""}
    columns = {
        title: {name: _written(answers.homework, name, file, given) for name, file in files.items()}
        for title, files in _versions(answers.homework, *found[visit.params["seen"]]).items()
    }
    texts = [
        {cell.source for cells in files.values() for cell in cells} for files in columns.values()
    ]
    shared = set.intersection(*texts) if len(texts) > 1 else set()
    return {"html": render("doubts_look.html", columns=columns, shared=shared, most=_MOST_SHOWN)}


def _versions(homework: Homework, record: Record, doubt: Doubt) -> dict[str, dict[str, bytes]]:
    """The files of each option, or else of the work itself."""
    folders = {name: homework.attempts / folder for name, folder in doubt.folders.items()}
    if doubt.cause == OWNER and (work := load(homework, Imported).work.get(record.student)):
        folders = {record.student: homework.attempts / work.attempts[-1].folder}
    limits = homework.settings.limits
    try:
        if folders:
            return {name: HandedIn(folder, limits).files for name, folder in folders.items()}
        handed_in = HandedIn(homework.path("submitted", record.student), limits)
    except (NeedsAttention, OSError) as error:
        raise CannotRun(f"The files cannot be shown. {error}") from None
    files = handed_in.files | handed_in.checkpoints
    versions = {path: {path: files[path]} for path in doubt.options if path in files}
    return versions or {record.student: handed_in.files}


def _written(homework: Homework, name: str, content: bytes, given: set[str]) -> list[StudentCell]:
    try:
        cells = read_cells(name, content, homework.settings.limits)
    except Unreadable:
        return []
    return [cell for cell in cells if cell.source.strip() not in given and not cell.untouched]


def _is_unconfined(answers: Answers) -> bool:
    """Whether the instructor graded this whole class with --no-sandbox."""
    return {record.confined for record in answers.records().values() if record.basis} == {False}


ROUTES = [
    route("/doubts", page),
    route("/doubts/look", look),
    route("/doubts/settle", settle, Decision),
]
