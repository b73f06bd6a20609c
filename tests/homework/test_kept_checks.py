"""Drawn checks are kept between runs, but never trusted beyond their signature."""

import pickle
import stat
from dataclasses import replace
from pathlib import Path

import pytest

from autograder.checks.cases import draw_examples
from autograder.checks.codec import fingerprint
from autograder.files.layout import KEPT_CHECKS, SECRET_FILE
from autograder.homework import kept_checks
from autograder.homework.current_release import Outdated
from autograder.homework.load import load_assignment, outline_assignment
from autograder.store.course import Course
from autograder.store.homework import Homework
from tests.support.small_course import NAME, fix_the_test, write_small_course


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    course = write_small_course(tmp_path_factory.mktemp("kept") / "course")
    assert course.run("release").exit_code == 0
    return course


@pytest.fixture
def course(small, tmp_path):
    return small.copy_to(tmp_path / "course")


def hidden_cases(course):
    declared = load_assignment(Homework(Course.open(course.root), NAME)).declared["widest"]
    return fingerprint([(c.arguments, c.expected) for g in declared.hidden.groups for c in g.cases])


def test_they_are_drawn_once_and_private(course, monkeypatch):
    file = course.root / KEPT_CHECKS / "checks" / NAME
    assert not file.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)
    with monkeypatch.context() as patched:
        patched.delattr(kept_checks, "with_hidden_checks")
        kept = hidden_cases(course)
    file.unlink()
    assert hidden_cases(course) == kept and file.exists()


def test_they_follow_the_secret_and_the_checks(course):
    file, seen = course.root / KEPT_CHECKS / "checks" / NAME, {hidden_cases(course)}
    (course.root / SECRET_FILE).write_text("0" * 64)
    seen.add(hidden_cases(course))
    earlier = file.read_bytes()
    fix_the_test(course)
    assert course.run("release").exit_code == 0
    file.write_bytes(earlier)
    assert len({*seen, hidden_cases(course)}) == 3


def test_a_changed_file_is_not_opened(course, tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "opened",)

    file, right = course.root / KEPT_CHECKS / "checks" / NAME, hidden_cases(course)
    file.write_bytes(file.read_bytes()[:32] + pickle.dumps(Trap()))
    assert hidden_cases(course) == right and not (tmp_path / "opened").exists()


def test_an_outline_is_the_same_without_loading_the_exercises(course):
    homework = Homework(Course.open(course.root), NAME)
    quick = outline_assignment(homework)
    (course.root / KEPT_CHECKS / "teaching" / NAME).write_bytes(b"damaged")
    whole = outline_assignment(homework)
    assert whole.exercises and "widest" in whole.teaching and not quick.exercises
    again, alike = outline_assignment(homework), replace(whole, exercises=[], withheld={})
    assert repr(quick) == repr(again) == repr(alike)
    fix_the_test(course)
    with pytest.raises(Outdated):
        outline_assignment(homework)


def test_a_group_of_examples_is_drawn_once_and_as_with_the_others(small):
    declared = load_assignment(Homework(Course.open(small.root), NAME)).declared["widest"]
    examples, edge = declared.examples("a flat list"), draw_examples(declared.exercise).groups[1]
    assert declared.examples("a flat list") is examples
    assert repr(examples.groups) == repr([edge]) and examples.banned == declared.visible.banned
