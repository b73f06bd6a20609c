"""`course grade`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from autograder.cli.arguments import HomeworkName, as_name, open_homework
from autograder.cli.terminal import NEEDS_ATTENTION, errors_in_one_line, progress_bar, say

if TYPE_CHECKING:
    from autograder.batch.grade_class import GradedClass
    from autograder.store.homework import Homework


def grade(
    name: HomeworkName,
    submissions: Annotated[
        Path | None,
        typer.Argument(metavar="[SUBMISSIONS]", help="The LMS's zip, or a folder, to take in."),
    ] = None,
    roster: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The LMS's gradebook export, or a list of students."),
    ] = None,
    times: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="When each handed in: a sheet, or Canvas's JSON list."),
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Submissions at a time.", show_default="one a core")
    ] = None,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Run the work on this Dask cluster's workers."),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Run also the work that has not changed.")
    ] = False,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Let students' code do whatever you can.")
    ] = False,
) -> None:
    """Grade what is new or changed; write the gradebook, feedback and the class report."""
    from autograder.batch.prewarm import prewarm

    name = as_name(name)
    confines_here = not no_sandbox and scheduler is None
    with errors_in_one_line(), prewarm(name, is_wanted=confines_here) as warm_parent:
        if scheduler is not None:
            from autograder.batch.cluster.connecting import check_choices

            check_choices(scheduler, sandbox=not no_sandbox)
        homework = open_homework(name)
        with homework.course.locked(), homework.course.gradebook():
            if times:  # Read first, so that a fault in them changes nothing.
                from autograder.lms.import_times import take_in_times
                from autograder.lms.read_times import read_times

                listed = [one for file in times for one in read_times(file, homework.settings.zone)]
            if submissions or roster:
                from autograder.batch.last_export import note_roster
                from autograder.lms.import_download import take_in

                for sentence in take_in(homework, submissions, roster):
                    say(sentence)
                if roster:
                    note_roster(homework, roster)
            for sentence in take_in_times(homework, listed) if times else ():
                say(sentence)
            graded = grade_and_sum_up(
                homework,
                jobs=jobs,
                scheduler=scheduler,
                sandbox=not no_sandbox,
                everything=everything,
                warm_parent=warm_parent,
            )
    from autograder.cli.summaries import next_step

    say(f"Next: {next_step(graded)}")
    if graded.warnings or any(record.attention for record in graded.records):
        raise typer.Exit(NEEDS_ATTENTION)


def grade_and_sum_up(homework: Homework, **choices: Any) -> GradedClass:
    from autograder.batch.grade_class import Options, grade_class
    from autograder.cli.summaries import sum_up

    with progress_bar("Grading") as show:
        graded = grade_class(homework, Options(progress=show, say=say, **choices))
    sum_up(homework, graded)
    return graded
