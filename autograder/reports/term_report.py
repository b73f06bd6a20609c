"""The term's sheet and page, and a page for each student that holds nothing of anyone else's."""

import statistics
from collections import Counter
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from autograder.files.sheets import as_text, csv_text
from autograder.files.text import number
from autograder.files.writing import replace_folder, write_whole
from autograder.marks.term.standing import Standing, Term
from autograder.reports.class_report import script_hash
from autograder.reports.rendering import render
from autograder.reports.revision import lessons_to_revisit, repeated_mistakes


def write_term(folder: Path, title: str, term: Term) -> bool:
    """Returns whether the sheet has changed."""
    sheet, file = _sheet(term).encode(), folder / "grades.csv"
    has_changed = not file.is_file() or file.read_bytes() != sheet
    pages = {f"{one.student}.html": _own_page(title, term, one) for one in term.standings}
    replace_folder(folder / "students", pages)
    write_whole(file, sheet)
    write_whole(folder / "index.html", _page(title, term))
    return has_changed


def _sheet(term: Term) -> str:
    def row(standing: Standing) -> list[str]:
        total, names = standing.total, term.weighting.points
        scores = (standing.score(name, term.weighting) for name in names)
        spent = total.slip_days if total else {}
        notes = [f"{name} awaits {what}." for name, what in standing.awaited.items()]
        for name, entry in standing.entries.items():
            notes += [f"{name} is {entry.status}."] * (entry.status in ("missing", "excused"))
            notes += [f"{entry.made_up_by} stands for {name}."] * bool(entry.made_up_by)
        notes += [f"Slip days on {name}: {days}." for name, days in spent.items()]
        return [
            *map(as_text, (standing.student, standing.name, standing.status)),
            number(round(total.percent, 2)) if total else "",
            *("" if score is None else number(score) for score in scores),
            as_text(" ".join(sorted(total.dropped))) if total else "",
            str(sum(spent.values())),
            as_text(" ".join(notes)),
        ]

    homework = map(as_text, term.weighting.points)
    header = ["student", "name", "status", "total", *homework, "dropped", "slip_days", "notes"]
    return csv_text([header, *map(row, term.standings)])


def _page(title: str, term: Term) -> str:
    totals = [one.total.percent for one in term.standings if one.total and not one.has_left]
    return render(
        "term/index.html",
        title=title,
        term=term,
        statuses=Counter(standing.status for standing in term.standings),
        median=statistics.median(totals) if totals else None,
        link=lambda student: f"students/{quote(student)}.html",
        script=Markup(render("report/sorting.js")),
        script_hash=script_hash(),
    )


def _own_page(title: str, term: Term, standing: Standing) -> str:
    return render(
        "term/student.html",
        title=title,
        term=term,
        standing=standing,
        repeated=repeated_mistakes(term, standing),
        lessons=lessons_to_revisit(term, standing),
    )
