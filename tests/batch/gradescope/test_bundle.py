"""What `course gradescope` writes, and when it refuses."""

import os
import pickle
import subprocess
import sys
import sysconfig
import zipfile
from importlib import metadata

import pytest

from autograder.batch.gradescope.requirements import pinned_requirements
from autograder.files.errors import CannotRun
from tests.support.courses import ROOT, assert_refused, run_course
from tests.support.plain_course import write_plain_course


def test_the_scripts_lie_at_the_root_and_can_be_run(bundle):
    with zipfile.ZipFile(bundle) as archive:
        for script in ("setup.sh", "run_autograder"):
            assert archive.getinfo(script).external_attr >> 16 & 0o777 == 0o755
            assert b"://" not in archive.read(script)
            subprocess.run(["bash", "-n"], input=archive.read(script), check=True)


def test_it_holds_no_secret_and_no_other_homework(bundle, released_course):
    secret = (released_course.root / ".grading-secret").read_bytes().strip()
    with zipfile.ZipFile(bundle) as archive:
        assert not any(secret in archive.read(name) for name in archive.namelist())
        homework = {name.split("/")[2] for name in archive.namelist() if name.startswith("course/")}
    assert homework == {"hw2_kmeans"}
    assert bundle.parent.stat().st_mode & 0o077 == 0


def test_it_installs_the_versions_here_and_only_what_grading_needs(bundle):
    lines = zipfile.ZipFile(bundle).read("requirements.txt").decode().split()
    for name in ("numpy", "pandas", "seaborn", "ipython", "pyseccomp", "kiwisolver"):
        assert f"{name}=={metadata.version(name)}" in lines
    names = {line.partition("==")[0] for line in lines}
    assert names.isdisjoint({"geometry-of-data", "nbgrader", "jupyterlab", "pytest"})


def test_the_homework_loads_without_the_instructors_libraries(bundle):
    program = "import pickle, sys; pickle.load(sys.stdin.buffer); print(*sys.modules)"
    homework = zipfile.ZipFile(bundle).read("homework.pickle")
    loaded = subprocess.check_output([sys.executable, "-c", program], input=homework).split()
    assert b"autograder.grading.assignment" in loaded
    assert {b"nbformat", b"nbgrader"}.isdisjoint(loaded)


def test_what_a_homework_imports_is_installed_too():
    assert f"pyyaml=={metadata.version('pyyaml')}" in pinned_requirements(["yaml", "os"])


def test_a_private_package_is_never_fetched_by_its_name(tmp_path, monkeypatch):
    (info := tmp_path / "sample_tools-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: sample_tools\nVersion: 1\n")
    (info / "top_level.txt").write_text("sample_tools\n")
    (info / "direct_url.json").write_text('{"dir_info": {}}')
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(CannotRun, match="sample-tools was installed from a folder"):
        pinned_requirements(["sample_tools"])


def test_it_says_what_to_set_in_gradescope(plain_course):
    said = plain_course.run("gradescope", "--memory-mb", "4096", "--minutes", "20").stdout
    assert "10 autograder points" in said and "choosing_k (3)" in said and "tidy (2)" in said
    assert "late penalties are Gradescope's" in said and "--memory-mb" not in said
    archive = zipfile.ZipFile(plain_course.root / "reports/sheet/gradescope/autograder.zip")
    assert pickle.loads(archive.read("homework.pickle")).parcel.outline.limits.memory_mb == 2048
    assert 1100 < int(archive.read("seconds")) < 1200


def test_only_the_homework_that_was_released_is_bundled(plain_course, tmp_path):
    assert_refused(run_course(plain_course.root, "gradescope", "other"), "no homework named")
    assert_refused(write_plain_course(tmp_path / "new").run("gradescope"), "course release sheet")
    source = plain_course.root / "master/sheet/points.ipynb"
    source.write_text(source.read_text().replace("DATA + 1", "DATA + 2"))
    assert_refused(plain_course.run("gradescope"), "has changed", "course release sheet")
    assert not list(plain_course.root.rglob("autograder.zip"))


@pytest.mark.slow
def test_an_installed_wheel_writes_a_bundle_that_grades(course, unpack, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "installed")
    program = "import autograder.cli as c; assert 'installed' in c.__file__; c.app()"
    path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    subprocess.run(
        [sys.executable, "-P", "-c", program, "gradescope", course.name],
        cwd=course.root,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "installed"), "PATH": path},
        check=True,
    )
    (bundle,) = course.root.rglob("autograder.zip")
    assert not any("material/" in name for name in zipfile.ZipFile(bundle).namelist())
    assert unpack(bundle).grade(course.work("sample"))["score"] == 27
