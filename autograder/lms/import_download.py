"""Take in a download and a roster. Bad input is refused before anything that counts is changed."""

from collections import Counter, defaultdict
from pathlib import Path

from autograder.files.errors import CannotRun
from autograder.files.hashing import digest
from autograder.files.text import some
from autograder.files.writing import write_changed
from autograder.lms import models
from autograder.lms.archives import entries_of
from autograder.lms.assign import owners_csv
from autograder.lms.assign.assign_work import Assigner
from autograder.lms.assign.submitted_folder import place
from autograder.lms.csv_tables import Table, read_table
from autograder.lms.download.keep_attempts import keep
from autograder.lms.download.sort_files import Download, sort_out
from autograder.lms.download.wrong_homework import require_this_homework
from autograder.lms.models import BLIND, FOLDER, Imported, Placed, Sheet
from autograder.lms.platforms import platform_of
from autograder.lms.rosters import load_worksheet, read_sheet, save_sheet, understood
from autograder.lms.students.directory import Directory
from autograder.lms.students.enrol import enrol
from autograder.store.course import Course
from autograder.store.decisions import Decisions
from autograder.store.homework import Homework
from autograder.store.register import Register, read_register, write_register

_MOST_CHANGES = 8


def take_in(homework: Homework, submissions: Path | None, roster: Path | None) -> list[str]:
    """Returns sentences for the instructor. The caller holds the course's lock."""
    register, imported = read_register(homework.course), models.load(homework, Imported)
    worksheet, folders = load_worksheet(homework), _folders(homework.course)
    said: list[str] = []
    sheet, chosen, novel = None, {}, []
    is_whole_class = not homework.settings.students
    if table := roster and read_table(roster, understood):
        if owners_csv.are_choices(table):
            chosen = owners_csv.read_choices(homework, table, imported)
        else:
            sheet = _read_roster(table, register, worksheet, folders, said, is_whole_class)
    if sheet and platform_of(sheet.lms).has_worksheet:
        _seat(sheet, worksheet, imported, register)
        worksheet = sheet
    senders = [work.sender for work in imported.work.values()]
    check_senders = platform_of(worksheet.lms).check_senders
    if submissions and not _is_in_place(homework, submissions):
        with entries_of(submissions, homework.settings.zone) as entries:
            download = sort_out(entries, homework, Directory(register.members))
            _check(homework, download, submissions)
            senders += [pieces[0].sender for pieces in download.attempts]
            check_senders(worksheet, senders)
            _hide_from_git(homework)
            novel = keep(download, imported, homework.attempts, worksheet, worksheet is sheet)
        said += _describe(download, submissions)
    else:
        check_senders(worksheet, senders)

    decisions = _decisions(homework, imported)
    owners_csv.store(decisions, chosen)
    assigner = Assigner(homework, imported, decisions)
    before = {label: (work.chosen, work.owners) for label, work in imported.work.items()}
    assigner.assign(register, worksheet, list(folders))
    moved = [label for label, w in imported.work.items() if before[label] != (w.chosen, w.owners)]
    wanted, has_input = assigner.wanted, bool(submissions or roster)
    moves = _moves(homework, imported, wanted, restore=has_input)
    _require_kept(homework, moves, wanted)
    _hide_from_git(homework)
    if moves:
        # Until the last write below, grading refuses: it could pair new work with an old time.
        midway = {"unfinished": True, "resumable": not has_input and _can_resume(imported)}
        models.save(homework, imported.model_copy(update=midway))
    write_register(homework.course, register)
    if sheet and sheet.lms:
        save_sheet(homework, sheet)
    if has_input:
        said += _sum_up(imported, assigner, novel)
    said += _place_all(homework, imported, wanted, has_input, moves)
    owners_csv.write_choices(
        homework.attempts / owners_csv.FILE, imported, assigner.open_cases, moved
    )
    imported.placed, imported.unfinished, imported.resumable = wanted, False, False
    imported.basis = _basis(homework, register, imported, decisions)
    models.save(homework, imported)
    return said


def follow_decisions(homework: Homework) -> list[str]:
    """Work out again whose work counts, if a decision or the class has changed since."""
    imported = models.load(homework, Imported)
    if not imported.work or not _can_resume(imported):
        return []
    basis = _basis(homework, read_register(homework.course), imported, Decisions(homework))
    is_current = imported.basis == basis and not imported.unfinished
    return [] if is_current else take_in(homework, None, None)


def _can_resume(imported: Imported) -> bool:
    return imported.resumable or not imported.unfinished


def _basis(homework: Homework, register: Register, imported: Imported, decisions: Decisions) -> str:
    settled = [decisions.choice(s, d) for s, doubts in imported.doubts.items() for d in doubts]
    owners = [owners_csv.chosen_owners(decisions, label) for label in imported.work]
    earlier = [decisions.choice(s, doubt) for s, doubt in imported.other_attempts.items()]
    return digest(register.model_dump_json(), settled, owners, earlier, str(homework.settings.zone))


def _decisions(homework: Homework, imported: Imported) -> Decisions:
    decisions = Decisions(homework)
    if imported.format == 1:  # It was the home of the choices made in owners.csv.
        works = imported.work.items()
        chosen = {label: work.chosen for label, work in works if work.chosen is not None}
        undecided = (
            label for label in chosen if owners_csv.chosen_owners(decisions, label) is None
        )
        owners_csv.store(decisions, {label: chosen[label] for label in undecided})
        imported.format = 2
    return decisions


def _folders(course: Course) -> dict[str, list[str]]:
    """Each student's folder in submitted/, with the homeworks in it."""
    folders = defaultdict(list)
    for homework in Homework.all_in(course):
        for student in homework.students_who_submitted():
            folders[student].append(homework.name)
    return dict(sorted(folders.items()))


def _read_roster(
    table: Table,
    register: Register,
    earlier: Sheet,
    folders: dict[str, list[str]],
    said: list[str],
    is_whole_class: bool,
) -> Sheet:
    sheet, before = read_sheet(table), set(register.enrolled)
    # On a worksheet without addresses, only their numbers tell namesakes apart.
    seated = {row.participant: row.student for row in earlier.rows}
    for row in sheet.rows:
        if not row.person.ids and seated.get(row.participant) in register.members:
            row.student = seated[row.participant]
    changes = enrol(register, sheet, folders)
    if not is_whole_class:  # A make-up's roster may list only those who sit it.
        register.enrolled = sorted(before.union(register.enrolled))
    count = len(sheet.rows)
    kind = f"{platform_of(sheet.lms).title} roster" if sheet.lms else "Roster"
    said.append(f"{kind}: {count} student{'s' * (count != 1)}.")
    said += changes[:_MOST_CHANGES]
    if more := len(changes[_MOST_CHANGES:]):
        said.append(f"The roster has {more} more such changes.")
    if left := before - set(register.enrolled):
        said.append(f"No longer on the roster: {some(sorted(left))}.")
    return sheet


def _seat(sheet: Sheet, earlier: Sheet, imported: Imported, register: Register) -> None:
    """Work that was marked blind keeps its folder, and so its marks, once the names are shown."""
    before = {row.participant: row.student for row in earlier.rows}
    imported.participants = {}
    for row in sheet.rows:
        member = register.members.get(row.student, row.person)
        blind = f"{BLIND}{row.participant}"
        if not row.student:
            row.student = before.get(row.participant, blind)
            member = register.members.get(row.student, member)
        elif before.get(row.participant) == blind:
            member = member.model_copy(update={"ids": member.ids | {"folder": row.student}})
            row.student = blind
        imported.participants[row.student] = member


def _is_in_place(homework: Homework, submissions: Path) -> bool:
    course, given = homework.course, submissions.resolve()
    submitted = course.root / course.directories.submitted_directory
    if given == submitted.resolve():
        return True
    if given.is_dir() and (
        course.root.is_relative_to(given) or given.is_relative_to(homework.attempts.parent)
    ):
        raise CannotRun(f"{submissions} is the course's own folder. Name the download itself.")
    return False


def _check(homework: Homework, download: Download, given: Path) -> None:
    if not download.attempts:
        raise CannotRun(
            f"{given.name} holds no work for {homework.name}. Give an LMS's download, "
            "or a folder with a folder or a notebook for each student."
        )
    notebooks = {file.stem for file in homework.path("source").glob("*.ipynb")}
    is_plain = download.platform.name == FOLDER
    if is_plain and any(p[0].sender.ids[0] in notebooks for p in download.attempts):
        raise CannotRun(
            f"{given.name} holds work that is named after the homework, not after a student. "
            "Put each student's work in a folder named by their id."
        )
    require_this_homework(homework, download)


def _require_kept(homework: Homework, moves: list[str], wanted: dict[str, Placed]) -> None:
    for student in moves:
        placed = wanted.get(student)
        if placed and not (kept := homework.attempts / placed.attempt.folder).is_dir():
            shown = homework.course.shown(kept)
            raise CannotRun(f"{shown} is gone. Give the download that held it again.")


def _moves(
    homework: Homework, imported: Imported, wanted: dict[str, Placed], restore: bool
) -> list[str]:
    """The students whose folders are to change. With `restore`, also those whose folder is gone."""

    def content(placed: Placed | None) -> str:
        return placed.attempt.digest if placed else ""

    return [
        student
        for student in wanted.keys() | imported.placed.keys()
        if content(wanted.get(student)) != content(imported.placed.get(student))
        or (restore and not homework.path("submitted", student).is_dir())
    ]


def _hide_from_git(homework: Homework) -> None:
    """A course that `course init` did not make has no line for this folder in its .gitignore."""
    write_changed(homework.attempts.parent / ".gitignore", "*\n")


def _describe(download: Download, given: Path) -> list[str]:
    platform = download.platform
    kind = "a plain folder" if platform.name == FOLDER else f"a {platform.title} download"
    said = [f"Read {given.name} as {kind}."]
    if download.left_out:
        said.append(f"Left out, as nobody's work: {some(download.left_out)}.")
    return said


def _sum_up(imported: Imported, assigner: Assigner, novel: list[str]) -> list[str]:
    said, new, wanted = [], set(novel), assigner.wanted
    passed_over = {
        student
        for work in imported.work.values()
        if any(attempt.folder in new for attempt in work.attempts)
        for student in work.owners
        if student in wanted and wanted[student].attempt.folder not in new
    }
    if passed_over:
        said.append(
            "Older than the work already here, or not known to be newer, so kept but not graded: "
            f"{some(sorted(passed_over))}."
        )
    if assigner.has_test_work:
        said.append("The work of the LMS's test student is left out.")
    if imported.unowned:
        said.append(f"No owner yet: {some(imported.unowned)}.")
    return said


def _place_all(
    homework: Homework,
    imported: Imported,
    wanted: dict[str, Placed],
    has_input: bool,
    moves: list[str],
) -> list[str]:
    said, counts = [], Counter[str]()
    for student in sorted(wanted.keys() | imported.placed.keys() if has_input else moves):
        had = imported.placed.get(student)
        outcome, kept = place(homework, student, had, wanted.get(student))
        counts[outcome] += 1
        if outcome == "withdrawn":
            said.append(f"The work in {student}'s folder is no longer theirs, and was taken out.")
        if kept:
            shown = homework.course.shown(kept)
            said.append(f"What was put in {student}'s folder by hand is now in {shown}.")
    if imported.work and has_input:
        tally = ", ".join(f"{counts[word]} {word}" for word in ("new", "replaced", "unchanged"))
        said.insert(0, f"Submissions: {tally}.")
    return said
