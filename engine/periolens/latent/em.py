"""EM for many starts at once, as two matrix products over the distinct patterns.

The parameters of a batch are one array `theta` of shape (n_starts, n_classes, width): a class's
item probabilities, flattened, and then its share or, with predictors, its coefficients.
"""

from copy import copy
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from periolens.errors import InputError
from periolens.latent.constraints import Space
from periolens.latent.posterior import MISSING
from periolens.latent.sample import Sample, distinct_rows

_CELLS_PER_BLOCK = 131_072
# Smaller posteriors count for nothing, and as subnormal numbers they would be slow.
_LOWEST_LOG = -50.0


class Likelihood:
    """A sample laid out for EM.

    The design is kept as bytes, in blocks of patterns that fit the processor's cache once they
    are floats. Reading it from memory as floats would take longer than the products do.
    """

    def __init__(self, space: Space) -> None:
        sample = space.sample
        self.space, self.weights, self.floor = space, sample.weights, 1e-13
        design, self.to_cells, self.everyone = _design(sample)
        self.to_rows, self.size, self.n_cells = self.to_cells.T, design.size, sample.seen.size
        step = 64 * int(np.clip(_CELLS_PER_BLOCK // (64 * len(design)), 1, 16))
        blocks = [slice(at, at + step) for at in range(0, len(self.weights), step)]
        self.blocks = [(block, design[:, block].astype(np.uint8)) for block in blocks]
        self.terms, self.to_coefficients = _whitened(sample.terms, sample.weights)

    def in_single_precision(self) -> "Likelihood":
        """Faster, and enough to compare starts."""
        single = copy(self)
        single.weights, single.floor = self.weights.astype(np.float32), 1e-6
        return single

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
        prior, slopes = self.split(theta)[1], self._slopes(theta)
        sums, gradient = np.zeros(slopes.mT.shape), np.zeros(prior.shape)
        log_likelihood = np.zeros(len(theta))
        for block, as_bytes in self.blocks:
            design, weights = as_bytes.astype(slopes.dtype), self.weights[block]
            joint = slopes @ design
            if self.terms is not None:
                before = prior @ self.terms[block].T
                joint += before
                log_likelihood -= _spread(before, weights) @ weights
            log_likelihood += _spread(joint, weights) @ weights
            sums += design @ joint.mT.copy()  # contiguous, for BLAS's faster kernel
            if self.terms is not None:
                gradient += (joint - before) @ self.terms[block]
        of_prior = sums[:, self.everyone, :, None] if self.terms is None else gradient
        return log_likelihood, self.join(_applied(self.to_cells, sums.mT), of_prior)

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

    def _slopes(self, theta: np.ndarray) -> np.ndarray:
        """What each row of the design adds to the log probability of a pattern in each class."""
        logs = np.log(np.maximum(theta, self.floor))
        slopes = _applied(self.to_rows, logs[..., : self.n_cells])
        if self.terms is None:
            slopes[..., self.everyone] += logs[..., -1]
        return slopes.astype(self.weights.dtype, order="C")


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


def _design(sample: Sample) -> tuple[np.ndarray, csr_array, int]:
    """Yes-or-no rows over the patterns, the matrix that makes cells of them, and the all-yes row.

    An item's first level is "observed" less its other levels. Equal rows are kept once, and items
    are mostly observed together, so a binary item costs about one row and not two.
    """
    codes = np.ascontiguousarray(sample.codes.T)
    item, later = np.nonzero(sample.seen[:, 1:])
    shown = codes[item] == (later[:, None] + 1).astype(np.int8)
    rows = np.vstack([shown, codes != MISSING, np.ones(codes.shape[1], bool)])
    first, row = distinct_rows(np.packbits(rows, axis=1))
    of_level, of_item = np.split(row[:-1], [len(item)])
    cell = np.arange(sample.seen.size).reshape(sample.seen.shape)
    signs = np.repeat([1.0, 1.0, -1.0], [len(item), len(codes), len(item)])
    at = np.r_[cell[item, later + 1], cell[:, 0], cell[item, 0]], np.r_[of_level, of_item, of_level]
    return rows[first], csr_array((signs, at), shape=(cell.size, len(first))), int(row[-1])


def _applied(matrix: csr_array, vectors: np.ndarray) -> np.ndarray:
    """The matrix times each vector along the last axis."""
    flat = vectors.reshape(-1, vectors.shape[-1])
    return np.asarray(matrix @ flat.T).T.reshape(*vectors.shape[:-1], -1)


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
