"""Pack visible checks into the text that a released notebook carries, and unpack them.

The only code packed is the released test of a `Satisfies`. Where the reference is in course_lib
its results are left out, and the student's own copy of the library computes them.
"""

import base64
import importlib
import json
import textwrap
import zlib
from typing import Any

from numpy.random import Generator

from autograder.checks import (
    codec,
    compare,
    compare_directions,
    compare_tables,
    exam,
    own_tests,
    transformers,
)
from autograder.checks.cases import Case, CaseGroup, Check
from autograder.checks.compare import Comparison, Together
from autograder.checks.exercise import Function
from autograder.checks.kinds import marking, shows
from autograder.checks.raising import error_names

_FORMAT = 3
_OPTIONAL = ("reads", "sealed", "terms")
_COMPARISONS = {
    name: member
    for module in (
        compare,
        compare_directions,
        compare_tables,
        exam,
        marking,
        own_tests,
        shows,
        transformers,
    )
    for name, member in vars(module).items()
}


def pack(checks: list[Check]) -> str:
    needed = 2 if all(map(_fits_format_2, checks)) else _FORMAT
    document = {"format": needed, "checks": [_pack_check(check) for check in checks]}
    compressed = zlib.compress(json.dumps(document, separators=(",", ":")).encode(), level=9)
    return "\n".join(textwrap.wrap(base64.b64encode(compressed).decode(), width=2000))


def unpack(text: str) -> list[Check]:
    document = json.loads(zlib.decompress(base64.b64decode(text)))
    if document["format"] > _FORMAT:
        raise ValueError("This notebook needs a newer version of geometry-of-data.")
    return [_unpack_check(fields) for fields in document["checks"]]


def library_function(module: str, name: str) -> Function:
    return getattr(importlib.import_module(module), name)


def _fits_format_2(check: Check) -> bool:
    """If not, a kit that knows only that format must ask for a newer one, and not misjudge."""
    known = {module.__name__ for module in (compare, compare_tables, transformers)}
    parts = check.compare.parts.values() if isinstance(check.compare, Together) else [check.compare]
    if any(vars(check)[key] for key in _OPTIONAL) or {type(p).__module__ for p in parts} - known:
        return False
    return not any(
        case.max_lines
        or error_names(case.expected)
        or any(isinstance(argument, Generator) for argument in case.arguments)
        for group in check.groups
        for case in group.cases
    )


def _pack_check(check: Check) -> dict[str, Any]:
    def pack_case(case: Case) -> dict[str, Any]:
        is_plain = not (error_names(case.expected) or own_tests.is_one_of_many(case.expected))
        return {
            "arguments": codec.encode(case.arguments),
            "expected": None if check.library_module and is_plain else codec.encode(case.expected),
            "mistaken": {name: codec.encode(value) for name, value in case.mistaken.items()},
        } | ({"max_lines": case.max_lines} if case.max_lines else {})

    groups = [vars(group) | {"cases": list(map(pack_case, group.cases))} for group in check.groups]
    # Left out where unused, so that an older kit can still load the checks of functions.
    fields = {key: value for key, value in vars(check).items() if value or key not in _OPTIONAL}
    return fields | {"compare": _pack_comparison(check.compare), "groups": groups}


def _unpack_check(fields: dict[str, Any]) -> Check:
    def unpack_case(case: dict[str, Any]) -> Case:
        expected = codec.decode(case["expected"])
        if expected is None and (module := fields["library_module"]):
            reference = library_function(module, fields["name"])
            expected = transformers.result_of(reference, codec.decode(case["arguments"]))
        mistaken = {name: codec.decode(value) for name, value in case["mistaken"].items()}
        return Case(codec.decode(case["arguments"]), expected, mistaken, case.get("max_lines", 0))

    groups = [
        CaseGroup(group["title"], group["points"], list(map(unpack_case, group["cases"])))
        for group in fields["groups"]
    ]
    fields.update(compare=_unpack_comparison(fields["compare"]), groups=groups)
    return Check(**fields)


def _pack_comparison(comparison: Comparison) -> dict[str, Any]:
    if isinstance(comparison, Together):
        return {"parts": {name: _pack_comparison(part) for name, part in comparison.parts.items()}}
    return {"type": type(comparison).__name__, "settings": vars(comparison)}


def _unpack_comparison(fields: dict[str, Any]) -> Any:
    if "parts" in fields:
        return Together(**{name: _unpack_comparison(p) for name, p in fields["parts"].items()})
    return _COMPARISONS[fields["type"]](**fields["settings"])
