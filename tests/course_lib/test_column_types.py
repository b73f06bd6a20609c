"""The same values give the same result in every reference module, however pandas stores them."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from sklearn.pipeline import make_pipeline

from course_lib import association, completion, encoding, imputing, inference
from course_lib.gower import gower_distances
from course_lib.transformers import ElapsedTime, MeanImputer, RareLabelGrouper

PLAIN = pd.Series([1, 4, 2, None, 4, 1, 2, 2, 4, 1, 1, 4])
DAYS = pd.Timestamp("2013-01-01") + pd.to_timedelta(PLAIN, unit="D")
OTHER = np.random.default_rng(0).normal(size=len(PLAIN))
INDEX = pd.MultiIndex.from_product([[2, 1, 0], list("wxyw")])

NUMBERS = {
    "float32": PLAIN.astype("float32"),
    "nullable": PLAIN.astype("Int64"),
    "objects": PLAIN.astype("Int64").astype(object),
    "decimals": PLAIN.map(Decimal, na_action="ignore"),
}
TIMES = {"naive": DAYS, "zoned": DAYS.dt.tz_localize("America/New_York"), "dates": DAYS.dt.date}
ORDERED = (
    NUMBERS
    | TIMES
    | {
        "periods": DAYS.dt.to_period("D"),
        "durations": DAYS - DAYS[0],
        "ordered": PLAIN.astype(pd.CategoricalDtype([1, 2, 3, 4], ordered=True)),
    }
)
TEXT = PLAIN.map({1: "a", 2: "b", 4: "c"})
LABELS = {dtype: TEXT.astype(dtype) for dtype in ["str", "string", "object", "category"]}
FLAGS = PLAIN.astype("Int64") > 1
BOOLEANS = {"nullable": FLAGS, "as read_csv gives": FLAGS.astype(object).fillna(np.nan)}

ON_LEVELS = [
    lambda t: association.cramers_v(t["x"], t["y"] > 0),
    lambda t: association.theils_u(t["x"], t["y"] > 0),
    lambda t: encoding.sum_coding(t["x"], t["x"]),
    lambda t: encoding.mean_encode(t["x"], t["y"], t["x"], m=1),
]
ON_ORDER = [
    lambda t: association.spearman(t["x"], t["y"]),
    lambda t: association.ncc(t["x"], t["y"], bins=3),
    gower_distances,
]
ON_AMOUNTS = [
    lambda t: association.correlated_pairs(t, threshold=0)["r"].item(),
    lambda t: inference.hotelling_t2(t[:6], t[6:]),
    lambda t: imputing.knn_impute(t, k=2),
    lambda t: completion.soft_impute(t, penalty=1, tolerance=0, max_steps=5),
    lambda t: MeanImputer(["x"]).fit_transform(t),
]


def table_of(column):
    return pd.DataFrame({"x": column, "y": OTHER}).set_axis(INDEX)


def each(columns):
    return pytest.mark.parametrize("column", columns.values(), ids=list(columns))


def assert_same_results(functions, column, plain):
    table = table_of(column)
    for function in functions:
        assert_allclose(function(table), function(table_of(plain).reset_index(drop=True)))
    assert_frame_equal(table, table_of(column))


@each(ORDERED | LABELS)
def test_any_column_has_levels(column):
    assert_same_results(ON_LEVELS, column, PLAIN)


@each(ORDERED)
def test_any_column_with_an_order_has_ranks_and_a_range(column):
    assert_same_results(ON_ORDER, column, PLAIN)


@each(NUMBERS)
def test_any_column_of_numbers_has_amounts(column):
    assert_same_results(ON_AMOUNTS, column, PLAIN)


@each(BOOLEANS)
def test_booleans_with_a_gap_are_zeros_and_ones(column):
    assert_same_results(ON_LEVELS + ON_ORDER + ON_AMOUNTS, column, FLAGS.astype(float))


def prepared(column):
    steps = make_pipeline(RareLabelGrouper(tol=0.3), MeanImputer(), ElapsedTime())
    return steps.fit_transform(table_of(column))["x"]


@each(NUMBERS)
def test_by_default_numbers_are_filled_and_not_grouped(column):
    assert_allclose(prepared(column), PLAIN.fillna(PLAIN.mean()))


@each(TIMES)
def test_by_default_times_are_counted_and_not_grouped(column):
    assert_allclose(prepared(column), PLAIN - 1)


def test_a_biscaler_does_not_advise_what_was_already_done():
    with pytest.raises(ValueError, match="Try more columns"):
        imputing.BiScaler.fit(table_of(PLAIN), scale_rows=False, max_steps=50)
