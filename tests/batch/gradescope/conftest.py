"""A folder laid out like Gradescope's, with a Python that the user nobody can read."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from tests.support.containers import AS_IN_AN_OLD_CONTAINER


class Container:
    def __init__(self, root, bundle, python):
        self.root, self.log = root, ""
        with zipfile.ZipFile(bundle) as archive:
            archive.extractall(root / "source")
        shutil.copyfile(root / "source/run_autograder", root / "run_autograder")
        (root / "run_autograder").chmod(0o755)
        (root / "submission_metadata.json").write_text('{"previous_submissions": []}')
        (root / "runtime").mkdir()
        (root / "runtime/venv").symlink_to(python)
        (root / "runtime/cache").symlink_to(python.parent / "cache")

    def start(self, *options, landlock=True):
        wrapper = [] if landlock else [sys.executable, "-c", AS_IN_AN_OLD_CONTAINER]
        command = [*wrapper, self.root / "run_autograder", *options]
        # Its own path to libpython may lead where the user nobody cannot go.
        environment = os.environ | {"LD_LIBRARY_PATH": str(self.root / "runtime/venv/lib")}
        run = subprocess.run(
            command, cwd=self.root, env=environment, capture_output=True, text=True
        )
        self.log = run.stdout + run.stderr
        return run.returncode

    def grade(self, work, landlock=True):
        shutil.rmtree(self.root / "submission", ignore_errors=True)
        shutil.copytree(work.hand_in().folder, self.root / "submission")
        assert self.start(landlock=landlock) == 0, self.log
        return Results(json.loads((self.root / "results/results.json").read_text()))


class Results(dict):
    @property
    def status(self):
        return self["extra_data"]["status"]

    @property
    def marks(self):
        scored = (test for test in self["tests"] if "score" in test)
        return {test["name"].split()[-1].removeprefix("test_"): test["score"] for test in scored}

    @property
    def at_once(self):
        """All that a student sees before the due date."""
        shown = [test for test in self["tests"] if test["visibility"] == "visible"]
        return json.dumps([self["output"], shown], ensure_ascii=False)

    def test(self, name):
        (found,) = (test for test in self["tests"] if test["name"] == name)
        return found


@pytest.fixture
def unpack(open_folder, python):
    def unpack(bundle):
        home = Path(tempfile.mkdtemp(dir=open_folder))
        home.chmod(0o755)
        (home / "tmp").mkdir()
        shutil.copyfile(bundle, home / "tmp/autograder.zip")
        return Container(home / "autograder", bundle, python)

    return unpack


def _bundle_of(released, tmp_path_factory):
    course = released.copy_to(tmp_path_factory.mktemp("bundled") / "course")
    run = course.run("gradescope")
    assert run.exit_code == 0, run.output
    return course.root / "reports" / course.name / "gradescope/autograder.zip"


@pytest.fixture(scope="session")
def bundle(released_course, tmp_path_factory):
    return _bundle_of(released_course, tmp_path_factory)


@pytest.fixture(scope="session")
def plain_bundle(released_plain_course, tmp_path_factory):
    return _bundle_of(released_plain_course, tmp_path_factory)
