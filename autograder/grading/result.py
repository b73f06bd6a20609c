"""What grading one submission gives."""

from dataclasses import dataclass, field

from autograder.checks.running.master import Master
from autograder.checks.running.rebuild import Cell
from autograder.checks.verdict import Verdict
from autograder.files.hashing import digest
from autograder.grading.doubts import Doubt
from autograder.sandbox.replies import CellError, CellRun
from autograder.sandbox.scratch import Files
from autograder.sandbox.session import Stops


@dataclass
class GradedCell:
    cell: Cell
    run: CellRun = field(default_factory=CellRun)
    score: float | None = None
    """None where the cell carries no points, or a person must mark it."""
    verdict: Verdict | None = None
    steps: list[tuple[str, CellError | None]] = field(default_factory=list)
    """Each piece of code that ran in its place, and how that ended."""
    lacks: str = ""
    """The module, file or permission for want of which this test may have cost marks."""
    no_score: str = ""
    """Why the way in which this test ended gives no score. It counts as 0 so far."""

    @property
    def is_test(self) -> bool:
        return bool(self.cell.master and self.cell.master.role == "test")

    @property
    def points(self) -> float:
        return (self.cell.master and self.cell.master.points) or 0

    @property
    def lost_marks(self) -> bool:
        return self.score is not None and self.score < self.points

    @property
    def failed_test(self) -> bool:
        return self.is_test and self.lost_marks

    @property
    def failure(self) -> str:
        """A hash that is the same for answers that fail this test with the same results."""
        if self.verdict:
            problems = [problem.as_judged or problem for problem in self.verdict.problems]
            return digest(
                [(p.group, p.inputs, p.got or p.message.split("\n")[0]) for p in problems]
            )
        error = self.run.error
        return digest(error and (error.line, error.name, error.text.strip().split("\n")[-1]))


@dataclass(frozen=True)
class GradedNotebook:
    master: Master
    cells: list[GradedCell]
    files: Files = field(default_factory=dict)
    """What lay beside it when it ran."""
    stops: Stops = field(default_factory=Stops)
    untried: list[str] = field(default_factory=list)
    """Exercises scored on their visible inputs, since grading gave up before the hidden."""
    doubts: list[tuple[str, str]] = field(default_factory=list)
    """About its variables: a cause and a sentence for each."""


@dataclass(frozen=True)
class Result:
    notebooks: list[GradedNotebook] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    """What the grader mended or had to stop, in sentences for student and instructor alike."""
    attention: str = ""
    """Why there is no score, if there is none."""
    input_hashes: dict[str, str] = field(default_factory=dict)
    worth_another_try: bool = False
    doubts: list[Doubt] = field(default_factory=list)
    other_files: dict[str, bytes] = field(default_factory=dict)
    """What else was handed in that a marker should see, by path."""

    @property
    def mistakes(self) -> dict[str, list[str]]:
        """The named mistakes made, by exercise."""
        verdicts = [cell.verdict for nb in self.notebooks for cell in nb.cells if cell.verdict]
        named = {v.name: [p.mistake for p in v.problems if p.mistake] for v in verdicts}
        return {name: mistakes for name, mistakes in named.items() if mistakes}

    @property
    def causes(self) -> dict[str, list[str]]:
        """The general kinds of slip that were found, by exercise."""
        verdicts = [cell.verdict for nb in self.notebooks for cell in nb.cells if cell.verdict]
        found = {v.name: {f.kind for p in v.problems for f in p.findings} - {""} for v in verdicts}
        return {name: sorted(kinds) for name, kinds in found.items() if kinds}
