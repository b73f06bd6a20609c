"""hw4_encoding: leaks are named, plain Python passes, and the statement's examples are right."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from autograder.checks.cases import draw_check
from autograder.homework.declarations import load_exercises
from tests.support.courses import ROOT

NAME = "hw4_encoding"
EXERCISES = {e.name: e for e in load_exercises(ROOT / "assignments" / NAME)}
NEW_YORK = "America/New_York"

LEAKS = {
    "group_rare": """
        def group_rare(train, values, tol):
            share = values.groupby(values).transform("size") / values.count()
            return values.mask(share < tol, "Rare")
    """,
    "sum_coding": """
        def sum_coding(train, values):
            hot = pd.get_dummies(values, dtype=int)
            return hot.iloc[:, :-1].sub(hot.iloc[:, -1], axis=0)
    """,
    "cross_fit_mean_encode": """
        def cross_fit_mean_encode(train, target, folds, m):
            codes, prior = [], target.mean()
            for level, fold in zip(train, folds):
                y = target[(train == level) & (folds != fold)]
                codes.append((y.sum() + m * prior) / (len(y) + m) if len(y) else prior)
            return codes
    """,
    "hours_from_usual": """
        def hours_from_usual(train, new, zone):
            from scipy.stats import circmean
            local = pd.to_datetime(new.departs).dt.tz_convert(zone)
            hours = local.dt.hour + local.dt.minute / 60
            usual = hours.groupby(new.flight).transform(lambda h: circmean(h, high=24))
            return (hours - usual + 12) % 24 - 12
    """,
    "recent_delay": """
        def recent_delay(flights, hours):
            def code(f):
                ago = (f.due - flights.left).dt.total_seconds() / 3600
                near = flights[(flights.origin == f.origin) & (ago > 0) & (ago <= hours)]
                return (near.left - near.due).dt.total_seconds().mean() / 60
            return flights.apply(code, axis=1).fillna(0)
    """,
}

PLAIN_PYTHON = {
    "parse_durations": r"""
        def parse_durations(texts):
            def read(text):
                text = str(text).lower().strip()
                h, colon, m = text.partition(":")
                if colon:
                    fits = h.isdigit() and m.isdigit() and len(m) == 2 and m < "60"
                    return int(h) * 60 + int(m) if fits else None
                n = r"([0-9]+\.[0-9]+|[0-9]+)\s*"
                found = re.fullmatch(f"({n}(hours|hr|h))?\\s*({n}(minutes|min|m))?", text)
                if found and text:
                    return 60 * float(found[2] or 0) + float(found[5] or 0)
            return texts.apply(read)
    """,
    "explained_by": """
        def explained_by(table, key, slack):
            def odd(column):
                return len(column) - column.value_counts(dropna=False).iloc[0]
            totals = table.groupby(key).agg(odd).sum()
            return totals.index[totals <= slack]
    """,
    "group_rare": """
        def group_rare(train, values, tol):
            counts = Counter(train.dropna())
            for row, value in values.dropna().items():
                if counts[value] / counts.total() < tol:
                    values[row] = "Rare"
            return values.astype("category")
    """,
    "sum_coding": """
        def sum_coding(train, values):
            levels = sorted(set(train))
            rows = [[-1 if v == levels[-1] else int(v == c) for c in levels[:-1]] for v in values]
            return pd.DataFrame(rows, index=values.index, columns=levels[:-1])
    """,
    "mean_encode": """
        def mean_encode(train, target, values, m):
            prior, seen = sum(target) / len(target), {}
            for level, y in zip(train, target):
                seen.setdefault(level, []).append(y)
            codes = {level: (sum(ys) + m * prior) / (len(ys) + m) for level, ys in seen.items()}
            return [codes.get(value, prior) for value in values]
    """,
    "cross_fit_mean_encode": """
        def cross_fit_mean_encode(train, target, folds, m):
            parts = []
            for _, part in train.groupby(folds):
                codes = mean_encode(train.drop(part.index), target.drop(part.index), part, m)
                parts.append(pd.Series(list(codes), part.index))
            return pd.concat(parts)
    """,
    "nested_encode": """
        def nested_encode(train, target, new, m):
            makers = np.array(mean_encode(train.maker, target, new.maker, m))
            stats = target.groupby([train.maker, train.model]).agg(["sum", "count"])
            joined = new.join(stats, on=["maker", "model"]).fillna(0)
            return ((joined["sum"] + m * makers) / (joined["count"] + m)).sort_index()
    """,
    "year_phase": """
        def year_phase(times):
            import calendar
            def phase(t):
                minutes = (t.timetuple().tm_yday - 1) * 1440 + t.hour * 60 + t.minute
                return minutes / 1440 / (366 if calendar.isleap(t.year) else 365)
            return [None if t is pd.NaT else phase(t) for t in times]
    """,
    "hours_from_usual": """
        def hours_from_usual(train, new, zone):
            from datetime import datetime
            from zoneinfo import ZoneInfo
            from scipy.stats import circmean
            def hour(text):
                t = datetime.fromisoformat(text).astimezone(ZoneInfo(zone))
                return t.hour + t.minute / 60
            usual = {f: circmean(g.departs.map(hour), 24) for f, g in train.groupby("flight")}
            gaps = [hour(t) - usual.get(f, np.nan) for f, t in zip(new.flight, new.departs)]
            return [min(gap, gap - 24, gap + 24, key=abs) for gap in gaps]
    """,
    "recent_delay": """
        def recent_delay(flights, hours):
            flights = flights.sort_values("due")
            rows, codes = list(flights.itertuples()), []
            for f in rows:
                delays = [
                    (g.left.timestamp() - g.due.timestamp()) / 60
                    for g in rows
                    if g is not f and g.origin == f.origin
                    and f.due - pd.Timedelta(hours, "h") <= g.left < f.due
                ]
                codes.append(sum(delays) / max(len(delays), 1))
            return pd.Series(codes, flights.index)
    """,
}


def solve(name, *arguments):
    return EXERCISES[name].reference(*arguments)


def levels(letters):
    return pd.Series([None if letter == "-" else letter for letter in letters])


def test_leaks_score_nothing_and_are_called_leaks(graders):
    failed = graders(NAME).failures(**LEAKS)
    assert {name: verdict.score for name, verdict in failed.items()} == dict.fromkeys(LEAKS, 0)
    for name, verdict in failed.items():
        assert verdict.problems[0].advice.startswith("This leaks"), name


@pytest.mark.slow
def test_answers_in_another_style_get_full_marks(graders):
    assert graders(NAME).failures(**PLAIN_PYTHON) == {}


@pytest.mark.slow
def test_a_wrong_mean_encode_is_charged_once(graders):
    answers = {name: PLAIN_PYTHON[name] for name in ["cross_fit_mean_encode", "nested_encode"]}
    wrong = "def mean_encode(train, target, values, m):\n    return [0.0] * len(values)"
    assert list(graders(NAME).failures(mean_encode=wrong, **answers)) == ["mean_encode"]


def test_the_examples_of_cleaning():
    texts = pd.Series(["2:05", "2h15m", " 1.5 Hours", "90 min", "0m", "45", "3 miles", ""])
    assert_allclose(solve("parse_durations", texts), [125, 135, 90, 90, 0, *[np.nan] * 3])
    table = pd.DataFrame({"k": list("aaabb"), "x": [1, 1, 2, 5, 5], "y": [1, 2, 3, np.nan, 5]})
    found = [solve("explained_by", table, "k", slack) for slack in range(4)]
    assert found == [[], ["x"], ["x"], ["x", "y"]]


def test_the_examples_of_encoding():
    grouped = solve("group_rare", levels("aaab-"), levels("abc-"), 0.75)
    assert list(grouped.fillna("gap")) == ["a", "Rare", "Rare", "gap"]
    assert_allclose(solve("sum_coding", levels("cab"), levels("bcz")), [[0, 1], [-1, -1], [0, 0]])
    assert_allclose(solve("mean_encode", levels("aab"), [0, 3, 9], levels("abz"), 3), [3, 5.25, 4])
    crossed = solve("cross_fit_mean_encode", levels("aabc"), [1, 3, 5, 9], [0, 1, 0, 1], 0)
    assert_allclose(crossed, [3, 1, 6, 3])
    train = pd.DataFrame({"maker": levels("AAB"), "model": levels("xyx")})
    new = pd.DataFrame({"maker": levels("AAC"), "model": levels("xzx")})
    assert_allclose(solve("nested_encode", train, pd.Series([0, 6, 12]), new, 1), [2, 4, 6])


def test_the_examples_of_time():
    def at(*clocks):
        return pd.Series(
            pd.to_datetime([c and f"2013-07-02 {c}" for c in clocks]).tz_localize(NEW_YORK)
        )

    def timetable(*clocks):
        texts = at(*clocks).dt.tz_convert("UTC").dt.strftime("%Y-%m-%dT%H:%M:%SZ")
        return pd.DataFrame({"flight": "UA15", "departs": texts})

    assert_allclose(solve("year_phase", at("12:00")), [0.5])
    train, new = timetable("23:00", "02:00"), timetable("01:15", "22:30")
    assert_allclose(solve("hours_from_usual", train, new, NEW_YORK), [0.75, -2])
    due, left = at("09:00", "09:10", "09:30", "10:00"), at("08:55", "09:50", "09:31", None)
    board = pd.DataFrame({"origin": "JFK", "due": due, "left": left.dt.tz_convert("UTC")})
    assert_allclose(solve("recent_delay", board, 1), [0, -5, -5, 20.5])


@pytest.mark.parametrize("size", range(1, 13))
def test_no_time_is_near_the_far_side_of_the_clock(size):
    arguments = EXERCISES["hours_from_usual"].inputs(np.random.default_rng(size), size)
    assert solve("hours_from_usual", *arguments).abs().max() < 11.5


def drawn(name, seed):
    """The arguments of every case, the ordinary ones first."""
    groups = draw_check(EXERCISES[name], seed, with_mistakes=False).groups
    return [case.arguments for group in groups for case in group.cases]


@pytest.mark.parametrize("seed", ["visible", "one", "two"])
def test_every_secret_draws_the_telling_inputs(seed):
    assert all(f"{key}b" in table for table, key, _ in drawn("explained_by", seed))
    for name in ["group_rare", "sum_coding", "mean_encode"]:
        first, second, *_ = sorted(set(drawn(name, seed)[3][0]))
        assert second.startswith(first), name
    assert any((solve("mean_encode", *a) == 0).any() for a in drawn("mean_encode", seed))
    planes = [train.drop_duplicates() for train, *_ in drawn("nested_encode", seed)]
    assert any((rows["maker"] + rows["model"]).duplicated().any() for rows in planes)
    timetables = drawn("hours_from_usual", seed)
    assert (solve("hours_from_usual", *timetables[3]) == 0).any()
    assert any(train.duplicated().any() for train, *_ in timetables)
    boards = drawn("recent_delay", seed)
    assert any(flights.duplicated().any() for flights, _ in boards)
    assert any(solve("recent_delay", *board).max() > 200 for board in boards)
