"""`course grade` as root with no Landlock, in folders laid out as the Dockerfile does."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.sandbox import pools
from tests.support.containers import AS_IN_AN_OLD_CONTAINER
from tests.support.courses import ROOT

# The machine's own /tmp must stay as it is.
COURSE = """
import sys
from autograder.sandbox import requirements
requirements.COMMON_FOLDERS = (sys.argv.pop(1),)
from autograder.cli import app
app()
"""
TRY = """
import os
def attempt(name, code):
    try:
        exec(code)
    except PermissionError:
        print(name, "is", "refused")
"""
TWO_WORKERS = """
import sys
from contextlib import closing
from autograder.sandbox.limits import Limits
from autograder.sandbox.session import Clock, Session
from autograder.sandbox.unprivileged_launcher import UnprivilegedLauncher

def printed(session, source):
    run = session.run_cell(source)
    assert not run.error, run.error
    return "".join(output.get("stdout", "") for output in run.outputs)

with closing(UnprivilegedLauncher({}, [], Limits(), [])) as launcher:
    files, limits = {"answer": b"42"}, Limits(disk_mb=1)
    first, second = (Session(launcher, files, limits, {}, Clock()) for _ in "12")
    opened = "import os; os.chmod('.', 0o777); os.chmod('answer', 0o666)"
    pid, folder = printed(first, f"{opened}; print(os.getpid(), os.getcwd())").split()
    printed(second, sys.argv[2])
    for name, code in {
        "own": "open('answer')",
        "file": f"open('{folder}/answer')",
        "by proc": f"open('/proc/{pid}/cwd/answer')",
        "memory": f"open('/proc/{pid}/mem')",
        "signal": f"os.kill({pid}, 0)",
    }.items():
        print(printed(second, f"attempt({name!r}, {code!r})"), end="")
    opening = "attempt('opening up', 'os.chmod(os.pardir, 0o777)')"
    print(printed(first, sys.argv[2] + opening), end="")
    hoard = "import tempfile; kept = [tempfile.TemporaryFile() for _ in '123']"
    filled = second.run_cell(f"{hoard}\\nfor file in kept: file.truncate(2**19)")
    print(filled.error.text, file=sys.stderr)
"""


class Image:
    def __init__(self, root, python):
        self.root, self.python = root, python
        root.chmod(0o755)
        for package in ("autograder", "course_lib"):
            shutil.copytree(ROOT / package, root / "code" / package)
        self.solutions = root / "code/autograder/material"
        self.solutions.mkdir(mode=0o700)
        (self.solutions / "solution.txt").write_text("42")
        library = root / "code/course_lib"
        (compiled := library / "__pycache__").mkdir(exist_ok=True)
        for group, path in enumerate([*library.glob("*.py"), compiled], start=61000):
            os.chown(path, 0, group)
            path.chmod(path.stat().st_mode & ~0o070)
        (root / "private").mkdir(mode=0o700)
        (root / "tmp").mkdir(mode=0o755)

    def run(self, folder, *arguments, program=COURSE):
        environment = os.environ | {
            "LD_LIBRARY_PATH": str(self.python / "lib"),
            "PYTHONPATH": str(self.root / "code"),
        }
        start = [sys.executable, "-c", AS_IN_AN_OLD_CONTAINER, self.python / "bin/python3"]
        command = [*start, "-P", "-c", program, self.root / "tmp", *arguments]
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


@pytest.fixture
def image(open_folder, python):
    return Image(Path(tempfile.mkdtemp(dir=open_folder)), python)


def modes_and_owners(paths):
    return {path: ((s := path.stat()).st_mode, s.st_uid, s.st_gid) for path in paths}


def test_workers_that_run_together_cannot_reach_one_another(image):
    run = image.run(image.root, TRY, program=TWO_WORKERS)
    refused = [line.removesuffix(" is refused") for line in run.stdout.splitlines()]
    assert refused == ["file", "by proc", "memory", "signal", "opening up"], run.stderr
    assert "It wrote more than 1 MB" in run.stderr  # The grader still sees their open files.


@pytest.mark.slow
def test_it_grades_with_the_course_and_the_solutions_out_of_reach(released_course, image):
    course = released_course.copy_to(image.root / "private/course")
    library = image.root / "code/course_lib"
    attempts = {
        "secret": f"open('{course.root}/.grading-secret')",
        "settings": f"open('{course.root}/course.toml')",
        "solutions": f"open('{image.solutions}/solution.txt')",
        "withheld": f"open('{library}/clustering.py')",
        "compiled": f"os.listdir('{library}/__pycache__')",
        "common": f"open('{image.root}/tmp/note', 'w')",
    }
    cells = [f"attempt({name!r}, {code!r})" for name, code in attempts.items()]
    course.work("curious").scratch(TRY, *cells, "import course_lib.text; 6 * 7").hand_in()
    course.work("wrong").begin_with("variance", "return 0.0").scratch(*pools.cells()).hand_in()
    theirs = [course.root, *(course.root / "assignments").rglob("*"), *library.glob("*.py")]
    before = modes_and_owners(theirs)
    run = image.run(course.root, "grade", course.name, "--jobs", "2")
    assert run.returncode == 0, run.stdout + run.stderr
    feedback = course.feedback("curious")
    assert [name for name in attempts if f"{name} is refused" not in feedback] == []
    assert "6 * 7 42" in feedback and pools.ALL_WORKED in course.feedback("wrong")
    assert (course.losses("curious"), course.losses("wrong")) == ({}, {"variance": 2})
    assert modes_and_owners(theirs) == before


@pytest.mark.slow
@pytest.mark.parametrize("opened", ["private", "code/autograder/material", "tmp"])
def test_where_something_is_open_it_is_named_and_nothing_runs(released_plain_course, image, opened):
    course = released_plain_course.copy_to(image.root / "private/course")
    course.work("sample").hand_in()
    (image.root / opened).chmod(0o777 if opened == "tmp" else 0o711)
    run = image.run(course.root, "grade", course.name)
    (line,) = run.stderr.splitlines()
    assert run.returncode == 2 and str(image.root / opened) in line
    assert not (course.root / "autograded").exists()
