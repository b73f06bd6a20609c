"""Whether a row of a new roster is the person whom an earlier roster listed under the same id."""

from autograder.files.names import folded
from autograder.files.people import spellings, words
from autograder.lms.students.directory import series_of
from autograder.store.register import Member

# A login or an address is often handed on to a newcomer. A student number seldom is.
_LASTING = {"id", "number"}


def is_same_person(new: Member, old: Member) -> bool | None:
    """Of two who share an id. None where only a person can tell."""
    if lms_ids := [kind for kind in new.ids.keys() & old.ids.keys() if series_of(kind)]:
        return all(new.ids[kind] == old.ids[kind] for kind in lms_ids)
    new_ids, old_ids = _ids(new), _ids(old)
    agreeing = {kind for kind, value in new_ids.items() if value in old_ids.values()}
    clashing = {k for k in new_ids.keys() & old_ids.keys() if old_ids[k] not in new_ids.values()}
    clashing -= agreeing
    if not old.listed or is_same_name(new.name, old.name):
        return None if clashing & _LASTING and not agreeing & _LASTING else True
    if agreeing & _LASTING:
        return _given_name(new.name) == _given_name(old.name) or None
    return False if clashing else None


def is_same_name(one: str, other: str) -> bool:
    """In either order, with or without middle names. A name that is not known fits any."""
    fewer, more = sorted((set(words(one)), set(words(other))), key=len)
    return fewer <= more or bool(spellings(one) & spellings(other))


def described(person: Member) -> str:
    return f"{person.name} ({', '.join(person.aliases)})".strip()


def _ids(person: Member) -> dict[str, str]:
    return {k: folded(value).lstrip("0") for k, value in person.ids.items() if not series_of(k)}


def _given_name(name: str) -> list[str]:
    return words(name.rpartition(",")[2])[:1]
