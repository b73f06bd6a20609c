"""Look students up by any of their ids, or by name."""

from collections import defaultdict

from autograder.files.names import folded
from autograder.files.people import spellings, squeezed
from autograder.lms.models import COMMON_IDS, FOLDER
from autograder.store.register import Member


def series_of(kind: str) -> str:
    """An LMS's own ids are a series apart. Any other id may turn up under another heading."""
    return "" if kind in (*COMMON_IDS, FOLDER) else kind


class Directory:
    def __init__(self, members: dict[str, Member]) -> None:
        self.members = members
        self.taken: set[str] = set()
        self._series = {"": None}
        self._ids: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._unpadded: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._names: dict[str, set[str]] = defaultdict(set)
        for student, member in members.items():
            self.add(student, member)

    def add(self, student: str, member: Member) -> None:
        self.members[student] = member
        self.taken.add(folded(student))
        for kind, value in member.ids.items():
            self._series[series := series_of(kind)] = None
            self._ids[series, folded(value)].add(student)
            if value.isdecimal():
                self._unpadded[series, value.lstrip("0")].add(student)
        for spelling in spellings(member.name):
            self._names[spelling].add(student)

    def with_id(self, value: str, kind: str = "", exact: bool = False) -> set[str]:
        """Unless `exact`, also where a spreadsheet has dropped leading zeros."""
        found = self._ids.get((series_of(kind), folded(value)), set())
        if found or exact or not value.isdecimal():
            return set(found)
        return set(self._unpadded.get((series_of(kind), value.lstrip("0")), ()))

    def with_name(self, name: str) -> set[str]:
        return set(self._names.get(squeezed(name), ()))

    def called(self, text: str) -> set[str]:
        """As an instructor would name a student."""
        if text in self.members:
            return {text}
        by_id = (self.with_id(text, series) for series in self._series)
        return next(filter(None, by_id), None) or self.with_name(text)
