"""Time a plain nbgrader course: against nbgrader, and each command on a small and a large class."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks.choices import Choices
from benchmarks.plain_class import NAME, hand_in, write_course
from benchmarks.timing import Folder, Timing, show

_SCORES = """
    SELECT student_id, base_cell.name, auto_score FROM grade
    JOIN base_cell ON cell_id = base_cell.id
    JOIN submitted_notebook AS notebook ON grade.notebook_id = notebook.id
    JOIN submitted_assignment AS work ON notebook.assignment_id = work.id
"""


def against_nbgrader(scratch: Path, choices: Choices) -> None:
    """It fails if the two tools' scores differ in any cell."""
    size, theirs = choices.size, min(max(choices.theirs or choices.size, 2), choices.size)
    seconds, expected = _with_nbgrader(scratch, theirs)
    show(f"nbgrader, {theirs}", f"{seconds:.1f} s")
    if theirs < size:
        first, _ = _with_nbgrader(scratch, 1)
        seconds = first + (seconds - first) * (size - 1) / (theirs - 1)
        show(f"nbgrader, {size}, scaled up from 1 and {theirs}", f"{seconds:.1f} s")
    runs = []
    for number in range(3):
        ours = _class_of(scratch, size, f"ours-{number}")
        runs.append(run := ours.course("grade", NAME))
        show(f"course grade, {size}", run, f"{run.own_cpu / run.cpu:.0%} in the command")
        if differing := expected - _scores(ours):
            raise SystemExit(f"The scores differ: {sorted(differing)[:5]}")
    wrong = sum(score == 0 for _, _, score in expected) / len(expected)
    print(f"All {len(expected)} scores are identical; {wrong:.0%} of the answers are wrong.")
    show("Ratio, by the median", f"{seconds / median(run.seconds for run in runs):.1f}")


def each_command(scratch: Path, choices: Choices) -> None:
    small, large = (_commands(scratch, size) for size in (choices.small, choices.large))
    show("The plain course", f"{choices.small} students", f"{choices.large} students")
    for title in small:
        show(title, small[title], large[title])
    show("The command's own share of grade's CPU", *map(_own_share, (small, large)))


def _commands(scratch: Path, size: int) -> dict[str, Timing]:
    folder = _class_of(scratch, size, f"class-{size}")
    runs = {
        "grade": folder.course(
            "grade", NAME, "--roster", _roster(folder, size + 1), watch_memory=True
        )
    }
    runs["grade, with nothing new"] = folder.course("grade", NAME)
    hand_in(folder.root, range(size, size + 1))
    runs["grade, with one late submission"] = folder.course("grade", NAME)
    runs["export"] = folder.course("export", NAME, "--to", "canvas")
    return runs | {command: folder.course(command) for command in ("status", "grades")}


def _roster(folder: Folder, size: int) -> Path:
    """As Canvas exports its gradebook."""
    lines = [f"Student,ID,SIS Login ID,Section,{NAME} (1)", "Points Possible,,,,8"]
    lines += [f"Sample {n},{1000 + n},sample-{n:04},A," for n in range(size)]
    (file := folder.root / "roster.csv").write_text("\n".join(lines))
    return file


def _own_share(runs: dict[str, Timing]) -> str:
    return f"{runs['grade'].own_cpu / runs['grade'].cpu:.0%}"


def _with_nbgrader(scratch: Path, size: int) -> tuple[float, set[tuple[str, str, float]]]:
    folder = _class_of(scratch, size, f"nbgrader-{size}")
    steps = [folder.time("nbgrader", step, NAME) for step in ("autograde", "generate_feedback")]
    return sum(step.seconds for step in steps), _scores(folder)


def _class_of(scratch: Path, size: int, name: str) -> Folder:
    if not (released := scratch / "released").exists():
        write_course(released)
        Folder(released).course("release", NAME)  # It also fills Python's and matplotlib's caches.
    hand_in(root := shutil.copytree(released, scratch / name), range(size))
    return Folder(root)


def _scores(folder: Folder) -> set[tuple[str, str, float]]:
    with closing(sqlite3.connect(folder.root / "gradebook.db")) as database:
        return set(database.execute(_SCORES))
