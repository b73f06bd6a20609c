"""Gather the kit's files, each by its path in the kit."""

from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from autograder.checks.handouts.documents import as_bytes, stamped
from autograder.checks.handouts.manifest import (
    CODE,
    FETCH_PAGE,
    HANDOUTS,
    HOMEWORK,
    START_PAGE,
    visible_files,
)
from autograder.checks.running.times import TimeLimits
from autograder.checks.verdict import templates
from autograder.files.layout import our_packages
from autograder.homework.sources import read_notebook
from autograder.publish.clean_lessons import clear_outputs
from autograder.publish.syllabus import Syllabus, course_title
from autograder.store.course import Course
from autograder.store.homework import Homework

Files = dict[str, bytes]

_DISTRIBUTION = "geometry-of-data"
# What the lessons and the checks import. The course's own metadata gives the versions.
# anywidget brings ipywidgets, and is content with the version 7 that Colab needs.
_LIBRARIES = """
    anywidget feature_engine imbalanced-learn jinja2 latex2mathml markdown-it-py matplotlib
    mdit-py-plugins numpy pandas pillow scikit-learn scipy seaborn skops statsmodels
"""


def kit_files(course: Course, homework: list[str]) -> Files:
    files = dict(_code()) | dict(_set_up(course_title(course.root)))
    files[FETCH_PAGE] = (Path(__file__).parent / "templates/fetch.ipynb").read_bytes()
    syllabus = Syllabus(course.root)
    handouts = {path: _handed_out(file, path, syllabus) for path, file in syllabus.files.items()}
    for name in homework:
        limits = Homework(course, name).settings.limits.times
        for within, file in visible_files(course.path("release", name)).items():
            path = f"{HOMEWORK}/{name}/{within}"
            handouts[path] = _handed_out(file, path, syllabus, limits)
    files |= {f"{HANDOUTS}/{path}": content for path, content in handouts.items()}
    return dict(sorted(files.items()))


def _handed_out(
    file: Path, path: str, syllabus: Syllabus, limits: TimeLimits | None = None
) -> bytes:
    if file.suffix != ".ipynb":
        return file.read_bytes()
    clear_outputs(notebook := read_notebook(file))
    syllabus.follow(path, notebook)
    for cell in notebook.cells:
        cell.source = cell.source.splitlines(keepends=True)
        cell.metadata.pop("execution", None)
    return as_bytes(stamped(notebook, path, limits))


def _code() -> Iterator[tuple[str, bytes]]:
    autograder, library = our_packages()
    yield "autograder/__init__.py", b'"""The checks that the notebooks import."""\n'
    for place, folder in zip(CODE, (autograder / "checks", library), strict=True):
        yield from (
            (place + path, file.read_bytes()) for path, file in visible_files(folder).items()
        )


def _set_up(title: str) -> Iterator[tuple[str, bytes]]:
    ours = metadata.distribution(_DISTRIBUTION)
    wanted = {Requirement(line).name.replace("_", "-"): line for line in ours.requires or ()}
    libraries = {name: wanted[name.replace("_", "-")] for name in _LIBRARIES.split()}
    values = {
        "title": title,
        "fetch_page": FETCH_PAGE,
        "start_page": START_PAGE,
        "version": ours.version,
        "python": ours.metadata["Requires-Python"],
        "jupyterlab": wanted["jupyterlab"],
        "libraries": {name: str(Requirement(line).specifier) for name, line in libraries.items()},
    }
    environment = templates(__package__, keep_trailing_newline=True)
    for name in environment.list_templates(extensions=["jinja"]):
        path = name.removesuffix(".jinja").replace("dot-", ".")
        yield path, environment.get_template(name).render(values).encode()
    yield "LICENSE", (ours.read_text("licenses/LICENSE") or "").encode()
