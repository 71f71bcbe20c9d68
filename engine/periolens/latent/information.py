"""What the data can tell about the parameters: identification and standard errors."""

from dataclasses import dataclass

import numpy as np

from periolens.latent.em import Likelihood
from periolens.latent.fitting import Fit
from periolens.latent.posterior import MISSING, normalise, posterior

MAX_PARAMETERS_FOR_RANK = 500
MAX_PARAMETERS_FOR_ERRORS = 2_000
_BATCH = 32


@dataclass(frozen=True, eq=False)
class Errors:
    """Standard errors, shaped as in `ClassModel`; NaN for what is fixed or on the boundary."""

    shares: np.ndarray
    probabilities: np.ndarray
    coefficients: np.ndarray | None


def is_identified(fit: Fit) -> bool | None:
    """Whether any data could settle the parameters; None for a model too large to check.

    Goodman's test: at a random point, the Jacobian of the pattern probabilities has full rank.
    """
    space, sample = fit.space, fit.sample
    if fit.n_parameters > MAX_PARAMETERS_FOR_RANK:
        return (
            False if np.log(fit.n_parameters) > np.log(sample.seen.sum(1).clip(1)).sum() else None
        )
    if fit.n_parameters == 0:
        return True
    random = np.random.default_rng(0)
    probabilities = space.best_probabilities(random.uniform(0.2, 1, space.free.shape))
    # Any responses will do, so long as they are observed where the sample's are.
    columns = [*(sample.codes != MISSING).T, *([] if sample.terms is None else sample.terms.T)]
    each = 2 * probabilities[:, 0].size + 400 // len(columns)
    rows = np.concatenate([random.choice(np.flatnonzero(c), each) for c in columns if c.any()])
    codes = (random.random((len(rows), *sample.seen.shape)) * sample.seen).argmax(axis=-1)
    codes[sample.codes[rows] == MISSING] = MISSING
    prior, terms = space.best_shares(random.uniform(0.5, 1, space.n_classes))[:, None], None
    if sample.terms is not None:
        terms = np.linalg.qr(sample.terms)[0][rows] * np.sqrt(len(sample.terms))
        prior = random.normal(0, 0.5, (space.n_classes, terms.shape[1]))
    directions = _directions(fit, probabilities, prior)
    jacobian = _scores(codes, terms, probabilities, prior) @ directions.T
    singular = np.linalg.svd(jacobian, compute_uv=False)
    return bool((singular > 1e-9 * np.sqrt(len(rows))).sum() == len(directions))


def standard_errors(fit: Fit) -> Errors | None:
    """From the observed information, or a sandwich with survey weights.

    Parameters on the boundary are held there. None if the information is singular or too large.
    """
    if not 0 < fit.n_parameters <= MAX_PARAMETERS_FOR_ERRORS:
        return None
    model, sample, likelihood = fit.model, fit.sample, Likelihood(fit.space)
    prior = model.shares[:, None]
    if model.coefficients is not None:
        prior = model.coefficients @ np.linalg.inv(likelihood.to_coefficients).T
    theta = likelihood.join(model.probabilities, prior)
    directions = _directions(fit, model.probabilities, prior)
    inverse = _inverse(_information(likelihood, theta, directions)) if len(directions) else None
    if inverse is None:
        return None
    if sample.survey:
        squares = np.bincount(sample.pattern_of_row, sample.row_weights**2)
        scores = _scores(sample.codes, likelihood.terms, model.probabilities, prior) @ directions.T
        inverse = inverse @ (scores.T * squares) @ scores @ inverse

    def spread(slopes: np.ndarray) -> np.ndarray:
        variance = (np.tensordot(inverse, slopes, 1) * slopes).sum(axis=0)
        return np.sqrt(np.where(variance > 0, variance, np.nan))

    of_items, of_prior = likelihood.split(directions.reshape(-1, *theta.shape))
    if likelihood.terms is None:
        return Errors(spread(of_prior[..., 0]), spread(of_items), None)
    each = model.prior(sample.terms)
    curve = each[:, :, None] * (np.eye(len(prior)) - each[:, None])
    share_slopes = np.einsum("n,nkm,nt->kmt", sample.weights / sample.n, curve, likelihood.terms)
    return Errors(
        shares=spread(np.einsum("kmt,dmt->dk", share_slopes, of_prior)),
        probabilities=spread(of_items),
        coefficients=spread(of_prior @ likelihood.to_coefficients.T),
    )


def _directions(fit: Fit, probabilities: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """A row for each way in which the parameters are free to move, laid out like `theta`."""
    space, (n_classes, _, n_levels) = fit.space, probabilities.shape
    n_cells = probabilities[0].size
    place = np.arange(n_classes * (n_cells + prior.shape[1])).reshape(n_classes, -1)
    first_cell = place[:, :n_cells:n_levels]
    inside = space.free & (probabilities > 0) & fit.sample.seen.any(axis=1, keepdims=True)
    moves: list[tuple[np.ndarray, np.ndarray]] = []
    for number in np.unique(space.tie):
        tied = space.tie == number
        levels = np.flatnonzero(inside[tied].any(axis=0))
        moves += [(first_cell[tied] + up, first_cell[tied] + levels[0]) for up in levels[1:]]
    if fit.sample.terms is None:
        free = place[space.free_shares, -1]
        moves += [(up, free[0]) for up in free[1:]]
    else:
        moves += [(up, place[0, :0]) for up in place[1:, n_cells:].ravel()]
    directions = np.zeros((len(moves), place.size))
    for row, (up, down) in zip(directions, moves, strict=True):
        row[up], row[down] = 1, -1
    return directions


def _scores(
    codes: np.ndarray, terms: np.ndarray | None, probabilities: np.ndarray, prior: np.ndarray
) -> np.ndarray:
    """Each row's gradient of its log probability, laid out like `theta`."""
    before = prior[:, 0] if terms is None else normalise(terms @ prior.T)
    after = np.nan_to_num(posterior(codes, before, probabilities))
    shown = codes[:, None, :, None] == np.arange(probabilities.shape[-1])
    of_items = (shown * _reciprocal(probabilities)).reshape(*after.shape, -1) * after[..., None]
    if terms is None:
        of_prior = (after * _reciprocal(before))[..., None]
    else:
        of_prior = (after - before)[..., None] * terms[:, None]
    return np.concatenate([of_items, of_prior], axis=-1).reshape(len(codes), -1)


def _information(likelihood: Likelihood, theta: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """Central differences of the exact gradient, which is an expected count over a probability."""
    is_probability = np.ones(theta.shape, bool)
    is_probability[:, likelihood.n_cells :] = likelihood.terms is None
    room = np.where(is_probability, np.maximum(theta, 1e-9), 1).ravel()
    steps = 1e-4 * np.where(directions != 0, room, 1).min(axis=1)[:, None]

    def gradient(shifts: np.ndarray) -> np.ndarray:
        points = theta + shifts.reshape(-1, *theta.shape)
        slopes = likelihood.expect(points)[1] * np.where(is_probability, _reciprocal(points), 1)
        return np.asarray(slopes.reshape(len(points), -1))

    batches = np.array_split(directions * steps, -(-len(directions) // _BATCH))
    change = np.vstack([gradient(-shifts) - gradient(shifts) for shifts in batches])
    information = change / (2 * steps) @ directions.T
    return np.asarray((information + information.T) / 2)


def _inverse(information: np.ndarray) -> np.ndarray | None:
    diagonal = np.diag(information)
    if not (diagonal > 1e-6).all():
        return None
    scale = np.sqrt(np.outer(diagonal, diagonal))
    if np.linalg.eigvalsh(information / scale)[0] < 1e-6:
        return None
    return np.asarray(np.linalg.inv(information / scale) / scale)


def _reciprocal(values: np.ndarray) -> np.ndarray:
    return np.asarray(np.divide(1, values, out=np.zeros(values.shape), where=values > 0))
