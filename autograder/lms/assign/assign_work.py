"""From all that was taken in: whose work is whose, which attempt counts, and what is in doubt."""

from collections import defaultdict

from autograder.files.hashing import digest
from autograder.files.names import folded
from autograder.files.text import some
from autograder.grading.doubts import Doubt
from autograder.lms.assign import owners_csv
from autograder.lms.assign.attempt_order import Candidate
from autograder.lms.assign.choose_attempt import EARLIER, Chooser
from autograder.lms.assign.partial_uploads import Parts
from autograder.lms.assign.submitted_folder import digest_in_place, set_aside
from autograder.lms.download.keep_attempts import date_from_worksheet
from autograder.lms.models import BY_HAND, FOLDER, Imported, Placed, Sheet, Work
from autograder.lms.platforms import NAMES, platform_of
from autograder.lms.students.directory import Directory
from autograder.lms.students.match_sender import Owners, Ruling
from autograder.store.decisions import Decisions
from autograder.store.homework import Homework
from autograder.store.register import Register


class Assigner:
    """Writes what it finds into the homework, all but `placed`."""

    def __init__(self, homework: Homework, imported: Imported, decisions: Decisions) -> None:
        self._homework = homework
        self._imported, self._decisions = imported, decisions
        self._here = homework.attempts.relative_to(homework.course.root).as_posix()
        self._chooser = Chooser(Parts(homework), decisions, homework.settings.zone, self._here)
        self._suspects: dict[str, list[str]] = defaultdict(list)
        self.wanted: dict[str, Placed] = {}
        """The attempt that counts for each student."""
        self.open_cases: list[str] = []
        """The labels for owners.csv."""
        self.has_test_work = False

    def assign(self, register: Register, worksheet: Sheet, folders: list[str]) -> None:
        """`folders` are those in submitted/."""
        imported = self._imported
        imported.unowned, imported.doubts, imported.notes = {}, {}, {}
        imported.other_attempts = {}
        expected = set(imported.expected(register))
        known, by_name = Directory(register.members), {folded(f): f for f in folders}
        owners = {
            name: platform_of(name).owners(known, register, imported, worksheet, by_name)
            for name in (*NAMES, FOLDER)
        }
        works = self._find_owners(owners, expected)
        rows = {row.student: row for row in worksheet.rows}
        for work in imported.work.values():
            dated = [rows[s] for s in work.owners if s in rows and work.sender.lms == worksheet.lms]
            if dated:
                date_from_worksheet(work, max(dated, key=lambda row: str(row.time or "")))
        for student, labels in works.items():
            self._choose(student, labels)
            if expected and student not in expected:
                self._note(student, "Not on the latest roster.")
            if student in register.doubts.get(self._homework.name, {}):
                self.open_cases += labels
        for student, row in rows.items() if imported.work else ():
            own = (
                k for k in works.get(student, []) if imported.work[k].sender.lms == worksheet.lms
            )
            label, counts = next(own, ""), self.wanted.get(student)
            latest = imported.work[label].attempts[-1] if label else None
            is_counted = bool(counts and counts.label == label)
            for doubt in platform_of(worksheet.lms).doubts(worksheet, row, latest, is_counted):
                if latest or student not in self._suspects:
                    self._doubt(student, doubt)

    def _find_owners(self, owners: dict[str, Owners], expected: set[str]) -> dict[str, list[str]]:
        """Returns the labels of each student's work."""
        imported, works = self._imported, defaultdict(list)
        rulings, served = [], defaultdict[str, set[str]](set)
        for label, work in imported.work.items():
            work.chosen = owners_csv.chosen_owners(self._decisions, label)
            finder = owners[platform_of(work.sender.lms).name]
            is_test = finder.is_test_account(work.sender)
            self.has_test_work |= is_test
            is_decided = is_test or work.chosen is not None
            ruling = Ruling(work.chosen or []) if is_decided else finder.of(work)
            rulings.append((label, work, finder, ruling))
            served[work.sender.lms].update(ruling.owners)
        for label, work, finder, ruling in rulings:
            if ruling.doubt:
                # Its last owner stays on record, so that the doubt is there next time.
                self._leave_unowned(label, ruling, finder.suspects(work, ruling))
                continue
            work.owners = ruling.owners
            if ruling.note and expected - served[work.sender.lms]:
                self._ask_for_the_group(label, work, ruling.note)
            for student in work.owners:
                works[student].append(label)
        for student, labels in self._suspects.items():
            text = f"{some(labels)}, which has no owner yet, may be this student's work."
            about = digest([imported.work[label].attempts[-1].folder for label in labels])
            self._doubt(student, Doubt(cause="unowned", text=text, about=about))
        return works

    def _leave_unowned(self, label: str, ruling: Ruling, suspects: set[str]) -> None:
        text = (
            f"{ruling.doubt} It is kept in {self._here}/{label}/, and listed in {owners_csv.FILE}."
        )
        self._imported.unowned[label] = text
        self._doubt(label, owners_csv.whose(label, text))
        self.open_cases.append(label)
        for student in sorted(suspects):
            self._suspects[student].append(label)

    def _ask_for_the_group(self, label: str, work: Work, sign: str) -> None:
        (bearer,) = work.owners
        text = f"{sign} Its other members, if any, have no score yet."
        self._doubt(bearer, doubt := Doubt(cause=owners_csv.GROUP, text=text, about=digest(label)))
        if choice := self._decisions.choice(bearer, doubt):
            work.owners = owners_csv.students_in(choice)
        else:
            self.open_cases.append(label)

    def _choose(self, student: str, labels: list[str]) -> None:
        homework, imported = self._homework, self._imported
        had = imported.placed.get(student)
        in_place = had.attempt.digest if had else ""
        candidates = self._candidates(student, labels)
        placed, doubt = self._chooser.choose(student, candidates, in_place)
        if placed.attempt.digest != in_place and (found := digest_in_place(homework, student)):
            known = {in_place, placed.attempt.digest, *(c.attempt.digest for c in candidates)}
            if found not in known:
                kept = set_aside(homework, student, had)
                imported.by_hand.setdefault(student, []).append(kept)
                candidates = self._candidates(student, labels)
            placed, doubt = self._chooser.choose(student, candidates, found)
        self.wanted[student] = placed
        if doubt and doubt.cause == EARLIER:
            imported.other_attempts[student] = doubt
            which = "The chosen one" if self._decisions.choice(student, doubt) else "The latest"
            kept_in = f"{self._here}/{placed.label}/" if len(labels) == 1 else f"{self._here}/"
            self._note(
                student, f"{which} of {len(candidates)} attempts counts. All are in {kept_in}."
            )
        elif doubt:
            self._doubt(student, doubt)
        self._describe(student, placed)

    def _candidates(self, student: str, labels: list[str]) -> list[Candidate]:
        found = [
            Candidate(Placed(label=label, attempt=attempt), work.sender.lms, position)
            for label in labels
            for work in [self._imported.work[label]]
            for position, attempt in enumerate(work.attempts)
        ]
        for position, placed in enumerate(self._imported.by_hand.get(student, [])):
            # A repair of work that has turned out to be another's is not this student's either.
            if placed.label in ("", *labels):
                found.append(Candidate(placed, BY_HAND, position))
        return found

    def _describe(self, student: str, placed: Placed) -> None:
        attempt = placed.attempt
        if attempt.notes:
            self._note(student, *attempt.notes)
            text = "Not all of its files were taken in."
            about = digest(attempt.folder, attempt.notes)
            self._doubt(student, Doubt(cause="left-out", text=text, about=about))
        if not (work := self._imported.work.get(placed.label)):
            return
        if platform_of(work.sender.lms).has_worksheet and not attempt.time:
            self._note(student, "Its time is unknown. Give a new grading worksheet with --roster.")
        if len(work.owners) > 1:
            self._note(student, f"This is the work of a group: {', '.join(work.owners)}.")

    def _doubt(self, student: str, doubt: Doubt) -> None:
        self._imported.doubts.setdefault(student, []).append(doubt)

    def _note(self, student: str, *sentences: str) -> None:
        self._imported.notes.setdefault(student, []).extend(sentences)
