"""Find what an answer needs that lives in the kernel's memory, but not in the saved file."""

import symtable

from IPython.core.interactiveshell import InteractiveShell

from autograder.checks.handouts.documents import Document, source
from autograder.checks.kernel.names import names_reached


def unsaved_names(name: str, shell: InteractiveShell, saved: Document) -> list[str]:
    """Of the names that an answer uses, those last set by code that the file does not hold."""
    in_file = {source(cell).strip() for cell in saved["cells"] if cell["cell_type"] == "code"}
    history = shell.history_manager
    runs = zip(history.input_hist_raw, history.input_hist_parsed, strict=False) if history else ()
    set_by = {bound: typed.strip() for typed, python in runs for bound in _names_set_by(python)}
    reached = names_reached(name, shell.user_ns)
    return [used for used in reached if used in set_by and set_by[used] not in in_file]


def _names_set_by(python: str) -> list[str]:
    try:
        symbols = symtable.symtable(python, "<cell>", "exec").get_symbols()
    except (SyntaxError, ValueError):
        return []
    return [symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()]
