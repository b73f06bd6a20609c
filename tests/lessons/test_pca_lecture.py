"""Lecture 07's numbers are the ones that its code gives, and its claims hold on other samples."""

import numpy as np
import pytest
from scipy import ndimage
from sklearn.datasets import load_digits
from sklearn.metrics import roc_auc_score

from course_lib import datasets, pca
from tests.lessons.lecture import Lecture

LECTURE = Lecture("07_pca.ipynb")
COLUMNS = ["flipper_length_mm", "bill_length_mm", "bill_depth_mm", "body_mass_g"]
BIRDS = datasets.penguins().dropna(subset=COLUMNS)
PIXELS = load_digits().data


@pytest.mark.parametrize(
    ("cell", "printed", "said"),
    [
        ("from-scratch", r"keep (\S+)", "here keeps {} of the variance"),
        (
            "scree",
            r"keep (\S+)\. .*hold (\S+)\.",
            "keep {} of the variance, where the eight busiest pixels hold {}.",
        ),
        ("scree", r"need (\d+)", "For 90% we need {}."),
        ("spinning", r"need (\d+)", "PCA needs {} components"),
    ],
)
def test_the_prose_repeats_what_was_printed(cell, printed, said):
    assert said.format(*LECTURE.numbers(cell, printed)) in LECTURE.prose


def test_the_three_ways_and_mds_agree():
    assert len(set(LECTURE.numbers("library-calls", r"(\[.*?\]) \[.*?\n.*?" * 3))) == 1
    assert "True" in LECTURE.printed("mds-picture")


def test_the_widgets_show_what_the_prose_says():
    (board,), (mixer,) = LECTURE.widgets("degrees"), LECTURE.widgets("targets")
    line = pca.fit(board["points"])
    (x, y), (kept, lost) = line.components[0], line.variances
    said = f"near {np.degrees(np.arctan2(y, x)):.0f}°, where the line keeps {kept:.1f} and loses"
    assert f"{said} {lost:.1f}" in LECTURE.prose
    assert f"add up to {kept + lost:.1f}" in LECTURE.prose

    V, zero = np.array(mixer["components"]), np.subtract(mixer["targets"][0], mixer["mean"])
    left = zero - (V @ zero).round() @ V
    assert f"from {zero @ zero:.0f} to about {left @ left:.0f}." in LECTURE.prose
    assert "4.2%" in LECTURE.slider()["10"]


@pytest.mark.parametrize("seed", range(10))
def test_eight_components_beat_eight_pixels_on_unseen_digits(seed):
    seen, unseen = np.array_split(np.random.default_rng(seed).permutation(PIXELS), 2)
    total = unseen.var(axis=0).sum()
    assert 0.64 < pca.fit(seen, 8).scores(unseen).var(axis=0).sum() / total < 0.69
    assert np.sort(unseen.var(axis=0))[-8:].sum() / total < 0.28


@pytest.mark.parametrize("seed", range(10))
def test_the_penguins_tell_the_same_story_when_resampled(seed):
    birds = BIRDS.sample(frac=1, replace=True, random_state=seed)
    measured = birds[COLUMNS]
    found = pca.fit(measured / measured.std(), 2)
    assert found.shares.sum() == pytest.approx(0.88, abs=0.02)
    assert (found.components[0] * [1, 1, -1, 1] > 0.3).all()
    assert found.components[1, 1:3].min() > 0.5 > 0.2 > abs(found.components[1, [0, 3]]).max()

    two = birds[birds["species"] != "Adelie"]
    bills = pca.fit(two[COLUMNS[1:3]])
    is_chinstrap, scores = two["species"] == "Chinstrap", bills.scores(two[COLUMNS[1:3]])
    along, across = (roc_auc_score(is_chinstrap, t) for t in scores.T)
    assert bills.shares[0] == pytest.approx(0.82, abs=0.05)
    assert along < 0.85 < 0.93 < across


@pytest.mark.parametrize("row", range(10))
def test_any_spun_digit_needs_several_components(row):
    picture = np.pad(PIXELS[row].reshape(8, 8), 1)
    spun = [ndimage.rotate(picture, a, reshape=False, order=1).ravel() for a in range(0, 360, 5)]
    found = pca.fit(spun)
    assert found.shares[:3].sum() < 0.9
    if row == 7:
        assert np.allclose(*np.split(found.scores(spun)[:, :2], 2))
