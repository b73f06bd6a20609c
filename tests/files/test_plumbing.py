"""The small pieces that every other folder relies on."""

import csv
import io
import json
import zipfile

import pytest

from autograder.checks.replacing import replacing
from autograder.files.litter import files_in, is_litter
from autograder.files.notebooks import cell_key, skim_cells, split_key
from autograder.files.sheets import as_text, csv_text
from autograder.files.writing import write_whole
from autograder.files.zips import undated, zipped


def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(tmp_path):
    write_whole(file := tmp_path / "new/grades.csv", "old")
    with pytest.raises(OSError, match="disk full"), replacing(file) as partial:
        partial.write_text("half")
        raise OSError("disk full")
    assert list(file.parent.iterdir()) == [file] and file.read_text() == "old"


def test_litter_is_known_at_any_depth(tmp_path):
    assert all(map(is_litter, ["a/__MACOSX/b.ipynb", "a/._b.ipynb", "Thumbs.db", ".git/HEAD"]))
    assert not any(map(is_litter, ["a/b.ipynb", ".gitignore", "my__pycache__/a.py"]))
    for path in ("data/a.csv", "data/.DS_Store", "__pycache__/a.pyc"):
        write_whole(tmp_path / path, "")
    assert files_in(tmp_path) == [tmp_path / "data/a.csv"]


def test_skimming_gives_each_cells_kind_text_and_grade_id():
    marked = {"nbgrader": {"grade_id": "q1"}}
    cells = [
        {"cell_type": "code", "source": ["a\n", "b"], "metadata": marked},
        {"cell_type": "markdown", "source": "é"},
    ]
    content = json.dumps({"cells": cells}).encode("utf-8-sig")
    assert skim_cells(content) == [("code", "a\nb", "q1", False), ("markdown", "é", None, False)]


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b'{"cells": [1]}', b"\xff\x00\xff"])
def test_what_is_no_notebook_has_no_cells(content):
    assert skim_cells(content) == []


def test_a_cells_key_is_the_one_that_gradebooks_hold():
    assert cell_key("hw1", "q1") == "hw1/q1"
    assert split_key("hw1/part/1") == ("hw1", "part/1")


def test_guarded_cells_stay_text():
    text = csv_text([map(as_text, ["=1+1", " @a", "-", 'a,"b"\nc'])])
    assert list(csv.reader(io.StringIO(text))) == [["'=1+1", "' @a", "-", 'a,"b"\nc']]


def test_an_undated_member_keeps_its_mode():
    with zipfile.ZipFile(io.BytesIO(zipped([(undated("run", 0o755), "echo")]))) as archive:
        member = archive.getinfo("run")
        assert (member.external_attr >> 16, member.date_time[0]) == (0o100755, 1980)
        assert archive.read(member) == b"echo"
