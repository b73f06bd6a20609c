"""Write an LMS's grade upload and feedback zip, holding back whatever is not ours to enter."""

import re
from dataclasses import dataclass
from pathlib import Path

from autograder.files.errors import CannotRun
from autograder.files.text import some
from autograder.files.writing import write_whole
from autograder.lms import models
from autograder.lms.class_list import load_finished
from autograder.lms.export.choose_column import choose_column
from autograder.lms.export.feedback_zip import Feedback
from autograder.lms.export.grade_upload import has_unsafe_key, upload
from autograder.lms.models import Exports, Row, Sheet
from autograder.lms.numbers import is_same_grade, read_number
from autograder.lms.platforms import NAMES, platform_of
from autograder.lms.platforms.interface import Column, Platform
from autograder.lms.rosters import load_sheet
from autograder.store.homework import TERM, Homework
from autograder.store.records import Record

_NOT_GRADED = {
    "needs-marking": "A written answer awaits its mark.",
    "needs-attention": "The work needs attention.",
    "missing": "Nothing was handed in.",
}


@dataclass(frozen=True)
class Exported:
    files: list[Path]
    uploaded: int
    held_back: dict[str, str]
    notes: list[str]
    needs_attention: bool
    """Whether anyone is held back for more than having handed nothing in."""


def export(
    homework: Homework,
    lms: str,
    records: list[Record],
    max_score: float,
    *,
    column: str | None = None,
    title: str = "",
) -> Exported:
    """`title` is that of the LMS's column, where no download gives it."""
    sheet, platform = _sheet(homework, lms), platform_of(lms)
    imported, exports = load_finished(homework), models.load(homework, Exports)
    target = choose_column(
        homework, sheet, column or exports.columns.get(lms), title or imported.title
    )
    points = _points(sheet, target, max_score)
    notes = _describe(sheet, target, points, max_score)
    rows, given = {row.student: row for row in sheet.rows}, exports.given.setdefault(lms, {})
    if exports.columns.setdefault(lms, target.key) != target.key:
        exports.columns[lms] = target.key
        given.clear()
        exports.returned.clear()
    if given and platform.repeat_note:
        notes.append(platform.repeat_note.format(command=homework.roster_command))
    automatic = platform.automatic_zeros(sheet, target, imported)
    unclaimed = {student for student in automatic if "0" not in given.get(student, [])}
    grades, with_feedback, held_back = [], [], {}
    notes += _about_make_ups(records, platform, target, given)
    records = [record for record in records if not (record.made_up_by or record.not_named)]
    for record in records:
        student, row = record.student, rows.get(record.student)
        grade = _grade(record, sheet, points / max_score if max_score else 1)
        replaceable = ["0"] if student in unclaimed else given.get(student, [])
        if not grade:
            excused = (
                f"Excused. Enter that in {platform.title} itself: its upload has no word for it."
            )
            why = record.attention or _NOT_GRADED.get(record.status, "There is no score.")
            held_back[student] = excused if record.excused else why
        elif not row:
            held_back[student] = (
                f"Not in the {platform.title} roster. Give a newer one with --roster."
            )
        elif why := _obstacle(sheet, row, target, grade, points, replaceable):
            held_back[student] = why
        else:
            grades.append((row, grade))
            with_feedback += [] if record.excused or homework.name == TERM else [record]
            given[student] = [*(g for g in given.get(student, []) if g != grade), grade]
        if student in held_back and student in given:  # The LMS may still show it.
            held_back[student] += f" An earlier export gave {given[student][-1]}."

    if zeros := [row.student for row, grade in grades if row.student in unclaimed and grade != "0"]:
        notes.append(
            f"This replaces the 0 that {platform.title} gave {some(zeros)} for missing work."
        )

    files = models.export_files(homework, lms)
    for file in files:  # An earlier export must not be uploaded for this one.
        file.unlink(missing_ok=True)
    feedback = Feedback(homework, sheet, imported, with_feedback)
    notes += _write_feedback(feedback, platform, exports, *files[1:])
    models.save(homework, exports)
    if grades:
        write_whole(files[0], upload(sheet, target, grades))
    absent = {r.student for r in records if r.status == "missing" and not r.excused} - given.keys()
    written = [file for file in files if file.exists()]
    return Exported(written, len(grades), held_back, notes, bool(held_back.keys() - absent))


def _about_make_ups(
    records: list[Record], platform: Platform, column: Column, given: dict[str, list[str]]
) -> list[str]:
    """Their cells are left as they are, for the make-up's own export to fill."""
    notes = []
    if others := [record.student for record in records if record.not_named]:
        notes.append(f"It was not set for {some(others)}, so this leaves them out.")
    for make_up in sorted({record.made_up_by for record in records} - {""}):
        students = [record.student for record in records if record.made_up_by == make_up]
        how = (
            f"Enter those scores in {platform.title} yourself."
            if platform.has_worksheet
            else f"For the same column, export {make_up} with --column {column.title!r}."
        )
        notes.append(f"This leaves out {some(students)}, for whom {make_up} stands for it. {how}")
        if earlier := [student for student in students if student in given]:
            notes.append(f"An earlier export gave {some(earlier)} a grade here. Clear that first.")
    return notes


def _write_feedback(
    feedback: Feedback, platform: Platform, exports: Exports, whole_zip: Path, changed_zip: Path
) -> list[str]:
    """Returns what to say of it."""
    notes = []
    if feedback.hashes:
        feedback.write(whole_zip, feedback.hashes)
        notes += [platform.zip_note.format(title=platform.title)] if platform.zip_note else []
    if platform.repeats_feedback:
        # The whole zip stays, since nothing tells whether the last export was uploaded.
        changed = [
            name for name, new in feedback.hashes.items() if exports.returned.get(name) != new
        ]
        exports.returned |= feedback.hashes
        if len(changed) < len(feedback.hashes):
            advice = "nothing in it is new"
            if changed:
                feedback.write(changed_zip, changed)
                advice = f"upload only {changed_zip.name} now"
            notes.append(
                f"{platform.title} adds a comment for each file of each upload. "
                f"If you uploaded the last export's zip, {advice}."
            )
    if feedback.left_out:
        notes.append(
            f"{platform.title} cannot take the feedback of {some(feedback.left_out)}, "
            "or would show it to others: send it yourself."
        )
    return notes


def _sheet(homework: Homework, lms: str) -> Sheet:
    if lms not in NAMES:
        raise CannotRun(f"There is no export to {lms!r}. Choose among {', '.join(NAMES)}.")
    platform = platform_of(lms)
    if not (sheet := load_sheet(homework, platform)).rows:
        is_own = platform.has_worksheet
        needed = "the assignment's grading worksheet" if is_own else "its gradebook export"
        raise CannotRun(
            f"An upload to {platform.title} is made from {needed}. "
            f"Download that, and run: {homework.roster_command}"
        )
    return sheet


def _points(sheet: Sheet, column: Column, max_score: float) -> float:
    """What the LMS's column is out of."""
    platform = platform_of(sheet.lms)
    where = f"In {platform.title}, {column.title!r}"
    again = "export the gradebook again and give it with --roster."
    if re.search(r"percent|letter|text|complete|%", column.shown_as, re.IGNORECASE):
        raise CannotRun(f"{where} is shown as {column.shown_as}. Show it as Score, then {again}")
    if not column.points and platform.may_omit_points:
        return max_score
    points = read_number(column.points)
    if points is None or (points > 0) != (max_score > 0):
        raise CannotRun(
            f"{where} is out of {column.points!r} points, and the homework out of {max_score:g}. "
            f"Set its points there, then {again}"
        )
    return points


def _describe(sheet: Sheet, column: Column, points: float, max_score: float) -> list[str]:
    platform, notes = platform_of(sheet.lms), []
    if not platform.has_worksheet:
        notes.append(f"The grades are for the column {sheet.header[column.place]!r}.")
    if platform.points_note:
        notes.append(platform.points_note.format(points=points))
    if not column.points:
        notes.append(f"The roster does not say what it is out of. Check that it is {max_score:g}.")
    if abs(points - max_score) > 1e-9:
        notes.append(
            f"Scores out of {max_score:g} were scaled to {platform.title}'s {points:g} points."
        )
    return notes


def _grade(record: Record, sheet: Sheet, scale: float) -> str:
    platform = platform_of(sheet.lms)
    if record.excused:
        return platform.excused
    if record.status != "graded" or record.score is None:
        return ""
    text = f"{record.score * scale:z.4f}".rstrip("0").removesuffix(".")
    columns = platform.columns(sheet) if platform.has_local_decimals else []
    has_commas = any(re.search(r",\d\d?$", column.points) for column in columns)
    return text.replace(".", ",") if has_commas else text


def _obstacle(
    sheet: Sheet, row: Row, column: Column, grade: str, points: float, earlier: list[str]
) -> str:
    platform = platform_of(sheet.lms)
    present = platform.present_grade(row.cells[column.place])
    if present and not any(is_same_grade(present, ours) for ours in (grade, *earlier)):
        return (
            f"{platform.title} has {present!r}, which is not from here; ours is {grade}. "
            "To replace it, empty that cell in the roster and give it again with --roster."
        )
    if has_unsafe_key(sheet, row):
        return f"A spreadsheet would run this username as a formula. Enter {grade} by hand."
    return platform.obstacle(sheet, row, column, grade, points)
