"""Tripwires catch what tracing catches, and leave a banned module as it was."""

import inspect
import sys
from importlib import import_module

import pytest

from autograder.checks.calling import Call, call_answer
from autograder.checks.tripwires import tripwires

LIBRARY = """
from dataclasses import dataclass

def double(x, by=2, *, plus=0):
    return by * x + plus

def adder(n):
    return lambda x: x + n

def each(x):
    yield x

@dataclass
class Box:
    x: int

    @property
    def inside(self):
        return self.x

def __getattr__(name):
    if name == "lazy":
        return 7
    raise AttributeError(name)
"""
SET_UP = """
import threading
import sample_library as library
from sample_library import double as twice
add_one, box = library.adder(1), library.Box(1)

def earlier(x):
    pass

def quietly(function):
    try:
        function(1)
    except Exception:
        pass

def in_a_thread(function):
    (thread := threading.Thread(target=quietly, args=[function])).start()
    thread.join()
"""


@pytest.fixture(params=["tracing", "tripwires"])
def call(request, tmp_path, monkeypatch):
    (package := tmp_path / "sample_library").mkdir()
    (package / "__init__.py").write_text(LIBRARY)
    (package / "late.py").write_text("from . import double\nFOUR = double(2)\ndef triple(x): ...")
    monkeypatch.syspath_prepend(tmp_path)

    def call(expression):
        exec(f"{SET_UP}\ndef answer(x):\n    return {expression}", namespace := {})
        if request.param == "tripwires":
            tripwires.lay(["sample_library"])
        wanted = Call("answer", (3,), ["sample_library"], {"earlier": False})
        return call_answer(namespace, wanted, lambda _, given: namespace["twice"](*given, plus=1))

    yield call
    tripwires.lift()
    for name in ("sample_library", "sample_library.late"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize(
    ("expression", "called"),
    [
        ("twice(x)", "double"),
        ("list(map(twice, [x]))", "double"),
        ("quietly(twice)", "double"),
        ("in_a_thread(twice)", "double"),
        ("earlier(x) + twice(x)", "double"),
        ("add_one(x)", "adder.<locals>.<lambda>"),
        ("list(library.each(x))", "each"),
        ("box.inside", "Box.inside"),
        ("library.Box(x)", "__init__"),
        ("__import__('sample_library.late').late.triple(x)", "late.triple"),
        ("__import__('sample_library.late').double(x)", "double"),
    ],
)
def test_a_banned_call_is_caught(call, expression, called):
    outcome = call(expression)
    assert outcome.kind == "banned"
    assert outcome.detail.startswith("sample_library.") and outcome.detail.endswith(called)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("box.x", 1),
        ("library.lazy", 7),
        ("earlier(x)", 7),
        ("__import__('sample_library.late').late.FOUR", 4),
    ],
)
def test_imports_and_stand_ins_are_no_use_of_it(call, expression, value):
    outcome = call(expression)
    assert (outcome.kind, outcome.value) == ("returned", value)


def test_the_module_works_between_calls_and_is_whole_afterwards(call):
    call("x")
    library = import_module("sample_library")
    assert (library.double(1), list(library.each(1)), library.adder(2)(1)) == (2, [1], 3)
    tripwires.lift()
    assert str(inspect.signature(library.double)) == "(x, by=2, *, plus=0)"
    assert tripwires not in sys.meta_path


@pytest.mark.parametrize("call", ["tripwires"], indirect=True)
def test_with_tripwires_nothing_is_traced(call):
    assert call("__import__('sys').gettrace() is None").value is True


def test_a_module_too_large_for_tripwires_is_still_watched(call, monkeypatch):
    monkeypatch.setattr("autograder.checks.tripwires._MOST_WIRES", 2)
    monkeypatch.setattr(tripwires, "_too_large", set())
    assert call("twice(x)").kind == "banned" and not tripwires.laid_for
