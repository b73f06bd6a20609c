"""Bring submitted/ in line with the latest attempts. Every step can be killed and done again."""

import shutil
from datetime import datetime
from pathlib import Path

from autograder.files.layout import TIMESTAMP
from autograder.files.litter import is_litter
from autograder.lms.download.keep_attempts import digest_of
from autograder.lms.models import BY_HAND, Attempt, Placed
from autograder.lms.platforms.folder import read_stamp
from autograder.store.homework import Homework


def digest_in_place(homework: Homework, student: str) -> str:
    """Empty if the student's folder holds no work."""
    folder = homework.path("submitted", student)
    paths = (file.relative_to(folder).as_posix() for file in folder.rglob("*"))
    return digest_of(folder) if not all(map(is_litter, paths)) else ""


def set_aside(homework: Homework, student: str, had: Placed | None) -> Placed:
    """Keep a copy of what was put there by hand. It has the time of the work that it went over."""
    folder = homework.path("submitted", student)
    found = digest_of(folder)
    kept = homework.attempts / BY_HAND / f"{student}_{found[:12]}"
    if not kept.is_dir():
        _remove(stage := kept.with_name(".incoming"))
        shutil.copytree(folder, stage, symlinks=True)
        stage.rename(kept)
    own = {"folder": f"{BY_HAND}/{kept.name}", "digest": found, "notes": []}
    stamp = None
    if (file := kept / TIMESTAMP).is_file() and not file.is_symlink():
        with file.open("rb") as stream:
            stamp = read_stamp(stream.read(200), homework.settings.zone)
    if not had:
        undated = Attempt(packed=datetime.min)
        return Placed(label="", attempt=undated.model_copy(update=own), stamp=stamp)
    replaces = [*had.attempt.replaces, had.attempt.folder]
    attempt = had.attempt.model_copy(update=own | {"replaces": replaces})
    is_new = stamp not in (had.attempt.time, had.stamp)
    return Placed(label=had.label, attempt=attempt, stamp=stamp if is_new else None)


def place(
    homework: Homework, student: str, had: Placed | None, wanted: Placed | None
) -> tuple[str, Path | None]:
    """Returns what happened, and where work that was not ours to remove has been kept."""
    folder = homework.path("submitted", student)
    stage, old = (folder.with_name(f".{folder.name}.{word}") for word in ("new", "old"))
    _remove(stage)
    _remove(old)
    exists = folder.is_dir()
    if exists and had and wanted and had.attempt.digest == wanted.attempt.digest:
        return "unchanged" if had.attempt.folder == wanted.attempt.folder else "replaced", None
    found = digest_of(folder) if exists else ""
    if wanted and found == wanted.attempt.digest:
        is_by_hand = wanted.attempt.folder.startswith(f"{BY_HAND}/")
        return "unchanged" if is_by_hand else "replaced" if had else "new", None
    kept = None
    is_kept = had and (homework.attempts / had.attempt.folder).is_dir()
    is_ours = had and is_kept and found == had.attempt.digest
    if not is_ours and digest_in_place(homework, student):
        kept = homework.attempts / set_aside(homework, student, had).attempt.folder
    if wanted:
        shutil.copytree(homework.attempts / wanted.attempt.folder, stage, symlinks=True)
    if exists:
        folder.rename(old)
    if wanted:
        stage.rename(folder)
    _remove(old)
    if not wanted and folder.parent.name == student and not any(folder.parent.glob("*")):
        _remove(folder.parent)
    return "withdrawn" if not wanted else "replaced" if exists else "new", kept


def _remove(path: Path) -> None:
    if path.is_symlink():
        path.unlink()
    elif path.exists():
        shutil.rmtree(path)
