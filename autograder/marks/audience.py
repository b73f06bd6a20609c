"""Whom a homework is for: the class, named students, or the class less those who make it up."""

from collections.abc import Callable, Mapping

from autograder.files.errors import CannotRun
from autograder.files.layout import SETTINGS_FILE
from autograder.grading.doubts import Doubt
from autograder.lms.class_list import ClassList
from autograder.store.settings import Settings

NOT_NAMED = "not-named"
FindStudents = Callable[[str, Mapping[str, None]], Mapping[str, None]]
"""Given a setting's key, and students as the instructor typed them, gives their ids."""


class Audience:
    def __init__(self, settings: Settings, class_list: ClassList, find: FindStudents) -> None:
        self._settings, self._class_list = settings, class_list

        def students(key: str, typed: list[str]) -> set[str]:
            return {class_list.real_ids.get(s) or s for s in find(key, dict.fromkeys(typed))}

        self._named = students(settings.key("students"), settings.students)
        self._make_ups: dict[str, str] = {}
        for make_up, typed in settings.make_ups.items():
            key = f"{SETTINGS_FILE}: assignments.{make_up}.students"
            for student in sorted(students(key, typed)):
                if (other := self._make_ups.setdefault(student, make_up)) != make_up:
                    raise CannotRun(
                        f"{key}: {student} already makes up {settings.name} by {other}."
                    )

    def homework_for(self, student: str) -> str | None:
        """The homework whose score counts here for this student.

        That is this one, or a make-up that stands for it. None if it was set only for others.
        """
        # Work that has no owner yet, or is being marked blind, may be anyone's.
        known = self._class_list.real_ids.get(student, student)
        if not known or student in self._class_list.unowned:
            return self._settings.name
        if self._settings.students and known not in self._named:
            return None
        return self._make_ups.get(known) or self._settings.name

    def doubt_about_work_of(self, student: str) -> Doubt | None:
        """Accepted, the work counts for nothing."""
        if self.homework_for(student):
            return None
        text = (
            f"{self._settings.key('students')} does not name this student. "
            "If the work should count, add them there; accepted as it is, it does not count."
        )
        return Doubt(cause=NOT_NAMED, text=text, about=NOT_NAMED)
