"""Lab 03: where a time lies in the year and in the day, and what had happened by then."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from autograder.checks import Column, Exercise, draw
from course_lib.times import year_phase

LESSON = "labs/03_time"
_ZONES = ("Europe/London", "America/New_York", "Australia/Adelaide")
# No clock changes in these months, so every local time exists once. Half have summer time.
_MONTHS = (1, 7, 12, 6, 2, 8)


def local(rng: Generator, year: int, turn: int, minutes: Any) -> pd.Timestamp:
    day = pd.Timestamp(year, _MONTHS[turn % len(_MONTHS)], int(rng.integers(1, 29)))
    return day + pd.Timedelta(minutes=int(minutes) % 1440)


def dates(rng: Generator, size: int, leap: bool = False, gaps: bool = False) -> pd.Series:
    """With `leap`, the column mixes both kinds of year."""
    year, turns = draw.one(rng, [2000, 2012, 2024] if leap else [2010, 2013, 2023]), 2 + size // 2
    times = [local(rng, year + (leap and t % 3 == 2), t, rng.integers(1440)) for t in range(turns)]
    times += [] if size % 3 else [pd.Timestamp(year, 1, 1), pd.Timestamp(year, 12, 31, 23, 59)]
    return draw.column(rng, times + [pd.NaT] * gaps).dt.tz_localize(_ZONES[size // 2 % 3])


YEAR_PHASE = Exercise(year_phase, dates, Column(), points=2, lesson=LESSON)
YEAR_PHASE.edge_case("leap years", partial(dates, leap=True), 0.5)
YEAR_PHASE.edge_case("gaps", partial(dates, gaps=True), 0.5)
YEAR_PHASE.feedback("""
    hint: `times.dt` has `dayofyear`, `hour`, `minute` and `is_leap_year`, all by the local clock.
    hint: `dayofyear` is 1 on 1 January, when no whole day has passed yet.
    counts_from_one: - 1 =>
        You are one day ahead. `dayofyear` starts at 1, and the phase at 0.
    whole_days: + (times.dt.hour + times.dt.minute / 60) / 24 =>
        The time of day is missing. Add the share of the day that has gone.
    in_utc: days = => times = times.dt.tz_convert("UTC"); days =
        These are the phases in UTC. Read the local clock, with no `tz_convert`.
    always_365: + times.dt.is_leap_year =>
        A leap year has 366 days. With 365, its last day runs past 1.
""")


@YEAR_PHASE.mistake(
    "Subtracting times with a zone gives stopwatch time, which is an hour out once the clocks have"
    " changed. Read the local clock."
)
def by_stopwatch(times: pd.Series) -> pd.Series:
    new_years = pd.to_datetime(times.dt.strftime("%Y")).dt.tz_localize(times.dt.tz)
    return (times - new_years).dt.total_seconds() / 86400 / (365 + times.dt.is_leap_year)


@YEAR_PHASE.also_right
def between_new_years(times: pd.Series) -> list[float]:
    def phase(time: pd.Timestamp) -> float:
        start, end = pd.Timestamp(time.year, 1, 1), pd.Timestamp(time.year + 1, 1, 1)
        return (time - start) / (end - start)

    return [np.nan if pd.isna(time) else phase(time) for time in times.dt.tz_localize(None)]


def timetables(rng: Generator, size: int, unseen: bool = False) -> tuple[Any, ...]:
    """A flight's times lie within 2 hours of its centre, and its new ones within 9. So no mean is
    near the middle of the clock face, and no answer near ±12. The first centre is midnight.
    At size 4 a usual time is exactly midnight, and at 5 a row is repeated. The names overlap."""
    stranger, *names = draw.some(rng, ["A1", "UA1", "UA15", "UA150", "UA1502"], 2 + size // 4)
    centres = {name: rng.integers(1440) for name in names[1:] if size != 4}

    def rows(flights: list[str], reach: int) -> pd.DataFrame:
        offsets = rng.integers(5, 60 * reach, len(flights)) * (-1) ** np.arange(len(flights))
        offsets[-1] *= size != 4
        minutes = offsets + [centres.get(flight, 0) for flight in flights]
        times = [local(rng, 2013, turn, at) for turn, at in enumerate(minutes, size // 2)]
        utc = pd.DatetimeIndex(times).tz_localize(_ZONES[size % 3]).tz_convert("UTC")
        table = pd.DataFrame({"flight": flights, "departs": utc.strftime("%Y-%m-%dT%H:%M:%SZ")})
        return draw.shuffled(rng, pd.concat([table, table.head(int(size == 5))]))

    old = rows([names[0]] * (2 + size // 2) + names[1:] + names[2:] * 2, 2)
    return old, rows([*np.repeat(names, 2).tolist(), *[stranger] * unseen], 9), _ZONES[size % 3]


HOURS_FROM_USUAL = Exercise("hours_from_usual", timetables, Column(), points=4, lesson=LESSON)
HOURS_FROM_USUAL.edge_case("an unseen flight", partial(timetables, unseen=True), 0.5)
HOURS_FROM_USUAL.feedback("""
    hint: `pd.to_datetime` reads the Z as UTC, and `.dt.tz_convert(zone)` gives the local clock.
    hint: Average the sines and the cosines of each flight's angles in `train`. `np.arctan2(sine,
        cosine)` turns the two means back into an angle.
    hint: A difference of 23 hours is really −1. Shift by 12, take the remainder, and shift back.
    usual_of_the_new_rows: angles(train) => angles(train := new)
        This leaks: the usual times come from the new rows, so each is partly compared with itself.
        Learn them from `train`.
    usual_of_all_rows: angles(train) => angles(train := pd.concat([train, new], ignore_index=True))
        This leaks: the new rows helped to set the usual times. Use `train` alone.
    plain_mean: np.arctan2(sine, cosine) => old.groupby(train["flight"]).mean()
        The plain mean of 23:00 and 01:00 is noon. Average the points on the clock face instead.
    long_way_round: np.arctan2(sine, cosine) => np.arctan2(sine, cosine) % (2 * np.pi)
    and: + 12) % 24 - 12 => )
        Some of these go the long way round the clock. Keep them within ±12.
    stays_in_utc: .dt.tz_convert(zone) =>
        You read the clock in UTC, where a daily flight moves by an hour in summer. Convert to
        `zone`.
    one_usual_time: new["flight"].map(np.arctan2(sine, cosine)) => np.angle(np.exp(1j * old).sum())
        This takes one usual time for all the flights. Each flight has its own.
    plain_arctan: np.arctan2(sine, cosine) => np.arctan(sine / cosine)
        Some usual times are 12 hours out. A ratio cannot tell opposite directions apart.
""")


@HOURS_FROM_USUAL.also_right
def by_complex_numbers(train: pd.DataFrame, new: pd.DataFrame, zone: str) -> Any:
    times = (pd.to_datetime(rows["departs"]).dt.tz_convert(zone).dt for rows in (train, new))
    old, now = (np.exp(2j * np.pi * (t.hour + t.minute / 60) / 24) for t in times)
    return np.angle(now / new["flight"].map(old.groupby(train["flight"]).sum())) * 12 / np.pi


def departures(rng: Generator, size: int, ends: bool = False, cancelled: bool = False) -> Any:
    """Flights are due on a ten-minute grid and leave off it, unless a window's `ends` are wanted.
    Of three from one origin, the first leaves early, the second is due soon after, and the third
    is due while the second is still waiting."""
    hours, count = [1, 2, 3, 30][size % 4], 3 + size
    here, there = draw.some(rng, ["EWR", "JFK", "LGA"], 2)
    origins = [here, here, here, there, *rng.choice([here, here, there], count - 4).tolist()]
    due = np.array([0, 20, 40, *10 * rng.integers(-6 * hours, 12 * hours, count - 3)])
    delay = 10.0 * np.array([-1, 4, *rng.integers(-2, 9, count - 2)]) + rng.integers(1, 10, count)
    delay[1] += np.nan if cancelled else 0
    if ends:
        due[1:3] = delay[0], delay[0] + 60 * hours
    if size % 4 == 2:  # The first was due a day before, and its long delay is in a window.
        due[0], delay[0] = -1440, delay[0] + 1440
    if size % 4 == 0:  # The first has a twin, which is another flight all the same.
        origins, due, delay = [*origins, here], np.append(due, 0), np.append(delay, delay[0])
    if size % 2:  # A delay of 0 counts like any other.
        draw.assume(15 not in (due + delay) % 60)
        origins, due, delay = [*origins, here], np.append(due, 15), np.append(delay, 0)
    start = pd.Timestamp(2013, int(rng.integers(5, 10)), 14, 22, tz="America/New_York")
    due_at, left_at = (
        (start + pd.to_timedelta(m, "min")).as_unit("us") for m in (due, due + delay)
    )
    columns = {"origin": origins, "due": due_at, "left": left_at.tz_convert("UTC")}
    return draw.shuffled(rng, columns), hours


RECENT = Exercise("recent_delay", departures, Column(), points=4, lesson=LESSON)
RECENT.edge_case(
    "a flight that left at either end of a window", partial(departures, ends=True), 0.5
)
RECENT.edge_case("cancelled flights", partial(departures, cancelled=True), 0.5)
RECENT.feedback("""
    hint: Work out every delay once, with `.dt.total_seconds()`. Times in different zones can be
        subtracted and compared as they are.
    hint: For each flight, build one mask over all the rows: the same origin, `left` inside the
        window, and not the flight itself.
    hint: A flight that leaves early leaves inside its own window.
    counts_itself: & (flights.index != row) =>
        This leaks: a flight that left early is in its own window, so its code holds its own delay.
        Leave the flight itself out.
    chooses_by_due: flights["left"].between => flights["due"].between
    and: known = in_window => known = delay.notna() & in_window
        This leaks: you chose the flights that were due in the window. One that is still waiting has
        no known delay yet. Choose by `left`.
    ends_at_left: flights["origin"], flights["due"] => flights["origin"], flights["left"]
        This leaks: your window ends when the flight left, which depends on its own delay. End it
        when the flight is due.
    sees_the_future: due, inclusive="left" => flights["left"].max()
        This leaks: flights that left later are counted. The window ends at `due`.
    includes_the_end: inclusive="left" => inclusive="both"
        A flight that leaves at the very moment when this one is due does not count.
    excludes_the_start: inclusive="left" => inclusive="neither"
        A flight that left exactly `hours` before this one is due does count.
    every_airport: & (flights["origin"] == origin) =>
        This counts the flights from every airport. Only those from the same origin count.
    drops_the_days: .dt.total_seconds() => .dt.seconds
        Your delays wrap round at 24 hours, as `.dt.seconds` does, so an early flight is very late.
""")


@RECENT.also_right
def by_a_matrix(flights: pd.DataFrame, hours: int) -> Any:
    due, left = ((flights[t] - flights["due"].min()).dt.total_seconds() for t in ("due", "left"))
    ago, origins = np.subtract.outer(*map(np.array, (due, left))) / 60, flights["origin"].to_numpy()
    counted = (ago > 0) & (ago <= 60 * hours) & (origins[:, None] == origins)
    np.fill_diagonal(counted, False)
    return counted @ np.nan_to_num(-ago.diagonal()) / np.maximum(counted.sum(axis=1), 1)
