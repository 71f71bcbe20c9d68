"""How well a model fits, and how well it separates its classes."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import chdtrc, entr

from periolens.latent.fitting import Fit
from periolens.latent.posterior import MISSING
from periolens.latent.sample import distinct_rows

_MAX_PAIRED_CELLS = 2_000


@dataclass(frozen=True)
class TableFit:
    """The model against the full table of responses.

    There is a table for each set of observed items and predictor values, so with missing values
    the statistics also test that they are missing completely at random.

    `p_value` is None where the chi-square distribution does not hold: with survey weights, with
    no degrees of freedom, or with more cells than people. `chi_square` and `df` are None where
    they are too large to hold.
    """

    g2: float
    chi_square: float | None
    df: int | None
    p_value: float | None


def table_fit(fit: Fit) -> TableFit:
    sample = fit.sample
    observed = sample.codes != MISSING
    first, table = distinct_rows(np.packbits(observed, axis=1), sample.terms)
    totals = np.bincount(table, sample.weights)
    log_ratio = np.log(sample.weights / totals[table]) - fit.log_pattern_probabilities
    g2 = max(float(2 * sample.weights @ log_ratio), 0.0)
    with np.errstate(over="ignore"):
        chi_square = max(float(sample.weights @ np.exp(log_ratio) - sample.n), 0.0)
        cells = float(np.where(observed[first], sample.seen.sum(axis=1), 1.0).prod(axis=1).sum())
    df = int(cells) - len(first) - fit.n_parameters if cells < 2**53 else None
    holds = df is not None and df > 0 and cells <= sample.n and not sample.survey
    return TableFit(
        g2=g2,
        chi_square=chi_square if math.isfinite(chi_square) else None,
        df=df,
        p_value=float(chdtrc(df, g2)) if holds else None,
    )


def entropy(fit: Fit) -> float | None:
    """Relative entropy: 1 when everyone's class is certain, 0 when all classes are as likely."""
    if fit.space.n_classes == 1:
        return None
    doubt = fit.sample.weights @ entr(fit.posterior).sum(axis=1) / fit.sample.n
    return float(1 - doubt / np.log(fit.space.n_classes))


def mean_posteriors(fit: Fit) -> np.ndarray:
    """Row k: the mean class probabilities of those assigned to k; NaN if nobody is."""
    assigned = np.eye(fit.space.n_classes)[fit.posterior.argmax(axis=1)].T * fit.sample.weights
    people = assigned.sum(axis=1, keepdims=True)
    return np.asarray(assigned @ fit.posterior / np.where(people > 0, people, np.nan))


def pair_residuals(fit: Fit) -> pd.DataFrame | None:
    """How far each pair of items is from local independence, worst first; None for a huge model.

    `chi_square` compares the pair's two-way table with the model's, and `strength` is the root of
    its share per person: a correlation that the classes leave unexplained. A pair is `dependent`
    if it passes a 5% test after Bonferroni's correction.
    """
    sample = fit.sample
    item, level = np.nonzero(sample.seen)
    if len(item) > _MAX_PAIRED_CELLS:
        return None
    shown = sample.one_hot[:, item, level].astype(float)
    counts = (shown.T * sample.weights) @ shown
    observed = (sample.codes != MISSING).astype(float)
    expected = np.zeros_like(counts)
    for k, cells in enumerate(fit.model.probabilities[:, item, level]):
        people = (observed.T * (sample.weights * fit.posterior[:, k])) @ observed
        expected += people[np.ix_(item, item)] * np.outer(cells, cells)
    of_item = np.eye(len(sample.items))[item]
    chi_square = of_item.T @ ((counts - expected) ** 2 / np.maximum(expected, 1e-9)) @ of_item
    if sample.survey:  # Kish's design effect of unequal weights.
        chi_square /= np.mean(sample.row_weights**2)
    both = of_item.T @ counts @ of_item
    free = np.maximum(sample.seen.sum(axis=1) - 1, 0)
    pairs = np.nonzero(np.triu(np.outer(free, free) * both, 1))
    df, names = free[pairs[0]] * free[pairs[1]], np.array(fit.model.item_names, dtype=object)
    found = pd.DataFrame(
        {
            "first": names[pairs[0]],
            "second": names[pairs[1]],
            "chi_square": chi_square[pairs],
            "df": df,
            "p_value": chdtrc(df, chi_square[pairs]),
            "strength": np.sqrt(chi_square[pairs] / both[pairs]),
        }
    )
    found["dependent"] = found.p_value * len(found) < 0.05
    return found.sort_values(["p_value", "strength"], ascending=[True, False], ignore_index=True)
