"""Lab 07: distances between rows of mixed types, and their uses."""

from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from autograder.checks import Exercise, Numbers, RowSet, Table, draw
from course_lib.arrays import FloatArray
from course_lib.gower import gower_distances

from .filling import Arguments, numbers, row_labels

LESSON = "labs/07_mixed_data"
# Not in alphabetical order, so that sorting the names gives the wrong codes.
SIZES = pd.CategoricalDtype(["tiny", "small", "medium", "large", "huge"], ordered=True)


@draw.retrying
def mixed_table(rng: Generator, size: int, count: int) -> pd.DataFrame:
    """No gaps, and no constant numeric or ordinal column. More types come as the size grows."""
    delay, seats = numbers(rng, size, (count,)), rng.integers(1, 9, count) * 25
    codes = rng.choice(draw.one(rng, [[0, 1, 3], [1, 2, 4], [0, 1, 4], [0, 2, 3]]), count)
    draw.assume(all(np.ptp(values) for values in (delay, seats, codes)))
    columns = {"delay": delay, "origin": rng.choice(["EWR", "JFK", "LGA"], count)}
    columns |= {"plane": pd.Categorical.from_codes(codes, dtype=SIZES), "seats": seats}
    columns["gate"] = pd.Categorical(rng.choice([1, 2, 9], count), categories=[1, 2, 9])
    columns["rain"] = rng.random(count) < 0.5
    names = rng.permutation(list(columns)[: 3 + min(size // 2, 3)]).tolist()
    return pd.DataFrame({name: columns[name] for name in names}, index=row_labels(rng, count))


def split(table: pd.DataFrame, size: int) -> Arguments:
    """Every third size has two tables, and then their indexes may overlap."""
    if size % 3:
        return (table,)
    cut = 1 if size == 9 else len(table) // 2 + 1
    return table.iloc[:cut], table.iloc[cut:].reset_index(drop=True)


def full_tables(rng: Generator, size: int) -> Arguments:
    return split(mixed_table(rng, size, 3 + size // 4), size)


GOWER = Exercise(gower_distances, full_tables, Numbers(), points=4, lesson=LESSON)
GOWER.feedback("""
    hint: Go column by column, and keep two arrays: the sum of the differences, and their count.
    hint: `pd.concat([table[name], other[name]])` is the column to take the range from.
        `pd.api.types.is_numeric_dtype` and `getattr(column.dtype, 'ordered', False)` tell its kind.
    hint: `cat.codes` and `pd.factorize` turn a gap into −1. Ask `isna()` where the gaps are.
    ignores_the_order: or getattr(column.dtype, "ordered", False) =>
        You treated an ordered categorical as nominal. Its neighbouring levels are closer than
        others.
    spans_every_level: np.nanmax(x) - np.nanmin(x) or np.inf
        => (np.nanmax(x) - np.nanmin(x) or np.inf) if is_number else len(column.cat.categories) - 1
        An ordinal column's range is that of the codes that occur, and not of all its levels.
    ranges_from_one_table: np.nanmax(x) - np.nanmin(x) or np.inf
        => np.nanmax(x[: len(table)]) - np.nanmin(x[: len(table)]) or 1
        You took the ranges from `table` alone. They cover both tables.
    divides_by_every_column: np.where(count > 0, count, np.nan) => table.shape[1]
        A gap counted as a perfect match. Divide by the number of columns that the pair shares.
    loses_a_constant_column: np.inf), 0) => np.inf), 0); apart += 0 if np.nanmax(apart) else np.nan
        A constant column dropped out, perhaps as 0 / 0. It adds 0, and still counts as a column.
    no_range_in_one_table: np.nanmax(x) - np.nanmin(x) => np.ptp(x[: len(table)])
        Your ranges ignore `other`, so a difference can exceed 1. They cover both tables.
    alphabetical_levels: pd.Categorical(column) => pd.Categorical(column.astype(object))
        You number an ordered column's levels by the alphabet. They have an order of their own.
    gap_is_a_level: column.isna() => column.isna() & (not getattr(column.dtype, "ordered", False))
        A gap in an ordered column counts as a level here: `cat.codes` gives it −1.
    gap_is_a_label: column.isna() => column.isna() & is_number
        Outside the columns of numbers, you compare a gap as if it were a value. Leave it out.
""")


@GOWER.edge_case("gaps", points=1)
def gappy_tables(rng: Generator, size: int) -> Arguments:
    """At size 2 a row is empty. At size 3 two rows share no column, though neither is empty."""
    gaps = rng.random((4 + size // 3, 3 + min(size // 2, 3))) < 0.25
    gaps[1] |= size == 2
    if size == 3:
        gaps[[0, -1]] = np.arange(gaps.shape[1]) % 2 == [[1], [0]]
    draw.assume(gaps.any(axis=0).all() and (~gaps).sum(axis=0).min() > 1)
    table = mixed_table(rng, size, len(gaps))
    table = table.mask(gaps & (table.columns != "rain"))  # A boolean column can hold no gap.
    table.loc[table.index[4:] if size == 6 else [], "delay"] = np.nan  # `other` has none of it.
    draw.assume((table.nunique() >= 2).all())
    return split(table, size)


@GOWER.edge_case("a constant column", points=0.5)
def constant_column(rng: Generator, size: int) -> Arguments:
    table = mixed_table(rng, size, 3 + size // 4)
    name = "plane" if size == 2 else "delay"
    table[name] = table[name].array[[0] * len(table)]
    return split(table, size)


@GOWER.also_right
def cell_by_cell(table: pd.DataFrame, other: pd.DataFrame | None = None) -> Any:
    other, terms = table if other is None else other, []
    for name, column in pd.concat([table, other]).items():
        if getattr(column.dtype, "ordered", False):
            column = column.cat.codes.where(column.notna())
        width = column.max() - column.min() if column.dtype.kind in "if" else 0
        pairs = product(column.iloc[: len(table)], column.iloc[len(table) :])
        known = np.outer(table[name].notna(), other[name].notna()).ravel()
        terms.append(
            np.where(known, [abs(x - y) / width if width else x != y for x, y in pairs], np.nan)
        )
    return pd.DataFrame(terms).mean().to_numpy().reshape(len(table), -1).tolist()


def deck(rng: Generator, size: int, enough: bool = True) -> Arguments:
    """There are more takers than one donor may serve. If not `enough`, more than all of them."""
    limit = 2 if size in (3, 5, 8, 11) else 1
    takers = limit + 1 + size // 7
    donors = 2 + size // 6 if enough else 0 if size == 2 else (takers - 1) // limit
    table = mixed_table(rng, size, max(takers + donors, 3))
    gaps = np.zeros(table.shape, dtype=bool)
    order = rng.permutation(len(table))
    if size in (4, 7, 10):  # The first taker is at distance 0 from a donor.
        table.iloc[order[donors:].min()] = table.iloc[order[0]]
    for row in order[donors:]:
        gaps[row, rng.choice(np.flatnonzero(table.columns != "rain"), 1 + (rng.random() < 0.4))] = 1
    D = gower_distances(table := table.mask(gaps))[gaps.any(axis=1)][:, ~gaps.any(axis=1)]
    draw.assume(not enough or size == 12 or np.bincount(D.argmin(axis=1)).max() > limit)
    draw.assume(all(map(draw.apart, D)) and (table.nunique() >= 2).all())
    return table, takers if size == 12 else limit


HOT_DECK = Exercise("hot_deck", deck, Table(), points=4, builds_on=[GOWER], lesson=LESSON)
HOT_DECK.edge_case("the donors run out", partial(deck, enough=False), points=1)
HOT_DECK.feedback("""
    hint: Work with positions, as `gower_distances` does. `table.isna().any(axis=1).to_numpy()` says
        which rows need a donor.
    hint: Keep a count of each donor's turns left, and choose among those above 0.
    hint: Write into a copy, one cell at a time: `filled.iloc[i, j] = table.iloc[donor, j]`.
    has_no_limit: turns[donor] -= 1 => pass
        A donor gave more often than `limit` allows. Count its turns.
    overwrites_the_row: np.flatnonzero(gaps[i]) => range(table.shape[1])
        You copied the donor's whole row. Only the gaps are filled.
    goes_by_label: D, gaps, filled = => table = table.sort_index(); D, gaps, filled =
        Rows take their turns from the top of the table, and not in order of label.
    takes_the_farthest: D[i] => -D[i]
        You chose the farthest donor. Gower's distance is 0 for rows that are alike.
    nearest_or_nothing: np.where(turns > 0, D[i], np.inf) => np.where(gaps.any(1), np.inf, D[i])
    and: np.flatnonzero(gaps[i]) => np.flatnonzero(gaps[i] & (turns[donor] >= 0))
        A row keeps its gaps once its nearest donor is used up. Another donor may still be free.
    takers_give: -= 1 => -= 1; turns[i] = limit
    and: table.iloc[donor, j] => filled.iloc[donor, j]
        A row that you filled became a donor. Donors have no gap in the original table.
""")


@HOT_DECK.also_right
def by_records(table: pd.DataFrame, limit: int) -> pd.DataFrame:
    D, rows = gower_distances(table), table.to_dict("records")
    needs = [[name for name, value in row.items() if pd.isna(value)] for row in rows]
    used: list[int] = []
    for i, row in enumerate(rows):
        free = [(D[i][j], j) for j in range(len(rows)) if not needs[j] and used.count(j) < limit]
        if needs[i] and free:
            used.append(min(free)[1])
            row.update({name: rows[used[-1]][name] for name in needs[i]})
    return pd.DataFrame(rows, index=table.index)


def swap_costs(D: FloatArray, medoids: list[int]) -> FloatArray:
    """Entry (a, i) is the cost with row i in place of medoid a."""
    rest = [np.delete(D[medoids], at, axis=0) for at in range(len(medoids))]
    return np.array([np.minimum(D, R.min(axis=0, initial=np.inf)).sum(axis=1) for R in rest])


def distances_and_medoids(rng: Generator, size: int) -> tuple[FloatArray, list[int]]:
    """Whole numbers, so that costs which are equal are exactly equal."""
    n, k = 4 + size, 1 if size == 4 else 2 + size // 5
    upper = np.triu(rng.integers(1, 10 * size, (n, n)), k=1) * (10_000.0 if size == 9 else 1.0)
    return upper + upper.T, rng.choice(n, k, replace=False).tolist()


def one_best_swap(rng: Generator, size: int) -> Arguments:
    """At size 1 it saves as little as it can. At size 2 it brings in row 0."""
    D, medoids = distances_and_medoids(rng, size)
    best, second = np.sort(costs := swap_costs(D, medoids), axis=None)[:2]
    draw.assume(size != 2 or best in costs[:, 0])
    draw.assume(
        best < second and 0 < D[medoids].min(axis=0).sum() - best <= (1 if size == 1 else np.inf)
    )
    return D, medoids


BEST_SWAP = Exercise("best_swap", one_best_swap, RowSet(), points=3, lesson=LESSON)
BEST_SWAP.feedback("""
    hint: Write the cost first. `D[:, medoids]` holds every point's distance to each medoid.
    hint: Try each pair of a medoid to drop and a point to add, always from the given medoids. Start
        with those as the best so far.
    takes_the_first: best = chosen => return chosen
        You took the first swap that helps. Try them all, and take the best.
    squares_the_distances: best = medoids => best, D = medoids, D**2
        You squared the distances, as k-means does. This cost adds them as they are.
    always_swaps: range(len(D)) => sorted(set(range(len(D))) - set(medoids))
    and: if D[:, chosen] => if best is medoids or D[:, chosen]
        You swapped although the cost did not fall. Then the medoids stay as they are.
    stays_in_its_cluster: range(len(D)) => np.flatnonzero(D[old] == D[medoids].min(axis=0))
        This moves a medoid only within its own cluster. A swap may bring in any other point.
""")


@BEST_SWAP.edge_case("no swap lowers the cost", points=1)
def no_swap_helps(rng: Generator, size: int) -> Arguments:
    """At size 3 every point is a medoid. At even sizes a swap costs just the same, and stands
    where a search that accepts ties would end on it: last at size 2, and first at size 6."""
    (D, medoids), at = distances_and_medoids(rng, min(size, 3)), -1 if size == 2 else 0
    while (better := BEST_SWAP.reference(D, medoids)) != medoids:
        medoids = better
    costs = swap_costs(D, medoids)
    draw.assume(size % 2 or (costs[at, at] == costs.min() and range(len(D))[at] not in medoids))
    return (D[:3, :3], [2, 0, 1]) if size == 3 else (D, medoids)


@BEST_SWAP.also_right
def all_newcomers_at_once(D: FloatArray, medoids: list[int]) -> set[int]:
    at, row = divmod((costs := swap_costs(D, medoids)).argmin(), len(D))
    helps = costs.min() < costs[0, medoids[0]]
    return set(medoids) - {medoids[at]} | {int(row)} if helps else set(medoids)
