"""Every numerical problem, solved again from its givens by a library or by brute force.

Each class is a sheet, and each function in it a problem. Its arguments are the numbers that the
statement is made from, as floats. It returns what the answer boxes ask for, in order.
"""

import re
from datetime import datetime, timedelta, timezone
from itertools import combinations, count, product
from unittest import mock

import numpy as np
import pandas as pd
from scipy import optimize, special, stats
from scipy.cluster import hierarchy, vq
from scipy.spatial import distance
from sklearn import metrics
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.manifold import smacof
from sklearn.model_selection import ParameterGrid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler, TargetEncoder
from statsmodels.stats import multitest, multivariate

from course_lib import gower, mds

norm = np.linalg.norm


def cos(u, v):
    return 1 - distance.cosine(u, v)


def squared_distance(u, v):
    return distance.sqeuclidean(u, v)


def column(values):
    return np.reshape(values, (-1, 1)).astype(float)


def cost(*clusters):
    return sum(len(cluster) * np.var(cluster, axis=0).sum() for cluster in clusters)


def best_cost(x, k):
    """On a line, clusters are runs of neighbours."""
    cuts = combinations(np.flatnonzero(np.diff(x := np.sort(x))) + 1, k - 1)
    return min(cost(*np.split(x, cut)) for cut in cuts)


def lloyd_centres(X, start, updates):
    return vq.kmeans2(X, start, iter=updates, minit="matrix")[0] if updates else start


def first(holds, start=1):
    return next(n for n in count(start) if holds(n))


def root(function, low, high):
    return optimize.brentq(function, low, high, xtol=1e-12)


def lowest(function):
    return optimize.minimize_scalar(function, tol=1e-12).x


def cloud_with(S, n, ddof=0):
    """Centred rows whose covariance matrix is exactly S."""
    noise = np.random.default_rng(0).normal(size=(int(n), len(S)))
    axes = np.linalg.svd(noise - noise.mean(axis=0), full_matrices=False)[0]
    return axes @ np.linalg.cholesky(S).T * np.sqrt(n - ddof)


def rows_of(table):
    """The two columns that a contingency table counts."""
    return np.repeat(np.indices(table.shape).reshape(2, -1), table.ravel().astype(int), axis=1)


def bits(values):
    return stats.entropy(np.unique(values, return_counts=True)[1], base=2)


def chi_and_v(table):
    chi = stats.chi2_contingency(table, correction=False).statistic
    return chi, stats.contingency.association(table.astype(int))


def rare_class_scores(table):
    truth, said = rows_of(table)
    accuracy = metrics.accuracy_score(truth, said), metrics.balanced_accuracy_score(truth, said)
    return [*accuracy, metrics.precision_score(truth, said, pos_label=0)]


def target_codes(levels, y, new, m):
    encoder = TargetEncoder(target_type="continuous", smooth=m)
    return encoder.fit(np.array([*levels])[:, None], y).transform(np.array([*new])[:, None])


def on_circle(hours):
    turns = np.exp(2j * np.pi * np.asarray(hours) / 24)
    return np.column_stack([turns.imag, turns.real])


def two_groups(n, S, delta):
    a = cloud_with(S, n, ddof=1)
    return stats.ttest_ind(a + delta, a).statistic[0], multivariate.test_mvmean_2indep(a + delta, a)


def gower_table(rows, levels):
    table = pd.DataFrame(rows, columns=["amount", "level", "name"]).astype({"amount": float})
    return table.assign(level=pd.Categorical(table["level"], levels, ordered=True))


class primer01_matrices:
    def maps(M, v):
        F = np.eye(2)[::-1]
        return M, M @ v, F @ M, M @ F

    def undo(M, area, v):
        entry = root(lambda t: np.linalg.det([M[0], [M[1, 0], t]]), -99, 99)
        return abs(np.linalg.det(M)) * area, np.linalg.solve(M, M @ v), entry

    def stretch(A, v):
        (small, large), axes = np.linalg.eigh(A)
        assert np.allclose(A @ v, large * v)
        return large, small, large * np.outer(axes[:, 1], axes[:, 1])

    def cloud(X):
        along = np.var(X @ [[1, 1], [1, -1]], axis=0) / 2
        shares = PCA().fit(X).explained_variance_ratio_[0], X[:, 0].var() / X.var(axis=0).sum()
        return np.cov(X.T, ddof=0), along, shares


class primer02_chance:
    def bag(tickets, prize, fee):
        profit, differences = prize * tickets - fee, np.subtract.outer(tickets, tickets)
        return tickets.mean(), tickets.var(), profit.mean(), profit.var(), differences.var()

    def precision(y, goal):
        s = y.std(ddof=1)
        return s, stats.sem(y), first(lambda n: s / n**0.5 < goal + 1e-9)

    def shuffle(first, second):
        def size(a, b, axis):
            return abs(a.mean(axis) - b.mean(axis))

        test = stats.permutation_test((first, second), size, alternative="greater")
        return test.pvalue, min(n for n in range(2, 9) if 2 / special.comb(2 * n, n) <= 0.05)

    def bootstrap(y):
        every = np.array(list(product(y, repeat=3)))
        return (every != y[2]).all(axis=1).mean(), every.mean(axis=1).var(), stats.sem(y) ** 2


class lecture01_angles:
    def triangle(u, v):
        angles = np.degrees(np.arccos([cos(u, v), cos(-2 * u, v)]))
        return norm(u), norm(v), u @ v, squared_distance(u, v), angles

    def road(u, v):
        t, error, *_ = np.linalg.lstsq(column(u), v)
        return t * u, v - t * u, error, 2 * t * u - v

    def origin(u, v):
        return cos(u, v), np.corrcoef(u, v)[0, 1]

    def votes(d, k):
        u, v = np.ones(int(d)), np.where(np.arange(d) < k, -1, 1)
        return cos(u, v), squared_distance(u, v), cos(u, v) * np.sqrt([d, d / 25])


class lecture02_cosine_similarity:
    def neighbour(u, v, w):
        distances = squared_distance(u, v), squared_distance(u, w)
        return distances, cos(u, v), cos(u, w), (norm(u) - norm(v)) ** 2

    def weights(n, df, counts):
        model = TfidfTransformer().fit(np.arange(n)[:, None] < df)
        needed = first(lambda times: times * model.idf_[2] > counts[0] * model.idf_[0])
        return model.idf_, model.transform([counts]).toarray(), needed

    def sparse(rows):
        X = np.zeros((4, 100))
        for x, (_, columns, values) in zip(X, rows, strict=True):
            x[columns.astype(int)] = values
        scores = X[1:] @ X[0], metrics.pairwise.cosine_similarity(X)[0, 1:]
        return *scores, [np.mean(np.argsort(-score)[:2] < 2) for score in scores]


class lecture03_kmeans:
    def centre(X, c):
        return X.mean(axis=0), X.var(axis=0).sum(), ((X - c) ** 2).sum()

    def lloyd(X):
        centres = [lloyd_centres(X, X[:2], updates) for updates in (0, 1, 50)]
        costs = [(vq.vq(X, each)[1] ** 2).sum() for each in centres]
        return vq.vq(X, X[:2])[0], *centres[1:], costs

    def seeding(x):
        squares = [vq.vq(column(x), column(x[taken]))[1] ** 2 for taken in ([1], [1, 4])]
        return [each / each.sum() for each in squares]

    def stuck(x):
        centres = column([x[:2].mean(), x[2]])
        assert np.allclose(lloyd_centres(column(x), centres, 5), centres)
        return cost(x[:2]), best_cost(x, 2)


class lecture04_mds:
    def stress(D, X):
        def of(s):
            return mds.stress(distance.squareform(D), s * X)

        return of(1), lowest(of)

    def step(D, x):
        new, _ = smacof(distance.squareform(D), n_components=1, init=column(x), max_iter=1)
        return new, [((distance.pdist(column(at)) - D) ** 2).sum() for at in (x, new)]

    def centring(D):
        B, x = mds.gram_matrix(D), mds.classical_mds(D, 1)
        return B, x * np.sign(x[0]), np.linalg.eigvalsh(B)[::-1]

    def ring(a, b):
        def gram(b):
            return mds.gram_matrix(distance.squareform([a, b, a, a, b, a]))

        limit = root(lambda b: np.linalg.eigvalsh(gram(b))[0] + 1e-10, a, 2 * a)
        return gram(b)[0], np.linalg.eigvalsh(gram(b))[[-1, 0]], limit**2


class lecture05_kmeans_in_practice:
    def silhouette(own, near, far):
        X = column([*own, *near, far])
        D, s = distance.cdist(X, X), metrics.silhouette_samples(X, [0, 0, 0, 1, 1, 2])
        return [(D[i, :3].sum() / 2, min(D[i, 3:5].mean(), D[i, 5]), s[i]) for i in (0, 2)]

    def pairs(first, second):
        together = metrics.cluster.pair_confusion_matrix(first, second) / 2
        indexes = metrics.rand_score(first, second), metrics.adjusted_rand_score(first, second)
        return together[1].sum(), together[:, 1].sum(), together[1, 1], indexes

    def elbow(m, mu):
        return [best_cost(np.repeat([*(mu - 1), *(mu + 1)], int(m / 2)), k) for k in (1, 2, 3, 4)]

    def drowning(gap, sigma):
        noise = np.subtract.outer([-sigma, sigma], [-sigma, sigma])
        within, between = (noise**2).mean(), ((noise + gap) ** 2).mean()
        d = root(lambda d: (between + (d - 1) * within) / (d * within) - 1.1, 1, 9999)
        return within, between, d

    def predict(mu, sd, centres, bird):
        scaler = StandardScaler().fit([mu - sd, mu + sd])
        z = scaler.transform([bird])
        assert [vq.vq(row, centres)[0][0] for row in (z, bird[None])] == [0, 1]
        return z, distance.cdist(z, centres) ** 2, scaler.inverse_transform(centres)[1]


class lecture06_hierarchical_clustering:
    def two_trees(D):
        pairs = distance.squareform(D)
        return hierarchy.single(pairs)[:, 2], hierarchy.complete(pairs)[:, 2]

    def average(a, b, c, ab, ac, bc):
        labels = np.repeat([0, 1, 2], [int(a), int(b), int(c)])
        D = distance.squareform([ab, ac, bc])[np.ix_(labels, labels)]
        return hierarchy.average(distance.squareform(D))[-2:, 2], D[labels == 2].sum()

    def reading(tree, cut):
        def labels(height):
            return hierarchy.fcluster(tree, height, "distance")

        ks = [labels(height).max() for height in np.arange(tree[0, 2], tree[-1, 2])]
        sizes = np.sort(np.bincount(labels(cut))[1:])[::-1]
        return sizes, hierarchy.cophenet(tree)[4], np.bincount(ks).argmax()

    def ward(x):
        tree = hierarchy.ward(column(x))
        labels = hierarchy.fcluster(tree, 2, "maxclust")
        return tree[:, 2] ** 2 / 2, cost(x[labels == 1], x[labels == 2]), best_cost(x, 2)


class lecture07_pca:
    def two_lines(X, v):
        kept_and_lost = PCA().fit_transform(X).var(axis=0)
        return X.var(axis=0), X @ v, kept_and_lost, np.cov(X.T, ddof=0)

    def rebuild(centre, x):
        V = np.array([[1, 1, 1, 1], [1, 1, -1, -1]]).T / 2
        t, error, *_ = np.linalg.lstsq(V, x - centre)
        return t, centre + V @ t, error

    def scree(n, sizes):
        X = cloud_with(np.eye(4), n) / np.sqrt(n) * sizes
        scores = PCA().fit_transform(X)
        gram = np.linalg.eigvalsh(mds.gram_matrix(distance.cdist(X, X)))
        k = PCA(0.9, svd_solver="full").fit(X).n_components_
        return scores.var(axis=0), k, (scores[:, 2:] ** 2).sum(), gram[-1], (gram > 1e-6).sum()

    def useful(a, b):
        X = np.array(list(product([a, -a], [b, -b])))
        turning = root(lambda c: np.diff((X * [1, c]).var(axis=0))[0], 0, 99)
        return PCA().fit(X).explained_variance_ratio_[0], turning


class lab01_cleaning:
    def pattern(texts):
        good, slip = re.compile(r"[A-C]\d{1,2}\.\d"), re.compile(r"[A-C]\d{1,2}.\d")
        ways = good.fullmatch, good.search, slip.fullmatch
        return [[i for i, text in enumerate(texts, 1) if accepts(text)] for accepts in ways]

    def top_share(jet, other, gaps):
        values = np.repeat([0, 1, 2], [int(jet), int(other), int(gaps)])
        top, differ = np.mean(values == 0), np.mean(values != values[:, None])
        return top, np.mean(values[values < 2] == 0), differ, 1 - top**2

    def copies(P, Q, R):
        def to_both(m):
            return distance.cdist([P], [Q, R], "sqeuclidean", w=[m, 1])

        return to_both(1), first(lambda m: to_both(m).argmin() == 1)

    def flag(ones, n):
        z = stats.zscore(1.0 * (np.arange(n) < ones))
        return z[0], z[-1], np.ptp(z) ** 2, np.ptp(stats.zscore([0, 1])) ** 2


class lab02_categories:
    def score(train, test):
        codes = target_codes("ABC", train, "ABCD", 0)
        return metrics.r2_score(train, codes[:3]), metrics.r2_score(test, codes)

    def codings(counts, mu):
        levels = np.repeat([0, 1, 2], counts.astype(int))
        designs = [[1, 0, 0], [1, 1, 0], [1, 0, 1]], [[1, 1, 0], [1, 0, 1], [1, -1, -1]]
        fits = [np.linalg.lstsq(np.array(design)[levels], mu[levels])[0] for design in designs]
        return *fits, mu[levels].mean()

    def smoothing(p, a, b, n, m):
        # One more plane brings the mean of all the rows to the prior.
        levels, y = "A" + "B" * int(n) + "C", [a, *[b] * int(n), (n + 2) * p - a - n * b]
        tie = root(lambda m: (a + m * p) / (1 + m) - (n * b + m * p) / (n + m), 0, 999)
        return target_codes(levels, y, "ABZ", m), tie

    def cross_fit(y):
        folds = target_codes("ABC", y[3:], "AAB", 0), target_codes("AAB", y[:3], "ABC", 0)
        return *folds, target_codes("AABABC", y, "A", 0)


class lab03_time:
    def overnight(left, arrived, offset):
        def at(day, reading, zone):
            return datetime(2013, 1, day, *divmod(int(reading), 100), tzinfo=timezone(zone))

        hour = timedelta(hours=1)
        start, *ends = (
            at(1, left, -5 * hour),
            *(at(2, arrived, (offset + h) * hour) for h in (0, 1)),
        )
        readings = [60 * time.hour + time.minute for time in (start, ends[0])]
        return readings, [60 * (end - start) / hour for end in ends]

    def there_and_back(clocks):
        hours = pd.to_timedelta([f"{clock}:00" for clock in clocks]).total_seconds() / 3600
        return np.linalg.solve([[1, 1], [1, -1]], np.diff(hours)[::2])

    def circle(early, late):
        points, alike = (
            on_circle([early, late]),
            np.isclose(on_circle(range(24)), on_circle([early])),
        )
        alike[int(early)] = False
        return points, distance.pdist(points), alike.argmax(axis=0)

    def bedtime(hours):
        return hours.mean(), on_circle(hours).mean(axis=0), stats.circmean(hours, high=24)


class lab04_association:
    def three(y):
        x, wild = range(5), np.where(y == y.max(), 1e12, y)
        by_rank = stats.spearmanr(x, y).statistic, stats.kendalltau(x, y).statistic
        return np.corrcoef(x, y)[0, 1], by_rank, np.corrcoef(x, wild)[0, 1]

    def cramer(table):
        return stats.contingency.expected_freq(table), chi_and_v(table), chi_and_v(10 * table)[0]

    def theil(table):
        x, y = rows_of(table)
        shares = metrics.homogeneity_completeness_v_measure(x, y)[:2]
        return bits(x), bits(y), bits(3 * x + y) - bits(y), shares

    def arch(y):
        def ncc(b):
            bins = (pd.qcut(values, b, labels=False) for values in (np.arange(8), y))
            return metrics.mutual_info_score(*bins) / np.log(b)

        return ncc(2), ncc(4), ncc(8)


class lab05_comparing_groups:
    def t_test(a, b):
        t = stats.ttest_ind(a, b).statistic
        error = (a.mean() - b.mean()) / t
        ends = error * (t + np.round(stats.t.interval(0.95, 4), 2))
        return (a.var(ddof=1) + b.var(ddof=1)) / 2, error, t, ends

    def anova(groups):
        ratios = [stats.f_oneway(*np.tile(groups, times)).statistic for times in (1, 2)]
        return cost(*groups), cost(groups.ravel()) - cost(*groups), ratios

    def unusual(S, P, Q):
        D = distance.cdist([[0, 0]], [P, Q], "mahalanobis", VI=np.linalg.inv(S))
        return np.linalg.eigvalsh(S)[::-1], D**2

    def hotelling(n, g, S):
        t, test = two_groups(n, S, [g, -g])
        assert test.pvalue < 0.05 < 2 * stats.t.sf(t, 2 * n - 2)
        return t**2, test.t2, test.statistic

    def follow_up(p):
        with mock.patch("gc.collect"):  # statsmodels collects at each call, which takes a second.
            corrected = [multitest.multipletests(p, method=m)[0] for m in ("bonferroni", "holm")]
        return (p < 0.05).sum(), np.sum(corrected, axis=1), stats.binom.sf(0, 5, [0.05, 0.01])


class lab06_missing_values:
    def two_worlds(young, old, answered, extra):
        known, silent = [young] * 100 + [old] * int(answered), int(100 - answered)
        return [np.mean(known + rest * silent) for rest in ([], [old], [old + extra])]

    def neighbours(table):
        fills = [KNNImputer(n_neighbors=k).fit_transform(table)[0, 3] for k in (1, 2)]
        return metrics.nan_euclidean_distances(table, squared=True)[0, 1:], fills

    def rubin(estimates, variances):
        W, B = variances.mean(), estimates.var(ddof=1)
        return estimates.mean(), W, B, W + 1.25 * B, W / (W + 1.25 * B), W + B

    def shrinking(X, penalty):
        U, sizes, Vt = np.linalg.svd(X)
        fits = [U * kept @ Vt for kept in (sizes * [1, 0], np.maximum(sizes - penalty, 0))]
        assert all(np.allclose(fit, fit[0, 0]) for fit in fits)
        return sizes, norm(X, "nuc"), [(fit[0, 0], norm(X - fit) ** 2) for fit in fits]

    def factors(b, x, penalty):
        fits = [Ridge(each, fit_intercept=False).fit(column(b[:2]), x) for each in (0, penalty)]
        return [(fit.coef_, fit.predict([[b[2]]])) for fit in fits]


class lab07_mixed_data:
    def gower(table, w):
        flights = gower_table(table, ["small", "medium", "large"])
        return [gower.gower_distances(flights, weights={"amount": each})[0, 1:] for each in (1, w)]

    def outlier(spread, delay, miles):
        def to_both(latest):
            X = np.array([[0, 0], [0, delay], [miles, 0], [1000, latest]])
            return distance.pdist(X / np.ptp(X, axis=0), "cityblock")[:2] / 2

        return to_both(spread), root(lambda latest: np.diff(to_both(latest))[0], spread, 9999)

    def medoids(D):
        totals = [np.minimum(*pair).sum() for pair in combinations(D, 2)]
        return totals[0], min(totals)

    def influence(miles):
        parts = np.array([[1, 1, 1], [0, 1, 1], distance.pdist(column(miles)) / np.ptp(miles)]) / 3
        covariances = np.cov(parts, parts.sum(axis=0))[-1]
        return parts.sum(axis=0), covariances[:3] / covariances[3]


class lab08_pipelines:
    def columns(temps, makers, new):
        numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
        names = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
        model = make_column_transformer((numbers, ["temp"]), (names, ["maker"]))
        model.fit(pd.DataFrame({"temp": temps, "maker": makers}))
        rows = model.transform(pd.DataFrame({"temp": [np.nan, new], "maker": ["Boeing", "Cessna"]}))
        imputer, scaler = model.transformers_[0][1]
        return imputer.statistics_, scaler.mean_, scaler.scale_, rows

    def rare(n, late, recall, alarm):
        table = np.round(
            np.array([[recall, 1 - recall], [alarm, 1 - alarm]]) * [[late], [n - late]]
        )
        return table, rare_class_scores(table), 1 - late / n, 0.5

    def threshold(b, c, w):
        def saving(p):
            return w * p - (1 - p)

        return root(saving, 0, 1), first(lambda hour: saving(special.expit(b + c * hour)) > 0)

    def winner(a, b, folds, real, noise):
        tried = len(ParameterGrid({"a": range(int(a)), "b": range(int(b))}))
        best = np.max(list(product([real - noise, real + noise], repeat=tried)), axis=1)
        return tried * folds + 1, np.mean(best > real), best.mean(), real


class exam1_midterm:
    def documents(u, v):
        return [(cos(each, v), squared_distance(each, v)) for each in (u, 2 * u)]

    def colonies(n, s, difference):
        t = stats.ttest_ind_from_stats(difference, s[0], n[0], 0, s[1], n[1], equal_var=False)[0]
        return s / np.sqrt(n), difference / t, difference / t * (t + np.array([-2, 2]))

    def means(x):
        centres = [lloyd_centres(column(x), column(x[:2]), updates) for updates in (1, 50)]
        return centres, (vq.vq(column(x), centres[1])[1] ** 2).sum()

    def gram(a, b, c):
        V = np.array([[1, 1, -1, -1], [1, -1, 1, -1], [1, -1, -1, 1]]) / 2
        B = V.T * [4 * a**2, 4 * b**2, -4 * c] @ V
        D = np.sqrt(np.diag(B) + np.diag(B)[:, None] - 2 * B)
        X = mds.classical_mds(D, 2)
        return X * np.sign(X[0]), D[0, 1] ** 2, squared_distance(X[0], X[1])

    def trees(x):
        single, complete = hierarchy.single(X := column(x)), hierarchy.complete(X)
        labels = hierarchy.fcluster(complete, 2, "maxclust")
        return single[:, 2], complete[:, 2], metrics.silhouette_samples(X, labels)[2]

    def components(centre, S, x):
        model = PCA(1).fit(centre + cloud_with(S, 9))
        rebuilt = model.inverse_transform(t := model.transform([x]))[0]
        share, error = model.explained_variance_ratio_, squared_distance(x, rebuilt)
        return np.linalg.eigvalsh(S)[::-1], share, t, error, rebuilt


class exam2_final:
    def merging(sizes, centroids, within):
        clusters = [
            centroid + cloud_with(np.eye(1), n) * [np.sqrt(each / n), 0]
            if n > 1
            else centroid[None]
            for n, centroid, each in zip(sizes, centroids, within, strict=True)
        ]
        pairs = list(combinations(clusters, 2))
        rises = [cost(np.vstack(pair)) - cost(*pair) for pair in pairs]
        return rises, np.vstack(pairs[np.argmin(rises)]).mean(axis=0), cost(*clusters) + min(rises)

    def layers(holed, n, sizes, penalty):
        X = np.array([[np.nan if entry == "?" else entry for entry in row] for row in holed], float)
        X[2, 1] = root(lambda entry: np.linalg.det([X[0], [X[2, 0], entry]]), 0, 99)
        table = cloud_with(np.eye(3), n) / np.sqrt(n) * sizes
        variances = PCA().fit_transform(table).var(axis=0)
        shrunk = [max(0, lowest(lambda t, s=s: (s - t) ** 2 / 2 + penalty * t)) for s in sizes]
        return X[2, 1], norm(X, 2), variances[0], variances[0] / variances.sum(), shrunk

    def encoding(y, late):
        return target_codes("AAABCC", y, "ABZ", 2), distance.pdist(on_circle([late, late - 20]))

    def counts(table):
        x, y = rows_of(table)
        return chi_and_v(table), bits(x), bits(3 * x + y) - bits(y), metrics.homogeneity_score(x, y)

    def groups(n, S, delta):
        t, test = two_groups(n, S, delta)
        return t**2, distance.mahalanobis(delta, [0, 0], np.linalg.inv(S)) ** 2, test.t2

    def gaps(known, gaps, estimates, W):
        filled = SimpleImputer().fit_transform(column([*known, *[np.nan] * int(gaps)]))
        return known.var(), filled.var(), estimates.mean(), W + (1 + 1 / 3) * estimates.var(ddof=1)

    def mixed(spread, rents, step):
        levels = ["poor", "fair", "good"]
        rows = [
            (rents[0], "poor", "north"),
            (rents[1], None, None),
            (rents[2], levels[int(step)], "south"),
            (400, "poor", "north"),
            (400 + spread, "good", "north"),
        ]
        return gower.gower_distances(gower_table(rows, levels))[[0, 1, 0], [1, 2, 2]]

    def honest(table):
        return rare_class_scores(table)
