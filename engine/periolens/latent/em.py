"""EM for many starts at once, as two matrix products over the distinct patterns.

The parameters of a batch are one array `theta` of shape (n_starts, n_classes, width): a class's
item probabilities, flattened, and then its share or, with predictors, its coefficients.
"""

from dataclasses import dataclass

import numpy as np

from periolens.errors import InputError
from periolens.latent.constraints import Space
from periolens.latent.posterior import MISSING
from periolens.latent.sample import distinct_rows

_CELLS_PER_BLOCK = 131_072
# Smaller posteriors count for nothing, and as subnormal numbers they would be slow.
_LOWEST_LOG = -50.0


class Likelihood:
    """A sample laid out for EM. Single precision is twice as fast, and enough to compare starts.

    The design has a column for each level but an item's first, and one for each distinct set of
    rows in which an item is observed, so binary items cost one column each and not two.
    """

    def __init__(self, space: Space, dtype: type = np.float64) -> None:
        sample = space.sample
        self.space, self.dtype = space, dtype
        self.floor = 1e-13 if dtype is np.float64 else 1e-6
        self.n_cells = sample.seen.size
        self.weights: np.ndarray = sample.weights.astype(dtype)
        self.item, later = np.nonzero(sample.seen[:, 1:])
        self.level = later + 1
        observed = np.vstack([np.ones(len(sample.codes), bool), sample.codes.T != MISSING])
        first, mask = distinct_rows(np.packbits(observed, axis=1))
        self.everyone, self.mask_of_item = len(self.item) + mask[0], len(self.item) + mask[1:]
        self.items_of_mask = np.equal.outer(mask[1:], np.arange(len(first))).astype(float)
        columns = [sample.codes.T[self.item] == self.level[:, None], observed[first]]
        self.design: np.ndarray = np.vstack(columns).astype(dtype)
        self.terms, self.to_coefficients = _whitened(sample.terms, sample.weights)

    def split(self, theta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The item probabilities, and the shares or coefficients."""
        shape = (*theta.shape[:-1], *self.space.sample.seen.shape)
        return theta[..., : self.n_cells].reshape(shape), theta[..., self.n_cells :]

    def join(self, probabilities: np.ndarray, prior: np.ndarray) -> np.ndarray:
        return np.concatenate([probabilities.reshape(*prior.shape[:-1], -1), prior], axis=-1)

    def expect(self, theta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each start's log-likelihood, and its expected counts, laid out like `theta`.

        In the place of coefficients stands the gradient.
        """
        probabilities, prior = self.split(theta)
        slopes = self._slopes(probabilities, prior)
        sums, gradient = np.zeros(slopes.shape), np.zeros(prior.shape)
        log_likelihood = np.zeros(len(theta))
        step = max(256, _CELLS_PER_BLOCK // len(slopes))
        for start in range(0, len(self.weights), step):
            block = slice(start, start + step)
            design, weights = self.design[:, block], self.weights[block]
            joint = (slopes @ design).reshape(*theta.shape[:2], -1)
            if self.terms is not None:
                before = prior @ self.terms[block].T
                joint += before
                log_likelihood -= _spread(before, weights) @ weights
            log_likelihood += _spread(joint, weights) @ weights
            sums += joint.reshape(len(slopes), -1) @ design.T
            if self.terms is not None:
                gradient += (joint - before) @ self.terms[block]
        sums = sums.reshape(*theta.shape[:2], -1)
        of_prior = sums[..., self.everyone, None] if self.terms is None else gradient
        return log_likelihood, self.join(self._counts(sums), of_prior)

    def step(self, theta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The log-likelihood of `theta`, and parameters that are at least as likely."""
        log_likelihood, expected = self.expect(theta)
        if self.terms is not None:
            # Böhning's bound on the curvature of a multinomial logit: this step never overshoots.
            tail = np.s_[..., self.n_cells :]
            expected[tail] = theta[tail] + 2 * expected[tail] / self.space.sample.n
        return log_likelihood, self.allowed(expected)

    def allowed(self, theta: np.ndarray) -> np.ndarray:
        """Counts, or probabilities that have strayed, scaled to meet the constraints."""
        counts, prior = self.split(theta)
        if self.terms is None:
            prior = self.space.best_shares(prior[..., 0])[..., None]
        return self.join(self.space.best_probabilities(counts), prior)

    def _slopes(self, probabilities: np.ndarray, prior: np.ndarray) -> np.ndarray:
        logs = np.log(np.maximum(probabilities, self.floor)).reshape(-1, *probabilities.shape[2:])
        of_levels = logs[:, self.item, self.level] - logs[:, self.item, 0]
        slopes = np.hstack([of_levels, logs[..., 0].copy() @ self.items_of_mask])
        if self.terms is None:
            slopes[:, self.everyone] += np.log(np.maximum(prior.ravel(), self.floor))
        return slopes.astype(self.dtype)

    def _counts(self, sums: np.ndarray) -> np.ndarray:
        counts = np.zeros((*sums.shape[:2], *self.space.sample.seen.shape))
        counts[..., self.item, self.level] = sums[..., : len(self.item)]
        later = sum(counts[..., level] for level in range(1, counts.shape[-1]))
        counts[..., 0] = sums[..., self.mask_of_item] - later
        return counts


@dataclass(frozen=True)
class Leap:
    """Where a cycle ended. `log_likelihood` is a floor on that of `theta`."""

    theta: np.ndarray
    log_likelihood: np.ndarray
    reach: np.ndarray


def leap(likelihood: Likelihood, theta: np.ndarray, reach: np.ndarray) -> Leap:
    """One cycle of SQUAREM (Varadhan and Roland 2008): two EM steps, a jump, and a third step.

    A jump that lowers the likelihood is not taken. `reach` limits each start's jump.
    """
    _, once = likelihood.step(theta)
    plain, twice = likelihood.step(once)
    change, bend = once - theta, twice - 2 * once + theta
    ratio = (change**2).sum(axis=(1, 2)) / np.maximum((bend**2).sum(axis=(1, 2)), 1e-200)
    length = np.clip(np.sqrt(ratio), 1, reach)
    jump = theta + 2 * length[:, None, None] * change + length[:, None, None] ** 2 * bend
    # EM cannot leave a probability of zero, so a jump may only approach it.
    bounded = np.s_[..., : None if likelihood.terms is None else likelihood.n_cells]
    jump[bounded] = np.maximum(jump[bounded], twice[bounded] / 10)
    jumped, landed = likelihood.step(likelihood.allowed(jump))
    taken = jumped >= plain
    return Leap(
        theta=np.where(taken[:, None, None], landed, twice),
        log_likelihood=np.maximum(jumped, plain),
        reach=np.where(taken, np.maximum(reach, 3 * length), np.maximum(length / 3, 1)),
    )


def _spread(joint: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Turn logs, in place, into each pattern's people spread over the classes (axis 1).

    Returns the log of each pattern's total.
    """
    top = joint.max(axis=1, keepdims=True)
    joint -= top
    np.exp(np.maximum(joint, _LOWEST_LOG, out=joint), out=joint)
    total = joint.sum(axis=1, keepdims=True)
    joint *= weights / total
    return np.asarray((np.log(total) + top)[:, 0], dtype=float)


def _whitened(
    terms: np.ndarray | None, weights: np.ndarray
) -> tuple[np.ndarray | None, np.ndarray]:
    """Uncorrelated terms with unit mean squares, and the matrix that makes them."""
    if terms is None:
        return None, np.eye(1)
    scaled = terms * np.sqrt(weights / weights.sum())[:, None]
    sizes = np.maximum(np.linalg.norm(scaled, axis=0), 1e-200)
    if np.linalg.matrix_rank(scaled / sizes, tol=1e-9) < terms.shape[1]:
        raise InputError(
            "A predictor is constant, or follows from the others; in a bootstrap, a rare category "
            "can cause that. Leave it out, or merge its categories."
        )
    matrix = np.linalg.inv(np.linalg.qr(scaled, mode="r"))
    return terms @ matrix, matrix
