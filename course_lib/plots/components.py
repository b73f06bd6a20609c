"""Principal components: their loadings, the scree plot, and the pictures that they rebuild."""

from collections.abc import Iterable, Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from course_lib.arrays import as_points, as_vector
from course_lib.plots.alt_text import figure_of
from course_lib.plots.style import COLORS, labelled_axes, panels


def plot_loadings(
    component: ArrayLike,
    names: Iterable[str],
    *,
    ax: Axes | None = None,
    title: str = "",
    alt: str = "",
) -> Axes:
    """A named bar for each entry of a unit vector, from the top, on a scale from −1 to 1."""
    names, loadings = list(names), as_vector(component, "component")
    if len(names) != len(loadings):
        raise ValueError(f"there are {len(loadings)} loadings, but {len(names)} names")
    ax = labelled_axes(ax, title, "loading", "", alt)
    colors = np.where(loadings < 0, COLORS[0], COLORS[5]).tolist()
    ax.barh(range(len(names)), loadings, tick_label=names, color=colors)
    ax.axvline(0, color="black", linewidth=0.8)
    ax.set(xlim=(-1.05, 1.05), xticks=[-1, 0, 1])
    ax.invert_yaxis()
    return ax


def plot_scree(
    shares: ArrayLike, *, ax: Axes | None = None, title: str = "", alt: str = ""
) -> Axes:
    """A bar for each component's share of the variance, numbered from 1."""
    shares = as_vector(shares, "shares")
    ax = labelled_axes(ax, title, "component", "share of the variance (%)", alt)
    ax.bar(np.arange(1, len(shares) + 1), 100 * shares, color=COLORS[0])
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set_xlim(0.3, len(shares) + 0.7)
    return ax


def plot_picture_rows(tables: Mapping[str, ArrayLike], *, darkest: float, alt: str) -> Axes:
    """A named line of square pictures for each table, from white at 0 to black at `darkest`."""
    rows = [as_points(table, name) for name, table in tables.items()]
    count, side = len(rows[0]), round(rows[0].shape[1] ** 0.5)
    if {row.shape for row in rows} != {(count, side**2)}:
        raise ValueError("the tables must have one shape, with rows that fill a square")
    pictures = np.reshape(rows, (len(rows), count, side, side))
    spaced = np.pad(pictures, [(0, 0), (0, 0), (1, 1), (1, 1)])
    sheet = np.block([list(row) for row in spaced])
    (ax,) = panels(1, alt=alt, height=0.3 + len(rows) * min(1.2, 7 / count))
    figure_of(ax).set_figwidth(8.4)
    ax.imshow(sheet, cmap="gray_r", vmin=0, vmax=darkest)
    ax.set_yticks((side + 2) * (np.arange(len(rows)) + 0.5) - 0.5, list(tables))
    ax.set_xticks([])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return ax
