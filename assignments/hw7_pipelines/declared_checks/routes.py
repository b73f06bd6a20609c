"""The capstone: tidy the flights, sum up their routes, cluster those and name the clusters."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from autograder.checks import Exercise, Lookup, Table, Together, Values, draw
from course_lib.arrays import FloatArray, IntArray

from .pipelines import Arguments

MAKERS = ["AIRBUS INDUSTRIE", "BOEING", "MCDONNELL DOUGLAS CORPORATION", "AIRBUS", None]
# (dep_time, arr_delay): on the limit, cancelled, diverted, just inside, early, very late, on time.
FATES = [(930, 15), (None, None), (1210, None), (705, 14), (2400, -20), (1815, 95), (600, 0)]


def raw_flights(rng: Generator, size: int) -> tuple[pd.DataFrame]:
    rows = 2 + size // 2
    fates = np.array([FATES[(size + row) % len(FATES)] for row in range(rows)], dtype=float)
    makers = [MAKERS[(size + row) % len(MAKERS)] for row in range(rows)]
    clocks = 100 * rng.integers(1, 24, rows) + rng.integers(0, 60, rows)
    columns = {
        "origin": rng.choice(["EWR", "JFK", "LGA"], rows),
        "dest": rng.choice(["BOS", "LAX", "MIA"], rows),
        "sched_dep_time": [5 * (size - 1), *clocks[1:]],  # One is before 01:00.
        "dep_time": fates[:, 0],
        "arr_delay": fates[:, 1],
        "manufacturer": makers,
        "seats": [10.0 * rng.integers(5, 30) if maker else np.nan for maker in makers],
        "distance": rng.integers(100, 2500, rows),
    }
    return (draw.shuffled(rng, columns),)


TIDY = Exercise("tidy", raw_flights, Table(), 3, may_change_inputs=False, lesson="labs/01_cleaning")
TIDY.feedback("""
    hint: `.str.split().str[0]` is the first word, keeping gaps. `// 100` and `% 100` split a time.
    hint: `NaN >= 15` is False, so a comparison alone calls every gap punctual. Put the gaps back,
        and then deal with the cancelled flights.
    decimal_clock: / 60 => / 100
        An hour has 60 minutes, so 530 is 5.5 and not 5.3.
    gaps_are_punctual: table.loc[raw["dep_time"].isna(), "late"] = 1 => pass
    and: np.nan => 0
        `NaN >= 15` is False, so flights that never arrived are called punctual.
    diverted_is_punctual: np.nan => 0
        A flight that left but has no `arr_delay` gets a gap, and not 0.
    fifteen_is_punctual: >= 15 => > 15
        A delay of exactly 15 minutes is late.
    gap_becomes_text: raw["manufacturer"] => raw["manufacturer"].map(str)
        A missing maker became the text "nan", as `str` makes it. A gap stays a gap.
    cancelled_is_a_gap: table.loc[raw["dep_time"].isna(), "late"] = 1 => pass
        A cancelled flight got a gap. It has no `arr_delay`, but it counts as late.
""")


@TIDY.also_right
def flight_by_flight(raw: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for flight in raw.itertuples():
        clock, name = f"{flight.sched_dep_time:04}", flight.manufacturer
        maker = None if pd.isna(name) else name.lower().partition(" ")[0]
        late = None if pd.isna(flight.arr_delay) else flight.arr_delay > 14
        hour = int(clock[:2]) + int(clock[2:]) / 60
        route = f"{flight.origin}-{flight.dest}"
        rows.append([route, maker, hour, pd.isna(flight.dep_time) or late])
    table = pd.DataFrame(rows, raw.index, ["route", "maker", "hour", "late"])
    return table.join(raw[["distance", "seats"]])


def tidy_flights(rng: Generator, size: int) -> tuple[pd.DataFrame, int]:
    """One route has exactly `least` flights and one has fewer. From size 3, one has a tie of
    makers. From size 5 the columns have their gaps in different rows, and from size 7 one route
    has nothing but gaps."""
    least = 3 + size % 2
    exact, short, tied, unknown = rng.permutation(["EWR-BOS", "JFK-LAX", "JFK-MIA", "LGA-ORD"])
    first, second, third = "bell", "campbell", "embraer"  # One name contains another.
    flights = [(exact, maker) for maker in [second, second, first, None][:least]]
    flights += [(short, first)] * (least - 1)
    if size > 2:
        flights += [(tied, maker) for maker in [third, third, second, second, first, None]]
    if size > 6:
        flights += [(unknown, None)] * least
    routes, makers = zip(*flights, strict=True)
    rows, known = len(flights), pd.notna(list(makers))
    columns: dict[str, Any] = {
        "route": routes,
        "maker": makers,
        "hour": rng.integers(10, 46, rows) / 2,
        "late": np.where(known, rng.integers(0, 2, rows), np.nan),
        "distance": 10 * rng.integers(20, 250, rows),
        "seats": np.where(known, 10 * rng.integers(5, 30, rows), np.nan),
    }
    if size > 4:
        columns["late"][:3], columns["seats"][1] = [np.nan, 1, 0], np.nan
    if size > 8:  # Two flights agree in every column.
        columns["hour"][-2:], columns["distance"][-2:] = 6, 200
    return draw.shuffled(rng, columns), least


ROUTE_TABLE = Exercise("route_table", tidy_flights, Table(), 3, lesson="labs/06_missing_values")
ROUTE_TABLE.feedback("""
    hint: Use `table.groupby("route")`. Its `median` and `mean` skip gaps, and its `size` does not.
    hint: `Series.mode()` lists the commonest values in order, and is empty if all are gaps.
    needs_more_than_least: >= least => > least
        A route with exactly `least` flights stays.
    gaps_count_as_punctual: table.groupby => table.fillna({"late": 0}).groupby
        `late` is a share of the flights whose fate is known. A gap is not a 0.
    drops_rows: table.groupby => table.dropna().groupby
        Flights with a gap were dropped whole. Skip gaps one column at a time.
    route_as_a_column: >= least] => >= least].reset_index()
        `route` should be the index, and not a column.
""")


@ROUTE_TABLE.also_right
def route_by_route(table: pd.DataFrame, least: int) -> pd.DataFrame:
    rows = {}
    for route in table["route"].unique():
        own = table[table["route"] == route]
        makers = sorted(own["maker"].dropna())
        if len(own) >= least:
            rows[route] = {name: own[name].quantile(0.5) for name in ["hour", "seats", "distance"]}
            rows[route]["maker"] = max(makers, key=makers.count) if makers else None
            rows[route] |= {"late": own["late"].mean(), "flights": len(own)}
    return pd.DataFrame(rows).T


def weighted_rows(rng: Generator, size: int) -> Arguments:
    """Whole numbers, so ties are exact. By size, a tie decides a choice or a label."""
    n, k = 3 + size // 2, {5: 1, 8: 7}.get(size, 2 + size // 6)  # At size 8 every row is chosen.
    upper = np.triu(rng.integers(1, 7, (n, n)), 1) * (10_000 if size == 9 else 1)
    D, weights = (upper + upper.T).astype(float), rng.integers(1, 5, n)
    chosen, labels = TYPICAL_ROWS.reference(D, weights, k)
    backwards = [n - 1 - row for row in TYPICAL_ROWS.reference(D[::-1, ::-1], weights[::-1], k)[0]]
    by_row = np.argsort(chosen)[D[:, sorted(chosen)].argmin(axis=1)]
    weights_matter = chosen != TYPICAL_ROWS.reference(D, np.ones(n), k)[0]
    draw.assume((chosen != backwards, (labels != by_row).any(), weights_matter)[size % 3])
    return D, weights, k


CHOICE = Together(chosen=Values(), labels=Values())
TYPICAL_ROWS = Exercise("typical_rows", weighted_rows, CHOICE, 3, lesson="labs/07_mixed_data")
TYPICAL_ROWS.feedback("""
    hint: Keep `nearest`, each row's distance to its nearest chosen row. It starts at `np.inf`.
    hint: With row j added, the cost is `np.minimum(nearest, D[j]) @ weights`. `np.argmin` takes the
        first of a tie.
    unweighted: @ weights => @ np.ones(len(D))
        Every row counts the same here. Multiply its distance by its weight.
    best_alone: np.argmin(np.minimum(D, nearest) @ weights)
        => np.argsort(D @ weights, kind="stable")[_]
        These k rows are best alone, and crowd together. Judge each with those already chosen.
    labels_are_rows: D[:, chosen].argmin(axis=1) => np.take(chosen, D[:, chosen].argmin(axis=1))
        A label is a place in `chosen`, from 0 to k − 1, and not a row number.
""")


@TYPICAL_ROWS.also_right
def by_trying_each(D: FloatArray, weights: IntArray, k: int) -> tuple[IntArray, list[int]]:
    def cost(rows: list[int]) -> float:
        return sum(w * min(D[i, rows]) for i, w in enumerate(weights))

    chosen: list[int] = []
    while len(chosen) < k:
        chosen = min(([*chosen, j] for j in range(len(D)) if j not in chosen), key=cost)
    return np.array(chosen), [list(row).index(min(row)) for row in D[:, chosen]]


def trait_scores(table: pd.DataFrame, labels: IntArray) -> pd.DataFrame:
    """A row for each cluster, and a column for each name that it could have."""
    numbers, makers = table.drop(columns="maker"), table["maker"]
    scaled = (numbers - numbers.min()) / (numbers.max() - numbers.min())
    flags = pd.get_dummies(makers, "maker", " = ", dtype=float)[makers.notna()]
    wide = pd.concat([scaled.add_prefix("high "), -scaled.add_prefix("low "), flags], axis=1)
    return wide.loc[table.index].groupby(labels).mean() - wide.mean()


def routes(rng: Generator, size: int, useless: bool = False) -> Arguments:
    k, rows = 2 + size // 4, 4 + size
    labels = rng.permutation(rng.choice(7, k, replace=False)[np.arange(rows) % k]) - 4 * (size > 8)
    columns = {"distance": 100 * rng.integers(10, 26, rows), "late": rng.integers(0, 11, rows) / 50}
    makers = rng.choice(["airbus", "boeing", "embraer"], rows)
    if size == 7:  # A lone embraer must name a cluster in which it is outnumbered.
        makers[0], makers[1:] = "embraer", "boeing"
    table = draw.shuffled(rng, columns | {"maker": makers})
    spare = np.flatnonzero(pd.Series(labels).duplicated())  # A cluster keeps its first row whole.
    for place in (1, 2) if size > 2 else ():
        table.iloc[rng.choice(spare, rows // 3, replace=False), place] = np.nan
    if useless:  # They come first, where a score of NaN would win a careless `max`.
        table.insert(0, "engines", 2)
        table.insert(0, "seats", np.where(labels == labels[0], np.nan, 50 + np.arange(rows)))
        table["maker"] = table["maker"].mask(labels == labels[0])
    ranked = np.sort(scores := trait_scores(table, labels).fillna(-1))
    draw.assume((ranked[:, -1] - ranked[:, -2] > 0.01).all())
    draw.assume(size != 7 or "maker = embraer" in set(scores.idxmax(axis=1)[ranked[:, -1] < 1 / 3]))
    return table, labels


NAMES = Exercise("name_clusters", routes, Lookup(), points=3, lesson="labs/07_mixed_data")
NAMES.edge_case(
    "a constant column, and a cluster with only gaps", partial(routes, useless=True), 0.5
)
NAMES.feedback("""
    hint: Fill a dict from a cluster's names to their scores. Take `max(scores, key=scores.get)`.
    hint: `pd.api.types.is_numeric_dtype(column)` tells the two kinds apart. `mean` and
        `value_counts(normalize=True)` both skip gaps.
    hint: A score of NaN upsets `max`. Do not put one in the dict.
    unscaled: / (column.max() - column.min()) =>
    and: table.items() => table.select_dtypes("number").items()
        The column with the largest units always wins. Divide by its range.
    never_low: , f"low {name}": -lead =>
        A cluster can stand out by being low, as well as by being high.
    numbers_only: table.items() => table.select_dtypes("number").items()
        Only the columns of numbers were tried. A label can be the name too.
    by_deviations: (column.max() - column.min()) => column.std()
        These are scored in standard deviations, so numbers win too often. The unit is the range.
    commonest_value: share - overall[value] => share
        You score a value by its share of the cluster alone. One common everywhere sets none apart.
""")


@NAMES.also_right
def all_at_once(table: pd.DataFrame, labels: IntArray) -> pd.Series:
    return trait_scores(table, labels).idxmax(axis=1)
