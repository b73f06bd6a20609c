"""The comparisons for choices and predictions, and those that ask only for a well-formed answer."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.checks.cases import Case, CaseGroup, Check
from autograder.checks.codec import Opaque, is_pandas
from autograder.checks.compare import Mismatch
from autograder.checks.describe import kind_of, show
from autograder.checks.kinds.shows import layers_of


@dataclass(frozen=True)
class Form:
    """Passes any value of this sort. It says nothing of sizes, which may be the answer."""

    sort: str

    def require_same(self, expected: Any, got: Any) -> None:
        is_lone = self.sort == "a number" and getattr(got, "shape", None) in ((1,), (1, 1))
        if sort_of(got) != self.sort and not is_lone:
            raise Mismatch(f"Expected {self.sort}, but got {kind_of(got)}.")
        if self.sort == "a figure":
            layers_of(got)  # It must not be empty.


def sort_of(value: Any) -> str:
    if isinstance(value, dict) and "layers" in value:
        return "a figure"
    if isinstance(value, list | tuple | set | frozenset | dict | np.ndarray):
        return "several values"
    if is_pandas(value, "DataFrame", "Series"):
        return "several values"
    return "something else" if value is None or isinstance(value, Opaque) else kind_of(value)


def sealed(check: Check) -> Check:
    """The same check of a variable, holding nothing from which its answer could be learnt."""
    if isinstance(check.compare, Predictions):  # With no thresholds, it tells no score.
        return replace(check, compare=replace(check.compare, thresholds=[]))
    if check.sealed:
        return check
    form = Form(sort_of(check.groups[0].cases[0].expected))
    groups = [CaseGroup("", 0, [Case((), None, {})])]
    return replace(check, compare=form, groups=groups, advice={}, sealed=True)


@dataclass(frozen=True)
class Options:
    """The options of a choice. With nothing expected, it passes any of them."""

    names: Sequence[str]
    several: bool
    reasons: Mapping[str, str] = field(default_factory=dict)

    def read(self, value: Any) -> list[str]:
        """The options named by "b", "(B)", "a, c", "a and c", "ac" or a list."""
        items = value.tolist() if isinstance(value, np.ndarray) else value
        items = items if isinstance(items, list | tuple | set | frozenset) else [items]
        chosen = {name for item in items for name in self._named_by(item)}
        if not chosen or (len(chosen) > 1 and not self.several):
            raise self._malformed(f"{len(chosen) or 'none'} of them")
        return sorted(chosen)

    def require_same(self, expected: Any, got: Any) -> None:
        chosen = self.read(got)
        if expected is not None and chosen != self.read(expected):
            raise Mismatch(f"You chose {', '.join(chosen)}. The answer is {', '.join(expected)}.")

    def explained(self, right: Sequence[str]) -> str:
        marks = {name: "✓" if name in right else "✗" for name in self.reasons}
        return "\n".join(f"{marks[name]} {name}: {self.reasons[name]}" for name in self.names)

    def _named_by(self, item: Any) -> list[str]:
        if not isinstance(item, str | int):
            raise self._malformed(kind_of(item))
        known, text = {bare(name): name for name in self.names}, bare(item)
        words = [bare(word) for word in re.split(r"[,;&+/\s]+", text) if word not in ("", "and")]
        letters = list(text) if text.isalpha() else [text]
        for parts in ([text], map(bare, text.split(",")), words, letters):
            if set(parts := list(parts)) <= known.keys():
                return [known[part] for part in parts]
        raise self._malformed(show(item)[:60])

    def _malformed(self, got: str) -> Mismatch:
        options = ", ".join(f'"{name}"' for name in self.names)
        wanted = "a list of one or more" if self.several else "one"
        return Mismatch(f"Expected {wanted} of {options}, but got {got}.")


def bare(option: Any) -> str:
    return " ".join(str(option).casefold().split()).strip(" ()[].:'\"")


def _recalls(truth: NDArray[Any], guess: NDArray[Any]) -> list[float]:
    return [np.mean(guess[truth == label] == label) for label in dict.fromkeys(truth)]


def _f1_scores(truth: NDArray[Any], guess: NDArray[Any]) -> list[float]:
    pairs = ((truth == label, guess == label) for label in dict.fromkeys([*truth, *guess]))
    return [2 * (a & b).sum() / (a.sum() + b.sum()) for a, b in pairs]


_Metric = Callable[[NDArray[Any], NDArray[Any]], Any]
OF_LABELS: dict[str, _Metric] = {
    "accuracy": lambda truth, guess: np.mean(truth == guess),
    "balanced_accuracy": lambda truth, guess: np.mean(_recalls(truth, guess)),
    "f1_macro": lambda truth, guess: np.mean(_f1_scores(truth, guess)),
}
OF_NUMBERS: dict[str, _Metric] = {
    "r2": lambda truth, guess: 1 - np.mean((truth - guess) ** 2) / np.var(truth),
    "rmse": lambda truth, guess: np.sqrt(np.mean((truth - guess) ** 2)),
    "mae": lambda truth, guess: np.mean(np.abs(truth - guess)),
}
ERRORS = ("rmse", "mae")
"""The metrics of which less is better."""


@dataclass(frozen=True)
class Predictions:
    """One prediction a row. It passes any that can be scored: `earned` gives their points."""

    metric: str
    thresholds: Sequence[Sequence[float]]
    """Pairs of a score and the points that reaching it earns, the easiest first."""
    labels: Sequence[Any] = ()

    def read(self, value: Any, count: int) -> NDArray[Any]:
        if not isinstance(value, list | np.ndarray) or len(value) != count:
            raise Mismatch(f"Expected {count} predictions, one a row, but got {kind_of(value)}.")
        items = value.tolist() if isinstance(value, np.ndarray) else value
        for item in items:
            if self.metric in OF_NUMBERS:
                if not isinstance(item, int | float) or not np.isfinite(item):
                    raise Mismatch(f"Each prediction must be a number, not {show(item)[:60]}.")
            elif not isinstance(item, str | int | float) or item not in self.labels:
                labels = show(list(self.labels))
                raise Mismatch(f"Each prediction must be one of {labels}, not {show(item)[:60]}.")
        return np.array(items, dtype=float if self.metric in OF_NUMBERS else object)

    def require_same(self, expected: Any, got: Any) -> None:
        self.read(got, len(expected))

    def measure(self, expected: Any, got: Any) -> float:
        guess = self.read(got, len(expected))
        with np.errstate(all="ignore"):
            score = (OF_LABELS | OF_NUMBERS)[self.metric](np.array(expected, guess.dtype), guess)
        return round(float(score), 9)

    def earned(self, score: float) -> float:
        sign = -1 if self.metric in ERRORS else 1
        return max((p for at, p in self.thresholds if sign * score >= sign * at), default=0)

    def shown(self, score: float) -> str:
        """With enough digits that a near miss does not look like the threshold."""
        texts = (f"{score:.{digits}g}" for digits in range(4, 18))
        return next(text for text in texts if self.earned(float(text)) == self.earned(score))

    @property
    def terms(self) -> str:
        bound = "at most" if self.metric in ERRORS else "at least"
        steps = ", ".join(f"{points:g} for {bound} {at:g}" for at, points in self.thresholds)
        return f"Points by {self.metric} on held-out rows: {steps}."
