"""The course's title and its choice of lessons, as the kit, the site and the slides take them."""

from pathlib import Path

from autograder.checks.handouts.manifest import LECTURES, visible_files


def course_title(course: Path) -> str:
    return "The Geometry of Data"


def lecture_files(course: Path) -> dict[str, Path]:
    """The lessons and the files beside them, by path from the course folder."""
    return {f"{LECTURES}/{path}": file for path, file in visible_files(course / LECTURES).items()}
