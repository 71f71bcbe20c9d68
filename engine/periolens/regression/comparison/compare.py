"""`compare_predictors`: every method on the same folds and the same split."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from periolens.errors import InputError
from periolens.formats.columns import find_column
from periolens.progress import Progress, silent
from periolens.regression.comparison.methods import METHODS, SPLIT_SAMPLE_FROM, fit_method
from periolens.regression.comparison.study import Study, likely_patient_column, read_study
from periolens.regression.comparison.validation import Validation
from periolens.stats.folds import assign_folds

N_FOLDS = 5
# Folds share their training rows, so their errors are correlated (Nadeau and Bengio, 2003).
_FOLD_WIDENING = (1 + N_FOLDS / (N_FOLDS - 1)) ** 0.5


@dataclass(frozen=True, eq=False)
class Comparison:
    study: Study
    cross_validation: Validation
    split: Validation
    training: Validation  # the final models on their own rows, which flatters them
    models: dict[str, Any]  # scikit-learn pipelines, fitted to every row

    @property
    def recommended(self) -> Validation:
        """The paper's advice: a split sample from 3,000 patients, and cross-validation below."""
        return self.split if self.study.n_patients >= SPLIT_SAMPLE_FROM else self.cross_validation

    def predict(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Each row's risk by each method. It needs only the predictors."""
        X = np.column_stack([feature.read(rows) for feature in self.study.features])
        return pd.DataFrame(self._risks(X), index=rows.index)

    def validate_on(self, data: pd.DataFrame) -> tuple[Study, Validation]:
        """External validation: the final models, unchanged, on a second table."""
        own = self.study
        patient = likely_patient_column(data)
        if own.patient in data.columns:
            patient = own.patient
        other = Study.read(data, find_column(data, own.outcome), own.features, patient)
        risks = self._risks(other.X)
        return other, Validation("Second file", other.y, risks, own.y.mean(), other.patients)

    def _risks(self, X: np.ndarray) -> dict[str, np.ndarray]:
        return {name: model.predict_proba(X)[:, 1] for name, model in self.models.items()}


def compare_predictors(
    data: pd.DataFrame,
    outcome: str,
    predictors: Sequence[str] | None = None,
    *,
    patient: str | None = None,
    methods: Sequence[str] = tuple(METHODS),
    seed: int = 0,
    n_jobs: int | None = None,
    progress: Progress = silent,
) -> Comparison:
    """Validate several ways of predicting a yes-or-no outcome.

    Parameters
    ----------
    predictors : sequence of str, optional
        By default every other column that varies and is not an identifier or a date.
    patient : str, optional
        Rows that share a value here are never on both sides of a split. By default, a column
        with a name such as ``patient`` or ``id``; ``""`` for none.
    methods : sequence of str
        Among "logit", "cart", "ann", "spline_logit", "bagged" and "boosted".
    n_jobs : int, optional
        Workers, as in joblib. The result does not depend on it.
    """
    if not methods or set(methods) - set(METHODS):
        raise InputError(f"Choose the methods from: {', '.join(METHODS)}.")
    methods = [name for name in METHODS if name in methods]
    patient = likely_patient_column(data) if patient is None else patient
    study = read_study(data, outcome, predictors, patient)
    y, patients = study.y, study.patients
    folds = assign_folds(y, N_FOLDS, groups=patients, seed=seed)
    held = assign_folds(y, 10, groups=patients, seed=seed + 1) < 3
    trainings = [*(folds != fold for fold in range(N_FOLDS)), ~held, np.ones(len(y), dtype=bool)]
    if any(np.ptp(y[rows]) == 0 for rows in [*trainings, held]):
        raise InputError(f"Too few patients have each value of {study.outcome} to split them up.")
    risks, models = _fit_all(study, methods, trainings, seed, n_jobs, progress)
    cuts = np.array([y[rows].mean() for rows in trainings])

    def validation(
        title: str, fit: np.ndarray | int, rows: np.ndarray, widening: float = 1
    ) -> Validation:
        chosen = {name: risks[name][fit, np.flatnonzero(rows)] for name in methods}
        return Validation(title, y[rows], chosen, cuts[fit], study.patients_of(rows), widening)

    return Comparison(
        study,
        cross_validation=validation(
            "Five-fold cross-validation", folds, trainings[-1], _FOLD_WIDENING
        ),
        split=validation("70/30 split", N_FOLDS, held),
        training=validation("Training rows", -1, trainings[-1]),
        models=models,
    )


def _fit_all(
    study: Study,
    methods: list[str],
    trainings: list[np.ndarray],
    seed: int,
    n_jobs: int | None,
    progress: Progress,
) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """By method: every row's risk from each of `trainings`, and the model from the last."""
    tasks = list(product(trainings, methods))
    risks: dict[str, list[np.ndarray]] = {name: [] for name in methods}
    models = {}
    # Threads only slow these small fits, and would let the results depend on the machine.
    with threadpool_limits(1):
        fits = Parallel(n_jobs, return_as="generator")(
            delayed(fit_method)(name, study.X[rows], study.y[rows], study.patients_of(rows), seed)
            for rows, name in tasks
        )
        for done, ((_, name), model) in enumerate(zip(tasks, fits, strict=True), 1):
            progress(done / len(tasks), f"Fitted {done} of {len(tasks)} models")
            risks[name].append(model.predict_proba(study.X)[:, 1])
            models[name] = model
    return {name: np.array(found) for name, found in risks.items()}, models
