"""Homeworks that are made in memory, and graded with no course folder."""

from autograder.checks.running.master import Master, MasterCell
from autograder.checks.running.student_cells import StudentCell
from autograder.grading.assignment import Assignment
from autograder.grading.handed_in.find_notebooks import Found
from autograder.grading.submission import grade_notebooks
from autograder.sandbox.limits import Limits

LIMITS = Limits(cell_seconds=5, call_seconds=1)


def text(source):
    return MasterCell("free", "markdown", source, source, id="text")


def answer(name, solution=""):
    stub = f"raise NotImplementedError({name!r})"
    return MasterCell("answer", "code", stub, stub, name, name, solution=solution)


def plain_test(name, visible, hidden=""):
    return MasterCell("test", "code", visible, f"{visible}\n{hidden}".strip(), name, name, 1)


def check_cell(name):
    source, grade_id = f"check({name!r})", f"test_{name}"
    return MasterCell("test", "code", source, source, grade_id, grade_id, 1, exercise=name)


def homework(**notebooks):
    return Assignment("hw", [Master(name, cells) for name, cells in notebooks.items()], LIMITS)


def grade(assignment, launcher, files=None, last=(), **answers):
    """The solutions, but for `answers`. The cells `last` end the last notebook."""
    found = {}
    for master in assignment.notebooks:
        cells = [
            StudentCell(c.kind, answers.get(c.id, c.solution or c.released), c.id, c.grade_id)
            for c in master.cells
        ]
        found[master.name] = Found(master.name, cells)
    cells += [StudentCell("code", source) for source in last]
    return grade_notebooks(found, dict.fromkeys(found, files or {}), assignment, launcher, [])


def cells_of(result):
    return [graded for notebook in result.notebooks for graded in notebook.cells]


def scores(result):
    return [graded.score for graded in cells_of(result) if graded.score is not None]


def doubts(result):
    return {doubt.cause: doubt.text for doubt in result.doubts}


def shown(result):
    """All that a student is told."""
    told = [(g.run.outputs, g.verdict and g.verdict.as_text()) for g in cells_of(result)]
    return str([told, result.repairs])


WRITE = "with open('tidy.txt', 'w') as f:\n    f.write('1 2 3')"
TWO_PARTS = homework(
    part2=[plain_test("t", "assert open('tidy.txt').read() == '1 2 3'")],
    part1=[answer("write", WRITE)],
)
