"""Make the next term's course folder: the teaching carries over, and no student, mark or date."""

import json
import shutil
import tomllib
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomlkit
from sqlalchemy import insert, select

from autograder.authoring.mentions import LARGEST_READ, Mentions
from autograder.checks.handouts.manifest import LECTURES
from autograder.files.errors import CannotRun
from autograder.files.layout import CONFIG_FILE, SETTINGS_FILE
from autograder.files.litter import LEFT_BY_WORKING, files_in
from autograder.homework.course_code import beside_notebooks, shared_code
from autograder.homework.sources import header_and_footer
from autograder.marks.rubrics import guide_of, rubric_in
from autograder.store.configuration import EARLIER_SECTIONS
from autograder.store.course import Course
from autograder.store.gradebook.markings import Rubric
from autograder.store.gradebook.tables import RUBRICS
from autograder.store.homework import Homework
from autograder.store.material import ORIGIN_FILE
from autograder.store.new_course import require_new, start_afresh
from autograder.store.register import read_register
from autograder.store.secret import read_secret
from autograder.store.settings import read_settings_file, settings_text
from autograder.store.state import read_state

_OF_ONE_TERM = ("due", "extensions", "handed_in", "excused", "students", "no_work")
_JSON_CONFIG = "nbgrader_config.json"
_STEPS = ("source", "release", "solution", "submitted", "autograded", "feedback")


@dataclass(frozen=True)
class NextTerm:
    not_copied: list[str]
    """The instructor's other files, which may be about students."""
    for_named_students: list[str]
    rubrics: int


def make_next_term(course: Course, folder: Path) -> NextTerm:
    """The old folder is only read."""
    require_new(folder)
    if folder.resolve().is_relative_to(course.root):
        raise CannotRun("The new term cannot lie inside this one. Name a folder such as ../next.")
    tables = read_settings_file(course.root).assignments
    with TemporaryDirectory() as scratch:
        reader = _with_a_copy_of_the_gradebook(course, Path(scratch))
        with reader.gradebook() as gradebook:
            rubrics = [row._asdict() for row in gradebook.db.execute(select(RUBRICS))]
            teaching = _teaching_files(reader)
    rubrics = [row for row in rubrics if _was_edited(course, row)]

    sources = {name: course.path("source", name) for name in course.homework_names()}
    private = _of_this_term(course, teaching.union(*map(files_in, sources.values())))

    for file in teaching - private:
        _copy(file, folder / file.relative_to(course.root))
    (folder / SETTINGS_FILE).write_text(_lasting_settings(course), encoding="utf-8")
    _cut_ties(course, folder)
    new = Course.open(folder)
    for name, source in sources.items():
        for file in set(files_in(source)) - private:
            _copy(file, new.path("source", name) / file.relative_to(source))
    start_afresh(folder)
    if rubrics:
        with new.gradebook() as gradebook:
            gradebook.db.execute(insert(RUBRICS), rubrics)
            gradebook.db.commit()
    named = [name for name, table in tables.items() if table.students or table.stands_for]
    left = [*sorted(map(course.shown, private)), *_not_copied(course, folder)]
    return NextTerm(left, named, len(rubrics))


def _with_a_copy_of_the_gradebook(course: Course, scratch: Path) -> Course:
    """Opening the gradebook itself could migrate it, or make one."""
    reader = Course(course.config, course.root)
    if course.directories.db_url.startswith("sqlite"):
        for file in filter(Path.is_file, course.gradebook_files()[:1]):
            shutil.copyfile(file, scratch / "gradebook.db")
        reader.directories.db_url = f"sqlite:///{scratch}/gradebook.db"
    return reader


def _teaching_files(course: Course) -> set[Path]:
    """Only what is known to be teaching: a download or a roster may lie anywhere else."""
    root, every = course.root, Homework.all_in(course)
    names = [CONFIG_FILE, _JSON_CONFIG, ORIGIN_FILE, ".gitignore"]
    names += header_and_footer(course)
    names += [path for homework in every for path in read_state(homework).outside_files]
    folders = [root / LECTURES, root / course.directories.source_directory]
    folders += [shared for homework in every for shared in homework.settings.shared_folders]
    files = {root / name for name in names}.union(
        *(files_in(f) for f in folders if root in f.parents)
    )
    code = [root / CONFIG_FILE, *(f for h in every for f in beside_notebooks(h.path("source")))]
    files |= shared_code(root, filter(Path.is_file, code)) | set(root.glob("*.py"))
    return {f for f in files if f.is_file() and f.is_relative_to(root) and ".." not in f.parts}


def _of_this_term(course: Course, files: set[Path]) -> set[Path]:
    """What has strayed among the teaching: a roster, a download, a copy of the secret."""
    mentions = Mentions(read_register(course))
    secret = read_secret(course.root).encode()
    return {
        file
        for file in files
        if file.stat().st_size <= LARGEST_READ
        if mentions.is_about_the_class(file) or (secret and secret in file.read_bytes())
    }


def _was_edited(course: Course, row: dict[str, Any]) -> bool:
    guide = guide_of(Homework(course, row["homework"]), row["cell"])
    return Rubric.model_validate_json(row["json"]).wording != rubric_in(guide).wording


def _lasting_settings(course: Course) -> str:
    """Comments go too, since they may tell of a student."""
    settings = tomllib.loads(settings_text(course.root))
    for table in (settings.get("term", {}), *settings.get("assignments", {}).values()):
        for key in _OF_ONE_TERM:
            table.pop(key, None)
    return tomlkit.dumps(_without_empty_tables(settings))


def _without_empty_tables(table: dict[str, Any]) -> dict[str, Any]:
    inner = {k: _without_empty_tables(v) if isinstance(v, dict) else v for k, v in table.items()}
    return {key: value for key, value in inner.items() if value != {}}


def _cut_ties(course: Course, folder: Path) -> None:
    """Unset each of nbgrader's settings that would lead back to the last term's files."""
    given = Course.open(course.root, shared=False).config.CourseDirectory
    keys = [key for key in ("root", "db_url") if key in given]
    for key in (f"{step}_directory" for step in _STEPS):
        if (place := Path(given.get(key, ""))).is_absolute() or ".." in place.parts:
            keys.append(key)
    if not keys:
        return
    ties = [("CourseDirectory", key) for key in keys]
    ties += [(s, "course_directory" if k == "root" else k) for s in EARLIER_SECTIONS for k in keys]
    if (file := folder / _JSON_CONFIG).is_file():
        settings = json.loads(file.read_bytes())
        for section, key in ties:
            settings.get(section, {}).pop(key, None)
        file.write_text(json.dumps(settings, indent=2), encoding="utf-8")
    if (file := folder / CONFIG_FILE).is_file():
        text = file.read_bytes()
        with file.open("a", encoding="utf-8") as config:
            config.write("\n# This term has its own folders and gradebook.\nc = get_config()\n")
            config.writelines(f'c.{s}.pop("{k}", None)\n' for s, k in ties if s.encode() in text)


def _copy(file: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(file, target)


def _not_copied(course: Course, folder: Path) -> list[str]:
    generated = {path.name for path in course.generated()} | LEFT_BY_WORKING
    entries = sorted(entry.name for entry in course.root.glob("[!.]*"))
    return [name for name in entries if name not in generated and not (folder / name).exists()]
