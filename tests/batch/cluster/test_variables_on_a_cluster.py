"""Values, choices, plots and models on a cluster."""

import pytest

from tests.support.wine_homework import mixed_work, write_wine_course


@pytest.mark.slow
def test_keys_other_data_and_held_out_rows_reach_the_cluster(cluster, tmp_path):
    course = write_wine_course(tmp_path / "course")
    assert course.run("release").exit_code == 0
    mixed_work(course).hand_in()
    cluster.add_worker()
    run = course.run("grade", "--scheduler", cluster.address)
    assert run.exit_code == 0, run.output
    assert course.losses("sample") == {"why_scale": 1, "spread": 1}
    assert "On 60 held-out rows" in course.feedback("sample")
