"""An installed package has all that the site is built from."""

from hatchling.builders.wheel import WheelBuilder

from tests.support.courses import ROOT


def test_the_wheel_carries_the_manual_and_the_sites_own_files():
    carried = {file.distribution_path for file in WheelBuilder(str(ROOT)).recurse_included_files()}
    assert {f"autograder/material/docs/{page.name}" for page in ROOT.glob("docs/*.md")} <= carried
    assert "autograder/publish/slides/static/deck.js" in carried
    data = {f"course_lib/datasets/{file.name}" for file in ROOT.glob("course_lib/datasets/*.*")}
    assert {"course_lib/datasets/README.md", "course_lib/datasets/cars.csv"} <= data <= carried
    assert "autograder/material/lectures/project/worked_example.ipynb" in carried
