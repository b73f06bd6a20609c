"""What run_autograder starts: grade the container's one submission.

Each stage leaves a whole results.json, so that one stands whenever the container is stopped.
What is printed here, Gradescope shows to the instructor alone.
"""

import json
import pickle
import sys
import traceback
from contextlib import closing
from pathlib import Path

from autograder.batch.gradescope import results
from autograder.batch.gradescope.container import Container, start_launcher
from autograder.batch.gradescope.contents import CONTENTS, COURSE, Contents
from autograder.batch.gradescope.visible_part import visible_part
from autograder.files.errors import CannotRun
from autograder.files.writing import write_whole
from autograder.grading.assignment import Assignment
from autograder.grading.instructor_solution import rehearse
from autograder.grading.result import Result
from autograder.grading.submission import grade_folder
from autograder.homework.portable import unpack_homework
from autograder.sandbox.launchers import Launcher

_VISIBLE_SECONDS_A_MINUTE = 10
"""A third of what half a CPU does in that time. The marks need the rest."""


def main(root: str, *options: str) -> int:
    container, only_rehearse = Container(Path(root)), "--rehearse" in options
    try:
        contents: Contents = pickle.loads((container.source / CONTENTS).read_bytes())
        # Started first, so that it imports its libraries while the checks are loaded.
        with closing(start_launcher(container, contents.parcel.outline)) as launcher:
            assignment = unpack_homework(contents.parcel, container.source / COURSE)
            if only_rehearse:
                _require_solution_to_pass(assignment, contents, launcher)
                print("The instructor's solution passes here.")
            else:
                _grade(container, contents, assignment, launcher)
    except Exception as error:
        print(error if isinstance(error, CannotRun) else traceback.format_exc())
        # The cause may quote a hidden test, so students are not told it.
        _write(container, results.not_graded(results.OUR_FAULT))
        return 2 if only_rehearse else 0
    return 0


def _grade(
    container: Container, contents: Contents, assignment: Assignment, launcher: Launcher
) -> None:
    shown = visible_part(assignment, _VISIBLE_SECONDS_A_MINUTE * contents.minutes)
    visible = grade_folder(container.submission, shown, launcher)
    unfinished = Result(attention=results.UNFINISHED)
    _write(container, results.results_of(assignment, visible, unfinished))

    full = grade_folder(container.submission, assignment, launcher)
    outcome = results.results_of(assignment, visible, full)
    _write(container, outcome)  # It stands if time runs out during the rehearsal.
    for doubt in full.doubts:
        print(f"PROVISIONAL ({doubt.cause}): {doubt.text}")
    if full.attention:
        print(f"NOT GRADED: {full.attention}")
    elif outcome["score"] < round(results.automatic_points(assignment), 9):
        # Last, so that nothing the solution leaves behind can reach the student's code.
        _require_solution_to_pass(assignment, contents, launcher)


def _require_solution_to_pass(
    assignment: Assignment, contents: Contents, launcher: Launcher
) -> None:
    for warning in rehearse(assignment, launcher):
        if warning not in contents.known_faults:
            raise CannotRun(
                f"{warning} It did better where the bundle was made. "
                f"It may need more than the {assignment.limits.memory_mb} MB that it has here."
            )


def _write(container: Container, outcome: results.Json) -> None:
    write_whole(container.results, json.dumps(outcome, indent=1))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
