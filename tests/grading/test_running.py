"""How a submission is run: its folder, its order, and what is in doubt afterwards.

The homeworks are made in memory, and share one warm parent.
"""

import json
import os
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from autograder.checks import Exercise, Numbers
from autograder.checks.cases import draw_check
from autograder.checks.running.master import Master, MasterCell
from autograder.checks.running.student_cells import StudentCell
from autograder.files.errors import CannotRun
from autograder.grading.assignment import Assignment, Declared
from autograder.grading.handed_in.find_notebooks import Found
from autograder.grading.instructor_solution import rehearse
from autograder.grading.submission import grade_notebooks
from autograder.homework.launcher import start_launcher
from autograder.sandbox.limits import MB, Limits
from autograder.sandbox.scratch import Executable, WorkingFolder
from course_lib.clustering import centroid

LIMITS = Limits(cell_seconds=5, call_seconds=1)


@pytest.fixture(scope="module")
def launcher():
    with closing(start_launcher(Assignment("hw", [], LIMITS), [], True)) as launcher:
        yield launcher


def text(source):
    return MasterCell("free", "markdown", source, source, id="text")


def answer(name, solution=""):
    stub = f"raise NotImplementedError({name!r})"
    return MasterCell("answer", "code", stub, stub, name, name, solution=solution)


def plain_test(name, visible, hidden=""):
    return MasterCell("test", "code", visible, f"{visible}\n{hidden}".strip(), name, name, 1)


def check_cell(name):
    source, grade_id = f"check({name!r})", f"test_{name}"
    return MasterCell("test", "code", source, source, grade_id, grade_id, 1, exercise=name)


def homework(**notebooks):
    return Assignment("hw", [Master(name, cells) for name, cells in notebooks.items()], LIMITS)


def grade(assignment, launcher, files=None, last=(), **answers):
    """The solutions, but for `answers`. The cells `last` end the last notebook."""
    found = {}
    for master in assignment.notebooks:
        cells = [
            StudentCell(c.kind, answers.get(c.id, c.solution or c.released), c.id, c.grade_id)
            for c in master.cells
        ]
        found[master.name] = Found(master.name, cells)
    cells += [StudentCell("code", source) for source in last]
    return grade_notebooks(found, dict.fromkeys(found, files or {}), assignment, launcher, [])


def cells_of(result):
    return [graded for notebook in result.notebooks for graded in notebook.cells]


def scores(result):
    return [graded.score for graded in cells_of(result) if graded.score is not None]


def doubts(result):
    return {doubt.cause: doubt.text for doubt in result.doubts}


def shown(result):
    """All that a student is told."""
    told = [(g.run.outputs, g.verdict and g.verdict.as_text()) for g in cells_of(result)]
    return str([told, result.repairs])


# One folder

WRITE = "with open('tidy.txt', 'w') as f:\n    f.write('1 2 3')"
TWO_PARTS = homework(
    part2=[plain_test("t", "assert open('tidy.txt').read() == '1 2 3'")],
    part1=[answer("write", WRITE)],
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


# What grading lacks

SQUARE = homework(
    sheet=[
        answer("square", "def square(x): return x * x"),
        plain_test("t_square", "x = 3\nassert square(x) == 9"),
    ]
)
RIGHT, WRONG = "\ndef square(x): return x * x", "\ndef square(x): return 0"
HOME = "/content/drive/power.txt"


@pytest.mark.parametrize(
    ("source", "score", "lacks"),
    [
        ("from at_home import jit\n@jit" + RIGHT, 0, "at_home"),
        ("import unused\nimport at_home as h\ndef square(x): return h.pow(x, 2)", 0, "at_home"),
        ("def square(x):\n    import at_home", 0, "at_home"),
        ("from at_home import *\ndef square(x): return power(x, 2)", 0, "at_home"),
        (f"p = 1\np = int(open({HOME!r}).read())\nq = p\nsquare = lambda x: x**q", 0, HOME),
        (f"p = []\np.append(open({HOME!r}))\ndef square(x): return x ** p[0]", 0, HOME),
        ("import at_home" + RIGHT, 1, ""),
        ("import at_home" + WRONG, 0, ""),
        (f"x = open({HOME!r})" + WRONG, 0, ""),
        ("from numpy import nosuch\ndef square(x): return nosuch(x)", 0, ""),
        ("import numpy.nosuch as n\ndef square(x): return n.square(x)", 0, ""),
    ],
)
def test_a_lack_is_a_doubt_only_where_it_cost_marks(launcher, source, score, lacks):
    result = grade(SQUARE, launcher, square=source)
    assert scores(result) == [score]
    assert list(doubts(result)) == ["missing-library"] * bool(lacks)
    assert lacks in doubts(result).get("missing-library", "") and lacks in str(result.repairs)


def assert_held_for(launcher, line, lacks):
    """In a cell and in a function, but never where the line does not bear on the marks."""
    start = "import glob, os, pathlib, sqlite3, subprocess, sys\n"
    for source in (f"p = {line}\ndef square(x): return p", f"def square(x): return {line}"):
        result = grade(SQUARE, launcher, square=start + source)
        assert scores(result) == [0] and bool(result.doubts) == bool(lacks), source
        assert not lacks or f"lacks: {lacks}." in doubts(result)["missing-library"], source
    assert not grade(SQUARE, launcher, square=f"{start}{RIGHT}\n{line}").doubts
    assert not grade(SQUARE, launcher, square=f"{start}{WRONG}\n{line}").doubts


@pytest.mark.parametrize(
    ("line", "lacks"),
    [
        ("sqlite3.connect('OUT/a.db')", "access to OUT/a.db"),
        ("glob.glob('OUT/*.db')", "access to OUT"),
        ("list(os.walk('OUT'))", "access to OUT"),
        ("list(pathlib.Path('OUT/gone').glob('*'))", "access to OUT/gone"),
        ("os.system('echo 1 > OUT/new')", "access to OUT/new"),
        ("subprocess.check_call([sys.executable, '-c', 'import at_home'])", "the library at_home"),
        (
            "subprocess.run('at_home', shell=True, capture_output=True, check=True)",
            "the program at_home",
        ),
        ("subprocess.check_call([sys.executable, '-c', '1 / 0'])", ""),
        ("glob.glob('*.db')", ""),
    ],
)
def test_a_refusal_that_no_error_tells_of_is_a_doubt_too(launcher, tmp_path, line, lacks):
    (tmp_path / "a.db").touch()
    assert_held_for(launcher, *(part.replace("OUT", str(tmp_path)) for part in (line, lacks)))


@pytest.mark.parametrize(
    ("name", "lacks"),
    [
        ("'shet.ipynb'", ""),
        ("'sheet.ipnyb'", ""),
        ("str(1 + 2)", ""),
        ("'sheet2.ipynb'", "the file sheet2.ipynb"),
        ("'Sheet.ipynb'", "the file Sheet.ipynb"),
        ("'notes'", "the file notes"),
        ("'notes' + '.txt'", "the file notes.txt"),
    ],
)
def test_a_slip_in_a_file_name_is_no_doubt(launcher, name, lacks):
    assert_held_for(launcher, f"open({name})", lacks)


def test_a_declared_function_that_finds_nothing_outside_is_in_doubt(launcher, tmp_path):
    source = f"import glob\ndef centroid(X): return X.mean(0) * len(glob.glob('{tmp_path}/*'))"
    result = grade(DECLARED, launcher, centroid=source)
    assert f"access to {tmp_path}" in doubts(result)["missing-library"]


@pytest.mark.slow
def test_a_librarys_own_look_round_excuses_no_wrong_answer(launcher):
    source = (
        "def square(x):\n    import matplotlib.pyplot as plt, pandas, platform, sklearn.cluster\n"
        "    plt.plot([1]), platform.platform(), sklearn.cluster.KMeans(1).fit([[1], [2]])"
    )
    result = grade(replace(SQUARE, limits=Limits()), launcher, square=source)
    assert (scores(result), doubts(result)) == ([0], {}) and "stopped" not in shown(result)


def test_a_file_that_an_answer_should_write_is_in_doubt_only_through_a_lack(launcher):
    assert doubts(grade(TWO_PARTS, launcher, write="pass")) == {}
    write = "import at_home\nat_home.save('tidy.txt')"
    assert "at_home" in doubts(grade(TWO_PARTS, launcher, write=write))["missing-library"]


def needing(line, statement):
    return homework(sheet=[text(statement), answer("use", line), plain_test("t", "assert km == 4")])


@pytest.mark.parametrize(
    ("line", "file", "content"),
    [
        ("from fares import km", "fares.py", b"km = %d"),
        ("import numpy as np\nkm = np.loadtxt('survey.txt')", "survey.txt", b"%d"),
    ],
)
def test_students_may_hand_in_what_the_solution_lacks(launcher, line, file, content):
    assignment = needing(line, f"Hand in `{file}`.")
    assert rehearse(assignment, launcher) == []
    for km, score in ((4, 1), (5, 0)):
        result = grade(assignment, launcher, {file: content % km})
        assert (scores(result), doubts(result)) == ([score], {})
    assert "missing-library" in doubts(grade(assignment, launcher)), (
        "the instructor may have forgotten it"
    )
    with pytest.raises(CannotRun, match="give the file's name in the notebook's text"):
        rehearse(needing(line, "Find km."), launcher)


def test_the_refusal_names_the_setting_for_shared_data(launcher, tmp_path):
    (tmp_path / "km").write_text("4")
    for path in (str(tmp_path / "km"), "../data/km.txt"):
        with pytest.raises(CannotRun, match="shared_folders"):
            rehearse(needing(f"km = int(open({path!r}).read())", f"Read {path}."), launcher)


# Scores so far


def test_a_number_that_is_no_score_costs_only_its_test(launcher):
    result = grade(homework(a=[plain_test("t1", "31337"), plain_test("t2", "pass")]), launcher)
    assert scores(result) == [0, 1]
    assert "t1 ends in 31337" in doubts(result)["test-score"] and "31337" not in str(result.repairs)


def test_running_out_of_time_keeps_the_marks_so_far(launcher):
    wait, passes = answer("wait", "import time; time.sleep(1)"), plain_test("t1", "pass")
    limits = Limits(submission_seconds=0.7)
    assignment = homework(a=[passes, wait, plain_test("t2", "pass")], b=[plain_test("t3", "1")])
    result = grade(replace(assignment, limits=limits), launcher)
    assert scores(result) == [1, 0, 0] and "submission_seconds" in doubts(result)["stopped"]
    result = grade(replace(homework(a=[passes, wait]), limits=limits), launcher, last=["pass"])
    assert (scores(result), doubts(result)) == ([1], {})


def crash_if(mark):
    """The sandbox lets it see whether a file exists."""
    return f"import os\nif os.path.exists({str(mark)!r}): os._exit(1)"


def test_a_crash_counts_only_if_it_happens_again(launcher, tmp_path, monkeypatch):
    mark, launch, launched = tmp_path / "mark", launcher.launch, []

    def launch_and_mark(scratch):
        launched.append(scratch)
        if len(launched) in marked:
            mark.touch()
        else:
            mark.unlink(missing_ok=True)
        return launch(scratch)

    monkeypatch.setattr(launcher, "launch", launch_and_mark)
    cells = [answer("a", crash_if(mark) + "\nn = int(1)"), plain_test("t", "assert n")]
    marked = {1}
    result = grade(homework(a=cells), launcher)
    assert (scores(result), result.repairs, len(launched)) == ([1], [], 2)

    # A cell that had passed fails in the replay, which is no doing of the student's.
    launched.clear()
    marked = range(2, 10)
    result = grade(homework(a=[cells[0], answer("b", "os._exit(1)"), cells[1]]), launcher)
    assert scores(result) == [0] and "ran it again" in doubts(result)["stopped"]


# Declared exercises


def points(rng, size):
    return (rng.normal(size=(size + 1, 2)),)


def spread(X):
    return float(np.abs(X - centroid(X)).sum())


CENTROID = Exercise(centroid, points, Numbers())
SPREAD = Exercise(spread, points, Numbers(), builds_on=[CENTROID])
DECLARED = replace(
    homework(
        sheet=[
            answer("centroid", "def centroid(X): return X.mean(0)"),
            check_cell("centroid"),
            answer("spread", "def spread(X): return abs(X - centroid(X)).sum()"),
            check_cell("spread"),
        ]
    ),
    declared={
        e.name: Declared(e, draw_check(e), draw_check(e, "hidden")) for e in (CENTROID, SPREAD)
    },
)
MENDED = DECLARED.notebooks[0].cells[0].solution
WRONG_CENTROID = "def centroid(X): return X.mean(0) + 1"


def first_numbers(check):
    return [float(case.arguments[0][0, 0]) for case in check.groups[0].cases]


def off_the_visible(action):
    visible = first_numbers(DECLARED.declared["centroid"].visible)
    return f"def centroid(X):\n    if X[0, 0] not in {visible}: {action}\n    return X.mean(0)"


def test_a_later_cell_cannot_spoil_an_answer(launcher):
    reads = "CFG = {'axis': 0}\ndef centroid(X): return X.mean(CFG['axis'])"
    result = grade(DECLARED, launcher, last=["CFG['axis'] = 1"], centroid=reads)
    assert (scores(result), result.repairs, result.doubts) == ([1, 1], [], [])


def test_right_answers_take_one_worker_and_leave_the_notebooks_names(launcher, monkeypatch):
    launch, launched = launcher.launch, []
    monkeypatch.setattr(launcher, "launch", lambda s: launched.append(s) or launch(s))
    tried_out = DECLARED.notebooks[0].cells[2].solution + "\ncentroid = 31337"
    result = grade(DECLARED, launcher, last=["print(centroid)"], spread=tried_out)
    assert (scores(result), len(launched)) == ([1, 1], 1) and "31337" in shown(result)


def test_mending_further_down_never_costs_more(launcher):
    settles = (
        "def spread(X):\n    while abs((X - centroid(X)).sum()) > 1e-6: pass\n"
        "    return abs(X - centroid(X)).sum()"
    )
    answers = {"centroid": WRONG_CENTROID, "spread": settles}
    assert scores(grade(DECLARED, launcher, **answers)) == [0, 1]
    assert scores(grade(DECLARED, launcher, last=[MENDED], **answers)) == [1, 1]
    hangs = "def centroid(X):\n    import time; time.sleep(99)"
    assert scores(grade(DECLARED, launcher, last=[MENDED], centroid=hangs)) == [1, 1]


@pytest.mark.parametrize(
    "centres",
    [
        "list(ThreadPoolExecutor(4).map(centroid, [X + n for n in range(8)]))",
        "multiprocessing.Pool(2).map(centroid, [X + n for n in range(8)])",
        "Parallel(n_jobs=2)(delayed(centroid)(X + n) for n in range(8))",
    ],
)
def test_a_stand_in_serves_threads_and_pools(launcher, centres):
    source = (
        "import multiprocessing\n"
        "from concurrent.futures import ThreadPoolExecutor\nfrom joblib import Parallel, delayed\n"
        f"def spread(X):\n    return sum(abs(X + n - c).sum() for n, c in enumerate({centres})) / 8"
    )
    assert scores(grade(DECLARED, launcher, centroid=WRONG_CENTROID, spread=source)) == [0, 1]


@pytest.mark.parametrize(
    ("action", "told"),
    [
        ("import os; os._exit(1)", "centroid was stopped. Python itself exited"),
        ("raise ValueError(X[0, 0])", "raises an error on other inputs"),
    ],
)
def test_a_hidden_failure_is_told_though_no_example_can_be_drawn(
    launcher, monkeypatch, action, told
):
    monkeypatch.setattr("autograder.grading.assignment.Declared.examples", lambda *_: 1 / 0)
    result = grade(DECLARED, launcher, centroid=off_the_visible(action))
    assert (scores(result), doubts(result)) == ([0, 1], {}) and told in shown(result)
    hidden = first_numbers(DECLARED.declared["centroid"].hidden)
    assert not any(str(number)[:6] in shown(result) for number in hidden)


def test_time_that_runs_out_on_hidden_inputs_leaves_the_visible_score_in_doubt(launcher):
    assignment = replace(
        DECLARED,
        notebooks=[Master("a", DECLARED.notebooks[0].cells[:2])],
        limits=Limits(submission_seconds=1),
    )
    result = grade(assignment, launcher, centroid=off_the_visible("import time; time.sleep(0.4)"))
    assert scores(result) == [1]
    assert "only the visible inputs were tried on centroid" in doubts(result)["stopped"]


def test_a_file_carries_no_hidden_input_to_the_next_notebook(launcher):
    stores = "def centroid(X):\n    print(X[0, 0], file=open('seen', 'a'))\n    return X.mean(0)"
    notebooks = [Master("a", DECLARED.notebooks[0].cells[:2]), Master("b", [])]
    assignment = replace(DECLARED, notebooks=notebooks)
    result = grade(assignment, launcher, last=["print(open('seen').read())"], centroid=stores)
    checks = DECLARED.declared["centroid"]
    assert scores(result) == [1]
    assert all(str(number) in shown(result) for number in first_numbers(checks.visible))
    assert not any(str(number) in shown(result) for number in first_numbers(checks.hidden))


def test_a_function_that_needs_a_library_is_in_doubt(launcher):
    for source in (off_the_visible("import at_home"), "import at_home\n@at_home.jit\n" + MENDED):
        result = grade(DECLARED, launcher, centroid=source)
        assert (
            scores(result) == [0, 1] and "centroid lost marks" in doubts(result)["missing-library"]
        )


def test_a_solution_that_fails_a_declared_check_grades_nobody(launcher):
    wrong = Master("a", [answer("centroid", WRONG_CENTROID), check_cell("centroid")])
    with pytest.raises(CannotRun, match="your own solution to a fails here: ✗ centroid"):
        rehearse(replace(DECLARED, notebooks=[wrong]), launcher)
