"""The exercises of lecture 02. A solution is shown as it stands, so it needs nothing but `np`."""

import numpy as np

from autograder.checks import Exercise, Numbers

Arrays = tuple[np.ndarray, ...]


def _counts(rng: np.random.Generator, rows: int, columns: int) -> np.ndarray:
    """Small counts with many zeros, though no row is all zeros."""
    counts = rng.choice([0.0, 0.0, 0.0, 1.0, 2.0, 5.0], (rows, columns))
    counts[np.arange(rows), rng.integers(columns, size=rows)] += 1
    return counts


def _two_bags(rng: np.random.Generator, size: int) -> Arrays:
    return tuple(_counts(rng, 2, size + 3))


def _stored(u: np.ndarray, v: np.ndarray) -> Arrays:
    return np.flatnonzero(u), u[u > 0], np.flatnonzero(v), v[v > 0]


def _two_sparse_bags(rng: np.random.Generator, size: int) -> Arrays:
    return _stored(*_two_bags(rng, size))


def _nothing_shared(rng: np.random.Generator, size: int) -> Arrays:
    counts, is_first = rng.integers(1, 6, size + 2), rng.permutation(size + 2) % 2
    return _stored(1.0 * counts * is_first, 1.0 * counts * (1 - is_first))


def _table_and_limit(rng: np.random.Generator, size: int) -> tuple[np.ndarray, int]:
    counts = _counts(rng, size + 2, size + 2)
    return counts, max(1, int(np.median((counts > 0).sum(axis=0))))


def _judged_scores(rng: np.random.Generator, size: int) -> tuple[np.ndarray, np.ndarray, int]:
    n = size + 4
    scores = rng.choice(100, n, replace=False) / 100
    return scores, np.sort(rng.choice(n, n // 2, replace=False)), int(rng.integers(2, n - 1))


# Exercise 1


def presence_cosine(u: np.ndarray, v: np.ndarray) -> float:
    shared = np.sum((u > 0) & (v > 0))
    return shared / np.sqrt(np.sum(u > 0) * np.sum(v > 0))


PRESENCE_COSINE = Exercise(presence_cosine, _two_bags, Numbers())
PRESENCE_COSINE.feedback("""
    hint: `(u > 0).astype(float)` is the vector of zeros and ones.
    hint: For such vectors the inner product counts the shared terms, and a squared length counts
        one document's terms.
    keeps_the_counts: np.sum((u > 0) & (v > 0)) => u @ v
    and: np.sum(u > 0) * np.sum(v > 0) => (u @ u) * (v @ v)
        This is the cosine of the counts. First turn each count above 0 into 1.
    forgets_the_root: np.sqrt =>
        This divides by the squared lengths. Is a square root missing?
    multiplies_booleans: np.sum((u > 0) & (v > 0)) => (u > 0) @ (v > 0)
        On arrays of True and False, `@` gives True or False and not a count. Convert them with
        `.astype(float)`.
""")


@PRESENCE_COSINE.also_right
def with_capped_counts(u: np.ndarray, v: np.ndarray) -> float:
    u, v = np.minimum(u, 1), np.minimum(v, 1)
    return u @ v / np.linalg.norm(u) / np.linalg.norm(v)


# Exercise 2


def sparse_inner(
    columns_u: np.ndarray, values_u: np.ndarray, columns_v: np.ndarray, values_v: np.ndarray
) -> float:
    entry_of_v = dict(zip(columns_v, values_v, strict=True))
    total = 0.0
    for column, value in zip(columns_u, values_u, strict=True):
        total += value * entry_of_v.get(column, 0)
    return total


SPARSE_INNER = Exercise(sparse_inner, _two_sparse_bags, Numbers())
SPARSE_INNER.edge_case("no column is shared", _nothing_shared)
SPARSE_INNER.feedback("""
    hint: Only a column that is in both lists adds anything to the sum.
    hint: `dict(zip(columns_v, values_v))` lets you look up an entry of `v` by its column.
    pairs_by_position: columns_v, values_v, strict=True => columns_u, values_v
        This pairs the values by their place in the lists. Pair those that have the same column.
    counts_shared_columns: value * entry_of_v.get(column, 0) => column in entry_of_v
        This counts the shared columns. Add up the products of their values.
""")


@SPARSE_INNER.also_right
def with_masks(cu: np.ndarray, u: np.ndarray, cv: np.ndarray, v: np.ndarray) -> float:
    return u[np.isin(cu, cv)] @ v[np.isin(cv, cu)]


@SPARSE_INNER.mistake(
    "You miss shared columns. A column can be first in one list and third in the other."
)
def needs_the_same_place(cu: np.ndarray, u: np.ndarray, cv: np.ndarray, v: np.ndarray) -> float:
    return sum(a * b for i, a, j, b in zip(cu, u, cv, v, strict=False) if i == j)


# Exercise 3


def drop_common(counts: np.ndarray, limit: int) -> np.ndarray:
    df = (counts > 0).sum(axis=0)
    return counts * (df <= limit)


DROP_COMMON = Exercise(drop_common, _table_and_limit, Numbers())
DROP_COMMON.feedback("""
    hint: `counts > 0` marks where a document has a term. Add up each column of that.
    hint: Multiplying the table by a row of True and False sets the False columns to 0.
    uses_total_counts: (counts > 0) => counts
        This goes by a term's total count. Count the documents that have it.
    drops_at_the_limit: <= => <
        A term that is in exactly `limit` documents should stay.
    removes_the_columns: counts * (df <= limit) => counts[:, df <= limit]
        You removed the right columns. Keep them in the table, filled with zeros.
""")


@DROP_COMMON.also_right
def column_by_column(counts: np.ndarray, limit: int) -> np.ndarray:
    for column in counts.T:
        if np.count_nonzero(column) > limit:
            column[:] = 0
    return counts


# Exercise 4


def precision_at(scores: np.ndarray, relevant: np.ndarray, k: int) -> float:
    best = np.argsort(-scores)[:k]
    return np.isin(best, relevant).sum() / k


PRECISION_AT = Exercise(precision_at, _judged_scores, Numbers())
PRECISION_AT.feedback("""
    hint: `np.argsort(-scores)` lists the row numbers from the highest score to the lowest.
    hint: Keep the first `k`, count those that are in `relevant`, and divide by `k`.
    takes_the_lowest: -scores => scores
        These are the `k` lowest scores. `np.argsort` puts the smallest first.
    gives_the_recall: / k => / len(relevant)
        This divides by the number of relevant documents, which gives the recall. Divide by `k`.
""")


@PRECISION_AT.also_right
def by_a_threshold(scores: np.ndarray, relevant: np.ndarray, k: int) -> float:
    return sum(scores[row] >= sorted(scores)[-k] for row in relevant) / k


EXERCISES = [PRESENCE_COSINE, SPARSE_INNER, DROP_COMMON, PRECISION_AT]
