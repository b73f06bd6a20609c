"""Grade a class: run what has changed, and bring every score up to date with its marks."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from autograder.batch.freshness import chosen_files, is_fresh
from autograder.batch.grade_one import Examined
from autograder.batch.last_export import export_stamp, withdraw_stale_export, withdraw_term_export
from autograder.batch.local import LocalRunner, Runner
from autograder.batch.store_one import Store
from autograder.files.errors import CannotRun
from autograder.files.writing import write_whole
from autograder.grading.assignment import Assignment
from autograder.homework.current_release import Outdated
from autograder.homework.hashes import libraries_digest
from autograder.homework.kept_checks import with_checks
from autograder.homework.launcher import start_launcher
from autograder.homework.load import outline_assignment, with_exercises
from autograder.homework.outside_files import outside_files
from autograder.lms.class_list import read_class_list
from autograder.lms.import_download import follow_decisions
from autograder.marks.rubrics import outrun_by_their_guides
from autograder.marks.score_changes import find_moves, standing_of
from autograder.marks.scoring import Scorer
from autograder.reports.class_report import write_reports
from autograder.reports.sheets import history_sheet
from autograder.sandbox.processes import WarmParent
from autograder.store.decisions import Decisions
from autograder.store.gradebook.history import read_history
from autograder.store.gradebook.models import Move, State
from autograder.store.homework import Homework
from autograder.store.records import Record, read_record
from autograder.store.state import write_state


@dataclass(frozen=True)
class Options:
    jobs: int | None = None
    sandbox: bool = True
    everything: bool = False
    """Run also the work that has not changed."""
    may_run: bool = True
    """If not, refuse where work would have to be run."""
    scheduler: str | None = None
    """The address of the Dask cluster that runs the work, if this machine does not."""
    warm_parent: WarmParent | None = None
    progress: Callable[[int, int], None] = lambda done, total: None
    say: Callable[[str], None] = lambda sentence: None


@dataclass(frozen=True)
class GradedClass:
    assignment: Assignment
    records: list[Record]
    warnings: list[str]
    moves: list[Move]
    ran: int
    """How many submissions were run, and not taken from their records."""


def grade_class(homework: Homework, options: Options) -> GradedClass:
    """The caller holds the course's lock."""
    with homework.course.gradebook() as gradebook:
        for sentence in follow_decisions(homework):
            options.say(sentence)
        _require_work(homework)
        assignment = _current_assignment(homework, options)
        scorer = Scorer(homework)
        students, state, decisions = scorer.students, scorer.state, scorer.decisions
        write_state(homework, state)
        scorer.ledger.commit()
        earlier = {student: read_record(homework, student) for student in students}
        stale = _to_run(homework, assignment, earlier, decisions, options)

        store = Store(homework, assignment, scorer)
        chosen = {
            student: chosen_files(homework, assignment, decisions, student) for student in stale
        }
        records = {}
        for student, examined in _run(homework, assignment, chosen, state, options):
            examined.findings.chosen = chosen[student]
            examined.findings.libraries = libraries_digest(examined.findings.imports)
            records[student] = store.put(student, examined, earlier[student])
        records |= {s: store.put(s, None, earlier[s]) for s in students if s not in records}
        records |= {record.student: record for record in scorer.without_work()}

        in_order = [records[student] for student in sorted(records)]
        warnings = [*state.rehearsal_warnings, *scorer.deadlines.warnings]
        warnings += outrun_by_their_guides(homework)
        moves = find_moves(state.reported, in_order)
        state.moves = moves or state.moves
        state.reported = {record.student: standing_of(record) for record in in_order}
        withdrawn = withdraw_stale_export(homework, in_order, state)
        if (stamp := export_stamp(homework, in_order, state)) != state.last_scores:
            state.last_scores = stamp
            withdrawn += withdraw_term_export(homework.course)
        for sentence in withdrawn:
            options.say(sentence)
        write_reports(homework, assignment, in_order, warnings, state.moves)
        history = history_sheet(read_history(gradebook.db, homework.name))
        write_whole(homework.reports / "history.csv", history)
        write_state(homework, state)
    return GradedClass(assignment, in_order, warnings, moves, len(stale))


def _require_work(homework: Homework) -> None:
    if homework.settings.no_work:
        return
    if not homework.students_who_submitted() and not read_class_list(homework).unowned:
        folder = homework.course.shown(homework.path("submitted", "STUDENT"))
        raise CannotRun(
            f"Nothing has been submitted for {homework.name}. Name the LMS's download, as in "
            f"`course grade {homework.name} download.zip`, or put each one's work in {folder}/. "
            f"If nobody handed it in, set no_work = true under [assignments.{homework.name}]."
        )


def _current_assignment(homework: Homework, options: Options) -> Assignment:
    try:
        return outline_assignment(homework)
    except Outdated as change:
        if not options.may_run:
            raise CannotRun(f"{change} Run: course grade {homework.name}") from None
        from autograder.authoring.release import release

        options.say(f"{change} It is released again first.")
        for sentence in release(homework, options.sandbox, keep_earlier=True).notes:
            options.say(sentence)
    return outline_assignment(homework)


def _to_run(
    homework: Homework,
    assignment: Assignment,
    earlier: dict[str, Record | None],
    decisions: Decisions,
    options: Options,
) -> list[str]:
    def still_holds(record: Record | None) -> bool:
        if record is None or options.everything:
            return False
        if not options.may_run and record.unreadable and not record.basis:
            return True  # Work that the grader failed on has no score to go wrong.
        is_as_confined = record.confined == options.sandbox or not options.may_run
        return is_as_confined and is_fresh(homework, assignment, record, decisions)

    stale = [student for student, record in earlier.items() if not still_holds(record)]
    if stale and not options.may_run:
        others = f" and {len(stale) - 1} more" if len(stale) > 1 else ""
        raise CannotRun(
            f"The work of {stale[0]}{others} is new, or it or its tests have changed since it was "
            f"graded. Run: course grade {assignment.name}"
        )
    return stale


def _run(
    homework: Homework,
    assignment: Assignment,
    students: dict[str, list[str]],
    state: State,
    options: Options,
) -> Iterator[tuple[str, Examined]]:
    """`students` has each one's chosen files."""
    if not students:
        if options.scheduler:  # A wrong address should not seem to work until it is needed.
            _start_runner(homework, assignment, options).close()
        return
    assignment = with_exercises(homework, assignment)
    folders: dict[str, Path] = {s: homework.path("submitted", s) for s in students}
    # Started first, so that it imports its libraries while the checks are drawn.
    with closing(_start_runner(homework, assignment, options)) as runner:
        if not options.scheduler:  # There, a bar would stand in the way of news about workers.
            options.progress(0, len(students))
        assignment = with_checks(homework.course.root, assignment, afresh=options.everything)
        state.outside_files = outside_files(homework)  # Only hidden inputs may call for some.
        setting = f"{assignment.basis} {options.sandbox}"
        if options.scheduler:  # Its machines may be others each time, and say nothing of this one.
            state.rehearsal_warnings, state.rehearsed = runner.rehearse(assignment), ""
        elif options.everything or state.rehearsed != setting:
            state.rehearsal_warnings, state.rehearsed = runner.rehearse(assignment), setting
        for done, result in enumerate(runner.examine(folders, assignment, students), start=1):
            yield result
            options.progress(done, len(students))


def _start_runner(homework: Homework, assignment: Assignment, options: Options) -> Runner:
    if options.scheduler:
        from autograder.batch.cluster.runner import ClusterRunner

        return ClusterRunner(options.scheduler, homework, options.jobs, options.say)
    private = homework.private_folders()
    launcher = start_launcher(assignment, private, options.sandbox, options.warm_parent)
    return LocalRunner(launcher, options.jobs)
