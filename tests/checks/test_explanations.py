"""What a failing check says about the cause, and that finding out does no harm."""

import linecache
from dataclasses import replace
from itertools import count
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

from autograder.checks import Column, Exercise, Numbers, Values, notebook
from autograder.checks.calling import Outcome
from autograder.checks.cases import draw_check
from autograder.checks.describe import show, show_both
from autograder.checks.explain.explainer import Known, explained
from autograder.checks.explain.meter import Overrun
from autograder.checks.explain.search import Search
from autograder.checks.explain.trial import run_trial
from autograder.checks.judge import call_for, judge

CELLS = count()


def total(xs, scale):
    return scale * sum(xs)


def spread(X):
    return X.max(axis=0) - X.min(axis=0)


def capped(table):
    return table["n"].clip(upper=5)


def numbers(rng, size):
    return rng.integers(1, 50, size + 3).tolist(), size + 1


def tables(rng, size):
    cells = {"n": [9, *rng.integers(0, 6, 11)], "m": rng.integers(0, 9, 12)}
    return (pd.DataFrame(cells, index=range(100, 112)),)


EXERCISES = {
    "total": Exercise(total, numbers, Values()),
    "spread": Exercise(spread, lambda rng, size: (rng.normal(size=(size + 2, 2)),), Numbers()),
    "capped": Exercise(capped, tables, Column()),
}
CHECKS = {name: draw_check(exercise) for name, exercise in EXERCISES.items()}


def run_cell(source, **names):
    file = f"<cell {next(CELLS)}>"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    namespace = {"__name__": "__main__", "np": np, **names}
    exec(compile(source, file, "exec"), namespace)
    return namespace


def explain(name, source, known=None, **names):
    namespace = run_cell(source, **names)

    def caller(call):
        return notebook._call_with_patience(namespace, call)

    plain = judge(CHECKS[name], caller, ())
    judgement = explained(plain, caller, known or Known())
    assert judgement.score == plain.score == 0
    return judgement.verdict()


def total_with(*lines):
    return "\n    ".join(["def total(xs, scale):", *lines])


LOOP = ["t = 0", "for x in xs:", "    t += x"]


@pytest.mark.parametrize(
    ("source", "line", "words"),
    [
        (total_with(*LOOP, "    return t * scale"), 5, "inside the loop"),
        (total_with(*LOOP, "print(t * scale)"), 5, "prints the result"),
        (total_with(*LOOP, "t * scale", "return t"), 5, "thrown away"),
        (total_with("return scale * sum(DATA)"), 2, "`DATA` comes from outside"),
        (total_with("return 2 * sum(xs)"), 2, "`2` is fixed here"),
        (total_with("return scale * sum(xs[i] for i in range(len(xs) - 1))"), 2, "off by one"),
        (total_with("t = 0", "for x in xs:", "    t = x", "return t * scale"), 4, "replaces `t`"),
        ("def add(xs):\n    return max(xs)\n" + total_with("return scale * add(xs)"), 2, "`max`"),
    ],
)
def test_the_guilty_line_is_quoted(source, line, words):
    (problem,) = explain("total", source, DATA=[1, 2]).problems
    (place,) = problem.findings[0].places
    assert (place.line, place.code) == (line, source.splitlines()[line - 1].strip())
    assert words in problem.findings[0].text


@pytest.mark.parametrize(
    ("lines", "line", "words"),
    [
        (["low = -np.max(-X)", "return np.max(X) - low"], 2, "where else this is done"),
        (
            ["gaps = X - X.min(axis=0)", "most = np.sqrt(gaps).max(axis=0)", "return most"],
            3,
            "sqrt",
        ),
        (
            ["top = np.ones(2, bool)", "return np.ptp(X, axis=0) * (top @ top) / 2"],
            3,
            "never a count",
        ),
        (
            ["if X[0].all() == X[1].all():", "    return X[0] * 0", "return np.ptp(X, axis=0)"],
            2,
            "a single True or False",
        ),
        (["return np.ptp(X, axis=0) * ~np.zeros(2, int)"], 2, "flips the bits"),
        (["return np.ptp(X, axis=0) @ np.diag([1.0, 1.0]) ** -1"], 2, "not the inverse"),
        (["return np.ptp(X, axis=0) * np.arctan(1 / -1) / np.pi * 4 / 3"], 2, "its opposite"),
        (["name = 'ptp'", "return getattr(np, '{name}')(X, axis=0)"], 3, "no f-string"),
    ],
)
def test_a_slip_with_arrays_is_found(lines, line, words):
    finding = explain("spread", "\n    ".join(["def spread(X):", *lines])).problems[0].findings
    (mend,) = (found for found in finding if "small change" in found.text)
    assert {place.line for found in finding for place in found.places} == {line}
    assert words in mend.text


def traced(*lines):
    with patch.object(Search, "mends", return_value=[]):
        verdict = explain("spread", "\n    ".join(["def spread(X):", *lines]))
    return verdict.problems[0].findings[-1]


EACH_COLUMN = ["out = np.zeros(X.shape[1])", "for j in range(2):"]


def test_with_no_mend_the_wrong_entry_is_traced_to_its_round():
    lines = ["    out[j] = np.ptp(X[:, j]) + j", "    out[0] = np.ptp(X[:, 0])", "return out"]
    (place,) = traced(*EACH_COLUMN, *lines).places
    assert (place.line, place.values[0]) == (4, "j is 1 (int)")


def test_a_trace_shows_the_values_that_its_line_met():
    lines = ["    seen[0].append(j)", "    out[j] = len(seen[0]) + 10", "return out"]
    (place,) = traced("seen = [[]]", *EACH_COLUMN, *lines).places
    assert (place.line, place.values[0]) == (6, "j is 0 (int)")
    assert "seen is a list of 1: [[0]]" in place.values


def test_a_trace_passes_over_an_equal_value_elsewhere():
    lines = ["    out[j] = 100.25", "    other = 200.5 / 2", "return out"]
    assert traced("other = 401 / 4", *EACH_COLUMN, *lines).places[0].line == 5


@pytest.mark.parametrize(
    "lines",
    [
        [*EACH_COLUMN, "    out[j] = np.ptp(X[:, j]) // 100", "return out"],
        [*EACH_COLUMN, "    out[j] = 50", "return np.flip(out)"],
        [*EACH_COLUMN, "    out[j] = 50", "if len(X):", "    return [50, 50]", "return out"],
        ["out = []", "for j in range(3):", "    out.append(np.ptp(X[:, j % 2]))", "return out"],
    ],
    ids=["written again", "moved", "another return", "no one entry"],
)
def test_a_doubtful_origin_is_not_told(lines):
    assert "it returned here" in traced(*lines).text


def test_a_change_to_an_argument_blames_no_line():
    def largest(xs):
        return [int(xs.argmax()), int(xs.argmin())]

    exercise = Exercise(largest, lambda rng, size: (tables(rng, size)[0]["m"],), Values())
    source = "def largest(xs):\n    a = xs.index[xs == xs.max()][0]\n"
    source += "    return [a, xs.index[xs == xs.min()][0]]"
    with patch.dict(CHECKS, largest=draw_check(exercise)):
        finding = explain("largest", source).problems[0].findings[0]
    assert "change to `largest`" in finding.text and "index of `xs`" in finding.text
    assert not finding.places


def test_a_mend_claims_nothing_of_special_cases_that_were_not_tried():
    source, check = total_with("return scale * max(xs)"), CHECKS["total"]
    special = replace(check.groups[0], title="long lists", points=0.5)
    with patch.dict(CHECKS, total=replace(check, groups=[*check.groups, special])):
        assert "perhaps not the special cases" in explain("total", source).as_text()
    assert "these checks pass" in explain("total", source).as_text()


def test_a_change_that_may_only_cancel_a_slip_says_so():
    slip_above = total_with("t = sum(xs) * np.log(2)", "return scale * t / np.log2(2)")
    mend = Search.mends

    def on_the_last_line(search, *probed):
        edits = search._edits
        search._edits = lambda *given: [edit for edit in edits(*given) if edit.line == 3]
        return mend(search, *probed)

    with patch.object(Search, "mends", on_the_last_line):
        assert "only cancel a slip above, in `t`" in explain("total", slip_above).as_text()
    assert "cancel" not in explain("total", total_with("t = sum(xs)", "return scale + t")).as_text()


def test_a_line_is_quoted_once():
    text = explain("total", total_with("return scale * sum(x)")).as_text()
    assert "NameError" in text and "One small change" in text
    assert text.count("return scale * sum(x)") == 1


def test_the_mended_line_is_not_given_away():
    text = explain("spread", "def spread(X):\n    return X.max(axis=0) - X.min()").as_text()
    assert "which axis `X.min()`" in text and "min(axis" not in text


def test_an_error_shows_each_frame_with_its_values():
    source = "def low(A):\n    return A.min(1)\ndef spread(X):\n    return X.max(0) - low(X[0])"
    outer, inner = explain("spread", source).problems[0].findings[0].places
    assert (outer.function, outer.line, inner.function, inner.line) == ("spread", 4, "low", 2)
    assert inner.values[0].startswith("A is an array of shape (2,), float64: [")


def test_swapped_arguments_are_blamed_on_the_call():
    source = "def times(xs, k):\n    return k * sum(xs)\n" + total_with("return times(scale, xs)")
    findings = explain("total", source, Known(passed=["times"])).problems[0].findings
    assert {place.function for finding in findings for place in finding.places} == {"total"}
    assert "order of the arguments" in findings[1].text


def test_the_instructors_code_is_neither_blamed_nor_quoted():
    given = "def add(xs):\n    return xs[99]\n"
    verdict = explain("total", given + total_with("return scale * add(xs)"), Known(given=given))
    assert {p.function for f in verdict.problems[0].findings for p in f.places} == {"total"}


def test_chained_assignment_is_named():
    source = "def capped(table):\n    table['n'][table['n'] > 5] = 5\n    return table['n']"
    assert "assigns to a copy" in explain("capped", source).as_text()


def test_a_relation_is_told_only_if_it_always_holds():
    assert (
        "is 7 times the expected"
        in explain("spread", "spread = lambda X: 7 * np.ptp(X, 0)").as_text()
    )
    sometimes = "spread = lambda X: (7 if len(X) < 9 else 11) * np.ptp(X, 0)"
    assert "times the expected" not in explain("spread", sometimes).as_text()


def test_what_the_failing_inputs_share():
    source = total_with("return sum(sum(xs) for _ in 'abcdef'[:scale])")
    assert "just those in which `scale` > 6" in explain("total", source).as_text()


def test_the_example_is_shrunk_and_the_same_each_time():
    source, known = (
        "def capped(table):\n    return table['n'].clip(upper=6)",
        Known(reference=capped),
    )
    verdict = explain("capped", source, known)
    assert len(verdict.problems[0].inputs["table"].strip().splitlines()) <= 4
    assert verdict == explain("capped", source, known)


def test_values_are_shown_as_they_are():
    assert [show(value) for value in ((7,), None, set())] == ["(7,)", "None", "set()"]
    expected = pd.Series(range(24), index=range(100, 124))
    shown = show_both(expected, expected.replace(3, -1))
    assert [text.split()[:2] for text in shown] == [["103", "3"], ["103", "-1"]]


def test_an_endless_loop_is_pointed_to():
    lines = ("i = t = 0", "while i < len(xs):", "    t += xs[i]", "return t * scale")
    namespace = run_cell(total_with(*lines))

    def caller(call):
        return Outcome("stopped") if call.trial is None else run_trial(namespace, call, None)

    judgement = explained(judge(CHECKS["total"], caller, ()), caller, Known())
    loop, mend = judgement.problems[0].findings
    assert (loop.places[0].line, loop.places[0].values[0]) == (3, "i is 0 (int)")
    assert "how `i` changes" in mend.text


def test_a_sealed_check_explains_nothing():
    judgement = judge(replace(CHECKS["total"], sealed=True), lambda _: Outcome("returned", 0), ())
    calls = []
    assert explained(judgement, calls.append, Known()) is judgement and not calls


def trial(source, **names):
    check, namespace = CHECKS["total"], run_cell(source, **names)
    call = call_for(check, check.groups[0].cases[0], {})
    request = {"code": {"total": source + "\n"}, "steps": 50_000, "items": 20_000}
    return run_trial(namespace, replace(call, trial=request), None)


@pytest.mark.parametrize(
    "line",
    [
        "while True: pass",
        "return 10 ** 10 ** 10",
        "return pow(10, 10 ** 10)",
        "return [0] * 10 ** 10",
        "return sum(range(10 ** 12))",
        "return np.ones((10 ** 5, 10 ** 5))",
        "return np.ones((19_000, 1)) + np.ones(19_000)",
        "while True: xs += xs",
        "while True: scale *= scale",
        "for x in xs: xs.append(x)",
        "return list(__import__('itertools').permutations(range(20)))",
        "return __import__('time').sleep(99)",
        "return input()",
        "t = []; t.append(t); t.append(t); return np.array(t)",
        "t = [0, 0]; t[0] = t; t[0 + 1] = t; return np.ones(2) + t",
        "t = []; t += [t, t]; xs.append([1]); return np.array(t)",
    ],
)
def test_edited_code_is_stopped_by_a_count(line):
    assert Overrun.__name__ in trial(total_with(line)).detail


def test_edited_code_leaves_files_variables_and_random_numbers_alone(tmp_path):
    (file := tmp_path / "kept.txt").write_text("kept")
    for line in ("open(FILE, 'w')", "__import__('os').remove(FILE)"):
        assert "PermissionError" in trial(total_with(line), FILE=str(file)).detail
    assert file.read_text() == "kept"
    log, array, state = [[1]], np.zeros(3), np.random.get_state()  # noqa: NPY002
    source = total_with("LOG[0].append(2)", "ARRAY[0] = np.random.rand()")
    assert trial(source, LOG=log, ARRAY=array).kind == "returned"
    assert (log, array.tolist()) == ([[1]], [0, 0, 0])
    np.testing.assert_equal(np.random.get_state(), state)  # noqa: NPY002


def test_a_changed_input_gets_no_advice_on_another_mistake():
    exercise = Exercise(total, numbers, Values(), points=2, may_change_inputs=False)
    exercise.edge_case("nothing to add", points=1)(lambda rng, size: ([], size))

    @exercise.mistake("An empty list adds up to 0.")
    def none_if_empty(xs, scale):
        return scale * sum(xs) if xs else None

    namespace = run_cell(total_with("xs.append(0)", "return scale * sum(xs)"))
    judged = judge(
        draw_check(exercise), lambda call: notebook._call_with_patience(namespace, call), ()
    )
    assert "changed its input" in judged.problems[0].message
    assert not judged.problems[0].advice
