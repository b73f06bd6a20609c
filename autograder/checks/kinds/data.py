"""The data that a notebook works on, how they may vary, and the files that only the grader has."""

import hashlib
import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.checks import codec, declaring

GRADER_FOLDER = "declared_checks"


def grader_file(name: str) -> Path:
    """A file in the homework's `declared_checks/` folder, which students never get."""
    if not (notebooks := declaring.notebook()):
        raise ValueError("call grader_file() at the top level of a homework's declared_checks")
    folder = notebooks.folder / GRADER_FOLDER
    if (
        not (file := folder / name).is_file()
        or ".." in Path(name).parts
        or folder not in file.parents
    ):
        raise ValueError(f"there is no {GRADER_FOLDER}/{name}. Put the file in that folder")
    return file


def resample(rng: np.random.Generator, *tables: Any) -> tuple[Any, ...]:
    """As many rows, drawn with replacement. Tables of the same length get the same rows."""
    rows = {n: np.sort(rng.integers(n, size=n)) for n in sorted(set(map(len, tables)))}
    return tuple(_take(table, rows[len(table)]) for table in tables)


def subsample(rng: np.random.Generator, *tables: Any) -> tuple[Any, ...]:
    """Two thirds of the rows, none of them twice."""
    rows = {n: np.sort(rng.permutation(n)[n // 3 :]) for n in sorted(set(map(len, tables)))}
    return tuple(_take(table, rows[len(table)]) for table in tables)


def _take(table: Any, rows: NDArray[np.int64]) -> Any:
    """A table's labels stay where they are, so that none repeats."""
    if codec.is_pandas(table, "DataFrame", "Series"):
        return table.iloc[rows].set_axis(table.index[: len(rows)])
    return table[rows] if isinstance(table, np.ndarray) else [table[row] for row in rows]


Vary = Callable[..., Any]
OTHER_ROWS = (resample, subsample)
"""One forgives a typed-in number of rows, and the other a needless `drop_duplicates`."""


@dataclass(frozen=True, eq=False)
class Version:
    """One version of the data, and what turns the notebook's own into it."""

    values: dict[str, Any] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    swaps: list[tuple[str, Any, Any]] = field(default_factory=list)
    """For each variable, its name, its value in the notebook, and its value here."""
    key: str = ""
    """The same for questions that are asked of the same version."""
    answers: dict[str, Any] = field(default_factory=dict)
    """What the solutions of earlier `Value` questions give on it, by name."""


class Data:
    """What answers are worked out from: variables of the notebook, or CSV files beside it.

    `Data("X", "y")` takes variables from the first cell that sets them. `Data(X=array)` gives one
    outright, and `Data(birds="birds.csv")` names a file. `vary(rng, *values)` returns other data.
    Given several such functions, an answer must be right on the data of one.
    """

    def __init__(
        self, *variables: str, vary: Vary | Sequence[Vary] | None = OTHER_ROWS, **given: Any
    ) -> None:
        self._notebooks, self._variables, self._given = declaring.notebook(), variables, given
        self.ways = [vary] if callable(vary) else list(vary or ())
        self.names = [*variables, *given]
        self._files = {name: file for name, file in given.items() if isinstance(file, str)}
        self._drawn: dict[str, Version] = {}
        if not all(isinstance(name, str) and name.isidentifier() for name in variables):
            raise ValueError('name a variable as in Data("X"), and a file as in Data(t="t.csv")')
        if (variables or self._files) and not self._notebooks:
            raise ValueError("in a lesson, give the data themselves, as in Data(X=array)")
        for file in self._files.values():
            if not file.endswith(".csv") or not self._path(file).is_file():
                raise ValueError(
                    f"Data finds no CSV file {file} beside the notebook. For data of another "
                    'format, name the variable that holds them, as in Data("X")'
                )

    @cached_property
    def own(self) -> Version:
        """The data as students have them."""
        notebooks, values = self._notebooks, {}
        for name in self.names:
            if name in self._files:
                values[name] = read_csv(self._path(self._files[name]))
            elif name in self._given or not notebooks:
                values[name] = self._given[name]
            else:
                values[name] = notebooks.first_value(name)
        return Version(values)

    def other(self, seed: str, way: int, number: int) -> Version:
        """The same for every question on these data, so that one more run serves them all."""
        if (seed := f"{seed}/{self.names}/{way}/{number}") not in self._drawn:
            self._drawn[seed] = self._draw(self.ways[way], seed)
        return self._drawn[seed]

    def _draw(self, vary: Vary, seed: str) -> Version:
        own, rng = (
            self.own.values,
            np.random.default_rng(list(hashlib.sha256(seed.encode()).digest())),
        )
        drawn = vary(rng, *map(fresh, own.values()))
        drawn = drawn if isinstance(drawn, tuple) else (drawn,)
        if list(map(type, drawn)) != list(map(type, own.values())):
            wanted = ", ".join(f"{name} ({type(value).__name__})" for name, value in own.items())
            raise ValueError(f"`vary` must return {wanted}")
        values, files, swaps = dict(zip(own, drawn, strict=True)), {}, []
        for name, value in values.items():
            if file := self._files.get(name):
                files[file] = _written_like(self._path(file), value)
                values[name] = read_csv(io.BytesIO(files[file]))
            elif isinstance(codec.copy(value), codec.Opaque):
                raise ValueError(
                    f"{name} is {codec.copy(value).description}, which cannot be varied. Use an "
                    "array or a table, and for a large one a CSV file"
                )
            else:
                swaps.append((name, codec.copy(own[name]), codec.copy(value)))
        plain = [files, [codec.fingerprint(new) for *_, new in swaps], self.names]
        return Version(values, files, swaps, hashlib.sha256(repr(plain).encode()).hexdigest())

    def _path(self, file: str) -> Path:
        assert self._notebooks
        return self._notebooks.folder / file


def swap(namespace: dict[str, Any], swaps: list[tuple[str, Any, Any]]) -> None:
    """Put the other data wherever the notebook has just loaded its own, under whatever name."""
    for name, old, new in swaps:
        for key, value in list(namespace.items()):
            # A small value may equal the data by chance.
            is_telling = key == name or (hasattr(old, "shape") and old.size > 10)
            if is_telling and not key.startswith("_") and _equal(value, old):
                namespace[key] = like(value, new)


def like(usual: Any, new: Any) -> Any:
    """A copy of plain data, with the type that the usual value had before it was made plain."""
    if isinstance(usual, np.ndarray) and isinstance(new, np.ndarray | list):
        kinds = {array.dtype.kind.replace("u", "i") for array in (usual, np.asarray(new))}
        keeps_type = usual.dtype == object or kinds in ({"i"}, {"f"})
        return np.array(new, dtype=usual.dtype if keeps_type else None)
    return new.tolist() if isinstance(usual, list) and hasattr(new, "tolist") else fresh(new)


def _equal(value: Any, old: Any) -> bool:
    if hasattr(old, "shape"):
        if type(value) is not type(old) or value.shape != old.shape:
            return False
        if codec.fingerprint(value[:2]) != codec.fingerprint(old[:2]):
            return False
    return codec.fingerprint(value) == codec.fingerprint(old)


def fresh(value: Any) -> Any:
    return value.copy() if hasattr(value, "copy") else value


def arguments_for(function: Callable[..., Any], values: Mapping[str, Any]) -> dict[str, Any]:
    """Copies of those of the data that a function names as its parameters."""
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    if unknown := [name for name in names if name not in values]:
        raise ValueError(
            f"{function.__name__} takes `{unknown[0]}`, which is not among its data "
            f"({', '.join(values) or 'none'}). Name it in data=Data(...)"
        )
    return {name: fresh(values[name]) for name in names}


def read_csv(file: Any, **options: Any) -> Any:
    import pandas as pd

    return pd.read_csv(file, **options)


def _written_like(file: Path, table: Any) -> bytes:
    """With the file's own header and word for a gap, as students may read it in any way."""
    as_read, as_typed = read_csv(file), read_csv(file, dtype=str, keep_default_na=False)
    if list(table.columns) != list(as_read.columns):
        raise ValueError(f"`vary` must keep the columns of {file.name}")
    gap = next(iter(as_typed.to_numpy()[as_read.isna().to_numpy()]), "")
    rows = table.convert_dtypes().to_csv(index=False, header=False, na_rep=gap, lineterminator="\n")
    return file.read_bytes().splitlines()[0] + b"\n" + str(rows).encode()
