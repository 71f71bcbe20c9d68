"""`fit_tree`: from a follow-up table to a tree, with the paper's selection and validation."""

import warnings
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from periolens.errors import InputError
from periolens.formats.columns import find_column
from periolens.progress import Progress, part, silent
from periolens.stats.folds import assign_folds
from periolens.trees.cross_validation import cross_validate
from periolens.trees.follow_up import Columns, read_sample
from periolens.trees.growing import Settings, grow
from periolens.trees.predictors import Predictor, predictor_of
from periolens.trees.result import TreeFit, TreeWarning, result_of
from periolens.trees.sample import Sample
from periolens.trees.selection import select
from periolens.trees.tree import DEEPEST

PAPER_BOOTSTRAPS = 200
PAPER_FOLDS = 10
MOST_BOOTSTRAPS = 5000
_BOOTSTRAPS_PER_FOLD = 40


def fit_tree(
    data: pd.DataFrame,
    outcome: str,
    patient: str,
    predictors: Sequence[str],
    *,
    follow_up: str | None = None,
    horizon: float | None = None,
    ordered: Mapping[str, Sequence[str]] | None = None,
    unordered: Collection[str] = (),
    alpha: float = 0.05,
    min_leaf: int = 10,
    max_depth: int = DEEPEST,
    quadrature_points: int | None = None,
    bootstraps: int = 0,
    folds: int = 0,
    select_in_folds: bool = True,
    name: str = "Fitted tree",
    seed: int = 0,
    n_jobs: int | None = None,
    progress: Progress = silent,
) -> TreeFit:
    """Fit a logistic mixed-model tree to a table with a row for each tooth.

    Parameters
    ----------
    outcome, patient, predictors
        Column names. The outcome is 1 or yes for a lost tooth.
    follow_up, horizon
        The column of years to loss or last sighting, and the years that the risk is for.
    ordered, unordered
        Columns' categories from lowest to highest; columns whose numbers are only codes.
    alpha, min_leaf, max_depth
        The level of the Bonferroni stop, the fewest teeth in a leaf, the most forks on a path.
    quadrature_points
        1 is Laplace's approximation, as in glmertree. That is the default, but for 11 where
        patients have under five teeth each or their variance is over 4.
    bootstraps, folds
        For selecting predictors and for cross-validation. The paper has 200 and 10; 0 is off.
    select_in_folds
        False selects once, on all patients, as the paper does. That flatters the AUC.

    Warns
    -----
    TreeWarning
        For each of the result's `notices`, such as rows left out for a blank.
    """
    columns = Columns(outcome, patient, follow_up, horizon)
    settings = Settings(alpha, min_leaf, max_depth, quadrature_points)
    described = _predictors(data, columns, predictors, ordered or {}, unordered)
    sample, gaps = read_sample(data, columns, described)
    _check_resampling(sample, bootstraps, folds, seed)
    per_fold = min(bootstraps, _BOOTSTRAPS_PER_FOLD) if select_in_folds else 0
    selected, grown_at = np.array([bootstraps, bootstraps + 1]) / (
        bootstraps + 1 + folds * (per_fold + 1)
    )

    selection, chosen, cv = None, sample, None
    if bootstraps:
        report = part(progress, 0, selected)
        selection = select(sample, settings, bootstraps, (seed, 0), n_jobs, report)
        chosen = sample.only(selection.kept)
    grown = grow(chosen, settings, part(progress, selected, grown_at))
    if folds:
        events = np.bincount(sample.patient, sample.lost)
        cv = cross_validate(
            sample if select_in_folds else chosen,
            settings,
            assign_folds(events, folds, seed=seed),
            bootstraps=per_fold,
            seed=seed,
            n_jobs=n_jobs,
            progress=part(progress, grown_at, 1),
        )
    named = replace(grown, tree=replace(grown.tree, name=name, horizon_years=horizon))
    fit = result_of(named, sample, gaps, selection, cv)
    for notice in fit.notices:
        warnings.warn(notice, TreeWarning, stacklevel=2)
    return fit


def _predictors(
    data: pd.DataFrame,
    columns: Columns,
    names: Sequence[str],
    ordered: Mapping[str, Sequence[str]],
    unordered: Collection[str],
) -> list[Predictor]:
    names = [names] if isinstance(names, str) else names
    found = list(dict.fromkeys(find_column(data, name) for name in names))
    if not found:
        raise InputError("Name at least one predictor.")
    roles = [find_column(data, name) for name in (columns.outcome, columns.patient)]
    roles += [find_column(data, columns.follow_up)] if columns.follow_up is not None else []
    for place, name in enumerate(roles):
        if name in (*found, *roles[:place]):
            raise InputError(
                f"Column {name} is given two parts. The outcome, the patient, the follow-up and "
                "the predictors must be different columns."
            )
    orders = {find_column(data, name): levels for name, levels in ordered.items()}
    codes = {find_column(data, name) for name in unordered}
    if stray := sorted((orders.keys() | codes) - set(found)):
        raise InputError(f"Column {stray[0]} is given a kind, but is not among the predictors.")
    return [
        predictor_of(data[name], order=orders.get(name, ()), unordered=name in codes)
        for name in found
    ]


def _check_resampling(sample: Sample, bootstraps: int, folds: int, seed: int) -> None:
    if not 0 <= bootstraps <= MOST_BOOTSTRAPS:
        raise InputError(f"Use from 0 to {MOST_BOOTSTRAPS:,} bootstraps, not {bootstraps:,}.")
    most = min(sample.n_patients, 200)
    if folds != 0 and not 2 <= folds <= most:
        raise InputError(
            f"With {sample.n_patients:,} patients, use from 2 to {most} folds, or 0 for none."
        )
    if seed < 0:
        raise InputError("The seed must be 0 or more.")
