import subprocess
import sys

_PROGRAM = """
import shutil, sys
from autograder.cli.quick_start import start_quickly
start_quickly()
import nbgrader.converters, nbgrader.utils
assert not {"setuptools", "jupyter_server", "nbgrader.apps"} & set(sys.modules)
nbgrader.utils.unzip(shutil.make_archive("work", "zip", "work"), ".")
from nbgrader.server_extensions.formgrader.base import BaseHandler
"""


def test_what_was_put_off_still_works(tmp_path):
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "answer.txt").write_text("42")
    subprocess.run([sys.executable, "-c", _PROGRAM], cwd=tmp_path, check=True)
    assert (tmp_path / "answer.txt").read_text() == "42"
