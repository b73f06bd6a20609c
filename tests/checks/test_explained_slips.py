"""One answer for each family of slips: its guilty line is shown, with the right kind of hint."""

from unittest.mock import patch

import pandas as pd
import pytest

from autograder.checks import Exercise, Numbers, notebook
from autograder.checks.cases import draw_check
from autograder.checks.explain.bench import Bench
from autograder.checks.explain.explainer import Known, explained
from autograder.checks.explain.search import Search
from autograder.checks.judge import judge
from tests.checks.test_explanations import run_cell


def inputs(rng, size):
    """Some numbers, and a group for each."""
    groups = rng.permutation([0, 0, 1, 1, 2, *rng.integers(0, 3, size % 4)])
    return rng.uniform(1, 9, len(groups)), groups


def findings(right, wrong):
    """Each is the body of `f(x, g)`, with a semicolon for each line break."""
    namespaces = [
        run_cell("def f(x, g):\n    " + body.replace("; ", "\n    "), pd=pd)
        for body in (right, wrong)
    ]

    def caller(call):
        return notebook._call_with_patience(namespaces[1], call)

    check = draw_check(Exercise(namespaces[0]["f"], inputs, Numbers()))
    return explained(judge(check, caller, ()), caller, Known()).problems[0].findings


SMALLEST = "return np.where(g > 0, x, np.inf).argmin()"
MENDED = {
    "a line copied and half changed": (
        "return (x - x.mean()) * (g - g.mean())",
        "x = x - x.mean(); g = g - x.mean(); return x * g",
        3,
        "like the line above",
    ),
    "a filter that is not to be moved": (
        "return 2 * x.sum()",
        "x = x[x > 3]; t = 2 * x; return t.sum()",
        2,
        "the value `3`",
    ),
    "the wrong dict": (
        "return [x[g == k].sum() for k in range(3)]",
        "sums, out = {}, {}; for k, v in zip(g, x):;     if k not in out:;         sums[k] = 0; "
        "    sums[k] += v; for k in sums:;     out[k] = sums[k]; return [out[k] for k in range(3)]",
        5,
        "already holds",
    ),
    "a bound": ("return (x - 5) / 4", "return np.clip((x - 5) / 4, 0, 1)", 2, "`0`"),
    "a fresh index": (
        "return 2 * x",
        "s = pd.Series(x).rename(str); t = pd.Series(1.0, index=range(len(x))); "
        "return s.loc[s.index] * (t + 1)",
        3,
        "the index that",
    ),
    "two steps in the wrong order": (
        "return (x + 1) * 3",
        "y = x.copy(); y *= 3; y += 1; return y",
        3,
        "`y += 1`",
    ),
    "a filter": (SMALLEST, "some = x[g > 0]; return some.argmin()", 3, "gives positions"),
    "a comprehension": (
        SMALLEST,
        "some = [x[i] for i in range(len(x)) if g[i]]; return some.index(min(some))",
        3,
        "gives positions",
    ),
    "twins": (
        "return x.sum() / g.sum()",
        "a, b = x.sum(), g.sum(); return (a + 1) / (b + 1)",
        3,
        "where else",
    ),
    "a repeated index": (
        "return np.bincount(g, x)",
        "t = np.zeros(3); t[g] += x; return t",
        3,
        "only once",
    ),
    "a loop's variable": (
        "return x.sum() / len(x)",
        "n, t = len(x), 0; for n, v in enumerate(x):;     t += v; return t / n",
        3,
        "loses the value",
    ),
    "an old value": (
        "return (x - x.min()) / x.max()",
        "x = x - x.min(); return x / x.max()",
        2,
        "old value",
    ),
    "an elif": (
        "return x[0] + x[1]",
        "t = 0; if len(x):;     t += x[0]; elif len(g):;     t += x[1]; return t",
        5,
        "only when",
    ),
    "an epsilon": ("return 1 / x", "return 1 / (x + 1e-3)", 2, "data are tiny"),
    "a power": ("return np.mean(x**2)", "v = list(x); return np.mean(v) ** 2", 3, "brackets"),
    "a whole for a part": (
        "return [x[g == j].sum() for j in range(3)]",
        "T, out = np.eye(3)[g] * x[:, None], []; for j in range(3):; "
        "    out.append(T.sum()); return out",
        4,
        "one round's part",
    ),
    "a sorted mask": (
        "return np.sort(x[g > 0])",
        "order = np.argsort(x); return x[order[g > 0]]",
        3,
        "same order",
    ),
    "a tie": (
        "return g.argmax()",
        "pairs = list(zip(g, range(len(g)))); return max(pairs)[1]",
        3,
        "settles a tie",
    ),
    "repeats": ("return g[1:].sum()", "return np.setdiff1d(g, g[:1]).sum()", 2, "by value"),
    "a block": (
        "return np.outer(x, x)[g][:, g].sum()",
        "P = np.outer(x, x); return P[g, g].sum()",
        3,
        "pick a block",
    ),
}
UNMENDED = {
    "positions": (
        "return g[np.where(g > 0, x, np.inf).argmin()]",
        "at = x[g > 0].argmin(); return g[at]",
        2,
        "numbered alike",
    ),
    "a mask": (
        "return x[(g > 0) & (x > 0)].sum() - x[g == 1][0]",
        "kept = (g > 0) & (x > 0); return x[kept].sum()",
        2,
        "is False at position",
    ),
    "a count": ("return x.sum() / 3", "n = len(g); return x.sum() / n", 2, "is 3 instead of"),
    "one norm": (
        "return np.c_[x, g] / np.hypot(x, g)[:, None]",
        "P = np.c_[x, g]; size = np.linalg.norm(P); return P / size",
        3,
        "one number for all",
    ),
}


@pytest.mark.parametrize(("right", "wrong", "line", "words"), MENDED.values(), ids=MENDED)
def test_a_slip_is_mended_and_named(right, wrong, line, words):
    first = findings(right, wrong)[0]
    assert words in first.text and first.places[0].line == line


@pytest.mark.parametrize(("right", "wrong", "line", "words"), UNMENDED.values(), ids=UNMENDED)
def test_a_slip_is_placed_with_no_mend(right, wrong, line, words):
    with patch.object(Search, "mends", return_value=[]):
        (found,) = (finding for finding in findings(right, wrong) if words in finding.text)
    assert found.places[0].line == line


def test_positions_that_were_looked_up_are_not_doubted():
    wrong = "at = x[g > 0].argmin(); at = np.flatnonzero(g > 0)[at]; return g[at] + 5"
    with patch.object(Search, "mends", return_value=[]):
        assert not any("numbered" in f.text for f in findings(UNMENDED["positions"][0], wrong))


def test_a_slow_helper_is_recalled_until_it_is_edited():
    source = "def slow(x):\n    return sum(abs(n) for n in range(900)) + x[0]\n"
    namespace = run_cell(source + "def f(x, g):\n    return slow(x)")

    def caller(call):
        return notebook._call_with_patience(namespace, call)

    check = draw_check(Exercise(run_cell("def f(x, g): return 0")["f"], inputs, Numbers()))
    bench, case = Bench(judge(check, caller, ()), caller), check.groups[0].cases[0]
    *_, recalled = (bench.run(case, bench.code, recalls=True) for _ in range(3))
    plain = bench.run(case, bench.code)
    assert recalled.outcome.value == plain.outcome.value
    assert recalled.notes["steps"] < plain.notes["steps"] / 10
    edited = {**bench.code, "slow": source.replace("900", "901")}
    assert bench.run(case, edited, recalls=True).outcome.value > plain.outcome.value


def test_no_edit_leaves_an_endless_index_bare():
    with patch.object(Search, "_single", return_value=[]) as single:
        findings("return 0", "both = np.r_[x, g]; return sum(both)")
    sources = [edit.source for edit in single.call_args_list[0].args[1]]
    assert sources and not any("np.r_)" in source for source in sources)
