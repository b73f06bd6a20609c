"""The folder that a homework's notebooks run in."""

import json
import os
from dataclasses import replace

import pytest

from autograder.checks.running.master import MasterCell
from autograder.sandbox.limits import MB, Limits
from autograder.sandbox.scratch import Executable, WorkingFolder
from tests.grading.running.in_memory import (
    TWO_PARTS,
    WRITE,
    answer,
    cells_of,
    doubts,
    grade,
    homework,
    plain_test,
    scores,
    shown,
)


@pytest.mark.parametrize(
    ("write", "score"),
    [
        (WRITE, 1),
        (WRITE.replace("1 2 3", "9"), 0),
        ("f = open('tidy.txt', 'w')\nf.write('1 2 3')", 1),
        ("import os\nos.remove('tidy.txt')", 0),
    ],
    ids=["right", "wrong", "never closed", "removed"],
)
def test_a_notebook_finds_what_the_one_before_left(launcher, tmp_path, write, score):
    (tmp_path / "tidy.txt").write_text("1 2 3")
    assignment = replace(TWO_PARTS, files={"tidy.txt": tmp_path / "tidy.txt"})
    result = grade(assignment, launcher, write=write)
    assert (scores(result), doubts(result)) == ([score], {})
    assert not list(launcher.scratch_root.rglob("*.ipynb"))


def test_a_replay_starts_from_the_same_files(launcher):
    append, crash = "open('out/log', 'a').write({!r})".format, "import os; os._exit(1)"
    assignment = homework(
        a=[answer("a0", "import os; os.mkdir('out')")],
        b=[answer("b0", append("b")), answer("b1", crash)],
        c=[
            answer("c0", append("c")),
            answer("c1", crash),
            plain_test("t", "assert open('out/log').read() == 'bc'"),
        ],
    )
    result = grade(assignment, launcher)
    assert (scores(result), doubts(result)) == ([1], {})


def test_links_and_too_much_are_not_passed_on(tmp_path):
    (tmp_path / "private").write_text("private")
    for name in ("small", "large"):
        (tmp_path / name / "work").mkdir(parents=True)
        (tmp_path / name / "work" / name).write_text(name)
    (tmp_path / "small/work/link").symlink_to(tmp_path / "private")
    (tmp_path / "small/work/folder").symlink_to(tmp_path)
    os.truncate(tmp_path / "large/work/large", 2 * MB)
    shared = WorkingFolder(Limits(disk_mb=1))
    for name in ("small", "large"):
        shared.take_over(tmp_path / name)
        assert shared.with_files({}) == {"small": tmp_path / "small/work/small"}


def test_notebooks_are_in_the_folder_with_nothing_hidden(launcher):
    scheme = MasterCell("task", "markdown", "Tidy up.", "Tidy up. SECRET", "task", "task", 1)
    read_all = "import glob\nfor f in sorted(glob.glob('*.ipynb')): print(f, open(f).read())"
    helper = {"cell_type": "code", "metadata": {}, "source": "two = 2"}
    helper |= {"outputs": [], "execution_count": None}
    document = {"cells": [helper], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    assignment = homework(
        a=[
            answer("double", "def double(x): return x + x  # SECRET"),
            plain_test("t_a", "assert double(1) == 2", "assert double(7) == 14  # SECRET"),
            scheme,
        ],
        b=[answer("four"), plain_test("t_b", "assert four == 4", "# SECRET")],
    )
    result = grade(
        assignment,
        launcher,
        {"mine.ipynb": json.dumps(document).encode()},
        [read_all],
        double="def double(x): return 2 * x",
        four="%run a.ipynb\n%run mine.ipynb\nfour = double(two)",
    )
    assert scores(result) == [1, 1]
    assert "Tidy up." in shown(result) and "four == 4" in shown(result)
    assert "SECRET" not in shown(result)


def test_the_working_temporary_and_home_folders_are_apart_and_all_passed_on(launcher):
    places = "import os, pathlib, shutil, tempfile\n"
    places += "temp, home = tempfile.gettempdir(), pathlib.Path.home()"
    write = "open(temp + '/t', 'w'), open(home / 'h', 'w'), shutil.copytree('.', temp + '/copy')"
    look = "assert sorted(os.listdir()) == ['a.ipynb', 'b.ipynb']\n"
    look += "assert sorted(os.listdir(temp)) == ['copy', 't'] and os.listdir(home) == ['h']"
    assignment = homework(
        a=[answer("a", f"{places}\n{write}"), plain_test("t_a", look)],
        b=[answer("b", places), plain_test("t_b", look)],
    )
    assert scores(grade(assignment, launcher)) == [1, 1]


def test_a_library_can_keep_its_cache(launcher):
    result = grade(homework(a=[]), launcher, last=["import matplotlib.font_manager\nprint('ok')"])
    assert "ok" in shown(result) and "Permission denied" not in shown(result)


def test_later_cells_show_a_test_as_it_was_released(launcher):
    hidden = "def probe(f):\n    return f('SECRET')\n0.5"
    assignment = homework(a=[plain_test("t", "assert 'seen'", hidden)])
    last = ["print(In, _i, _i1)", "%history", "%history -t -l 9", "probe(None)"]
    result = grade(assignment, launcher, last=last)
    told = str([(g.run.outputs, g.run.error) for g in cells_of(result)[1:]])
    assert scores(result) == [0.5] and told.count("seen") == 5 and "SECRET" not in told


@pytest.mark.parametrize(("threads", "score", "causes"), [(100, 1, []), (300, 0, ["stopped"])])
def test_waiting_threads_never_give_a_final_zero(launcher, threads, score, causes):
    source = (
        f"import threading, time\nall_there = threading.Barrier({threads} + 1)\n"
        f"for _ in range({threads}): threading.Thread(target=all_there.wait).start()\n"
        "time.sleep(0.5)\nn = all_there.wait() + 1"
    )
    result = grade(homework(a=[answer("a", source), plain_test("t", "assert n")]), launcher)
    assert (scores(result), list(doubts(result))) == ([score], causes)


def test_a_script_can_be_run(launcher, tmp_path):
    script = b"#!/bin/sh\necho 7"
    (tmp_path / "ours").write_bytes(script)
    (tmp_path / "ours").chmod(0o555)
    run = "import subprocess\nassert int(subprocess.check_output('./{}')) == 7".format
    assignment = homework(a=[], b=[plain_test(n, run(n)) for n in ("ours", "theirs", "text")])
    assignment = replace(assignment, files={"ours": tmp_path / "ours"})
    result = grade(assignment, launcher, {"theirs": Executable(script), "text": script})
    assert scores(result) == [1, 1, 0]
