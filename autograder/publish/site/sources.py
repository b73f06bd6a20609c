"""Lay out what Sphinx reads. Paths are those of the repository, so that relative links hold."""

import json
import shutil
from importlib.resources import files
from pathlib import Path

from nbformat import NotebookNode

from autograder.checks.handouts.manifest import START_PAGE
from autograder.files.layout import material_folder
from autograder.publish.lessons.outputs import fit_to_page, html_output, is_unattempted
from autograder.publish.lessons.reading import Lesson
from autograder.publish.rendering import render
from autograder.publish.syllabus import course_title, lecture_files

DOWNLOAD = "lessons.zip"

_PAGES_BY_READER = {
    "For students": "students topics glossary",
    "For instructors": """
        own-course teaching grading marking term kit lms settings exams report doubts similarity
        writing-homework declared-checks questions verify nbgrader
        container nbgrader-courses exchange site slides cluster gradescope
        promises limits speed
    """,
    "For lesson authors": "writing-lessons",
    "For contributors": "architecture",
}
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
_LIBRARY = "course_lib"
_DATA_CREDITS = "datasets/README.md"
# They hold the answers to the lessons' exercises, quizzes and problems.
_NOT_IN_REFERENCE = ("exercises", "problems")


def write_sources(
    folder: Path, course: Path, lessons: list[Lesson], runs: list[NotebookNode]
) -> None:
    for lesson, run in zip(lessons, runs, strict=True):
        _write(folder / lesson.path, json.dumps(_page(lesson, run)))
    _copy_pictures(course, folder)
    index = render(
        "site/index.md",
        course=course_title(course),
        download=DOWNLOAD,
        start=START_PAGE,
        lessons=lessons,
        manual=_write_manual(folder),
        library=_write_reference(folder),
    )
    _write(folder / "index.md", index)


def _page(lesson: Lesson, run: NotebookNode) -> NotebookNode:
    page = fit_to_page(lesson, run)
    download = "../" * lesson.path.count("/") + DOWNLOAD
    invitation = html_output("site/exercise.html", download=download)
    for cell in page.cells:
        if cell.cell_type == "code":
            cell.outputs = [invitation if is_unattempted(o) else o for o in cell.outputs]
    return page


def _write_manual(folder: Path) -> dict[str, list[str]]:
    """Copy the manual, and give its pages' names by reader. Those that have none come last."""
    manual = shutil.copytree(
        material_folder() / "docs", folder / "docs", copy_function=shutil.copyfile
    )
    found = {page.relative_to(manual).with_suffix("").as_posix() for page in manual.rglob("*.md")}
    groups = {
        reader: [name for name in names.split() if name in found]
        for reader, names in _PAGES_BY_READER.items()
    }
    groups["Other pages"] = sorted(found.difference(*groups.values()))
    return {caption: pages for caption, pages in groups.items() if pages}


def _write_reference(folder: Path) -> list[str]:
    """A page for each module or package. It shows no source, which homework asks for."""
    library = Path(str(files(_LIBRARY)))
    pages: dict[str, list[str]] = {}
    for file in sorted(library.rglob("*.py")):
        parts = file.relative_to(library).with_suffix("").parts
        if not parts[0].startswith("_") and parts[0] not in _NOT_IN_REFERENCE:
            module = ".".join([_LIBRARY, *parts]).removesuffix(".__init__")
            pages.setdefault(parts[0], []).append(module)
    for name, modules in pages.items():
        _write(folder / _LIBRARY / f"{name}.rst", render("site/module.rst", modules=modules))
    _write(folder / _LIBRARY / "index.md", render("site/reference.md", names=pages))
    _write(folder / _LIBRARY / _DATA_CREDITS, (library / _DATA_CREDITS).read_text(encoding="utf-8"))
    return [f"{_LIBRARY}/index", f"{_LIBRARY}/{_DATA_CREDITS}"]


def _copy_pictures(course: Path, target: Path) -> None:
    """Sphinx publishes only those that a page shows."""
    for path, file in lecture_files(course).items():
        if file.suffix.lower() in _PICTURES:
            copy = target / path
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)


def _write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
