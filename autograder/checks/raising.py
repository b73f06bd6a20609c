"""An error as plain data, so that it can be a case's expected result, or an answer's."""

from typing import Any

_KEY = "<raised>"


def raised(kind: type[BaseException]) -> dict[str, list[str]]:
    """The names of an error's class and of its bases."""
    return {_KEY: [base.__name__ for base in kind.__mro__]}


def error_names(result: Any) -> list[str]:
    """Those names, if the result stands for an error."""
    names = result.get(_KEY) if isinstance(result, dict) else None
    return [str(name)[:100] for name in names] if isinstance(names, list) else []


def unlike_error(expected: Any, got: Any) -> str | None:
    """How two results differ, where at least one is an error."""
    wanted, found = error_names(expected), error_names(got)
    if not wanted:
        return f"Your function raised {found[0]}."
    if wanted[0] in found:
        return None
    did = f"raised {found[0]}" if found else "returned"
    return f"On this input your function should raise {wanted[0]}, but it {did}."
