"""The files by which nbgrader's exchange and Formgrader match feedback to a submission."""

from pathlib import Path

from autograder.files.layout import EXCHANGE_SECRET, TIMESTAMP


def read_stamp(folder: Path) -> dict[str, str]:
    stamp = {}
    for file in (folder / TIMESTAMP, folder / EXCHANGE_SECRET):
        if file.is_file() and not file.is_symlink():
            with file.open(encoding="utf-8-sig", errors="replace") as stream:
                if text := stream.read(200).strip():
                    stamp[file.name] = text
    return stamp
