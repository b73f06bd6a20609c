"""An exam's release holds and shows no answer, and its work is graded as any other."""

import json
from dataclasses import replace

import numpy as np
import pytest

from autograder.batch.gradescope.visible_part import visible_part
from autograder.checks import notebook
from autograder.checks.closing.fresh_start import run_from_a_fresh_start
from autograder.checks.closing.saved_file import SavedFile
from autograder.checks.closing.summary import Summary
from autograder.checks.exam import for_an_exam
from autograder.checks.packing import pack
from autograder.homework.declarations import load_exercises, visible_checks
from autograder.homework.generated_cells import as_json
from autograder.homework.load import load_assignment
from autograder.store.course import Course
from autograder.store.homework import Homework
from tests.support.courses import ROOT, run_course, visible_text
from tests.support.wine_homework import write_wine_course


def assert_holds_no_answer(packed):
    for check in json.loads(as_json(packed))["checks"]:
        assert not (check["hints"] or check["advice"] or check["library_module"])
        assert check["compare"]["type"] in {
            "AnyResult",
            "AnyTransformer",
            "Form",
            "Options",
            "Predictions",
        }
        assert not check["compare"]["settings"].get("reasons")
        for case in (case for group in check["groups"] for case in group["cases"]):
            assert not case["mistaken"]
            # A model's are the targets of its training rows, which students have.
            assert case["expected"] is None or check["reads"] == "model"


@pytest.mark.parametrize(
    "name", ["hw2_kmeans", pytest.param("hw7_pipelines", marks=pytest.mark.slow)]
)
def test_right_and_wrong_answers_read_alike(name, monkeypatch):
    exercises = load_exercises(ROOT / "assignments" / name)
    checks = [replace(check, banned=[]) for check in visible_checks(exercises)]
    assert_holds_no_answer(packed := pack(list(map(for_an_exam, checks))))
    monkeypatch.setattr(notebook, "_checks", {})
    notebook.load_checks(packed)

    def said(exercise, answer):
        namespace = {exercise.name: answer, "check": notebook.check, "np": np}
        return str(eval(f"check({exercise.name!r})", namespace))

    for exercise in exercises:
        right = said(exercise, exercise.reference)
        assert "Well formed" in right and "?" in right
        for mistake in exercise.mistakes[:2]:
            wrong = said(exercise, mistake.function)
            assert wrong == right or "raised" in wrong
            assert mistake.advice not in wrong and "  expected" not in wrong
        if not exercise.asks_for_a_class:
            assert said(exercise, lambda *_: 0) == right
            assert "returned None" in said(exercise, lambda *_: None)
            assert "ZeroDivisionError" in said(exercise, lambda *_: 1 / 0)


@pytest.mark.slow
def test_an_exam_with_every_kind_of_question(tmp_path):
    course = write_wine_course(tmp_path / "course")
    assert course.run("release").exit_code == 0
    (course.root / "course.toml").write_text(f"assignments.{course.name}.exam = true")
    assert "course release" in run_course(course.root, "kit", str(tmp_path / "kit")).stderr
    assert course.run("release").exit_code == 0

    right, wrong = course.work("right").hand_in(), course.work("wrong")
    assert_holds_no_answer(right.cell("load_checks")["source"].split('"""')[1])
    wrong.answer("why_scale", "why_scale = 'a'").answer("spread", "spread = X.std()")
    wrong.answer("picture", "picture = plt.scatter([1, 2], [3, 4])")
    wrong.answer("rounded", "def rounded(x):\n    return x").hand_in()

    def closing_cell(work):
        (file := course.root / "release" / course.name / "mine.ipynb").write_text(work.text())
        found = run_from_a_fresh_start(saved := SavedFile(file, work.document))
        said = visible_text(Summary(file.name, found.verdicts, saved)._repr_html_())
        file.unlink()
        return said

    said = closing_cell(right)
    assert said == closing_cell(wrong) and said.startswith("Well-formed answers worth")
    assert said.count("Well formed") == 9

    course.run("grade")
    assert course.losses("right") == {}
    assert course.losses("wrong").keys() == {"why_scale", "spread", "picture", "rounded"}
    assignment = load_assignment(Homework(Course.open(course.root), course.name))
    assert_holds_no_answer(
        pack([d.visible for d in visible_part(assignment, 60).declared.values()])
    )
