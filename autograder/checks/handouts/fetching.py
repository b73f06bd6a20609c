"""`get_homework`, the start page's one step to new and corrected homework."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from IPython import get_ipython

from autograder.checks.handouts.changes import CellChange, Note
from autograder.checks.handouts.copies import find_copies, update_copies
from autograder.checks.handouts.manifest import (
    CODE,
    HOMEWORK,
    START_PAGE,
    KitManifest,
    find_kit,
    read_manifest,
    short_digest,
)
from autograder.checks.handouts.newer_kit import take_newer_kit
from autograder.checks.handouts.saving import save
from autograder.checks.verdict import templates

_INSTALLED = Path(__file__).parents[3]
UNSHOWN = ".handouts-unshown.json"
"""What `start.py` said in the terminal, which the start page has yet to show."""


@dataclass(frozen=True, repr=False)
class Fetched:
    notes: list[Note]
    links: dict[str, str] = field(default_factory=dict)
    """The way from here to each notebook that is offered, by its path in the kit."""

    def __repr__(self) -> str:
        return "\n".join([*(n.text for n in self.notes), *(f"Open {path}" for path in self.links)])

    def _repr_html_(self) -> str:
        return templates().get_template("fetched.html").render(vars(self))


def get_homework() -> Fetched:
    """Copy in new lessons and homework, and bring in corrections. Your answers are kept."""
    if not (kit := find_kit(Path.cwd())):
        return Fetched(
            [Note("Homework comes with the students' kit, and this page is not in one.")]
        )
    notes = list(map(Note, take_newer_kit(kit, read_manifest(kit) or KitManifest())))
    manifest = read_manifest(kit) or KitManifest()
    notes += _with_unshown(kit, list(update_copies(kit, manifest)))
    notes += map(Note, _other_code_in_use(kit, manifest))
    copies = find_copies(kit)
    homework = sorted(path for path in copies if copies[path].startswith(f"{HOMEWORK}/"))
    paths = [START_PAGE, *homework] if START_PAGE in copies else homework
    links = {path: Path(os.path.relpath(kit / path)).as_posix() for path in paths}
    no_news = Note("Nothing is new." if homework else "No homework is out yet.")
    return Fetched(notes or [no_news], links)


def _with_unshown(kit: Path, news: list[Note]) -> list[Note]:
    """JupyterLab soon covers a terminal, so what is said there is said again in a notebook."""
    earlier = []
    with suppress(OSError, ValueError, LookupError, TypeError):
        for note in json.loads((kit / UNSHOWN).read_bytes()):
            earlier.append(Note(note["text"], [CellChange(**c) for c in note["changes"]]))
    unshown = list({note.text: note for note in earlier + news}.values())
    if get_ipython():
        (kit / UNSHOWN).unlink(missing_ok=True)
        return unshown
    if news:
        save(kit / UNSHOWN, json.dumps(list(map(asdict, unshown))).encode())
    return news


def _other_code_in_use(kit: Path, manifest: KitManifest) -> Iterator[str]:
    """A hub installs the kit once, and its students' folders then move on."""
    code = {_INSTALLED / p: given for p, given in manifest.files.items() if p.startswith(CODE)}
    if _INSTALLED.resolve() != kit.resolve() and any(
        not file.is_file() or short_digest(file.read_bytes()) != given
        for file, given in code.items()
    ):
        yield (
            "The course's code that is installed here is not this kit's, so checks may differ from "
            "grading. Run the README's install command again or, on a hub, tell your instructor."
        )
