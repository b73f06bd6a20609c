"""The zip that a visitor downloads: a students' kit with the site's lessons."""

from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from autograder.checks.handouts.manifest import (
    HANDOUTS,
    MANIFEST,
    KitManifest,
    short_digest,
)
from autograder.files.zips import undated, zipped
from autograder.publish.kit.build import screen_homework
from autograder.publish.kit.contents import kit_files
from autograder.publish.kit.screening import screen_lessons
from autograder.publish.lessons.keeping import Run
from autograder.publish.lessons.reading import Lesson
from autograder.publish.site.sources import DOWNLOAD
from autograder.publish.syllabus import lecture_files
from autograder.store.course import Course


def download(course: Course, lessons: list[Lesson], runs: list[Run], with_homework: bool) -> bytes:
    screen_lessons(course)
    if with_homework:
        with course.locked():
            files = kit_files(course, screen_homework(course))
    else:
        files = kit_files(course, [])
    for path in _unused(course.root, lessons, runs):
        del files[f"{HANDOUTS}/{path}"]
    # With no date it is older than any kit, so it can never take the place of one with homework.
    written = datetime.now(UTC).isoformat() if with_homework else ""
    digests = {path: short_digest(content) for path, content in files.items()}
    files[MANIFEST] = KitManifest(written, digests).as_bytes()
    return zipped((undated(f"{Path(DOWNLOAD).stem}/{path}"), files[path]) for path in files)


def _unused(course: Path, lessons: list[Lesson], runs: list[Run]) -> list[str]:
    """A kit has all of lectures/, but a site is public. It has what its lessons read or name."""
    published = {lesson.path for lesson in lessons}
    read = {Path(path).resolve() for run in runs for path in run.inputs}
    text = "\n".join(cell.source for lesson in lessons for cell in lesson.notebook.cells)

    def is_named(file: Path) -> bool:
        return file.suffix != ".ipynb" and (file.name in text or quote(file.name) in text)

    return [
        path
        for path, file in lecture_files(course).items()
        if not (path in published or file.resolve() in read or is_named(file))
    ]
