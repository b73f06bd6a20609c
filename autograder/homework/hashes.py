"""Hashes that say whether something has changed since it was released or graded."""

import ast
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from stat import S_IXUSR

from autograder.checks.running.source_code import statements
from autograder.files.hashing import bytes_digest, digest, file_digest
from autograder.files.layout import CONFIG_FILE, our_packages
from autograder.files.litter import files_in
from autograder.grading.assignment import Assignment
from autograder.homework.course_code import (
    beside_notebooks,
    package_files,
    packages_in,
    shared_code,
    texts_of,
)
from autograder.homework.libraries import versions_behind
from autograder.sandbox.limits import MB

_LARGEST_TEXT = 64 * MB


def basis_of(assignment: Assignment, root: Path, source: Path, outside: str = "") -> str:
    """All that a score depends on, other than the work: tests, data, limits, code, libraries.

    `outside` is a hash of the files that the checks read elsewhere.
    """
    texts = [text for cell in assignment.code_cells for text in (cell.source, cell.solution)]
    own = beside_notebooks(source)
    # Students' code can tell one line end from another in a data file, and what it may execute.
    data = {
        name: (file.suffix == ".py" or file_digest(file), file.stat().st_mode & S_IXUSR)
        for name, file in assignment.files.items()
    }
    return digest(
        assignment.notebooks,
        code_digest(root, [*own, *root.glob("*.py")], texts, importers=own),
        (data, sorted(assignment.editable_files)),
        shared_digest(assignment.shared_folders, root),
        (assignment.limits, assignment.ignored_stderr, assignment.seed),
        outside,
    )


def code_digest(root: Path, files: list[Path], cells: list[str], importers: list[Path]) -> str:
    """Of the files, the grader, and all that the cells and the files in `importers` import."""
    beside = {file.stem for file in importers}  # A helper may share a name with reports/, say.
    reached = shared_code(root, importers, set(imports_of(cells)) - beside)
    contents = sorted(
        (file.name, _statements_digest(file) if file == root / CONFIG_FILE else text_digest(file))
        for file in {*files, *reached}
    )
    grader, library = our_packages()
    libraries = libraries_digest(imports_of(cells + texts_of({*importers, *reached})))
    return digest(contents, _digest_as_loaded(grader), package_digest(library), libraries)


def _statements_digest(file: Path) -> str:
    """Of what a module does, whatever its comments, docstring and layout."""
    body = statements(texts_of([file])[0])
    done = [s for s in body if not (isinstance(s, ast.Expr) and isinstance(s.value, ast.Constant))]
    return digest(list(map(ast.dump, done)))


def package_digest(package: Path) -> str:
    """Of every file of one of our packages, so that none that decides a score is left out."""
    return digest(sorted((path, text_digest(f)) for path, f in package_files(package).items()))


_digest_as_loaded = cache(package_digest)


def imports_of(code: Iterable[str]) -> list[str]:
    """The top-level modules that these texts import, less Python's own."""
    return sorted(packages_in(code) - sys.stdlib_module_names)


def libraries_digest(modules: Iterable[str]) -> str:
    """It changes when one of these modules, or what it needs, is installed, removed or upgraded."""
    return digest(sys.version, versions_behind(modules))


def shared_digest(folders: Iterable[Path], root: Path) -> str:
    """By each file's size and time, since shared data may be far too large to read on every run."""
    found = []
    for folder in folders:
        holds_the_course = root.is_relative_to(folder)
        for file in sorted(files_in(folder)):
            if not (holds_the_course and file.is_relative_to(root)):
                stat = file.stat()
                found.append((file.relative_to(folder).as_posix(), stat.st_size, stat.st_mtime_ns))
        found.append((folder.name, 0, 0))
    return digest(found)


def text_digest(file: Path) -> str:
    """Of a file's contents. Where they are text, its line ends make no difference."""
    if file.stat().st_size > _LARGEST_TEXT:
        return file_digest(file)
    content = file.read_bytes()
    is_text = b"\0" not in content
    return bytes_digest(content.replace(b"\r\n", b"\n") if is_text else content)
