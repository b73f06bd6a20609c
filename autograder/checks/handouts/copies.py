"""Make or correct the student's copy of each handout."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from autograder.checks.handouts.changes import Note
from autograder.checks.handouts.documents import Document, as_bytes, edition, read_document
from autograder.checks.handouts.manifest import HANDOUTS, LECTURES, KitManifest, short_digest
from autograder.checks.handouts.merging import merge
from autograder.checks.handouts.originals import original_of, read_handouts, students_notebooks
from autograder.checks.handouts.saving import back_up, save

TAKEN = ".handouts-taken.json"
"""The digest that each data file had when it was copied. A notebook carries its own record."""


def update_copies(kit: Path, manifest: KitManifest) -> Iterator[Note]:
    """Yields what to tell the student."""
    taken: dict[str, str] = {}
    with suppress(OSError, ValueError):
        taken = json.loads((kit / TAKEN).read_bytes())
    new = []
    for given, as_given in manifest.files.items():
        top, _, path = given.partition("/")
        if top != HANDOUTS:
            continue
        if not (kit / given).is_file():
            yield Note(f"`{given}` is missing. Fetch the kit again.")
            continue
        content = (kit / given).read_bytes()
        if short_digest(content) != as_given:
            yield Note(
                f"`{given}` was changed here, which can hold up corrections. Work in `{path}`. "
                f"Move the changed file out of `{HANDOUTS}`, and fetch the kit again."
            )
        if not (kit / path).exists():
            save(kit / path, content)
            taken[path] = short_digest(content)
            new += [path] if path.endswith(".ipynb") else []
        elif not path.endswith(".ipynb"):
            yield from map(Note, _update_file(kit, path, content, taken))
    save(kit / TAKEN, json.dumps(taken, indent=1).encode())

    handouts, copies = read_handouts(kit), find_copies(kit)
    yield from map(Note, _announce(new, copies))
    for path, original in copies.items():
        yield from _update_notebook(kit, path, original, handouts[original])


def find_copies(kit: Path) -> dict[str, str]:
    """The handout that each of the student's notebooks is a copy of, both by path.

    They come oldest first, so that corrections leave the one last saved the newest.
    """
    handouts, copies = read_handouts(kit), {}
    for file in sorted(students_notebooks(kit), key=lambda file: file.stat().st_mtime):
        path = file.relative_to(kit).as_posix()
        document = read_document(file.read_bytes()) or {"cells": [], "metadata": {}}
        if original := original_of(path, document, handouts):
            copies[path] = original
    return copies


def _announce(new: list[str], copies: dict[str, str]) -> Iterator[str]:
    lessons = []
    for path in new:
        if renamed := [copy for copy, original in copies.items() if original == path != copy]:
            yield f"`{path}` is a blank copy. Your work is in `{renamed[-1]}`."
        elif path.startswith(f"{LECTURES}/"):
            lessons.append(path)
        else:
            yield f"`{path}` is new."
    if lessons:
        yield (
            f"{len(lessons)} lessons in `{LECTURES}` are new."
            if lessons[1:]
            else f"`{lessons[0]}` is new."
        )


def _update_notebook(kit: Path, path: str, original: str, handout: Document) -> Iterator[Note]:
    theirs = read_document((kit / path).read_bytes())
    if theirs is None:
        yield Note(f"`{path}` cannot be read, and was left alone. For a fresh copy, rename it.")
    elif edition(theirs) != edition(handout):
        merged, backup = merge(theirs, handout), back_up(kit, path)
        save(kit / path, as_bytes(merged.document))
        yield Note(
            f"`{path}` was corrected, and your work in it kept. If it is open, choose "
            f"File > Reload Notebook from Disk. The earlier version is `{backup}`.",
            merged.changes,
        )
        if cells := ", ".join(f"`{name}`" for name in merged.contested):
            yield Note(
                f"The correction also changes cells that you had edited ({cells}). "
                f"Your text is still there: compare it with `{HANDOUTS}/{original}`."
            )


def _update_file(kit: Path, path: str, content: bytes, taken: dict[str, str]) -> Iterator[str]:
    present, new = short_digest((kit / path).read_bytes()), short_digest(content)
    if new not in (present, taken.get(path)):
        if present == taken.get(path):
            save(kit / path, content)
            yield f"`{path}` was corrected."
        else:
            yield f"Your `{path}` was kept, but `{HANDOUTS}/{path}` is newer. Compare the two."
    taken[path] = new
