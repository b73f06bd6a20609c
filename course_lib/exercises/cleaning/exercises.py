"""The exercises of lab 01. A solution is shown as it stands, so it needs only `np` and `pd`."""

import re
from itertools import combinations

import numpy as np
import pandas as pd

from autograder.checks import Column, Exercise, Values
from course_lib.exercises.cleaning import inputs

# Exercise 1


def first_word(names: pd.Series) -> pd.Series:
    return names.str.upper().str.split().str[0]


FIRST_WORD = Exercise(first_word, inputs.makers, Column())
FIRST_WORD.feedback("""
    hint: Each step needs its own `.str`, as in `names.str.lower().str.len()`.
    hint: `.str.split()` makes a list of words in each row, and `.str[0]` takes each list's first.
    keeps_the_case: .str.upper() =>
        Airbus and AIRBUS are still two makers. Put the names in capitals.
    splits_at_each_space: split() => split(" ")
        If a name starts with a space, `split(" ")` gives an empty first piece. `split()`, with no
        argument, skips the spaces.
    spells_out_gaps: [0] => [0].fillna("NAN")
        NaN has become a maker called NAN. `.str` leaves NaN alone; `str` doesn't.
""")


@FIRST_WORD.also_right
def name_by_name(names: pd.Series) -> list[str | None]:
    return [None if pd.isna(name) else name.strip().partition(" ")[0].upper() for name in names]


# Exercise 2


def family(models: pd.Series) -> pd.Series:
    return models.str.extract(r"^(7\d7|A3\d\d)", expand=False)


FAMILY = Exercise(family, inputs.models, Column())
FAMILY.feedback("""
    hint: A Boeing's family is `7\\d7`. Write the Airbus pattern, and join the two with `|`.
    hint: Put the choice in brackets, with `^` before them. With `expand=False`, `extract` returns a
        Series.
    matches_anywhere: ^ =>
        Your pattern also matches in the middle of a model. `^` ties it to the start.
    splits_at_the_hyphen: extract(r"^(7\\d7|A3\\d\\d)", expand=False) => split("-").str[0]
        Other makers' models should give NaN. Splitting at the hyphen keeps them.
""")


@FAMILY.also_right
def with_the_re_module(models: pd.Series) -> list[str | None]:
    matches = [re.match("A3[0-9]{2}|7[0-9]7", str(model)) for model in models]
    return [match[0] if match else None for match in matches]


# Exercise 3


def quasi_constant(table: pd.DataFrame, tol: float) -> list[str]:
    return [
        name
        for name in table.columns
        if table[name].value_counts(normalize=True, dropna=False).max() >= tol
    ]


QUASI_CONSTANT = Exercise(quasi_constant, inputs.lopsided_table, Values(ordered=False))
QUASI_CONSTANT.feedback("""
    hint: Loop over `table.columns`, and find each column's top share.
    hint: `value_counts` leaves NaN out unless you pass `dropna=False`.
    misses_the_boundary: >= => >
        A top share of exactly `tol` counts too. Use `>=`.
    leaves_gaps_out: , dropna=False =>
        Your shares leave NaN out. Here it counts as a value: `dropna=False`.
    lists_the_others: >= => <
        These are the columns to keep. Return the ones that hardly vary.
""")


@QUASI_CONSTANT.also_right
def by_counting_text(table: pd.DataFrame, tol: float) -> set[str]:
    counts = {name: np.unique(list(map(str, table[name])), return_counts=True)[1] for name in table}
    return {name for name in counts if max(counts[name]) >= tol * len(table)}


# Exercise 4


def redundant(table: pd.DataFrame) -> list[str]:
    seen, repeats = [], []
    for name in table.columns:
        codes = pd.factorize(table[name], use_na_sentinel=False)[0].tolist()
        if codes in seen:
            repeats.append(name)
        seen.append(codes)
    return repeats


REDUNDANT = Exercise(redundant, inputs.table_with_twins, Values(ordered=False))
REDUNDANT.feedback("""
    hint: Go from left to right, and keep a list of the codes that you have seen.
    hint: Turn each column's codes into a list with `.tolist()`. Then `codes in seen` works.
    finds_exact_copies: pd.factorize(table[name], use_na_sentinel=False)[0] => table[name].map(str)
        You compared the values, which finds exact copies only. Compare the codes.
    counts_the_values: [0].tolist() => [0].max()
        Two columns can have equally many values and still group the rows differently. Compare their
        codes, row by row.
""")


@REDUNDANT.also_right
def by_counting_pairs(table: pd.DataFrame) -> set[str]:
    def distinct(*names: str) -> int:
        return len(table[list(names)].drop_duplicates())

    return {b for a, b in combinations(table, 2) if distinct(a) == distinct(b) == distinct(a, b)}


@REDUNDANT.mistake("One column of each set must stay. Leave the leftmost out of your list.")
def lists_the_original_too(table: pd.DataFrame) -> set[str]:
    return {*redundant(table), *redundant(table.iloc[:, ::-1])}


# Exercise 5


def binarise(values: pd.Series, threshold: float) -> pd.Series:
    return (values > threshold).astype(float).where(values.notna())


BINARISE = Exercise(binarise, inputs.readings, Column())
BINARISE.feedback("""
    hint: Compare first, and turn the result into floats, which can hold NaN.
    hint: `flags.where(condition)` keeps the flags where the condition holds, and puts NaN
        elsewhere. `values.notna()` is such a condition.
    fills_the_gaps: .where(values.notna()) =>
        NaN has become 0, because `NaN > threshold` is False. Put each NaN back.
    includes_the_threshold: > threshold => >= threshold
        A value equal to the threshold gives 0. Otherwise no rain would count as rain.
""")


@BINARISE.also_right
def by_a_step_function(values: pd.Series, threshold: float) -> np.ndarray:
    return np.heaviside(values.to_numpy() - threshold, 0)


EXERCISES = [FIRST_WORD, FAMILY, QUASI_CONSTANT, REDUNDANT, BINARISE]
