"""The files and modules of a course folder that a homework depends on."""

import ast
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from autograder.checks.running.source_code import statements
from autograder.files.layout import our_packages
from autograder.files.litter import files_in


def package_files(package: Path) -> dict[str, Path]:
    """One of our packages by path, less the course material that an installed one carries."""
    files = {file.relative_to(package).as_posix(): file for file in files_in(package)}
    return {p: f for p, f in files.items() if not p.startswith("material/") and f.name[0] != "."}


def beside_notebooks(source: Path) -> list[Path]:
    """A homework's data files, modules and declarations."""
    return [file for file in files_in(source) if file.suffix != ".ipynb"]


def shared_code(root: Path, own: Iterable[Path], modules: Iterable[str] = ()) -> set[Path]:
    """The course folder's modules that these files import, directly or through each other.

    Those named in `modules` count as imported too.
    """
    seen = {package.name for package in our_packages()}
    found: set[Path] = set()
    pending = {*modules, *packages_in(texts_of(own))}
    while pending := pending - seen:
        seen.add(name := pending.pop())
        new = {*root.glob(f"{name}.py"), *files_in(root / name)}
        found |= new
        pending |= packages_in(texts_of(new))
    return found


def texts_of(files: Iterable[Path]) -> list[str]:
    """Of the Python modules among these files."""
    return [file.read_text("utf-8-sig", "replace") for file in files if file.suffix == ".py"]


def packages_in(code: Iterable[str]) -> set[str]:
    """The top-level modules that these texts import, also inside a function."""
    return {name for text in code if "import" in text for name in _packages_in(text)}


@lru_cache(maxsize=512)
def _packages_in(text: str) -> set[str]:
    nodes = [node for line in statements(text) for node in ast.walk(line)]
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [n.module for n in nodes if isinstance(n, ast.ImportFrom) and n.module and not n.level]
    return {name.partition(".")[0] for name in names}
