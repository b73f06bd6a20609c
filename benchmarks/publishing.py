"""Time the commands that prepare a course, whose cost does not depend on the class."""

from pathlib import Path

from benchmarks.choices import Choices
from benchmarks.timing import new_course, show


def each_command(scratch: Path, choices: Choices) -> None:
    course = new_course(scratch / "course")
    name = choices.homework_in(course.root)[0]
    show("Preparing a course", "the first time", "again")
    for command, argument in (
        ("verify", name),
        ("release", name),
        ("kit", "../kit"),
        ("site", "../site"),
        ("slides", "../slides"),
    ):
        show(f"  {command} {argument}", *(course.course(command, argument) for _ in range(2)))
