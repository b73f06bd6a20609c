"""Moved to checks/running/source_code.py."""

from autograder.checks.running.source_code import Names, bound_names, names_in, statements

__all__ = ["Names", "bound_names", "names_in", "statements"]
