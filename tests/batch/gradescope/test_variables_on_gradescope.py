"""Values, choices, plots and models on Gradescope."""

import pytest

from tests.support.wine_homework import mixed_work, write_wine_course


@pytest.mark.slow
def test_keys_and_held_out_rows_count_but_do_not_show_at_once(unpack, tmp_path):
    course = write_wine_course(tmp_path / "course")
    assert course.run("release").exit_code == course.run("gradescope").exit_code == 0
    container = unpack(course.root / "reports" / course.name / "gradescope/autograder.zip")
    results = container.grade(mixed_work(course))
    assert [name for name, score in results.marks.items() if not score] == ["why_scale", "spread"]
    assert results.marks["classifier"] == 3
    assert "Well formed" in results.test("Check of why_scale")["output"]
    assert not any(text in results.at_once for text in ("failed", "Proline is in", "held-out"))
