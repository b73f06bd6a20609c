"""`course status`."""

from autograder.cli.arguments import open_course
from autograder.cli.terminal import errors_in_one_line


def status() -> None:
    """Say where each homework stands, and what to run next."""
    with errors_in_one_line():
        course = open_course()
        from autograder.batch.progress import progress_of
        from autograder.cli.summaries import show_status
        from autograder.store.homework import Homework

        show_status([progress_of(Homework.find(course, n)) for n in course.homework_names()])
