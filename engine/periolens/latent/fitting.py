"""Fit a latent class model. `estimator.LatentClassModel` is the same for scikit-learn."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from periolens.errors import InputError
from periolens.latent.constraints import Constraints, Space
from periolens.latent.em import Likelihood
from periolens.latent.model import ClassModel
from periolens.latent.posterior import log_joint, log_total, normalise
from periolens.latent.sample import Sample
from periolens.latent.search import SAME_LIKELIHOOD, Effort, search
from periolens.latent.starts import off_boundary, random_starts
from periolens.progress import Progress, silent

MAX_CLASSES = 50
MAX_STARTS = 5_000
_MAX_CELLS_OF_STARTS = 50_000_000


@dataclass(frozen=True, eq=False)
class Fit:
    """A model, with what it was fitted to and how the search went.

    `n_best` of the `n_starts` reached the best likelihood. On large data that is a floor, as
    starts that fall far behind are dropped.
    """

    model: ClassModel
    space: Space
    converged: bool
    n_steps: int
    n_starts: int
    n_best: int

    @property
    def sample(self) -> Sample:
        return self.space.sample

    @cached_property
    def joint(self) -> np.ndarray:
        """Log of each pattern's probability together with each class."""
        prior = self.model.prior(self.sample.terms)
        return log_joint(self.sample.codes, prior, self.model.probabilities)

    @cached_property
    def posterior(self) -> np.ndarray:
        """Each pattern's class probabilities."""
        return normalise(self.joint)

    @cached_property
    def log_pattern_probabilities(self) -> np.ndarray:
        return log_total(self.joint)

    @property
    def log_likelihood(self) -> float:
        shown = self.sample.weights > 0
        return float(self.sample.weights[shown] @ self.log_pattern_probabilities[shown])

    @property
    def n_parameters(self) -> int:
        return self.space.n_parameters

    @property
    def aic(self) -> float:
        return 2 * self.n_parameters - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        return float(np.log(self.sample.n) * self.n_parameters - 2 * self.log_likelihood)


def fit_classes(
    sample: Sample,
    n_classes: int,
    *,
    constraints: Constraints | None = None,
    start: tuple[np.ndarray, np.ndarray] | None = None,
    effort: Effort | None = None,
    progress: Progress = silent,
) -> Fit:
    """The maximum likelihood fit, with its classes by falling share.

    Parameters
    ----------
    start : (shares, probabilities), shaped as in `ClassModel`
        Climb from here alone, in place of random starts, and keep this order of classes.
    """
    effort = effort or Effort()
    check_size(n_classes, effort)
    space = Space(sample, n_classes, constraints or Constraints())
    if space.free.size * effort.n_starts > _MAX_CELLS_OF_STARTS:
        raise InputError("So many starts of so large a model would not fit in memory. Use fewer.")
    likelihood = Likelihood(space)
    if start is None:
        starts = random_starts(likelihood, effort.n_starts, effort.seed)
    else:
        starts = _given(likelihood, *start)
    runs = search(likelihood, starts, effort, progress, roam=start is None and n_classes > 2)
    best = runs.log_likelihood.argmax()
    model = _model(likelihood, runs.theta[best])
    fit = Fit(
        model=_by_falling_share(model, space.pinned) if start is None else model,
        space=space,
        converged=bool(runs.converged[best]),
        n_steps=int(runs.steps[best]),
        n_starts=len(starts),
        n_best=int((runs.log_likelihood > runs.log_likelihood[best] - SAME_LIKELIHOOD).sum()),
    )
    if not np.isfinite(fit.log_likelihood):
        raise InputError("The fixed values make some of the observed responses impossible.")
    return fit


def reordered(model: ClassModel, order: np.ndarray) -> ClassModel:
    """The model with the parameters of class `order[k]` in place k."""
    coefficients = model.coefficients
    return replace(
        model,
        shares=model.shares[order],
        probabilities=model.probabilities[order],
        target=order.tolist().index(model.target),
        coefficients=None if coefficients is None else coefficients[order] - coefficients[order[0]],
    )


def check_size(n_classes: int, effort: Effort) -> None:
    limits = {"classes": (n_classes, MAX_CLASSES), "starts": (effort.n_starts, MAX_STARTS)}
    for name, (value, most) in limits.items():
        if not (isinstance(value, int | np.integer) and 1 <= value <= most):
            raise InputError(f"The number of {name} must be from 1 to {most:,}, not {value}.")


def _given(likelihood: Likelihood, shares: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    wanted = likelihood.space.free.shape
    if np.shape(probabilities) != wanted or np.shape(shares) != wanted[:1]:
        raise InputError(f"The start must have {wanted} classes, items and levels.")
    prior = np.array(shares, dtype=float)[:, None]
    if likelihood.terms is not None:
        prior = np.log(np.maximum(prior, 1e-6)) * np.linalg.inv(likelihood.to_coefficients)[:, 0]
    return off_boundary(likelihood, likelihood.join(np.asarray(probabilities), prior)[None], 1e-4)


def _model(likelihood: Likelihood, theta: np.ndarray) -> ClassModel:
    space, sample = likelihood.space, likelihood.space.sample
    probabilities, prior = likelihood.split(theta)
    # EM only nears a boundary. A cell that holds next to nobody is on it.
    counts = space.pooled(likelihood.split(likelihood.expect(theta[None])[1][0])[0])
    lightest = min(sample.weights[sample.weights > 0].min(), 1)
    empty = space.free & (probabilities < 1e-5) & (counts < 1e-3 * lightest)
    probabilities = np.where(empty, 0, space.best_probabilities(probabilities * ~empty))
    shares, coefficients = prior[:, 0], None
    if likelihood.terms is not None:
        shares = sample.weights @ normalise(likelihood.terms @ prior.T) / sample.weights.sum()
        coefficients = (prior - prior[0]) @ likelihood.to_coefficients.T
    # The class of interest is presumed to be the one with the highest levels.
    severity = (probabilities @ np.arange(probabilities.shape[-1])).sum(axis=1)
    return ClassModel(
        items=sample.items,
        classes=tuple(f"Class {k + 1}" for k in range(space.n_classes)),
        shares=shares,
        probabilities=probabilities,
        n=sample.n,
        target=int(severity.argmax()),
        predictors=sample.predictors,
        coefficients=coefficients,
    )


def _by_falling_share(model: ClassModel, pinned: set[int]) -> ClassModel:
    order = np.arange(len(model.shares))
    movable = [k for k in order if k not in pinned]
    order[movable] = sorted(
        movable,
        key=lambda k: (-model.shares[k].round(5), model.probabilities[k].round(4).tolist()),
    )
    return reordered(model, order)
