"""Blackboard. Files are named TITLE_USERNAME_attempt_TIME_FILE, and each attempt has a receipt."""

import os
import re
from collections import Counter
from dataclasses import replace
from datetime import datetime

from autograder.files.errors import CannotRun
from autograder.files.names import folded
from autograder.lms.archives import Entry
from autograder.lms.csv_tables import Table
from autograder.lms.models import Sender, Sheet
from autograder.lms.platforms.interface import Column, Piece, Platform, Sorted
from autograder.lms.students.directory import Directory
from autograder.lms.students.match_sender import Owners
from autograder.store.homework import Homework
from autograder.store.register import Member

PATTERN = re.compile(r"([^/]+?_[^/]+?)_[^\W\d_]+_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))", re.DOTALL)
_TEST_LOGIN = "_previewuser"
_LONGEST_RECEIPT = 2**20
# Each file has two indented lines, in any language: its own name, and its name in the download.
_LISTED_FILE = re.compile(r"^[ \t]+[^:\n]+: (.+)\n[ \t]+[^:\n]+: (.+)$", re.MULTILINE)
COMMENT, RECEIPT = "comment.txt", "receipt.txt"
_TYPED = {
    "typed-text.txt": re.compile(r"\nSubmission Field:\n(?!There is no student submission|\n)"),
    COMMENT: re.compile(r"\nComments:\n(?!There are no student comments|\n)"),
}


class BlackboardOwners(Owners):
    def is_test_account(self, sender: Sender) -> bool:
        return sender.ids[0].endswith(_TEST_LOGIN)


class Blackboard(Platform):
    name = "blackboard"
    file_pattern = PATTERN
    column_pattern = (
        r"(?P<title>.+?)"
        r"(?: \[[^\[\]:]*:\D*(?P<points>\d[\d.,]*)? ?(?P<shown>[^\[\]]*)\])? ?\|(?P<id>\d+)"
    )
    added_files = (COMMENT, RECEIPT)
    owners = BlackboardOwners
    key_ids = ("login",)
    has_local_decimals = True

    def header_signs(self, header: list[str]) -> int:
        return bool(self.columns(Sheet(header=header)))

    def recognise_roster(self, table: Table, places: dict[str, int]) -> dict[str, int] | None:
        if "login" not in places:  # In another language, the order is still the same.
            places.update(last=0, first=1, login=2)
        return super().recognise_roster(table, places)

    def is_test_student(self, person: Member, is_last_row: bool) -> bool:
        return person.ids.get("login", "").endswith(_TEST_LOGIN)

    def is_sure_sign(self, file: str) -> bool:
        """A receipt. Beside one, every other name may be mangled."""
        return bool((match := PATTERN.fullmatch(file)) and not match[3])

    def sort_files(self, entries: list[Entry], homework: Homework, known: Directory) -> Sorted:
        receipts = {entry.path: _text(entry) for entry in entries if self.is_sure_sign(entry.path)}
        return _sorted(_under_proper_names(entries, receipts), receipts, known)

    def present_grade(self, cell: str) -> str:
        # "Needs Grading" and "In Progress", in any language, may be followed by a grade.
        if status := re.fullmatch(r"\D+ \D+?(?:\((.+)\))?", cell[:99]):
            return status[1] or ""
        return super().present_grade(cell)

    def upload_places(self, sheet: Sheet, column: Column) -> list[int]:
        kinds = ("last", "first", "login")
        return [*(sheet.places[kind] for kind in kinds if kind in sheet.places), column.place]


def _sorted(entries: list[Entry], receipts: dict[str, str], known: Directory) -> Sorted:
    fitting = [(entry, match) for entry in entries if (match := PATTERN.fullmatch(entry.path))]
    people = {}
    for entry, match in fitting:
        found = re.match(r".*?: *(.*) \((.+)\)$", receipts.get(entry.path, ""), re.MULTILINE)
        if found and match[1].endswith(f"_{found[2]}"):
            people[match[1]] = found[1], found[2]
    title = _title({match[1] for _, match in fitting}, people, known)
    with_files = {match.group(1, 2) for _, match in fitting if match[3]}
    found_pieces = []
    for entry, match in fitting:
        # A receipt is part of the work only where the student typed into it, or sent nothing else.
        typed = (file for file, sign in _TYPED.items() if sign.search(receipts[entry.path]))
        if path := match[3] or next(typed, RECEIPT * (match.group(1, 2) not in with_files)):
            name, login = people.get(match[1], ("", match[1][len(title) + 1 :]))
            try:
                time = datetime.strptime(match[2], "%Y-%m-%d-%H-%M-%S")
            except ValueError:
                raise CannotRun(f"The time in {entry.path!r} cannot be read.") from None
            sender = Sender(lms="blackboard", ids=[login], name=name)
            found_pieces.append(Piece(sender, entry, path, time=time))
    return Sorted(found_pieces, [e for e in entries if not PATTERN.fullmatch(e.path)], title)


def _text(receipt: Entry) -> str:
    lines = receipt.start(_LONGEST_RECEIPT).decode(errors="replace").splitlines()
    return "\n".join(map(str.rstrip, lines))


def _under_proper_names(entries: list[Entry], receipts: dict[str, str]) -> list[Entry]:
    """A mangled name is mended from the one receipt that lists it."""
    starts = {path.removesuffix(".txt") for path in receipts}
    listed = [
        (folded(stored), f"{path.removesuffix('.txt')}_{original}")
        for path, text in receipts.items()
        for original, stored in _LISTED_FILE.findall(text)
    ]
    # A student's comment stands in the receipt too, and must not claim another's file.
    claims = Counter(stored for stored, _ in listed)
    proper = {stored: path for stored, path in listed if claims[stored] == 1}

    def mended(entry: Entry) -> Entry:
        match = PATTERN.fullmatch(entry.path)
        if match and entry.path[: match.end(2)] in starts:
            return entry
        return replace(entry, path=proper.get(folded(entry.path), entry.path))

    return list(map(mended, entries))


def _title(starts: set[str], people: dict[str, tuple[str, str]], known: Directory) -> str:
    """A name starts TITLE_USERNAME, and either may hold underscores. The receipts tell."""
    titles = {start.removesuffix(f"_{login}") for start, (_, login) in people.items()}
    if not titles:
        shared = os.path.commonprefix(list(starts))  # noqa: RUF071 (these are no paths)
        ends = [place for place, letter in enumerate(shared) if letter == "_"]
        fits = [(sum(bool(known.with_id(s[end + 1 :])) for s in starts), end) for end in ends]
        titles = {shared[: max(fits)[1]]} if fits else set()
    if len(titles) != 1 or not all(start.startswith(f"{min(titles)}_") for start in starts):
        raise CannotRun("This download mixes several Blackboard assignments. Give one at a time.")
    return titles.pop()


PLATFORM = Blackboard()
