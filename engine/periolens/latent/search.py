"""The search for the best likelihood from many starts."""

from dataclasses import dataclass

import numpy as np
from joblib import Parallel, delayed

from periolens.latent.em import Likelihood, leap
from periolens.progress import Progress, part

_STEPS_PER_CYCLE = 3
# Below this many design cells a step costs next to nothing, and every start runs to its end.
_SMALL = 30_000
_STARTS_PER_BATCH = 20
_ROUGH_TOLERANCE = 1e-5
# A start is dropped when this many cycles at its recent pace would not catch the leader.
_PATIENCE = 25
# A likelihood that this many starts reach is taken to be the best there is.
_AGREEING_STARTS = 3


@dataclass(frozen=True)
class Effort:
    """`tolerance` is the gain in log-likelihood per person at which a start has converged."""

    n_starts: int = 50
    max_steps: int = 10_000
    tolerance: float = 1e-12
    seed: int = 0
    n_jobs: int | None = None


@dataclass(frozen=True)
class Runs:
    """Each start's parameters, log-likelihood and number of EM steps, and whether it converged."""

    theta: np.ndarray
    log_likelihood: np.ndarray
    steps: np.ndarray
    converged: np.ndarray


def random_starts(likelihood: Likelihood, effort: Effort) -> np.ndarray:
    """Every other start centres its classes on people drawn from the sample."""
    space, sample = likelihood.space, likelihood.space.sample
    random = np.random.default_rng(effort.seed)
    prior = np.ones((space.n_classes, 1))
    if likelihood.terms is not None:
        prior = np.zeros((space.n_classes, likelihood.terms.shape[1]))
    drawn = np.cumsum(sample.weights) / sample.n
    starts = []
    for start in range(effort.n_starts):
        cells = np.zeros(space.free.shape)
        cells[:, sample.seen] = random.exponential(size=(space.n_classes, sample.seen.sum()))
        if start % 2 == 0:
            people = np.searchsorted(drawn[:-1], random.random(space.n_classes))
            cells = 1 + cells / 10 + sample.one_hot[people]
        starts.append(likelihood.join(cells, prior))
    return likelihood.allowed(np.array(starts))


def search(
    likelihood: Likelihood, starts: np.ndarray, effort: Effort, progress: Progress, *, roam: bool
) -> Runs:
    """Climb from each start. On large data only those that prove promising are finished.

    There, starts are dear, so with `roam` the leader also tries to rearrange its classes.
    """
    if likelihood.design.size < _SMALL:
        return _race(likelihood, starts, effort, effort.tolerance, progress)
    single = Likelihood(likelihood.space, np.float32)
    rough = _race(single, starts, effort, _ROUGH_TOLERANCE, part(progress, 0, 0.6))
    margin = _PATIENCE * _ROUGH_TOLERANCE * likelihood.space.sample.n
    if roam:
        _rearrange_leader(single, rough, effort, margin, part(progress, 0.6, 0.7))
    close = rough.log_likelihood >= rough.log_likelihood.max() - margin
    finalists = off_boundary(likelihood, rough.theta[close], single.floor)
    return _race(likelihood, finalists, effort, effort.tolerance, part(progress, 0.7, 1))


def off_boundary(likelihood: Likelihood, theta: np.ndarray, least: float) -> np.ndarray:
    """Parameters with no free probability below about `least`, from where EM can move them."""
    probabilities, prior = likelihood.split(theta)
    prior = np.maximum(prior, least) if likelihood.terms is None else prior
    return likelihood.allowed(likelihood.join(np.maximum(probabilities, least), prior))


def _rearrange_leader(
    likelihood: Likelihood, runs: Runs, effort: Effort, margin: float, progress: Progress
) -> None:
    """Merge two classes and split a third (Ueda et al. 2000), for as long as that gains."""
    leader, random = runs.log_likelihood.argmax(), np.random.default_rng([effort.seed, 1])
    while (runs.log_likelihood > runs.log_likelihood[leader] - margin).sum() < _AGREEING_STARTS:
        starts = _merged_and_split(likelihood, runs.theta[leader], random)
        to_beat = runs.log_likelihood[leader] + margin
        tried = _race(likelihood, starts, effort, _ROUGH_TOLERANCE, progress, to_beat)
        best = tried.log_likelihood.argmax()
        if tried.log_likelihood[best] <= to_beat:
            return
        runs.theta[leader], runs.log_likelihood[leader] = (
            tried.theta[best],
            tried.log_likelihood[best],
        )


def _merged_and_split(
    likelihood: Likelihood, theta: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Starts in which the class that is least needed becomes half of each other class in turn."""
    probabilities, prior = likelihood.split(theta)
    shares = prior[:, 0] if likelihood.terms is None else np.ones(len(prior))
    roots = np.sqrt(probabilities).reshape(len(prior), -1)
    # Ward's cost of a merger, in Hellinger distance.
    cost = ((roots[:, None] - roots) ** 2).sum(axis=-1) / np.add.outer(1 / shares, 1 / shares)
    np.fill_diagonal(cost, np.inf)
    freed = min(np.unravel_index(cost.argmin(), cost.shape), key=shares.__getitem__)
    starts = []
    for halved in np.delete(np.arange(len(prior)), freed):
        cells, before = probabilities + 0.01, prior.copy()
        tilt = np.exp(random.normal(0, 0.3, cells[0].shape))
        cells[freed], cells[halved] = cells[halved] * tilt, cells[halved] / tilt
        before[[freed, halved]] = before[halved] / (2 if likelihood.terms is None else 1)
        starts.append(likelihood.join(cells, before))
    return likelihood.allowed(np.array(starts))


def _race(
    likelihood: Likelihood,
    starts: np.ndarray,
    effort: Effort,
    tolerance: float,
    progress: Progress,
    to_beat: float = -np.inf,
) -> Runs:
    n, is_small = len(starts), likelihood.design.size < _SMALL
    runs = Runs(starts.copy(), np.full(n, -np.inf), np.zeros(n, int), np.zeros(n, bool))
    reach, gains, running = np.full(n, 3.0), np.full((2, n), np.inf), np.arange(n)
    size = 10 * _STARTS_PER_BATCH if is_small else _STARTS_PER_BATCH
    with Parallel(1 if is_small else effort.n_jobs, prefer="threads") as parallel:
        for cycle in range(max(effort.max_steps // _STEPS_PER_CYCLE, 1)):
            if not is_small or cycle % 50 == 0:
                progress(1 - len(running) / n, f"{len(running)} of {n} starts still climbing")
            batches = [running[at : at + size] for at in range(0, len(running), size)]
            leaps = parallel(delayed(leap)(likelihood, runs.theta[b], reach[b]) for b in batches)
            for batch, found in zip(batches, leaps, strict=True):
                gains[cycle % 2, batch] = found.log_likelihood - runs.log_likelihood[batch]
                runs.theta[batch], reach[batch] = found.theta, found.reach
                runs.log_likelihood[batch] = found.log_likelihood
            runs.steps[running] += _STEPS_PER_CYCLE
            pace = gains.max(axis=0)
            runs.converged[:] = pace < tolerance * likelihood.space.sample.n
            hopeful = (
                runs.log_likelihood.max(initial=to_beat) - runs.log_likelihood <= _PATIENCE * pace
            )
            running = running[(~runs.converged & (hopeful | is_small))[running]]
            if not len(running):
                break
    return runs
