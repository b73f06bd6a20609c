"""Find a course folder's lessons, and read them as they will be published."""

import re
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from autograder.files.errors import CannotRun
from autograder.homework.sources import read_notebook
from autograder.publish.clean_lessons import clear_outputs, require_unanswered
from autograder.publish.syllabus import Syllabus

_SHEETS = "Problems"
SECTIONS = {
    "Lectures": "lectures",
    "Labs": "lectures/labs",
    "Primers": "lectures/primers",
    "Project": "lectures/project",
    _SHEETS: "lectures/problems",
}

_TITLE = re.compile(r"\s*# +(.+)")
_OPENING_QUESTION = re.compile(r"^\*\*([^*\n]+\?)\*\*", re.MULTILINE)
_WITHHELD = re.compile(r"^[ \t]*[#=]+ *BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)", re.MULTILINE)
_FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Lesson:
    section: str
    path: str
    """Within the course folder, and so within the site."""
    notebook: NotebookNode
    """With no outputs."""

    @property
    def is_sheet(self) -> bool:
        """Sheets are listed as the first lesson links to them, and have no slides."""
        return self.section == _SHEETS

    @property
    def title(self) -> str:
        """The heading that it opens with, or "" if it has none."""
        return found[1].strip() if (found := _TITLE.match(self._opening)) else ""

    @property
    def question(self) -> str:
        return found[1] if (found := _OPENING_QUESTION.search(self._opening)) else ""

    @property
    def _opening(self) -> str:
        return "".join(c.source for c in self.notebook.cells[:1] if c.cell_type == "markdown")


def find_lessons(course: Path) -> list[Lesson]:
    syllabus = Syllabus(course)
    notebooks = [path for path in syllabus.files if path.endswith(".ipynb")]
    lessons = [
        Lesson(section, path, _read(course, path))
        for section, folder in SECTIONS.items()
        for path in notebooks
        if path.rpartition("/")[0] == folder
    ]
    if not lessons:
        raise CannotRun("This course has no lessons: there is no notebook in lectures/.")
    for lesson in lessons:
        syllabus.follow(lesson.path, lesson.notebook)
    plan = "".join(cell.source for cell in lessons[0].notebook.cells)

    def place_in_plan(sheet: Lesson) -> int:
        return len(plan.partition(sheet.path.removeprefix("lectures/"))[0])

    sheets = sorted((lesson for lesson in lessons if lesson.is_sheet), key=place_in_plan)
    return [lesson for lesson in lessons if not lesson.is_sheet] + sheets


def _read(course: Path, path: str) -> NotebookNode:
    notebook = read_notebook(course / path, must_be_valid=True)
    for number, cell in enumerate(notebook.cells, start=1):
        if _is_homework(cell):
            raise CannotRun(
                f"Cell {number} of {path} is a homework's answer or hidden test, which would "
                "be published. Take it out, or move the notebook to assignments/."
            )
    clear_outputs(notebook)
    require_unanswered(path, notebook)
    return notebook


def _is_homework(cell: NotebookNode) -> bool:
    is_answer = cell.metadata.get("nbgrader", {}).get("solution")
    return bool(is_answer or _WITHHELD.search(_FENCED.sub("", cell.source)))
