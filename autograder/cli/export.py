"""`course export`."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.cli.arguments import HomeworkName, open_homework
from autograder.cli.terminal import NEEDS_ATTENTION, errors_in_one_line, say
from autograder.lms.platforms import NAMES

if TYPE_CHECKING:
    from autograder.lms.export.export_grades import Exported
    from autograder.store.course import Course

Lms = StrEnum("Lms", NAMES)  # type: ignore[misc]


def export(
    name: HomeworkName,
    to: Annotated[Lms, typer.Option(case_sensitive=False, help="The LMS to upload to.")],
    column: Annotated[
        str | None, typer.Option(help="The homework's column in the LMS's gradebook, if unclear.")
    ] = None,
) -> None:
    """Bring in the latest marks, and write the grade upload and the feedback zip."""
    with errors_in_one_line():
        homework = open_homework(name)
        from autograder.batch.export_class import export_grades
        from autograder.cli.summaries import say_moves_and_warnings

        graded, exported = export_grades(homework, to.value, column)
    say_moves_and_warnings(graded)
    say_exported(homework.course, exported)
    if graded.warnings or exported.needs_attention:
        raise typer.Exit(NEEDS_ATTENTION)


def say_exported(course: "Course", exported: "Exported") -> None:
    say(f"Exported {exported.uploaded} grade{'' if exported.uploaded == 1 else 's'}.")
    for student, reason in exported.held_back.items():
        say(f"Held back: {student}: {reason}")
    for note in exported.notes:
        say(note)
    for file in exported.files:
        say(f"  Upload  {course.shown(file)}")
