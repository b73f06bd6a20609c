"""Make a course folder from the lessons and homework that this package carries."""

import shutil
from pathlib import Path

from autograder.files.errors import CannotRun
from autograder.files.layout import (
    LOCK_FILE,
    SECRET_FILE,
    SETTINGS_FILE,
    material_folder,
)
from autograder.files.writing import is_new_or_empty
from autograder.store.material import ORIGIN_FILE, material_files, origin_of
from autograder.store.secret import make_secret

_NOT_FOR_GIT = (
    *(f"/{name}" for name in (f"{SECRET_FILE}*", LOCK_FILE, "gradebook.db*")),
    *(f"/{name}/" for name in ("release", "submitted", "autograded", "feedback", "reports")),
    "/attempts/",
    "__pycache__/",
    ".ipynb_checkpoints/",
)


def init(folder: Path) -> None:
    require_new(folder)
    files = material_files()
    for path, file in (files | {SETTINGS_FILE: material_folder() / SETTINGS_FILE}).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, folder / path)
    (folder / ORIGIN_FILE).write_text(origin_of(files).model_dump_json(indent=1))
    start_afresh(folder)


def require_new(folder: Path) -> None:
    if not is_new_or_empty(folder):
        raise CannotRun(f"{folder} already exists and is not an empty folder. Name a new one.")


def start_afresh(folder: Path) -> None:
    """Make a secret, and keep it and the students' work out of git."""
    ignore = folder / ".gitignore"
    own = ignore.read_text(errors="replace").splitlines() if ignore.exists() else []
    ignore.write_text("\n".join([*own, *(line for line in _NOT_FOR_GIT if line not in own)]) + "\n")
    make_secret(folder)
