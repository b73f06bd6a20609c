"""Declaring a value, choice, plot or model: the author's slips, leaks, and use in a lesson."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from autograder.authoring.declared_solutions import faults_of
from autograder.authoring.grader_rows import GraderRows
from autograder.authoring.samples import answer_to
from autograder.checks import Choice, Data, Model, Value, check, use_exercises
from autograder.checks.calling import call_answer
from autograder.checks.cases import draw_check
from autograder.checks.compare import Mismatch
from autograder.checks.exam import for_an_exam
from autograder.checks.judge import judge
from autograder.checks.kinds.marking import Options, Predictions
from autograder.checks.packing import pack
from autograder.files.errors import CannotRun
from autograder.homework.declarations import load_exercises, with_hidden_checks
from tests.support.plain_course import graded_cell, write_notebook

HEAD = "from autograder.checks import *\nimport pandas as pd\nT = Data(t='t.csv')\n"
MODEL = "Model('q', train='t.csv', held_out='h.csv', target='y', metric='mae', thresholds={1: 2})"
MEAN = "q = t.x.mean()"


@pytest.fixture
def declare(tmp_path):
    """Load one question `q`, with this solution and this declaration, and draw its checks."""
    table = pd.DataFrame(np.random.default_rng(0).normal(0, 5, (40, 3)), columns=list("xzy"))
    (tmp_path / "declared_checks").mkdir()
    table[:20].round(3).to_csv(tmp_path / "t.csv", index=False)
    table[20:].round(3).to_csv(tmp_path / "declared_checks/h.csv", index=False)

    def declare(solution, declaration, before=""):
        given = graded_cell(
            "given", "import pandas as pd\nt = pd.read_csv('t.csv')" + before, "locked"
        )
        write_notebook(tmp_path / "hw.ipynb", [given, graded_cell("q", solution, "answer")])
        (tmp_path / "declared_checks.py").write_text(HEAD + declaration)
        return with_hidden_checks(load_exercises(tmp_path), "secret")["q"]

    return declare


@pytest.mark.parametrize(
    ("solution", "declaration", "remedy"),
    [
        ("r = 1", "Value('q')", "Give the variable and the cell's ID one name"),
        ("q = t.groupby('x')", "Value('q')", "It must give numbers, text or a table"),
        ("q = t.shape[1]", "Value('q', data=T)", "a typed-in one would pass"),
        (MEAN, "Value('q', T)", "data go in data="),
        (MEAN, "Value('q', data='t')", "takes a Data"),
        (MEAN, "Value('q', data=Data('u'))", "no cell of the notebook sets `u`"),
        (MEAN, "Value('q', data=Data('t', vary=lambda rng, t: 1))", "must return t (DataFrame)"),
        ("q = t.x[19]", "Value('q', data=T)", "give a `vary` that suits them"),
        (MEAN, "def q(u): pass\nValue(q, data=T)", "Name it in data="),
        (MEAN, "Plot('q')", "Expected a figure or its axes"),
        ("q = t.plot.hexbin(t.columns[0], t.columns[0])", "Plot('q')", "has no points, lines"),
        (MEAN, "Choice('q', {'a': 'A', 'b': 'B'}, {})", "add several=True"),
        (MEAN, "Choice('q', {'a': 'A'}, {'A': 'B'})", "a name of its own"),
        (MEAN, "Choice('q', 'a', 'bc')", "give the options with their reasons"),
        (MEAN, MODEL.replace("h.csv", "../t.csv"), "which students never get"),
        (MEAN, MODEL.replace("{1: 2}", "{50: 2}"), "Make the easiest threshold harder"),
        (MEAN, MODEL.replace("{1: 2}", "{1: 1, 2: 2}"), "must earn more points"),
        (MEAN, MODEL.replace("mae", "accuracy"), "for numbers use one of r2"),
        (MEAN, MODEL.replace("'t.csv'", "pd.read_csv(grader_file('h.csv'))"), "Take them out"),
    ],
)
def test_a_slip_names_the_question_and_the_remedy(declare, solution, declaration, remedy):
    with pytest.raises(CannotRun, match="q: ") as refusal:
        declare(solution, declaration)
    assert remedy in str(refusal.value)


def test_the_proof_tries_mistakes_and_other_solutions(declare):
    declared = declare(
        MEAN,
        "Q = Value('q', data=T)\nQ.feedback('same: mean() => sum() / 20\\n  Advice.')\n"
        "@Q.also_right\ndef typed(t): return FIRST.setdefault('mean', t.x.mean())\nFIRST = {}\n"
        "@Q.also_right\ndef summed(t): return sum(t.x) / len(t)",
    )
    mistake, other = faults_of(declared)
    assert "same of q gets full marks" in mistake and "typed, declared right, fails" in other
    names = {"t": pd.DataFrame({"x": [1, 2]})}
    exec(answer_to(declared.exercise, declared.exercise.other_solutions[1]), names)
    assert names["q"] == 1.5


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("q = t.mean().to_frame()", "✓"),
        ("q = t.mean().round(3).values[None]", "✓"),
        ("q = t.mean().round(2)", "rounded too far"),
        ("from statistics import mean\nq = t.apply(mean)", "imports `statistics`"),
        ("from statistics import mean", "imports `statistics`"),
    ],
)
def test_what_a_student_is_told_of_a_value(declare, tmp_path, answer, said):
    question = declare("q = t.mean().values", "Value('q', data=T, decimals=3)").exercise
    names = {"t": pd.read_csv(tmp_path / "t.csv")}
    exec(answer, names)
    drawn = draw_check(question, also_banned=("statistics",))
    assert said in judge(drawn, lambda call: call_answer(names, call, None), ()).verdict().as_text()


@pytest.mark.parametrize(
    ("ours", "theirs", "is_right"),
    [
        ("s", "s.reset_index()[::-1]", True),
        ("s", "list(s)", True),
        ("s", "list(s)[::-1]", False),
        ("s", "s.reset_index().assign(g=['b', 'a'])", False),
        ("s", "[np.ones((2, 2)), np.ones((2, 3))]", False),
        ("s.set_axis([4, 7])", "{7: 2.5, 4: 1.5}", True),
        ("s.to_frame()", "s.reset_index()", True),
        ("s.to_frame()", "s", True),
        ("s.reset_index()", "s", True),
        ("s.reset_index()", "s * 2", False),
        ("s.idxmax()", "s.to_frame().idxmax()", True),
        ("s.idxmax()", "' B'", True),
        ("s.idxmax()", "['b', 'a']", False),
        ("2.5", "[2.5]", True),
    ],
)
def test_a_value_may_come_in_another_usual_form(ours, theirs, is_right):
    names = {"np": np, "s": pd.Series([1.5, 2.5], pd.Index(["a", "b"], name="g"), name="x")}

    def q():
        return eval(ours, names)

    drawn = Value(q).draw_for_a_lesson()
    names["q"] = eval(theirs, names)
    assert judge(drawn, lambda call: call_answer(names, call, None), ()).score == is_right


def test_a_models_mistake_may_be_a_change_of_its_cell(declare):
    declared = declare(
        "def q(rows):\n    return [0] * len(rows)",
        f"{MODEL}.feedback('ones: [0] => [1]\\n  Advice.')",
    )
    assert declared.hidden.groups[0].cases[0].mistaken["ones"].tolist() == [1] * 20


def test_a_model_that_is_still_a_stub_is_not_attempted(declare):
    def q(rows):
        raise NotImplementedError()

    drawn = declare("q = len", MODEL).visible
    assert not judge(drawn, lambda call: call_answer({"q": q}, call, None), ()).verdict().attempted


def test_in_an_exam_a_models_check_tells_no_score(declare):
    drawn, names = declare("q = len", MODEL).visible, {"q": lambda rows: rows.x}
    usual, exam = (
        judge(asked, lambda call: call_answer(names, call, None), ()).verdict()
        for asked in (drawn, for_an_exam(drawn))
    )
    assert "training rows" in usual.note and exam.sealed and not exam.note


def test_only_the_statements_that_a_solution_rests_on_are_run(declare):
    before = "\nx = 1 / 0\nif ready('f'):\n    t = 1 / 0"
    declared = declare("x = 2\nq = x * len(t)", "Value('q')", before)
    assert declared.hidden.groups[0].cases[0].expected == 40


def test_the_graders_rows_are_found_in_files_and_in_visible_inputs(declare, tmp_path):
    rows, held = GraderRows(tmp_path), pd.read_csv(tmp_path / "declared_checks/h.csv")
    everything = pd.concat([pd.read_csv(tmp_path / "t.csv"), held])[list("yxz")]
    assert list(rows.in_file(everything.to_csv(index=False, sep=";").encode()))
    assert list(rows.in_file(everything.to_csv().encode()))
    assert not list(rows.in_file(held.drop(columns="y").to_csv(index=False).encode()))
    start = "H = pd.read_csv(grader_file('h.csv'))\n"
    start += "held = lambda rng, size: H.sample(2, random_state=rng)\n"
    for inputs, leaks in (("held", True), ("draw.points, hidden_inputs=held", False)):
        declared = declare(
            "def q(a): return len(a)", f"{start}Exercise('q', compare=Numbers(), inputs={inputs})"
        )
        assert bool(list(rows.in_inputs(declared.visible))) == leaks


def test_the_released_check_of_a_choice_is_the_same_whatever_the_key():
    keys = [("b", "ac"), ("a", "cb"), ("ca", "b")]
    choices = (Choice("q", *(dict.fromkeys(k, "Why.") for k in key), several=True) for key in keys)
    assert len({pack([draw_check(choice)]) for choice in choices}) == 1


@pytest.mark.parametrize(
    ("names", "typed", "meant"),
    [
        ("abc", "B)", ["b"]),
        ("abc", "(a), (C)", ["a", "c"]),
        ("abc", np.array(["c", "a", "a"]), ["a", "c"]),
        ("123", 2, ["2"]),
        (["True", "False"], False, ["False"]),
        (["single linkage", "ward"], " Single  Linkage, Ward", ["single linkage", "ward"]),
        ("abcd", "bad", ["a", "b", "d"]),
        ("abc", "a or b", None),
        ("abc", "", None),
        ("abc", 1.0, None),
    ],
)
def test_options_are_read_as_people_type_them(names, typed, meant):
    options = Options(list(names), several=True)
    if meant:
        assert options.read(typed) == meant
    else:
        with pytest.raises(Mismatch):
            options.read(typed)


def test_the_metrics_are_scikit_learns():
    truth, guess = np.random.default_rng(0).integers(4, size=(2, 50)).tolist()
    theirs = {
        "accuracy": metrics.accuracy_score(truth, guess),
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, guess),
        "f1_macro": metrics.f1_score(truth, guess, average="macro"),
        "r2": metrics.r2_score(truth, guess),
        "rmse": metrics.root_mean_squared_error(truth, guess),
        "mae": metrics.mean_absolute_error(truth, guess),
    }
    ours = {name: Predictions(name, [], range(4)).measure(truth, guess) for name in theirs}
    assert ours == pytest.approx(theirs)


def test_in_a_lesson_every_check_tells_right_from_wrong(monkeypatch):
    def middle(x):
        return np.median(x)

    monkeypatch.setattr("autograder.checks.notebook._checks", {})
    table = pd.DataFrame({"x": np.arange(40.0), "y": 2 * np.arange(40.0)})
    scoring = {"target": "y", "metric": "mae", "thresholds": {2: 1, 0.5: 3}}
    use_exercises(
        [
            Value(middle, data=Data(x=np.array([1, 2, 9]), vary=None)),
            Choice("pick", {"a": "Yes."}, {"b": "No."}),
            Model("line", train=table[:20], held_out=table[20:], **scoring),
        ]
    )
    names = {"check": check, "middle": 4, "pick": "A", "line": lambda rows: 2 * rows.x + 1}
    verdicts = [eval(f"check({name!r})", names).verdict for name in ("middle", "pick", "line")]
    assert [(v.score, v.sealed) for v in verdicts] == [(0, False), (1, False), (1, False)]
    assert "expected 2, got 4" in verdicts[0].as_text() and "b: No." in verdicts[1].as_text()
