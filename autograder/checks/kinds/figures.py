"""Read what a matplotlib figure shows as plain data, whichever calls drew it.

The result has `layers`, and the names of the artists that were `unread`. A layer is the points,
bars or boxes of one axes, or one line or image, together with what its axes say. Horizontal bars
and boxes are read as upright ones, and marked `turned`.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.checks.kinds.boxes import Box, boxes_in

Layer = dict[str, Any]
_Piece = tuple[str, NDArray[Any], Any]
"""What one call drew: its kind, a row for each mark, and their colours."""


def find_figure(value: Any, depth: int = 0) -> Any:
    """The figure behind whatever a plotting call returns, or None."""
    from matplotlib.figure import FigureBase

    if isinstance(figure := getattr(value, "figure", None), FigureBase):
        return figure.figure
    if isinstance(value, np.ndarray) and value.dtype == object:
        value = list(value.flat)
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple) and depth < 3:
        return next(filter(None, (find_figure(item, depth + 1) for item in value[:10])), None)
    return None


def read_figure(figure: Any) -> dict[str, Any]:
    layers, unread, places = [], set(), list[Any]()
    for axes in figure.axes:
        if not axes.get_visible() or hasattr(axes, "_colorbar"):
            continue
        if axes.name != "rectilinear":
            unread.add(f"{axes.name} axes")
            continue
        if (place := axes.get_position().bounds) not in places:  # Twin axes share one.
            places.append(place)
        boxes = list(boxes_in(axes))
        pieces = [*_lines(axes, boxes), *_bars(axes), *_boxes(boxes), *_collections(axes, unread)]
        layers += [layer | {"panel": places.index(place)} for layer in _layers(axes, pieces)]
    return {"layers": layers, "unread": sorted(unread)}


def _layers(axes: Any, pieces: list[_Piece]) -> Iterator[Layer]:
    for kind in ("image", "bars", "turned bars", "boxes", "turned boxes", "points", "line"):
        found = [(marks, colours) for k, marks, colours in pieces if k == kind and marks.size]
        if not found:
            continue
        turned, _, kind = kind.rpartition(" ")
        x, y = (_axis(axes, name) for name in ("yx" if turned else "xy"))
        frame = {"kind": kind, "turned": bool(turned), "x": x, "y": y}
        if kind == "image":
            yield from (frame | {"marks": marks} for marks, _ in found)
            continue
        for group in [[piece] for piece in found] if kind == "line" else [found]:
            marks = np.vstack([marks for marks, _ in group])
            kept = np.isfinite(marks).all(axis=1)
            colour = np.concatenate([np.resize(_packed(c), len(m)) for m, c in group])
            piece = np.repeat(np.arange(len(group)), [len(marks) for marks, _ in group])
            if kept.any():
                yield frame | {"marks": marks[kept], "colour": colour[kept], "piece": piece[kept]}


def _axis(axes: Any, name: str) -> dict[str, Any]:
    from matplotlib import category, ticker

    axis = getattr(axes, f"{name}axis")
    siblings = getattr(axes, f"get_shared_{name}_axes")().get_siblings(axes)
    labels = [getattr(other, f"get_{name}label")() for other in (axes, *siblings)]
    labels.append(getattr(axes.figure, f"get_sup{name}label")())
    names = {}
    if isinstance(axis.get_major_locator(), ticker.FixedLocator | category.StrCategoryLocator):
        ticks = axis.get_majorticklocs()
        texts = axis.get_major_formatter().format_ticks(ticks)
        unwrapped = (" ".join(str(text).split()) for text in texts)
        names = {float(t): text for t, text in zip(ticks, unwrapped, strict=True) if text}
    label = next((text.strip() for text in labels if text.strip()), "")
    return {"label": label, "scale": axis.get_scale(), "names": names}


def _lines(axes: Any, boxes: list[Box]) -> Iterator[_Piece]:
    from matplotlib.dates import date2num
    from matplotlib.lines import AxLine

    for line in axes.lines:
        if isinstance(line, AxLine) and line.get_visible():
            axes.get_xlim()  # This settles the limits, between which it is drawn.
            ends = line.get_transform().transform(line.get_xydata())
            yield "line", axes.transData.inverted().transform(ends), line.get_color()
        if not line.get_visible() or line.get_transform() is not axes.transData:
            continue  # Such as a guide across the whole axes.
        if any(box.holds(line) for box in boxes):
            continue
        marks, given = _floats(line.get_xydata()), np.asarray(line.get_xdata(), dtype=object)
        if given.size and hasattr(given.flat[0], "to_timestamp"):  # pandas counts in periods.
            marks[:, 0] = date2num([period.to_timestamp() for period in given])
        if line.get_linestyle() != "None" and line.get_linewidth():
            yield "line", marks, line.get_color()
        elif line.get_marker() not in ("None", "none", "", " ", None):
            yield "points", marks, line.get_color()


def _boxes(boxes: list[Box]) -> Iterator[_Piece]:
    """A row holds a box's place and its three quartiles."""
    for kind, along in (("boxes", 1), ("turned boxes", 0)):
        yield kind, np.array([[b.place, *b.quartiles] for b in boxes if b.along == along]), "C0"


def _bars(axes: Any) -> Iterator[_Piece]:
    """A row holds a bar's middle, its length and its width."""
    from matplotlib.container import BarContainer
    from matplotlib.patches import Polygon, StepPatch

    for bars in axes.containers:
        if isinstance(bars, BarContainer) and (shown := [b for b in bars if b.get_visible()]):
            x, y, width, height = _floats([bar.get_bbox().bounds for bar in shown]).T
            colours = [bar.get_facecolor() for bar in shown]
            if bars.orientation == "horizontal":
                yield "turned bars", np.c_[y + height / 2, width, height], colours
            else:
                yield "bars", np.c_[x + width / 2, height, width], colours
    for outline in axes.patches:
        if isinstance(outline, Polygon | StepPatch) and outline.get_visible():
            corners = _floats(outline.get_path().vertices)
            run, rise = np.diff(corners, axis=0).T
            flat = (run > 0) & (rise == 0)
            if flat.sum() > 2:  # A histogram drawn as steps.
                left, height = corners[:-1][flat].T
                yield "bars", np.c_[left + run[flat] / 2, height, run[flat]], "C0"


def _collections(axes: Any, unread: set[str]) -> Iterator[_Piece]:
    from matplotlib.collections import PathCollection, QuadMesh
    from matplotlib.image import AxesImage

    for artist in (*axes.collections, *axes.images):
        if not artist.get_visible():
            continue
        if isinstance(artist, PathCollection):
            artist.update_scalarmappable()
            faces = artist.get_facecolor()
            colours = faces if len(faces) else artist.get_edgecolor()
            yield "points", _floats(artist.get_offsets()), colours
        elif isinstance(artist, QuadMesh | AxesImage) and artist.get_array() is not None:
            yield "image", _floats(artist.get_array()), None
        else:
            unread.add(type(artist).__name__)


def _floats(values: Any) -> NDArray[np.float64]:
    return np.array(np.ma.filled(np.ma.asarray(values, dtype=float), np.nan))


def _packed(colours: Any) -> NDArray[np.int64]:
    """Each colour as the number 0xRRGGBB."""
    from matplotlib.colors import to_rgba_array

    return (to_rgba_array(colours)[:, :3] * 255).round().astype(np.int64) @ [1 << 16, 1 << 8, 1]
