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
    (startup := tmp_path / "startup").mkdir()
    (startup / "sitecustomize.py").write_text(IMPORTS + BROKEN[fault])
    monkeypatch.setattr("autograder.sandbox.processes._STARTUP", startup)
    assert_refused(plain_course.run("grade"), "The sandbox failed its test", fault)
    assert not ran.exists() and not (plain_course.root / "autograded").exists()
