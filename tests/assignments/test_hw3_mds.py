"""hw3_mds: unlike right answers, nearly right ones, and the examples in its statement."""

from functools import cache
from textwrap import dedent, indent

import numpy as np
import pytest
from scipy.cluster.hierarchy import cut_tree, fcluster, linkage
from scipy.spatial.distance import pdist
from sklearn.metrics import silhouette_samples

from autograder.checks.calling import call_answer
from autograder.checks.cases import draw_check
from autograder.checks.compare import difference
from autograder.checks.judge import judge
from autograder.homework.declarations import load_exercises
from course_lib.geometry import pairwise_distances
from course_lib.mds import classical_mds
from tests.support.courses import ROOT

NAME = "hw3_mds"
EXERCISES = {exercise.name: exercise for exercise in load_exercises(ROOT / "assignments" / NAME)}

# Each is written from the statement alone. The gaps in braces are where students differ.
DRAFTS = {
    "stress": (
        "return {total}",
        {"total": "np.sum(np.tril(D - pairwise_distances(X)) ** 2)"},
    ),
    "smacof_step": (
        """
        new = np.zeros_like(X)
        for i in range(len(X)):
            for j in range(len(X)):
                length = np.linalg.norm({difference})
                if {usable}:
                    new[i] += D[i, j] * ({difference}) / length
        return {result}
        """,
        {"difference": "X[i] - X[j]", "usable": "length > 0", "result": "new / len(X)"},
    ),
    "classical_mds": (
        """
        J = np.eye(len(D)) - 1 / len(D)
        w, V = {solver}({gram})
        keep = {keep}
        return {vectors} * np.sqrt({clipped})
        """,
        {
            "solver": "np.linalg.eigh",
            "gram": "-0.5 * J @ D**2 @ J",
            "keep": "np.argsort(w)[-dims:]",
            "vectors": "V[:, keep]",
            "clipped": "np.clip(w[keep], 0, None)",
        },
    ),
    "road_map": (
        """
        D = np.full((n, n), {far})
        np.fill_diagonal(D, 0)
        for i, j, length in roads:
            D[i, j] = D[j, i] = length
        for _ in range({sweeps}):
            D = (D[:, :, None] + D).min(axis=1)
        return classical_mds({table})
        """,
        {"far": "np.inf", "sweeps": "n", "table": "D"},
    ),
    "orient": (
        """
        z = (X - {shift}) @ [1, 1j]
        z = z / {turn}
        z = z.conj() if {flip} else z
        return np.column_stack([z.real, z.imag])
        """,
        {"shift": "X[origin]", "turn": "(z[east] / abs(z[east]))", "flip": "z[north].imag < 0"},
    ),
    "dissolve_weakest": (
        """
        D, members = {distances}, labels == np.arange(labels.max() + 1)[:, None]
        sums, sizes = members @ D, members.sum(axis=1)
        a = sums.T[members.T] / (sizes[labels] - 1)
        means = np.where(members, np.inf, sums / sizes[:, None])
        b = means.min(axis=0)
        s = {alone}({silhouette})
        weakest = np.argmin([{score} for own in members])
        return np.where(members[weakest], means.argmin(axis=0), labels)
        """,
        {
            "distances": "pairwise_distances(X)",
            "alone": "np.nan_to_num",
            "silhouette": "(b - a) / np.maximum(a, b)",
            "score": "s[own].mean()",
        },
    ),
    "consensus": (
        """
        reach = sum((run[:, None] == run) / len(runs) for run in runs) {majority}
        for _ in range({rounds}):
            reach = reach @ reach
        return reach.argmax(axis=0)
        """,
        {"majority": "> 0.5", "rounds": "runs.shape[1]"},
    ),
    "sturdy_cut": (
        """
        n = len(tree) + 1
        members = [[i] for i in range(n)]
        for a, b, _, _ in tree.astype(int):
            members.append(members[a] + members[b])
        labels = np.zeros(n, dtype=int)
        for t in reversed(range(n - 1)):
            if {enough}:
                break
            for child in tree[t, :2].astype(int):
                labels[members[child]] = child
        return labels
        """,
        {"enough": "(np.bincount(labels) >= least).sum() >= k"},
    ),
    "splinter": (
        """
        D = {distances}
        gone = [{founder}]
        while len(rest := [i for i in range(len(X)) if i not in gone]) > {fewest}:
            gain = [D[i, rest].sum() / (len(rest) - 1) - {b} for i in rest]
            if max(gain) <= 0:
                break
            gone.append(rest[np.argmax(gain)])
        return [int(i in gone) for i in range(len(X))]
        """,
        {
            "distances": "pairwise_distances(X)",
            "founder": "D.mean(axis=0).argmax()",
            "fewest": "1",
            "b": "D[i, gone].mean()",
        },
    ),
}
SQUARED = "pairwise_distances(X) ** 2"
VARIANTS = [
    *((name, {}, exercise.points) for name, exercise in EXERCISES.items()),
    ("stress", {"total": "np.abs(np.tril(D - pairwise_distances(X))).sum()"}, 0),
    ("stress", {"total": "np.sum(np.tril(D - pairwise_distances(X[:, :2])) ** 2)"}, 0),
    ("smacof_step", {"difference": "X[j] - X[i]"}, 3),
    ("smacof_step", {"usable": "length > 1e-5"}, 3),
    ("smacof_step", {"usable": "i != j"}, 2.5),
    ("smacof_step", {"usable": "i < j"}, 0),
    ("smacof_step", {"result": "X"}, 0),
    ("smacof_step", {"result": "(new / len(X)).round(2)"}, 0),
    ("classical_mds", {"solver": "__import__('scipy.linalg').linalg.eigh"}, 3),
    ("classical_mds", {"clipped": "w[keep]"}, 2.5),
    ("classical_mds", {"gram": "0.5 * J @ D**2 @ J"}, 0),
    ("classical_mds", {"gram": "-0.5 * J @ D @ D @ J"}, 0),
    ("classical_mds", {"gram": "-0.5 * D**2"}, 0),
    ("classical_mds", {"keep": "np.argsort(w)[-2:]"}, 0),
    ("classical_mds", {"vectors": "V[keep].T"}, 0),
    ("classical_mds", {"vectors": "V[:, keep[::-1]]"}, 0),
    ("road_map", {"far": "1e12"}, 4),
    ("road_map", {"far": "999.0"}, 0),
    ("road_map", {"sweeps": "3"}, 0),
    ("road_map", {"table": "D**2"}, 0),
    ("orient", {"shift": "X.mean(axis=0)"}, 0),
    ("orient", {"turn": "z[east]"}, 0),
    ("orient", {"flip": "X[north, 1] < X[origin, 1]"}, 0),
    ("dissolve_weakest", {"alone": ""}, 2.5),
    ("dissolve_weakest", {"distances": SQUARED}, 0),
    ("dissolve_weakest", {"silhouette": "b - a"}, 0),
    ("dissolve_weakest", {"silhouette": "(b - a) / b"}, 0),
    ("dissolve_weakest", {"silhouette": "(b - a) / a"}, 0),
    ("dissolve_weakest", {"score": "s[own].sum()"}, 0),
    ("dissolve_weakest", {"score": "np.median(s[own])"}, 0),
    ("dissolve_weakest", {"score": "own.sum()"}, 0),
    ("consensus", {"majority": ">= 0.5"}, 2.5),
    ("consensus", {"majority": "> 0"}, 0),
    ("consensus", {"majority": "> 1.5 / len(runs)"}, 0),
    ("consensus", {"rounds": "3"}, 0),
    ("sturdy_cut", {"enough": "t < n - 2 and (np.bincount(labels) >= least).sum() >= k"}, 2.75),
    ("sturdy_cut", {"enough": "(np.bincount(labels) >= least).sum() > k"}, 0),
    ("sturdy_cut", {"enough": "(np.bincount(labels) >= 2).sum() >= k"}, 0),
    ("splinter", {"fewest": "0"}, 2.5),
    ("splinter", {"distances": SQUARED}, 0),
    ("splinter", {"founder": "D.max(axis=0).argmax()"}, 0),
    ("splinter", {"founder": "np.linalg.norm(X - X.mean(axis=0), axis=1).argmax()"}, 0),
    ("splinter", {"b": "D[i, gone].min()"}, 0),
    ("splinter", {"b": "D[i, gone[0]]"}, 0),
]


@cache
def checks_of(name, seed="visible"):
    return draw_check(EXERCISES[name], seed, with_mistakes=False)


def source_of(name, changes):
    draft, usual = DRAFTS[name]
    body = indent(dedent(draft).format(**usual | changes), "    ")
    return f"def {name}({', '.join(checks_of(name).parameters)}):\n{body}"


def score_of(name, changes, seed="visible"):
    namespace = {"np": np, "pairwise_distances": pairwise_distances, "classical_mds": classical_mds}
    exec(source_of(name, changes), namespace)
    return judge(checks_of(name, seed), lambda call: call_answer(namespace, call, None), ()).score


@pytest.mark.parametrize(("name", "changes", "score"), VARIANTS, ids=str)
def test_the_students_own_check_already_gives_the_right_score(name, changes, score):
    assert score_of(name, changes) == score


@pytest.mark.slow
@pytest.mark.parametrize(("name", "changes", "score"), [v for v in VARIANTS if v[2]], ids=str)
def test_no_secret_takes_marks_that_the_visible_check_gave(name, changes, score):
    assert min(score_of(name, changes, f"secret {secret}") for secret in range(40)) == score


@pytest.mark.slow
@pytest.mark.parametrize("wrong", ["raise NotImplementedError()", "return D[:, :dims]"])
def test_a_broken_classical_mds_costs_only_itself(graders, wrong):
    answers = {name: source_of(name, {}) for name in DRAFTS}
    answers["classical_mds"] = f"def classical_mds(D, dims=2):\n    {wrong}"
    assert list(graders(NAME).failures(**answers)) == ["classical_mds"]


@pytest.mark.slow
def test_an_answer_with_eig_is_not_charged_for_the_roads_repeated_eigenvalues(graders):
    with_eig = source_of("classical_mds", {"solver": "np.linalg.eig"})
    assert "road_map" not in graders(NAME).failures(classical_mds=with_eig)


def test_the_library_may_not_answer_for_the_student(graders):
    source = "from course_lib import mds\ndef stress(D, X):\n    return mds.stress(D, X)"
    (verdict,) = graders(NAME).failures(stress=source).values()
    assert verdict.score == 0 and "course_lib.mds.stress" in verdict.problems[0].message


def line(*numbers):
    return np.array(numbers, dtype=float)[:, None]


TREE = np.array([[0, 1, 1, 2], [2, 3, 2, 2], [5, 6, 3, 4], [4, 7, 4, 5]], dtype=float)


@pytest.mark.parametrize(
    ("name", "arguments", "stated"),
    [
        ("stress", ([[0, 2], [2, 0]], [[0, 0], [3, 4]]), 9),
        ("smacof_step", ([[0, 10], [10, 0]], [[0, 0], [3, 4]]), [[-3, -4], [3, 4]]),
        ("classical_mds", ([[0, 1, 5], [1, 0, 4], [5, 4, 0]], 1), [[-2], [-1], [3]]),
        ("orient", (np.array([[1, 1], [1, 3], [4, 2]]), 0, 1, 2), [[0, 0], [2, 0], [1, 3]]),
        (
            "dissolve_weakest",
            (line(0, 1, 3, 8, 10, 11), np.array([0, 0, 1, 1, 2, 2])),
            [0, 0, 0, 2, 2, 2],
        ),
        ("consensus", (np.array([[0, 0, 1, 2], [1, 0, 0, 2], [1, 1, 1, 0]]),), [0, 0, 0, 1]),
        ("sturdy_cut", (TREE, 2, 2), [0, 0, 1, 1, 2]),
        ("splinter", (line(0, 1, 2, 8, 10),), [0, 0, 0, 1, 1]),
    ],
)
def test_the_statements_examples_hold(name, arguments, stated):
    exercise = EXERCISES[name]
    assert difference(exercise.compare, stated, exercise.reference(*arguments)) is None
    assert str(stated) in (ROOT / "assignments" / NAME / f"{NAME}.ipynb").read_text("utf-8")


def test_the_statements_rectangle_and_silhouette():
    X = EXERCISES["road_map"].reference(4, [(0, 1, 3), (2, 1, 4), (2, 3, 3), (3, 0, 4)])
    assert pdist(X).round(1).tolist() == [4.6, 7, 5.3, 5.3, 7, 4.6]
    assert silhouette_samples(line(0, 1, 3, 8, 10, 11), [0, 0, 1, 1, 2, 2])[2:4].mean() == -0.5


def cases_of(name):
    return [case for group in checks_of(name).groups for case in group.cases]


def test_the_cluster_that_goes_is_the_weakest_by_scikit_learn():
    for case in cases_of("dissolve_weakest"):
        X, labels = case.arguments
        means = np.bincount(labels, silhouette_samples(X, labels)) / np.bincount(labels)
        assert set(labels) - set(case.expected) == {means.argmin()}


def test_the_consensus_is_scipys_single_linkage():
    for case in cases_of("consensus"):
        tree = linkage(pdist(case.arguments[0].T, "hamming"), "single")
        theirs = fcluster(tree, 0.499, "distance")
        assert difference(EXERCISES["consensus"].compare, theirs, case.expected) is None


def test_the_sturdy_cut_is_one_of_scipys_cuts():
    for case in cases_of("sturdy_cut"):
        tree, k, least = case.arguments
        cuts = [np.zeros(len(tree) + 1, dtype=int), *cut_tree(tree).T[-2::-1]]
        theirs = next(cut for cut in cuts if (np.bincount(cut) >= least).sum() == k)
        assert difference(EXERCISES["sturdy_cut"].compare, theirs, case.expected) is None


@pytest.mark.parametrize("seed", ["visible", "one", "two"])
def test_every_secret_draws_the_telling_inputs(seed):
    assert score_of("road_map", {"far": "1e6"}, seed) == 0
    assert score_of("road_map", {"sweeps": "4"}, seed) == 0
    assert score_of("orient", {"turn": "(np.sign(z[east]) if z[east].imag else 1)"}, seed) == 0
    assert (
        score_of("orient", {"flip": "z[north].imag < 0 != np.ptp(X[[east, origin], 1])"}, seed) == 0
    )
    cuts = [
        case.arguments for group in checks_of("sturdy_cut", seed).groups for case in group.cases
    ]
    assert any(k == len(tree) + 1 for tree, k, _ in cuts)
