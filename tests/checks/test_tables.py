"""Tables travel as plain data, and are compared by label."""

import json
from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.checks import Column, Exercise, Lookup, Numbers, Table, Together, Values, codec
from autograder.checks.calling import call_answer
from autograder.checks.cases import draw_check
from autograder.checks.compare import difference
from autograder.checks.describe import show
from autograder.checks.judge import judge
from autograder.checks.judge_variable import shaped_like

TIMES = pd.to_datetime(pd.Series(["2013-03-10 06:30", None, "2013-11-03 05:30"]))
EVERY_KIND = pd.DataFrame(
    {
        "float": [1.5, np.nan, -np.inf],
        "small": np.array([1, 2, 3], dtype="uint8"),
        "nullable": pd.array([2**60 + 1, None, 3], dtype="Int64"),
        "flag": [True, False, True],
        "maybe": pd.array([True, None, False]),
        "text": ["NaN", None, ""],
        "string": pd.array(["a", None, "b"], dtype="string"),
        "mixed": pd.Series([1, "a", None], dtype=object),
        "size": pd.Categorical(["S", None, "L"], ["S", "M", "L"], ordered=True),
        "naive": TIMES.dt.as_unit("ns"),
        "zoned": TIMES.dt.tz_localize("UTC").dt.tz_convert("America/New_York"),
        "offset": TIMES.dt.tz_localize("+05:30"),
        "span": TIMES - TIMES[0],
    }
)
T = pd.DataFrame({"n": [1.0, np.nan], "s": ["a", None]}, index=[7, 3])


def travelled(value):
    return codec.decode(json.loads(json.dumps(codec.encode(value))))


@given(
    st.lists(st.sampled_from(list(EVERY_KIND)), max_size=4),
    st.lists(st.integers(0, 2), max_size=4),
    st.sampled_from(["small", "text", "zoned", "size", "mixed"]),
)
def test_a_table_survives_json_with_its_types_and_labels(columns, rows, index):
    table = EVERY_KIND.set_index(index, drop=False).iloc[rows][columns]
    pd.testing.assert_frame_equal(travelled(table), table)
    assert difference(Table(), table, travelled(table)) is None
    assert show(travelled(table))


@given(
    st.lists(
        st.sampled_from(["float", "small", "flag", "text", "mixed", "naive"]),
        min_size=1,
        max_size=3,
    )
)
def test_a_table_can_be_edited_like_one_that_pandas_made(names):
    ours = travelled(EVERY_KIND[names].set_axis(range(len(names)), axis=1))
    theirs = pd.DataFrame({n: EVERY_KIND[name] for n, name in enumerate(names)})
    if set(names) != {"naive"}:  # pandas would keep these in one block too.
        assert ours.to_numpy().flags.writeable == theirs.to_numpy().flags.writeable
    for table in (ours, theirs):
        table.iloc[0, 0] = table.iloc[2, 0]
        table["new"] = table.pop(len(names) - 1)
    pd.testing.assert_frame_equal(ours, theirs)


def test_cells_and_labels_that_are_objects_stay_as_they_are():
    cells = pd.Series([(1, 2), (3, 4)], dtype=object)
    words = pd.Series(["a", "b"], dtype=object)
    table = pd.DataFrame({"pair": cells, "list": cells.map(list), "word": words})
    table.index = pd.Index(words, dtype=object)
    pd.testing.assert_frame_equal(travelled(table), table)
    pd.testing.assert_series_equal(travelled(table["word"]), table["word"])


@pytest.mark.parametrize("name", EVERY_KIND)
def test_a_column_and_its_cells_survive(name):
    column = EVERY_KIND[name]
    pd.testing.assert_series_equal(travelled(column), column)
    assert difference(Column(), column, travelled(column.tolist())) is None


@pytest.mark.parametrize(
    ("comparison", "expected", "got"),
    [
        (Table(), T, T.iloc[::-1, ::-1]),
        (Table(), T, T.convert_dtypes()),
        (Table(), T, T.astype("category")),
        (Table(), T, T.astype(object)),
        (Table(), pd.DataFrame({"a": [1, 0]}), pd.DataFrame({"a": [True, False]})),
        (Table(), T.set_axis([1, 1]), T.set_axis([1, 1])),
        (Column(), T.n, T.n[::-1].rename("other")),
        (Column(), T.s, np.array(["a", None])),
        (Column(), EVERY_KIND.zoned, EVERY_KIND.zoned.dt.tz_convert("UTC")),
        (Lookup(), {"a": 0.1, "b": 2}, pd.Series({"b": 2, "a": np.float32(0.1)})),
        (Lookup(), {(1, "a"): 1}, pd.DataFrame({"a": [1]}, index=[1]).stack()),
        (Values(), "a", np.str_("a")),
        (Values(), pd.Timestamp("2013-01-02"), date(2013, 1, 2)),
        (Values(), pd.Timedelta(hours=1), np.timedelta64(60, "m")),
        (Values(), ["n", "s"], T.columns),
        (Values(), [], np.array([])),
        (Values(ordered=False), [("a", 0.5), ("b", 1.0)], {("b", 1), ("a", 0.5 + 1e-9)}),
        (Numbers(), [1, 2], pd.Series([1, 2], dtype=object)),
        (Together(table=Table(), n=Numbers()), (T, 1), [T, 1.0]),
    ],
)
def test_the_same_meaning_passes(comparison, expected, got):
    assert difference(comparison, codec.copy(expected), travelled(got)) is None


@pytest.mark.parametrize(
    ("comparison", "expected", "got", "complaint"),
    [
        (Table(), T, T.to_numpy(), "Expected a DataFrame"),
        (Table(), T, T.rename(columns={"s": "t"}), "column 's' is missing. The column 't' should"),
        (Table(), T, T[["n", "s", "s"]], "column 's' is there too often"),
        (Table(), T, T.reset_index(drop=True), "Keep the index"),
        (Table(), T, T.dropna(), "row 3 is missing"),
        (Table(), T, T.set_axis([3, 7]), "Row 7 of column 'n' should be 1, not NaN"),
        (Table(), T, T.fillna({"s": "nan"}), "should be NaN, not 'nan'"),
        (Table(), T, T.assign(n=["1.0", None]), "should be 1, not '1.0'"),
        (Table(ordered=True), T, T[["s", "n"]], "in the order ['n', 's']"),
        (Column(), T.n, T[["n"]], "but got a DataFrame"),
        (Column(), T.n, [1.0], "Expected 2 values"),
        (Column(), T.n, [np.inf, np.nan], "Row 7 should be 1, not inf"),
        (Column(), EVERY_KIND.zoned, EVERY_KIND.zoned.dt.tz_localize(None), "Row 0 should be"),
        (Lookup(), {"a": 1}, [1], "Expected a dict or a Series"),
        (Lookup(), {1: 1}, {"1": 1}, "key 1 is missing"),
        (Lookup(), {"a": 1}, {"a": 1.001}, "value for 'a' should be 1"),
        (Values(), ["a"], "a", "Expected a list"),
        (Values(), ["a", "b"], ["b", "a"], "Item 0 should be 'a'"),
        (Values(), ["a"], {"a"}, "Expected a list"),
        (Values(), "a", T, "should be 'a'"),
        (Values(ordered=False), ["a"], ["a", "a"], "listed too often"),
        (Values(ordered=False), [("a", "b")], [("b", "a")], "is missing"),
    ],
)
def test_a_difference_is_explained(comparison, expected, got, complaint):
    assert complaint in difference(comparison, codec.copy(expected), travelled(got))


def test_a_huge_table_arrives_as_a_description():
    assert isinstance(codec.copy(pd.DataFrame(np.zeros((10**5, 3)))), codec.Opaque)


def places(data, path=()):
    yield path
    items = (
        data.items() if isinstance(data, dict) else enumerate(data if type(data) is list else ())
    )
    for key, item in items:
        yield from places(item, (*path, key))


HONEST = json.dumps(codec.encode(EVERY_KIND))
PLACES = list(places(json.loads(HONEST)))[1:]
FORGERIES = [None, -1, 2**62, 1e300, "../../etc/passwd", "object", [], {"list": [{"list": []}]}]


@given(st.sampled_from(PLACES), st.sampled_from(FORGERIES))
def test_a_forged_table_is_refused_or_judged(path, forgery):
    data = holder = json.loads(HONEST)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = forgery
    try:
        value = codec.decode(data)
    except ValueError:
        return
    assert show(value)
    assert difference(Table(), EVERY_KIND.assign(float=0), value)


def test_a_mistake_of_the_wrong_type_gets_its_advice():
    def first(table):
        return table["n"]

    exercise = Exercise(first, lambda rng, size: (T,), Column())
    wrong = exercise.mistake("Use single brackets.")(lambda table: table[["n"]])
    attempt = judge(draw_check(exercise), lambda c: call_answer({"first": wrong}, c, None), ())
    assert "Use single brackets." in attempt.verdict().as_text()


@pytest.mark.parametrize("options", [{"values": ["n"]}, {"values": "n", "aggfunc": ["mean"]}])
def test_a_value_may_have_a_level_of_columns_that_says_nothing(options):
    rows = pd.DataFrame({"a": list("xxyy"), "b": list("pqpq"), "n": [1.0, 2, 3, 4]})
    ours = rows.pivot_table(index="a", columns="b", values="n")
    theirs = codec.copy(rows.pivot_table(index="a", columns="b", **options))
    assert difference(Table(), ours, shaped_like(ours, theirs)) is None
    assert difference(Table(), ours, shaped_like(ours, theirs + 1))
