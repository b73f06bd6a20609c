"""Lab 08's exercises on joining and tuning steps. A solution imports what it needs itself.

The mistakes are worked in NumPy, since they run on every case whenever the lab starts.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from autograder.checks import Exercise, Numbers, Together, Values, draw

Fill = Callable[[np.ndarray], Any]
_FILLS: dict[str, Fill] = {"mean": np.nanmean, "median": np.nanmedian}


def _train_and_new(rng: np.random.Generator, size: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Both have gaps in both columns, and the new rows have a maker that training lacks."""

    def table(makers: list[str | None]) -> pd.DataFrame:
        temps = rng.choice(np.arange(20.0, 90), len(makers), replace=False)
        temps[rng.integers(len(makers))] = np.nan
        return pd.DataFrame(
            {"hour": rng.integers(6, 22, len(makers)), "temp": temps, "maker": makers}
        )

    seen = ["BOEING", None, "AIRBUS", *rng.choice(["AIRBUS", "BOEING"], 1 + size // 3).tolist()]
    return table(seen), table([None, "CESSNA", "BOEING"])


def _delays(rng: np.random.Generator, size: int) -> tuple[pd.DataFrame, np.ndarray, int]:
    """Every fold has both origins and a gap, and the two strategies score differently."""
    folds = 2 + (size % 6 == 0)
    count = 6 * folds
    temps = 30 + rng.exponential(15, count).round()
    y = (2 * temps + rng.normal(0, 8, count)).round()
    temps[::6] = np.nan
    X = pd.DataFrame({"temp": temps, "origin": ["JFK", "LGA"] * (count // 2)})
    draw.assume(np.ptp(list(_scores(X, y, folds).values())) > 1e-3)
    return X, y, folds


# Exercise 3


def prepare_rows(train: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    from sklearn.compose import ColumnTransformer
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    for_temp = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    for_maker = make_pipeline(
        SimpleImputer(strategy="constant", fill_value="unknown"),
        OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    prepare = ColumnTransformer(
        [("temp", for_temp, ["temp"]), ("maker", for_maker, ["maker"])], remainder="passthrough"
    )
    return prepare.fit(train).transform(new)


PREPARE_ROWS = Exercise(prepare_rows, _train_and_new, Numbers())
PREPARE_ROWS.feedback("""
    hint: Two steps on the same column go in a row: join them with `make_pipeline`.
    hint: Each part is a triple, such as `("temp", for_temp, ["temp"])`. The columns go in a list.
    hint: You need `handle_unknown="ignore"` for the encoder, and `remainder="passthrough"`.
""")


def _prepared(train: pd.DataFrame, new: pd.DataFrame, fill: Fill = np.nanmedian) -> np.ndarray:
    middle = fill(train["temp"].to_numpy())
    seen, unseen = (np.nan_to_num(table["temp"], nan=middle) for table in (train, new))
    levels = sorted(set(train["maker"].fillna("unknown")))
    makers = new["maker"].fillna("unknown").to_numpy()[:, None] == levels
    return np.column_stack([(unseen - seen.mean()) / seen.std(), makers, new["hour"]])


@PREPARE_ROWS.also_right
def step_by_step(train: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    return _prepared(train, new)


@PREPARE_ROWS.mistake("You fitted on the new rows. Call `fit(train)`, and then `transform(new)`.")
def fits_on_the_new_rows(train: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    return _prepared(new, new)


@PREPARE_ROWS.mistake('The column `hour` was dropped. Pass `remainder="passthrough"`.')
def drops_the_rest(train: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    return _prepared(train, new)[:, :-1]


@PREPARE_ROWS.mistake('`SimpleImputer` uses the mean unless you pass `strategy="median"`.')
def fills_with_the_mean(train: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    return _prepared(train, new, np.nanmean)


# Exercise 5


def tune(X: pd.DataFrame, y: np.ndarray, folds: int) -> tuple[str, float]:
    from sklearn.compose import ColumnTransformer
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import GridSearchCV
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import OneHotEncoder

    prepare = ColumnTransformer(
        [("fill", SimpleImputer(), ["temp"]), ("encode", OneHotEncoder(), ["origin"])]
    )
    model = Pipeline([("prepare", prepare), ("predict", LinearRegression())])
    grid = {"prepare__fill__strategy": ["mean", "median"]}
    search = GridSearchCV(model, grid, cv=folds, refit=False).fit(X, y)  # no final model is needed
    return search.best_params_["prepare__fill__strategy"], search.best_score_


TUNE = Exercise(tune, _delays, Together(strategy=Values(), score=Numbers()))
TUNE.feedback("""
    hint: If the pipeline calls its `ColumnTransformer` "prepare", and that calls its imputer
        "fill", the setting is `"prepare__fill__strategy"`.
    hint: Fit `GridSearchCV(model, grid, cv=folds)` on the raw `X`. Then read its `best_params_` and
        `best_score_`.
""")


def _score(X: pd.DataFrame, y: np.ndarray, value: float, fit: Any, held: Any) -> float:
    """R² on the rows `held` of a line through the rows `fit`, with `value` in the gaps."""
    A = np.column_stack(
        [np.nan_to_num(X["temp"], nan=value), X["origin"] == "JFK", np.ones(len(y))]
    )
    errors = y[held] - A[held] @ np.linalg.lstsq(A[fit], y[fit])[0]
    return 1 - np.mean(errors**2) / y[held].var()


def _scores(X: pd.DataFrame, y: np.ndarray, folds: int, leak: bool = False) -> dict[str, Any]:
    temps, fold = X["temp"].to_numpy(), np.arange(len(y)) * folds // len(y)
    helds = [fold == number for number in range(folds)]
    return {
        name: np.mean([_score(X, y, fill(temps[~held | leak]), ~held, held) for held in helds])
        for name, fill in _FILLS.items()
    }


def _best(scores: dict[str, float]) -> tuple[str, float]:
    return max(scores.items(), key=lambda item: item[1])


@TUNE.also_right
def fold_by_fold(X: pd.DataFrame, y: np.ndarray, folds: int) -> tuple[str, float]:
    return _best(_scores(X, y, folds))


@TUNE.mistake(
    "The gaps were filled before the folds were made, which leaks. Put the `ColumnTransformer` "
    "inside the pipeline that you search."
)
def fills_before_the_split(X: pd.DataFrame, y: np.ndarray, folds: int) -> tuple[str, float]:
    return _best(_scores(X, y, folds, leak=True))


@TUNE.mistake(
    "`search.score(X, y)` scores the rows that the winner was fitted on. The cross-validated "
    "score is `search.best_score_`."
)
def scores_its_own_rows(X: pd.DataFrame, y: np.ndarray, folds: int) -> tuple[str, float]:
    strategy, every = _best(_scores(X, y, folds))[0], slice(None)
    return strategy, _score(X, y, _FILLS[strategy](X["temp"].to_numpy()), every, every)
