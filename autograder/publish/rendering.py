"""Fill in the templates from which pages are written."""

from functools import cache
from typing import Any

from jinja2 import Environment, StrictUndefined

from autograder.checks.verdict import templates


def render(template: str, **values: Any) -> str:
    """`template` is a package beside this file and a name in its templates/: "site/index.md"."""
    package, name = template.split("/")
    return _environment(package).get_template(name).render(values)


@cache
def _environment(package: str) -> Environment:
    return templates(f"{__package__}.{package}", undefined=StrictUndefined)
