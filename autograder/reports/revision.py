"""What a student's term shows: the mistakes that they repeat, and the lessons to revisit."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from autograder.files.notebooks import cell_key
from autograder.grading.assignment import Teaching
from autograder.marks.term.standing import Standing, Term
from autograder.store.records import Record


@dataclass
class Lesson:
    name: str
    lost: float = 0
    exercises: dict[str, list[str]] = field(default_factory=dict)
    """Those in which points were lost, each with what its feedback said."""


def repeated_mistakes(term: Term, standing: Standing) -> dict[str, list[str]]:
    """Each mistake that was made in several exercises, with those. The commonest comes first."""
    places = defaultdict(list)
    for homework, record, exercise, _, _ in _failed(term, standing):
        named = (name.replace("_", " ").capitalize() for name in record.mistakes.get(exercise, []))
        for mistake in dict.fromkeys([*named, *record.causes.get(exercise, [])]):
            places[mistake].append(f"`{exercise}` in {homework}")
    repeated = (pair for pair in places.items() if len(pair[1]) > 1)
    return dict(sorted(repeated, key=lambda pair: -len(pair[1])))


def lessons_to_revisit(term: Term, standing: Standing) -> list[Lesson]:
    """That which cost the most points comes first."""
    lessons: dict[str, Lesson] = {}
    for homework, record, exercise, teaching, lost in _failed(term, standing):
        if teaching.lesson:
            lesson = lessons.setdefault(teaching.lesson, Lesson(teaching.lesson))
            lesson.lost += lost
            made = record.mistakes.get(exercise, [])
            advice = [text for mistake, text in teaching.advice.items() if mistake in made]
            causes = record.causes.get(exercise, [])
            lesson.exercises[f"`{exercise}` in {homework}"] = advice or causes
    return sorted(lessons.values(), key=lambda lesson: -lesson.lost)


def _failed(term: Term, standing: Standing) -> Iterator[tuple[str, Record, str, Teaching, float]]:
    """Each exercise in which points were lost, with how many. Work in doubt is left out."""
    for name, entry in standing.entries.items():
        if (record := entry.record) and record.marks and not record.attention:
            assignment = term.assignments[entry.made_up_by or name]
            teaching, scores = assignment.teaching, record.scores
            for master in assignment.notebooks:
                for cell in (cell for cell in master.cells if cell.exercise):
                    key = cell_key(master.name, cell.grade_id)
                    if (lost := record.points[key] - scores[key]) > 0:
                        yield assignment.name, record, cell.exercise, teaching[cell.exercise], lost
