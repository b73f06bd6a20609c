"""Keep one folder name for each student, from roster to roster and homework to homework."""

from collections import Counter
from collections.abc import Iterator

from autograder.files.names import folded, folder_name, unused
from autograder.files.people import spellings
from autograder.lms.models import COMMON_IDS, Row, Sheet
from autograder.lms.students.directory import Directory
from autograder.lms.students.identity import described, is_same_name, is_same_person
from autograder.store.register import Member, Register


def enrol(register: Register, sheet: Sheet, folders: dict[str, list[str]]) -> list[str]:
    """Give each row its student, and return what to say of any change in who is who.

    `folders` are those that submitted/ already has, each with the homeworks in it.
    """
    rows = [row for row in sheet.rows if row.person.ids or row.person.name]
    known = Directory(dict(register.members))
    _recognise(rows, known)
    free = {folded(folder): folder for folder in folders if folder not in register.members}
    taken = set(map(folded, register.members)) | set(free)
    wishes = Counter(folded(_wish(row.person)) for row in rows)
    for row in rows:
        if not row.student:
            wish = _wish(row.person)
            if wishes[folded(wish)] > 1:
                wish = folder_name(next(iter(row.person.aliases), wish))
            own = [free.pop(key) for key in map(folded, (wish, *row.person.aliases)) if key in free]
            row.student = own[0] if own else unused(wish, taken)
            taken.add(folded(row.student))
    said, left = [], set(register.enrolled) - {row.student for row in rows}
    for row in rows:
        for student, sentence, is_doubtful in _changes(row, known, left):
            said.append(sentence)
            for homework in folders.get(student, []) if is_doubtful else ():
                register.doubts.setdefault(homework, {})[student] = sentence
    # An id that has moved to another student must no longer lead to the first.
    current = {(kind, folded(value)) for row in rows for kind, value in row.person.ids.items()}
    for member in register.members.values():
        member.ids = {k: v for k, v in member.ids.items() if (k, folded(v)) not in current}
    for row in rows:
        earlier = register.members.get(row.student, Member())
        register.members[row.student] = Member(
            name=row.person.name or earlier.name, ids=earlier.ids | row.person.ids, listed=True
        )
    if rows:
        register.enrolled = [row.student for row in rows]
    register.test_accounts = sorted({*register.test_accounts, *sheet.test_accounts})
    return said


def _changes(row: Row, known: Directory, left: set[str]) -> Iterator[tuple[str, str, bool]]:
    """Whom it concerns, what has changed, and whether that leaves in doubt who did their work."""
    new, student = row.person, row.student
    if (old := known.members.get(student)) and old.listed:
        change = f"{student} was {described(old)}, and is now {described(new)}"
        if is_same_person(new, old) is None:
            yield student, f"{change}, who may be someone else.", True
        elif not is_same_name(new.name, old.name):
            yield student, f"{change}.", False
        elif new.ids and student not in _sharing_an_id(new, known):
            yield student, f"{change}: only the name joins them.", False
    elif not old:
        for other in sorted(_sharing_an_id(new, known)):
            yield other, f"{student} has an id that was {other}'s, and is someone else.", False
        for other in sorted(_namesakes(new, known) & left):
            yield other, f"{other} has left and {student} has come, with the same name.", True


def _sharing_an_id(person: Member, known: Directory) -> set[str]:
    return {student for kind, value in person.ids.items() for student in known.with_id(value, kind)}


def _namesakes(person: Member, known: Directory) -> set[str]:
    return {student for spelling in spellings(person.name) for student in known.with_name(spelling)}


def _recognise(rows: list[Row], known: Directory) -> None:
    """By the row's key, then by its other ids, then by name: each only where it is one to one."""

    def but_for_others(person: Member, found: set[str]) -> set[str]:
        return {s for s in found if is_same_person(person, known.members[s]) is not False}

    def by_key(person: Member) -> set[str]:
        keys = list(person.ids.items())[:1]
        return but_for_others(person, {s for k, v in keys for s in known.with_id(v, k, True)})

    def by_any_id(person: Member) -> set[str]:
        return but_for_others(person, _sharing_an_id(person, known))

    def by_name(person: Member) -> set[str]:
        found = _namesakes(person, known)
        return {s for s in found if not person.ids.keys() & known.members[s].ids.keys()}

    for find in (by_key, by_any_id, by_name):
        claimed = {row.student for row in rows}
        found = [(row, find(row.person) - claimed) for row in rows if not row.student]
        claims = Counter(student for _, students in found for student in students)
        for row, students in found:
            if len(students) == 1 and claims[student := students.pop()] == 1:
                row.student = student


def _wish(person: Member) -> str:
    ids = person.ids
    choices = (*map(ids.get, COMMON_IDS), *ids.values())
    return folder_name(next(filter(None, choices), person.name.lower()).partition("@")[0])
