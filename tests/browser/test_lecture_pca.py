"""Lecture 07's line and mixer, in a page with no kernel."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from playwright.sync_api import expect

from course_lib import pca
from course_lib.widgets.components import LineBoard, PictureMixer
from tests.browser.bare_widget import show_widget
from tests.browser.lab_page import middle_of

pytestmark = pytest.mark.browser


def test_the_variances_follow_the_keys_and_the_pointer(page):
    plt.switch_backend("agg")
    X = np.random.default_rng(0).normal(size=(20, 2)) @ [[5, 2], [0, 2]] + 100
    show_widget(page, LineBoard(X, 1))
    handle = page.get_by_role("slider")

    def shown_angle():
        angle, kept, lost = page.locator("main strong").all_inner_texts()
        turn = np.radians(degrees := int(angle.strip("°")))
        along = (X @ [np.cos(turn), np.sin(turn)]).var()
        expected = along, X.var(axis=0).sum() - along
        assert [float(kept), float(lost)] == pytest.approx(expected, abs=0.051)
        return degrees

    expect(page.locator("#still")).to_be_hidden()
    kept = page.locator(".geo-kept").inner_text()
    assert f"keeps {kept}" in page.locator("#still img").get_attribute("alt")
    for _ in range(3):
        handle.press("ArrowLeft")
    assert shown_angle() == 178

    x, y = middle_of(handle)
    page.mouse.down()
    page.mouse.move(x - 160, y - 150, steps=4)
    page.mouse.up()
    assert 70 < shown_angle() < 100
    page.get_by_role("button").press("Enter")
    assert shown_angle() == 1
    expect(page.locator(".geo-tried circle")).to_have_count(2)


def test_the_mixer_measures_its_distance_from_the_chosen_target(page):
    plt.switch_backend("agg")
    X = np.random.default_rng(0).uniform(0, 16, (12, 9))
    found = pca.fit(X, 2)
    show_widget(page, PictureMixer(found.mean, found.components, X[:2], ["a", "<b>"], darkest=16))

    def expect_mix(scores, target):
        distance = ((found.rebuild([scores]) - target) ** 2).sum()
        expect(page.locator(".geo-distance")).to_have_text(f"{distance:.0f}")

    expect_mix([0, 0], X[0])
    page.get_by_role("slider").last.press("ArrowLeft")
    expect_mix([0, -1], X[0])
    page.get_by_role("button", name="<b>").click()
    expect_mix([0, -1], X[1])
    page.get_by_role("button", name="Use the target's scores").click()
    expect_mix(found.scores(X)[1].round(), X[1])
    page.get_by_role("button", name="Back to the mean").click()
    expect_mix([0, 0], X[1])
