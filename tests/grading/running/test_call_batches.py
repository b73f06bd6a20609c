"""Calls that share a request end as they would one at a time, and each has its own limit."""

import io
from contextlib import contextmanager

import pytest

from autograder.checks.calling import Call
from autograder.sandbox.session import Clock, Session
from autograder.sandbox.worker.channel import Channel, ChannelClosed
from autograder.sandbox.worker_handle import CRASHED
from tests.grading.running.in_memory import LIMITS


def double(n):
    return 2 * n


@contextmanager
def notebook(launcher, body):
    session = Session(launcher, {}, LIMITS, {"double": double}, Clock())
    try:
        source = f"import os, time\nseen = []\ndef f(n):\n    seen.append(n)\n    {body}"
        assert not session.run_cell(source).error
        session.snapshot("end")
        yield session
    finally:
        session.end_worker()


def calls(count, stand_ins=None, banned=()):
    return [Call("f", (n,), banned, stand_ins or {}) for n in range(count)]


@pytest.mark.parametrize(
    "body, last",
    [
        ("return 6 // (n - 2)", "returned"),
        ("print(n); return list(seen)", "returned"),
        ("return double(n) if n % 2 else n", "returned"),
        ("return 'x' * 70_000 * (n % 2) + '\\t\\n'", "returned"),
        ("time.sleep(0.06); return list(seen)", "returned"),
        ("return os.fork() * 0 + n", "returned"),
        ("return n if n < 3 else __import__('json').dumps(n)", "banned"),
        ("assert n < 3 or next(x for x in iter(int, 1) if x); return n", "stopped"),
        ("return n if n < 3 else sum(range(10**15))", "stopped"),
        ("return n if n < 3 else os._exit(1)", "stopped"),
    ],
)
def test_they_end_as_one_at_a_time(launcher, body, last):
    wanted = calls(5, {"double": False}, ["json"])
    with notebook(launcher, body) as session:
        together = session.calls("end", wanted)
    with notebook(launcher, body) as session:
        apart = [session.call("end", call) for call in wanted[: len(together)]]
    assert together == apart and together[-1].kind == last
    assert len(together) == (5 if last == "returned" else 4)


def test_each_call_has_the_whole_time_limit(launcher):
    with notebook(launcher, f"time.sleep({0.4 * LIMITS.call_seconds}); return n") as session:
        assert [outcome.value for outcome in session.calls("end", calls(4))] == [0, 1, 2, 3]


def test_only_the_call_that_crashed_is_tried_again(launcher):
    with notebook(launcher, "return list(seen) if len(seen) < 3 else os._exit(1)") as session:
        values = [outcome.value for outcome in session.calls("end", calls(6))]
    assert values == [[0], [0, 1], [2], [2, 3], [4], [4, 5]]
    with notebook(launcher, "os._exit(1)") as session:
        assert [outcome.detail for outcome in session.calls("end", calls(3))] == [CRASHED]


def test_large_inputs_are_not_sent_ahead(launcher):
    wanted = [Call("f", ([0.5] * 6000 + [n],), (), {}) for n in range(3)]
    with notebook(launcher, "return n[-1]") as session:
        sizes, request = [], session._request

        def counting(worker, message, *rest):
            sizes.append(len(message["cases"]))
            return request(worker, message, *rest)

        session._request = counting
        assert [outcome.value for outcome in session.calls("end", wanted)] == [0, 1, 2]
    assert sizes == [1, 1, 1]


def test_what_was_held_back_arrives_but_not_half_a_message():
    channel = Channel(io.BytesIO(b'{"a": 1}\t{"b": "\\t"}\n{"c": 3}\t{"d": 4}'), io.BytesIO())
    assert [channel.receive() for _ in range(3)] == [{"a": 1}, {"b": "\t"}, {"c": 3}]
    with pytest.raises(ChannelClosed):
        channel.receive()
