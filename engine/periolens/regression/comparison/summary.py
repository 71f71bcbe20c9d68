"""A comparison as sentences, tables and JSON, the same on the page and the command line."""

from dataclasses import asdict
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from periolens.regression.comparison.compare import Comparison
from periolens.regression.comparison.explain import odds_ratios
from periolens.regression.comparison.methods import METHODS
from periolens.regression.comparison.pitfalls import checks, verdict
from periolens.regression.comparison.study import Study
from periolens.regression.comparison.validation import PAIRED, Estimate, Validation

MEASURES = {
    "auc": ("AUC", ".3f"),
    "brier": ("Brier score", ".3f"),
    "root_brier": ("Root of Brier", ".3f"),
    "sensitivity": ("Sensitivity", ".0%"),
    "specificity": ("Specificity", ".0%"),
    "lr_positive": ("Likelihood ratio +", ".2f"),
    "lr_negative": ("Likelihood ratio −", ".2f"),
}
RANKING, CALLING = list(MEASURES)[:3], list(MEASURES)[3:]


def description(study: Study) -> str:
    text = f"{len(study.y):,} rows, {study.y.sum():,} with {study.outcome}."
    if study.patient:
        text += f" {study.n_patients:,} patients by {study.patient}, each kept together."
    if study.n_left_out:
        text += f" {study.n_left_out:,} rows left out for a blank outcome or patient."
    if n_blank := np.isnan(study.X).any(axis=1).sum():
        text += f" In {n_blank:,} rows a blank predictor is filled with the training median."
    return text


def overlap_warning(first: Study, second: Study) -> str | None:
    """A second file validates nothing if it holds the first one's people."""
    if first.patients is not None and second.patients is not None:
        if n := len(np.intersect1d(first.patients, second.patients)):
            return (
                f"{n:,} patient identifiers are in both files. "
                "This is external validation only if they are different people."
            )
    elif np.array_equal(first.X, second.X, equal_nan=True):
        return "The second file holds the same rows as the first, so it validates nothing."
    return None


def reach(validation: Validation, treated: float) -> str:
    leader = validation.leader
    return (
        f"If we can treat {treated:.0%} as high risk, we reach "
        f"{validation.captured(leader, treated):.0%} of cases with the leading method, "
        f"{METHODS[leader].title.lower()}. Choosing by lot would reach {treated:.0%}."
    )


def tables(validation: Validation) -> dict[str, pd.DataFrame]:
    """By title: the scores, and the paired differences if there are several methods."""
    found = {
        "Scores, with 95% intervals": _scores_table(validation, RANKING),
        "Sensitivity and specificity, with the cut at the average risk": _scores_table(
            validation, CALLING
        ),
    }
    if len(validation.risks) > 1:
        leader = METHODS[validation.leader].title.lower()
        found[f"Paired differences from the leader, {leader}"] = _differences_table(validation)
    return found


def odds_ratio_table(comparison: Comparison) -> pd.DataFrame:
    why = "None: it separates the outcome, or repeats other predictors"
    ratios = odds_ratios(comparison).items()
    rows = [[label, f"{ratio:.2f}" if ratio else why] for label, ratio in ratios]
    return pd.DataFrame(rows, columns=["Predictor", "Odds ratio (95% interval)"])


def to_dict(comparison: Comparison) -> dict[str, Any]:
    """At the top level the scores are cross-validated; `split` holds those of the 70/30 split."""
    study, recommended = comparison.study, comparison.recommended
    return {
        "n": len(study.y),
        "n_events": int(study.y.sum()),
        "n_left_out": study.n_left_out,
        "patient": study.patient,
        "predictors": study.predictors,
        "recommended": "split" if recommended is comparison.split else "cross_validation",
        **validation_dict(comparison.cross_validation),
        "split": validation_dict(comparison.split),
        "training_auc": {name: comparison.training.auc(name) for name in comparison.models},
        "odds_ratios": {k: v and asdict(v) for k, v in odds_ratios(comparison).items()},
        "checks": {check.name: asdict(check) for check in checks(comparison, recommended)},
    }


def validation_dict(validation: Validation) -> dict[str, Any]:
    models = {
        name: {key: score and score.value for key, score in scores.items()}
        | {"intervals": {key: score and [score.low, score.high] for key, score in scores.items()}}
        for name, scores in validation.scores.items()
    }
    differences = {
        f"{second} - {first}": {k: asdict(validation.difference(second, first, k)) for k in PAIRED}
        for first, second in combinations(validation.risks, 2)
    }
    return {"verdict": verdict(validation), "models": models, "differences": differences}


def _cell(score: Estimate | None, spec: str) -> str:
    return "None: a count is 0" if score is None else format(score, spec)


def _scores_table(validation: Validation, measures: list[str]) -> pd.DataFrame:
    rows = [
        [METHODS[name].title, *(_cell(scores[key], MEASURES[key][1]) for key in measures)]
        for name, scores in validation.scores.items()
    ]
    return pd.DataFrame(rows, columns=["Method", *(MEASURES[key][0] for key in measures)])


def _differences_table(validation: Validation) -> pd.DataFrame:
    against = validation.leader
    rows = [
        [METHODS[name].title]
        + [f"{validation.difference(name, against, key):+{MEASURES[key][1]}}" for key in PAIRED]
        for name in validation.risks
        if name != against
    ]
    return pd.DataFrame(rows, columns=["Method", *(MEASURES[key][0] for key in PAIRED)])
