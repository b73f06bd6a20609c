"""The lessons and homework that this package carries, and a record of what a course was given."""

import json
from pathlib import Path

from pydantic import BaseModel

from autograder.checks.handouts.documents import Cell, key, read_document, source
from autograder.checks.handouts.manifest import short_digest
from autograder.files.layout import CONFIG_FILE, material_folder
from autograder.files.litter import files_in

ORIGIN_FILE = ".course-origin.json"
Edition = str | dict[str, str]
"""A file's digest or, for a notebook, that of each cell by its key."""


class Origin(BaseModel):
    """It tells an instructor's edit from a change in a newer version."""

    files: dict[str, Edition]
    """By path in the package."""


def material_files(material: Path | None = None) -> dict[str, Path]:
    material = material or material_folder()
    files = [*files_in(material / "lectures"), *files_in(material / "assignments")]
    return {f.relative_to(material).as_posix(): f for f in sorted([*files, material / CONFIG_FILE])}


def origin_of(files: dict[str, Path]) -> Origin:
    return Origin(files={path: edition_of(file) for path, file in files.items()})


def edition_of(file: Path) -> Edition:
    """Running or saving a notebook is no edit, and nor is a change of line ends."""
    content = file.read_bytes()
    if file.suffix == ".ipynb" and (document := read_document(content)):
        return {key(cell): cell_digest(cell) for cell in document["cells"]}
    return short_digest(content.replace(b"\r\n", b"\n"))


def cell_digest(cell: Cell) -> str:
    metadata = cell.get("metadata", {})
    roles = {name: value for name, value in metadata.get("nbgrader", {}).items() if value}
    marks = [roles, metadata.get("tags"), metadata.get("slideshow", {}).get("slide_type")]
    text = source(cell).replace("\r\n", "\n").strip()
    parts = [cell["cell_type"], text, *(part or None for part in (*marks, cell.get("attachments")))]
    return short_digest(json.dumps(parts, sort_keys=True).encode())
