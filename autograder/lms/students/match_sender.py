"""Decide whose each piece of work is. Where two students could be meant, it is nobody's yet."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

from autograder.files.names import folded, folder_name, unused
from autograder.files.people import squeezed
from autograder.files.text import some
from autograder.lms.models import Imported, Sender, Sheet, Work
from autograder.lms.students.directory import Directory
from autograder.store.register import Member, Register


@dataclass(frozen=True)
class Ruling:
    owners: list[str] = field(default_factory=list)
    doubt: str = ""
    """Why it has no owner; empty too for work that is to be ignored."""
    suspects: set[str] = field(default_factory=set)
    note: str = ""
    """Why it may be a group's."""


@dataclass
class Owners:
    """By login, or failing that by name. An LMS that tells otherwise has a subclass."""

    known: Directory
    register: Register
    imported: Imported
    worksheet: Sheet
    folders: dict[str, str]
    """Those in submitted/, by folded name."""
    advice: ClassVar[str] = ""
    """What would help where a name does not tell."""

    @cached_property
    def enrolled(self) -> set[str]:
        return set(self.register.enrolled)

    @cached_property
    def _namesakes(self) -> Counter[tuple[str, str]]:
        return Counter((w.sender.lms, squeezed(w.sender.name)) for w in self.imported.work.values())

    def is_test_account(self, sender: Sender) -> bool:
        return False

    def of(self, work: Work) -> Ruling:
        """The best match, unless that would move the work from one student to another."""
        ruling = self.best_match(work)
        earlier = {s for s in work.owners if self.known.members.get(s, Member()).listed}
        if earlier and ruling.owners and earlier.isdisjoint(ruling.owners):
            doubt = f"It went to {some(sorted(earlier))}, but now fits {ruling.owners[0]}."
            return Ruling(doubt=doubt, suspects=earlier | set(ruling.owners))
        return ruling

    def suspects(self, work: Work, ruling: Ruling) -> set[str]:
        """Whose unowned work might be."""
        return ruling.suspects

    def best_match(self, work: Work) -> Ruling:
        name, (login,) = work.sender.name, work.sender.ids
        if found := self.on_a_roster(self.with_login(login)):
            return self.only(found)
        if not self.enrolled:
            return self.admit(Member(name=name, ids={"login": login}), login)
        return self.without_login(work)

    def with_login(self, login: str) -> set[str]:
        return self.known.with_id(login, exact=not self.enrolled)

    def without_login(self, work: Work) -> Ruling:
        """A roster without usernames can still tell by name."""
        ruling = self.by_name(work, work.sender.name)
        has_login = any("login" in self.known.members[s].ids for s in ruling.owners)
        return self.only(set()) if has_login else ruling

    def by_name(self, work: Work, name: str) -> Ruling:
        found = self.on_a_roster(self.known.with_name(name))
        if self.enrolled:
            # Someone who has left keeps their work, even if a namesake has come.
            found = found & {*self.enrolled, *work.owners} or found
        lms, advice = work.sender.lms, self.advice
        shared = work.sender.name and self._namesakes[lms, squeezed(name)] > 1
        if shared and len(found) < 2:
            doubt = f"Several who handed in are called {name!r}.{advice}"
            return Ruling(doubt=doubt, suspects=found)
        if found or self.enrolled:
            return self.only(found, advice)
        if squeezed(name) in ("", "participant"):
            return Ruling(doubt=f"The download does not name the student.{advice}")
        return self.admit(Member(name=name), name.lower())

    def on_a_roster(self, found: set[str]) -> set[str]:
        return {s for s in found if self.known.members[s].listed or not self.enrolled}

    def only(self, found: set[str], advice: str = "") -> Ruling:
        if len(found) == 1:
            return Ruling(list(found))
        if found:
            doubt = f"It could belong to any of {some(sorted(found))}.{advice}"
            return Ruling(doubt=doubt, suspects=found)
        return Ruling(doubt=f"Nobody on the roster matches.{advice or ' Give a newer --roster.'}")

    def admit(self, member: Member, wish: str) -> Ruling:
        """Add someone who is known only from a download."""
        wish = self.folders.get(folded(wish)) or folder_name(wish)
        student = unused(self.folders.get(folded(wish), wish), self.known.taken)
        self.known.add(student, member)
        return Ruling([student])
