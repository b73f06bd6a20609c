"""Lab 01: read durations out of text, and find the columns that another column explains."""

import re
from collections import Counter
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from autograder.checks import Column, Exercise, Values, draw

from .levels import AIRPORTS

LESSON = "labs/01_cleaning"
NOT_DURATIONS = "cancelled|| |45|3 miles|about 2h|2h late|-5 min|10m 2h|2h 15|1:60|1:5|1:055|:30|h"
NOT_DURATIONS += "|.5h|2.h|1,5h|2h 3h|1 5 min|1.2.3h|2 hrs|at 2:05"


def duration(rng: Generator, form: int, size: int) -> str:
    def part(number: float, units: str) -> str:
        return f"{number}{draw.one(rng, ['', ' ', '  '])}{units.split()[size % 3]}"

    whole = int(rng.integers(1, 10))
    hours = part(draw.one(rng, [whole, whole + 10]), "h hr hours")
    minutes = part(int(rng.integers(1, 130)), "m min minutes")
    clock = f"{[whole, whole + 10 * size, 0][size % 3]}:{[5, 59, 0, 37][size % 4]:02}"
    odd_hours = part(whole + [0.5, 10.25][size % 2], "h hr hours")
    odd_minutes = part([0, 12.5, 7.75][size // 3 % 3], "minutes min m")
    forms = [hours + " " * (size % 3) + minutes, clock, odd_hours, minutes, hours, odd_minutes]
    text = draw.one(rng, [str.lower, str.upper, str.title])(forms[form % len(forms)])
    return draw.one(rng, ["{}", " {}", "{}  "]).format(text)


def durations(rng: Generator, size: int) -> pd.Series:
    return draw.column(rng, [duration(rng, form, size) for form in range(size + 2)])


DURATIONS = Exercise("parse_durations", durations, Column(), points=3, lesson=LESSON)
DURATIONS.feedback("""
    hint: Strip the text and lower its case first. Then use one pattern for the clock form, and
        another for the words.
    hint: `\\d+(?:\\.\\d+)?` is a number, and `(?:...)?` makes a whole part optional.
    hint: Use `re.fullmatch`, or `^` and `$`, so that nothing is left over. A pattern whose parts
        are all optional also matches the empty text.
    lower_case_only: .str.lower() =>
        Capitals are not read. Lower the case before you match.
    whole_numbers_only: (?:\\.\\d+)? =>
        A number may have a decimal point, as in 1.5h. Yours gives NaN for it.
    unreadable_is_zero: min_count=1 => min_count=0
        What cannot be read became 0 minutes, which is a real duration. Use NaN.
    seeks_each_part: texts.str.extract(words)
        => pd.DataFrame([texts.str.extract(rf"([0-9]+[.]?[0-9]*) *{u}")[0] for u in "hm"], [0, 1]).T
        You accept a part anywhere in the text, so 3 miles is 3 minutes. The whole text must fit.
""")


@DURATIONS.edge_case("text that is not a duration", points=1)
def with_other_text(rng: Generator, size: int) -> pd.Series:
    others = draw.some(rng, NOT_DURATIONS.split("|"), size**2)
    return draw.column(rng, [duration(rng, size, size), *others])


DURATIONS.edge_case("gaps", lambda rng, size: draw.column(rng, [*durations(rng, size), None]), 0.5)


def _search(text: str, number: str) -> float:
    """The minutes in whichever pieces of the text look like a duration."""
    if clock := re.search(r"(\d+):(\d+)", text):
        return 60 * int(clock[1]) + int(clock[2])
    parts = re.findall(rf"({number}) *([hm])", text.lower())
    return sum(float(n) * (60 if unit == "h" else 1) for n, unit in parts) if parts else np.nan


@DURATIONS.mistake(r"`\d+` stops at a decimal point, so 1.5h was read as 5h.")
def digits_after_the_point(texts: pd.Series) -> pd.Series:
    return texts.map(lambda text: _search(text, r"\d+"), na_action="ignore")


@DURATIONS.mistake(
    "A piece of the text is enough for your pattern, so 3 miles is 3 minutes. Match all of it."
)
def matches_a_piece(texts: pd.Series) -> pd.Series:
    return texts.map(lambda text: _search(text, r"\d+(?:\.\d+)?"), na_action="ignore")


@DURATIONS.also_right
def by_tokens(texts: pd.Series) -> list[float | None]:
    def read(text: str) -> float | None:
        if clock := re.fullmatch(r"(\d+):(\d\d)", text):
            return 60 * int(clock[1]) + int(clock[2]) if int(clock[2]) < 60 else None
        worth = {"h": 60, "hr": 60, "hours": 60, "m": 1, "min": 1, "minutes": 1}
        parts = re.findall(token := r"(\d+(?:\.\d+)?) *([a-z]+) *", text)
        if re.sub(token, "", text) or [worth.get(u) for _, u in parts] not in ([60], [1], [60, 1]):
            return None
        return sum(float(amount) * worth[unit] for amount, unit in parts)

    return [None if pd.isna(text) else read(text.strip().lower()) for text in texts]


def keyed_table(rng: Generator, size: int, gaps_in: str = "") -> tuple[pd.DataFrame, str, int]:
    """Columns with exactly `slack` exceptions, one more, none, and many."""
    slack, count = size % 4, 2 + size // 5
    levels = np.repeat(np.arange(count), slack + 2)
    key, *names = draw.some(rng, ["c1", "c2", "c3", "c4", "c5", "c6", "c7"], 7)
    names[0], names[2] = f"{key}b", "c"  # Only the key is left out, not a name that is like it.
    columns: dict[str, Any] = {key: [AIRPORTS[level] for level in levels]}
    for name, exceptions in [(names[0], slack), (names[1], slack + 1)]:
        columns[name] = 10.0 * rng.permutation(count)[levels]
        # The rows take turns by level, so that every level keeps a usual value.
        rows = np.argsort(np.arange(len(levels)) % (slack + 2), kind="stable")[:exceptions]
        columns[name][rows] = np.nan if gaps_in == "values" else -1 - rows * (size % 2 == 0)
    if size >= 2:
        columns[names[2]] = ["yes" if level else "no" for level in levels]
    if size >= 3:
        columns[names[3]] = np.where((levels == 0) & (gaps_in == "values"), np.nan, 1.0)
    if size >= 6:
        columns[names[4]] = rng.integers(0, 2, len(levels))
    for name, values in columns.items() if gaps_in == "key" else ():
        extra = [None] * (slack + 2) if name == key else rng.choice(values, slack + 2).tolist()
        columns[name] = [*values, *(range(slack + 2) if name == names[0] else extra)]
    return draw.shuffled(rng, columns)[draw.some(rng, list(columns), len(columns))], key, slack


EXPLAINED_BY = Exercise("explained_by", keyed_table, Values(ordered=False), points=3, lesson=LESSON)
EXPLAINED_BY.edge_case("gaps in the other columns", partial(keyed_table, gaps_in="values"), 0.5)
EXPLAINED_BY.edge_case("gaps in the key", partial(keyed_table, gaps_in="key"), 0.5)
EXPLAINED_BY.feedback("""
    hint: In one group, the exceptions are its size minus the count of its commonest value.
    hint: Add up the exceptions over the groups. `value_counts` skips gaps unless you pass
        `dropna=False`.
    fewer_than_slack: <= slack => < slack
        A column with exactly `slack` exceptions is explained too.
    slack_for_each_group: len(known) - usual.sum() => (known[key].value_counts() - usual).max()
        You allow `slack` exceptions in each group. It is for all of them together.
    counts_values: len(known) - usual.sum() => (known.groupby(key)[name].nunique(False) - 1).sum()
        You counted the different odd values. Count the rows that hold them.
    lists_the_key: names = [] => names = [key]
        The key explains itself, but it is the column that we keep. Leave it out.
    skips_gaps: , dropna=False =>
    and: len(known) => known[name].count()
        Gaps were skipped. A gap is a value like any other, and can be an exception.
    gaps_are_a_group: table.dropna(subset=key) => table.fillna({key: "gap"})
        The rows with no key were made into a group. Leave those rows out.
""")


@EXPLAINED_BY.also_right
def by_counters(table: pd.DataFrame, key: str, slack: int) -> set[str]:
    def exceptions(name: str) -> int:
        groups = [Counter(map(repr, group)) for _, group in table.groupby(key)[name]]
        return sum(group.total() - max(group.values()) for group in groups)

    return {name for name in table if name != key and exceptions(name) <= slack}
