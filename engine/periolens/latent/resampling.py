"""Bootstrap intervals, tests between models, and the choice of the number of classes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy.special import chdtrc

from periolens.errors import InputError
from periolens.latent.constraints import Constraints
from periolens.latent.fitting import Fit, check_size, fit_classes, reordered
from periolens.latent.goodness import entropy
from periolens.latent.model import ClassModel
from periolens.latent.posterior import MISSING
from periolens.latent.review import Review
from periolens.latent.sample import Sample, distinct_rows
from periolens.latent.search import Effort
from periolens.progress import Progress, part, silent

MAX_DRAWS = 10_000
MAX_SIMULATED = 1_000_000
_DRAW_STARTS = 10
_DRAW_TOLERANCE = 1e-8


@dataclass(frozen=True, eq=False)
class Intervals:
    """95% percentile intervals, shaped as in `ClassModel` with a last axis of low and high."""

    shares: np.ndarray
    probabilities: np.ndarray
    coefficients: np.ndarray | None


@dataclass(frozen=True)
class RatioTest:
    statistic: float
    df: int
    p_value: float


def bootstrap_intervals(
    fit: Fit, n_draws: int = 200, *, effort: Effort | None = None, progress: Progress = silent
) -> Intervals:
    """Refit to resampled people, matching each refit's classes to the model's."""
    effort = effort or Effort()
    models = _draws(partial(_refit, fit, effort), n_draws, effort, progress)

    def interval(name: str) -> np.ndarray:
        values = np.array([getattr(model, name) for model in models])
        return np.moveaxis(np.quantile(values, [0.025, 0.975], axis=0), 0, -1)

    coefficients = None if fit.model.coefficients is None else interval("coefficients")
    return Intervals(interval("shares"), interval("probabilities"), coefficients)


def ratio_test(restricted: Fit, full: Fit) -> RatioTest:
    """The chi-square likelihood-ratio test of a model against one that contains it."""
    _check_comparable(restricted, full)
    if restricted.space.n_classes != full.space.n_classes:
        raise InputError("Between numbers of classes only the bootstrap test is valid.")
    statistic, df = _statistic(restricted, full), full.n_parameters - restricted.n_parameters
    if df <= 0 or restricted.log_likelihood > full.log_likelihood + 1e-3:
        raise InputError("The first model must be a restriction of the second.")
    return RatioTest(statistic, df, float(chdtrc(df, statistic)))


def bootstrap_ratio_test(
    restricted: Fit,
    full: Fit,
    n_draws: int = 99,
    *,
    effort: Effort | None = None,
    progress: Progress = silent,
) -> RatioTest:
    """The likelihood-ratio test against data simulated from the restricted model."""
    _check_comparable(restricted, full)
    if restricted.sample.predictors != full.sample.predictors:
        raise InputError("The bootstrap test needs the same predictors in both models.")
    effort = effort or Effort()
    statistic = _statistic(restricted, full)
    draws = _draws(partial(_null_statistic, restricted, full), n_draws, effort, progress)
    p_value = (1 + sum(draw >= statistic - 1e-6 for draw in draws)) / (1 + n_draws)
    return RatioTest(statistic, full.n_parameters - restricted.n_parameters, p_value)


@dataclass(frozen=True, eq=False)
class Sweep:
    """Fits with more and more classes, each with its test against the one before, if any."""

    reviews: list[Review]
    p_values: list[float | None]

    @property
    def best(self) -> Review:
        """The identified model with the lowest BIC."""
        return min(self.reviews, key=lambda one: (one.identified is False, one.fit.bic))

    def to_frame(self) -> pd.DataFrame:
        rows = [
            {
                "classes": review.fit.space.n_classes,
                "log_likelihood": review.fit.log_likelihood,
                "n_parameters": review.fit.n_parameters,
                "g2": review.table.g2,
                "df": review.table.df,
                "aic": review.fit.aic,
                "bic": review.fit.bic,
                "entropy": entropy(review.fit),
                "smallest_share": float(review.fit.model.shares.min()),
                "starts_reaching_best": review.fit.n_best,
                "identified": review.identified,
                "bootstrap_p": p_value,
            }
            for review, p_value in zip(self.reviews, self.p_values, strict=True)
        ]
        return pd.DataFrame(rows, dtype=object)


def sweep(
    sample: Sample,
    class_counts: Iterable[int],
    *,
    constraints: Constraints | None = None,
    n_draws: int = 0,
    effort: Effort | None = None,
    progress: Progress = silent,
) -> Sweep:
    """Fit each number of classes; with `n_draws`, test each identified one against the last."""
    counts = sorted(set(class_counts))
    check_size(max(counts, default=0), effort or Effort())
    reviews: list[Review] = []
    p_values: list[float | None] = []
    for at, n_classes in enumerate(counts):
        stage = part(progress, at / len(counts), (at + 1) / len(counts))
        fitting = part(stage, 0, 0.1) if n_draws else stage
        review = Review(
            fit_classes(sample, n_classes, constraints=constraints, effort=effort, progress=fitting)
        )
        p_value = None
        if n_draws and reviews and review.identified is not False:
            p_value = bootstrap_ratio_test(
                reviews[-1].fit, review.fit, n_draws, effort=effort, progress=part(stage, 0.1, 1)
            ).p_value
        reviews.append(review)
        p_values.append(p_value)
    return Sweep(reviews, p_values)


def simulate_codes(model: ClassModel, prior: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Responses of people whose class probabilities are the rows of `prior`."""
    drawn = (random.random((len(prior), 1)) > prior.cumsum(axis=1)[:, :-1]).sum(axis=1)
    chance = random.random((len(prior), len(model.items)))
    codes = np.zeros(chance.shape, np.int8)
    for below in np.moveaxis(model.probabilities.cumsum(axis=-1), -1, 0)[:-1]:
        codes += chance > below[drawn]
    return codes


def _draws(
    draw: Callable[[np.random.Generator], Any], n_draws: int, effort: Effort, progress: Progress
) -> list[Any]:
    if not 1 <= n_draws <= MAX_DRAWS:
        raise InputError(f"The number of bootstrap draws must be from 1 to {MAX_DRAWS:,}.")
    generators = np.random.default_rng(effort.seed).spawn(n_draws)
    results = []
    for result in Parallel(effort.n_jobs, return_as="generator")(map(delayed(draw), generators)):
        results.append(result)
        progress(len(results) / n_draws, f"Bootstrap draw {len(results)} of {n_draws}")
    return results


def _refit(fit: Fit, effort: Effort, random: np.random.Generator) -> ClassModel:
    from scipy.optimize import linear_sum_assignment

    model = fit.model
    refit = fit_classes(
        fit.sample.resampled(random),
        fit.space.n_classes,
        constraints=fit.space.constraints,
        start=(model.shares, model.smoothed().probabilities),
        effort=replace(effort, tolerance=_DRAW_TOLERANCE, n_jobs=1),
    ).model
    if fit.space.pinned:
        return refit
    distance = ((model.probabilities[:, None] - refit.probabilities) ** 2).sum(axis=(2, 3))
    return reordered(refit, linear_sum_assignment(distance)[1])


def _null_statistic(restricted: Fit, full: Fit, random: np.random.Generator) -> float:
    """The statistic for simulated people with the sample's own gaps and predictors."""
    sample, model = restricted.sample, restricted.model
    if sample.n > MAX_SIMULATED:
        raise InputError(f"The bootstrap test simulates at most {MAX_SIMULATED:,} people.")
    rows = np.repeat(np.arange(len(sample.codes)), sample.resampled(random).weights.astype(int))
    prior = np.broadcast_to(model.prior(sample.terms), restricted.joint.shape)[rows]
    codes = np.where(sample.codes[rows] == MISSING, MISSING, simulate_codes(model, prior, random))
    terms = None if sample.terms is None else sample.terms[rows]
    first, pattern_of_row = distinct_rows(codes, terms)
    drawn = replace(
        sample,
        codes=codes[first],
        terms=None if terms is None else terms[first],
        pattern_of_row=pattern_of_row,
        row_weights=np.ones(len(rows)),
    )
    quick = Effort(_DRAW_STARTS, 1_500, _DRAW_TOLERANCE, int(random.integers(2**31)), 1)
    fits = [
        fit_classes(drawn, fit.space.n_classes, constraints=fit.space.constraints, effort=quick)
        for fit in (restricted, full)
    ]
    return _statistic(*fits)


def _statistic(restricted: Fit, full: Fit) -> float:
    return max(2 * (full.log_likelihood - restricted.log_likelihood), 0.0)


def _check_comparable(restricted: Fit, full: Fit) -> None:
    one, other = restricted.sample, full.sample
    if one.survey or other.survey:
        raise InputError("Likelihood-ratio tests do not hold with survey weights. Compare BIC.")
    if one.items != other.items or not np.isclose(one.n, other.n):
        raise InputError("Models that are compared must have the same people and indicators.")
