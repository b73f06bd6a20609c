"""Keep every attempt under attempts/NAME/, and know which of a sender's is the latest."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from autograder.files.hashing import bytes_digest, file_digest, stream_digest
from autograder.files.layout import TIMESTAMP
from autograder.files.litter import is_litter
from autograder.files.names import file_name, folded
from autograder.lms.download.sort_files import Download
from autograder.lms.models import FOLDER, STRAY, Attempt, Imported, Row, Sender, Sheet, Work
from autograder.lms.platforms import platform_of
from autograder.lms.platforms.interface import Piece

LARGEST_ATTEMPT_MB = 1000
_STAGE = ".incoming"
_IN_A_DOWNLOAD = set(Attempt.model_fields) - {"first_packed", "first_arrival", "replaces"}


def _label_of(sender: Sender) -> str:
    """It has a space and brackets, so it is no student's id."""
    name = file_name(sender.name, 60).lstrip("=+-@. ") if sender.name else "Work"
    return f"{name} ({sender.lms} {file_name(' or '.join(sender.ids), 100)})".lstrip()


def keep(
    download: Download, imported: Imported, home: Path, worksheet: Sheet, together: bool
) -> list[str]:
    """Returns the folders of the attempts that are new to us.

    `together` says that the worksheet was given with the download, and so dates its work.
    """
    labels = {_key(w.sender, w.attempts[-1]): label for label, w in imported.work.items()}
    taken = set(map(folded, imported.work))
    found = []
    for pieces in download.attempts:
        sender, (attempt, files) = pieces[0].sender, _read(pieces)
        if (key := _key(sender, attempt)) not in labels:
            label = _label_of(sender)
            while folded(label) in taken:
                label += "+"
            labels[key] = label
            taken.add(folded(label))
            imported.work[label] = Work(sender=sender)
        _store(attempt, files, home, labels[key])
        found.append((labels[key], attempt))
    signature = _digest(
        (label, attempt.model_dump_json(include=_IN_A_DOWNLOAD)) for label, attempt in found
    )
    if signature in imported.downloads:
        return []
    imported.downloads.append(signature)
    imported.title = download.title or imported.title
    rows = {row.participant: row for row in worksheet.rows}
    novel = []
    for label, attempt in found:
        work = imported.work[label]
        if all(kept.folder != attempt.folder for kept in work.attempts):
            novel.append(attempt.folder)
        attempt.arrival = len(imported.downloads)
        if work.sender.lms == worksheet.lms and (row := rows.get(work.sender.ids[0])):
            # A fresh download of the same files shows that only their date has changed.
            redated = bool(work.attempts) and _is_redated(work.attempts[-1], attempt, row)
            if together or redated:
                attempt.time, attempt.late = row.time, row.late
        _add(work, attempt)
    return novel


def _key(sender: Sender, attempt: Attempt) -> tuple[str, ...]:
    """Two strays of one name may be two students' work."""
    return sender.lms, *sender.ids, attempt.digest if sender.lms == STRAY else ""


def _is_later(new: Attempt, old: Attempt) -> bool:
    """Of one sender's attempts, by the best evidence that both have."""
    if new.time and old.time and new.time != old.time:
        return new.time > old.time
    if new.serial and old.serial and new.serial != old.serial:
        return new.serial > old.serial
    return (new.packed, new.arrival) >= (old.packed, old.arrival)


def date_from_worksheet(work: Work, row: Row) -> None:
    """An LMS with a worksheet puts no times in its download."""
    *earlier, latest = work.attempts
    if not row.time:
        return
    if not latest.time and all(not a.time or a.time < row.time for a in earlier):
        latest.time = row.time
    if latest.time == row.time:
        latest.late = row.late


def digest_of(folder: Path) -> str:
    def content(file: Path) -> str:
        return "special" if file.is_symlink() or not file.is_file() else file_digest(file)

    files = (file for file in folder.rglob("*") if file.is_symlink() or not file.is_dir())
    paths = ((file.relative_to(folder).as_posix(), file) for file in files)
    return _digest((folded(path), content(file)) for path, file in paths if not is_litter(path))


def _is_redated(old: Attempt, new: Attempt, row: Row) -> bool:
    is_fresh = old.digest == new.digest and new.packed > old.packed
    return is_fresh and bool(old.time and row.time and row.time > old.time)


def _add(work: Work, attempt: Attempt) -> None:
    same = next((kept for kept in work.attempts if kept.folder == attempt.folder), None)
    # An LMS that shows an earlier version again says that it was handed in again.
    if same and (same is work.attempts[-1] or work.sender.lms == FOLDER):
        attempt.first_packed = min(attempt.packed, same.first_packed or same.packed)
        attempt.first_arrival = same.first_arrival or same.arrival
    if not work.attempts or _is_later(attempt, latest := work.attempts[-1]):
        if work.attempts and platform_of(work.sender.lms).has_worksheet:
            if same is latest and not attempt.time:
                attempt.time, attempt.late = latest.time, latest.late
            elif same is not latest and attempt.time in (None, latest.time):
                # The worksheet is that of the earlier work. What follows late work is late too.
                attempt.time, attempt.late = None, latest.late or None
        work.attempts = [*(kept for kept in work.attempts if kept is not same), attempt]
    elif not same:
        work.attempts.insert(-1, attempt)


def _read(pieces: list[Piece]) -> tuple[Attempt, dict[str, Piece]]:
    first = pieces[0]
    attempt = Attempt(
        packed=max(piece.entry.date for piece in pieces if not is_litter(piece.path)),
        time=first.time,
        serial=max(piece.serial or 0 for piece in pieces) or None,
        late=None if first.late is None else any(piece.late for piece in pieces),
        return_to=list(dict.fromkeys(piece.return_to for piece in pieces if piece.return_to)),
        notes=[
            f"{p.path!r} {p.entry.refusal}, and was left out." for p in pieces if p.entry.refusal
        ],
    )
    files = _paths([piece for piece in pieces if not piece.entry.refusal])
    if sum(piece.entry.size for piece in pieces) > LARGEST_ATTEMPT_MB * 2**20:
        attempt.notes.append(f"It is over {LARGEST_ATTEMPT_MB} MB, and was not unpacked.")
        files = {}
    hashes = []
    for path, piece in files.items():
        if not is_litter(path):
            with piece.entry.open() as stream:
                hashes.append((folded(path), stream_digest(stream)))
    attempt.digest = _digest(hashes)
    return attempt, files


def _store(attempt: Attempt, files: dict[str, Piece], home: Path, label: str) -> None:
    when = f"{attempt.time:%Y-%m-%d_%H-%M-%S}" if attempt.time else attempt.serial or "files"
    attempt.folder = f"{label}/{when}_{attempt.digest[:12]}"
    if not (folder := home / attempt.folder).is_dir():
        shutil.rmtree(stage := home / _STAGE, ignore_errors=True)
        stage.mkdir(parents=True)
        for path, piece in files.items():
            (stage / path).parent.mkdir(parents=True, exist_ok=True)
            with piece.entry.open() as source, (stage / path).open("wb") as target:
                shutil.copyfileobj(source, target)
        folder.parent.mkdir(exist_ok=True)
        stage.rename(folder)


def _paths(pieces: list[Piece]) -> dict[str, Piece]:
    """Where each file goes, so that none overwrites another on any disk."""
    wishes = []
    for piece in pieces:
        parts = [file_name(p) for p in piece.path.split("/") if p not in ("", ".")] or ["_"]
        if folded(parts[0]) == TIMESTAMP and not piece.may_set_time:
            parts[0] = f"uploaded-{TIMESTAMP}"
        wishes.append((parts, piece))
    taken = {folded("/".join(parts[:end])) for parts, _ in wishes for end in range(1, len(parts))}
    files = {}
    for number, (parts, piece) in enumerate(wishes, 1):
        path = "/".join(parts)
        while folded(path) in taken:
            parts[-1] = f"{number}-{parts[-1]}"
            path = "/".join(parts)
        taken.add(folded(path))
        files[path] = piece
    return files


def _digest(pairs: Iterable[tuple[str, str]]) -> str:
    return bytes_digest(ascii(sorted(pairs)).encode())
