"""The preprocessor that writes a homework's test cells during nbgrader's generate_assignment."""

import json
import textwrap
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import find_all_files, is_solution

from autograder.checks.cases import Check
from autograder.checks.exam import for_an_exam
from autograder.checks.packing import pack
from autograder.checks.raising import error_names
from autograder.checks.running.master import LOADER_ID, check_cell_id
from autograder.checks.transformers import CONTRACT
from autograder.files.errors import CannotRun
from autograder.files.layout import CONFIG_FILE, DECLARATIONS
from autograder.homework.declarations import load_exercises, visible_checks
from autograder.homework.generated_cells import (
    CLOSING_ID,
    EXAM,
    LOADER_IMPORT,
    SCREENED_LATER,
)
from autograder.homework.leftovers import clear_leftovers
from autograder.homework.solution_markers import marking_faults
from autograder.homework.sources import (
    data_files,
    header_and_footer,
    notebooks_in,
    read_notebook,
)
from autograder.store.course import Course
from autograder.store.settings import read_settings
from autograder.workflow.quiet_stubs import quieten_stubs


class WriteCheckCells(NbGraderPreprocessor):
    """Put a test cell after each answer cell whose grade_id is a declared exercise's name.

    One cell before them loads the checks, and one at the end sums them up.
    """

    _has_added_last_step = False

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        folder = Path(resources["metadata"]["path"])
        exercises = load_exercises(folder)
        if exercises:
            _require_ignored(CourseDirectory(config=self.config).ignore)
        if not resources.get(SCREENED_LATER):
            _require_no_leak(course := Course(self.config, Path.cwd()), folder)  # It is the root.
            resources[EXAM] = read_settings(course, resources["nbgrader"]["assignment"]).exam
            if self.parent and not self._has_added_last_step:  # Only now are all others listed.
                self.parent.register_preprocessor(clear_leftovers)
                self._has_added_last_step = True
        checks = {check.name: check for check in visible_checks(exercises)}
        quieten_stubs(self.parent, resources, [n for n, c in checks.items() if c.reads])
        cells = []
        answered: set[str] = set()
        for cell in nb.cells:
            cells.append(cell)
            if is_solution(cell) and (check := checks.get(cell.metadata.nbgrader.grade_id)):
                if not answered.issuperset(check.foundations):
                    raise CannotRun(f"{check.name} must follow the exercises that it builds on.")
                answered.add(check.name)
                text = _test_text(check, resources[EXAM])
                cells.append(_locked(check_cell_id(check.name), text, check.points))
        if answered:
            first_code = next(i for i, cell in enumerate(cells) if cell.cell_type == "code")
            own = [check for check in checks.values() if check.name in answered]
            cells.insert(first_code, _loader(own, resources[EXAM]))
            nb.cells = [*cells, _closing(resources["nbgrader"]["notebook"])]
        return nb, resources


def _require_no_leak(course: Course, folder: Path) -> None:
    sources = {file.stem: read_notebook(file) for file in notebooks_in(folder)}
    if fault := next(marking_faults(course.config, sources, header_and_footer(course)), None):
        raise CannotRun(fault)
    allowed = set(data_files(course, folder).values())
    for file in map(Path, find_all_files(str(folder), [*course.directories.ignore, "*.ipynb"])):
        if file not in allowed and file.name != ".DS_Store" and file.is_file():
            raise CannotRun(f"nbgrader would release {file}. Move it, or use `course release`.")


def _require_ignored(patterns: list[str]) -> None:
    for name in (DECLARATIONS, f"{DECLARATIONS}.py"):
        if not any(fnmatch(name, pattern) for pattern in patterns):
            raise CannotRun(
                f'The checks hold solutions: add "*{DECLARATIONS}*" to c.CourseDirectory.ignore '
                f"in {CONFIG_FILE}."
            )


def _loader(checks: list[Check], is_exam: bool) -> NotebookNode:
    checks = list(map(for_an_exam, checks)) if is_exam else checks
    text = (
        "# Run this cell once to load the checks. There is nothing to read or edit in it.\n"
        f'{LOADER_IMPORT}\n\nload_checks("""\n{pack(checks)}\n""")'
    )
    cell = _locked(LOADER_ID, text)
    cell.metadata.update(jupyter={"source_hidden": True}, cellView="form")
    cell.metadata.update({EXAM: True} if is_exam else {})
    return cell


def _closing(notebook: str) -> NotebookNode:
    """With no role in nbgrader, so the gradebook has no entry for it and no work can lack it."""
    name = json.dumps(f"{notebook}.ipynb", ensure_ascii=False)
    text = (
        "# Save, then run this. It runs the saved file from a fresh start and adds up the checks.\n"
        f"import autograder.checks\n\nautograder.checks.sum_up({name})"
    )
    return new_code_cell(text, id=CLOSING_ID, metadata={"editable": False, "deletable": False})


def _test_text(check: Check, is_exam: bool) -> str:
    points = f"{check.points:g} point{'' if check.points == 1 else 's'}"
    lines = [f"# {points}, for these inputs and hidden ones of the same kinds."]
    if check.reads:
        lines = textwrap.wrap(" ".join([f"{points}.", *check.terms]), 96, break_on_hyphens=False)
        lines = [f"# {line}" for line in lines]
    for group in check.groups[1:]:
        worth = f"{group.points:g} of the {points}" if group.points else "must pass"
        lines.append(f"# Special case ({worth}): {group.title}.")
        if errors := error_names(group.cases[0].expected):
            lines[-1] += f" It must raise {errors[0]}."
        if allowed := group.cases[0].max_lines:
            lines[-1] += f" It may run {allowed:,} lines of Python."
    if check.asks_for_a_class:
        lines += [f"# {line}" for line in CONTRACT]
    if check.banned:
        lines.append(f"# May not call: {', '.join(check.banned)}.")
    if not check.may_change_inputs:
        lines.append("# Must leave its inputs unchanged.")
    if is_exam:
        lines.append("# This is an exam: the check says only whether your answer is well formed.")
    # Imported here, so that a student's own variable named `check` does no harm.
    return "\n".join([*lines, "from autograder.checks import check", "", f'check("{check.name}")'])


def _locked(grade_id: str, text: str, points: float | None = None) -> NotebookNode:
    roles = {"grade": points is not None, "locked": True, "solution": False, "task": False}
    nbgrader = roles | {"grade_id": grade_id, "schema_version": 3}
    if points is not None:
        nbgrader["points"] = points
    return new_code_cell(text, id=grade_id[:64], metadata={"nbgrader": nbgrader})
