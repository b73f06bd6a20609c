"""The packages of the `site` extra, and the scripts that they bring for the browser."""

from importlib.util import find_spec
from pathlib import Path

from autograder.files.errors import CannotRun

MATHJAX = "sphinx-mathjax-offline"


def require_extra(*packages: str) -> None:
    if missing := [name for name in packages if find_spec(name) is None]:
        raise CannotRun(
            f"This command needs {', '.join(missing)}. Install the site extra: "
            "run `pip install '.[site]'` in the course's repository."
        )


def folder_of(package: str) -> Path:
    """Found without importing it."""
    spec = find_spec(package)
    assert spec is not None and spec.submodule_search_locations
    return Path(next(iter(spec.submodule_search_locations)))


def mathjax() -> Path:
    """JupyterLab draws with MathJax too. This build of it is one file that needs no fonts."""
    return folder_of(MATHJAX) / "static/mathjax/tex-svg-full.js"
