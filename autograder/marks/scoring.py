"""Join what a run found, the marks given by hand and the late policy into one score."""

from datetime import datetime, timedelta
from typing import TypeVar

from autograder.files.layout import TIMESTAMP
from autograder.files.notebooks import split_key
from autograder.grading.doubts import Doubt
from autograder.lms.class_list import Person, read_class_list
from autograder.marks import hand_marks
from autograder.marks.audience import Audience
from autograder.marks.deadlines import Deadlines
from autograder.marks.explanations import explain, overtaken_adjustments
from autograder.marks.misplaced_work import doubts_by_student
from autograder.marks.status import UNREADABLE, conclude
from autograder.marks.timestamp_files import read_stamp
from autograder.store.decisions import Decisions
from autograder.store.gradebook.models import Memory, work_digest
from autograder.store.gradebook.rows import (
    COMMENTS,
    GRADES,
    NOTEBOOKS,
    SUBMISSIONS,
    Ledger,
    SubmissionRows,
)
from autograder.store.homework import Homework
from autograder.store.records import Findings, NotebookMarks, Record
from autograder.store.state import read_state
from autograder.store.times import read_timestamp

T = TypeVar("T")
_SLIP_DAYS = " Slip days are spent in the term's total, where they help most."
_MARK_AGAIN = (
    "The mark is for an earlier answer. Type a new one; to keep it, clear it and retype it."
)


class Scorer:
    """Scores one homework's class, inside an open gradebook. The caller commits the ledger."""

    def __init__(self, homework: Homework, dry_run: bool = False) -> None:
        self._homework, self.state = homework, read_state(homework)
        self.class_list, self.students = (
            read_class_list(homework),
            homework.students_who_submitted(),
        )
        self.decisions = Decisions(homework)
        with homework.course.gradebook() as gradebook:
            self.ledger = Ledger(gradebook, homework.name, self.state.kept_marks)
        self.ledger.dry_run = dry_run
        self._doubts = doubts_by_student(homework, self.ledger, self.class_list, self.students)
        known = [*self.students, *self._doubts]
        self.deadlines = Deadlines(
            homework.settings, self.class_list, known, homework.course.config
        )
        self.audience = Audience(homework.settings, self.class_list, self.deadlines.by_student)
        due = _ours_or_theirs(self.deadlines.due, self.ledger.due, self.state.due)
        self.deadlines.check(due)
        self.ledger.set_due(due)
        self.state.due = self.deadlines.due

    def score(self, student: str, findings: Findings, pages: dict[str, str]) -> Record:
        text = read_stamp(self._homework.path("submitted", student)).get(TIMESTAMP)
        try:
            timestamp = read_timestamp(text, self.deadlines.zone) if text else None
        except ValueError as error:
            cause = f"{TIMESTAMP} holds no readable date and time: {error}."
            timestamp, findings = None, Findings(unreadable=cause)
        record = self._introduced(student, findings)
        record.pages = pages
        doubts = [*self._doubts.get(student, []), *self._enter(record, timestamp)]
        if not_named := self.audience.doubt_about_work_of(student):
            record.excused |= self.decisions.choice(student, not_named) is not None
            doubts.append(not_named)
        return conclude(record, doubts, self.decisions)

    def without_work(self) -> list[Record]:
        """Of everyone else who is known, and of work that has no owner."""
        marked_blind = set(self.class_list.real_ids.values())  # Their rows bear other names.
        return [
            conclude(self._introduced(student, Findings()), self._doubts[student], self.decisions)
            for student in self._doubts.keys() - self.students
            if self.audience.homework_for(student)
            and (student not in marked_blind or self._doubts[student])
        ]

    def _introduced(self, student: str, findings: Findings) -> Record:
        """With what the roster and the settings say of the student."""
        counts = self.audience.homework_for(student)
        make_up = counts if counts and counts != self._homework.name else ""
        return Record(
            student=student,
            status="missing",
            name=self.class_list.roster.get(student, Person()).name,
            intake_notes=self.class_list.notes.get(student, []),
            excused=student in self.deadlines.excused or bool(make_up),
            made_up_by=make_up,
            not_named=not counts,
            **{field: getattr(findings, field) for field in Findings.model_fields},
        )

    def _enter(self, record: Record, timestamp: datetime | None) -> list[Doubt]:
        """Fill in the record's marks and lateness. Returns all that is in doubt about them."""
        student = record.student
        self.ledger.hold()
        if record.unreadable:
            self.ledger.enrol(student)
            self._withdraw_scores(self.ledger.read(student))
            if not record.basis:  # The fault is ours, so nobody can accept it as a 0.
                record.attention = record.unreadable
                return []
            doubt = Doubt(cause=UNREADABLE, text=record.unreadable, about=record.work)
            is_open = self.decisions.choice(student, doubt) is None
            return [
                doubt,
                *self._other_attempts(student, "Another attempt may serve." if is_open else ""),
            ]

        entry, memory = self.ledger.read_whole(student), self.ledger.recall(student)
        doubts = [*_about_the_work(record), *self._check_marks(entry, record, memory, timestamp)]
        self._enter_scores(entry, record)
        if markings := self.ledger.markings(student, entry):
            explain(record, markings, self.ledger.rubrics(), entry)
            doubts += overtaken_adjustments(record, markings)
        own_due = self._enter_times(entry, record, timestamp, memory)
        lateness = self.deadlines.settled_lateness(record, own_due, self.decisions)
        for name, marks in record.marks.items():
            marks.late_penalty = self.deadlines.penalty(student, lateness, marks.total)
            penalty = marks.late_penalty or None
            self.ledger.change(NOTEBOOKS, entry.notebooks[name], late_submission_penalty=penalty)
        record.slipped_penalties = self.deadlines.penalties_after_slip_days(record, own_due)
        record.lateness = lateness.note + _SLIP_DAYS * bool(record.slipped_penalties)
        if lateness.doubt and (record.awaits_marking or any(record.scores.values())):
            about = lateness.doubt.about or record.work
            doubts.append(lateness.doubt.model_copy(update={"about": about}))
        self.ledger.remember(student, memory)
        too_late = "The work came too late to score." if lateness.share == 1 else ""
        return [*doubts, *self._other_attempts(student, too_late)]

    def _other_attempts(self, student: str, fault: str) -> list[Doubt]:
        """Offer an earlier attempt in place of one with a `fault`. A choice can be made again."""
        doubt = self.class_list.other_attempts.get(student)
        if not doubt or not (fault or self.decisions.choice(student, doubt)):
            return []
        return [doubt.model_copy(update={"text": f"{fault} {doubt.text}".strip()})]

    def _check_marks(
        self, entry: SubmissionRows, record: Record, memory: Memory, timestamp: datetime | None
    ) -> list[Doubt]:
        changes, doubts = self.ledger.changes(record.student), []
        is_same_work = bool(memory.cells) or entry.submission["timestamp"] in (None, timestamp)
        if keys := hand_marks.outdated_marks(entry, record, memory, changes, is_same_work):
            doubt = hand_marks.earlier_mark_doubt(record, keys)
            if self.decisions.choice(record.student, doubt) is None:
                record.mark_again = keys
                doubts.append(doubt)
            else:
                for key in keys:
                    memory.cells[key].given_for = memory.cells[key].shown
        if undone := hand_marks.undone_marks(entry, changes):
            doubts.append(hand_marks.undone_mark_doubt(undone))
        doubts += hand_marks.doubts_about_range(entry, record)
        record.intake_notes = [*record.intake_notes, *hand_marks.undone_comments(entry, changes)]
        return doubts

    def _enter_scores(self, entry: SubmissionRows, record: Record) -> None:
        record.marks = {name: NotebookMarks() for name in sorted(entry.notebooks)}
        for key, grade in sorted(entry.grades.items()):
            notebook, cell = split_key(key)
            marks = record.marks[notebook]
            auto_score = record.auto_scores[key]
            if is_marked := grade["manual_score"] is not None:
                marks.by_hand.append(cell)
            if grade["extra_credit"]:
                marks.extra_credit[cell] = grade["extra_credit"]
            awaited = (auto_score is None and not is_marked) or key in record.mark_again
            self.ledger.change(GRADES, grade, auto_score=auto_score, needs_manual_grade=awaited)
            marks.awaits_marking |= awaited
        for key, score in sorted(entry.scores.items()):
            notebook, cell = split_key(key)
            record.marks[notebook].scores[cell] = score
        for key, comment in sorted(entry.comments.items()):
            notebook, cell = split_key(key)
            automatic = "No response." if key in record.unanswered else None
            automatic = _MARK_AGAIN if key in record.mark_again else automatic
            self.ledger.change(COMMENTS, comment, auto_comment=automatic)
            if comment["manual_comment"]:
                record.marks[notebook].comments[cell] = comment["manual_comment"]

    def _enter_times(
        self, entry: SubmissionRows, record: Record, timestamp: datetime | None, memory: Memory
    ) -> datetime | None:
        """Returns the student's own due date."""
        student, row, due = record.student, entry.submission, self.ledger.due
        record.extension = self.deadlines.extension(student, due)
        # Formgrader calls work ungraded unless the gradebook's time is that of timestamp.txt.
        time = _ours_or_theirs(timestamp, row["timestamp"], memory.timestamp)
        extension = _ours_or_theirs(record.extension, row["extension"], memory.extension)
        self.ledger.change(SUBMISSIONS, row, timestamp=time, extension=extension)
        record.handed_in = self.deadlines.handed_in(student) or time
        record.timed_attempt = self.deadlines.timed_attempt(student, memory)
        memory.timestamp, memory.extension = timestamp, record.extension
        memory.handed_in, memory.timed_attempt = record.handed_in, record.timed_attempt
        return due + (extension or timedelta()) if due else None

    def _withdraw_scores(self, entry: SubmissionRows | None) -> None:
        """Scores of earlier work must not pass for those of the work that replaced it."""
        for grade in entry.grades.values() if entry else ():
            awaited = grade["needs_manual_grade"] or grade["manual_score"] is None
            self.ledger.change(GRADES, grade, auto_score=None, needs_manual_grade=awaited)


def _about_the_work(record: Record) -> list[Doubt]:
    """A choice among files holds for all that was handed in; the rest, for what was graded."""
    handed_in = work_digest(record.input_hashes, [])
    return [
        doubt.model_copy(
            update={"about": doubt.about or (handed_in if doubt.options else record.work)}
        )
        for doubt in record.doubts
    ]


def _ours_or_theirs(ours: T | None, stored: T | None, last_ours: T | None) -> T | None:
    """Our setting wins. Taken back, it leaves the gradebook; one made through nbgrader stays."""
    if ours is not None:
        return ours
    return None if stored == last_ours else stored
