"""Which installed libraries stand behind a homework: for regrading, a cluster and Gradescope."""

import json
import os
import re
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache, cached_property
from importlib import metadata
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name
from platformdirs import user_cache_path

from autograder.checks.replacing import replacing
from autograder.files.hashing import digest

OURS = "geometry-of-data"
ANY_LIBRARY = "*"
"""Among modules' names, it stands for all that is installed."""
NOT_INSTALLED = "not installed"


class Libraries:
    """What is installed now. `system` has environment markers, where they are another machine's."""

    def __init__(self, system: Mapping[str, str] | None = None) -> None:
        self._system = dict(system or {})
        self.version, self.needs = cache(self._version), cache(self._needs)

    def providing(self, modules: Iterable[str]) -> list[Requirement]:
        """The libraries that these top-level modules come from, other than this package."""
        names = {name for module in modules for name in self._providers.get(module, [])}
        return [Requirement(name) for name in names if canonicalize_name(name) != OURS]

    def behind(self, modules: Iterable[str], also: list[Requirement]) -> dict[str, Requirement]:
        """By name: those that provide these modules, those in `also`, and all that they need."""
        # Where it is installed, pandas keeps its text in pyarrow.
        pending = also + self.providing({*modules, "pyarrow"})
        found: dict[str, Requirement] = {}
        followed = set()
        while pending:
            wanted = pending.pop()
            found[name := canonicalize_name(wanted.name)] = wanted
            for extra in {"", *wanted.extras}:
                if name != OURS and (name, extra) not in followed:
                    followed.add((name, extra))
                    pending += self.needs(name, extra)
        return {name: found[name] for name in sorted(found) if name != OURS}

    @cached_property
    def _providers(self) -> Mapping[str, list[str]]:
        return metadata.packages_distributions()

    def _version(self, name: str) -> str:
        try:
            return metadata.version(name)
        except metadata.PackageNotFoundError:
            return NOT_INSTALLED

    def _needs(self, name: str, extra: str = "") -> list[Requirement]:
        needs = []
        with suppress(metadata.PackageNotFoundError):
            for line in metadata.requires(name) or []:
                with suppress(InvalidRequirement):  # Old releases spell versions in other ways.
                    needs.append(Requirement(line))
        markers = self._system | {"extra": extra}
        return [need for need in needs if not need.marker or need.marker.evaluate(markers)]


def versions_behind(modules: Iterable[str]) -> dict[str, str]:
    """Of all that this package and these modules need, so that installing another is no change."""
    folders = (Path(entry) for entry in sys.path if entry and Path(entry).is_dir())
    installed = {name for folder in folders for name in _listed(folder, folder.stat().st_mtime_ns)}
    return _versions(frozenset(modules), tuple(sorted(installed)))


@cache
def _versions(modules: frozenset[str], installed: tuple[str, ...]) -> dict[str, str]:
    if ANY_LIBRARY in modules:
        return dict.fromkeys(installed, "")
    ours = _libraries(installed).needs(OURS)
    # Reading every library's metadata takes a fifth of a short command, so the answer is kept.
    key = digest(sys.prefix, sys.version, sorted(modules), installed, list(map(str, ours)))
    kept = user_cache_path(OURS) / "libraries" / key
    with suppress(OSError, ValueError):
        return json.loads(kept.read_bytes())
    libraries = _libraries(installed)
    names = libraries.behind(modules, also=ours)
    versions = {name: libraries.version(name) for name in names}
    if all(re.search(r"-\d", name) for name in installed):  # or an upgrade might not change the key
        with suppress(OSError), replacing(kept, f"{os.getpid()}.partial") as partial:
            partial.write_text(json.dumps(versions))
    return versions


@cache
def _libraries(installed: tuple[str, ...]) -> Libraries:
    """One for each state of the installation, which Formgrader's process may outlive."""
    return Libraries()


@cache
def _listed(folder: Path, changed_at: int) -> list[str]:
    """Each library's name and version, which its folder's name gives without opening it."""
    return [found.name for found in folder.glob("*.*-info")]
