"""Time what a student waits for, in a real kernel: checks, the closing cell, and Run All."""

import json
import time
from datetime import datetime
from pathlib import Path
from statistics import median

import nbformat
from nbclient import NotebookClient

from autograder.authoring.samples import fill_in
from autograder.checks.running.master import LOADER_ID
from benchmarks.choices import Choices
from benchmarks.sample_classes import released_assignment, student_like
from benchmarks.timing import new_course, show


def each_homework(scratch: Path, choices: Choices) -> None:
    course = new_course(scratch / "course")
    show(
        "In the student's notebook", "loading the checks", "check: median, longest", "closing cell"
    )
    for name in choices.homework_in(course.root):
        course.course("release", name)
        assignment = released_assignment(course.root, name)
        file = course.root / "release" / name / f"{name}.ipynb"
        file.write_text(json.dumps(fill_in(file, student_like(assignment))), encoding="utf-8")
        seconds = {cell.id: _seconds(cell) for cell in _run(file) if cell.cell_type == "code"}
        checks = [seconds[cell.id] for cell in assignment.cells if cell.exercise]
        loading, closing = seconds[LOADER_ID], list(seconds.values())[-1]
        usual = f"{median(checks):.2f} s, {max(checks):.2f} s"
        show(f"  {name}", f"{loading:.2f} s", usual, f"{closing:.1f} s")


def each_lesson(scratch: Path, _: Choices) -> None:
    lessons = new_course(scratch / "course").root / "lectures"
    show("Run All, with the kernel's start")
    for file in sorted(lessons.rglob("*.ipynb")):
        started = time.perf_counter()
        _run(file)
        show(f"  {file.relative_to(lessons)}", f"{time.perf_counter() - started:.1f} s")


def _run(file: Path) -> list[nbformat.NotebookNode]:
    notebook = nbformat.read(file, as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": file.parent}}).execute()
    return notebook.cells


def _seconds(cell: nbformat.NotebookNode) -> float:
    times = cell.metadata.get("execution")
    if not times:  # An empty cell is not run.
        return 0
    began, ended = times["iopub.status.busy"], times["iopub.status.idle"]
    return (datetime.fromisoformat(ended) - datetime.fromisoformat(began)).total_seconds()
