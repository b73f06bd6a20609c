"""The course's title and its choice of lessons, as the kit, the site and the slides take them."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from nbformat import NotebookNode

from autograder.checks.handouts.manifest import LECTURES, START_PAGE, visible_files
from autograder.files.errors import CannotRun
from autograder.files.layout import SETTINGS_FILE
from autograder.files.names import folded
from autograder.files.notebooks import skim_cells
from autograder.store.settings import did_you_mean, read_settings_file

SHEETS = f"{LECTURES}/problems/"
_OUR_TITLE = "The Geometry of Data"
_LINK = re.compile(r"\[([^\[\]]*)\]\(([^():#]+\.ipynb)(?:#[^()]*)?\)")


def course_title(course: Path) -> str:
    return " ".join(read_settings_file(course).title.split()) or _OUR_TITLE


class Syllabus:
    """Lessons are named by their paths from the course folder."""

    def __init__(self, course: Path) -> None:
        self._course, self._settings = course, read_settings_file(course)
        found = visible_files(course / LECTURES)
        self.all_files = {f"{LECTURES}/{path}": file for path, file in found.items()}
        self._notebooks = [path for path in self.all_files if path.endswith(".ipynb")]

    @cached_property
    def files(self) -> dict[str, Path]:
        """The chosen lessons, their problem sheets, and the files beside them."""
        return {path: file for path, file in self.all_files.items() if path not in self.left_out}

    @cached_property
    def left_out(self) -> list[str]:
        """The lessons that course.toml drops, and the sheets that go with nothing else."""
        dropped = self._named("drop_lessons", self._settings.drop_lessons)
        if self._settings.lessons is not None:
            chosen = {START_PAGE, *self._named("lessons", self._settings.lessons)}
            dropped |= {p for p in self._notebooks if p not in chosen and not p.startswith(SHEETS)}
        lessons = {path for path in self._notebooks if not path.startswith(SHEETS)} - dropped
        for sheet in (path for path in self._notebooks if path.startswith(SHEETS)):
            if (
                (own := self.links_in(sheet)[:1])
                and own[0] not in lessons
                and len(set(self.links_in(sheet))) == 1
            ):
                dropped.add(sheet)
        return [path for path in self._notebooks if path in dropped]

    def prose_of(self, path: str) -> str:
        cells = skim_cells(self.all_files[path].read_bytes())
        return "\n".join(cell.source for cell in cells if cell.kind == "markdown")

    def links_in(self, path: str) -> list[str]:
        return [_target(path, link) for link in _LINK.finditer(self.prose_of(path))]

    def follow(self, path: str, notebook: NotebookNode) -> None:
        """Give the start page the course's title, and take out what leads to an absent lesson."""
        for cell in (cell for cell in notebook.cells if cell.cell_type == "markdown"):
            cell.source = "".join(self._lines(path, cell.source))
        if path == START_PAGE and self._settings.title.strip() and notebook.cells:
            heading = "# " + re.sub(r"[\\`*_\[\]<>$&#]", r"\\\g<0>", course_title(self._course))
            first = notebook.cells[0]
            first.source = re.sub(r"\A\s*# .*", lambda _: heading, first.source)

    def _lines(self, path: str, text: str) -> Iterator[str]:
        def is_absent(link: re.Match[str]) -> bool:
            target = _target(path, link)
            return target.startswith(f"{LECTURES}/") and target not in self.files

        for line in text.splitlines(keepends=True):
            is_row_of_the_plan = path == START_PAGE and line.startswith("|")
            if not (is_row_of_the_plan and (first := _LINK.search(line)) and is_absent(first)):
                yield _LINK.sub(lambda link: link[1] if is_absent(link) else link[0], line)

    def _named(self, key: str, typed: list[str]) -> set[str]:
        """By a name such as "03_time", a path such as "labs/03_time.ipynb", or a pattern."""
        names = {
            path: path.removeprefix(f"{LECTURES}/").removesuffix(".ipynb")
            for path in self._notebooks
        }
        found = set()
        for text in typed:
            pattern = folded(text.strip().replace("\\", "/")).removeprefix(f"{LECTURES}/")
            pattern = pattern.removesuffix(".ipynb").rstrip("/")
            # A bare "0*" is the lectures. It reaches into a folder only if it fits none of them.
            fitting = {
                path
                for path, name in names.items()
                if fnmatchcase(folded(name), pattern) or folded(name).startswith(f"{pattern}/")
            } or {
                p
                for p, name in names.items()
                if fnmatchcase(folded(PurePosixPath(name).name), pattern)
            }
            if not fitting:
                near = did_you_mean(pattern, list(names.values()))
                raise CannotRun(f"{SETTINGS_FILE}: {key}: No lesson is called {text!r}.{near}")
            found |= fitting
        return found - {START_PAGE}


def _target(path: str, link: re.Match[str]) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(link[2].strip())))


def lecture_files(course: Path) -> dict[str, Path]:
    return Syllabus(course).files
