"""Find the marks that were lost for want of a library, a file or a permission.

A line that fails so spoils the names that it would have set, and a spoilt name spoils all that
is worked out from it. A failed test is laid to the lack if it uses a spoilt name. So an unused
import from home is no excuse for a wrong answer.
"""

import ast
import builtins
import re
from collections.abc import Iterable, Iterator

from autograder.checks.missing_resources import name_in
from autograder.checks.running.source_code import Names, first_line, names_in, statements
from autograder.grading.assignment import Assignment
from autograder.grading.result import GradedNotebook
from autograder.sandbox.replies import CellError

_WRITERS = ("to_", "save", "dump", "write")
_WRITING_MODE = re.compile("[wax][bt+]*")


def trace_lacks(notebooks: list[GradedNotebook], assignment: Assignment) -> None:
    """Fill in `lacks` on each test cell. The notebooks come in the order in which they ran."""
    cells = [graded for notebook in notebooks for graded in notebook.cells]
    for graded in cells:
        problems = graded.verdict.problems if graded.verdict else []
        graded.lacks = next((problem.lacks for problem in problems if problem.lacks), "")
    errors = (error for graded in cells for _, error in graded.steps if error)
    if not any(graded.failed_test for graded in cells) or not any(error.lacks for error in errors):
        return
    outputs, spoilt_files = _files_to_write(assignment), dict[str, str]()
    for notebook in notebooks:
        trace = _Trace(outputs, spoilt_files)
        for graded in notebook.cells:
            causes = [trace.follow(source, error) for source, error in graded.steps]
            if graded.failed_test and not graded.lacks:
                own = "".join(causes[-1:])
                graded.lacks = trace.cause([graded.verdict.name]) if graded.verdict else own
        for graded in notebook.cells:
            if graded.verdict and graded.failed_test and not graded.lacks:
                graded.lacks = trace.cause([graded.verdict.name])


class _Trace:
    """The names of one notebook, statement by statement."""

    def __init__(self, outputs: set[str], spoilt_files: dict[str, str]) -> None:
        self._outputs, self._spoilt_files = outputs, spoilt_files
        self._spoilt: dict[str, str] = {}
        self._bound_by: dict[str, Names] = {}
        self._unknown_names = ""
        """What spoilt a `%run` or an `import *`, which might have set any name."""

    def follow(self, source: str, error: CellError | None) -> str:
        """Take in a piece of code. Return the lack, if any, to which its result may be due."""
        lack = self._lack_in(error)
        if lack and ("%run" in source or "import *" in source):
            self._unknown_names = lack
        causes, line = [lack], error.line if error else None
        for statement in statements(source):
            names = names_in(statement)
            cause = self.cause(names.read | names.strings)
            if line is None:
                causes.append(cause := cause or lack)
            elif first_line(statement) > line:  # It did not run.
                cause = next(filter(None, causes), "")
            elif line <= (statement.end_lineno or line):
                causes.append(cause := lack or cause or self.cause(names.read_when_called))
            self._bind(names, cause)
        return next(filter(None, causes), "")

    def cause(self, used: Iterable[str]) -> str:
        for name in self._reached(used):
            if cause := self._spoilt.get(name) or self._spoilt_files.get(name):
                return cause
            is_known = name in self._bound_by or hasattr(builtins, name)
            if self._unknown_names and name.isidentifier() and not is_known:
                return self._unknown_names
        return ""

    def _lack_in(self, error: CellError | None) -> str:
        """A file that an answer should have written is absent at home too."""
        lacks = error.lacks if error else ""
        if files := sorted(self._outputs & {name_in(lacks), *lacks.split()}):
            return self._spoilt_files.get(files[0], "")
        return lacks

    def _reached(self, used: Iterable[str]) -> list[str]:
        reached = sorted(used)
        seen = set(reached)
        for name in reached:
            if names := self._bound_by.get(name):
                reached += sorted((names.read_when_called | names.strings) - seen)
                seen |= names.read_when_called | names.strings
        return reached

    def _bind(self, names: Names, cause: str) -> None:
        self._bound_by |= dict.fromkeys(names.bound, names)
        self._spoilt |= dict.fromkeys(names.bound, cause)
        if cause:
            objects = (
                n for n in names.changed if n in self._bound_by and not self._bound_by[n].is_import
            )
            self._spoilt |= dict.fromkeys(objects, cause)
            files = self._outputs.intersection(self._reached(names.read | names.strings))
            self._spoilt_files |= dict.fromkeys(files, cause)


def _files_to_write(assignment: Assignment) -> set[str]:
    """The files that the instructor's solutions are plainly seen to write."""
    code = (s for cell in assignment.code_cells for s in statements(cell.solution))
    return {name for statement in code for name in _written_by(statement)}


def _written_by(statement: ast.stmt) -> Iterator[str]:
    for call in (node for node in ast.walk(statement) if isinstance(node, ast.Call)):
        function = getattr(call.func, "attr", "") or getattr(call.func, "id", "")
        arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
        texts = [str(node.value) for node in arguments if isinstance(node, ast.Constant)]
        opens_to_write = function == "open" and any(map(_WRITING_MODE.fullmatch, texts))
        if opens_to_write or function.startswith(_WRITERS):
            yield from (text for text in texts if "." in text)
