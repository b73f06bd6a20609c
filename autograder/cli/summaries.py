"""What a command says when it is done."""

from collections import Counter

from autograder.batch.grade_class import GradedClass
from autograder.cli.terminal import say, say_some
from autograder.lms.assign.owners_csv import OWNER
from autograder.lms.platforms import NAMES
from autograder.marks.score_changes import in_one_line
from autograder.reports.settle_commands import ways_to_settle
from autograder.reports.sheets import waiting_for
from autograder.store.homework import Homework
from autograder.store.records import Record


def sum_up(homework: Homework, graded: GradedClass) -> None:
    name, records = graded.assignment.name, graded.records
    statuses = Counter(record.status for record in records)
    say(f"{name}: {', '.join(f'{n} {status}' for status, n in sorted(statuses.items()))}.")
    if (kept := sum(record.has_feedback for record in records) - graded.ran) > 0:
        say(f"Ran {graded.ran}. For the other {kept}, neither the work nor its tests had changed.")
    if scores := [record.score for record in records if record.score is not None]:
        so_far = " so far" if statuses["needs-marking"] else ""
        say(
            f"Scores{so_far} run from {min(scores):g} to {max(scores):g} of "
            f"{graded.assignment.max_score:g}, with a mean of {sum(scores) / len(scores):.1f}."
        )
    if repaired := sum(bool(record.repairs) for record in records):
        say(f"The report lists what was repaired or stopped in {repaired} of the submissions.")
    say_moves_and_warnings(graded)
    held = (record for record in records if record.attention)
    say_some([f"Needs attention: {r.student}: {' '.join(waiting_for(r))}" for r in held])
    say(f"  Report    {homework.course.shown(homework.reports / 'index.html')}")
    say(f"  Grades    {homework.course.shown(homework.reports / 'grades.csv')}")
    say(f"  Feedback  {homework.course.shown(homework.course.path('feedback', name, 'STUDENT'))}/")


def say_moves_and_warnings(graded: GradedClass) -> None:
    if moves := graded.moves:
        say(f"{len(moves)} score{'s' if len(moves) > 1 else ''} moved:")
        say_some([f"  {in_one_line(move)}" for move in moves])
    for warning in graded.warnings:
        say(f"Warning: {warning}")


def list_doubts(name: str, records: list[Record]) -> None:
    waiting = [record for record in records if waiting_for(record)]
    for record in waiting:
        say(f"{record.student}: {' '.join(waiting_for(record))}")
        for doubt in record.open_doubts:
            for purpose, command in ways_to_settle(name, record.student, doubt):
                say(f"  {purpose}: {command}")
    for cause, count in Counter(d.cause for r in waiting for d in r.open_doubts).items():
        if count > 1 and cause != OWNER:
            say(f"To accept all {count} at once: course settle {name} --cause {cause}")
    if not waiting:
        say(f"Nothing is in doubt in {name}.")


def next_step(graded: GradedClass) -> str:
    statuses, name = {record.status for record in graded.records}, graded.assignment.name
    export = f"`course export {name} --to {NAMES[0]}` (or {', '.join(NAMES[1:])})"
    if "needs-attention" in statuses:
        return f"see to the work that needs attention; `course settle {name}` lists how."
    if "needs-marking" in statuses:
        return f"mark the written answers with `course mark {name}`, then {export}."
    return f"{export}, or hand back the feedback pages."
