"""When each student's work was due and came in, and what being late costs."""

import logging
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import TypeVar
from unicodedata import normalize
from zoneinfo import ZoneInfo

from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties
from traitlets.config import Config

from autograder.files.errors import CannotRun
from autograder.files.hashing import digest
from autograder.files.layout import SETTINGS_FILE
from autograder.grading.doubts import Doubt
from autograder.lms.class_list import ClassList, Person
from autograder.store.decisions import Decisions
from autograder.store.gradebook.models import Memory, work_digest
from autograder.store.records import Record
from autograder.store.settings import LatePolicy, Settings
from autograder.store.times import read_timestamp

T = TypeVar("T")
LATE, NO_TIME = "late", "no-time"


@dataclass(frozen=True)
class Lateness:
    seconds: float = 0
    share: float = 0
    """Of the score, under course.toml's policy."""
    note: str = ""
    doubt: Doubt | None = None
    """Accepted, the penalty is as given here."""


class Deadlines:
    """Times go in and out as the gradebook holds them: in UTC, with no zone attached."""

    def __init__(
        self, settings: Settings, class_list: ClassList, students: Iterable[str], config: Config
    ) -> None:
        self._settings, self._class_list = settings, class_list
        self.warnings: list[str] = []
        self._known: dict[str, set[str]] = defaultdict(set)
        # Work that was marked blind keeps its folder, so what is set for its student goes there.
        blind = {student: folder for folder, student in class_list.real_ids.items()}
        people = dict.fromkeys(students, Person()) | class_list.enrolled | class_list.roster
        for student, person in people.items():
            for spelling in (student, person.name, *person.aliases):
                self._known[_folded(spelling)].add(blind.get(student, student))
        self._extensions = self.by_student(settings.key("extensions"), settings.extensions)
        self._standing = self.by_student(
            f"{SETTINGS_FILE}: term.extensions", settings.term.extensions
        )
        self._times = self.by_student(settings.key("handed_in"), settings.handed_in)
        self.excused = set(
            self.by_student(settings.key("excused"), dict.fromkeys(settings.excused))
        )
        self.due = self._utc(settings.due, latest=True) if settings.due else None

        quiet = logging.Logger("late policy", level=logging.ERROR)
        penalties = AssignLatePenalties(config=config, log=quiet)
        penalties.init_plugin()
        self._plugin = penalties.plugin_inst

    @property
    def lateness_costs(self) -> bool:
        if policy := self._settings.late:
            return policy.share_per_day > 0 or policy.cut_off_days is not None
        is_nbgraders = type(self._plugin) is LateSubmissionPlugin
        return not is_nbgraders or self._plugin.penalty_method != "none"

    def handed_in(self, student: str) -> datetime | None:
        time = self._times.get(student) or self._class_list.handed_in.get(student)
        return self._utc(time, latest=False) if time else None

    def timed_attempt(self, student: str, earlier: Memory) -> str:
        """A time in course.toml belongs to the attempt that counted when it was first read."""
        if student not in self._times:
            return ""
        is_unchanged = earlier.timed_attempt and earlier.handed_in == self.handed_in(student)
        return earlier.timed_attempt if is_unchanged else self._attempt(student)

    def extension(self, student: str, due: datetime | None) -> timedelta | None:
        """The longer of this homework's and the student's standing one."""
        standing = self._standing.get(student)
        standing = self._later(due, standing) - due if due and standing else None
        if (granted := self._extensions.get(student)) is None:
            return standing
        where = self._settings.key("extensions", student)
        if due is None:
            raise CannotRun(f"{where}: An extension needs a due date. Add due = … above it.")
        if isinstance(granted, timedelta):
            granted = self._local(due) + granted
        if (extension := self._utc(granted, latest=True) - due) < timedelta():
            raise CannotRun(f"{where}: This is before the due date, {self._spell(due)}.")
        return max(extension, standing or extension)

    def check(self, due: datetime | None) -> None:
        """Refuse now what would otherwise stop the run midway, or cost a point by a guess."""
        lacks_zone = any(not time.tzinfo for time in self._class_list.handed_in.values())
        if due and self.lateness_costs and lacks_zone and not self._settings.zone:
            raise CannotRun(
                f"{SETTINGS_FILE}: The LMS's times have no zone, and the late policy needs one. "
                'Put, say, time_zone = "Europe/London" at the top of the file.'
            )
        for student in self._extensions:
            self.extension(student, due)

    def settled_lateness(
        self, record: Record, due: datetime | None, decisions: Decisions
    ) -> Lateness:
        """By the time with which a person settled it, if any. The record then gets that time.

        Such a time outlasts a new due date, but not new work or a new time from elsewhere.
        """
        student = record.student
        lateness = self.lateness(student, due, record.handed_in, record.timed_attempt)
        if due is None or student in self.excused:
            return lateness
        work = digest(
            self._attempt(student), work_digest(record.input_hashes, []), record.handed_in
        )
        for cause in (LATE, NO_TIME):
            settled = Doubt(
                cause=cause, text="A person gave its time.", about=work, timed_work=work
            )
            if time := decisions.choice(student, settled):
                record.handed_in = read_timestamp(time)
                return replace(self._timed(due, record.handed_in), doubt=settled)
        doubt = lateness.doubt and lateness.doubt.model_copy(update={"timed_work": work})
        return replace(lateness, doubt=doubt)

    def lateness(
        self, student: str, due: datetime | None, time: datetime | None, timed_attempt: str = ""
    ) -> Lateness:
        """`due` includes the student's extension."""
        if student in self.excused:
            return Lateness()
        if due is None or time is None:
            return self._untimed(student, due)
        lateness = self._timed(due, time)
        if self.lateness_costs and timed_attempt not in ("", self._attempt(student)):
            text = (
                f"{self._settings.key('handed_in')} has the time of an earlier attempt. "
                "Change it, if only by a second, or remove it."
            )
        elif self.lateness_costs and self._is_listed_too_early(student, time):
            text = (
                "The LMS marks it late, but its time from --times is before the due date. "
                "Check that the list is this homework's."
            )
        elif lateness.share and self._may_have_a_hidden_extension(student):
            text = (
                "It is late and marked blind, so an extension may be this student's. "
                "Give the worksheet again once it shows the names."
            )
        elif lateness.share and self._is_on_time_by_the_lms(student):
            text = (
                "It has a late penalty, but the LMS does not mark it late. Check due, and copy "
                f"any extension granted there to {self._settings.key('extensions')}."
            )
        else:
            return lateness
        return replace(lateness, doubt=self._doubt(student, text, due, time))

    @property
    def zone(self) -> ZoneInfo | None:
        return self._settings.zone

    def penalty(self, student: str, lateness: Lateness, score: float) -> float:
        if not lateness.seconds:
            return 0
        if self._settings.late:  # To the hundredth, which every LMS keeps.
            return score if lateness.share == 1 else min(round(lateness.share * score, 2), score)
        penalty = self._plugin.late_submission_penalty(student, score, lateness.seconds)
        return min(max(penalty or 0, 0), score)

    def penalties_after_slip_days(self, record: Record, due: datetime | None) -> list[float]:
        """What the late penalty would be with one slip day spent, with two, and so on."""
        penalties, student = [record.late_penalty], record.student
        while due and record.handed_in and penalties[-1] and len(penalties) <= self.slip_days:
            lateness = self._timed(self._later(due, timedelta(len(penalties))), record.handed_in)
            scores = (sum(marks.scores.values()) for marks in record.marks.values())
            penalties.append(sum(self.penalty(student, lateness, round(s, 6)) for s in scores))
        return penalties[1:]

    def may_yet_hand_in(self, student: str, due: datetime | None, now: datetime) -> bool:
        """Whether work that came in now could be on time, with an extension or slip days."""
        if due is None:
            return False
        own = due + (self.extension(student, due) or timedelta())
        return not self._timed(self._later(own, timedelta(self.slip_days)), now).seconds

    @property
    def slip_days(self) -> int:
        return self._settings.term.slip_days

    def _later(self, time: datetime, span: timedelta) -> datetime:
        """By the wall clock."""
        return self._utc(self._local(time) + span, latest=True)

    def _attempt(self, student: str) -> str:
        return self._class_list.attempts.get(student, "by hand")

    def _timed(self, due: datetime, time: datetime) -> Lateness:
        policy = self._settings.late
        days = self._days_begun(due, time, policy) if policy else 0
        if not (days if policy else time > due):
            return Lateness()
        note = f"Handed in at {self._spell(time)}; it was due at {self._spell(due)}."
        seconds = (time - due).total_seconds()
        if not policy:
            return Lateness(seconds, note=note)
        if policy.cut_off_days is not None and days > policy.cut_off_days:
            return Lateness(seconds, 1, f"{note} That is past the cut-off, so it scores 0.")
        share = min(days * policy.share_per_day, 1)
        late = f"{days} day{'s' if days > 1 else ''} late"
        return Lateness(seconds, share, f"{note} {late} costs {round(100 * share, 6):g}%.")

    def _is_listed_too_early(self, student: str, time: datetime) -> bool:
        is_listed = student in self._class_list.timed_in_bulk and student not in self._times
        is_late = self._class_list.marked_late.get(student)
        return bool(is_listed and is_late and self.due and time < self.due)

    def _may_have_a_hidden_extension(self, student: str) -> bool:
        real_ids = self._class_list.real_ids
        named = (self._standing.keys() | self._extensions.keys()) - real_ids.keys()
        return real_ids.get(student) == "" and student not in self._extensions and bool(named)

    def _is_on_time_by_the_lms(self, student: str) -> bool:
        """What course.toml says of this one student is the instructor's last word."""
        is_ruled = student in self._extensions or student in self._times
        return self._class_list.marked_late.get(student) is False and not is_ruled

    def _untimed(self, student: str, due: datetime | None) -> Lateness:
        table = f"assignments.{self._settings.name}"
        wanted = f'"{student}" = "DATE TIME" under [{table}.handed_in]'
        if not (is_late := self._class_list.marked_late.get(student)):
            if is_late is False or not (due and self._settings.late and self.lateness_costs):
                return Lateness()
            if (here := self._class_list.here_since(student)) and not self._timed(due, here).share:
                return Lateness()
            text = (
                "It has no time, and is scored as on time. "
                f"If it was late, give its time, or add {wanted} in {SETTINGS_FILE}."
            )
            return Lateness(doubt=Doubt(cause=NO_TIME, text=text))
        if not self.lateness_costs:
            return Lateness(note="The LMS marks it late.")
        remedy = (
            f"give it, or all the times with --times, or add {wanted}"
            if due
            else f'add due = "DATE TIME" under [{table}]'
        )
        text = (
            "The LMS marks it late, and the late policy needs the time: "
            f"{remedy} in {SETTINGS_FILE}."
        )
        return Lateness(note="The LMS marks it late.", doubt=self._doubt(student, text, due, None))

    def _doubt(self, student: str, text: str, due: datetime | None, time: datetime | None) -> Doubt:
        about = digest(self._attempt(student), due, time)
        return Doubt(cause=LATE, text=text, about=about)

    def _days_begun(self, due: datetime, time: datetime, policy: LatePolicy) -> int:
        """Days by the wall clock, and times to the minute: 23:59:40 meets a deadline of 23:59."""
        time = time.replace(second=0, microsecond=0) - timedelta(minutes=policy.grace_minutes)
        if time <= due:
            return 0
        return max(1, math.ceil((self._local(time) - self._local(due)) / timedelta(days=1)))

    def _utc(self, time: datetime, latest: bool) -> datetime:
        """An hour that the clocks repeat or skip is read in the student's favour."""
        zone = time.tzinfo or self._settings.zone
        readings = [time.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1)]
        return (max if latest else min)(readings).replace(tzinfo=None)

    def _local(self, time: datetime) -> datetime:
        return time.replace(tzinfo=UTC).astimezone(self._settings.zone or UTC)

    def _spell(self, time: datetime) -> str:
        return f"{self._local(time):%Y-%m-%d %H:%M %Z}"

    def by_student(self, where: str, entries: Mapping[str, T]) -> dict[str, T]:
        found: dict[str, T] = {}
        for typed, value in entries.items():
            matches = self._known.get(_folded(typed), set())
            matches = {typed} & matches or matches
            if not matches:  # Perhaps a typo; perhaps someone who has handed nothing in yet.
                self.warnings.append(f"{where}: No student is known as {typed!r}.")
            elif len(matches) > 1:
                names = " or ".join(sorted(matches))
                raise CannotRun(f"{where}: {typed!r} could be {names}. Write one of those.")
            elif found.setdefault(student := matches.copy().pop(), value) != value:
                raise CannotRun(f"{where}: {student} is listed twice, once as {typed!r}.")
        return found


def _folded(text: str) -> str:
    return " ".join(normalize("NFKC", text).casefold().split())
