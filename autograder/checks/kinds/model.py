"""`Model`: fitted by the student, and scored on rows that only the grader has."""

import hashlib
import inspect
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from autograder.checks import codec
from autograder.checks.cases import Case, Check
from autograder.checks.exercise import Function
from autograder.checks.kinds.data import GRADER_FOLDER, read_csv
from autograder.checks.kinds.marking import ERRORS, OF_LABELS, OF_NUMBERS, Predictions
from autograder.checks.kinds.question import AnswerCell, Question
from autograder.checks.kinds.reading import read

_SAMPLE_ROWS = 100
_SAMPLE_CELLS = 10_000


class Model(Question):
    """Asks for a variable with a `predict` method, or a function, that predicts from a table.

    `train` is a CSV file beside the notebook, and `held_out` one in `declared_checks/`; either may
    be a DataFrame instead. `thresholds` gives the points that each score earns.
    """

    reads = "model"

    def __init__(
        self,
        name: str,
        *,
        train: Any,
        held_out: Any,
        target: str,
        metric: str,
        thresholds: Mapping[float, float],
        hints: Sequence[str] = (),
        lesson: str = "",
    ) -> None:
        if not isinstance(thresholds, Mapping) or not thresholds:
            raise ValueError(f"{name}: give the points for each score: thresholds={{0.9: 1, …}}")
        super().__init__(name, max(thresholds.values()), hints, lesson)
        if metric not in OF_LABELS | OF_NUMBERS:
            raise self._slip(f"the metric is one of {', '.join(OF_LABELS | OF_NUMBERS)}")
        self.target, self.metric = target, metric
        self._thresholds = [
            list(pair) for pair in sorted(thresholds.items(), reverse=metric in ERRORS)
        ]
        points = [0, *(points for _, points in self._thresholds)]
        if (np.diff(points) <= 0).any():
            raise self._slip(f"each better {metric} must earn more points. Give totals, not steps")
        self._sources = [self._source(train, ""), self._source(held_out, f"{GRADER_FOLDER}/")]

    @property
    def terms(self) -> list[str]:
        return [
            f"{self.name}.predict, or {self.name} if it is a function, gets a table with the "
            f"training table's columns, less {self.target}.",
            self._compare.terms,
        ]

    @property
    def solution_text(self) -> str:
        return "".join(map(inspect.getsource, self.other_solutions[:1]))

    def answer_of(self, solution: Function, case: Case) -> Any:
        """A function takes the training table, and returns a fitted model."""
        with warnings.catch_warnings(action="ignore"):
            if isinstance(solution, AnswerCell):
                assert self._notebooks
                model = self._notebooks.value_of(self.name, solution.source, {}, lambda _: None)
            else:
                model = solution(self._tables[0].copy())
            return read(self.reads, model, *case.arguments)

    def call_of(self, solution: Function) -> str:
        train = self._sources[0]
        if self._notebooks and isinstance(train, Path):
            file = train.relative_to(self._notebooks.folder).as_posix()
            return f"{self.name}(__import__('pandas').read_csv({file!r}))"
        return f"{self.name}({next(iter(inspect.signature(solution).parameters))})"

    def _visible(self) -> Check:
        train = self._tables[0]
        count = max(1, min(_SAMPLE_ROWS, _SAMPLE_CELLS // train.shape[1]))
        return self._check(self._compare, self._case(train, "visible", count), sealed=True)

    def _open(self) -> Check:
        return self._hidden("lesson")

    def _hidden(self, seed: str) -> Check:
        case = self._case(self._tables[1], seed)
        truth = case.expected
        usual = [Counter(truth).most_common(1)[0][0]]
        for guess in usual if self.metric in OF_LABELS else [np.mean(truth), np.median(truth)]:
            score = self._compare.measure(truth, codec.copy([guess] * len(truth)))
            if self._compare.earned(score):
                raise self._slip(
                    f"always predicting {guess} has {self.metric} {score:.3g}, which earns points. "
                    "Make the easiest threshold harder"
                )
        return self._check(self._compare, self._with_mistakes(case))

    def _case(self, table: Any, seed: str, count: int | None = None) -> Case:
        """Shuffled and renumbered, since a file's order may give the targets away."""
        rng = np.random.default_rng(list(hashlib.sha256(f"{seed}/{self.name}".encode()).digest()))
        rows = table.iloc[rng.permutation(len(table))[:count]].reset_index(drop=True)
        arguments = codec.copy((rows.drop(columns=self.target),))
        if isinstance(arguments, codec.Opaque):
            raise self._slip(f"its held-out rows are {arguments.description}. Keep fewer")
        return Case(arguments, rows[self.target].tolist(), {})

    @cached_property
    def _compare(self) -> Predictions:
        labels = self._tables[0][self.target].unique().tolist() if self.metric in OF_LABELS else []
        return Predictions(self.metric, self._thresholds, sorted(labels))

    @cached_property
    def _tables(self) -> tuple[Any, Any]:
        train, held_out = (s if hasattr(s, "columns") else read_csv(s) for s in self._sources)
        if self.target not in train or set(train) != set(held_out) or held_out.empty:
            raise self._slip(
                f"both tables need rows, the same columns, and among them {self.target}"
            )
        held_out, targets = held_out[train.columns], [t[self.target] for t in (train, held_out)]
        if any(column.isna().any() for column in targets):
            raise self._slip(f"some rows have no {self.target}. Drop them")
        if self.metric in OF_NUMBERS and any(t.dtype.kind not in "iuf" for t in targets):
            raise self._slip(f"{self.target} holds labels, so use one of {', '.join(OF_LABELS)}")
        if self.metric in OF_LABELS and (new := set(targets[1]) - set(targets[0])):
            raise self._slip(
                f"no training row has the {self.target} {min(new)!r}. Split the rows again, or "
                f"for numbers use one of {', '.join(OF_NUMBERS)}"
            )
        seen, rows = (list(map(repr, t.to_numpy().tolist())) for t in (train, held_out))
        # Where the training rows repeat each other, held-out ones will repeat them by chance.
        if np.isin(rows, seen).mean() > 0.2 + 2 * train.duplicated().mean():
            raise self._slip("many held-out rows are training rows too. Take them out of those")
        return train, held_out

    def _source(self, table: Any, folder: str) -> Any:
        if codec.is_pandas(table, "DataFrame"):
            return table
        if not self._notebooks:
            raise self._slip("in a lesson, give `train` and `held_out` as DataFrames")
        file = (self._notebooks.folder / folder / table).resolve()
        if not file.is_file() or not file.is_relative_to(self._notebooks.folder / folder):
            place = f"in {folder}, which students never get" if folder else "beside the notebook"
            raise self._slip(f"there is no {folder}{file.name}. Put that CSV file {place}")
        return file
