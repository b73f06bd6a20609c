"""Read course.toml, the one file of settings that an instructor edits."""

import tomllib
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from autograder.files.errors import CannotRun
from autograder.files.layout import SETTINGS_FILE
from autograder.sandbox.limits import Limits
from autograder.store.course import Course
from autograder.store.typed_values import (
    as_extension,
    as_share,
    as_share_or_ignore,
    as_span,
    as_time,
    as_weight,
    as_zone,
    in_one_unit,
    with_numbers,
)

_Time = Annotated[Any, BeforeValidator(as_time)]
_Count = Annotated[int, Field(ge=0, le=100, strict=True)]
_Weight = Annotated[float, BeforeValidator(as_weight)]
# The course.toml of `course init` has tables for this homework, which a course need not keep.
NAME_ITS_STUDENTS = 'A make-up is for named students. Add, say, students = ["sample-01"] beside it.'
_EXAMPLE = "hw2_kmeans"
_AS_GIVEN: list[dict[str, Any]] = [{}, {"limits": {"cell_seconds": 10}}]


def _as_list(value: Any) -> Any:
    return value if type(value) is list else [value]


def _for_all(value: Any) -> Any:
    return with_numbers(value if isinstance(value, dict) else {"*": value})


def _some(students: list[str]) -> list[str]:
    if not students:
        raise ValueError("Name a student, or remove the line to set it for the whole class")
    return students


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)


class LatePolicy(_Table):
    grace_minutes: float = Field(0, ge=0, le=10**6, strict=True)
    share_per_day: Annotated[float, BeforeValidator(as_share)] = 0
    cut_off_days: int | None = Field(None, ge=0, strict=True)


class TermPolicy(_Table):
    """How the homeworks add up. A homework is named, or matched by a pattern such as "hw*"."""

    weights: Annotated[dict[str, _Weight], BeforeValidator(in_one_unit)] = {}
    drop_lowest: Annotated[dict[str, _Count], BeforeValidator(_for_all)] = {}
    slip_days: _Count = 0
    missing: Annotated[float | None, BeforeValidator(as_share_or_ignore)] = 0
    """The share that missing work counts for. None leaves it out."""
    extensions: dict[str, Annotated[timedelta, BeforeValidator(as_span)]] = {}


class _Shared(_Table):
    shared_folders: Annotated[list[str], BeforeValidator(_as_list)] = []
    limits: Annotated[Limits, BeforeValidator(with_numbers)] = Limits()
    late: Annotated[LatePolicy | None, BeforeValidator(with_numbers)] = None


class _HomeworkTable(_Shared):
    due: _Time = None
    extensions: dict[str, Annotated[Any, BeforeValidator(as_extension)]] = {}
    handed_in: dict[str, _Time] = {}
    excused: Annotated[list[str], BeforeValidator(_as_list)] = []
    exam: bool = Field(default=False, strict=True)
    students: Annotated[list[str], BeforeValidator(_as_list), AfterValidator(_some)] = []
    stands_for: str = ""
    no_work: bool = Field(default=False, strict=True)


class SettingsFile(_Shared):
    title: str = Field("", max_length=200)
    lessons: Annotated[list[str] | None, BeforeValidator(_as_list)] = None
    drop_lessons: Annotated[list[str], BeforeValidator(_as_list)] = []
    time_zone: Annotated[Any, BeforeValidator(as_zone)] = None
    assignments: dict[str, _HomeworkTable] = {}
    term: Annotated[TermPolicy, BeforeValidator(with_numbers)] = TermPolicy()


@dataclass(frozen=True)
class Settings:
    """What holds for one homework. Students are named as the instructor typed them."""

    name: str
    limits: Limits
    zone: ZoneInfo | None
    late: LatePolicy | None
    due: datetime | None
    extensions: dict[str, datetime | timedelta]
    handed_in: dict[str, datetime]
    excused: list[str]
    term: TermPolicy
    shared_folders: tuple[Path, ...] = ()
    exam: bool = False
    students: list[str] = field(default_factory=list)
    """Those for whom alone it is set. Empty if it is for the class."""
    stands_for: str = ""
    make_ups: dict[str, list[str]] = field(default_factory=dict)
    """Each homework that stands for this one, with its students."""
    no_work: bool = False
    """Whether the instructor says that nobody handed it in."""

    def key(self, *parts: str) -> str:
        """How a message names one of this homework's settings."""
        return f"{SETTINGS_FILE}: {'.'.join(('assignments', self.name, *parts))}"


def read_settings(course: Course, name: str) -> Settings:
    """A homework's own settings lie over the course's, and those over the defaults."""
    file = _read(course)
    own = file.assignments.get(name, _HomeworkTable())
    limits = _nbgraders_time_out(course)
    late: dict[str, Any] | None = None
    for table in (file, own):
        limits |= table.limits.model_dump(exclude_unset=True)
        if table.late and table.late.model_fields_set:
            late = (late or {}) | table.late.model_dump(exclude_unset=True)
    policy = None if late is None else LatePolicy(**late)
    times = (own.due, own.extensions, own.handed_in)
    typed = (*file.shared_folders, *own.shared_folders)
    shared = tuple((course.root / Path(folder).expanduser()).resolve() for folder in typed)
    return Settings(
        name,
        Limits(**limits),
        file.time_zone,
        policy,
        *times,
        own.excused,
        file.term,
        shared,
        exam=own.exam,
        students=own.students,
        stands_for=own.stands_for,
        no_work=own.no_work,
        make_ups={n: t.students for n, t in file.assignments.items() if t.stands_for == name},
    )


def _nbgraders_time_out(course: Course) -> dict[str, Any]:
    limits = {}
    for section in ("ExecutePreprocessor", "Execute"):
        if "timeout" in course.config[section]:
            seconds = course.config[section].timeout
            # nbgrader takes None or -1 for no limit; the submission's own still holds.
            limits["cell_seconds"] = seconds if (seconds or 0) > 0 else Limits().submission_seconds
    return limits


def settings_text(root: Path) -> str:
    path = root / SETTINGS_FILE
    # What is pasted from a web page or an e-mail may have no-break spaces.
    return path.read_text(encoding="utf-8-sig").replace("\u00a0", " ") if path.exists() else ""


def read_settings_file(root: Path) -> SettingsFile:
    try:
        return SettingsFile.model_validate(tomllib.loads(settings_text(root)))
    except ValidationError as error:
        raise CannotRun(f"{SETTINGS_FILE}: {_explain(error.errors()[0])}") from None
    except tomllib.TOMLDecodeError as error:
        raise CannotRun(
            f'{SETTINGS_FILE}: {error}. Text and times go in straight quotes: "2031-02-03 23:59".'
        ) from None
    except ValueError:
        raise CannotRun(f"{SETTINGS_FILE} must be saved as UTF-8.") from None


def _read(course: Course) -> SettingsFile:
    """With its homework tables checked against the course."""
    file = read_settings_file(course.root)
    for name, own in file.assignments.items():
        where = f"{SETTINGS_FILE}: assignments.{name}"
        if not course.path("source", name).is_dir():
            if name == _EXAMPLE and own.model_dump(exclude_defaults=True) in _AS_GIVEN:
                continue
            near = did_you_mean(name, course.homework_names())
            raise CannotRun(f"{where}: There is no such homework.{near}")
        if own.stands_for and (fault := _fault_of_make_up(course, file, name)):
            raise CannotRun(f"{where}.stands_for: {fault}")
        times = [own.due, *own.extensions.values(), *own.handed_in.values()]
        if not file.time_zone and any(isinstance(t, datetime) and not t.tzinfo for t in times):
            raise CannotRun(
                f'{where}: Its times need a zone. Put, say, time_zone = "Europe/London" '
                "at the top of the file."
            )
    return file


def _fault_of_make_up(course: Course, file: SettingsFile, name: str) -> str:
    target, known = file.assignments[name].stands_for, course.homework_names()
    if target not in known:
        return f"There is no homework named {target!r}.{did_you_mean(target, known)}"
    if target == name or file.assignments.get(target, _HomeworkTable()).stands_for:
        return f"{target} is itself a make-up. Name the homework that the class was set."
    # Until its release, as in a new term, nobody knows who will sit it.
    if not file.assignments[name].students and course.path("release", name).is_dir():
        return NAME_ITS_STUDENTS
    return ""


def _explain(error: Any) -> str:
    place, fault = (
        [str(part) for part in error["loc"] if part != "*"],
        error["msg"].removeprefix("Value error, "),
    )
    if error["type"] != "extra_forbidden":
        return f"{'.'.join(place)}: {fault}."
    homes: dict[str, type[BaseModel]] = {
        "at the top of the file, above every [table]": SettingsFile,
        "under [assignments.NAME]": _HomeworkTable,
        "under [late]": LatePolicy,
        "under [limits]": Limits,
        "under [term]": TermPolicy,
    }
    known = {key: home for home, table in reversed(homes.items()) for key in table.model_fields}
    key = place[-1]
    advice = f" It goes {known[key]}." if key in known else did_you_mean(key, list(known))
    return f"{'.'.join(place)}: There is no such setting.{advice}"


def did_you_mean(typed: str, known: list[str]) -> str:
    near = get_close_matches(typed.lower(), known, n=1)
    return f" Did you mean {near[0]}?" if near else ""
