"""Lab 08's two transformers. A solution is shown as it stands."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from autograder.checks import Exercise, Transformer

Split = tuple[dict[str, Any], pd.DataFrame, None, pd.DataFrame]
_COLUMNS = ["temp", "seats", "wind"]


def _numbers(rng: np.random.Generator, rows: int, columns: list[str]) -> pd.DataFrame:
    values = rng.choice(60, (rows, len(columns)), replace=False).astype(float)
    return pd.DataFrame(values, rng.choice(90, rows, replace=False) + 10, columns)


def _split(rng: np.random.Generator, size: int) -> Split:
    columns = _COLUMNS[: 1 + size // 5]
    return {}, _numbers(rng, 2 + size // 2, columns), None, _numbers(rng, 2, columns)


def _constant_column(rng: np.random.Generator, size: int) -> Split:
    settings, X, y, X_new = _split(rng, size)
    return settings, X.assign(temp=70.0), y, X_new


def _split_with_gaps(rng: np.random.Generator, size: int) -> Split:
    """One column has a gap in training only, one in the new rows only, and any third in both."""
    columns = rng.permutation(_COLUMNS)[: 2 + (size > 2)].tolist()
    X, X_new = _numbers(rng, 3 + size // 4, columns), _numbers(rng, 2, columns)
    X.iloc[0, ::2] = X_new.iloc[1, 1:] = np.nan
    return {}, X, None, X_new


# Exercise 1


class Standardiser(TransformerMixin, BaseEstimator):
    def fit(self, X: pd.DataFrame, y: object = None) -> "Standardiser":
        self.means_ = X.mean()
        self.spreads_ = X.std(ddof=0).replace(0, 1)
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return (X - self.means_) / self.spreads_

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        return self.means_.index.to_numpy()


STANDARDISER = Exercise(Standardiser, _split, Transformer(), banned=["sklearn.preprocessing"])
STANDARDISER.edge_case("a column that is constant in training", _constant_column)
STANDARDISER.feedback("""
    hint: `fit` stores two Series, `X.mean()` and `X.std(ddof=0)`. `transform` uses only those.
    hint: `.replace(0, 1)` mends the standard deviation of a constant column.
    MeasuresTheNewRows: - self.means_ => - X.mean()
    and: / self.spreads_ => / X.std(ddof=0).replace(0, 1)
        These are the new rows' own mean and spread. Use the ones that `fit` stored.
    DividesByOneLess: ddof=0 =>
        pandas divides by n − 1 unless you write `std(ddof=0)`.
    DividesByZero: .replace(0, 1) =>
        A constant column has a standard deviation of 0. Divide it by 1 instead.
""")


@STANDARDISER.also_right
class ColumnByColumn(TransformerMixin, BaseEstimator):
    def fit(self, X: pd.DataFrame, y: object = None) -> "ColumnByColumn":
        self.learnt_ = {name: (np.mean(X[name]), np.std(X[name]) or 1) for name in X}
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return pd.DataFrame({name: (X[name] - m) / s for name, (m, s) in self.learnt_.items()})

    def get_feature_names_out(self, input_features: object = None) -> list[str]:
        return list(self.learnt_)


# Exercise 2


class GapFlags(TransformerMixin, BaseEstimator):
    def fit(self, X: pd.DataFrame, y: object = None) -> "GapFlags":
        self.columns_ = list(X.columns)
        self.flagged_ = [name for name in X if X[name].isna().any()]
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return X.assign(**{f"{name}_gap": X[name].isna().astype(int) for name in self.flagged_})

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        return np.array(self.columns_ + [f"{name}_gap" for name in self.flagged_])


GAP_FLAGS = Exercise(GapFlags, _split_with_gaps, Transformer(), banned=["sklearn.impute"])
GAP_FLAGS.feedback("""
    hint: Decide in `fit` which columns get a flag: those where `X[name].isna().any()`.
    hint: `fit` must also store all the names, since `get_feature_names_out` is given no table.
    AsksTheNewRows: int) for name in self.flagged_ => int) for name in X if X[name].isna().any()
        The new rows are choosing the columns, so the model would get different ones each time.
        Choose them in `fit`.
    NamesOnlyTheOld: + [f"{name}_gap" for name in self.flagged_] =>
        The table is right. The names must list the new columns as well as the old.
""")


@GAP_FLAGS.also_right
class FlagsFirst(TransformerMixin, BaseEstimator):
    def fit(self, X: pd.DataFrame, y: object = None) -> "FlagsFirst":
        self.gappy_ = X.columns[X.count() < len(X)]
        self.names_ = self.transform(X).columns
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return pd.concat([X[self.gappy_].isna().add_suffix("_gap"), X], axis=1)

    def get_feature_names_out(self, input_features: object = None) -> pd.Index:
        return self.names_


@GAP_FLAGS.mistake("`X[...] = ...` writes into the caller's table. Start with `X = X.copy()`.")
class WritesIntoX(GapFlags):
    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        for name in self.flagged_:
            X[f"{name}_gap"] = X[name].isna()
        return X
