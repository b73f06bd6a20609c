"""The exercises of lab 03. A solution is shown as it stands, so it needs only `np` and `pd`."""

from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from scipy.stats import circmean

from autograder.checks import Column, Exercise, Numbers, Table
from course_lib.exercises.times import inputs

# Exercise 1


def to_minutes(hhmm: pd.Series) -> pd.Series:
    return 60 * (hhmm // 100) + hhmm % 100


TO_MINUTES = Exercise(to_minutes, inputs.clock_readings, Column())
TO_MINUTES.feedback("""
    hint: `517 // 100` is 5, and `517 % 100` is 17.
    hint: Both work on a whole Series, and leave NaN as NaN.
    reads_decimal_hours: 60 * (hhmm // 100) + hhmm % 100 => hhmm / 100 * 60
        517 is not 5.17 hours. Split it into 5 hours and 17 minutes first.
    wraps_at_midnight: // 100 => // 100 % 24
        2400 is the midnight that ends the day, so it gives 1440, and not 0.
    fills_the_gaps: return => hhmm = hhmm.fillna(0); return
        A cancelled flight did not leave at midnight. Keep its NaN.
""")


@TO_MINUTES.also_right
def by_taking_off_forties(hhmm: pd.Series) -> np.ndarray:
    return hhmm.to_numpy() - 40 * np.floor(hhmm.to_numpy() / 100)


# Exercise 2


def local_hour(texts: pd.Series, zone: str) -> pd.Series:
    instants = pd.to_datetime(texts, format="%d/%m/%Y %H:%M", utc=True)
    return instants.dt.tz_convert(zone).dt.hour


LOCAL_HOUR = Exercise(local_hour, inputs.texts_and_zone, Column())
LOCAL_HOUR.feedback("""
    hint: The format is `"%d/%m/%Y %H:%M"`. Small `%m` is the month, and capital `%M` the minute.
    hint: First say whose clock it is, with `.dt.tz_localize("UTC")`. Then convert.
    only_labels: .dt.tz_convert(zone) =>
        These are still the hours in UTC. `tz_localize` only labels a reading; `tz_convert` moves it
        to another clock.
    reads_the_month_first: %d/%m => %m/%d
        The day and the month were swapped, which moved a date between summer and winter time. Give
        the `format`.
""")


@LOCAL_HOUR.also_right
def with_the_standard_library(texts: pd.Series, zone: str) -> list[int]:
    instants = [datetime.strptime(text + "Z", "%d/%m/%Y %H:%M%z") for text in texts]
    return [instant.astimezone(ZoneInfo(zone)).hour for instant in instants]


# Exercise 3


def hours_taken(left: pd.Series, arrived: pd.Series, zone: str) -> pd.Series:
    span = arrived.dt.tz_localize(zone) - left.dt.tz_localize("America/New_York")
    return span.dt.total_seconds() / 3600


HOURS_TAKEN = Exercise(hours_taken, inputs.journeys, Column())
HOURS_TAKEN.feedback("""
    hint: Give each column its own zone with `.dt.tz_localize`, and then subtract.
    hint: `.dt.total_seconds()` turns the differences into numbers.
    ignores_the_zones: .dt.tz_localize(zone) - left.dt.tz_localize("America/New_York") => - left
        You subtracted the readings of two different clocks. Give each its zone.
    drops_whole_days: total_seconds() => seconds
        `.dt.seconds` leaves out the whole days. Use `.dt.total_seconds()`.
""")


@HOURS_TAKEN.also_right
def by_unix_time(left: pd.Series, arrived: pd.Series, zone: str) -> list[float]:
    def seconds(time: pd.Timestamp, place: str) -> float:
        return time.to_pydatetime().replace(tzinfo=ZoneInfo(place)).timestamp()

    pairs = zip(left, arrived, strict=True)
    return [(seconds(b, zone) - seconds(a, "America/New_York")) / 3600 for a, b in pairs]


# Exercise 4


def week_circle(moments: pd.Series) -> pd.DataFrame:
    days = moments.dt.dayofweek + moments.dt.hour / 24 + moments.dt.minute / (24 * 60)
    angle = 2 * np.pi * days / 7
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)})


WEEK_CIRCLE = Exercise(week_circle, inputs.moments, Table())
WEEK_CIRCLE.feedback("""
    hint: Count the days since Monday 00:00, with the hour and the minute as fractions of a day.
    hint: The angle is 2π × days / 7. `np.sin` of a Series is a Series with the same index.
    has_period_six: / 7 => / 6
        The days are numbered 0 to 6, but the week repeats after 7 of them.
    uses_whole_days: + moments.dt.hour / 24 + moments.dt.minute / (24 * 60) =>
        All of a day lands on one point. Add the hour and the minute.
    uses_whole_hours: + moments.dt.minute / (24 * 60) =>
        The minutes are missing. Each is 1 / (24 × 60) of a day.
""")


def _on_the_circle(days: pd.Series, period: float) -> pd.DataFrame:
    points = np.exp(2j * np.pi * days.to_numpy() / period)
    return pd.DataFrame({"cos": points.real, "sin": points.imag}, index=days.index)


def _days_since_monday(moments: pd.Series) -> pd.Series:
    clock = moments.dt.tz_localize(None)
    return (clock - pd.Timestamp("2001-01-01")) / pd.Timedelta(days=1) % 7


@WEEK_CIRCLE.also_right
def from_a_known_monday(moments: pd.Series) -> pd.DataFrame:
    return _on_the_circle(_days_since_monday(moments), 7)


# Exercise 5


def mean_hour(hours: np.ndarray) -> float:
    angles = 2 * np.pi * hours / 24
    direction = np.arctan2(np.sin(angles).mean(), np.cos(angles).mean())
    return (24 * direction / (2 * np.pi)) % 24


MEAN_HOUR = Exercise(mean_hour, inputs.hours_near_midnight, Numbers())
MEAN_HOUR.edge_case("hours in the morning", inputs.hours_of_the_morning)
MEAN_HOUR.feedback("""
    hint: Turn the hours into angles. The centroid is (mean of the sines, mean of the cosines).
    hint: Turn the centroid's angle back into hours. `% 24` makes −1 into 23.
    takes_the_plain_mean: np.arctan2(np.sin(angles).mean(), np.cos(angles).mean()) => angles.mean()
        This is the ordinary mean. Average the points on the circle, not the hours.
    goes_negative: % 24 =>
        `np.arctan2` gives a negative angle after noon. Finish with `% 24`.
    swaps_sine_and_cosine: np.sin => np.cos
    and: np.cos => np.sin
        The arguments of `np.arctan2` are swapped. The sine comes first.
""")


@MEAN_HOUR.also_right
def with_scipy(hours: np.ndarray) -> float:
    return circmean(hours, high=24)


EXERCISES = [TO_MINUTES, LOCAL_HOUR, HOURS_TAKEN, WEEK_CIRCLE, MEAN_HOUR]
