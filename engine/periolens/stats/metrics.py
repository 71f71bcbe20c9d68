"""How well predicted risks tell events from the rest. Outcomes are 0 or 1, and both must occur."""

import numpy as np
import pandas as pd


def auc(outcome: np.ndarray, risk: np.ndarray, weights: np.ndarray | None = None) -> float:
    """The chance that an event has the higher risk of a random pair; a tie counts half."""
    return auc_with_influence(outcome, risk, weights)[0]


def auc_with_influence(
    outcome: np.ndarray, risk: np.ndarray, weights: np.ndarray | None = None
) -> tuple[float, np.ndarray]:
    """The AUC, and each row's influence on it (DeLong), for `intervals.standard_error`."""
    _, level, events, others = _shares_by_risk(outcome, risk, weights)
    others_below = np.cumsum(others) - others / 2
    events_above = 1 - np.cumsum(events) + events / 2
    area = float(events @ others_below)
    placement = np.where(outcome == 1, others_below[level], events_above[level])
    return area, (placement - area) * _share_of_own_outcome(outcome, weights)


def roc(outcome: np.ndarray, risk: np.ndarray, weights: np.ndarray | None = None) -> pd.DataFrame:
    """`sensitivity` and `specificity` of calling every risk at or above each `threshold` high."""
    thresholds, _, events, others = _shares_by_risk(outcome, risk, weights)
    return pd.DataFrame(
        {
            "threshold": thresholds,
            "sensitivity": np.cumsum(events[::-1])[::-1].clip(max=1),
            "specificity": np.cumsum(others) - others,
        }
    )


def youden_threshold(
    outcome: np.ndarray, risk: np.ndarray, weights: np.ndarray | None = None
) -> float:
    """The threshold of `roc` with the greatest sum of sensitivity and specificity."""
    curve = roc(outcome, risk, weights)
    return float(curve.threshold[(curve.sensitivity + curve.specificity).idxmax()])


def calibration_bins(
    outcome: np.ndarray, risk: np.ndarray, weights: np.ndarray | None = None, n_bins: int = 10
) -> pd.DataFrame:
    """Mean `predicted` and `observed` risk of the `n` rows in each quantile of predicted risk.

    Equal risks share a bin, so there may be fewer bins than asked for.
    """
    weights = np.ones(len(risk)) if weights is None else weights
    edges = np.quantile(risk, np.arange(1, n_bins) / n_bins)
    rows = {"predicted": risk * weights, "observed": outcome * weights, "weight": weights, "n": 1}
    sums = pd.DataFrame(rows).groupby(np.searchsorted(edges, risk)).sum().query("weight > 0")
    means = sums[["predicted", "observed"]].div(sums.weight, axis=0)
    return means.assign(n=sums.n).reset_index(drop=True)


def _share_of_own_outcome(outcome: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    weights = np.ones(len(outcome)) if weights is None else weights
    is_event = outcome == 1
    return np.asarray(
        weights / np.where(is_event, weights[is_event].sum(), weights[~is_event].sum())
    )


def _shares_by_risk(
    outcome: np.ndarray, risk: np.ndarray, weights: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The distinct risks, each row's place in them, and the events' and others' shares at each."""
    distinct, level = np.unique(risk, return_inverse=True)
    share = _share_of_own_outcome(outcome, weights)
    events = np.bincount(level, weights=share * (outcome == 1))
    others = np.bincount(level, weights=share * (outcome != 1))
    return distinct, level, events, others
