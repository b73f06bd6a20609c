import os

import pytest
from hypothesis import settings

from tests.support.containers import open_folder, python  # noqa: F401
from tests.support.courses import HOMEWORK, CourseFolder, run_course
from tests.support.plain_course import write_plain_course

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("COURSE_FAIL_ON_SKIP"):
        report.outcome = "failed"
        report.longrepr = f"Skipping is not allowed in this run: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def released_course(tmp_path_factory):
    """A course folder with hw2_kmeans released. Tests work on copies of it."""
    folder = tmp_path_factory.mktemp("released") / "course"
    assert run_course(folder.parent, "init", "course").exit_code == 0
    assert run_course(folder, "release", HOMEWORK).exit_code == 0
    return CourseFolder(folder, HOMEWORK)


@pytest.fixture(scope="session")
def released_plain_course(tmp_path_factory):
    course = write_plain_course(tmp_path_factory.mktemp("released") / "plain")
    assert course.run("release").exit_code == 0
    return course


@pytest.fixture
def course(released_course, tmp_path):
    return released_course.copy_to(tmp_path / "course")


@pytest.fixture
def plain_course(released_plain_course, tmp_path):
    return released_plain_course.copy_to(tmp_path / "plain")


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    """Where parallel workers leave slow results for each other."""
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "shared"
    folder.mkdir(exist_ok=True)
    return folder
