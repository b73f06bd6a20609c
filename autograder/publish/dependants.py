"""Say what builds on each lesson that course.toml drops."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from autograder.checks.handouts.manifest import LECTURES, START_PAGE
from autograder.files.litter import files_in
from autograder.homework.course_code import texts_of
from autograder.publish.syllabus import SHEETS, Syllabus
from autograder.store.course import Course

_NUMBERED = re.compile(r"# (\w+) 0*(\d+)")


def dependants_of_dropped(course: Course) -> Iterator[str]:
    """A sentence for each dropped lesson that a later lesson or a homework refers to."""
    syllabus = Syllabus(course.root)
    if not (dropped := [path for path in syllabus.left_out if not path.startswith(SHEETS)]):
        return
    planned = syllabus.links_in(START_PAGE) if START_PAGE in syllabus.files else []
    # The project comes after every lesson, however early its first milestone is.
    planned = [path for path in planned if not path.startswith(f"{LECTURES}/project/")]
    order = list(
        dict.fromkeys([*planned, *(p for p in syllabus.all_files if p.endswith(".ipynb"))])
    )
    checks = {
        name: "\n".join(texts_of(files_in(course.path("source", name))))
        for name in course.homework_names()
    }
    for lesson in dropped:
        name = lesson.removeprefix(f"{LECTURES}/").removesuffix(".ipynb")
        later = (path for path in order[order.index(lesson) :] if path in syllabus.files)
        found = [
            PurePosixPath(path).stem
            for path in later
            if path != START_PAGE and _refers_to(syllabus, path, lesson)
        ]
        found += [
            homework
            for homework, text in checks.items()
            if re.search(f"['\"]{re.escape(name)}['\"]", text)
        ]
        if found:
            yield f"{name} is left out, but these build on it: {', '.join(found)}."


def _refers_to(syllabus: Syllabus, path: str, lesson: str) -> bool:
    """By a link, or in words: "lecture 03", "labs 02 and 04"."""
    if lesson in syllabus.links_in(path):
        return True
    if not (called := _NUMBERED.match(syllabus.prose_of(lesson))):
        return False
    words = rf"\b{called[1]}s? (?:\d+(?:,| and| or| to) )*0*{called[2]}\b"
    return bool(re.search(words, syllabus.prose_of(path), re.IGNORECASE))
