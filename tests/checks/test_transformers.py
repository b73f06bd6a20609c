"""A transformer class is graded by what it does."""

import pandas as pd
import pytest
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import StandardScaler

from autograder.checks import Exercise, Table, Transformer
from autograder.checks.calling import call_answer
from autograder.checks.cases import draw_check
from autograder.checks.judge import judge
from autograder.checks.packing import pack, unpack


class Centre(TransformerMixin, BaseEstimator):
    def __init__(self, factor=1):
        self.factor = factor

    def fit(self, X, y=None):
        self.means_ = X.mean()
        return self

    def transform(self, X):
        return (X - self.means_) * self.factor

    def get_feature_names_out(self, input_features=None):
        return self.means_.index.to_numpy()


def tables(rng, size):
    rows = pd.DataFrame(rng.normal(size=(2 * size + 1, 2)), columns=["a", "b"])
    rows.index = rng.permutation(len(rows)) + 10
    return {"factor": 2}, rows.iloc[size:], None, rows.iloc[:size]


class Forgets(Centre):
    def fit(self, X, y=None):
        super().fit(X)


class Leaks(Centre):
    def transform(self, X):
        return (X - X.mean()) * self.factor


class LeaksOnlyInLargeBatches(Centre):
    def transform(self, X):
        return Centre.transform(self.fit(X) if len(X) > 12 else self, X)


class ChangesInTransform(Centre):
    def transform(self, X):
        X -= self.means_
        return X * self.factor


class ChangesInFit(Centre):
    def fit(self, X, y=None):
        super().fit(X)
        X["a"] = 0
        return self


class HidesItsArgument(Centre):
    def __init__(self, factor=1):
        self.half = factor / 2

    def transform(self, X):
        return (X - self.means_) * self.half * 2


class FitsOnce(Centre):
    def fit(self, X, y=None):
        return self if hasattr(self, "means_") else super().fit(X)


class KeepsWhatIsCommon(Centre):
    """Learns nothing from so few rows as the new ones are."""

    def __init__(self, factor=1):
        self.factor, self.shift = factor, 0

    def fit(self, X, y=None):
        self.shift += len(X) - len(X.drop_duplicates()) >= 5
        return super().fit(X)

    def transform(self, X):
        return super().transform(X) + self.shift


class KeepsItsFirstResult(Centre):
    def transform(self, X):
        return vars(self).setdefault("result_", super().transform(X))


class UsesUpWhatItLearnt(Centre):
    def fit(self, X, y=None):
        self.pending_ = [X.mean()]
        return super().fit(X)

    def transform(self, X):
        return (X - self.pending_.pop()) * self.factor


class RefusesNoRows(Centre):
    def transform(self, X):
        assert len(X)
        return super().transform(X)


class Misnames(Centre):
    def get_feature_names_out(self, input_features=None):
        return ["b", "a"]


class Nameless(Centre):
    get_feature_names_out = None


class Reorders(Centre):
    def transform(self, X):
        return super().transform(X).sort_index()


class ReturnsAnArray(Centre):
    def transform(self, X):
        return super().transform(X).to_numpy()


class IgnoresItsArgument(Centre):
    def transform(self, X):
        return X - self.means_


class Blank(Centre):
    def transform(self, X):
        raise NotImplementedError()


class ByScikitLearn(Centre):
    def fit(self, X, y=None):
        self.scaler_ = StandardScaler(with_std=False).set_output(transform="pandas").fit(X)
        return self

    def transform(self, X):
        return self.scaler_.transform(X) * self.factor

    def get_feature_names_out(self, input_features=None):
        return self.scaler_.get_feature_names_out()


@pytest.fixture(scope="module")
def verdict_on():
    exercise = Exercise(Centre, tables, Transformer())
    exercise.mistake("Use the training means.")(Leaks)
    exercise.mistake("Multiply by the factor.")(IgnoresItsArgument)
    (check,) = unpack(pack([draw_check(exercise, sizes=(1, 4, 7))]))
    return lambda answer: judge(
        check, lambda call: call_answer({"Centre": answer}, call, None), ()
    ).verdict()


@pytest.mark.parametrize("answer", [Centre, ByScikitLearn, RefusesNoRows])
def test_a_right_class_passes(verdict_on, answer):
    assert verdict_on(answer).passed


@pytest.mark.parametrize(
    ("answer", "complaint", "mistake"),
    [
        (KeepsItsFirstResult, "other rows than it was given", ""),
        (UsesUpWhatItLearnt, "The second time, it raised IndexError", ""),
        (Forgets, "`return self`", ""),
        (Leaks, "This leaks", "Leaks"),
        (LeaksOnlyInLargeBatches, "This leaks", ""),
        (ChangesInTransform, "`transform` changed the data", ""),
        (ChangesInFit, "`fit` changed the data", ""),
        (HidesItsArgument, "does not survive `clone`", ""),
        (FitsOnce, "must forget", ""),
        (KeepsWhatIsCommon, "must forget", ""),
        (Misnames, "gives ['b', 'a']", ""),
        (Nameless, "`get_feature_names_out()` raised TypeError", ""),
        (Reorders, "Keep the rows in their order", ""),
        (ReturnsAnArray, "Expected a DataFrame", ""),
        (IgnoresItsArgument, "of column 'a' should be", "IgnoresItsArgument"),
        (None, "No class named `Centre`", ""),
    ],
)
def test_a_fault_is_named(verdict_on, answer, complaint, mistake):
    verdict = verdict_on(answer)
    assert verdict.score == 0
    assert complaint in verdict.problems[0].message
    assert verdict.problems[0].mistake == mistake


def test_the_stub_is_not_attempted(verdict_on):
    assert not verdict_on(Blank).attempted


def test_a_class_needs_the_comparison_for_classes():
    with pytest.raises(ValueError, match="Transformer"):
        Exercise(Centre, tables, Table())


def test_a_reference_that_breaks_the_contract_is_refused():
    with pytest.raises(ValueError, match=r"the reference fails its check\. This leaks"):
        draw_check(Exercise(Leaks, tables, Transformer()))
