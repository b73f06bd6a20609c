"""Read what a release is made from."""

import json
from fnmatch import fnmatch
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import IncludeHeaderFooter

from autograder.files.errors import CannotRun
from autograder.files.layout import DECLARATIONS
from autograder.files.litter import files_in
from autograder.store.course import Course
from autograder.store.homework import Homework

_DAMAGE = (ValueError, TypeError, AttributeError, KeyError, nbformat.ValidationError)


def notebooks_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.ipynb"))


def read_sources(homework: Homework) -> dict[str, NotebookNode]:
    files = notebooks_in(homework.path("source"))
    sources = {file.stem: with_plain_line_ends(read_notebook(file)) for file in files}
    for notebook, source in sources.items():
        kernel = source.metadata.get("kernelspec", {}).get("language")
        language = kernel or source.metadata.get("language_info", {}).get("name", "python")
        if not language.lower().startswith("python"):
            raise CannotRun(f"{notebook}.ipynb is in {language}, and this grader runs only Python.")
    return sources


def header_and_footer(course: Course) -> dict[str, NotebookNode]:
    settings = IncludeHeaderFooter(config=course.config)
    names = filter(None, (settings.header, settings.footer))
    return {name: with_plain_line_ends(read_notebook(course.root / name)) for name in names}


def data_files(course: Course, folder: Path) -> dict[str, Path]:
    """What goes out beside the notebooks, and into the sandbox, by path within the folder.

    nbgrader's own search takes the folder's path for a pattern, so one bracket lets all through.
    """
    return _not_ignored(course, folder, files_in(folder))


def linked_folders(course: Course, folder: Path) -> tuple[str, ...]:
    links = [path for path in folder.rglob("*") if path.is_symlink() and path.is_dir()]
    return tuple(_not_ignored(course, folder, links))


def _not_ignored(course: Course, folder: Path, found: list[Path]) -> dict[str, Path]:
    ignored = [*course.directories.ignore, "*.ipynb", f"*{DECLARATIONS}*"]
    return {
        path.as_posix(): folder / path
        for path in sorted(file.relative_to(folder) for file in found)
        if not any(fnmatch(part, pattern) for part in path.parts for pattern in ignored)
    }


def read_notebook(file: Path, must_be_valid: bool = False) -> NotebookNode:
    try:
        text = json.dumps(json.loads(file.read_bytes()))
        notebook = nbformat.convert(nbformat.reader.reads(text), 4)
        if must_be_valid:
            nbformat.validate(notebook, relax_add_props=True)
    except (*_DAMAGE, FileNotFoundError) as error:
        reason = str(error).partition("\n")[0][:100]
        raise CannotRun(f"{file} is not a readable notebook: {reason}") from None
    return notebook


def with_plain_line_ends(notebook: NotebookNode) -> NotebookNode:
    for cell in notebook.cells:
        cell.source = plain_line_ends(cell.source)
    return notebook


def plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n")
