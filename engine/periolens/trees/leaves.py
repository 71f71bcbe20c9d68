"""What was seen in each leaf, and the risk that a fitted leaf is given."""

from dataclasses import replace

import numpy as np
import pandas as pd

from periolens.stats.intervals import standard_error, wilson
from periolens.stats.survival import kaplan_meier
from periolens.trees.growing import Grown
from periolens.trees.mixed import WIDE_SD
from periolens.trees.sample import Sample
from periolens.trees.tree import Leaf, Tree
from periolens.trees.wording import rule

_WELL_FOLLOWED_TEETH = 20


def observed_rate(sample: Sample, rows: np.ndarray) -> tuple[float, tuple[float, float]] | None:
    """Kaplan-Meier's risk among some teeth (with full follow-up, the share lost) and its interval.

    That is Wilson's, on the number of independent teeth that would be as precise as these
    clustered ones. None if no tooth was followed long enough.
    """
    if not rows.any():
        return None
    patient, time = sample.patient[rows], sample.time[rows]
    rate, influence = kaplan_meier(time, sample.lost[rows], sample.horizon)
    # The curve falls to 100% if the one tooth still in sight is lost, whatever became of the rest.
    if np.isnan(rate) or (rate == 1 and not sample.lost[rows].all()):
        return None
    n_patients = len(np.unique(patient))
    if rate in (0, 1):
        # With no variation to measure clustering by, each patient counts once.
        known = sample.scoring_weights[rows] > 0
        return rate, wilson(rate, len(np.unique(patient[known])))
    error = max(standard_error(influence, patient), float(np.sqrt(influence @ influence)))
    return rate, wilson(rate, 1 if n_patients == 1 else rate * (1 - rate) / error**2)


def with_counts(tree: Tree, sample: Sample) -> Tree:
    """The tree with the sample's counts and observed rates in its leaves."""
    leaf = sample.leaf_in(tree)
    counted = []
    for index, each in enumerate(tree.leaves):
        rows = leaf == index
        observed, interval = observed_rate(sample, rows) or (None, None)
        lost = int(sample.lost[rows].sum())
        counted.append(Leaf(each.risk, int(rows.sum()), lost, observed, interval))
    return tree.with_leaves(counted)


def finished(grown: Grown, sample: Sample) -> tuple[Tree, list[int]]:
    """A grown tree with its counts and final risks, and the groups whose risk the data overruled.

    A risk is averaged over the normal curve of patient effects. Where that curve is so wide that
    its tails would decide, it is averaged over the leaf's own patients, which gives the weighted
    rate. The model's weights for censoring take all leaves to lose teeth on one schedule, so a
    leaf with enough follow-up is weighted by its own censoring instead, which gives Kaplan-Meier's
    risk. Any other risk gives way to the observed rate if it is outside that rate's interval.
    """
    tree, leaf = grown.tree, sample.leaf_in(grown.tree)
    if grown.model.patient_sd > WIDE_SD:
        weights = sample.fitting_weights
        events, size = np.bincount(leaf, weights * sample.lost), np.bincount(leaf, weights)
        is_mixed = (events > 0) & (events < size)
        rates = np.where(is_mixed, events / size, (events + 0.5) / (size + 1))
        tree = tree.with_leaves(Leaf(float(rate)) for rate in rates)
    leaves = list(with_counts(tree, sample).leaves)
    is_censored = not sample.scoring_weights.all()
    followed = np.bincount(leaf, sample.time >= sample.horizon)
    overruled = []
    for index, each in enumerate(leaves):
        stands_alone = is_censored and followed[index] >= _WELL_FOLLOWED_TEETH
        if each.observed and (stands_alone or is_off(each)):
            leaves[index] = replace(each, risk=each.observed)
            overruled += [] if stands_alone else [index + 1]
    return tree.with_leaves(leaves), overruled


def is_off(leaf: Leaf) -> bool:
    """Whether the risk lies outside the observed rate's interval."""
    return leaf.interval is not None and not leaf.interval[0] <= leaf.risk <= leaf.interval[1]


def leaf_table(tree: Tree) -> pd.DataFrame:
    """A row a leaf. `observed`, `low` and `high` are blank where no tooth reached the horizon."""
    rows = [
        (group, rule(tree, path), leaf.n, leaf.events, leaf.risk, leaf.observed, *interval)
        for group, (path, leaf) in enumerate(zip(tree.paths, tree.leaves, strict=True), start=1)
        for interval in [leaf.interval or (None, None)]
    ]
    rates = ["risk", "observed", "low", "high"]
    table = pd.DataFrame(rows, columns=["group", "rule", "teeth", "lost", *rates])
    return table.astype(dict.fromkeys(rates, float))
