"""Work that came through no LMS: a folder, a notebook or a zip for each student."""

import re
from dataclasses import replace
from datetime import datetime, tzinfo
from pathlib import PurePosixPath

from autograder.files.layout import TIMESTAMP
from autograder.files.names import folded
from autograder.lms.archives import Entry
from autograder.lms.models import FOLDER, STRAY, Sender, Work
from autograder.lms.platforms.interface import Piece, Platform, Sorted
from autograder.lms.students.directory import Directory
from autograder.lms.students.match_sender import Owners, Ruling
from autograder.store.homework import Homework
from autograder.store.times import read_timestamp


class FolderOwners(Owners):
    def of(self, work: Work) -> Ruling:
        if work.sender.lms == STRAY:
            notes = work.attempts[-1].notes
            return Ruling(doubt=" ".join(["Its name does not say whose it is.", *notes]))
        return super().of(work)

    def suspects(self, work: Work, ruling: Ruling) -> set[str]:
        """Failing others, anyone whose id or name is part of the work's own name."""
        text = work.sender.ids[0]
        words = list(re.finditer(r"[^\W_]+", text))[:12]
        runs = (text[a.start() : b.end()] for n, a in enumerate(words) for b in words[n:])
        return ruling.suspects or {
            s for run in runs if len(run) > 2 for s in self.known.called(run)
        }

    def with_login(self, login: str) -> set[str]:
        """A folder keeps its name when its student leaves, and a newcomer may get that login."""
        found = super().with_login(login)
        is_handed_on = login not in self.enrolled and found & self.enrolled
        return {login} if login in self.known.members and not is_handed_on else found

    def without_login(self, work: Work) -> Ruling:
        return self.by_name(work, work.sender.ids[0])


class Folder(Platform):
    name = FOLDER
    owners = FolderOwners

    def sort_files(self, entries: list[Entry], homework: Homework, known: Directory) -> Sorted:
        """STUDENT/NAME/…, STUDENT/…, STUDENT.ipynb or STUDENT.zip; and the files that are none."""
        name, homeworks = homework.name, homework.course.homework_names()
        entries = _unwrapped(entries, homeworks, known)
        split = [(entry, entry.path.split("/")) for entry in entries if entry.path[0] not in "./"]
        times = {
            top: read_stamp(entry.start(200), homework.settings.zone)
            for entry, (top, *below) in split
            if below == [name, TIMESTAMP]
        }
        senders = {top for _, (top, *below) in split if below}
        senders |= {_stem(top) for _, (top, *below) in split if not below and _is_work(top)}
        by_folded_name = {folded(sender): sender for sender in senders}
        pieces, rest = [], [entry for entry in entries if entry.path[0] in "./" and entry.refusal]
        for entry, (top, *below) in split:
            is_laid_out = len(below) > 1 and below[0] == name
            if not below:
                stem = _stem(top)
                if folded(stem) not in by_folded_name and not known.called(stem):
                    rest.append(entry)
                    continue
                top, below = (
                    stem if stem in senders else by_folded_name.get(folded(stem), stem),
                    [top],
                )
            elif (
                len(below) > 1
                and below[0] in homeworks
                and name not in (below[0], _stem(below[-1]))
            ):
                continue  # It is taken in with that other homework.
            sender, path = Sender(lms=FOLDER, ids=[top]), "/".join(below[is_laid_out:])
            pieces.append(Piece(sender, entry, path, times.get(top), may_set_time=is_laid_out))
        # Of two files with one name, that in the homework's own folder keeps it.
        return Sorted(sorted(pieces, key=lambda piece: not piece.may_set_time), rest)


def _stem(file: str) -> str:
    return PurePosixPath(file).stem


def _is_work(file: str) -> bool:
    return file.lower().endswith((".ipynb", ".zip"))


def _unwrapped(entries: list[Entry], homeworks: list[str], known: Directory) -> list[Entry]:
    """A lone folder is a student's, unless what it holds looks like a class."""
    paths = [entry.path.split("/") for entry in entries]
    tops = {parts[0] for parts in paths}
    if len(tops) != 1 or min(map(len, paths)) < 2 or known.called(top := tops.pop()):
        return entries
    children = {parts[1] for parts in paths if _is_work(parts[-1])}
    is_own = any(child.removesuffix(".ipynb") in homeworks for child in children)
    if top in ("submitted", *homeworks) or (len(children) > 1 and not is_own):
        return [replace(entry, path=entry.path.partition("/")[2]) for entry in entries]
    return entries


def read_stamp(content: bytes, zone: tzinfo | None) -> datetime | None:
    """Only to put two attempts in order. Grading reads the file itself, and says what is amiss."""
    try:
        return read_timestamp(content.decode("utf-8-sig"), zone)
    except ValueError:
        return None


PLATFORM = Folder()
