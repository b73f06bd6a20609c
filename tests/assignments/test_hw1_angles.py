"""hw1_angles: answers that are nearly right, and the examples in its statement."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from autograder.checks.cases import draw_check
from autograder.homework.declarations import load_exercises
from course_lib import datasets
from tests.lessons.running import read
from tests.support.courses import ROOT

FOLDER = ROOT / "assignments" / "hw1_angles"
EXERCISES = {e.name: e for e in load_exercises(FOLDER)}
STATEMENT = "\n".join(cell.source for cell in read(FOLDER / "hw1_angles.ipynb").cells)

RANKING = """
    def rank_speeches(query, counts, terms):
        def damp(c):
            return np.array([{damping} if x else 0 for x in c])
        w = idf(counts)
        q, X = damp(bag_of_words(query, terms)) * w, np.array([damp(row) * w for row in counts])
        scores = {scores}
        return [i for i in {order} if scores[i] > 0]
"""


def ranking(
    damping="1 + np.log(x)",
    scores="np.array([cosine_similarity(q, x) for x in X])",
    order="np.argsort(-scores)",
):
    return RANKING.format(damping=damping, scores=scores, order=order)


def answer(name, parameters, *lines):
    return {name: "\n    ".join([f"def {name}({parameters}):", *lines])}


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.fixture
def scores_for(graders):
    """The scores of the exercises that lose marks, with these answers among the right ones."""
    grader = graders("hw1_angles")
    return lambda answers: {name: v.score for name, v in grader.failures(**answers).items()}


@pytest.mark.parametrize(
    ("answers", "score"),
    [
        (answer("angle", "u, v", "return np.arccos(u @ v / (norm(u) * norm(v)))"), 1.5),
        (answer("angle", "u, v", "return np.arccos(min(1, u @ v / norm(u) / norm(v)))"), 1.5),
        slow(answer("angle", "u, v", "return np.arccos((u / norm(u)) @ (v / norm(v)))"), 1.5),
        slow(answer("angle", "u, v", "return np.arccos(u @ v / np.sqrt(u @ u * (v @ v)))"), 1.5),
        slow(answer("angle", "u, v", "return np.arccos(round(u @ v / norm(u) / norm(v), 4))"), 0),
        slow(answer("angle", "u, v", "return np.arccos(u @ v / (norm(u) * norm(v) + 1e-9))"), 1.5),
        slow(answer("angle", "u, v", "return abs(np.arctan2(*u[:2]) - np.arctan2(*v[:2]))"), 0),
        slow(answer("norm", "v", "return round(np.sqrt(v @ v), 3)"), 0),
        slow(answer("distance", "u, v", "return norm(abs(u) - abs(v))"), 0),
        slow(answer("cosine_similarity", "u, v", "return abs(u @ v) / norm(u) / norm(v)"), 0),
        slow(answer("idf", "c", "return np.log2((1 + len(c)) / (1 + (c > 0).sum(0))) + 1"), 0),
        slow(answer("idf", "c", "return np.log((1 + len(c)) / (1 + (c > 1).sum(0))) + 1"), 0),
        slow(
            answer(
                "bag_of_words",
                "document, terms",
                r"return [re.findall(r'\w\w+', document.lower()).count(t) for t in terms]",
            ),
            1.5,
        ),
        slow(
            answer(
                "turning_angles",
                "path",
                "s = np.diff(path[np.sort(np.unique(path, axis=0, return_index=True)[1])], axis=0)",
                "return [angle(a, b) for a, b in zip(s, s[1:])]",
            ),
            0,
        ),
        slow(
            answer(
                "turning_angles",
                "path",
                "s = [step for step in np.diff(path, axis=0) if step.all()]",
                "return [angle(a, b) for a, b in zip(s, s[1:])]",
            ),
            0,
        ),
        slow(
            answer(
                "turning_angles",
                "path",
                "s = [step for step in np.diff(path, axis=0) if step.sum() != 0]",
                "return [angle(a, b) for a, b in zip(s, s[1:])]",
            ),
            0,
        ),
        ({"rank_speeches": ranking(scores="X @ q")}, 0),
        slow({"rank_speeches": ranking(scores="X @ q / X.sum(axis=1)")}, 0),
        slow({"rank_speeches": ranking(damping="1 + np.log10(x)")}, 0),
        slow({"rank_speeches": ranking(damping="1 + np.log2(x)")}, 0),
        slow({"rank_speeches": ranking(damping="np.sqrt(x)")}, 0),
        slow({"rank_speeches": ranking(order="np.argsort(-scores)[:10]")}, 0),
        slow({"rank_speeches": ranking(order="np.argsort(np.argsort(-scores))")}, 0),
        slow(
            answer(
                "passage_scores",
                "q, t, w, s",
                "parts = [set(t[i : i + w]) for i in range(0, len(t) - w + 1, s)]",
                "return [len(p & set(q)) / np.sqrt(len(p) * len(set(q))) for p in parts]",
            ),
            0,
        ),
        slow(
            answer(
                "refine_query",
                "q, X, good, bad",
                "def pull(rows): return X[rows].sum(0) / norm(X[rows].sum(0)) if rows else 0",
                "moved = (q / norm(q) + pull(good) - pull(bad) / 2).clip(0)",
                "return moved / norm(moved)",
            ),
            0,
        ),
    ],
)
def test_a_nearly_right_answer_loses_marks(scores_for, answers, score):
    assert scores_for(answers) == dict.fromkeys(answers, score)


def test_answers_that_return_lists_and_build_on_each_other_pass(scores_for):
    answers = {"rank_speeches": ranking()}
    answers |= answer("cosine_similarity", "a, b", "return float(np.cos(angle(a, b)).round(12))")
    answers |= answer(
        "passage_scores",
        "q, t, w, s",
        "terms = list(set(q + t))",
        "def bag(words): return np.array(bag_of_words(' '.join(words), terms))",
        "parts = [t[i : i + w] for i in range(0, len(t), s)]",
        "return [cosine_similarity(bag(q), bag(p)) for p in parts if len(p) == w]",
    )
    assert scores_for(answers) == {}

    broken = answer("bag_of_words", "d, terms", "return [0]") | answer("norm", "v", "return 1")
    assert scores_for(answers | broken) == {"norm": 0, "bag_of_words": 0}


@pytest.mark.slow
@pytest.mark.parametrize("module", ["geometry", "text"])
def test_the_library_is_no_answer(scores_for, module):
    name = {"geometry": "norm", "text": "idf"}[module]
    lines = [f"from course_lib import {module}", f"return {module}.{name}(x)"]
    assert scores_for(answer(name, "x", *lines)) == {name: 0}


def table(*rows):
    return np.array(rows, dtype=float)


@pytest.mark.parametrize(
    ("name", "arguments", "stated"),
    [
        (
            "rank_speeches",
            (
                "gold war",
                table([9, 0, 0], [0, 0, 4], [20, 1, 0], [1, 1, 1]),
                ["gold", "war", "tax"],
            ),
            "[2, 3, 0]",
        ),
        ("bag_of_words", ("War, post-war and toward peace", ["war", "tax", "peace"]), "[2, 0, 1]"),
        ("idf", (table([1, 4], [0, 2]),), "[1.405, 1]"),
        (
            "passage_scores",
            (["gold", "tax"], ["we", "tax", "gold", "gold", "we", "we", "go", "on"], 3, 2),
            "[0.816, 0.632, 0]",
        ),
        (
            "refine_query",
            (table(2, 0, 0), table([0, 5, 0], [3, 0, 4]), [0], [1]),
            "[0.573, 0.819, 0]",
        ),
    ],
)
def test_the_statements_examples_hold(name, arguments, stated):
    result = EXERCISES[name].reference(*arguments)
    assert f"[{', '.join(f'{round(x, 3):g}' for x in result)}]" == stated
    assert f"`{stated}`" in STATEMENT


def test_the_statements_path_turns_once():
    path = table([0, 0], [2, 0], [2, 0], [2, 3], [2, 4])
    assert EXERCISES["turning_angles"].reference(path) == pytest.approx([np.pi / 2, 0])


def test_rank_speeches_is_scikit_learns_sublinear_tfidf():
    documents, query = datasets.speeches()["text"][20:50], "gold gold and silver coinage"
    theirs = TfidfVectorizer(token_pattern="[a-z]{2,}", sublinear_tf=True)
    scores = cosine_similarity(theirs.fit_transform(documents), theirs.transform([query])).ravel()
    terms = theirs.get_feature_names_out().tolist()
    counts = CountVectorizer(token_pattern="[a-z]{2,}").fit_transform(documents).toarray()
    ranked = EXERCISES["rank_speeches"].reference(query, counts, terms)
    assert list(ranked) == np.argsort(-scores).tolist()


def test_passage_scores_are_scikit_learns_cosines():
    for case in draw_check(EXERCISES["passage_scores"]).groups[0].cases:
        query, tokens, width, stride = case.arguments
        windows = np.lib.stride_tricks.sliding_window_view(tokens, width)[::stride]
        bags = CountVectorizer().fit_transform(map(" ".join, [query, *windows]))
        assert case.expected == pytest.approx(cosine_similarity(bags)[0, 1:])


@pytest.mark.slow
def test_every_secret_catches_an_unclipped_cosine_in_both_directions():
    norm = np.linalg.norm
    formulas = [
        lambda u, v: u @ v / (norm(u) * norm(v)),
        lambda u, v: u @ v / norm(u) / norm(v),
        lambda u, v: (u / norm(u)) @ (v / norm(v)),
        lambda u, v: u @ v / np.sqrt((u @ u) * (v @ v)),
        lambda u, v: sum(u * v) / np.sqrt(sum(u * u) * sum(v * v)),
    ]
    for seed in ["visible", *map(str, range(30))]:
        _, parallel = draw_check(EXERCISES["angle"], seed, with_mistakes=False).groups
        for formula in formulas:
            cosines = [formula(*case.arguments) for case in parallel.cases]
            assert min(cosines) < -1 and max(cosines) > 1


def drawn(name, seed):
    """The arguments of every case, the ordinary ones first."""
    groups = draw_check(EXERCISES[name], seed, with_mistakes=False).groups
    return [case.arguments for group in groups for case in group.cases]


@pytest.mark.parametrize("seed", ["visible", "one", "two"])
def test_every_secret_draws_the_telling_inputs(seed):
    assert any(1e-4 < EXERCISES["angle"].reference(*pair) < 2e-3 for pair in drawn("angle", seed))
    assert any("_" in text and not text.isascii() for text, _ in drawn("bag_of_words", seed))
    assert any(not counts.any(axis=1).all() for (counts,) in drawn("idf", seed))
    assert [] in [EXERCISES["rank_speeches"].reference(*a) for a in drawn("rank_speeches", seed)]
    scans = drawn("passage_scores", seed)
    assert any(len(tokens) == width for _, tokens, width, _ in scans)
    assert any(stride > width for _, tokens, width, stride in scans if len(tokens) > width)
    *_, liked, disliked = zip(*drawn("refine_query", seed), strict=True)
    assert [0] in liked and [0] in disliked
