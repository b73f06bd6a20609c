"""The exercises of the start page. A solution is shown as it stands, so it needs only `np`."""

import numpy as np
import pandas as pd

from autograder.checks import Exercise, Lookup, Numbers


def _points(rng: np.random.Generator, size: int) -> tuple[np.ndarray]:
    """Never square, so that a mix-up of rows and columns shows. The small ones have whole means."""
    rows, columns = size + 2, 2 + size // 5
    return (rows * rng.integers(0, 5, (rows, columns)) + np.arange(1.0, columns + 1),)


def _birds(rng: np.random.Generator, size: int) -> tuple[pd.DataFrame]:
    count = 2 + 2 * size
    species = rng.permutation(np.resize(["Adelie", "Gentoo", "Chinstrap"][: 2 + size // 4], count))
    masses = 100.0 * rng.choice(np.arange(30, 62), count, replace=False)
    return (pd.DataFrame({"species": species, "body_mass_g": masses}),)


# Exercise 1


def centre(X: np.ndarray) -> np.ndarray:
    return X - X.mean(axis=0)


CENTRE = Exercise(centre, _points, Numbers())
CENTRE.feedback("""
    hint: `X.mean(axis=0)` gives one mean for each column.
    hint: Subtracting a row from a table subtracts it from every row of the table.
    one_mean_for_all: axis=0 =>
        This subtracts one mean of the whole table. Each column has its own: `axis=0`.
    centres_the_rows: axis=0 => axis=1, keepdims=True
        This centres each row. For the columns' means, use `axis=0`.
    stops_at_the_means: X - =>
        These are the columns' means. Now subtract them from `X`.
""")


@CENTRE.also_right
def column_by_column(X: np.ndarray) -> np.ndarray:
    return np.column_stack([column - sum(column) / len(column) for column in X.T])


# Exercise 2


def heaviest_kg(birds: pd.DataFrame) -> pd.Series:
    return birds.groupby("species")["body_mass_g"].max() / 1000


HEAVIEST_KG = Exercise(heaviest_kg, _birds, Lookup())
HEAVIEST_KG.feedback("""
    hint: Begin as above: `birds.groupby("species")["body_mass_g"]`.
    hint: `.max()` takes the largest of each group, and a Series can be divided by a number.
    in_grams: / 1000 =>
        These are the right birds, in grams. A kilogram is 1,000 grams.
    takes_the_mean: max => mean
        This is each species' mean. Take its largest mass.
""")


@HEAVIEST_KG.also_right
def as_a_dict(birds: pd.DataFrame) -> dict[str, float]:
    lightest_first = birds.sort_values("body_mass_g").itertuples()
    return {bird.species: bird.body_mass_g / 1000 for bird in lightest_first}


EXERCISES = [CENTRE, HEAVIEST_KG]
