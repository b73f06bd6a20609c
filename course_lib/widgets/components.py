"""Lecture 07's widgets: a line to turn through a cloud, and a picture to mix from components."""

from collections.abc import Iterable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import traitlets
from numpy.typing import ArrayLike

from course_lib.arrays import as_points, as_vector
from course_lib.plots.alt_text import figure_of, render
from course_lib.plots.clusters import as_plane_points, draw_segments, plot_clusters
from course_lib.plots.components import plot_picture_rows
from course_lib.plots.style import COLORS
from course_lib.widgets.base import LessonWidget, script, stylesheet


class LineBoard(LessonWidget):
    """The points, centred, with a line to turn and the variance that it keeps and loses."""

    _esm = script("line.js")
    _css = stylesheet("vectors.css") + stylesheet("line.css")

    points: Any = traitlets.List().tag(sync=True)
    degrees = traitlets.Int().tag(sync=True)
    xlabel = traitlets.Unicode().tag(sync=True)
    ylabel = traitlets.Unicode().tag(sync=True)
    colors: Any = traitlets.List([COLORS[0], COLORS[5]]).tag(sync=True)

    def __init__(
        self,
        X: ArrayLike,
        degrees: int = 0,
        *,
        xlabel: str = "first coordinate",
        ylabel: str = "second coordinate",
    ) -> None:
        X = as_plane_points(X, "X")
        if (X[0] == X).all():
            raise ValueError("the rows of X are all the same, so no line keeps any variance")
        centred = (X - X.mean(axis=0)).tolist()
        super().__init__(points=centred, degrees=degrees % 360, xlabel=xlabel, ylabel=ylabel)

    def still(self) -> str:
        X, turn = np.array(self.points), np.radians(self.degrees)
        v = np.array([np.cos(turn), np.sin(turn)])
        shadows = np.outer(X @ v, v)
        kept, lost = ((part**2).sum() / len(X) for part in (shadows, X - shadows))
        title = f"At {self.degrees % 180}°, the line keeps {kept:.1f} and loses {lost:.1f}"
        alt = f"A cloud of points, each joined to its projection on a line. {title}."
        ax = plot_clusters(X, title=title, xlabel=self.xlabel, ylabel=self.ylabel, alt=alt)
        ax.axline((0, 0), tuple(v), color="black", linewidth=0.8)
        ax.plot(*shadows.T, ".", color=self.colors[0])
        draw_segments(ax, X, shadows)
        plt.close(figure_of(ax))
        return render(ax).as_html()


class PictureMixer(LessonWidget):
    """A slider for each component's score, to turn the mean picture into one of the targets.

    The mean, each component and each target is a square picture, read row by row. The components
    are perpendicular unit vectors. Ink runs from white at 0 to black at `darkest`.
    """

    _esm = script("mixer.js")
    _css = stylesheet("mixer.css")

    mean: Any = traitlets.List().tag(sync=True)
    components: Any = traitlets.List().tag(sync=True)
    targets: Any = traitlets.List().tag(sync=True)
    names: Any = traitlets.List().tag(sync=True)
    darkest = traitlets.Float().tag(sync=True)

    def __init__(
        self,
        mean: ArrayLike,
        components: ArrayLike,
        targets: ArrayLike,
        names: Iterable[object],
        *,
        darkest: float,
    ) -> None:
        mean, components = as_vector(mean, "mean"), as_points(components, "components")
        targets, names = as_points(targets, "targets"), [str(name) for name in names]
        if {components.shape[1], targets.shape[1], round(len(mean) ** 0.5) ** 2} != {len(mean)}:
            raise ValueError("the mean, components and targets must be square pictures of one size")
        if not np.allclose(components @ components.T, np.eye(len(components))):
            raise ValueError("the components must be unit vectors at right angles, one a row")
        if len(names) != len(targets):
            raise ValueError(f"there are {len(targets)} targets, but {len(names)} names")
        super().__init__(
            mean=mean.tolist(),
            components=components.tolist(),
            targets=targets.tolist(),
            names=names,
            darkest=darkest,
        )

    def still(self) -> str:
        V, targets = np.array(self.components), np.array(self.targets)
        mixes = self.mean + (targets - self.mean) @ V.T @ V
        alt = f"{len(targets)} pictures, each above its best mix of {len(V)} components."
        ax = plot_picture_rows(
            {"target": targets, "best mix": mixes}, darkest=self.darkest, alt=alt
        )
        plt.close(figure_of(ax))
        return render(ax).as_html()
