"""A sandbox with a part that does nothing is found out, and runs no code."""

import pytest

from tests.support.courses import assert_refused

BROKEN = {
    "read files outside": "landlock.Ruleset.apply = lambda self: None",
    "write files outside": """
allow = landlock.Ruleset.allow
def generous(self, *paths, rules):
    allow(self, *paths, rules=rules)
    allow(self, os.getcwd(), rules=landlock.FSAccess.WRITE_FILE)
landlock.Ruleset.allow = generous
""",
    "open a socket": "seccomp_filter.restrict_system_calls = lambda guarded: None",
    "signal another": "seccomp_supervisor._require_member = lambda target, group: None",
}
IMPORTS = """
import os, landlock
from autograder.sandbox.confinement import seccomp_filter, seccomp_supervisor
"""


@pytest.mark.parametrize(
    "fault",
    [f if f.startswith("read") else pytest.param(f, marks=pytest.mark.slow) for f in BROKEN],
)
def test_a_broken_sandbox_is_refused_in_one_line(plain_course, tmp_path, monkeypatch, fault):
    ran = tmp_path / "ran"
    plain_course.work("sample").scratch(f"open({str(ran)!r}, 'w')").hand_in()
    start_with(BROKEN[fault], tmp_path, monkeypatch)
    assert_refused(plain_course.run("grade"), "The sandbox failed its test", fault)
    assert not ran.exists() and not (plain_course.root / "autograded").exists()


def start_with(code, tmp_path, monkeypatch):
    (startup := tmp_path / "startup").mkdir()
    (startup / "sitecustomize.py").write_text(IMPORTS + code)
    monkeypatch.setattr("autograder.sandbox.processes._STARTUP", startup)


@pytest.mark.slow
def test_a_parent_that_cannot_start_gives_its_reason(plain_course, tmp_path, monkeypatch):
    plain_course.work("sample").hand_in()
    broken = "from autograder.sandbox.confinement import confine\n"
    start_with(broken + "confine.become_a_parent = lambda: 1 / 0", tmp_path, monkeypatch)
    assert_refused(plain_course.run("grade"), "sandbox process ended", "ZeroDivisionError")


@pytest.mark.slow
def test_a_python_built_as_condas_is_can_confine(plain_course, tmp_path, monkeypatch):
    plain_course.work("sample").hand_in()
    start_with("del os.memfd_create", tmp_path, monkeypatch)
    assert plain_course.run("grade").exit_code == 0
