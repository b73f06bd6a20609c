"""A homework and a submission in portable form, for a cluster's workers and for Gradescope."""

import os
import stat
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.checks.declaring import Cell
from autograder.grading.assignment import Assignment
from autograder.grading.handed_in.folder import HandedIn
from autograder.homework.course_code import beside_notebooks, packages_in, shared_code
from autograder.homework.declarations import load_exercises
from autograder.homework.kept_checks import pickled_checks, unpickled_checks
from autograder.homework.notebook_solutions import code_cells
from autograder.sandbox.limits import Limits
from autograder.sandbox.scratch import with_mode, write_files

PackedWork = dict[bytes, bytes | None]
"""Contents by path, both as they are on the disk. None stands for a link or a device."""


@dataclass(frozen=True)
class Parcel:
    """It holds the hidden inputs as the command drew them, and not the secret."""

    outline: Assignment
    source: str
    """Where the homework's folder lies among the files."""
    files: dict[str, bytes]
    data_files: list[str]
    """Those that lie beside the notebooks, by path within the homework's folder."""
    checks: bytes
    """Pickled apart, as they can be read only once the homework's own classes are loaded."""
    cells: list[Cell]
    """The source notebooks' code, where the declarations find their solutions."""


def pack_homework(assignment: Assignment, root: Path, source: Path) -> Parcel:
    place = source.relative_to(root) if source.is_relative_to(root) else Path(".source")
    own = beside_notebooks(source)
    paths = {place / file.relative_to(source): file for file in own}
    paths |= {place / name: file for name, file in assignment.files.items()}
    # The course folder's other modules stay at home: they may hold passwords.
    paths |= {file.relative_to(root): file for file in shared_code(root, own)}
    return Parcel(
        replace(assignment, files={}, exercises=[], declared={}, seed=""),
        place.as_posix(),
        {n.as_posix(): with_mode(f.read_bytes(), f.stat().st_mode) for n, f in paths.items()},
        list(assignment.files),
        pickled_checks(assignment),
        code_cells(source),
    )


def unpack_homework(parcel: Parcel, root: Path) -> Assignment:
    """From here on, `root` is to this process what the course folder is to the command."""
    write_files(root, parcel.files)
    os.chdir(root)
    sys.path.append(str(root))
    source = root / parcel.source
    assignment = replace(
        parcel.outline,
        files={name: source / name for name in parcel.data_files},
        exercises=load_exercises(source, parcel.cells),
    )
    return replace(assignment, declared=unpickled_checks(assignment, parcel.checks))


def modules_imported(parcel: Parcel) -> set[str]:
    """By the instructor's notebooks, checks and modules."""
    texts = [text for cell in parcel.outline.code_cells for text in (cell.source, cell.solution)]
    texts += [data.decode(errors="replace") for n, data in parcel.files.items() if n[-3:] == ".py"]
    return packages_in(texts)


def pack_work(folder: Path, limits: Limits) -> PackedWork:
    """Only what a run here would read. Work past a limit raises NeedsAttention, as it would."""
    handed_in = HandedIn(folder, limits)
    read = handed_in.files | handed_in.archives | handed_in.checkpoints
    work: PackedWork = {}
    for parent, folders, files in os.walk(folder):
        for path in (Path(parent, name) for name in folders + files):
            name, mode = os.fsencode(path.relative_to(folder).as_posix()), path.lstat().st_mode
            if not stat.S_ISREG(mode) and not stat.S_ISDIR(mode):
                work[name] = None
            elif stat.S_ISREG(mode) and name.decode(errors="replace") in read:
                work[name] = read[name.decode(errors="replace")]
    return work


def unpack_work(work: PackedWork, folder: Path) -> None:
    for name, content in work.items():
        path = folder / os.fsdecode(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            path.symlink_to("nowhere")
        else:
            write_files(folder, {os.fsdecode(name): content})
