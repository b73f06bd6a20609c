"""One homework in a course folder: its paths, its settings, and who has handed it in."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from autograder.files.errors import CannotRun
from autograder.store.course import ANY, Course, matching
from autograder.store.settings import Settings, read_settings

TERM = "term"
"""The totals keep their files, and go to the LMS, as a homework of this name would."""


@dataclass(frozen=True)
class Homework:
    course: Course
    name: str

    @classmethod
    def find(cls, course: Course, name: str) -> "Homework":
        """The homework that a user named."""
        if name not in (names := course.homework_names()):
            none = f"This course has none in {course.root / course.directories.source_directory}."
            known = f"This course has: {', '.join(names)}." if names else none
            if course.lessons_called(name):
                known = f"To give credit for that lesson, run: course release {name}"
            raise CannotRun(f"There is no homework named {name!r}. {known}")
        homework = cls(course, name)
        _ = homework.settings  # A typo in them is best found at once.
        return homework

    @classmethod
    def all_in(cls, course: Course) -> list["Homework"]:
        return [cls(course, name) for name in course.homework_names()]

    @cached_property
    def settings(self) -> Settings:
        return read_settings(self.course, self.name)

    @property
    def reports(self) -> Path:
        return self.course.root / "reports" / self.name

    @property
    def attempts(self) -> Path:
        return self.course.root / "attempts" / self.name

    @property
    def roster_command(self) -> str:
        return (
            "course grades --roster FILE"
            if self.name == TERM
            else f"course grade {self.name} --roster FILE"
        )

    def path(self, step: str, student: str = ".") -> Path:
        """`step` is one of nbgrader's: source, release, submitted, autograded or feedback."""
        return self.course.path(step, self.name, student)

    def is_released(self) -> bool:
        """Also if release/ has been deleted since work came in."""
        return bool(any(self.path("release").glob("*.ipynb")) or self.students_who_submitted())

    def students_who_submitted(self) -> list[str]:
        excluded = self.course.directories.student_id_exclude.split(",")
        found = matching(self.path("submitted", ANY))
        for student in found:
            if not student.isprintable():
                raise CannotRun(f"The folder {student!r} has an unprintable name. Rename it.")
        return [student for student in found if student not in excluded]

    def misplaced_work(self) -> dict[str, list[str]]:
        """For each student with a folder, what lies in it that is no homework's own folder."""
        home = self.path("submitted", ANY).parent
        if home.name != ANY:  # This course arranges its folders in another order.
            return {}
        known = self.course.homework_names()
        return {
            student.name: sorted(
                entry.name
                for entry in (student.glob("[!.]*") if student.is_dir() else [student])
                if entry.name not in known or not entry.is_dir()
            )
            for student in home.parent.glob("[!.]*")
            if student.is_dir() or student.suffix.lower() in (".ipynb", ".zip")
        }

    def private_folders(self) -> list[Path]:
        """The course itself first, then those of its folders and files that are kept elsewhere."""
        steps = ("source", "release", "submitted", "autograded", "feedback")
        course, exchange = self.course, self.course.config.Exchange
        folders = [course.root, *(self.path(step).parent for step in steps)]
        folders += [Path(exchange.root)] if "root" in exchange else []
        return folders + course.gradebook_files()
