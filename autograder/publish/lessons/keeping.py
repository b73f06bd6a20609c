"""Keep each lesson's run for as long as all that went into it is the same."""

import json
import sys
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from autograder.files.hashing import digest, file_digest
from autograder.files.litter import files_in
from autograder.files.writing import write_whole
from autograder.homework.libraries import ANY_LIBRARY, versions_behind
from autograder.publish.lessons.reading import Lesson
from autograder.publish.lessons.watching import Inputs, fingerprint
from autograder.publish.syllabus import lecture_files

KEPT = "reports/.published"
"""Within the course folder. Like all of reports/, it can be deleted."""


@dataclass(frozen=True)
class Run:
    notebook: NotebookNode
    inputs: Inputs


class KeptRuns:
    def __init__(self, course: Path) -> None:
        self._folder = course / KEPT
        self._fingerprint = cache(fingerprint)
        # Compiled code and child processes read files unseen, so all beside the lessons count.
        beside = {
            path: file_digest(file)
            for path, file in lecture_files(course).items()
            if file.suffix != ".ipynb"
        }
        self._shared = digest(course.resolve(), beside, installation(Path(__file__).parent))

    def find(self, lesson: Lesson) -> Run | None:
        with suppress(OSError, ValueError, KeyError, TypeError):
            kept = json.loads(self._file(lesson).read_bytes())
            if kept["key"] == self._key(lesson) and all(
                self._fingerprint(path) == was for path, was in kept["inputs"].items()
            ):
                return Run(nbformat.from_dict(kept["notebook"]), kept["inputs"])
        return None

    def keep(self, lesson: Lesson, run: Run) -> None:
        with suppress(OSError):  # A course folder that cannot be written can still be published.
            write_whole(self._file(lesson), json.dumps({"key": self._key(lesson)} | asdict(run)))

    def _key(self, lesson: Lesson) -> str:
        cells = [{k: v for k, v in cell.items() if k != "id"} for cell in lesson.notebook.cells]
        return digest(self._shared, cells, lesson.notebook.metadata)

    def _file(self, lesson: Lesson) -> Path:
        return self._folder / f"{lesson.path}.json"


def installation(*folders: Path) -> str:
    """A hash of Python, the installed libraries, and the code in these folders."""
    code = [(file.name, file_digest(file)) for f in folders for file in sorted(files_in(f))]
    return digest(sys.version, versions_behind([ANY_LIBRARY]), code)
