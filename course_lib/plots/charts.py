"""Curves, histograms and strips of dots."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from course_lib.arrays import FloatArray, as_vector
from course_lib.plots.style import color_of, labelled_axes

if TYPE_CHECKING:
    import pandas as pd

_HATCHES = ("", "///", "...", "xxx")

# Of a DataFrame, each column is a sample.
Samples: TypeAlias = "Mapping[str, ArrayLike] | pd.DataFrame"


def plot_curve(
    x: ArrayLike,
    y: ArrayLike,
    *,
    xlabel: str,
    ylabel: str,
    ax: Axes | None = None,
    title: str = "",
    alt: str = "",
) -> Axes:
    """Join the points (x, y). An axis of whole numbers gets whole-number ticks."""
    x, y = as_vector(x, "x"), as_vector(y, "y")
    ax = labelled_axes(ax, title, xlabel, ylabel, alt)
    ax.plot(x, y, color=color_of(0), marker="o", markersize=5)
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=bool((x == x.round()).all())))
    ax.grid(alpha=0.25)
    return ax


def plot_histograms(
    samples: Samples,
    *,
    xlabel: str,
    ylabel: str = "count",
    bins: int = 30,
    ax: Axes | None = None,
    title: str = "",
    alt: str = "",
) -> Axes:
    """Overlay one histogram for each named sample, on the same bins."""
    vectors = _as_vectors(samples)
    edges = np.histogram_bin_edges(np.concatenate(list(vectors.values())), bins).tolist()
    ax = labelled_axes(ax, title, xlabel, ylabel, alt)
    for index, (name, values) in enumerate(vectors.items()):
        color, hatch = color_of(index), _HATCHES[index % len(_HATCHES)]
        look: dict[str, Any] = {"facecolor": (color, 0.4), "edgecolor": color, "hatch": hatch}
        ax.hist(values, edges, histtype="stepfilled", label=name, **look)
    ax.legend(fontsize=9)
    return ax


def plot_strips(
    samples: Samples,
    *,
    xlabel: str,
    ax: Axes | None = None,
    title: str = "",
    alt: str = "",
) -> Axes:
    """Show how far repeated scores vary: a strip of dots for each named sample, from the top."""
    vectors = _as_vectors(samples)
    ax = labelled_axes(ax, title, xlabel, "", alt)
    for row, values in enumerate(vectors.values()):
        heights = row + np.linspace(-0.25, 0.25, len(values))  # so that equal values all show
        ax.plot(values, heights, "o", color=color_of(row), markersize=4.5, mew=0, alpha=0.8)
    ax.set_yticks(range(len(vectors)), list(vectors))
    ax.set_ylim(len(vectors) - 0.5, -0.5)
    ax.grid(axis="x", alpha=0.25)
    return ax


def _as_vectors(samples: Samples) -> dict[str, FloatArray]:
    return {str(name): as_vector(values, str(name)) for name, values in samples.items()}
