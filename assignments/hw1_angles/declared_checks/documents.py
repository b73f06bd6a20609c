"""Speeches as vectors of counts."""

from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks import Exercise, Numbers, Rows, draw
from course_lib.arrays import FloatArray
from course_lib.text import bag_of_words, idf

from .vectors import COSINE, NORM, TO_A_MILLIONTH

Arguments = tuple[Any, ...]
# Several hold another, so that counting substrings goes wrong.
WORDS = "war tax gold peace law toward taxes we oil soil union of bank lawful trade navy"


def some_words(rng: Generator, count: int, among: int, *, repeats: bool = True) -> list[str]:
    return rng.choice(WORDS.split()[:among], count, replace=repeats).tolist()


@draw.retrying
def count_table(rng: Generator, rows: int, columns: int) -> FloatArray:
    """Terms range from rare to common, and every row and every column has a count."""
    present = rng.random((rows, columns)) < rng.uniform(0.2, 0.9, columns)
    table = present * rng.choice([1.0, 1.0, 2.0, 3.0, 6.0, 20.0], (rows, columns))
    draw.assume(table.any(axis=0).all() and table.any(axis=1).all())
    return table


def prose(rng: Generator, size: int) -> Arguments:
    """Words in any case, with punctuation after some. Not every word is a term."""
    words = some_words(rng, 2 + 2 * size, among=4 + size)
    cases = rng.choice(3, len(words), p=[0.6, 0.3, 0.1])
    written = [(w, w.title(), w.upper())[case] for w, case in zip(words, cases, strict=True)]
    gaps = rng.choice([" ", " ", " ", ", ", ". ", "! ", "; ", "\n"], len(words))
    document = "".join(word + gap for word, gap in zip(written, gaps, strict=True))
    return document.strip(), some_words(rng, 2 + size // 2, among=4 + size, repeats=False)


BAG_OF_WORDS = Exercise(bag_of_words, prose, Numbers(), points=2)
BAG_OF_WORDS.feedback("""
    hint: `re.findall("[a-z]{2,}", document.lower())` lists the tokens.
    hint: A `Counter` of the tokens gives 0 for anything that it has not seen.
    counts_substrings: bag[term] => document.lower().count(term)
        This also counts a term inside a longer word. Cut out the tokens first.
    splits_at_spaces: re.findall("[a-z]{2,}", document.lower()) => document.lower().split()
        You miss words that have punctuation attached. `split` leaves it on.
    keeps_capitals: document.lower() => document
        You miss words with capitals. Put the text in lower case first.
    sorts_the_terms: in terms => in sorted(terms)
        The counts are in alphabetical order. Keep the order of `terms`.
    deletes_punctuation: document.lower() => re.sub("[^a-z \\n]", "", document.lower())
        Deleting punctuation glues words together. Anything that is not a letter ends a token.
    digits_join: "[a-z]{2,}" => "[a-z0-9]+"
        You miss a word that touches a digit. A digit ends a token, though `\\w` and `\\b` say not.
    apostrophes_join: "[a-z]{2,}" => "[a-z']+"
        You miss a word that touches an apostrophe. Here an apostrophe ends a token.
""")


@BAG_OF_WORDS.edge_case("a document with none of the terms")
def no_terms(rng: Generator, size: int) -> Arguments:
    document = {1: "", 2: "1862!"}.get(size, "Liberty and justice")
    return document, some_words(rng, size + 1, among=8, repeats=False)


@BAG_OF_WORDS.edge_case("hyphens, apostrophes, digits and other characters", points=0.5)
def joined_words(rng: Generator, size: int) -> Arguments:
    a, b, c = terms = some_words(rng, 3, among=8, repeats=False)
    pieces = [f"{a}-{b}", f"{c}'s", f"{b}{rng.integers(1790, 2027)}", f"{a}--{c}"]
    pieces += [f"{b}_{c}", f"{a}é"]  # `\w` takes both for letters, and `isalpha` the second.
    return " ".join(pieces[: size + 1]), terms


@BAG_OF_WORDS.also_right
def with_no_regular_expression(speech: str, words: list[str]) -> Any:
    tokens = "".join(c if "a" <= c <= "z" else " " for c in speech.lower()).split()
    return tuple(sum(token == word for token in tokens) for word in words)


IDF = Exercise(idf, lambda rng, size: count_table(rng, 2 + size, 2 + size // 2), Numbers(), 2)
IDF.feedback("""
    hint: `counts > 0` marks where a document has a term. Adding up its columns gives df.
    hint: `np.log` is the natural logarithm, and works on a whole array.
    total_counts: counts > 0 => counts
        This uses each term's total count. df counts the documents that have it.
    textbook_idf: np.log((1 + len(counts)) / (1 + df)) + 1 => np.log(len(counts) / df)
        This is ln(n / df), another book's idf. Ours adds 1 in three places.
    no_final_one: df)) + 1 => df))
        Every weight is 1 too small. Add 1 after taking the logarithm.
    counts_the_columns: len(counts) => counts.shape[1]
        This takes the number of terms for n. The documents are the rows.
""")


@IDF.edge_case("a term that is in no document, or a document with no term")
def with_unused_term(rng: Generator, size: int) -> FloatArray:
    (counts,) = IDF.inputs(rng, size)
    counts[1] *= size != 2  # An empty document still counts in n.
    return np.insert(counts, rng.integers(counts.shape[1] + 1), 0, axis=1)


@IDF.also_right
def idf_by_loops(rows: FloatArray) -> Any:
    holders = [len([count for count in column if count]) for column in zip(*rows, strict=True)]
    return [1 + np.log1p(len(rows)) - np.log1p(df) for df in holders]


def damped(counts: FloatArray) -> FloatArray:
    return np.where(counts > 0, 1 + np.log(np.maximum(counts, 1)), 0)


def search(rng: Generator, size: int, all_match: bool = True) -> Arguments:
    """The query may repeat a term, and from size 3 it has a word that is no term."""
    terms = some_words(rng, 3 + size // 2, among=12, repeats=False)
    words = [*rng.choice(terms, 2 + size // 8, replace=False).tolist(), "liberty"]
    words = [words[0]] * int(rng.integers(1, 4)) + words[: None if size > 2 else -1]
    query, counts = " ".join(rng.permutation(words)), count_table(rng, 3 + size, len(terms))
    bag = bag_of_words(query, terms)
    for row in np.flatnonzero(counts @ bag == 0) if all_match else ():
        counts[row, rng.choice(np.flatnonzero(bag))] = 1
    q, X, w = damped(bag), damped(counts), idf(counts)
    unsmoothed = np.log(len(counts) / (counts > 0).sum(axis=0)) + 1
    # A ranking hides small errors in the scores, so each size is drawn to show up one of these.
    faults = [(bag * w, counts * w), (q, X), (q, X * w), (bag * w, X * w), ((bag > 0) * w, X * w)]
    faults += [(np.log1p(bag) * w, np.log1p(counts) * w), (damped(bag * w), damped(counts * w))]
    faults += [(q * unsmoothed, X * unsmoothed), (np.floor(q) * w, X * w)]
    right, wrong = cosines(q * w, X * w), cosines(*faults[(size - 1) % len(faults)])
    shows_it = draw.apart(wrong) and (right.argsort() != wrong.argsort()).any()
    draw.assume(draw.apart(right[right > 0]) and (shows_it if all_match else not right.all()))
    if size == 2 and not all_match:  # No speech matches, so the result is empty.
        return "liberty", np.insert(counts, 0, 0, axis=1), ["liberty", *terms]
    return query, counts, terms


def cosines(q: FloatArray, X: FloatArray) -> FloatArray:
    return X @ q / np.linalg.norm(X, axis=1) / np.linalg.norm(q)


RANK = Exercise("rank_speeches", search, Rows(), points=4, builds_on=[BAG_OF_WORDS, IDF, COSINE])
RANK.edge_case("speeches that share no term with the query", partial(search, all_match=False), 1)
RANK.feedback("""
    hint: Write a helper that damps one vector of counts and multiplies it by the idf. Use it for
        the query and for each speech.
    hint: ln 0 does not exist, so take the logarithm only of the counts above 0.
    hint: `np.argsort(-scores)` puts the highest score first. Then drop the rows that score 0.
    does_not_damp: 1 + np.log(count) => count
        This ranks by plain tf-idf. Damp the counts first.
    no_idf: np.asarray(idf(counts)) => np.ones(len(terms))
        This ranking gives every term the same weight. Multiply by the idf.
    unweighted_query: terms)) => terms)) / weights
        The query needs the speeches' idf too.
    undamped_query: weigh(bag_of_words(query, terms)) => weights * bag_of_words(query, terms)
        The query's counts need damping too.
    truncated_query: terms)) => terms)) // weights * weights
        The query's damped counts lost their decimals. Did you store them in an array of integers?
    one_inside_the_log: 1 + np.log(count) => np.log(1 + count)
        This damps with ln(1 + c). Ours is 1 + ln c, for counts above 0.
    worst_first: reverse=True => reverse=False
        The worst match is first. `np.argsort` starts with the smallest.
    lists_every_speech: if row @ q > 0 =>
        Leave out the speeches that share no term with the query.
    damps_last: 1 + np.log(count) => (1 + np.log(count * w)) / w
    and: count in bag => count, w in zip(bag, weights)
        This damps the weighted entries. It is the counts that are damped, before any weighting.
    inner_product: cosine_similarity(q, weigh(row)) => q @ weigh(row)
        This ranks by the inner product, which favours long speeches. A cosine ignores length.
""")


@RANK.also_right
def by_smallest_angle(words: str, table: FloatArray, vocabulary: list[str]) -> Any:
    def weigh(row: Any) -> FloatArray:
        entries = np.array([1 + np.log(c) if c else 0 for c in row]) * idf(table)
        return entries / np.sqrt(entries @ entries)

    q = weigh([words.split().count(term) for term in vocabulary])
    matching = [i for i, row in enumerate(table) if (row * q).any()]
    return sorted(matching, key=lambda i: np.linalg.norm(weigh(table[i]) - q))


@draw.retrying
def scan(rng: Generator, size: int) -> Arguments:
    """The last passage ends with the speech for odd sizes, and leaves tokens over for even."""
    width, among = 3 + size // 2, 4 + size // 2
    stride = {5: 1, 9: width + 2}.get(size, int(rng.integers(2, width + 1)))
    strides = 0 if size == 3 else 1 + size // 3  # With none, the speech is exactly one passage.
    left_over = 0 if size % 2 else int(rng.integers(1, stride))
    query = some_words(rng, 2 + size // 4, among)
    tokens = some_words(rng, width + stride * strides + left_over, among)
    draw.assume(set(query) <= set(tokens) and len(set(query)) > 1)
    return query + query[: size % 3], tokens, width, stride


PASSAGES = Exercise("passage_scores", scan, TO_A_MILLIONTH, 4, builds_on=[BAG_OF_WORDS, COSINE])
PASSAGES.feedback("""
    hint: A passage is `tokens[start : start + width]`. What is the last `start` that fits?
    hint: For one passage, `sorted(set(query + passage))` will do as the terms. Count each of them
        in both lists, and call `cosine_similarity`.
    only_the_querys_terms: query + passage => query
    and: cosine_similarity(u, v) => cosine_similarity(u, v) if v.any() else 0
        You count only the query's words. The passage's other words add to its length too.
    misses_the_last: width + 1 => width
        You miss a passage that ends at the very last token. `range` stops before its end.
    keeps_short_passages: len(tokens) - width + 1 => len(tokens)
        Your last passages are too short. Each must have `width` tokens.
    only_the_speechs_terms: query + passage => tokens
        You drop the query's words that the speech lacks. Here they add to the query's length.
    query_as_a_set: query.count(term) => term in query
        A word that the query repeats counts only once here. The query is a bag of counts too.
    overlap_of_sets: query.count(term) => term in query
    and: passage.count(term) => term in passage
        This asks only whether a word occurs. The vectors hold how often it does.
""")


@PASSAGES.edge_case("a query word that is nowhere in the speech", points=0.5)
def with_absent_word(rng: Generator, size: int) -> Arguments:
    query, tokens, width, stride = scan(rng, size)
    return [*query, "liberty"], tokens, width, stride


@PASSAGES.edge_case("a speech shorter than one passage", points=0.5)
def too_short(rng: Generator, size: int) -> Arguments:
    query, tokens, _, stride = scan(rng, size)
    return query, [] if size == 3 else tokens, len(tokens) + size, stride


@PASSAGES.also_right
def by_counting_equal_pairs(asked: list[str], speech: list[str], size: int, step: int) -> Any:
    def inner(first: list[str], second: list[str]) -> int:
        return sum(a == b for a in first for b in second)

    scores = []
    while len(speech) >= size:
        part, speech = speech[:size], speech[step:]
        scores.append(inner(asked, part) / (inner(asked, asked) * inner(part, part)) ** 0.5)
    return np.array(scores)


@draw.retrying
def judged(rng: Generator, size: int) -> Arguments:
    """Some entry turns negative. One always stays positive, as ‖q̂ + liked‖ ≥ 1 > ‖disliked / 2‖."""
    likes, dislikes = 1 + size // 3, 1 + size // 4
    table = count_table(rng, likes + dislikes + 1 + size // 2, 3 + size // 2)
    q, X, rows = table[0], table[1:], rng.permutation(len(table) - 1).tolist()
    liked, disliked = rows[:likes], rows[likes : likes + dislikes]
    draw.assume({1: liked, 2: disliked}.get(size, [0]) == [0])  # `any` takes [0] for no rows.
    is_kept = REFINE_QUERY.reference(q, X, liked, disliked) > 0
    draw.assume(X[disliked][:, ~is_kept].any() and is_kept.sum() > 1 and q.sum() > 1)
    return q, X, liked, disliked


REFINE_QUERY = Exercise("refine_query", judged, Numbers(), points=4, builds_on=[NORM])
REFINE_QUERY.feedback("""
    hint: Scale `q` and each row of `X` to length 1 before anything else.
    hint: `X[liked]` picks rows. The mean of no rows is NaN, so test for an empty list first.
    hint: `np.maximum(v, 0)` replaces negative entries by 0. The last scaling comes after that.
    raw_rows: X[i] / norm(X[i]) => X[i]
        A long speech pulls too hard. Scale each row to length 1 before averaging.
    raw_query: q / norm(q) => q
        The query pulls too hard. Scale it to length 1 first.
    sums_the_rows: np.mean => np.sum
        This adds up the rows. Take their mean.
    keeps_negatives: np.maximum(moved, 0) => moved
        Your result has negative entries. Replace them by 0.
    scales_too_early: np.maximum(moved, 0) => moved
    and: moved / norm(moved) => np.maximum(moved / norm(moved), 0)
        Your result is shorter than 1. Scale it after replacing the negatives.
    averages_nothing: if rows: => if True:
        The mean of no rows is NaN. An empty list should add nothing.
    scales_the_mean: np.mean([X[i] / norm(X[i]) for i in rows], axis=0)
        => X[rows].sum(axis=0) / norm(X[rows].sum(axis=0))
        You scale the rows' mean, in which a long speech outweighs the rest. Scale each row.
""")


@REFINE_QUERY.edge_case("an empty list of rows", points=1)
def with_an_empty_list(rng: Generator, size: int) -> Arguments:
    q, X, liked, disliked = judged(rng, size)
    draw.assume(size != 2 or q.all())  # So the disliked row turns the query by itself.
    return q, X, liked if size in (1, 6) else [], disliked if size == 2 else []


@REFINE_QUERY.also_right
def row_by_row(query: FloatArray, table: FloatArray, good: list[int], bad: list[int]) -> Any:
    query /= np.sqrt(query @ query)
    for rows, pull in [(good, 1), (bad, -0.5)]:
        for row in rows:
            query += pull / len(rows) * table[row] / np.sqrt(table[row] @ table[row])
    kept = [max(entry, 0) for entry in query]
    return [entry / sum(each**2 for each in kept) ** 0.5 for entry in kept]
