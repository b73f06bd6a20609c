"""Tell a file that is about the class, such as a roster or a download left among the lessons."""

import re
from pathlib import Path

from autograder.authoring.unpacking import Unpacker
from autograder.files.people import spellings, squeezed
from autograder.lms.models import Register

_SHORTEST = 7
"""A shorter name or id may stand in any data by chance."""
_ENOUGH_STUDENTS = 3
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
        if len(self._students) < 2 or file.suffix.lower() in _NOT_READ:
            return False
        parts = list(Unpacker().contents("", file.read_bytes()))[-_MOST_MEMBERS:]
        room = max(_READ // len(parts), 200)
        texts = (f"{name} {content[:room].decode(errors='ignore')}" for name, content in parts)
        text = squeezed(re.sub(r"[\W_]+", "", "".join(texts)))
        named = sum(any(sign in text for sign in signs) for signs in self._students)
        return named >= min(_ENOUGH_STUDENTS, len(self._students))
