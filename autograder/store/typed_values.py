"""Times, zones and shares as an instructor types them. What could mean two things is refused."""

import re
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from autograder.store.times import EXAMPLE, place_named, read_time

_SPAN = re.compile(r"\+?\s*(\d{1,4}(?:[.,]\d+)?)\s*(day|hour|week)s?", re.IGNORECASE)
_PERCENTAGE = re.compile(r"(\d+(?:[.,]\d+)?)\s*%")


def as_time(value: Any) -> datetime:
    """A day with no time means its last minute."""
    if isinstance(value, dict):
        raise ValueError('Put a name that holds a dot in quotes, as in "sample.one" = …')
    if isinstance(value, str):
        value = read_time(value)
    if not isinstance(value, date):
        raise ValueError(f"This is no date. {EXAMPLE}")
    if not 1990 <= value.year <= 2200:
        raise ValueError(f"The year {value.year} cannot be meant. {EXAMPLE}")
    return value if isinstance(value, datetime) else datetime.combine(value, time(23, 59))


def as_extension(value: Any) -> datetime | timedelta:
    if _SPAN.fullmatch(str(value).strip()):
        return as_span(value)
    if isinstance(value, int | float):
        raise ValueError(f'Give the unit, as in "{value} days", or the new due date')
    return as_time(value)


def as_span(value: Any) -> timedelta:
    if span := _SPAN.fullmatch(str(value).strip()):
        return timedelta(**{f"{span[2].lower()}s": float(span[1].replace(",", "."))})
    raise ValueError('Give a span, such as "2 days" or "12 hours"')


def as_weight(value: Any) -> float:
    """Only the ratios count, so "60%" is 60."""
    if isinstance(value, str) and (found := _PERCENTAGE.fullmatch(value.strip())):
        value = float(found[1].replace(",", "."))
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 10**6:
        raise ValueError('Give a number from 0 up, such as 2 or "60%"')
    return value


def in_one_unit(weights: Any) -> Any:
    """Beside "30%", 0.7 may mean 70% or 0.7%. Only numbers that add up to 100 show their unit."""
    weights = with_numbers(weights)
    try:
        given = {key: number for key, value in weights.items() if (number := as_weight(value))}
    except (ValueError, AttributeError):
        return weights  # The fault of one weight is told with its key.
    plain = [key for key in given if not isinstance(weights[key], str)]
    if 0 < len(plain) < len(given) and abs(sum(given.values()) - 100) > 1e-6:
        raise ValueError(f"{plain[0]} is a plain number, and others are percentages. Use one form")
    return weights


def as_share_or_ignore(value: Any) -> float | None:
    if str(value).strip().lower() == "ignore":
        return None
    try:
        return as_share(value)
    except ValueError as fault:
        raise ValueError(f'{fault}, or "ignore" to leave missing work out') from None


def as_share(value: Any) -> float:
    if isinstance(value, str) and (found := _PERCENTAGE.fullmatch(value.strip())):
        value = float(found[1].replace(",", ".")) / 100
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise ValueError('Give a share from 0 to 1, such as 0.1, or "10%"')
    return value


def with_numbers(table: Any) -> Any:
    """A number in quotes is that number. "2.048" is not: it may mean two thousand."""
    if not isinstance(table, dict):
        return table
    return {
        key: (float(value) if "." in value else int(value))
        if isinstance(value, str) and re.fullmatch(r"\s*(\d{1,12}(\.\d\d?)?|0\.\d+)\s*", value)
        else value
        for key, value in table.items()
    }


def as_zone(value: Any) -> ZoneInfo:
    if place := place_named(str(value)):
        return place
    raise ValueError(f'{value!r} is no known place. Write it as "America/New_York"')
