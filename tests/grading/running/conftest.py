from contextlib import closing

import pytest

from autograder.grading.assignment import Assignment
from autograder.homework.launcher import start_launcher
from tests.grading.running.in_memory import LIMITS


@pytest.fixture(scope="package")
def launcher():
    with closing(start_launcher(Assignment("hw", [], LIMITS), [], True)) as launcher:
        yield launcher
