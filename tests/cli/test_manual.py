"""The manual's example and its table of limits are those of the product."""

import json
import re
import shlex
import subprocess
import tomllib

from autograder.homework.notebook_solutions import code_cells
from autograder.sandbox.limits import Limits
from tests.support.courses import ROOT, CourseFolder, run_course


def type_in(folder, commands):
    """Run a block of the guide; give the folder that it ends in, and what `course` said."""
    said = ""
    for program, *arguments in map(shlex.split, commands.splitlines()):
        if program == "cd":
            folder /= arguments[0]
        elif program != "course":
            subprocess.run([program, *arguments], cwd=folder, check=True)
        elif arguments != ["lab"]:
            run = run_course(folder, *arguments)
            assert run.exit_code == 0, run.output
            said += run.stdout
    return folder, said


def test_the_guide_leads_from_nothing_to_a_graded_homework(tmp_path):
    blocks = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs/writing-homework.md").read_text(), re.S)
    start, answer, declaration, verify, release, wrong, grade = blocks
    root, _ = type_in(tmp_path, start)
    assert code_cells(root / "assignments/spread")[-1].source == answer.strip()
    assert (root / "assignments/spread/declared_checks.py").read_text() == declaration
    for name, refusal in [("spread", "already exists"), ("../up", "cannot name a homework")]:
        assert refusal in run_course(root, "new", name).stderr
    _, said = type_in(root, verify)
    assert "spread passes" in said and "Let through: 2." in said and "Wrong" not in said

    type_in(root, release)
    assert [file.name for file in (root / "release/spread").iterdir()] == ["spread.ipynb"]
    copy = root / "submitted/sample-01/spread/spread.ipynb"
    notebook = json.loads(copy.read_text())
    notebook["cells"][-3]["source"] = wrong
    copy.write_text(json.dumps(notebook))
    course = CourseFolder(root, "spread", notebook="spread")
    course.work("sample-02").hand_in()
    type_in(root, grade)
    assert [row["score"] for row in course.rows().values()] == ["0", "2"]
    assert "Take one column at a time" in course.feedback("sample-01")


def test_the_stated_defaults_are_the_real_ones():
    defaults = Limits().model_dump()
    table = re.findall(r"^\| `(\w+)` \| (\d+)", (ROOT / "docs/limits.md").read_text(), re.M)
    assert {name: int(value) for name, value in table} == defaults
    settings = re.sub(r"^# (?=\w+ = )", "", (ROOT / "course.toml").read_text(), flags=re.M)
    assert tomllib.loads(settings)["limits"] == defaults
