"""The pitfalls that Gansky lists, as checks on one run, and its verdict in words."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from periolens.regression.comparison.compare import Comparison
from periolens.regression.comparison.methods import METHODS, n_weights
from periolens.regression.comparison.study import Study
from periolens.regression.comparison.validation import Validation
from periolens.stats.metrics import auc

EVENTS_PER_WEIGHT = 10
LARGE_GAP = 0.05
GIVEAWAY_AUC = 0.95
_HEADINGS = {
    "giveaway": ("No predictor gives the outcome away", "A predictor may give the outcome away"),
    "weights": ("Enough events for the weights", "Too many weights for the events"),
    "gap": ("Training and validation agree", "A gap between training and validation"),
    "noise": ("The winner is clear", "The winner is within noise"),
}


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool
    message: str

    @property
    def heading(self) -> str:
        return _HEADINGS[self.name][not self.passed]


def checks(comparison: Comparison, validation: Validation) -> list[Check]:
    return [
        giveaway(comparison.study),
        _weights(comparison),
        _gap(comparison, validation),
        *([_noise(validation)] if len(validation.risks) > 1 else []),
    ]


def verdict(validation: Validation) -> str:
    leader = validation.leader
    area = validation.scores[leader]["auc"]
    lead = f"{METHODS[leader].title} has the highest AUC, {area:.2f}."
    if not validation.beats_chance(leader):
        return f"No method does clearly better than chance. {lead}"
    tied = _tied_with_leader(validation)
    if "logit" in tied:
        return f"{lead} Plain logistic regression is within noise of it, and easier to explain."
    if tied:
        others = _titles(tied) if len(tied) < 3 else f"{len(tied)} of the other methods"
        return f"{lead} Within noise of it: {others}."
    return lead + " It is clearly ahead of the others." * (len(validation.risks) > 1)


def giveaway(study: Study) -> Check:
    names = [name for name in study.predictors if _gives_away(study, name)]
    if not names:
        return Check("giveaway", True, "None predicts it almost perfectly on its own.")
    advice = "If it was recorded with or after the outcome, leave it out: every score is inflated."
    return Check("giveaway", False, f"Nearly settles it alone: {', '.join(names)}. {advice}")


def _gives_away(study: Study, name: str) -> bool:
    """By ranking nearly perfectly, or by a value that marks half the cases and nobody else."""
    y = study.y
    columns = study.X[:, [feature.column == name for feature in study.features]]
    values = pd.DataFrame(columns).pipe(lambda known: known.fillna(known.median())).to_numpy()
    if any(abs(auc(y, column) - 0.5) >= GIVEAWAY_AUC - 0.5 for column in values.T):
        return True
    level = np.unique(values, axis=0, return_inverse=True)[1].ravel()
    sizes, cases = np.bincount(level), np.bincount(level, y)
    if len(sizes) <= len(y) / 10 and auc(y, (cases / sizes)[level]) >= GIVEAWAY_AUC:
        return True
    return bool(cases[(cases == sizes) & (sizes >= 10)].sum() >= y.sum() / 2)


def _weights(comparison: Comparison) -> Check:
    events = int(np.bincount(comparison.study.y).min())
    counted = [name for name in ("logit", "ann") if name in comparison.models]
    weights = {name: n_weights(name, comparison.models[name]) for name in counted}
    passed = max(weights.values(), default=0) * EVENTS_PER_WEIGHT <= events
    sizes = "".join(f" {METHODS[name].title} has {n}." for name, n in weights.items())
    message = (
        f"{events:,} rows have the rarer outcome, enough for {events // EVENTS_PER_WEIGHT:,} "
        f"weights at {EVENTS_PER_WEIGHT} rows each.{sizes}"
    )
    advice = "" if passed else " Use fewer predictors, or more data."
    return Check("weights", passed, message + advice)


def _gap(comparison: Comparison, validation: Validation) -> Check:
    falls = [
        f"{METHODS[name].title.lower()} {comparison.training.auc(name):.2f} to "
        f"{validation.auc(name):.2f}"
        for name in validation.risks
        # Bagging grows deep trees on purpose, so its gap would always be wide.
        if name != "bagged" and comparison.training.auc(name) - validation.auc(name) > LARGE_GAP
    ]
    if not falls:
        return Check("gap", True, f"No AUC falls by more than {LARGE_GAP} on unseen rows.")
    message = f"The AUC falls on unseen rows: {'; '.join(falls)}. Report only the second figure."
    return Check("gap", False, message)


def _noise(validation: Validation) -> Check:
    leader = METHODS[validation.leader].title
    if tied := _tied_with_leader(validation):
        message = f"{leader} leads, but chance could explain its lead over: {_titles(tied)}."
        return Check("noise", False, message)
    return Check("noise", True, f"No other method is within noise of {leader.lower()}.")


def _tied_with_leader(validation: Validation) -> list[str]:
    leader = validation.leader
    others = [name for name in validation.risks if name != leader]
    return [name for name in others if validation.difference(leader, name).spans_zero]


def _titles(names: list[str]) -> str:
    return ", ".join(METHODS[name].title.lower() for name in names)
