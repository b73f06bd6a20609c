"""A graded class of any size on the small course, made by copying the work of a few students."""

import json
import random
import shutil

from autograder.files.hashing import digest
from autograder.grading.handed_in.folder import hashes_in
from autograder.store.course import Course
from autograder.store.homework import Homework
from autograder.store.records import draft_path, read_record, write_record
from tests.support.small_course import BY_LOOPS, NAME, POOLED, write_small_course

WHY, WIDEST, MIDDLE = (f"{NAME}/{cell}" for cell in ("why", "test_widest", "test_middle"))
_RUBRIC = """

- (+1) Says that only two points count
- (+2) Says that one outlier can move it without bound
- (-0.5) Off the point"""
_STAND_IN = "WRITTENANSWER"
_CODE = [{}, {"widest": POOLED}, {"widest": BY_LOOPS, "middle": "def middle(a, b):\n    return a"}]
_OPENINGS = ["The range uses only", "It depends on just", "We look at nothing but", "It is set by"]
_SUBJECTS = ["the two extreme values", "the largest and the smallest point", "two of the n points"]
_ENDINGS = [
    "so one outlier can make it as large as it likes.",
    "so a single typing error changes it, while the quartiles hardly move.",
    "and it tends to grow with the size of the sample.",
    "which is why it is hard to compute.",
    "so it says nothing about the points in between.",
]


def graded_class(root, size):
    """The course's folder and its homework. Students are s0000, s0001 and so on.

    They take turns at three sets of code answers: all right, `widest` wrong, and both wrong.
    Their written answers are drawn from 60, so some are alike and some identical.
    """
    course = write_small_course(root)
    source = root / "assignments" / NAME / f"{NAME}.ipynb"
    source.write_text(
        source.read_text().replace("sets it.", json.dumps(f"sets it.{_RUBRIC}")[1:-1])
    )
    assert course.run("release").exit_code == 0
    for number, answers in enumerate(_CODE):
        hand_in(course, f"sample{number}", why=_STAND_IN, **answers)
    assert course.run("grade").exit_code == 0
    homework, rng = open_homework(course), random.Random(0)
    for number in range(size):
        text = f"{rng.choice(_OPENINGS)} {rng.choice(_SUBJECTS)}, {rng.choice(_ENDINGS)}"
        _copy(homework, f"sample{number % len(_CODE)}", f"s{number:04}", text)
    for number in range(len(_CODE)):
        _remove(course, homework, f"sample{number}")
    graded = course.run("grade")  # It runs nothing, and makes the gradebook's rows and the pages.
    assert graded.exit_code == 0, graded.output
    return course, homework


def open_homework(course):
    return Homework.find(Course.open(course.root), course.name)


def hand_in(course, student, **answers):
    work = course.work(student)
    for name, answer in answers.items():
        work.answer(name, answer)
    folder = course.root / course.submitted / student / course.name
    folder.mkdir(parents=True, exist_ok=True)
    (folder / work.file_name).write_text(work.text())


def _copy(homework, sample, student, text):
    files = [(draft_path(homework, sample), draft_path(homework, student))]
    for step in ("submitted", "autograded"):
        files.append([homework.path(step, who) / f"{NAME}.ipynb" for who in (sample, student)])
    for original, copy in files:
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(original.read_text().replace(_STAND_IN, text))
    record = read_record(homework, sample)
    record.student, record.pages = student, {}
    record.input_hashes = hashes_in(homework.path("submitted", student), homework.settings.limits)
    record.answer_hashes = {
        key: digest(text) if key == WHY else digest(sample, text) for key in record.answer_hashes
    }
    write_record(homework, record)


def _remove(course, homework, student):
    for step in ("submitted", "autograded", "feedback"):
        shutil.rmtree(homework.path(step, student).parent)
    for folder in ("records", "drafts"):
        (homework.reports / folder / f"{student}.json").unlink()
    with course.gradebook() as gradebook:
        gradebook.remove_student(student)
