"""Grade one submission. Nothing is written here: the caller stores the result."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from autograder.checks.running.going_on import rest_of_cell
from autograder.checks.running.master import Master
from autograder.checks.running.rebuild import Cell, rebuild
from autograder.checks.verdict import Verdict
from autograder.files.errors import NeedsAttention, TryAgain
from autograder.grading.assignment import Assignment
from autograder.grading.completion import grade_completion
from autograder.grading.declared_tests import DeclaredTests
from autograder.grading.file_doubts import account_for_files
from autograder.grading.handed_in.find_notebooks import Found, find_notebooks
from autograder.grading.handed_in.folder import HandedIn, hashes_in
from autograder.grading.handed_in.input_hashes import hashes_with
from autograder.grading.missing_libraries import trace_lacks
from autograder.grading.plain_tests import score_test_cell
from autograder.grading.result import GradedCell, GradedNotebook, Result
from autograder.grading.run_problems import doubts_about_running, notes_about_running
from autograder.grading.starting_files import data_files, notebook_file
from autograder.grading.variable_tests import VariableTests
from autograder.sandbox.launchers import Launcher
from autograder.sandbox.scratch import WorkingFolder
from autograder.sandbox.session import Clock, Session


def grade_folder(
    folder: Path, assignment: Assignment, launcher: Launcher, chosen: Collection[str] = ()
) -> Result:
    """`chosen` are the files that a person picked, where there are several versions."""
    hashes: dict[str, str] = {}
    repairs: list[str] = []
    try:
        handed_in = HandedIn(folder, assignment.limits)
        found = find_notebooks(handed_in, assignment, repairs, chosen)
        hashes = hashes_with(handed_in, found)
        repairs += list(handed_in.left_out.values())[:5]
        beside = {name: handed_in.beside(work.path) for name, work in found.items()}
        result = grade_notebooks(found, beside, assignment, launcher, repairs)
    except NeedsAttention as reason:
        hashes = hashes or hashes_in(folder, assignment.limits)
        again = isinstance(reason, TryAgain)
        return Result(attention=str(reason), input_hashes=hashes, worth_another_try=again)
    return account_for_files(replace(result, input_hashes=hashes), handed_in, found, assignment)


def grade_notebooks(
    found: Mapping[str, Found],
    beside: Mapping[str, dict[str, bytes]],
    assignment: Assignment,
    launcher: Launcher,
    repairs: list[str],
) -> Result:
    """Run a homework's notebooks as nbgrader does: in one folder, in the order of their names.

    `beside` has the student's files for each notebook that was found.
    """
    if assignment.is_for_completion:
        lessons = [grade_completion(m, _rebuilt(found, m, [])) for m in assignment.notebooks]
        return Result(lessons, repairs)
    masters = {master.file_name: master for master in assignment.notebooks}
    cells = {file: _rebuilt(found, master, repairs) for file, master in masters.items()}
    documents = {file: notebook_file(master, cells[file]) for file, master in masters.items()}
    to_run = sorted(file for file, master in masters.items() if master.name in found)
    references = {
        n: d.exercise.reference for n, d in assignment.declared.items() if not d.visible.reads
    }
    limits, ignored_stderr = assignment.limits, assignment.ignored_stderr
    graded, clock = {}, Clock()
    with closing(WorkingFolder(limits)) as working:
        for file in to_run:
            files = data_files(beside.get(masters[file].name, {}), assignment)
            folder = working.with_files({**files, **documents})
            session = Session(launcher, files, limits, references, clock, folder, ignored_stderr)
            try:
                given = _given_code(masters[file])
                tests = DeclaredTests(session, assignment.declared, "".join(given))
                variables = VariableTests(session, assignment.declared, given)
                ran = [_run_cell(session, tests, variables, c, assignment) for c in cells[file]]
                tests.at_the_end()
                variables.at_the_end()
                # Before any hidden input, which a file could carry into the next one's feedback.
                if file != to_run[-1] and (left := session.leave_folder()):
                    working.take_over(left)
                variables.try_sealed()
                _add_verdicts(ran, tests.try_hidden_inputs() | variables.try_other_data())
            finally:
                session.end_worker()
            doubts = [*variables.doubts, *tests.doubts]
            graded[file] = GradedNotebook(
                masters[file], ran, files, session.stops, tests.untried, doubts
            )

    in_order = list(graded.values())
    trace_lacks(in_order, assignment)
    repairs += [f"{nb.master.name}: {note}" for nb in in_order for note in notes_about_running(nb)]
    notebooks = [graded.get(file) or _not_run(masters[file], cells[file]) for file in masters]
    return Result(notebooks, repairs, doubts=doubts_about_running(in_order))


def _given_code(master: Master) -> list[str]:
    texts = (cell.source if cell.is_instructors else cell.released for cell in master.cells)
    return [f"{text}\n" for text in texts]


def _rebuilt(found: Mapping[str, Found], master: Master, repairs: list[str]) -> list[Cell]:
    if work := found.get(master.name):
        return rebuild(work.cells, master, repairs, work.from_script)
    repairs.append(f"{master.file_name} was not handed in, or could not be read. It scores 0.")
    return [Cell(s.kind, s.released, s, s.attachments, answered=False) for s in master.cells]


def _run_cell(
    session: Session,
    tests: DeclaredTests,
    variables: VariableTests,
    cell: Cell,
    assignment: Assignment,
) -> GradedCell:
    graded, slot = GradedCell(cell), cell.master

    def run_lines(sources: Iterable[str]) -> None:
        graded.steps += [
            (source, session.run_lines(source).setback) for source in sources if source
        ]

    run_lines(cell.preludes)
    if slot and slot.exercise:
        check = assignment.declared[slot.exercise].visible
        (variables if check.reads else tests).at_test_cell(check)
        return graded
    if cell.kind == "code" and cell.runs and cell.source.strip():
        is_instructors = bool(slot and slot.is_instructors)
        given = slot.source if slot and slot.role == "free" else ""
        hides = slot and is_instructors and slot.released != cell.source
        released = slot.released if slot and hides else None
        graded.run = session.run_cell(cell.source, is_instructors, given, released)
        graded.steps.append((cell.source, graded.run.setback))
        error = graded.run.error
        if error and error.raised and not is_instructors:
            run_lines(rest_of_cell(cell.source, error.name, error.line, error.lacks))
    if slot and slot.points is not None:
        if slot.role == "test":
            try:
                graded.score = score_test_cell(graded.run, slot.points, slot.grade_id)
            except NeedsAttention as reason:
                graded.score, graded.no_score = 0, str(reason)
        elif not cell.answered:
            graded.score = 0
    return graded


def _add_verdicts(cells: list[GradedCell], verdicts: Mapping[str, Verdict]) -> None:
    for graded in cells:
        if (slot := graded.cell.master) and slot.exercise:
            graded.verdict = verdicts[slot.exercise]
            graded.score = graded.verdict.score


def _not_run(master: Master, cells: list[Cell]) -> GradedNotebook:
    scores = [None if slot.points is None else 0 for slot in master.cells]
    return GradedNotebook(
        master, [GradedCell(c, score=s) for c, s in zip(cells, scores, strict=True)]
    )
