"""Put built pages in their folder, and touch nothing there that an earlier build did not write."""

import os
import shutil
from pathlib import Path
from typing import Literal

from autograder.files.errors import CannotRun
from autograder.files.writing import is_new_or_empty, write_whole

Kind = Literal["site", "slides"]


def require_folder(folder: Path, kind: Kind) -> None:
    """A new folder, an empty one or an earlier build's."""
    if not is_new_or_empty(folder) and not _manifest(folder, kind).is_file():
        raise CannotRun(
            f"{folder} already exists, and is neither empty nor one that `course {kind}` built. "
            "Name a new folder."
        )
    nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise CannotRun(
            f"{folder} cannot be written: {nearest} is not a folder that you may write."
        )


def publish(built: Path, folder: Path, kind: Kind) -> None:
    require_folder(folder, kind)
    manifest = _manifest(folder, kind)
    listed = manifest.read_text(encoding="utf-8").splitlines() if manifest.exists() else []
    new, present = _files(built), _files(folder)
    old = present.intersection(listed)
    if in_the_way := sorted((present - old) & new):
        raise CannotRun(
            f"The {kind} would overwrite {folder / in_the_way[0]}, which is not from an earlier "
            "build. Move that file away."
        )
    # Listed first, so that a build which is cut short can be run again.
    write_whole(manifest, "\n".join(sorted(old | new)))
    for name in old:
        (folder / name).unlink()
    for name in new:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(built / name, folder / name)
    write_whole(manifest, "\n".join(sorted(new)))


def _manifest(folder: Path, kind: Kind) -> Path:
    """Lists the files that the last build wrote."""
    return folder / f".course-{kind}"


def _files(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir()}
