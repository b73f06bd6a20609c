"""Point to the cell that would have defined a missing name, had it been run."""

import builtins
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell

from autograder.checks.handouts.documents import read_document, source
from autograder.checks.running.source_code import first_words, names_in, statements


def named_file(shell: InteractiveShell) -> Path | None:
    """The notebook that JupyterLab or VS Code named as the kernel started."""
    said = shell.user_ns.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME")
    return (Path(shell.starting_dir) / said).resolve() if said else None


def skipped_cell(names: Iterable[str], shell: InteractiveShell) -> str:
    """What to tell the student, if a saved cell that has not run defines one of these names."""
    missing = {name for name in names if name not in shell.user_ns and name not in vars(builtins)}
    ran = {text.strip() for text in getattr(shell.history_manager, "input_hist_raw", ())}
    for text in _saved_code(shell) if missing else ():
        found = sorted(name for s in statements(text) for name in names_in(s).bound & missing)
        if found and text.strip() not in ran:
            return (
                f"`{found[0]}` comes from a cell that has not been run since the kernel started: "
                f"the one that begins `{first_words(text)}`. Run that cell, and then this one."
            )
    return ""


def _saved_code(shell: InteractiveShell) -> list[str]:
    with suppress(OSError):
        if (file := named_file(shell)) and (saved := read_document(file.read_bytes())):
            return [source(cell) for cell in saved["cells"] if cell["cell_type"] == "code"]
    return []
