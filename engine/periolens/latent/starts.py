"""Where EM sets out from. Each function gives a batch of `theta`."""

import numpy as np

from periolens.latent.em import Likelihood


def random_starts(likelihood: Likelihood, n_starts: int, seed: int) -> np.ndarray:
    """Every other start centres its classes on people drawn from the sample."""
    space, sample = likelihood.space, likelihood.space.sample
    random = np.random.default_rng(seed)
    prior = np.ones((space.n_classes, 1))
    if likelihood.terms is not None:
        prior = np.zeros((space.n_classes, likelihood.terms.shape[1]))
    drawn = np.cumsum(sample.weights) / sample.n
    starts = []
    for start in range(n_starts):
        cells = np.zeros(space.free.shape)
        cells[:, sample.seen] = random.exponential(size=(space.n_classes, sample.seen.sum()))
        if start % 2 == 0:
            people = np.searchsorted(drawn[:-1], random.random(space.n_classes))
            cells = 1 + cells / 10 + (sample.codes[people, :, None] == np.arange(cells.shape[-1]))
        starts.append(likelihood.join(cells, prior))
    return likelihood.allowed(np.array(starts))


def off_boundary(likelihood: Likelihood, theta: np.ndarray, least: float) -> np.ndarray:
    """Parameters with no free probability below about `least`, from where EM can move them."""
    probabilities, prior = likelihood.split(theta)
    prior = np.maximum(prior, least) if likelihood.terms is None else prior
    return likelihood.allowed(likelihood.join(np.maximum(probabilities, least), prior))


def merged_and_split(
    likelihood: Likelihood, theta: np.ndarray, n_freed: int, random: np.random.Generator
) -> np.ndarray:
    """One of the `n_freed` least needed classes becomes half of another, in every way."""
    probabilities, prior = likelihood.split(theta)
    shares = prior[:, 0] + 1e-9 if likelihood.terms is None else np.ones(len(prior))
    roots = np.sqrt(probabilities).reshape(len(prior), -1)
    # Ward's cost of a merger, in Hellinger distance.
    cost = ((roots[:, None] - roots) ** 2).sum(axis=-1) / np.add.outer(1 / shares, 1 / shares)
    np.fill_diagonal(cost, np.inf)
    starts = []
    for freed in np.lexsort((shares, cost.min(axis=1)))[:n_freed]:
        for halved in np.delete(np.arange(len(prior)), freed):
            cells, before = probabilities + 0.01, prior.copy()
            tilt = np.exp(random.normal(0, 0.3, cells[0].shape))
            cells[freed], cells[halved] = cells[halved] * tilt, cells[halved] / tilt
            before[[freed, halved]] = before[halved] / (2 if likelihood.terms is None else 1)
            starts.append(likelihood.join(cells, before))
    return likelihood.allowed(np.array(starts))
