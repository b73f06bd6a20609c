"""Write the students' copy of the course, or bring an earlier one up to date."""

from dataclasses import dataclass
from pathlib import Path

from autograder.checks.handouts.manifest import LECTURES
from autograder.files.errors import CannotRun
from autograder.files.layout import our_packages
from autograder.homework.lesson_credit import is_lesson
from autograder.publish.kit.contents import kit_files
from autograder.publish.kit.placing import Placed, lessons_in_git, place, require_kit_or_empty
from autograder.publish.kit.screening import screen_lessons, screen_release
from autograder.store.course import Course
from autograder.store.homework import Homework


@dataclass(frozen=True)
class Kit:
    homework: list[str]
    placed: Placed
    can_be_zipped: bool


def make_kit(course: Course, folder: Path) -> Kit:
    require_kit_or_empty(folder)
    every = Homework.all_in(course)
    read = [homework.path(step).parent for step in ("source", "release") for homework in every]
    for source in {course.root / LECTURES, *read, *our_packages()} - {course.root}:
        if folder.resolve().is_relative_to(source.resolve()):
            raise CannotRun(f"The kit cannot lie in {course.shown(source)}/. Name another folder.")
    with course.locked():
        names = screen_homework(course)
        screen_lessons(course)
        tracked = lessons_in_git(folder)
        return Kit(names, place(folder, tracked | kit_files(course, names)), not tracked)


def screen_homework(course: Course) -> list[str]:
    """The names of the homework that the whole class may have. Call it with the course locked."""
    every = (homework for homework in Homework.all_in(course) if not is_lesson(homework))
    released = [homework for homework in every if any(homework.path("release").glob("*.ipynb"))]
    released = [homework for homework in released if not homework.settings.students]
    if released:
        with course.gradebook() as gradebook:
            for homework in released:
                screen_release(homework, gradebook)
    return [homework.name for homework in released]
