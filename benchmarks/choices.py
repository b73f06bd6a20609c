"""The benchmark's options. `python -m benchmarks --help` describes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Choices:
    size: int = 100
    theirs: int | None = None
    small: int = 10
    large: int = 1000
    further: int = 20
    homework: Sequence[str] = ("hw",)
    beside: Path | None = None

    def homework_in(self, root: Path) -> list[str]:
        names = sorted(folder.name for folder in (root / "assignments").iterdir())
        return [name for name in names if name.startswith(tuple(self.homework))]
