"""`course grades`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.arguments import open_course
from autograder.cli.export import Lms, say_exported
from autograder.cli.terminal import NEEDS_ATTENTION, errors_in_one_line, say
from autograder.files.text import some


def grades(
    to: Annotated[
        Lms | None, typer.Option(case_sensitive=False, help="Also write an upload for this LMS.")
    ] = None,
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The LMS's latest gradebook export.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(help='The total\'s column in the LMS, if not "Term total".')
    ] = None,
) -> None:
    """Add up the term: every student by every homework, as a sheet and as pages."""
    with errors_in_one_line():
        course = open_course()
        from autograder.batch.export_class import export_term
        from autograder.batch.last_export import withdraw_term_export
        from autograder.batch.term import gather_term
        from autograder.lms.import_download import take_in
        from autograder.publish.syllabus import course_title
        from autograder.reports.term_report import write_term
        from autograder.store.homework import TERM, Homework

        whole = Homework(course, TERM)
        with course.locked(), course.gradebook():
            for sentence in take_in(whole, None, roster) if roster else ():
                say(sentence)
            term = gather_term(course)
            has_changed = write_term(whole.reports, course_title(course.root), term)
            withdrawn = withdraw_term_export(course) if has_changed or roster else []
            for sentence in () if to else withdrawn:
                say(sentence)
            statuses = Counter(standing.status for standing in term.standings)
            say(f"Totals: {', '.join(f'{n} {status}' for status, n in sorted(statuses.items()))}.")
            for note in term.notes:
                say(note)
            if left := [standing.student for standing in term.standings if standing.has_left]:
                say(f"Not on the latest roster, and so not exported: {some(left)}.")
            if term.unreleased:
                say(f"Not released, and so not counted: {', '.join(term.unreleased)}.")
            say(f"  Page    {course.shown(whole.reports / 'index.html')}")
            say(f"  Grades  {course.shown(whole.reports / 'grades.csv')}")
            exported = export_term(whole, term, to.value, column) if to else None
    if exported:
        say_exported(course, exported)
    if term.notes or (exported and exported.needs_attention):
        raise typer.Exit(NEEDS_ATTENTION)
