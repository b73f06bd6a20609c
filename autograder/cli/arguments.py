"""What several commands take: the course folder, a homework's name, and the sandbox's switch."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from autograder.store.course import Course
    from autograder.store.homework import Homework

HomeworkName = Annotated[
    str, typer.Argument(metavar="NAME", help="A homework, such as hw2_kmeans.")
]

Unconfined = Annotated[
    bool, typer.Option("--no-sandbox", help="Run your solution unconfined, if you grade so.")
]


def open_course() -> Course:
    from autograder.store.configuration import find_course

    found = find_course(Path())  # A refusal need not wait for nbgrader to be imported.
    from autograder.store.course import Course

    return Course(found.config, found.root)


def open_homework(typed: str) -> Homework:
    from autograder.store.homework import Homework

    return Homework.find(open_course(), as_name(typed))


def as_name(typed: str) -> str:
    """A shell completes the name to a path, such as assignments/hw2_kmeans/."""
    return Path(typed).name.removesuffix(".ipynb") if Path(typed).exists() else typed
