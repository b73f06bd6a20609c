"""Draw the expected figure beside the student's, both from what was read of them."""

import base64
import io
import warnings
from typing import Any

from autograder.checks.kinds.figures import Layer

_MOST_PANELS = 4
_MOST_LAYERS = 20


def side_by_side(expected: Any, got: Any) -> str:
    """A PNG image as a data URI, or "" if one of the two is no figure."""
    from matplotlib import style

    try:
        with style.context(["default", {"font.size": 8}]):
            png = _draw({"Expected": expected["layers"], "Yours": got["layers"]})
    except Exception:  # The data may be forged, and a label may be bad mathematics.
        return ""
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def _draw(figures: dict[str, list[Layer]]) -> bytes:
    from matplotlib.figure import Figure

    panels = {title: sorted({k["panel"] for k in layers}) for title, layers in figures.items()}
    rows = min(max(map(len, panels.values())), _MOST_PANELS)
    figure = Figure(figsize=(7, 2.6 * rows), dpi=90, layout="constrained")
    columns = figure.subplots(rows, 2, squeeze=False).T
    for column, (title, layers) in zip(columns, figures.items(), strict=True):
        column[0].set_title(title, fontweight="bold")
        for axes in column[len(panels[title]) :]:
            axes.set_axis_off()
        for axes, panel in zip(column, panels[title], strict=False):
            own = [layer for layer in layers if layer["panel"] == panel][:_MOST_LAYERS]
            twin = axes.twinx() if any(_on_a_twin(layer, own[0]) for layer in own) else None
            for layer in own:
                _draw_layer(twin if _on_a_twin(layer, own[0]) else axes, layer)
    png = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        figure.savefig(png, format="png", metadata={"Software": None})
    return png.getvalue()


def _on_a_twin(layer: Layer, first: Layer) -> bool:
    return bool(layer["y"] != first["y"] and layer["turned"] == first["turned"])


def _draw_layer(axes: Any, layer: Layer) -> None:
    marks, kind = layer["marks"], layer["kind"]
    colours = [f"#{colour:06x}" for colour in layer.get("colour", ())]
    if kind == "image":
        axes.figure.colorbar(axes.imshow(marks, aspect="auto"), ax=axes)
    elif kind == "bars":
        (axes.barh if layer["turned"] else axes.bar)(*marks[:500].T, color=colours, alpha=0.8)
    elif kind == "boxes":
        keys = ("whislo", "q1", "med", "q3", "whishi")
        boxes = [dict(zip(keys, row[[1, 1, 2, 3, 3]], strict=True)) for row in marks]
        way = "horizontal" if layer["turned"] else "vertical"
        axes.bxp(boxes, marks[:, 0], orientation=way, showcaps=False, showfliers=False)
    elif kind == "line":
        axes.plot(*marks.T, color=colours[0], marker="." if len(marks) < 30 else "")
    else:
        axes.scatter(*marks.T, c=colours, s=9)
    for key, name in zip("xy", "yx" if layer["turned"] else "xy", strict=True):
        axis = layer[key]
        axes.set(**{f"{name}label": axis["label"][:60]})
        if axis["scale"] in ("log", "symlog", "logit"):
            axes.set(**{f"{name}scale": axis["scale"]})
        if 0 < len(names := axis["names"]) <= 15 and kind != "image":
            getattr(axes, f"set_{name}ticks")(list(names), [n[:14] for n in names.values()])
