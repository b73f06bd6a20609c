"""Grade a lesson for completion: an exercise that was attempted earns its point. Nothing is run."""

import ast
from collections import Counter

from autograder.checks.running.master import Master, MasterCell
from autograder.checks.running.rebuild import Cell
from autograder.checks.running.source_code import bound_names, statements
from autograder.grading.result import GradedCell, GradedNotebook


def grade_completion(master: Master, cells: list[Cell]) -> GradedNotebook:
    code = [cell.source for cell in cells if cell.kind == "code" and not master.gave(cell.source)]
    graded = [GradedCell(cell) for cell in cells]
    for one in graded:
        if (slot := one.cell.master) and slot.points is not None:
            one.cell.answered = any(_attempts(source, slot) for source in code)
            one.score = slot.points * one.cell.answered
    return GradedNotebook(master, graded)


def _attempts(source: str, slot: MasterCell) -> bool:
    """A syntax error is still an attempt. `pass` or `return 0` in place of the stub is none."""
    if slot.grade_id not in bound_names(source):
        return False
    if not statements(source):
        return True
    return bool(_ingredients(source, slot.grade_id) - _ingredients(slot.released, slot.grade_id))


def _ingredients(source: str, name: str) -> Counter[object]:
    """The names that a function or class uses, or the value that a variable is given."""
    found = Counter[object]()
    for statement in statements(source):
        if getattr(statement, "name", "") == name:
            nodes = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
            found.update(node.id for node in nodes if node.id != "NotImplementedError")
        elif isinstance(statement, ast.Assign) and name in map(ast.unparse, statement.targets):
            found[ast.dump(statement.value)] += 1
    return found
