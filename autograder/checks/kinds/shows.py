"""Compare two figures, as `figures.read_figure` gives them, by what they show."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.checks.codec import Opaque
from autograder.checks.compare import Mismatch
from autograder.checks.describe import kind_of, show
from autograder.checks.kinds import histograms
from autograder.checks.kinds.figures import Layer

INTERCHANGEABLE = {"points": "a scatter plot", "line": "a line", "bars": "bars"}
_KINDS = INTERCHANGEABLE | {"image": "a heat map", "boxes": "a box plot"}
_FURTHER_POINTS = 10
"""So many may be added by calls of their own, to mark centres, say."""
_COLOURS = "The points are right, but each group should have a colour of its own."

_Marks = NDArray[np.float64]


@dataclass(frozen=True)
class Shows:
    """Each layer of the expected figure must be somewhere in the other. See `Plot` for fields."""

    tolerance: float = 0.005
    also_as: Sequence[str] = ()
    up_to_sign: bool = False
    coloured: bool = False
    x_label: str | None = ""
    y_label: str | None = ""

    def require_same(self, expected: Any, got: Any) -> None:
        try:
            for wanted in required_layers(expected):
                self._require(wanted, expected["layers"], layers_of(got))
        except (LookupError, TypeError, ValueError, AttributeError):  # The data may be forged.
            raise Mismatch("This figure could not be read.") from None

    def may_be_unread(self, expected: Any, got: Any, is_current: bool = False) -> bool:
        """Whether what is missing from a figure could be among the artists that were not read.

        One that `is_current`, from `plt.gcf()`, may be the empty one after that which was shown.
        """
        try:
            if is_current and not got["layers"]:
                return True
            wanted = required_layers(expected)
            if any(self._differs_only_in_names(w, wanted, got["layers"]) for w in wanted):
                return True
            return bool(got["unread"]) and not all(self._like(w, got["layers"]) for w in wanted)
        except (LookupError, TypeError, ValueError):
            return False

    def _differs_only_in_names(self, wanted: Layer, ours: list[Layer], theirs: list[Layer]) -> bool:
        """Whether boxes or bars are named by a legend, a panel or a short form, is for a person."""
        kind = wanted["kind"]
        found = [layer for layer in theirs if layer["kind"] == kind]
        if kind not in ("boxes", "bars") or histograms.is_histogram(wanted) or not found:
            return False
        if not all(self._data_fault(wanted, [wanted], layer) for layer in found):
            return False
        names = [set(_words_under(layer)) for layer in (wanted, found[0])]
        if kind == "bars" and (not all(names) or names[0] == names[1]):
            return False  # They have no names, or ours on the wrong bars.
        a, b = _values_of(kind, ours), _values_of(kind, theirs)
        return a.shape == b.shape and bool(np.abs(a - b).max() <= self.tolerance * np.ptp(a))

    def _like(self, wanted: Layer, layers: list[Layer]) -> list[Layer]:
        is_exact = wanted["kind"] not in INTERCHANGEABLE or histograms.is_histogram(wanted)
        kinds = {wanted["kind"], *(() if is_exact else self.also_as)}
        return [layer for layer in layers if layer["kind"] in kinds]

    def _require(self, wanted: Layer, ours: list[Layer], theirs: list[Layer]) -> None:
        if not (candidates := self._like(wanted, theirs)):
            found = " and ".join(dict.fromkeys(map(_name, theirs))) or "nothing that can be read"
            raise Mismatch(f"Expected {_name(wanted)}, but the figure has {found}.")
        beside = [o for o in ours if o["panel"] == wanted["panel"] and o["kind"] != "image"]
        faults = [self._data_fault(wanted, beside, layer) for layer in candidates]
        if all(faults):
            sizes = [abs(len(layer["marks"]) - len(wanted["marks"])) for layer in candidates]
            raise Mismatch(faults[int(np.argmin(sizes))])
        right = [layer for layer, fault in zip(candidates, faults, strict=True) if not fault]
        faults = [" ".join(self._axis_faults(wanted, layer)) for layer in right]
        if all(faults):
            raise Mismatch(faults[0])

    def _axis_faults(self, wanted: Layer, found: Layer) -> Iterator[str]:
        for key, words in (("x", self.x_label), ("y", self.y_label)):
            ours, theirs = wanted[key], found[key]
            axis = f"The {'horizontal' if (key == 'x') != found['turned'] else 'vertical'} axis"
            is_lone_box = (found["kind"], key, len(found["marks"])) == ("boxes", "y", 1)
            label = theirs["label"] or " ".join(_words_under(found) if is_lone_box else ())
            if ours["scale"] != theirs["scale"]:
                yield f"{axis} should have a {ours['scale']} scale."
            if words is not None and (words or ours["label"]) and not label:
                yield f"{axis} needs a label."
            elif words and words.casefold() not in label.casefold():
                yield f"{axis} needs a label with {words!r} in it."

    def _data_fault(self, wanted: Layer, beside: list[Layer], found: Layer) -> str:
        if wanted["kind"] == "image":
            return self._image_fault(wanted["marks"], found["marks"])
        if wanted["kind"] == "boxes":
            return self._boxes_fault(wanted, found)
        if histograms.is_histogram(wanted):
            return histograms.fault(wanted, found)
        ours, theirs = _positions(wanted, wanted), _positions(found, wanted)
        span = np.ptp(ours, axis=0)
        unit = self.tolerance * np.where(span > 0, span, np.abs(ours[0]) + 1e-9)
        allowed = np.vstack([_positions(layer, wanted) for layer in beside]) / unit
        signs = product((1, -1), repeat=2) if self.up_to_sign else [(1, 1)]

        def fault(marks: _Marks) -> str:
            return self._marks_fault(wanted, ours / unit, allowed, found, marks / unit)

        faults = [fault(theirs * sign) for sign in signs]
        if not all(faults):
            return ""
        if fault(theirs[:, ::-1]) in ("", _COLOURS):
            return "The two axes are swapped."
        return _COLOURS if _COLOURS in faults else faults[0]

    def _marks_fault(
        self, wanted: Layer, ours: _Marks, allowed: _Marks, found: Layer, theirs: _Marks
    ) -> str:
        """All three sets of marks are in units of the tolerance."""
        noun = "bars" if found["kind"] == "bars" else "points"
        if wanted["kind"] == found["kind"] == "line" and _on_one_straight_line(ours, theirs):
            return ""
        shown, extra = _near(ours, theirs), ~_near(theirs, allowed)
        is_marking = found["kind"] == "points" and extra.sum() <= min(
            _FURTHER_POINTS, len(ours) / 2
        )
        is_apart = not np.isin(found["piece"][~extra], found["piece"][extra]).any()
        if not shown.all() or (extra.any() and not (is_marking and is_apart)):
            if len(ours) != len(theirs):
                if found["kind"] == wanted["kind"] == "line" and _on_one_straight_line(ours, ours):
                    ends = (
                        _place(wanted, int(i)) for i in (ours[:, 0].argmin(), ours[:, 0].argmax())
                    )
                    return f"The line should run straight from {' to '.join(ends)}."
                return f"Expected {len(ours)} {noun}, but the figure has {len(theirs)}."
            if not (missing := np.flatnonzero(~shown)).size:
                return f"Some of the {noun} should not be there."
            first = _place(wanted, missing[0])
            return f"{len(missing)} of the {len(ours)} {noun} differ. One should be at {first}."
        if found["kind"] == "line" and _runs_one_way(ours) and not _runs_one_way(theirs):
            return "The line doubles back. Sort its points along the horizontal axis."
        if self.coloured and wanted["kind"] == "points":
            groups = [theirs[found["colour"] == c] for c in np.unique(found["colour"][~extra])]
            for group in (ours[wanted["colour"] == c] for c in np.unique(wanted["colour"])):
                if not any(_near(group, g).all() and _near(g, group).all() for g in groups):
                    return _COLOURS
        return ""

    def _boxes_fault(self, wanted: Layer, found: Layer) -> str:
        """Whiskers follow one convention or another, so only the quartiles count."""
        ours, theirs = wanted["marks"][:, 1:], found["marks"][:, 1:]
        if len(ours) != len(theirs):
            return f"The number of boxes should be {len(ours)}, not {len(theirs)}."
        allowed = self.tolerance * (np.ptp(ours) or abs(ours[0, 0]))
        names = _tick_names(wanted, "x")
        their_names = _tick_names(found, "x") or [f"{place:g}" for place in found["marks"][:, 0]]
        # Boxes that nobody named are numbered by matplotlib.
        numbered = [str(place) for place in range(1, len(names) + 1)]
        is_named = len(set(names)) > 1 and wanted["x"]["names"] != dict(enumerate(numbered, 1))
        for row, box in enumerate(ours):
            alike = np.flatnonzero(np.abs(theirs - box).max(axis=1) <= allowed)
            if not len(alike):
                which = f"The box of {names[row]}" if is_named else "One box"
                low, median, high = (f"{value:.4g}" for value in box)
                return f"{which} should run from {low} to {high}, with its median at {median}."
            said = [their_names[i].casefold() for i in alike]
            if is_named and not any(_has_word(text, names[row].casefold()) for text in said):
                return f"The box with its median at {box[1]:.4g} should be named {names[row]}."
        return ""

    def _image_fault(self, ours: _Marks, theirs: _Marks) -> str:
        if ours.shape != theirs.shape:
            return f"The heat map should have the shape {ours.shape}, not {theirs.shape}."
        allowed = self.tolerance * (np.nanmax(ours) - np.nanmin(ours))
        wrong = np.argwhere(~np.isclose(ours, theirs, rtol=0, atol=allowed, equal_nan=True))
        if not len(wrong):
            return ""
        at = tuple(wrong[0].tolist())
        return (
            f"Cell {list(at)} of the heat map should be {show(ours[at])}, not {show(theirs[at])}."
        )


def required_layers(figure: Any) -> list[Layer]:
    """All but level and upright lines, which are guides and error bars."""
    layers = layers_of(figure)
    return [k for k in layers if k["kind"] != "line" or np.ptp(k["marks"], axis=0).all()]


def layers_of(figure: Any) -> list[Layer]:
    if not isinstance(figure, dict) or "layers" not in figure:
        is_large = isinstance(figure, Opaque) and figure.description.startswith("a value of over")
        raise Mismatch(
            "This figure has too many marks to check."
            if is_large
            else f"Expected a figure or its axes, but got {kind_of(figure)}."
        )
    if not figure["layers"] and not figure["unread"]:
        raise Mismatch(
            "This figure is empty. Assign it before `plt.show()`: after that, `plt.gcf()` and "
            "`plt.gca()` start a new one."
        )
    return list(figure["layers"])


def _name(layer: Layer) -> str:
    return "a histogram" if histograms.is_histogram(layer) else _KINDS[layer["kind"]]


def _tick_names(layer: Layer, key: str) -> list[str]:
    """The name under each mark, if each has one. Grouped bars stand beside their tick."""
    if not (names := layer[key]["names"]) or (layer["kind"], key) == ("bars", "y"):
        return []
    ticks = np.array(list(names))
    gaps = np.abs(layer["marks"][:, "xy".index(key), None] - ticks)
    if gaps.min(axis=1).max() > (0.499 if layer["kind"] in ("bars", "boxes") else 1e-9):
        return []
    return [names[tick] for tick in ticks[gaps.argmin(axis=1)]]


def _values_of(kind: str, layers: list[Layer]) -> _Marks:
    """The quartiles of all boxes, or the lengths of all bars, wherever they stand."""
    marks = np.vstack([layer["marks"] for layer in layers if layer["kind"] == kind])
    return np.sort(marks[:, 1 : None if kind == "boxes" else 2], axis=0)


def _words_under(layer: Layer) -> list[str]:
    names = _tick_names(layer, "x")
    return [] if _numbers_in(names) else [name.casefold() for name in names]


def _has_word(text: str, word: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text))


def _numbers_in(names: list[str]) -> list[float]:
    """What names such as "3" and "PC3" count, if they differ in that alone."""
    parts = [re.fullmatch(r"(\D*?)(-?\d+\.?\d*)(\D*)", name.replace("−", "-")) for name in names]
    found = [part for part in parts if part]
    is_numbered = len(found) == len(names) and len({(p[1], p[3]) for p in found}) == 1
    return [float(part[2]) for part in found] if is_numbered else []


def _positions(layer: Layer, wanted: Layer) -> _Marks:
    """Where the marks stand. Along an axis of categories, that goes by name and not by order."""
    positions = np.array(layer["marks"][:, :2], dtype=float)
    for column, key in enumerate("xy"):
        names, ours = _tick_names(layer, key), _tick_names(wanted, key)
        if ours and not _numbers_in(ours):
            codes = {name: i for i, name in enumerate(sorted({n.casefold() for n in ours}))}
            positions[:, column] = [codes.get(name.casefold(), -9) for name in names] or -9
        elif numbers := _numbers_in(names):
            is_unit = any(name[-1] in "%kKM" for name in names)
            positions[:, column] = positions[:, column] if is_unit else numbers
    return positions


def _place(layer: Layer, row: int) -> str:
    parts = (
        names[row] if (names := _tick_names(layer, key)) else f"{layer['marks'][row, column]:.4g}"
        for column, key in enumerate("xy")
    )
    return f"({', '.join(parts)})"


def _near(marks: _Marks, others: _Marks) -> NDArray[np.bool_]:
    """For each mark, whether one of the others is within a unit of it."""
    from scipy.spatial import KDTree

    distances = KDTree(np.unique(others, axis=0)).query(marks, p=np.inf, distance_upper_bound=1)[0]
    return np.asarray(np.isfinite(distances))


def _runs_one_way(marks: _Marks) -> bool:
    steps = np.diff(marks[:, 0])
    return bool((steps >= 0).all() or (steps <= 0).all())


def _on_one_straight_line(ours: _Marks, theirs: _Marks) -> bool:
    """A fitted line is the same whichever points it is drawn through, if it is about as long."""
    slope, offset = np.polyfit(ours[:, 0] - ours[0, 0], ours[:, 1], 1)
    off = [np.abs(slope * (m[:, 0] - ours[0, 0]) + offset - m[:, 1]).max() for m in (ours, theirs)]
    return bool(off[0] < 1e-6 and off[1] <= 1 and np.ptp(theirs[:, 0]) >= np.ptp(ours[:, 0]) / 2)
