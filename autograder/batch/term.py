"""Gather each student's result on each released homework. No work is run, and no score written."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from nbgrader.api import MissingEntry

from autograder.batch.freshness import fresh_records
from autograder.checks.handouts.manifest import LECTURES
from autograder.files.errors import CannotRun
from autograder.grading.assignment import Assignment
from autograder.homework.current_release import Outdated
from autograder.homework.load import outline_assignment
from autograder.lms.class_list import IDENTITY
from autograder.lms.import_download import follow_decisions
from autograder.marks.scoring import Scorer
from autograder.marks.term.standing import Entry, Standing, Term, awaiting, entry_of, total_of
from autograder.marks.term.weighting import require_no_weight, weighting_of
from autograder.store.course import Course
from autograder.store.homework import TERM, Homework
from autograder.store.records import Record
from autograder.store.register import read_register

_GRADING = "grading"


@dataclass
class _Results:
    """One homework's, for the class."""

    homework: Homework
    points: float = 0
    assignment: Assignment | None = None
    scorer: Scorer | None = None
    """None while the homework must be released again."""
    awaits_work: bool = False
    """Whether nobody's work is here, which may only mean that the download is not."""
    records: dict[str, Record | None] = field(default_factory=dict)
    """None for work that must be graded first."""
    has_unowned_work: bool = False
    notes: list[str] = field(default_factory=list)

    def entry(self, student: str) -> Entry:
        if not self.scorer:
            return awaiting(_GRADING)
        record, deadlines = self.records.get(student), self.scorer.deadlines
        is_set = self.scorer.audience.homework_for(student)
        if student in deadlines.excused or (record.excused if record else not is_set):
            return Entry("excused", record=record)
        if record and record.status != "missing":
            return entry_of(record, self.points)
        if self.awaits_work or (not record and student in self.records):
            return awaiting(_GRADING)
        if self.has_unowned_work:
            return awaiting("an owner for some work")
        now = datetime.now(UTC).replace(tzinfo=None)
        if deadlines.may_yet_hand_in(student, self.scorer.ledger.due, now):
            return awaiting("the student's last day")
        share = self.homework.settings.term.missing
        return Entry("missing", () if share is None else (share,))


def gather_term(course: Course) -> Term:
    """The caller holds the course's lock."""
    if TERM in (known := course.homework_names()):
        raise CannotRun(f"A homework cannot be called {TERM!r}: the totals are. Rename it.")
    whole = Homework(course, TERM)
    register = read_register(whole.course)
    enrolled = set(register.enrolled)
    with course.gradebook():
        released = {
            h.name: _results(h, enrolled) for h in Homework.all_in(course) if h.is_released()
        }
    # A make-up has no weight of its own: it takes that of the homework that it stands for.
    points = {name: r.points for name, r in released.items() if not r.homework.settings.stands_for}
    require_no_weight(whole.settings.term, released.keys() - points.keys())
    lessons = [file.stem for file in (course.root / LECTURES).rglob("*.ipynb")]
    weighting = weighting_of(whole.settings.term, known + lessons, points)
    counting = [released[name] for name in weighting.points]

    make_ups = [r for r in released.values() if r.homework.settings.stands_for in weighting.points]

    notes = list(dict.fromkeys(note for results in counting + make_ups for note in results.notes))
    everyone = enrolled.union(*(results.records for results in counting + make_ups))
    everyone -= set(course.directories.student_id_exclude.split(","))
    if not any(results.scorer and not results.awaits_work for results in counting):
        raise CannotRun(
            " ".join([*notes[:1], "No homework has been graded yet. Run: course status"])
        )
    standings = []
    for student in sorted(everyone):
        entries = {
            results.homework.name: _entry(student, results, released) for results in counting
        }
        name = member.name if (member := register.members.get(student)) else ""
        has_left = bool(enrolled) and student not in enrolled
        standings.append(Standing(student, name, has_left, entries, total_of(entries, weighting)))
    return Term(
        weighting,
        standings,
        assignments={name: r.assignment for name, r in released.items() if r.assignment},
        unreleased=[name for name in known if name not in released],
        notes=notes,
    )


def _entry(student: str, results: _Results, released: dict[str, _Results]) -> Entry:
    counts = results.scorer.audience.homework_for(student) if results.scorer else None
    if not counts or counts == results.homework.name:
        return results.entry(student)
    entry = released[counts].entry(student) if counts in released else awaiting("a release")
    return replace(entry, made_up_by=counts, awaits=entry.awaits and f"{entry.awaits} in {counts}")


def _results(homework: Homework, enrolled: set[str]) -> _Results:
    results = _Results(homework)
    to_do = [f"Some work is new or has changed. Run: course grade {homework.name}"]
    try:
        moved = follow_decisions(homework)  # A later roster can change whose work is whose.
        results.assignment = assignment = outline_assignment(homework)
    except (Outdated, CannotRun) as obstacle:
        results.points, results.notes = _released_points(homework), [f"{homework.name}: {obstacle}"]
        return results
    results.points, scorer = assignment.max_score, Scorer(homework, dry_run=True)
    results.awaits_work = not (
        scorer.students or scorer.class_list.unowned or homework.settings.no_work
    )
    fresh = {
        r.student: scorer.score(r.student, r, r.pages)
        for r in fresh_records(homework, assignment, scorer)
    }
    records = {r.student: r for r in scorer.without_work()} | {
        s: fresh.get(s) for s in scorer.students
    }
    class_list, results.scorer = scorer.class_list, scorer
    results.notes = moved + scorer.deadlines.warnings + to_do * (len(fresh) < len(scorer.students))
    with_work: set[str] = set()
    for folder, record in records.items():
        student = class_list.real_ids.get(folder, folder)
        has_work = not record or record.status != "missing"
        if not student or folder in class_list.unowned:
            results.has_unowned_work |= has_work
        elif student not in with_work:
            results.records[student] = record
            with_work |= {student} if has_work else set()
        elif has_work:  # One folder was marked blind, and the other bears their name.
            results.records[student] = None
            twice = f"{student} also has work that was marked blind. Keep only one in submitted/."
            results.notes.append(f"{homework.name}: {twice}")
        # Who seems to have left may be here under a new id, with this work missing.
        if record and student not in enrolled:
            results.has_unowned_work |= any(d.cause == IDENTITY for d in record.open_doubts)
    return results


def _released_points(homework: Homework) -> float:
    """Any number serves for a homework that was never released, since none of it counts yet."""
    with homework.course.gradebook() as gradebook:
        try:
            return float(gradebook.find_assignment(homework.name).max_score)
        except MissingEntry:
            return 1
