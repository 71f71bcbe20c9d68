"""What the fitted models have learnt: odds ratios, the tree, and predictors by fifth of risk."""

import numpy as np
import pandas as pd
from scipy.special import expit

from periolens.regression.comparison.compare import Comparison
from periolens.regression.comparison.study import Feature, Study
from periolens.regression.comparison.validation import Estimate
from periolens.regression.formulas import plain_step
from periolens.regression.newton import climb
from periolens.regression.uncertainty import Uncertainty
from periolens.stats.intervals import Z_95, standard_error
from periolens.trees.predictors import Predictor
from periolens.trees.tree import Fork, Leaf, Node, Tree


def odds_ratios(comparison: Comparison) -> dict[str, Estimate | None]:
    """Of the logit on every row. None where a column separates the outcome or repeats others."""
    study, y = comparison.study, comparison.study.y
    kept = [j for j, f in enumerate(study.features) if (f.level,) != f.levels[:1]]
    filled = _filled(comparison)[:, kept]
    spreads = np.where(np.ptp(filled, axis=0) > 0, filled.std(axis=0), 1)
    X = np.column_stack([np.ones(len(y)), (filled - filled.mean(axis=0)) / spreads])

    def likelihood(slopes: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        linear = X @ slopes
        risk = expit(linear)
        value = np.sum(y * linear - np.logaddexp(0, linear))
        return value, (y - risk) @ X, (X.T * risk * (1 - risk)) @ X

    peak, axes = climb(likelihood, np.zeros(X.shape[1])), np.eye(X.shape[1])
    uncertainty = Uncertainty.of(axes, peak.information, peak.information)
    influences = (X * (y - expit(X @ peak.parameters))[:, None]) @ uncertainty.model
    found: dict[str, Estimate | None] = {}
    for i, j in enumerate(kept, 1):
        step = plain_step(study.X[:, j]) if np.unique(filled[:, i - 1]).size > 2 else 1.0
        label = _contrast(study.features[j], step)
        found[label], se = None, uncertainty.standard_error(axes[i], robust=False)
        if se is not None:
            se = se if study.patients is None else standard_error(influences[:, i], study.patients)
            logs = (peak.parameters[i] + Z_95 * se * np.array([0, -1, 1])) * step / spreads[i - 1]
            found[label] = Estimate(*np.exp(logs).tolist()) if np.abs(logs).max() < 50 else None
    return found


def drawn_tree(comparison: Comparison) -> Tree:
    """The pruned tree grown on every row."""
    study, grown = comparison.study, comparison.models["cart"][-1].tree_
    names = [feature.name for feature in study.features]

    def node(i: int) -> Node:
        if grown.children_left[i] < 0:
            n, risk = int(grown.n_node_samples[i]), float(grown.value[i, 0, 1])
            return Leaf(risk, n, round(risk * n))
        above, below = node(grown.children_right[i]), node(grown.children_left[i])
        cut = float(f"{grown.threshold[i]:.7g}")  # scikit-learn's trees work in single precision
        return Fork(names[grown.feature[i]], above, below, cut=cut)

    predictors = [Predictor(f.name, "numeric" if f.is_number else "yes_no") for f in study.features]
    return Tree(node(0), tuple(predictors), name="Pruned tree")


def by_fifth_of_risk(study: Study, risk: np.ndarray, predictor: str) -> pd.DataFrame:
    """A number's recorded values, standardised, in each `fifth`. Equal risks share a fifth."""
    values = study.X[:, study.features.index(Feature(predictor))]
    fifth = np.ceil(5 * pd.Series(risk).rank(pct=True)).astype(int)
    standardised = (values - np.nanmean(values)) / (np.nanstd(values) or 1)
    return pd.DataFrame({"fifth": fifth, "value": standardised}).dropna()


def _filled(comparison: Comparison) -> np.ndarray:
    imputer = next(iter(comparison.models.values()))[0]
    return np.asarray(imputer.transform(comparison.study.X))


def _contrast(feature: Feature, step: float) -> str:
    if feature.is_number:
        return f"{feature.column}: {step:g} more"
    if feature.marks_blank:
        return feature.name
    return f"{feature.column}: {feature.level} against {feature.levels[0]}"
