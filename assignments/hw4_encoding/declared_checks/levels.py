"""Lab 02: encodings that learn from the levels, and from the target."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from autograder.checks import Column, Exercise, Table, draw
from course_lib.encoding import cross_fit_mean_encode, group_rare, mean_encode, sum_coding

Arguments = tuple[Any, ...]
AIRPORTS = ("ATL", "BOS", "DEN", "IAH", "LAX", "MIA", "ORD", "SEA")
# The totals are powers of two, so that every share is exact, however it is worked out.
_COUNTS = ((3, 1), (4, 3, 1), (5, 2, 1), (6, 4, 3, 2, 1), (5, 4, 4, 2, 1), (12, 8, 6, 3, 2, 1))
_STRENGTHS = (0, 1, 2.5, 0, 4, 0.5)
_MAKERS = ("Airbus", "Boeing", "Cessna", "Embraer", "Piper")


def some_levels(rng: Generator, size: int, count: int) -> list[str]:
    """At sizes 4, 8 and 12, of any two names one begins the other."""
    return draw.some(rng, AIRPORTS if size % 4 else ["A320neo"[:n] for n in range(1, 8)], count)


def rare_inputs(rng: Generator, size: int, exactly: bool = False, gaps: bool = False) -> Arguments:
    """The rarest level of `train` is the commonest of `values`."""
    counts = _COUNTS[(size - 1) // 2]
    unseen, *seen = some_levels(rng, size, len(counts) + 1)
    train = [*np.repeat(seen, counts).tolist(), *[None] * gaps * (sum(counts) // 2)]
    values = [*seen, unseen, *[seen[-1]] * (1 + size // 2), *[None] * gaps]
    least = counts[rng.integers(len(counts) - 1)] - (0 if exactly else 0.25)
    tol = {5: 1.0, 11: 0.188}.get(size, least / sum(counts))  # None reaches 1; 6 / 32 just misses.
    return draw.column(rng, train), draw.column(rng, values), tol


GROUP_RARE = Exercise(group_rare, rare_inputs, Column(), points=2)
GROUP_RARE.edge_case("a share of exactly tol", partial(rare_inputs, exactly=True), 0.5)
GROUP_RARE.edge_case("gaps", partial(rare_inputs, gaps=True), 0.5)
GROUP_RARE.feedback("""
    hint: `train.value_counts(normalize=True)` gives the shares, and leaves the gaps out.
    hint: Keep the frequent levels and the gaps. `values.where(keep, "Rare")` does the rest.
    shares_of_the_new_rows: train.value_counts => values.value_counts
        This leaks: the shares come from `values`, so a row's result depends on the other new rows.
        Learn them from `train`.
    shares_of_all_rows: train.value_counts => pd.concat([train, values]).value_counts
        This leaks: the new rows were counted too. Learn the shares from `train` alone.
    lists_the_rare: | values.isna() => | values.isna() | ~values.isin(train)
        An unseen value got through. List the levels to keep, not those to replace.
    more_than_tol: >= tol => > tol
        A level whose share is exactly `tol` is frequent.
    gaps_in_the_total: (normalize=True) => () / len(train)
        You divided by all the rows. A share is of the rows that are not gaps.
    gaps_are_rare: | values.isna() =>
        A gap became "Rare". It should stay a gap.
""")


@GROUP_RARE.also_right
def by_counting(train: pd.Series, values: pd.Series, tol: float) -> list[str | None]:
    known = [level for level in train if isinstance(level, str)]
    kept = {level: level for level in known if known.count(level) >= tol * len(known)}
    return [kept.get(value, "Rare") if isinstance(value, str) else None for value in values]


def coding_inputs(rng: Generator, size: int, unseen: bool = False) -> Arguments:
    """From size 3, `values` lacks a level: the first, the last or one between."""
    stranger, *seen = some_levels(rng, size, 3 + (size + 1) // 3)
    values = np.delete(sorted(seen), [0, -1, 1][size % 3] if size >= 3 else []).tolist()
    values += draw.some(rng, values, size // 2) + [stranger] * unseen
    return draw.column(rng, seen + draw.some(rng, seen, size)), draw.column(rng, values)


SUM_CODING = Exercise(sum_coding, coding_inputs, Table(ordered=True), points=2)
SUM_CODING.edge_case("unseen values", partial(coding_inputs, unseen=True), 0.5)
SUM_CODING.feedback("""
    hint: `sorted(train.unique())` gives the levels. Build one column for each but the last.
    hint: A column is (1 where the value is its level) minus (1 where it is the last level). Turn
        True and False into numbers before you subtract.
    levels_of_the_new_rows: train.unique => values.unique
        This leaks: the levels come from `values`, so the columns change with the new rows. Learn
        them from `train`.
    unsorted_levels: sorted => list
        These levels are in order of appearance. Sort them.
    last_is_zero: - is_last => - 0
        The last level's rows are 0, as in treatment coding. They should be −1.
    unseen_is_the_last: (values == last) => (~values.isin(levels))
        An unseen value was taken for the last level. Its row should be all 0.
""")


@SUM_CODING.also_right
def by_dummies(train: pd.Series, values: pd.Series) -> pd.DataFrame:
    coded = pd.get_dummies(values, dtype=int).reindex(columns=np.unique(train), fill_value=0)
    coded[coded.pop(train.max()) == 1] = -1
    return coded


def targets(rng: Generator, size: int, count: int) -> np.ndarray:
    return rng.integers(-20, 100, count) * (1 if size % 4 else 0.25)  # Not always whole numbers.


def training_rows(rng: Generator, size: int) -> tuple[pd.Series, pd.Series]:
    seen = some_levels(rng, size, 2 + size // 4)
    levels = [*seen, seen[0], *rng.choice(seen, size - 1).tolist()]
    rows = draw.shuffled(rng, {"level": levels, "target": targets(rng, size, len(levels))})
    if size % 6 in (3, 4):  # A sum or a code of 0 does not make a level unseen.
        rows.loc[rows["level"] == seen[0], "target"] = 0
    return rows["level"], rows["target"]


def mean_inputs(rng: Generator, size: int, unseen: bool = False) -> Arguments:
    train, target = training_rows(rng, size)
    values = [*(seen := sorted(set(train))), *draw.some(rng, seen, size // 3), *["SFO"] * unseen]
    return train, target, draw.column(rng, values), _STRENGTHS[size % 6]


MEAN_ENCODE = Exercise(mean_encode, mean_inputs, Column(), points=2)
MEAN_ENCODE.edge_case("unseen values", partial(mean_inputs, unseen=True), 0.5)
MEAN_ENCODE.feedback("""
    hint: `target.groupby(train)` has `sum()` and `size()`, each indexed by level.
    hint: Look the codes up with `values.map`, which gives NaN for an unseen value.
    unsmoothed: (groups.sum() + m * prior) / (groups.size() + m) => groups.mean()
        These are the levels' plain means. Smooth them with `m`.
    prior_of_levels: target.mean() => target.groupby(train).mean().mean()
        Your prior is the mean of the levels' means. It is the mean of all the rows.
    unseen_is_a_gap: .fillna(prior) =>
        An unseen value became NaN. It should get the prior.
    fills_from_the_new_rows: .fillna(prior) => .pipe(lambda codes: codes.fillna(codes.mean()))
        This leaks: an unseen value gets the mean code of the other new rows. Give it the prior.
""")


@MEAN_ENCODE.also_right
def by_blending(train: pd.Series, target: pd.Series, values: pd.Series, m: float) -> list[float]:
    prior, codes = np.mean(target), []
    for value in values:
        own = np.asarray(target)[np.asarray(train) == value]
        codes.append(np.average([own.mean(), prior], weights=[len(own), m]) if len(own) else prior)
    return codes


def fold_inputs(rng: Generator, size: int) -> Arguments:
    train, target = training_rows(rng, size + 1)
    numbers = draw.some(rng, range(3 if size == 4 else 9), 2 + size // 4)  # Size 4 has a fold 0.
    folds = rng.permutation(np.resize(numbers, len(train)))
    return train, target, pd.Series(folds, train.index, name="fold"), _STRENGTHS[size % 6]


CROSS_FIT = Exercise(cross_fit_mean_encode, fold_inputs, Column(), 2, builds_on=[MEAN_ENCODE])
CROSS_FIT.feedback("""
    hint: Loop over `folds.unique()`. The mask `folds == fold` picks the rows to encode, and its
        opposite the rows to learn from.
    hint: Call your `mean_encode` once a fold, and write its codes into the places of those rows.
    ignores_the_folds: train[~inside], target[~inside] => train, target
        This leaks: each row's own target is in its code. Learn from the other folds only.
    learns_inside: train[~inside], target[~inside] => train[inside], target[inside]
        This leaks: each fold is encoded from its own targets. Learn from the rows outside it.
""")


@CROSS_FIT.mistake(
    "This leaks: the prior is the mean of all the targets, the row's own among them. Take it from "
    "the other folds too."
)
def one_prior_for_all(train: pd.Series, target: pd.Series, folds: pd.Series, m: float) -> Any:
    owns = [target[(folds != f) & (train == level)] for level, f in zip(train, folds, strict=True)]
    return [target.mean() + (own - target.mean()).sum() / (len(own) + m or 1) for own in owns]


@CROSS_FIT.also_right
def row_by_row(train: pd.Series, target: pd.Series, folds: pd.Series, m: float) -> list[float]:
    codes = []
    for level, fold in zip(train, folds, strict=True):
        prior, own = target[folds != fold].mean(), target[(folds != fold) & (train == level)]
        codes.append(prior + (own - prior).sum() / (len(own) + m or 1))
    return codes


def planes(rng: Generator, size: int, unseen: bool = False, shared: bool = False) -> Arguments:
    stranger, *makers = draw.some(rng, _MAKERS, 3 + size // 6)
    numbers = {maker: range(1, 3 + size // 8 - place % 2) for place, maker in enumerate(makers)}
    pairs = [(by, f"{'X' if shared else by[0]}{'1' * n}") for by in makers for n in numbers[by]]
    pairs += [(makers[0] + "X", "1")] * (shared and size > 2)  # Glued together, it is the first.
    old = pairs + [pairs[i] for i in rng.integers(len(pairs), size=size)]
    new = pairs + draw.some(rng, pairs, size // 4) + [(makers[0], "Z9"), (stranger, "Z8")] * unseen
    new += [(makers[1], "X11"), (stranger, "X1")] * shared
    train, rest = (pd.DataFrame(rows, columns=["maker", "model"]) for rows in (old, new))
    target = (train := draw.shuffled(rng, train.assign(y=targets(rng, size, len(old))))).pop("y")
    target[(train["model"] == pairs[0][1]) & (size == 4)] = 0  # A sum of 0, yet a seen model.
    return train, target, draw.shuffled(rng, rest), _STRENGTHS[size % 6] or 0.5


NESTED_ENCODE = Exercise("nested_encode", planes, Column(), points=3, builds_on=[MEAN_ENCODE])
NESTED_ENCODE.edge_case("unseen models and makers", partial(planes, unseen=True), 0.5)
NESTED_ENCODE.edge_case("makers that share a model's name", partial(planes, shared=True), 0.5)
NESTED_ENCODE.feedback("""
    hint: Find each new row's maker code first. It is an ordinary `mean_encode`.
    hint: Then find the sum and the count of the training rows with the same maker and model. Where
        both are 0, the formula gives the maker's code by itself.
    skips_the_maker: (same_maker, same_maker & => (same_maker &
    and: == model)): => == model),):
        The models are smoothed towards the overall mean. Use their maker's code.
    plain_maker: code = target.mean() => code = target[same_maker | ~same_maker.any()].mean()
    and: (same_maker, same_maker & => (same_maker &
    and: == model)): => == model),):
        You used the maker's plain mean. Smooth that too, towards the prior.
    unseen_gets_the_prior: append(code) => append(code if rows.any() else target.mean())
        An unseen model got the overall mean, but its maker's code knows better.
    by_name_alone: same_maker & =>
        Two makers' models were pooled because of their name. Group by both columns.
""")


@NESTED_ENCODE.also_right
def by_groups(train: pd.DataFrame, target: pd.Series, new: pd.DataFrame, m: float) -> pd.Series:
    codes = np.asarray(mean_encode(train["maker"], target, new["maker"], m))
    old, pairs = (rows["maker"] + "/" + rows["model"] for rows in (train, new))
    total, n = (pairs.map(target.groupby(old).agg(how)).fillna(0) for how in ("sum", "size"))
    return (total + m * codes) / (n + m)
