"""Tell a file that is about the class, such as a roster or a download left among the lessons."""

import re
from pathlib import Path

from autograder.authoring.unpacking import Unpacker
from autograder.files.people import spellings, squeezed
from autograder.store.register import Register

_SHORTEST = 7
"""A shorter name or id may stand in any data by chance."""
_ENOUGH_STUDENTS, _ENOUGH_SHARE = 3, 0.02
LARGEST_READ = 250 * 2**20
_READ, _MOST_MEMBERS = 50_000, 500
_NOT_READ = (".ipynb", ".py", ".png", ".jpg", ".jpeg", ".gif")


class Mentions:
    def __init__(self, register: Register) -> None:
        self._students = [
            {
                text
                for text in (*spellings(member.name), *map(squeezed, (folder, *member.aliases)))
                if len(text) >= _SHORTEST
            }
            for folder, member in register.members.items()
        ]

    def is_about_the_class(self, file: Path) -> bool:
        """Whether it names several students, or an archive's files do."""
        is_read = file.suffix.lower() not in _NOT_READ and file.stat().st_size <= LARGEST_READ
        if len(self._students) < 2 or not is_read:
            return False
        parts = list(Unpacker().contents("", file.read_bytes()))[-_MOST_MEMBERS:]
        room = max(_READ // len(parts), 200)
        text = " ".join(f"{name} {part[:room].decode(errors='ignore')}" for name, part in parts)
        # Run together, the digits of any table would spell somebody's number.
        numbers, run_together = set(re.findall(r"(?<![\d.])\d+", text)), squeezed(text)
        named = sum(
            any(sign in (numbers if sign.isdigit() else run_together) for sign in signs)
            for signs in self._students
        )
        size = len(self._students)
        return named >= max(min(_ENOUGH_STUDENTS, size), _ENOUGH_SHARE * size)
