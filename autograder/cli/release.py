"""`course release`."""

from autograder.cli.arguments import HomeworkName, Unconfined, as_name, open_course
from autograder.cli.terminal import errors_in_one_line, say
from autograder.files.text import some


def release(name: HomeworkName, no_sandbox: Unconfined = False) -> None:
    """Prove a homework, and write the students' copy. A lesson is released for credit."""
    with errors_in_one_line():
        course, name = open_course(), as_name(name)
        from autograder.authoring.release import release
        from autograder.homework.lesson_credit import follow_lesson, is_lesson
        from autograder.store.homework import Homework

        follow_lesson(course, name)
        homework = Homework.find(course, name)
        done = release(homework, sandbox=not no_sandbox)
    for note in done.notes:
        say(note)
    points = sum(cell.points or 0 for master in done.masters for cell in master.cells)
    released = homework.course.shown(homework.path("release"))
    how = "Students hand in their own copy" if is_lesson(homework) else f"Hand out {released}/"
    if homework.settings.students:
        how += f" to {some(homework.settings.students)} yourself: the kit and the site leave it out"
    say(f"Released {name} ({points:g} points). {how}.")
    say(f"Next, once the work is in: course grade {name} DOWNLOAD.zip --roster ROSTER.csv")
