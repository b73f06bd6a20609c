"""Whatever a worker sends, the grader neither crashes nor hangs, and gives no marks for it."""

import io
import json
import os
from types import SimpleNamespace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from autograder.checks import (
    Embedding,
    Labels,
    Numbers,
    Partition,
    Points,
    Rows,
    RowSet,
    Together,
    codec,
)
from autograder.checks.calling import Call, Outcome
from autograder.checks.cases import Case, CaseGroup, Check
from autograder.checks.judge import judge
from autograder.checks.running.rebuild import Cell
from autograder.files.errors import NeedsAttention
from autograder.grading.result import GradedCell
from autograder.reports.outputs import outputs_of
from autograder.sandbox.launchers import WorkerProcess
from autograder.sandbox.limits import Limits
from autograder.sandbox.session import Clock, Session
from autograder.store.records import Record
from course_lib.clustering import assign

X = codec.decode({"array": [0, 0, 4, 2], "kind": "f", "shape": [2, 2]})
EXPECTED = [
    (Numbers(), 31337.5),
    (Points(), X + 31337.5),
    (Labels(), [31337, 0]),
    (Partition(), [0, 1, 1, 0, 2, 3, 3, 2, 0]),
    (Rows(), [31337, 0]),
    (RowSet(), [31337]),
    (Together(centers=Points(), labels=Labels()), (X + 31337.5, [0, 1])),
    (Embedding(), X * 31337.5),
]

TEXT = st.text(max_size=8) | st.sampled_from(["\ud800", "\0", "f", "i", "b", "assign"])
LEAVES = st.none() | st.booleans() | st.integers(-2, 3) | st.integers() | st.floats() | TEXT
TAGS = st.sampled_from(["list", "tuple", "set", "opaque", "array", "kind", "shape", "ask", "id"])
VALUES = st.recursive(
    LEAVES,
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(TAGS, inner, max_size=2)
        | st.builds(lambda tag, items: {tag: items}, TAGS, st.lists(inner, max_size=3))
        | st.fixed_dictionaries(
            {
                "array": st.lists(inner, max_size=4),
                "kind": st.sampled_from("fib"),
                "shape": st.lists(st.integers(-1, 2) | st.integers(), max_size=3),
            }
        )
    ),
    max_leaves=12,
)
MEDIA = st.sampled_from(["stdout", "text/plain", "text/html", "text/markdown", "image/png"])
FIELDS = st.fixed_dictionaries(
    {"value": VALUES, "detail": TEXT, "printed": TEXT, "changed_inputs": st.booleans()}
    | {"kind": st.sampled_from(["returned"] * 4 + ["raised", "banned", "undefined", "other"])},
    optional={
        "outputs": st.lists(st.dictionaries(MEDIA, TEXT, max_size=2), max_size=2) | VALUES,
        "error": st.fixed_dictionaries({"name": TEXT, "text": TEXT, "line": LEAVES}),
    },
)
QUESTIONS = st.fixed_dictionaries({"ask": st.just("assign") | VALUES, "arguments": VALUES})
MESSAGES = st.lists(FIELDS | QUESTIONS | VALUES | st.binary(max_size=30), min_size=1, max_size=3)


def as_line(message):
    if isinstance(message, dict) and "kind" in message:
        message = {"id": 2} | message
    return (message if isinstance(message, bytes) else json.dumps(message).encode()) + b"\n"


def forged_session(messages, scratch):
    """A session whose every worker greets it properly, and then sends these messages."""
    stream = b'{"id": 0}\n{"id": 1}\n' + b"".join(map(as_line, messages))

    def launch(_):
        nothing = lambda: None  # noqa: E731
        return WorkerProcess(os.getpid(), io.BytesIO(stream), io.BytesIO(), list, nothing, nothing)

    launcher = SimpleNamespace(scratch_root=scratch, launch=launch)
    return Session(launcher, {}, Limits(), {"assign": assign}, Clock())


def survive(messages, target, scratch):
    comparison, expected = target
    groups = [CaseGroup("", 0, [Case((X,), expected, {"mistake": X})])]
    check = Check(
        "f", ["X"], 1, comparison, groups, [], [], True, ["assign"], {"mistake": ""}, None
    )
    session = forged_session(messages, scratch)

    def caller(call) -> Outcome:
        session.end_worker()
        return session.call("end", call)

    try:
        verdict = judge(check, caller, {"assign"}).verdict()
        assert verdict.score == 0
        session.end_worker()
        run = session.run_cell("1")
        written = [verdict.as_html(), outputs_of(GradedCell(Cell("code", "1"), run))]
        notes = [problem.message for problem in verdict.problems]
        assert Record(student="sample", status="graded", repairs=notes).model_dump_json()
        assert json.dumps(written, ensure_ascii=False).encode()
    except NeedsAttention:
        pass
    finally:
        session.end_worker()


def test_more_replies_than_calls_stop_the_last(tmp_path):
    session = forged_session([json.dumps(returning(1)[0]).encode()] * 5, tmp_path)
    outcomes = session.calls("end", [Call("f", (n,), (), {}) for n in range(3)])
    assert [outcome.kind for outcome in outcomes] == ["returned", "returned", "stopped"]


def returning(value):
    return [
        {"kind": "returned", "value": value, "detail": "", "printed": "", "changed_inputs": False}
    ]


@settings(max_examples=150)
@given(MESSAGES, st.sampled_from(EXPECTED))
@example([b"[" * 100_000], EXPECTED[0])
@example([b'{"id": ' + b"9" * 100_000 + b"}"], EXPECTED[0])
@example(returning({"array": [], "kind": "f", "shape": [10**15, 0]}), EXPECTED[1])
@example(returning({"set": [{"list": []}]}), EXPECTED[5])
@example(returning({"opaque": "\ud800"}), EXPECTED[0])
@example([{"kind": "returned", "outputs": [{"stdout": "\ud800"}]}], EXPECTED[0])
def test_forged_replies(tmp_path_factory, messages, target):
    survive(messages, target, tmp_path_factory.getbasetemp())


@pytest.mark.slow
@settings(max_examples=5000)
@given(MESSAGES, st.sampled_from(EXPECTED))
def test_many_more_forged_replies(tmp_path_factory, messages, target):
    survive(messages, target, tmp_path_factory.getbasetemp())
