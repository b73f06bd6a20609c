"""Whether a release is current: whether releasing again would give the same.

One hash of all that went into it says so quickly. Where the hash differs or was never taken, a
trial release decides. So the hash may cover too much, which costs a trial, but never too little.
"""

import inspect
import json
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path
from stat import S_IXUSR
from tempfile import TemporaryDirectory
from typing import Any

from nbformat import NotebookNode
from nbgrader import api, utils
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import InstantiateTests
from traitlets.utils.importstring import import_item

from autograder.checks.running.master import LOADER_ID, Master
from autograder.files.errors import CannotRun
from autograder.files.hashing import digest
from autograder.homework.course_code import beside_notebooks
from autograder.homework.generate import generated, release_steps
from autograder.homework.generated_cells import as_json
from autograder.homework.hashes import code_digest, shared_digest, text_digest
from autograder.homework.outside_files import outside_digest, outside_files
from autograder.homework.sources import (
    data_files,
    header_and_footer,
    notebooks_in,
    plain_line_ends,
    read_notebook,
)
from autograder.store.course import Course
from autograder.store.homework import Homework
from autograder.store.state import read_state, update_state

# What editors write when a notebook is opened or run, and the checksum, which line ends change.
_NOISE = """
    ExecuteTime application/vnd.databricks.v1+cell cell_id celltoolbar checksum colab collapsed
    display_name execution executionInfo id interpreter jp-MarkdownHeadingCollapsed jupytext
    language_info lines_to_next_cell orig_nbformat orig_nbformat_minor outputId outputs_hidden
    pycharm scrolled toc trusted vscode widgets
"""
_DEFAULTS = [("editable", True), ("deletable", True), ("source_hidden", False)]


class Outdated(CannotRun):
    """Releasing again would give something else."""


def require_current(
    homework: Homework,
    entry: api.Assignment,
    sources: dict[str, NotebookNode],
    masters: list[Master],
) -> None:
    if is_as_hashed(homework, entry, sources, masters):
        return
    if change := next(_changes(homework, entry), None):
        raise Outdated(f"{homework.name} has changed since its release ({change}).")
    # If another command is at work, or the folder is read-only, the next run makes a trial too.
    with suppress(CannotRun, OSError), homework.course.locked():
        update_state(homework, outside_files=outside_files(homework))
        # Hashed anew, since AUTOTEST runs the source in its own folder.
        hashed = release_digest(homework, entry, inputs_digest(homework, sources), masters)
        update_state(homework, released_source=hashed)


def is_as_hashed(
    homework: Homework,
    entry: api.Assignment,
    sources: dict[str, NotebookNode],
    masters: list[Master],
) -> bool:
    hashed = release_digest(homework, entry, inputs_digest(homework, sources), masters)
    return read_state(homework).released_source == hashed


def release_digest(
    homework: Homework, entry: api.Assignment, inputs: str, masters: list[Master]
) -> str:
    """What went in and what came out, since nbgrader's own command can replace the latter."""
    notebooks = sorted({master.name: master for master in masters}.items())
    released = notebooks, _entered(entry, lambda _, text: text), _files(homework, "release")
    return digest(inputs, outside_digest(homework), released)


def inputs_digest(homework: Homework, sources: dict[str, NotebookNode]) -> str:
    course, folder = homework.course, homework.path("source")
    notebooks = header_and_footer(course) | sources
    texts = {n: (_quiet(nb.metadata), list(map(_gist, nb.cells))) for n, nb in notebooks.items()}
    code = [c.source for nb in notebooks.values() for c in nb.cells if c.cell_type == "code"]
    own = beside_notebooks(folder)
    settings, steps_code = _pipeline(course)
    templates = course.root / InstantiateTests(config=course.config).autotest_filename
    files = [*own, *steps_code, *course.root.glob("*.py"), *filter(Path.is_file, [templates])]
    return digest(
        json.dumps(texts, sort_keys=True),
        {path: _is_program(file) for path, file in data_files(course, folder).items()},
        code_digest(course.root, files, code, importers=own + steps_code),
        shared_digest(homework.settings.shared_folders, course.root),
        (settings, homework.settings.exam),
    )


def _pipeline(course: Course) -> tuple[str, list[Path]]:
    """The preprocessors with their settings, and the files of those that the course wrote."""
    steps = [_imported(step) for step in release_steps(course)]
    classes = [step if inspect.isclass(step) else type(step) for step in steps]
    bases = dict.fromkeys(base for c in (GenerateAssignment, *classes) for base in c.__mro__)
    settings = [
        (base.__name__, key, value.__dict__ if hasattr(value, "get_value") else value)
        for base in bases
        for key, value in sorted(course.config.get(base.__name__, {}).items())
    ]
    functions = filter(inspect.isfunction, [*steps, *(m for b in bases for m in vars(b).values())])
    libraries = ("nbgrader", "nbconvert", "traitlets", "autograder")
    files = {
        Path(function.__code__.co_filename)
        for function in functions
        if (function.__module__ or "").partition(".")[0] not in libraries
    }
    without_addresses = re.sub(r" at 0x[0-9a-f]+", "", repr((steps, settings)))
    return without_addresses, sorted(filter(Path.is_file, files))


def _imported(step: Any) -> Any:
    try:
        return import_item(step) if isinstance(step, str) else step
    except ImportError as error:
        raise CannotRun(f"The preprocessor {step} cannot be loaded: {error}") from None


def _changes(homework: Homework, entry: api.Assignment) -> Iterator[str]:
    """Where the release differs from a trial. The cheap comparison comes first."""
    name, release = entry.name, homework.path("release")
    yield from _differing(_files(homework, "release"), _files(homework, "source"))
    with TemporaryDirectory() as scratch:
        trial = Path(scratch, "release")
        with generated(homework, trial, is_trial=True) as gradebook:
            entries = entry, gradebook.find_assignment(name)
            yield from _differing(*(_entered(one, _text) for one in entries))
        yield from _differing(*({f.name: 0 for f in notebooks_in(d)} for d in (release, trial)))
        for file in notebooks_in(trial):
            old, new = read_notebook(release / file.name), read_notebook(file)
            for number, (was, now) in enumerate(zip_longest(old.cells, new.cells), start=1):
                if was is None or now is None or _as_released(was) != _as_released(now):
                    yield f"cell {number} of the released {file.name}"
            if _quiet(old.metadata) != _quiet(new.metadata):
                yield f"the metadata of {file.name}"


def _differing(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    return [key for key in sorted(old | new) if old.get(key) != new.get(key)]


def _files(homework: Homework, step: str) -> dict[str, tuple[str, bool]]:
    files = data_files(homework.course, homework.path(step))
    return {path: (text_digest(file), _is_program(file)) for path, file in files.items()}


def _is_program(file: Path) -> bool:
    """The permission alone says little: a file copied from some drives always has it."""
    with file.open("rb") as opened:
        return bool(file.stat().st_mode & S_IXUSR) and opened.read(4).startswith(
            (b"#!", b"\x7fELF")
        )


def _entered(entry: api.Assignment, read: Callable[[str, str], str]) -> dict[str, Any]:
    """The gradebook's part of a release: each cell's points, and its text with the hidden tests."""
    entered = {}
    for notebook in entry.notebooks:
        points = {cell.name: cell.max_score for cell in notebook.grade_cells + notebook.task_cells}
        texts = {cell.name: read(cell.name, cell.source) for cell in notebook.source_cells}
        for cell in points | texts:
            entered[f"{cell} in {notebook.name}.ipynb"] = (points.get(cell), texts.get(cell))
    return dict(sorted(entered.items()))


def _as_released(cell: NotebookNode) -> dict[str, Any]:
    """An answer's stub is compared in the gradebook, since someone may have typed over this one."""
    grade_id = cell.metadata.get("nbgrader", {}).get("grade_id", "")
    return _gist(cell) | {"text": "" if utils.is_solution(cell) else _text(grade_id, cell.source)}


def _gist(cell: NotebookNode) -> dict[str, Any]:
    return {
        "kind": cell.cell_type,
        "text": cell.source,
        "metadata": _quiet(cell.metadata),
        "attachments": cell.get("attachments") or {},
    }


def _text(grade_id: str, source: str | None) -> str:
    """Packed checks are unpacked and rounded, as another machine's last digits are no change."""
    text = plain_line_ends(source or "")
    if grade_id == LOADER_ID:
        with suppress(ValueError, zlib.error):
            before, packed, after = text.split('"""')
            checks = json.loads(as_json(packed), parse_float=_rounded)
            return digest(before, checks, after)
    return text


def _rounded(number: str) -> float:
    return float(f"{float(number):.9g}") if abs(float(number)) > 1e-12 else 0.0


def _quiet(metadata: dict[str, Any]) -> dict[str, Any]:
    """Less what editors add: their own notes, empty fields and spelt-out defaults."""
    kept = {
        key: _quiet(value) if isinstance(value, dict) else value
        for key, value in metadata.items()
        if key not in _NOISE.split() and (key, value) not in _DEFAULTS
    }
    return {key: value for key, value in kept.items() if value not in ("", [], {}, None)}
