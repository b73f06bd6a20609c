"""Tell whether two histograms can be of the same values, whatever their bins."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from autograder.checks.kinds.figures import Layer

_FEWEST_BINS = 4
_Floats = NDArray[np.float64]
_Histogram = tuple[_Floats, _Floats]
"""Its edges and its heights."""


def is_histogram(layer: Layer) -> bool:
    """Whether it is bars that touch, along an axis of numbers."""
    if layer["kind"] != "bars":
        return False
    middle, _, width = layer["marks"][layer["piece"] == layer["piece"][0]].T
    is_named = set(middle.round(6)) <= set(layer["x"]["names"])
    return len(middle) >= _FEWEST_BINS and _touch(middle, width) and not is_named


def fault(wanted: Layer, found: Layer) -> str:
    """One histogram may be answered by several that add up to it, as when groups are stacked."""
    theirs = list(_histograms(found))
    if not theirs:
        return f"A histogram needs at least {_FEWEST_BINS} bins."
    if all(np.array_equal(edges, theirs[0][0]) for edges, _ in theirs):
        theirs.append((theirs[0][0], np.sum([heights for _, heights in theirs], axis=0)))
    for ours in _histograms(wanted):
        if not any(_agree(ours, other) for other in theirs):
            edges, heights = ours
            filled = np.flatnonzero(heights)
            count = f"{heights.sum():g} " if _counts(heights) else ""
            return (
                f"This is a histogram of other values. Expected {count}values that lie between "
                f"{edges[filled[0]]:.4g} and {edges[filled[-1] + 1]:.4g}. Any bins will do."
            )
    return ""


def _touch(middle: _Floats, width: _Floats) -> bool:
    return bool(np.allclose(np.diff(middle), (width[1:] + width[:-1]) / 2, rtol=1e-6, atol=0))


def _histograms(layer: Layer) -> Iterator[_Histogram]:
    for piece in np.unique(layer["piece"]):
        middle, heights, width = layer["marks"][layer["piece"] == piece].T
        if len(middle) >= _FEWEST_BINS and heights.any():
            if not _touch(middle, width):  # Bars that were narrowed stand for whole bins.
                width = np.gradient(middle)
            yield np.r_[middle - width / 2, middle[-1] + width[-1] / 2], heights


def _counts(heights: _Floats) -> bool:
    return bool((heights == heights.round()).all())


def _agree(ours: _Histogram, theirs: _Histogram) -> bool:
    if _counts(ours[1]) and _counts(theirs[1]) and ours[1].sum() != theirs[1].sum():
        return False
    slack = 1e-6 * np.diff(ours[0]).min()
    same_bins = ours[0].shape == theirs[0].shape and np.abs(ours[0] - theirs[0]).max() < slack
    return any(
        np.allclose(a, b, rtol=0, atol=1e-6)
        if same_bins
        else _within(ours[0], a, theirs[0], b, slack) and _within(theirs[0], b, ours[0], a, slack)
        for a in _shares_below(ours)
        for b in _shares_below(theirs)
    )


def _shares_below(histogram: _Histogram) -> Iterator[_Floats]:
    """The share of the values below each edge, with the heights as counts or else as densities."""
    edges, heights = histogram
    for mass in [heights] if _counts(heights) else [heights, heights * np.diff(edges)]:
        yield np.r_[0, np.cumsum(mass)] / mass.sum()


def _within(edges: _Floats, shares: _Floats, at: _Floats, found: _Floats, slack: float) -> bool:
    """Whether each share lies between those of the edges on either side of it."""
    bounds = np.r_[0, shares, 1]
    least = bounds[np.searchsorted(edges, at - slack)]
    most = bounds[np.searchsorted(edges, at + slack) + 1]
    return bool(((least - 1e-6 <= found) & (found <= most + 1e-6)).all())
