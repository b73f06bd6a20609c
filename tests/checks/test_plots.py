"""A figure is judged by what it shows, whichever calls drew it."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns

from autograder.checks.compare import difference
from autograder.checks.kinds.marking import Form
from autograder.checks.kinds.reading import read
from autograder.checks.kinds.shows import Shows
from autograder.checks.kinds.sketch import side_by_side

RNG = np.random.default_rng(0)
T = pd.DataFrame({"x": RNG.normal(5, 2, 60), "y": RNG.gamma(2, size=60), "g": list("abc") * 20})
NAMES = {
    "plt": plt,
    "np": np,
    "sns": sns,
    "t": T,
    "code": np.arange(60) % 3,
    "means": T.groupby("g").y.mean(),
    "k": np.arange(1, 6),
    "v": np.array([5, 2.5, 1, 0.8, 0.1]),
    "M": T[["x", "y"]].assign(z=T.x * T.y).corr(),
    "days": pd.Series([1.0, 4, 2, 8], pd.date_range("2030-01-01", periods=4)),
}
SCATTER, SCREE, HISTOGRAM = "plt.scatter(t.x, t.y)", "plt.bar(k, v)", "plt.hist(t.y)"
BARS, LINE = "plt.bar(means.index, means)", "plt.plot(k, v, 'o-')"
LABELLED = SCATTER + "; plt.xlabel('Mass'); plt.ylabel('Length')"
GROUPS = "plt.scatter(t.x, t.y, c=code)"
TWIN = SCREE + "; plt.twinx().plot(k, v.cumsum())"
BOXES = "sns.boxplot(t, x='g', y='y').set(xlabel='', ylabel='')"
BY_NUMBER = "sns.boxplot(x=5 * code, y=t.y.values"
EACH = "[p.y for _, p in t.groupby('g')]"
COLOURED, MIRRORED = Shows(coloured=True), Shows(up_to_sign=True, coloured=True)


def drawn(code):
    plt.switch_backend("agg")
    try:
        exec(code, dict(NAMES))
        return read("figure", plt.gcf())
    finally:
        plt.close("all")


def complaint(ours, theirs, shows=None):
    return difference(shows or Shows(), drawn(ours), drawn(theirs))


@pytest.mark.parametrize(
    ("ours", "theirs", "shows"),
    [
        (SCATTER, "plt.plot(t.x[::-1], t.y[::-1], 'x')", None),
        (SCATTER, "for a, b in zip(t.x, t.y): plt.scatter(a, b)", None),
        (SCATTER, "sns.regplot(t, x='x', y='y', n_boot=2)", None),
        (SCATTER, SCATTER + "; plt.scatter([5], [9]); plt.axhline(1)", None),
        (GROUPS, "sns.scatterplot(t, x='x', y='y', hue='g')", COLOURED),
        (GROUPS, "for _, p in t.groupby('g'): plt.plot(-p.x, p.y, '.')", MIRRORED),
        (LABELLED, "t.plot.scatter('x', 'y')", None),
        (LABELLED, SCATTER + "; plt.gcf().supxlabel('a'); plt.gcf().supylabel('b')", None),
        (BARS, "means.sort_values().plot.barh()", None),
        (BARS, "sns.barplot(t, x='g', y='y', hue='g', order=list('cba'), n_boot=2)", None),
        (SCREE, "plt.bar([f'PC{i}' for i in k], v)", None),
        (SCREE, "plt.bar(k, v, width=1)", None),
        (SCREE, LINE, Shows(also_as=["line"])),
        (LINE, "sns.lineplot(x=k[::-1], y=v[::-1])", None),
        ("plt.plot(k, 2 * k + 1)", "plt.plot([0, 6], [1, 13])", None),
        ("plt.plot(k, 2 * k + 1)", SCATTER + "; plt.axline((0, 1), slope=2)", None),
        ("plt.plot(days.index, days)", "days.plot()", None),
        ("plt.semilogy(k, v)", "plt.plot(k, v); plt.yscale('log')", None),
        (TWIN, SCREE + "; plt.step(k, v.cumsum())", None),
        (TWIN, "a, b = plt.subplots(2)[1]; b.bar(k, v); a.plot(k, v.cumsum())", None),
        (HISTOGRAM, "sns.histplot(t.y, bins=23, stat='density', kde=True)", None),
        (HISTOGRAM, "t.y.plot.hist(bins=[0, 1, 2, 4, 20], density=True)", None),
        (HISTOGRAM, "plt.hist(t.y, 7, histtype='step')", None),
        (HISTOGRAM, "plt.hist(t.y, rwidth=0.8, orientation='horizontal')", None),
        (HISTOGRAM, "sns.histplot(t, x='y', hue='g', multiple='stack')", None),
        ("plt.imshow(M)", "sns.heatmap(M, annot=True)", None),
        (BOXES, "t.boxplot('y', by='g')", None),
        (BOXES, "sns.boxplot(t, y='g', x='y', hue='g', order=list('cab'), fill=False)", None),
        (BOXES, BOXES + "; sns.stripplot(t, x='g', y='y')", None),
        (BOXES, f"plt.boxplot({EACH}, notch=True, tick_labels=['A', 'B', 'c (20)'])", None),
        (f"plt.boxplot({EACH})", BOXES, None),
        (BY_NUMBER + ")", BY_NUMBER + ", native_scale=True)", None),
        ("plt.boxplot(t.y); plt.ylabel('y')", "t.y.plot.box()", None),
        ("plt.bar(['a b', 'c d'], [1, 2])", "plt.bar(['a\\nb', 'c\\nd'], [1, 2])", None),
        ("t.y.plot.box()", "sns.boxplot(x=t.y, whis=(0, 100))", None),
        ("t.y.plot.box()", "plt.boxplot(t.y, showmeans=True, meanline=True, sym='')", None),
    ],
)
def test_the_same_picture_passes_however_it_was_drawn(ours, theirs, shows):
    assert complaint(ours, theirs, shows) is None


@pytest.mark.parametrize(
    ("ours", "theirs", "shows", "words"),
    [
        (SCATTER, "plt.scatter(t.y, t.x)", None, "axes are swapped"),
        (SCATTER, "plt.scatter(t.x[:50], t.y[:50])", None, "Expected 60 points"),
        (SCATTER, "plt.scatter(t.x, sorted(t.y))", None, "points differ"),
        (SCATTER, "plt.scatter(-t.x, t.y)", None, "points differ"),
        (SCATTER, "plt.plot(t.x, t.y)", None, "Expected a scatter plot, but the figure has a line"),
        (SCATTER, SCATTER + "; plt.scatter(t.y, t.x)", None, "the figure has 120"),
        ("plt.scatter(t.x[:55], t.y[:55])", SCATTER, None, "the figure has 60"),
        (SCATTER, "plt.gca()", None, "empty"),
        (GROUPS, SCATTER, COLOURED, "colour"),
        (GROUPS, "plt.scatter(t.x, -t.y, c=t.x > 5)", MIRRORED, "colour"),
        (LABELLED, SCATTER + "; plt.xlabel('Mass')", None, "vertical axis needs a label"),
        (LABELLED, "t.plot.scatter('x', 'y')", Shows(x_label="mass"), "'mass' in it"),
        (BARS, "plt.bar(list('cba'), means)", None, "One should be at (a, "),
        (BARS, "plt.bar(range(3), means)", None, "bars differ"),
        (SCREE, "plt.bar(k, v / v.sum())", None, "bars differ"),
        ("plt.bar(k, v, width=1)", "plt.bar(k, v[::-1], width=1)", None, ""),
        (SCREE, LINE, None, "Expected bars"),
        (LINE, "o = [2, 0, 4, 1, 3]; plt.plot(k[o], v[o])", None, "doubles back"),
        ("plt.semilogy(k, v)", LINE, None, "log scale"),
        ("plt.plot(k, 2 * k + 1)", "plt.plot(k, 2 * k)", None, "points differ"),
        ("plt.plot(k, 2 * k + 1)", SCATTER + "; plt.axline((0, 1), slope=3)", None, "straight"),
        ("plt.plot([1, 5], [3, 11])", LINE, None, "straight from (1, 3) to (5, 11)"),
        (TWIN, SCREE, None, "Expected a line"),
        (HISTOGRAM, "plt.hist(t.x)", None, "other values"),
        (HISTOGRAM, "plt.hist(t.y[:59], 12)", None, "other values"),
        (HISTOGRAM, "plt.hist(t.y * 1.3, 12, density=True)", None, "other values"),
        (HISTOGRAM, "plt.hist(t.y, 1)", None, "at least 4 bins"),
        ("plt.imshow(M)", "sns.heatmap(M**2)", None, "Cell [0, 1]"),
        (BOXES, "sns.boxplot(t, x='g', y='x')", None, "The box of a should run from"),
        (
            "sns.boxplot(x=code + 1, y=t.y.values)",
            "sns.boxplot(x=3 - code, y=t.y.values)",
            None,
            "should be named 1",
        ),
        (BOXES, "plt.boxplot(t.y)", None, "number of boxes should be 3, not 1"),
        (BOXES, f"plt.boxplot({EACH}, tick_labels=list('cba'))", None, "should be named a"),
        (BOXES, f"plt.boxplot({EACH})", None, "should be named a"),
        (BOXES, BARS, Shows(also_as=["bars"]), "Expected a box plot, but the figure has bars"),
        (LINE, BOXES, None, "Expected a line"),
    ],
)
def test_another_picture_is_told_how_it_differs(ours, theirs, shows, words):
    assert words in complaint(ours, theirs, shows)


@pytest.mark.parametrize("seed", range(12))
def test_the_boxes_that_are_read_hold_numpys_quartiles(seed):
    rng = np.random.default_rng(seed)
    # Few distinct values, so that quartiles meet one another and the whiskers' ends.
    groups = [(rng.integers(0, 4, rng.integers(1, 9)) * 0.7).tolist() for _ in range(4)]
    way = ["vertical", "horizontal"][seed % 2]
    style = f"orientation={way!r}, notch={seed % 3 == 0}, patch_artist={seed % 4 > 1}"
    layers = drawn(f"plt.boxplot({groups}, {style})")["layers"]
    (boxes,) = (layer for layer in layers if layer["kind"] == "boxes")
    assert boxes["turned"] == (way == "horizontal")
    quartiles = [np.percentile(group, [25, 50, 75]) for group in groups]
    np.testing.assert_allclose(boxes["marks"][:, 1:], quartiles)


@pytest.mark.parametrize(
    ("theirs", "is_unread"),
    [
        ("sns.violinplot(t.y, inner=None)", True),
        ("plt.boxplot(t.y)", False),
        ("sns.boxplot(t, x='g', y='x')", False),
        ("sns.boxplot(t, hue='g', y='y')", True),
        ("sns.catplot(t, col='g', y='y', kind='box')", True),
    ],
)
def test_a_figure_that_may_hold_the_answer_is_known_to_be_unread(theirs, is_unread):
    assert Shows().may_be_unread(drawn(BOXES), drawn(theirs)) == is_unread


def test_right_bars_under_short_names_are_for_a_person():
    ours = drawn("plt.bar(['North depot', 'South depot'], [1, 2])")
    assert Shows().may_be_unread(ours, drawn("plt.bar(['North', 'South'], [1, 2])"))
    assert not Shows().may_be_unread(ours, drawn("plt.bar(['North', 'South'], [1, 3])"))
    assert not Shows().may_be_unread(ours, drawn("plt.bar(['South depot', 'North depot'], [1, 2])"))


def test_a_check_that_tells_only_the_form_refuses_an_empty_figure():
    assert difference(Form("a figure"), None, drawn(LINE)) is None
    assert "plt.show()" in difference(Form("a figure"), None, drawn("plt.gca()"))


def test_whatever_a_plotting_call_returns_leads_to_its_figure():
    figure, axes = plt.subplots(2)
    plt.close()
    returned = [axes, (figure, axes), axes[0].hist(T.y), axes[1].plot([1, 2]), axes[1].bar(1, 2)]
    assert [len(read("figure", value)["layers"]) for value in returned] == [3] * 5


def test_forged_data_are_a_wrong_answer_and_no_crash():
    ours = drawn(SCATTER)
    (layer,) = ours["layers"]
    for key in layer.keys() - {"panel", "colour"}:
        forged = {"layers": [{k: v for k, v in layer.items() if k != key}], "unread": []}
        assert difference(Shows(), ours, forged), key
    assert side_by_side(ours, {"layers": [{}]}) == ""
