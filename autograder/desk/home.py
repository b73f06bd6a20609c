"""The instructor's first screen: what waits in each homework, and what to do next."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from starlette.responses import RedirectResponse, Response

from autograder.desk.answers import Answers
from autograder.desk.doubts import in_doubt
from autograder.desk.pages import Visit, route
from autograder.desk.report import last_changes
from autograder.files.errors import CannotRun
from autograder.lms.models import export_files
from autograder.lms.platforms import NAMES
from autograder.marks.marking import Question
from autograder.reports.similarity.search import last_similarities
from autograder.store.homework import Homework
from autograder.store.state import read_state


@dataclass
class Standing:
    name: str
    handed_in: int = 0
    graded: int = 0
    marking: dict[str, tuple[int, int]] = field(default_factory=dict)
    """For each question, how many answers await a mark, and how many there are."""
    failed: int = 0
    """How many code answers lost points."""
    doubts: int = 0
    pasted: int = 0
    """How many students have answers that match our own code."""
    command: str = ""
    """The next step, where it is not taken at the desk."""
    obstacle: str = ""

    @property
    def next_question(self) -> str | None:
        return next((key for key, (awaited, _) in self.marking.items() if awaited), None)


def home(visit: Visit) -> Response:
    if not visit.marker.is_instructor:
        return RedirectResponse(f"{visit.root}/questions")
    standings = []
    for name in visit.desk.course.homework_names():
        try:
            standings.append(_standing(visit.desk.answers(name)))
        except CannotRun as obstacle:
            standings.append(Standing(name, obstacle=str(obstacle)))
    return visit.render("home.html", standings=standings, course=visit.desk.course.root.name)


def _standing(answers: Answers) -> Standing:
    """From the records. `course status` also looks for changed work, which takes seconds."""
    homework = Homework(answers.homework.course, name := answers.homework.name)
    students, stored = homework.students_who_submitted(), answers.records()
    records = [stored[student] for student in students if student in stored]
    standing = Standing(name, len(students), len(records), command=f"course grade {name}")
    if not any(homework.path("release").glob("*.ipynb")):
        standing.command = f"course release {name}"
        return standing
    if not students:
        standing.command += " DOWNLOAD.zip --roster ROSTER.csv"
    if not records and (students or not homework.attempts.is_dir()):
        return standing

    counting = [record for record in records if not record.excused]
    for key in dict.fromkeys(k for r in counting for k, s in r.auto_scores.items() if s is None):
        marks = Question(homework, key).marks()
        theirs = [marks[r.student] for r in counting if key in r.points and r.student in marks]
        standing.marking[key] = sum(mark.awaited for mark in theirs), len(theirs)
    standing.failed = sum(len(record.failures) for record in counting)
    standing.pasted = len(last_similarities(homework).pasted)
    standing.doubts = sum(len(record.open_doubts) for record in in_doubt(answers))
    if records and len(records) == len(students) and all(record.basis for record in records):
        standing.command = "" if _is_exported(homework) else f"course export {name} --to LMS"
    return standing


def _is_exported(homework: Homework) -> bool:
    """Grading deletes an upload that is out of date, but a new mark does not."""
    files = [file for lms in NAMES for file in export_files(homework, lms) if file.exists()]
    if not files or read_state(homework).held_back:
        return False
    # To the second, as the history has it. A tie counts as a change.
    written = datetime.fromtimestamp(max(int(file.stat().st_mtime) for file in files), UTC)
    return all(time.replace(tzinfo=UTC) < written for _, time in last_changes(homework))


ROUTES = [route("/", home, for_markers=True)]
