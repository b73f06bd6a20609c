"""Brightspace. An attempt is a folder named USER-ASSIGNMENT - NAME - TIME."""

import re

from autograder.files.people import squeezed
from autograder.lms.csv_tables import Table
from autograder.lms.models import Imported, Sheet, Work
from autograder.lms.platforms.interface import Address, Column, Platform
from autograder.lms.students.match_sender import Owners, Ruling
from autograder.store.register import Member


class BrightspaceOwners(Owners):
    def best_match(self, work: Work) -> Ruling:
        """Some sites put the student's number before the name."""
        if not (parts := re.fullmatch(r"(\S*\d\S*)(?: - (.+))?", work.sender.name)):
            return self.by_name(work, work.sender.name)
        number, name = parts.groups(parts[1])
        if found := self.on_a_roster(self.known.with_id(number)):
            return self.only(found)
        if not self.enrolled:
            return self.admit(Member(name=name, ids={"number": number}), name.lower())
        ruling = self.by_name(work, name)
        if any("number" in self.known.members[student].ids for student in ruling.owners):
            return Ruling(doubt=f"Nobody on the roster is {number}.", suspects=set(ruling.owners))
        return ruling


class Brightspace(Platform):
    name = "brightspace"
    file_pattern = re.compile(
        r"(?P<return_to>(?P<id>\d+)-\d+ - (?P<name>[^/]*?) ?- "
        r"(?P<time>(?:(?!- )[^/])*\d{4}(?:(?! - )[^/]){4,16})(?:/| - ))(?P<path>.+)",
        re.DOTALL,
    )
    column_pattern = (
        r"(?P<title>.+) Points Grade(?: <[^<>]*?(?:Max ?Points: ?(?P<points>[\d.,]+).*)?>)?"
    )
    owners = BrightspaceOwners
    key_ids = ("number", "login")
    may_omit_points = True
    has_local_decimals = True
    zip_note = ""

    def recognise_roster(self, table: Table, places: dict[str, int]) -> dict[str, int] | None:
        signs = {"orgdefinedid", "endoflineindicator"} & set(map(squeezed, table.header))
        return places if signs else None

    def finish_upload(self, rows: list[list[str]], sheet: Sheet, column: Column) -> list[list[str]]:
        # It finds the column by its title alone.
        header = [*rows[0][:-1], f"{column.title} Points Grade", "End-of-Line Indicator"]
        return [header, *([*row, "#"] for row in rows[1:])]

    def addresses(self, sheet: Sheet, imported: Imported) -> dict[str, Address]:
        return {
            student: Address(name, frozenset(work.owners))
            for work in imported.owned_work(self.name)
            for name in work.attempts[-1].return_to[:1]
            for student in work.owners
        }


PLATFORM = Brightspace()
