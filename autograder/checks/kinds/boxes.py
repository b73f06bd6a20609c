"""Find the boxes of a box plot among an axes' lines, which is all that matplotlib keeps of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Box:
    artist: Any
    along: int
    """The axis of the values: 1 for an upright box."""
    place: float
    quartiles: tuple[float, float, float]

    def holds(self, line: Any) -> bool:
        """Whether a line is this box's outline, median or cap, or its whisker or outliers."""
        places, values = line.get_xydata()[:, [1 - self.along, self.along]].T
        if len(values) == 2 and values[0] == values[1]:
            places = places.mean()
        return line is self.artist or bool(np.isclose(places, self.place).all())


def boxes_in(axes: Any) -> Iterator[Box]:
    """A box is a closed outline, with whiskers from the middles of two opposite sides."""
    from matplotlib.patches import PathPatch

    drawn = [*axes.lines, *(patch for patch in axes.patches if isinstance(patch, PathPatch))]
    paths = {a: np.asarray(a.get_path().vertices, float) for a in drawn if a.get_visible()}
    strokes = np.array([path for path in paths.values() if len(path) == 2]).reshape(-1, 2, 2)
    is_solid = np.array([a.get_linestyle() == "-" for a, p in paths.items() if len(p) == 2], bool)
    for artist, path in paths.items():
        if not (5 <= len(path) <= 12 and (path[0] == path[-1]).all()):
            continue
        for along in (1, 0):
            places, values = strokes[:, :, 1 - along], strokes[:, :, along]
            place = (path[:, 1 - along].min() + path[:, 1 - along].max()) / 2
            is_centred, is_level = np.isclose(places.mean(axis=1), place), np.ptp(values, 1) == 0
            whiskers = values[is_centred & (np.ptp(places, axis=1) == 0), 0]
            ends = whiskers[np.isin(whiskers, path[:, along])]
            if len(ends) < 2:
                continue
            low, high = ends.min(), ends.max()
            across = is_centred & is_level & (low <= values[:, 0]) & (values[:, 0] <= high)
            # The median is drawn after the caps, and a mean after it is dashed.
            if len(medians := values[across & is_solid, 0]) or len(medians := values[across, 0]):
                yield Box(artist, along, place, (low, medians[-1], high))
                break
