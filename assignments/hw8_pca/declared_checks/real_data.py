"""Parts 3 and 4: the weather's loadings, map and last component, and the reader of digits."""

from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.neighbors import KNeighborsClassifier

from autograder.checks import Choice, Data, Model, Plot, UpToSign, Value
from course_lib import pca
from course_lib.arrays import FloatArray, IntArray

Reader = Callable[[pd.DataFrame], IntArray]

WEATHER = Data("weather")

LOADINGS = Value("first_loadings", UpToSign(), points=2, data=WEATHER, decimals=3)
LOADINGS.feedback("""
    hint: `weather[MEASURES].to_numpy()` leaves out the seasons. Standardise that.
    not_standardised: fit(standardised) => fit(readings)
        These are the loadings of the raw columns, whose units differ. Standardise them first.
    takes_a_column: components_[0] => components_[:, 0]
        These are the temperature's loadings on all six components. A component is a row.
""")


@LOADINGS.also_right
def from_the_correlations(weather: pd.DataFrame) -> FloatArray:
    return np.linalg.eigh(weather.corr(numeric_only=True)).eigenvectors[:, -1].round(3)


MAP = Plot("weather_map", points=3, data=WEATHER, coloured=True, up_to_sign=True)
MAP.feedback("""
    hint: The scores are the standardised table times the transpose of its first two components.
    hint: `plot_clusters(scores, labels, xlabel=..., ylabel=...)` returns its axes.
    not_standardised: fit_transform(standardised) => fit_transform(readings)
        These are the scores of the raw columns. Standardise them first.
    two_columns: PCA(2).fit_transform(standardised) => standardised[:, :2]
        These are the first two columns of the table. Plot the scores on the first two components.
    equal_spreads: PCA(2) => PCA(2, whiten=True)
        Both of these scores have variance 1. Multiply each column of `U` by its singular value.
    swapped: plot_clusters(day_scores, => plot_clusters(day_scores[:, ::-1],
        The first score goes across, and the second up.
""")


@MAP.also_right
def season_by_season(weather: pd.DataFrame) -> Figure:
    readings = weather.drop(columns="season")
    U, sizes, _ = np.linalg.svd((readings - readings.mean()) / readings.std(), full_matrices=False)
    figure, ax = plt.subplots()
    for season in weather["season"].unique():
        ax.plot(*(U * sizes)[weather["season"] == season, :2].T, "o")
    ax.set(xlabel="PC1", ylabel="PC2")
    return figure


Choice(
    "last_component",
    several=True,
    points=2,
    hints=["What is each day's sixth score, roughly? Write that as an equation in the columns."],
    right={
        "a": "The sixth score is always near 0, which is an equation that ties those columns.",
        "d": "What a reconstruction loses is the variance of the components that it drops.",
    },
    wrong={
        "b": "One of the three can go, since the others settle it. Together they hold half the "
        "variance, and most of the first component.",
        "c": "This is the direction in which the days do not vary. The two rise and fall together.",
    },
)

READER = Model(
    "read_digits",
    train="digits.csv",
    held_out="held_out.csv",
    target="digit",
    metric="accuracy",
    thresholds={0.6: 1, 0.85: 2, 0.93: 4},
)
READER.feedback("""
    hint: `table.to_numpy(dtype=float)` gives the new rows. Each digit learns from its own rows.
    hint: Stack the ten results of `oddness`, and take `np.argmin` over the digits.
""")


def by_oddness(digits: pd.DataFrame, k: int, pick: Callable[..., IntArray]) -> Reader:
    fits = [pca.fit(rows.drop(columns="digit"), k) for _, rows in digits.groupby("digit")]

    def read(table: pd.DataFrame) -> IntArray:
        misses = [table.to_numpy() - own.rebuild(own.scores(table)) for own in fits]
        return pick(np.square(misses).sum(axis=2), axis=0)

    return read


@READER.mistake("You chose the digit that rebuilds each picture worst. Take the least oddness.")
def most_odd(digits: pd.DataFrame) -> Reader:
    return by_oddness(digits, 10, np.argmax)


@READER.mistake("One component is too few for a digit to rebuild its own pictures. Try more.")
def one_component(digits: pd.DataFrame) -> Reader:
    return by_oddness(digits, 1, np.argmin)


@READER.also_right
def by_the_nearest_picture(digits: pd.DataFrame) -> Reader:
    return KNeighborsClassifier(1).fit(digits.drop(columns="digit"), digits["digit"]).predict
