"""What grading lacks puts a score in doubt."""

from dataclasses import replace

import pytest

from autograder.files.errors import CannotRun
from autograder.grading.instructor_solution import rehearse
from autograder.sandbox.limits import Limits
from tests.grading.running.in_memory import (
    TWO_PARTS,
    answer,
    doubts,
    grade,
    homework,
    plain_test,
    scores,
    shown,
    text,
)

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
