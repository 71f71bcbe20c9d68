"""The six methods. Each is imputed, scaled and tuned on the rows it is given, and on no others."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    RandomForestClassifier,
    VotingClassifier,
)
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import SplineTransformer, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from periolens.stats.folds import assign_folds

N_NETWORK_SEEDS = 3
N_PRODUCTS = 10
MAX_BAG = 5000
MAX_NETWORK_ROWS = 10_000
SPLIT_SAMPLE_FROM = 3000


@dataclass(frozen=True)
class _Training:
    X: np.ndarray
    y: np.ndarray
    patients: np.ndarray | None
    seed: int

    def best(self, candidates: list[Any]) -> Any:
        """The candidate with the least Brier score in an inner validation; the first if tied."""
        folds = assign_folds(self.y, 3, groups=self.patients, seed=self.seed)
        errors = np.zeros(len(candidates))
        for fold in range(3 if len(self.y) < SPLIT_SAMPLE_FROM else 1):
            held = folds == fold
            if np.ptp(self.y[~held]) == 0:
                continue
            for i, candidate in enumerate(candidates):
                risk = candidate.fit(self.X[~held], self.y[~held]).predict_proba(self.X[held])[:, 1]
                errors[i] += np.sum((risk - self.y[held]) ** 2)
        return candidates[errors.argmin()]


def _least_leaf(n_rows: int) -> int:
    return max(10, n_rows // 200)


class _CurvesAndProducts(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Standardised columns, cubic splines of the continuous ones, and the best pairs' products."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> "_CurvesAndProducts":
        self.curved_ = [j for j in range(X.shape[1]) if len(np.unique(X[:, j])) > 4]
        self.splines_ = SplineTransformer(n_knots=5, knots="quantile", extrapolation="linear")
        if self.curved_:
            self.splines_.fit(X[:, self.curved_])
        score = np.abs((X.T * (y - y.mean())) @ X) / np.sqrt((X**2).T @ X**2 + 1e-9)
        first, second = np.triu_indices(X.shape[1], 1)
        strongest = np.argsort(-score[first, second], kind="stable")[:N_PRODUCTS]
        self.pairs_ = first[strongest], second[strongest]
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        curves = [self.splines_.transform(X[:, self.curved_])] if self.curved_ else []
        return np.hstack([X, *curves, X[:, self.pairs_[0]] * X[:, self.pairs_[1]]])


class _Network(MLPClassifier):  # type: ignore[misc]
    """Its few dozen weights are settled by a stratified sample, which differs from seed to seed."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Any:
        if len(y) > MAX_NETWORK_ROWS:
            by_outcome = np.lexsort((np.random.default_rng(self.random_state).random(len(y)), y))
            rows = by_outcome[np.linspace(0, len(y) - 1, MAX_NETWORK_ROWS).astype(int)]
            X, y = X[rows], y[rows]
        return super().fit(X, y)


def _logit(_: _Training) -> Any:
    # The penalty is too slight to matter unless the predictors separate the outcome.
    return make_pipeline(StandardScaler(), LogisticRegression(C=1e4, solver="newton-cholesky"))


def _cart(training: _Training) -> Any:
    limits = {
        "max_depth": 5,
        "min_samples_leaf": _least_leaf(len(training.y)),
        "random_state": training.seed,
    }
    path = DecisionTreeClassifier(**limits).cost_complexity_pruning_path(training.X, training.y)
    steps = np.unique(path.ccp_alphas.clip(min=0))
    between = np.sqrt(steps[1:] * steps[:-1])  # Breiman's choice: one for each pruned tree
    alphas = between[::-1][:12] if len(between) else [0.0]
    return training.best([DecisionTreeClassifier(ccp_alpha=alpha, **limits) for alpha in alphas])


def _ann(training: _Training) -> Any:
    def network(units: int, decay: float, seed: int) -> Any:
        return _Network((units,), "tanh", solver="lbfgs", alpha=decay, random_state=seed)

    grid = (2, 5.0), (2, 1.0), (5, 2.0), (5, 0.3)
    tried = [make_pipeline(StandardScaler(), network(*each, training.seed)) for each in grid]
    chosen = grid[tried.index(training.best(tried))]
    seeds = [(str(i), network(*chosen, training.seed + i)) for i in range(N_NETWORK_SEEDS)]
    return make_pipeline(StandardScaler(), VotingClassifier(seeds, voting="soft"))


def _spline_logit(training: _Training) -> Any:
    logits = [LogisticRegression(C=C, solver="newton-cholesky") for C in (0.02, 0.2, 2)]
    return training.best([make_pipeline(StandardScaler(), _CurvesAndProducts(), m) for m in logits])


def _bagged(training: _Training) -> Any:
    n = min(len(training.y), MAX_BAG)
    limits = {"max_samples": n, "min_samples_leaf": _least_leaf(n), "max_features": None}
    return RandomForestClassifier(100, random_state=training.seed, **limits)


def _boosted(training: _Training) -> Any:
    # Its own early stopping would hold out rows without regard to patients.
    fixed = {"max_depth": 3, "early_stopping": False, "random_state": training.seed}
    rounds = 10, 30, 100
    return training.best([HistGradientBoostingClassifier(max_iter=n, **fixed) for n in rounds])


@dataclass(frozen=True)
class Method:
    title: str
    choose: Callable[[_Training], Any]


METHODS = {
    "logit": Method("Logistic regression", _logit),
    "cart": Method("Pruned tree", _cart),
    "ann": Method("Neural network", _ann),
    "spline_logit": Method("Logit with curves and interactions", _spline_logit),
    "bagged": Method("Bagged trees", _bagged),
    "boosted": Method("Boosted trees", _boosted),
}
PAPER_METHODS = ("logit", "cart", "ann")


def fit_method(
    name: str, X: np.ndarray, y: np.ndarray, patients: np.ndarray | None, seed: int
) -> Pipeline:
    """A fitted pipeline of two steps: the imputer and the model."""
    imputer = SimpleImputer(strategy="median", keep_empty_features=True)
    training = _Training(imputer.fit_transform(X), y, patients, seed)
    with warnings.catch_warnings():
        # A network stopped at its limit of steps is still judged fairly, on rows held out.
        warnings.simplefilter("ignore", ConvergenceWarning)
        return make_pipeline(imputer, METHODS[name].choose(training).fit(training.X, y))


def n_weights(name: str, model: Pipeline) -> int:
    """The free parameters of a fitted logit, or of one of the networks."""
    last = model[-1][-1]
    if name == "ann":
        network = last.estimators_[0]
        return sum(layer.size for layer in network.coefs_ + network.intercepts_)
    return int(last.coef_.size + 1)
