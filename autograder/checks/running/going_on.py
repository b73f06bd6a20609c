"""What still runs of a student's cell after an error in it."""

from autograder.checks.running.source_code import statements_after

_MOST_STATEMENTS = 200


def rest_of_cell(source: str, error: str, line: int | None, lacks: str) -> list[str]:
    """The statements below a failing line that may have worked on the student's own machine."""
    failing = source.splitlines()[(line or 1) - 1 : line or 0]
    is_magic = "".join(failing).lstrip().startswith(("%", "!"))
    # Another version of a library may have the name.
    if is_magic or lacks or error in ("ImportError", "ModuleNotFoundError"):
        return statements_after(source, line or 0)[:_MOST_STATEMENTS]
    return []
