import pickle
import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

from course_lib import plots
from course_lib.plots import COLORS, plot_clusters
from course_lib.plots.alt_text import render
from tests.lessons.running import alt_texts

X = np.array([[0.0, 0], [1, 0], [4, 3], [5, 3]])
pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True)
def no_windows():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def test_importing_is_light():
    probe = (
        "import sys, threading, course_lib.plots;"
        "heavy = {'course_lib.clustering', 'pandas', 'scipy', 'sklearn', 'IPython', 'anywidget'};"
        "print(sorted(heavy & set(sys.modules)), threading.active_count())"
    )
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "[] 1"


def test_a_label_keeps_its_centers_colour_when_a_cluster_is_empty():
    low, high, crosses = plot_clusters(X, [0, 0, 2, 2], [[0, 0], [9, 9], [4, 3]]).collections
    assert high.get_offsets().tolist() == X[2:].tolist()
    assert [to_hex(dots.get_facecolor()[0]) for dots in (low, high)] == [
        to_hex(crosses.get_facecolor()[j]) for j in (0, 2)
    ]
    assert len(low.get_paths()[0]) != len(high.get_paths()[0]), "shapes differ as well"


def test_names_get_a_legend_and_numbers_do_not():
    legend = plot_clusters(X, ["b", "b", "a", "a"]).get_legend()
    assert [text.get_text() for text in legend.get_texts()] == ["a", "b"]
    assert plot_clusters(X, [0.0, 0.0, 1.0, 1.0]).get_legend() is None


def test_it_is_to_scale_unless_that_leaves_a_strip():
    assert plot_clusters(X).get_aspect() == 1
    assert plot_clusters(X * [1, 1000]).get_aspect() == "auto"


@pytest.mark.parametrize("n", [1, 50])
def test_every_point_may_be_its_own_cluster(n):
    points = np.random.default_rng(0).normal(size=(n, 2))
    ax = plot_clusters(points, np.arange(n), points)
    assert len(ax.collections) == n + 1
    assert f"{n} points" in render(ax).alt


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([np.ones((4, 3))], "X must have 2 columns"),
        ([X, [0, 1]], "4 points, but labels"),
        ([X, None, [[1, 2, 3]]], "centers must have 2 columns"),
        ([[[np.nan, 0]]], "NaN"),
    ],
)
def test_bad_input_is_explained_and_leaves_no_figure(arguments, message):
    with pytest.raises(ValueError, match=message):
        plot_clusters(*arguments)
    assert plt.get_fignums() == []


def test_alt_text_reaches_the_img_intact():
    alt = 'Bills < 44 mm & "short" flippers'
    assert alt_texts(render(plot_clusters(X, alt=alt)).as_html()) == [alt]


def test_a_panel_keeps_its_figures_description():
    left, _ = plots.panels(2, alt="Both panels")
    assert render(plot_clusters(X, ax=left)).alt == "Both panels"


def test_a_described_figure_can_be_pickled():
    figure = pickle.loads(pickle.dumps(plot_clusters(X, alt="Four points").figure))
    assert render(figure).alt == "Four points"


def test_regions_are_tinted_where_the_labels_say():
    ax = plot_clusters(X)
    limits = ax.get_xlim(), ax.get_ylim()
    plots.shade_regions(ax, lambda points: (points[:, 1] > 1.5).astype(int))
    (image,) = ax.images
    bottom, top = image.get_array()[[0, -1], 0]
    assert image.origin == "lower"
    assert (to_hex(bottom).upper(), to_hex(top).upper()) == COLORS[:2]
    assert (ax.get_xlim(), ax.get_ylim()) == limits


def test_segments_and_paths_join_the_right_points():
    ax = plot_clusters(X)
    plots.draw_segments(ax, X, [2, 2])
    plots.draw_paths(ax, [X[:2], X[2:]])
    assert ax.collections[-1].get_segments()[3].tolist() == [[5, 3], [2, 2]]
    assert ax.lines[1].get_xydata().tolist() == [[1, 0], [5, 3]]


def test_a_curve_over_whole_numbers_has_whole_ticks():
    ax = plots.plot_curve([1, 2, 3], [9, 4, 1], xlabel="k", ylabel="cost")
    assert all(tick == round(tick) for tick in ax.get_xticks())


def test_strips_show_every_value_beside_its_name():
    ax = plots.plot_strips({"steady": [1, 1, 1], "jumpy": [0, 2]}, xlabel="score")
    assert [label.get_text() for label in ax.get_yticklabels()] == ["steady", "jumpy"]
    assert [line.get_xdata().tolist() for line in ax.lines] == [[1, 1, 1], [0, 2]]
    for row, line in enumerate(ax.lines):
        heights = line.get_ydata()
        assert len(set(heights)) == len(heights) and (heights.round() == row).all()


def test_a_frames_columns_are_its_strips():
    ax = plots.plot_strips(pd.DataFrame({"a": [1, 2, 3], 7: [4, 5, 6]}), xlabel="score")
    assert [label.get_text() for label in ax.get_yticklabels()] == ["a", "7"]
    assert [line.get_xdata().tolist() for line in ax.lines] == [[1, 2, 3], [4, 5, 6]]
    assert ax.get_ylim() == (1.5, -0.5)


def test_histograms_share_their_bins():
    ax = plots.plot_histograms({"near": [0, 1], "far": [9, 10]}, xlabel="distance", bins=5)
    assert [set(patch.get_xy()[:, 0]) for patch in ax.patches] == [{0, 2, 4, 6, 8, 10}] * 2
