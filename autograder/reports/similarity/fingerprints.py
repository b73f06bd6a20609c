"""Fingerprints of code: copydetect's hashes of every run of a few tokens.

They are not winnowed, as an answer of five lines has none to spare.
"""

import importlib
import importlib.util
import sys
import zlib
from collections import Counter
from collections.abc import Set
from functools import cache, lru_cache
from types import ModuleType

import numpy as np

from autograder.reports.similarity.tokens import Token, tokens_of

RUN = 6
"""The tokens in one fingerprint."""
GIVEN_RUN = 10
"""The tokens that it takes to recognise given code. Shorter runs turn up anywhere."""

Shape = tuple[int, ...]
"""Code's tokens as numbers, whose hashes, unlike those of strings, are the same in every run."""


@lru_cache(maxsize=2**14)  # Two searches read each answer.
def shape_of(code: str, only_definitions: bool = False) -> Shape:
    return _numbered(tokens_of(code, only_definitions))


def fingerprints(shape: Shape, run: int = RUN) -> list[int]:
    """One for each place at which a run starts."""
    return _copydetect().hashed_kgrams(shape, run).tolist()


def own_places(shape: Shape, given: Set[int]) -> list[int]:
    """Where those runs start that do not lie within given code."""
    inside = {
        place
        for start, found in enumerate(fingerprints(shape, GIVEN_RUN))
        if found in given
        for place in range(start, start + GIVEN_RUN - RUN + 1)
    }
    return [place for place in range(len(shape) - RUN + 1) if place not in inside]


def lines_with(code: str, wanted: Set[int], only_definitions: bool) -> list[int]:
    """The lines that lie mostly within these fingerprints, less signatures, which the stub gave."""
    tokens = tokens_of(code, only_definitions)
    starts = [n for n, found in enumerate(fingerprints(_numbered(tokens))) if found in wanted]
    slices = _copydetect().get_copied_slices(np.array(starts), RUN)
    inside = Counter(line for start, end in slices.T for _, line in tokens[start:end])
    in_all = Counter(line for _, line in tokens)
    signatures = {line for label, line in tokens if label in ("FunctionDef", "ClassDef")}
    return sorted(line for line in inside.keys() - signatures if 2 * inside[line] > in_all[line])


def _numbered(tokens: list[Token]) -> Shape:
    return tuple([_number(label) for label, _ in tokens])


@lru_cache(maxsize=4096)
def _number(label: str) -> int:
    return zlib.crc32(label.encode())


@cache
def _copydetect() -> ModuleType:
    """Its `utils` alone: the package's `__init__` imports pyplot, which takes a second."""
    installed = importlib.util.find_spec("copydetect")
    if installed is None:
        raise ModuleNotFoundError("No module named 'copydetect'")
    package = sys.modules["_copydetect"] = ModuleType("_copydetect")
    package.__path__ = list(installed.submodule_search_locations or [])
    return importlib.import_module("_copydetect.utils")
