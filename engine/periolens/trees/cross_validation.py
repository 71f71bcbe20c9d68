"""How well the whole procedure predicts for patients that it has not seen."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from periolens.progress import Progress, part, silent
from periolens.stats.intervals import wilson
from periolens.stats.metrics import auc, calibration_bins, youden_threshold
from periolens.trees.growing import Settings, grow
from periolens.trees.leaves import finished
from periolens.trees.sample import Sample
from periolens.trees.selection import select

MEASURES = ("auc", "sensitivity", "specificity")


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """`auc` is the mean over folds, as in the paper; the rest pool the held-out teeth.

    `auc_by_fold` is None for a fold with one outcome. If that is every fold, `auc` is pooled.
    """

    auc: float
    auc_pooled: float
    auc_by_fold: list[float | None]
    sensitivity: float
    specificity: float
    thresholds: list[float]
    calibration: pd.DataFrame
    n_patients: int
    n_lost: int
    n_kept: int
    bootstraps_per_fold: int

    def interval(self, measure: str) -> tuple[float, float]:
        """Wilson's, for one of `MEASURES`: on the patients, or on its teeth if they are fewer."""
        teeth = {"sensitivity": self.n_lost, "specificity": self.n_kept}
        n = min(self.n_patients, teeth.get(measure, min(teeth.values())))
        return wilson(getattr(self, measure), n)

    def to_dict(self) -> dict[str, Any]:
        intervals = {f"{measure}_interval": self.interval(measure) for measure in MEASURES}
        return vars(self) | intervals | {"calibration": self.calibration.to_dict("records")}


def cross_validate(
    sample: Sample,
    settings: Settings,
    fold_of_patient: np.ndarray,
    *,
    bootstraps: int = 0,
    seed: int = 0,
    n_jobs: int | None = None,
    progress: Progress = silent,
) -> CrossValidation:
    """Selection, growing and the threshold see only the training patients of each fold."""
    folds = range(fold_of_patient.max() + 1)
    lost, weights = sample.lost, sample.scoring_weights
    risk, is_high = np.empty(len(sample)), np.empty(len(sample), dtype=bool)
    aucs, thresholds = [], []
    for fold in folds:
        step = f"Cross-validation, fold {fold + 1} of {len(folds)}"
        progress(fold / len(folds), step)
        training = sample.of_patients(np.flatnonzero(fold_of_patient != fold))
        if bootstraps:
            within = _under_one_name(
                part(progress, fold / len(folds), (fold + 1) / len(folds)), step
            )
            chosen = select(training, settings, bootstraps, (seed, fold + 1), n_jobs, within)
            training = training.only(chosen.kept)
        tree, _ = finished(grow(training, settings), training)
        held_out = fold_of_patient[sample.patient] == fold
        risk[held_out] = sample.risk_by(tree)[held_out]
        thresholds.append(_threshold(training, training.risk_by(tree)))
        is_high[held_out] = risk[held_out] >= thresholds[-1]
        known = held_out & (weights > 0)
        aucs.append(auc(lost[known], risk[known], weights[known]) if _both(lost[known]) else None)
    pooled = auc(lost, risk, weights)
    return CrossValidation(
        auc=float(np.mean([each for each in aucs if each is not None] or pooled)),
        auc_pooled=pooled,
        auc_by_fold=aucs,
        sensitivity=float(np.average(is_high, weights=weights * lost)),
        specificity=float(np.average(~is_high, weights=weights * (1 - lost))),
        thresholds=thresholds,
        calibration=calibration_bins(lost, risk, weights),
        n_patients=sample.n_patients,
        n_lost=int(lost.sum()),
        n_kept=int(((lost == 0) & (weights > 0)).sum()),
        bootstraps_per_fold=bootstraps,
    )


def _threshold(training: Sample, risk: np.ndarray) -> float:
    weights = training.scoring_weights
    if not _both(training.lost[weights > 0]):
        return 0.5
    return youden_threshold(training.lost, risk, weights)


def _both(lost: np.ndarray) -> bool:
    return bool(0 < lost.sum() < len(lost))


def _under_one_name(progress: Progress, step: str) -> Progress:
    return lambda share_done, _: progress(share_done, step)
