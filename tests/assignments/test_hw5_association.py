"""hw5_association: unlike right answers, nearly right ones, and the examples in its statement."""

from functools import cache
from itertools import combinations
from textwrap import dedent, indent

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from autograder.checks.calling import call_answer
from autograder.checks.cases import draw_check
from autograder.checks.judge import judge
from autograder.homework.declarations import load_exercises
from course_lib.inference import mahalanobis
from tests.support.courses import ROOT

NAME = "hw5_association"
EXERCISES = {exercise.name: exercise for exercise in load_exercises(ROOT / "assignments" / NAME)}

HELPERS = """
def H(*columns):
    shares = np.unique(np.array(columns).astype(str), axis=1, return_counts=True)[1]
    shares = shares / shares.sum()
    return -(shares * np.log2(shares)).sum()

def I(x, y):
    return H(x) + H(y) - H(x, y)
"""
# Each is written from the statement alone. The gaps in braces are where students differ.
DRAFTS = {
    "cramers_v": (
        """
        rows = [(u, v) for u, v in zip(x, y) if {usable}]
        xs, ys = map(list, zip(*rows))
        n, a, b = len(rows), {r} - 1, len(set(ys)) - 1
        phi2 = sum(rows.count((u, v)) / xs.count(u) / ys.count(v) for u, v in rows) - 1
        if corrected:
            phi2, a, b = max(0, phi2 - a * b / {m}), a - a * a / (n - 1), b - b * b / (n - 1)
        return (phi2 / {side}) ** 0.5
        """,
        {
            "usable": "pd.notna(u) and pd.notna(v)",
            "r": "len(set(xs))",
            "m": "(n - 1)",
            "side": "min(a, b)",
        },
    ),
    "theils_u": (
        """
        x, y = x[{usable}], y[{usable}]
        return I(x, y) / H(x) if {varies} else 1
        """,
        {"usable": "x.notna() & y.notna()", "varies": "H(x) > 0"},
    ),
    "ncc": (
        """
        keep = ~np.isnan(x + y)
        a, b = ({binned} for r in stats.rankdata([x[keep], y[keep]], {ties}, axis=1))
        return I(a, b) / {scale}
        """,
        {
            "binned": "np.floor((r - 1) / len(r) * bins)",
            "ties": "'average'",
            "scale": "np.log2(bins)",
        },
    ),
    "hotelling_t2": (
        """
        A, B = (table.sort_index(axis=1){clean}.to_numpy() for table in (A, B))
        (n1, p), n2, d = A.shape, len(B), np.nanmean(A, axis=0) - np.nanmean(B, axis=0)
        S = ((n1 - 1) * {cov}(np.cov(A.T)) + (n2 - 1) * np.cov(B.T)) / (n1 + n2 - 2)
        t2 = d @ np.linalg.inv(S) @ d / (1 / n1 + 1 / n2)
        f = t2 * (n1 + n2 - p - 1) / p / (n1 + n2 - 2)
        return t2, f, 1 - stats.f.cdf(f, p, {freedom})
        """,
        {"clean": ".dropna()", "cov": "np.atleast_2d", "freedom": "n1 + n2 - p - 1"},
    ),
    "prune_correlated": (
        """
        R, kept = table.select_dtypes("number").corr({method}).abs(), []
        for _, _, name in sorted((table[c].isna().sum(), {tie}, c) for i, c in enumerate(table)):
            if {text} or not any(R[name].get(other, 0) > threshold for other in kept):
                kept.append(name)
        return {result}
        """,
        {
            "method": "'spearman'",
            "tie": "i",
            "text": "name not in R",
            "result": "table.columns[table.columns.isin(kept)]",
        },
    ),
    "select_features": (
        """
        table, chosen = {{name: column.tolist() for name, column in table.items()}}, []
        for _ in range(k):
            left = [name for name in table if name not in chosen]
            overlap = [{penalty}([I(table[x], table[z]) for z in chosen] or [0]) for x in left]
            chosen.append(left[np.argmax([I(table[x], target) for x in left] - np.array(overlap))])
        return chosen
        """,
        {"penalty": "np.mean"},
    ),
    "exact_p_value": (
        """
        values, gaps = list(a) + list(b), []
        for first in {ways}(combinations(values, len(a))):
            rest = list(values)
            for value in first:
                rest.remove(value)
            gaps.append(abs(np.median(first) - np.median(rest)))
        extreme = sum(gap >= abs(np.median(a) - np.median(b)) for gap in gaps)
        return (extreme + {one}) / (len(gaps) + {one})
        """,
        {"ways": "list", "one": "0"},
    ),
    "follow_up": (
        """
        names = {order}(g for g in groups.dropna().unique() if {rows} >= {fewest})
        pairs, samples = list(combinations(names, 2)), dict(list(values.dropna().groupby(groups)))
        p = [stats.ttest_ind(samples[a], samples[b], equal_var=False)[1] for a, b in pairs]
        p = pd.Series(p, pairs).sort_values()
        return (p * range(len(p), 0, -1)).cummax().clip(upper=1).to_dict()
        """,
        {"order": "sorted", "rows": "values[groups == g].count()", "fewest": "2"},
    ),
    "peel_outliers": (
        """
        X, labels, gone = table{clean}.to_numpy(), list(table{clean}.index), []
        for _ in range({rounds}):
            far = []
            for i in range(len(X)):
                rest = X[np.arange(len(X)) != i]
                d = X[i] - {centre}.mean(axis=0)
                far.append(np.linalg.solve(np.cov(rest.T), d).dot(d) ** 0.5)
            if max(far) > limit:
                gone.append(labels.pop(np.argmax(far)))
                X = np.delete(X, np.argmax(far), axis=0)
        return {result}
        """,
        {"clean": ".dropna()", "rounds": "most", "centre": "rest", "result": "gone"},
    ),
}
VARIANTS = [
    *((name, {}, exercise.points) for name, exercise in EXERCISES.items()),
    ("cramers_v", {"usable": "pd.notna(u)"}, 2.5),
    ("cramers_v", {"usable": "pd.notna(v)"}, 2.5),
    ("cramers_v", {"r": "x.nunique()"}, 2.5),
    ("cramers_v", {"r": "len(x[y.notna()].value_counts())"}, 2.5),
    ("cramers_v", {"m": "n"}, 0),
    ("cramers_v", {"side": "a"}, 0),
    ("cramers_v", {"side": "b"}, 0),
    ("theils_u", {"usable": "x.notna()"}, 2.5),
    ("theils_u", {"usable": "y.notna()"}, 2.5),
    ("theils_u", {"varies": "H(x) * H(y) > 0"}, 0),
    ("ncc", {"binned": "np.digitize(r - 1, np.arange(1, bins) * len(r) / bins)"}, 3),
    ("ncc", {"binned": "pd.qcut(r, bins, labels=False, duplicates='drop')"}, 0),
    ("ncc", {"ties": "'min'"}, 2.5),
    ("ncc", {"ties": "'max'"}, 2.5),
    ("ncc", {"scale": "H(a)"}, 0),
    ("hotelling_t2", {"cov": ""}, 2.5),
    ("hotelling_t2", {"clean": ""}, 2.5),
    ("hotelling_t2", {"freedom": "n1 + n2 - 2"}, 0),
    ("prune_correlated", {"method": "'kendall'"}, 0),
    ("prune_correlated", {"tie": "-i"}, 0),
    ("prune_correlated", {"tie": "c"}, 0),
    ("prune_correlated", {"text": "False"}, 2.5),
    ("prune_correlated", {"result": "kept"}, 0),
    ("select_features", {"penalty": "max"}, 0),
    ("select_features", {"penalty": "min"}, 0),
    ("select_features", {"penalty": "np.median"}, 0),
    ("exact_p_value", {"ways": "set"}, 1.5),
    ("exact_p_value", {"one": "1"}, 0),
    ("follow_up", {"order": "list"}, 0),
    ("follow_up", {"rows": "(groups == g).sum()"}, 2.5),
    ("follow_up", {"fewest": "1"}, 2),
    ("follow_up", {"fewest": "3"}, 0),
    ("peel_outliers", {"clean": ".fillna(0)"}, 3.5),
    ("peel_outliers", {"rounds": "most + 1"}, 0),
    ("peel_outliers", {"centre": "X"}, 0),
    ("peel_outliers", {"result": "sorted(gone)"}, 0),
]


@cache
def checks_of(name, seed="visible"):
    return draw_check(EXERCISES[name], seed, with_mistakes=False)


def source_of(name, changes):
    draft, usual = DRAFTS[name]
    parameters = ", ".join(checks_of(name).parameters).replace("corrected", "corrected=False")
    body = indent(dedent(draft).format(**usual | changes), "    ")
    return f"{HELPERS}\ndef {name}({parameters}):{body}"


def score_of(name, changes, seed="visible"):
    namespace = {"np": np, "pd": pd, "stats": stats, "combinations": combinations}
    exec(source_of(name, changes), namespace)
    return judge(checks_of(name, seed), lambda call: call_answer(namespace, call, None), ()).score


@pytest.mark.parametrize(
    ("name", "changes", "score"),
    [pytest.param(*v, marks=[pytest.mark.slow] if v[1] else []) for v in VARIANTS],
    ids=str,
)
def test_the_students_own_check_already_gives_the_right_score(name, changes, score):
    assert score_of(name, changes) == score


@pytest.mark.slow
@pytest.mark.parametrize("name", EXERCISES)
def test_no_secret_takes_marks_from_a_right_answer(name):
    assert {score_of(name, {}, f"secret {n}") for n in range(10)} == {EXERCISES[name].points}


@pytest.mark.slow
def test_a_broken_theils_u_costs_only_itself(graders):
    answers = {name: source_of(name, {}) for name in DRAFTS}
    answers["theils_u"] = "def theils_u(x, y):\n    return 0.5"
    answers["ncc"] = answers["ncc"].replace("I(a, b)", "theils_u(a, b) * H(a)")
    assert list(graders(NAME).failures(**answers)) == ["theils_u"]


def answer(name, *arguments):
    return EXERCISES[name].reference(*arguments)


def test_the_statements_examples_hold():
    assert answer("exact_p_value", np.array([1, 2]), np.array([4, 9])) == pytest.approx(1 / 3)
    assert multipletests([0.04, 0.01, 0.03], method="holm")[1] == pytest.approx([0.06, 0.03, 0.06])

    rows = pd.DataFrame([(0, 0), (2, 0), (0, 2), (2, 2), (1, 9), (1, 40)], range(10, 16))
    assert answer("peel_outliers", rows, 5, 3) == [15, 14]
    assert mahalanobis(rows.loc[[14]], rows.drop(14)) < 1
    assert mahalanobis(rows.loc[[14]], rows.loc[:13]).round(2) == 6.93

    chain = pd.DataFrame({"a": [2, 1, 3, 4, 5, 6], "b": range(6), "c": [1, 2, 4, 3, 5, 6]})
    assert answer("prune_correlated", chain, 0.89) == ["a", "c"]
    assert answer("prune_correlated", chain.replace({"a": {6: np.nan}}), 0.89) == ["b"]


def cases_of(name):
    return [case for group in checks_of(name).groups for case in group.cases]


def test_holms_method_is_that_of_statsmodels():
    for case in cases_of("follow_up"):
        values, groups = case.arguments
        samples = {name: group.to_numpy() for name, group in values.dropna().groupby(groups)}
        raw = [
            stats.ttest_ind(samples[a], samples[b], equal_var=False)[1] for a, b in case.expected
        ]
        assert multipletests(raw, method="holm")[1] == pytest.approx([*case.expected.values()])


def test_the_exact_p_value_is_scipys():
    def gap(a, b, axis):
        return abs(np.median(a, axis) - np.median(b, axis))

    for case in cases_of("exact_p_value"):
        theirs = stats.permutation_test(case.arguments, gap, alternative="greater")
        assert case.expected == pytest.approx(theirs.pvalue)


TELLING = [
    ("theils_u", lambda x, y, _: len({*zip(x, y, strict=True)}) > len({*map("{}{}".format, x, y)})),
    ("theils_u", lambda x, y, _: x.nunique() > x[y.notna()].nunique() == 1),
    ("ncc", lambda x, y, b, _: all(((v.rank() - 1) * b // len(v)).nunique() < b for v in (x, y))),
    (
        "follow_up",
        lambda values, groups, _: values.groupby(groups).agg(frozenset).duplicated().any(),
    ),
    ("peel_outliers", lambda table, *_: table.duplicated().any()),
]


@pytest.mark.parametrize(("name", "is_telling"), TELLING)
def test_each_secret_draws_the_inputs_that_show_rare_slips(name, is_telling):
    for seed in ("visible", "one", "two"):
        groups = draw_check(EXERCISES[name], seed, with_mistakes=False).groups
        assert any(is_telling(*c.arguments, c.expected) for group in groups for c in group.cases)
