"""The sandbox where it is missing, under load, and with honest but unusual code."""

import os
import subprocess
import sys

import pytest

from autograder.sandbox.requirements import why_no_sandbox
from tests.support.courses import (
    ROOT,
    SCRIPTS,
    assert_refused,
    program_options,
    run_course,
    run_program,
)


@pytest.mark.parametrize("platform", ["darwin", "win32"])
def test_other_systems_have_no_sandbox(monkeypatch, platform):
    monkeypatch.setattr(sys, "platform", platform)
    assert why_no_sandbox() == "confinement needs Linux"


def test_on_another_system_the_refusal_names_the_page_on_the_container(plain_course, monkeypatch):
    monkeypatch.setattr("autograder.homework.launcher.why_no_sandbox", lambda: "it needs Linux")
    plain_course.work("sample").hand_in()
    assert_refused(plain_course.run("grade"), "needs Linux", str(ROOT / "docs/container.md"))
    assert (ROOT / "docs/container.md").is_file()


WITH_NO_LANDLOCK = """
import errno, platform, pyseccomp
platform.release = lambda: "6.6.105+"
calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
calls.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
calls.load()
from autograder.cli import app
app()
"""


@pytest.mark.slow
def test_on_an_old_kernel_it_runs_only_when_told_to(course):
    course.set_limits(cell_seconds=3, call_seconds=1)
    course.work("sample").begin_with("variance", "while True: pass").hand_in()
    run = run_program(course.root, "python", "-c", WITH_NO_LANDLOCK, "grade", course.name)
    assert run.returncode == 2 and "no Landlock" in run.stderr and "--no-sandbox" in run.stderr
    assert course.run("grade", "--no-sandbox").exit_code == 0
    assert course.losses("sample") == {"variance": 2}


@pytest.mark.slow
def test_the_demo_runs_without_a_sandbox(tmp_path, monkeypatch):
    monkeypatch.setattr("landlock.landlock_abi_version", lambda: 0)
    monkeypatch.setattr("autograder.authoring.demo.CLASS_SIZE", 3)
    run = run_course(tmp_path, "demo")
    assert run.exit_code == 0 and "no sandbox here" in run.stdout
    assert "run from 0 to 27 of 30" in run.stdout


def test_honest_code_works_in_the_sandbox(course):
    tasks = {
        "seaborn": "import seaborn\nseaborn.histplot([1, 2, 2])",
        "sklearn": "from sklearn.cluster import KMeans\nKMeans(2).fit(PENGUINS)",
        "our plots": "plot_clusters(PENGUINS)",
        "files": "import shutil\nbirds.to_csv('a.csv')\nshutil.copy('a.csv', 'b.csv')",
        "threads": "from concurrent.futures import *\nlist(ThreadPoolExecutor(2).map(abs, [1]))",
        "await": "import asyncio\nawait asyncio.sleep(0)",
        "python": "import subprocess, sys\nsubprocess.run([sys.executable, '-c', '1'], check=True)",
        "sqlite": "import sqlite3\nsqlite3.connect('a.db').execute('create table t (x)')",
        "a module": "open('mine.py', 'w').write('x = 1')\nimport mine",
    }
    cells = [f"{code}\nprint({name!r}, 'WORKS'.lower())" for name, code in tasks.items()]
    course.work("sample").scratch(*cells, "birds.head()").hand_in()
    course.run("grade")
    feedback = course.feedback("sample")
    assert [name for name in tasks if f"{name} works" not in feedback] == [], feedback
    page = course.feedback_page("sample").read_text()
    assert page.count('<img src="data:image/png') == 2 and "<td>Torgersen</td>" in page


def test_an_ordinary_user_is_confined_too(course):
    bait = course.root / "bait.txt"
    course.work("sample").scratch(
        "import os\nos.getuid() > 0", f"open({str(bait)!r}, 'w')"
    ).hand_in()
    # Root becomes a user with no capabilities, who still owns these files.
    as_user = ["unshare", "--map-user=1000", "--map-group=1000"] if os.geteuid() == 0 else []
    command = [*as_user, SCRIPTS / "course", "grade", course.name]
    subprocess.run(command, check=True, **program_options(course.root))
    assert course.losses("sample") == {} and not bait.exists()
    assert "> 0 True" in course.feedback("sample") and "PermissionError" in course.feedback(
        "sample"
    )


def test_a_busy_machine_does_not_time_out_a_right_answer(plain_course):
    plain_course.set_limits(cell_seconds=1)
    slow = """
        import time
        cpu, wall = time.process_time(), time.monotonic()
        while time.process_time() < cpu + 0.6:
            pass
        print("waited past the limit:", time.monotonic() > wall + 1)
    """
    plain_course.work("sample").scratch(slow).hand_in()
    # Each in a session of its own, since Linux shares time out between sessions first.
    spin = [
        sys.executable,
        "-c",
        "import time\nend = time.time() + 120\nwhile time.time() < end: 0",
    ]
    rivals = [subprocess.Popen(spin, start_new_session=True) for _ in range(3 * os.cpu_count())]
    try:
        plain_course.run("grade")
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()
    assert "waited past the limit: True" in plain_course.feedback("sample")
    assert plain_course.losses("sample") == {"double": 4}


def test_a_submission_past_its_total_time_gets_no_score(plain_course):
    plain_course.set_limits(submission_seconds=2)
    plain_course.work("sample").scratch(*["import time\ntime.sleep(1)"] * 5).hand_in()
    assert plain_course.run("grade").exit_code == 1
    row = plain_course.rows()["sample"]
    assert row["score"] == "" and "submission_seconds" in row["notes"]
