"""Which failed cells leave an older answer in the kernel than the page shows."""

from types import SimpleNamespace

import pytest

from autograder.checks.kernel import watching

ANSWER = "def helper(x): return x\ndef cost(x): return helper(x)\ntotal = 3"


@pytest.mark.parametrize(
    ("cell", "text", "outdated"),
    [
        ("answer", "deff cost(x): pass", {"cost", "total"}),
        ("other", "def helper(x) return x", {"cost"}),
        ("answer", f"1 / 0\n{ANSWER}", {"cost", "total"}),
        ("other", "total = 1 / 0", {"total"}),
        ("answer", f"{ANSWER}\ncost()", set()),
        ("other", "cost = cost()", set()),
        ("other", "print(cost(1)", set()),
    ],
)
def test_a_failed_cell_outdates_what_it_would_have_set(monkeypatch, cell, text, outdated):
    shell = SimpleNamespace(user_ns={"__name__": "__main__"})
    for name, value in {"get_ipython": lambda: shell, "_leftovers": {}, "_set_by_cell": {}}.items():
        monkeypatch.setattr(watching, name, value)

    def run(cell, text):
        info = SimpleNamespace(raw_cell=text, cell_id=cell)
        result = SimpleNamespace(info=info, error_before_exec=None, error_in_exec=None)
        try:
            exec(text, shell.user_ns)
        except SyntaxError as error:
            result.error_before_exec = error
        except Exception as error:
            result.error_in_exec = error
        watching._after_cell(result)
        return {name for name in ("cost", "total") if watching.outdated(name, shell.user_ns)}

    assert run("answer", ANSWER) == set()
    assert run(cell, text) == outdated
    assert run("answer", ANSWER) == set()
