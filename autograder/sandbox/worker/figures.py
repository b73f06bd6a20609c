"""Turn a figure into a PNG with one drawing. IPython draws it twice, to trim its margins."""

import io
import sys
from typing import Any

import numpy as np
from IPython.core.formatters import DisplayFormatter

_MARGIN_INCHES = 0.1


class FigureFormatter(DisplayFormatter):
    """A figure is always a PNG, since the feedback would not show the SVG that some ask for."""

    def format(self, obj: Any, include: Any = None, exclude: Any = None) -> Any:
        figures = sys.modules.get("matplotlib.figure")
        if not figures or not isinstance(obj, figures.Figure):
            return super().format(obj, include, exclude)
        shown: dict[str, str | bytes] = {"text/plain": repr(obj)}
        if obj.axes or obj.lines:
            try:
                shown["image/png"] = _as_png(obj)
            except Exception:  # As in Jupyter, the error is shown and the cell goes on.
                if self.parent:
                    self.parent.showtraceback()
        return shown, {}


def _as_png(figure: Any) -> bytes:
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from PIL import Image

    canvas = figure.canvas
    if not isinstance(canvas, FigureCanvasAgg):
        canvas = FigureCanvasAgg(figure)
    canvas.draw()
    ink, png = figure.get_tightbbox(canvas.get_renderer()), io.BytesIO()
    if not all(figure.bbox_inches.contains(*corner) for corner in ink.get_points()):
        # Something, such as a legend, lies off the canvas.
        figure.savefig(png, format="png", dpi="figure", bbox_inches="tight")
        return png.getvalue()
    picture = Image.fromarray(np.asarray(canvas.buffer_rgba()))
    kept = ink.intersection(ink.padded(_MARGIN_INCHES), figure.bbox_inches)
    left, bottom, right, top = (round(edge * figure.dpi) for edge in kept.extents)
    picture = picture.crop((left, picture.height - top, right, picture.height - bottom))
    picture.save(png, "png", compress_level=3)  # a tenth larger than usual, in half the time
    return png.getvalue()
