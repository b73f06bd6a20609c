"""Everyone whom the course has known. Rosters and downloads add to it, in `lms/`."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from autograder.files.writing import write_changed
from autograder.store.course import Course
from autograder.store.records import read_stored


class Member(BaseModel):
    name: str = ""
    ids: dict[str, str] = {}
    """By kind: one of COMMON_IDS, or the name of an LMS that numbers its users itself."""
    listed: bool = False
    """Whether any roster has had them. The others are known only from a download."""

    @property
    def aliases(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.ids.values()))


class Register(BaseModel):
    """Members go by their folder's name, which never changes."""

    format: Literal[1] = 1
    members: dict[str, Member] = {}
    enrolled: list[str] = []
    test_accounts: list[str] = []
    doubts: dict[str, dict[str, str]] = {}
    """By homework and student, why a later roster made it doubtful who did that work."""


def read_register(course: Course) -> Register:
    return read_stored(course, _file(course), Register, remedy="restore") or Register()


def write_register(course: Course, register: Register) -> None:
    write_changed(_file(course), register.model_dump_json())


def _file(course: Course) -> Path:
    return course.root / "attempts" / "class.json"
