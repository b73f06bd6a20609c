"""Find a student's notebooks in the kit, and the handout that each is a copy of."""

from pathlib import Path, PurePosixPath

from autograder.checks.handouts.documents import (
    Document,
    as_given,
    edition,
    given_as,
    key,
    read_document,
    source,
)
from autograder.checks.handouts.manifest import HANDOUTS, HOMEWORK, LECTURES, visible_files


def students_notebooks(kit: Path) -> list[Path]:
    files = [file for top in (HOMEWORK, LECTURES) for file in visible_files(kit / top).values()]
    return [file for file in (*files, *kit.glob("[!.]*.ipynb")) if file.suffix == ".ipynb"]


def read_handouts(kit: Path) -> dict[str, Document]:
    """The notebooks in handouts/, by the path of the student's copy."""
    files = {
        p: file for p, file in visible_files(kit / HANDOUTS).items() if file.suffix == ".ipynb"
    }
    documents = {path: read_document(file.read_bytes()) for path, file in files.items()}
    return {path: found for path, found in documents.items() if found and edition(found)}


def _closing_cells(document: Document) -> set[str]:
    """Each names its notebook, which tells a make-up from the homework that it was made from."""
    return {source(cell).strip() for cell in document["cells"] if key(cell) == "sum_up"}


def original_of(path: str, copy: Document, handouts: dict[str, Document]) -> str | None:
    """Its key in `handouts`, though the copy was renamed or moved."""
    if path in handouts:
        return path
    if stamped_with := given_as(copy):
        return stamped_with if stamped_with in handouts else None
    # With no path in its stamp, it is known by having most cells of one handout from its folder.
    keys = {key(cell) for cell in copy["cells"]}
    alike = [
        given
        for given, handout in handouts.items()
        if PurePosixPath(given).parent == PurePosixPath(path).parent
        and _closing_cells(copy) <= _closing_cells(handout)
        and 2 * len(keys & as_given(handout).keys()) > len(as_given(handout))
    ]
    return alike[0] if len(alike) == 1 else None
