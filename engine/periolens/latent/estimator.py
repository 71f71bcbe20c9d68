"""The latent class model as a scikit-learn estimator."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, DensityMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from periolens.errors import InputError
from periolens.formats.write import write_file
from periolens.latent import resampling
from periolens.latent.coding import code_items, code_predictors, learn_items, under_names
from periolens.latent.constraints import Constraints
from periolens.latent.fitting import fit_classes
from periolens.latent.model import ClassModel
from periolens.latent.posterior import log_joint, log_total, normalise
from periolens.latent.review import Review
from periolens.latent.sample import Sample
from periolens.latent.saving import load, to_json
from periolens.latent.search import Effort
from periolens.progress import Progress, silent


class LatentClassModel(DensityMixin, BaseEstimator):  # type: ignore[misc]
    """Latent classes of categorical items with any labels. NaN or None is missing.

    Parameters
    ----------
    n_classes, n_init : int
        The numbers of classes and of random starts.
    max_iter, tol : int, float
        A start ends after this many EM steps, or at this gain in log-likelihood per person.
    equal_across_classes, equal_across_items, fixed, fixed_shares
        As in `Constraints`. The items of an array are named by their position.
    survey_weights : bool
        Whether `sample_weight` holds sampling weights. Otherwise it holds counts.
    start : (shares, probabilities) or None
        Climb from these alone, and keep their order of classes.

    Attributes
    ----------
    model_ : ClassModel
    class_shares_ : ndarray of shape (n_classes,), falling
    item_probabilities_ : item -> level -> a value a class
    log_likelihood_, n_parameters_, aic_, bic_, converged_, n_iter_, starts_reaching_best_
    review_ : Review
        G², standard errors, residuals and notices; `summary()` gives them as plain values.
    """

    def __init__(
        self,
        n_classes: int = 2,
        *,
        n_init: int = Effort.n_starts,
        max_iter: int = Effort.max_steps,
        tol: float = Effort.tolerance,
        equal_across_classes: Sequence[Any] = (),
        equal_across_items: Sequence[Sequence[Any]] = (),
        fixed: Mapping[tuple[Any, Any, int], float] | None = None,
        fixed_shares: Mapping[int, float] | None = None,
        survey_weights: bool = False,
        start: tuple[np.ndarray, np.ndarray] | None = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_classes = n_classes
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.equal_across_classes = equal_across_classes
        self.equal_across_items = equal_across_items
        self.fixed = fixed
        self.fixed_shares = fixed_shares
        self.survey_weights = survey_weights
        self.start = start
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(
        self,
        X: Any,
        y: None = None,
        sample_weight: Any = None,
        *,
        covariates: Any = None,
        progress: Progress = silent,
    ) -> Self:
        """`covariates`, a table with a row for each row of `X`, predicts the class."""
        table = self._table(X, reset=True)
        sample = Sample.from_codes(
            *learn_items(table),
            weights=sample_weight,
            survey=self.survey_weights,
            covariates=_covariates(covariates, len(table)),
        )
        constraints = Constraints(
            self.equal_across_classes,
            self.equal_across_items,
            self.fixed or {},
            self.fixed_shares or {},
        )
        fit = fit_classes(
            sample,
            self.n_classes,
            constraints=constraints,
            start=self.start,
            effort=self._effort(),
            progress=progress,
        )
        self.review_ = Review(fit)
        self._adopt(fit.model)
        self.log_likelihood_, self.n_parameters_ = fit.log_likelihood, fit.n_parameters
        self.aic_, self.bic_ = fit.aic, fit.bic
        self.converged_, self.n_iter_ = fit.converged, fit.n_steps
        self.starts_reaching_best_ = fit.n_best
        for fault in self.review_.faults:
            warnings.warn(fault, UserWarning if fit.converged else ConvergenceWarning, stacklevel=2)
        return self

    def predict_proba(self, X: Any, covariates: Any = None) -> np.ndarray:
        """Class probabilities from the observed items. A table may lack some items' columns.

        A row that no class allows is scored by `ClassModel.smoothed`, with a warning.
        """
        found = normalise(self._joint(X, covariates))
        if (impossible := np.isnan(found[:, 0])).any():
            message = (
                f"{impossible.sum():,} rows are impossible under the estimates of exactly 0 or 1. "
                "They were scored with half a person added to each level."
            )
            warnings.warn(message, stacklevel=2)
            found[impossible] = normalise(self._joint(X, covariates, smooth=True)[impossible])
        return found

    def predict(self, X: Any, covariates: Any = None) -> np.ndarray:
        return np.asarray(self.predict_proba(X, covariates).argmax(axis=1))

    def score_samples(self, X: Any, covariates: Any = None) -> np.ndarray:
        """Each row's log probability; minus infinity for an impossible one."""
        return log_total(self._joint(X, covariates))

    def score(
        self, X: Any, y: None = None, sample_weight: Any = None, *, covariates: Any = None
    ) -> float:
        """The mean log probability of the rows."""
        return float(np.average(self.score_samples(X, covariates), weights=sample_weight))

    def summary(self) -> dict[str, Any]:
        """What `periolens fit lca --json` prints."""
        return self.review_.summary()

    def bootstrap(self, n_draws: int = 200) -> resampling.Intervals:
        return resampling.bootstrap_intervals(self.review_.fit, n_draws, effort=self._effort())

    def test_against(self, full: "LatentClassModel", n_draws: int = 99) -> resampling.RatioTest:
        """The likelihood-ratio test against a larger model, bootstrapped if it has more classes."""
        fits = self.review_.fit, full.review_.fit
        if self.n_classes == full.n_classes:
            return resampling.ratio_test(*fits)
        return resampling.bootstrap_ratio_test(*fits, n_draws, effort=self._effort())

    def save(self, path: str | Path) -> None:
        check_is_fitted(self)
        cautions = (self.review_.model if hasattr(self, "review_") else self.model_).cautions
        write_file(path, to_json(replace(self.model_, cautions=cautions)))

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """A saved model, which scores new people. The statistics of its fit are not saved."""
        model = load(path)
        loaded = cls(len(model.classes))
        loaded._adopt(model)
        loaded.n_features_in_ = len(model.items)
        return loaded

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _adopt(self, model: ClassModel) -> None:
        self.model_, self.class_shares_ = model, model.shares
        self.item_probabilities_ = model.by_level(model.probabilities)

    def _effort(self) -> Effort:
        seed = self.random_state
        if not isinstance(seed, int):
            seed = int(check_random_state(seed).randint(2**31 - 1))
        return Effort(self.n_init, self.max_iter, self.tol, seed, self.n_jobs)

    def _table(self, X: Any, *, reset: bool) -> pd.DataFrame:
        if isinstance(X, pd.DataFrame):
            if reset:
                validate_data(self, X, skip_check_array=True)
                return X
            names = self.model_.item_names
            if set(under_names(X, names)) & set(names):
                return X
            if not all(map(str.isdecimal, names)):  # else it was fitted to an array
                raise InputError(f"No column is one of the indicators: {', '.join(names)}.")
            X = X.to_numpy()
        # As objects, or a NaN among words would become the word "nan".
        X = np.array(X, dtype=object) if isinstance(X, list) else X
        array = check_array(X, dtype=None, ensure_all_finite=False, estimator=self)
        validate_data(self, array, skip_check_array=True, reset=reset)
        return pd.DataFrame(array, columns=None if reset else self.model_.item_names, copy=False)

    def _joint(self, X: Any, covariates: Any, *, smooth: bool = False) -> np.ndarray:
        check_is_fitted(self)
        model = self.model_.smoothed() if smooth else self.model_
        table = self._table(X, reset=False)
        given = table if covariates is None else _covariates(covariates, len(table))
        prior = model.prior(code_predictors(model.predictors, given) if model.predictors else None)
        return log_joint(code_items(model.items, table), prior, model.probabilities)


def _covariates(covariates: Any, n_rows: int) -> pd.DataFrame | None:
    if covariates is None:
        return None
    table = pd.DataFrame(covariates)
    if len(table) != n_rows:
        raise InputError(f"There are {n_rows} rows of items, but {len(table)} of covariates.")
    return table.rename(columns=lambda name: name if isinstance(name, str) else f"x{name}")
