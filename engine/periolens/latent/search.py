"""The search for the best likelihood from many starts."""

from dataclasses import dataclass, replace

import numpy as np
from joblib import Parallel, delayed

from periolens.latent.em import Likelihood, leap
from periolens.latent.starts import merged_and_split, off_boundary
from periolens.progress import Progress, part

SAME_LIKELIHOOD = 1e-3
_STEPS_PER_CYCLE = 3
# Below this many design cells a step costs next to nothing, and every start runs to its end.
_SMALL = 30_000
_STARTS_PER_BATCH = 20
# The gain per person and item that single precision can still tell from rounding.
_ROUGH_TOLERANCE = 5e-8
# A start is dropped when this many cycles at its recent pace would not catch the leader.
_PATIENCE = 100
# Above this many design cells, a likelihood that a few starts reach is taken to be the best.
_LARGE = 400_000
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


def search(
    likelihood: Likelihood, starts: np.ndarray, effort: Effort, progress: Progress, *, roam: bool
) -> Runs:
    """Climb from each start. On large data only those that prove promising are finished.

    There, starts are dear, so with `roam` the leader also tries to rearrange its classes.
    """
    if likelihood.size < _SMALL:
        return _race(likelihood, starts, effort, progress)
    single = likelihood.in_single_precision()
    sample = likelihood.space.sample
    hasty = replace(effort, tolerance=_ROUGH_TOLERANCE * len(sample.items))
    rough = _race(single, starts, hasty, part(progress, 0, 0.6))
    margin = _PATIENCE * hasty.tolerance * sample.n
    if roam:
        _rearrange_leader(single, rough, hasty, margin, part(progress, 0.6, 0.7))
    close = rough.log_likelihood >= rough.log_likelihood.max() - margin
    finalists = off_boundary(likelihood, rough.theta[close], single.floor)
    return _race(likelihood, finalists, effort, part(progress, 0.7, 1))


def _rearrange_leader(
    likelihood: Likelihood, runs: Runs, effort: Effort, margin: float, progress: Progress
) -> None:
    """Merge two classes and split a third (Ueda et al. 2000), for as long as that gains."""
    leader, random = runs.log_likelihood.argmax(), np.random.default_rng([effort.seed, 1])
    is_large = likelihood.size > _LARGE
    n_agreeing = (runs.log_likelihood > runs.log_likelihood[leader] - margin).sum()
    if is_large and n_agreeing >= _AGREEING_STARTS:
        return
    while True:
        starts = merged_and_split(likelihood, runs.theta[leader], 1 if is_large else 4, random)
        before = runs.log_likelihood[leader]
        tried = _race(likelihood, starts, effort, progress, before + margin)
        best = tried.log_likelihood.argmax()
        if tried.log_likelihood[best] > before:
            runs.theta[leader] = tried.theta[best]
            runs.log_likelihood[leader] = tried.log_likelihood[best]
        if tried.log_likelihood[best] <= before + margin:
            return


def _race(
    likelihood: Likelihood,
    starts: np.ndarray,
    effort: Effort,
    progress: Progress,
    to_beat: float = -np.inf,
) -> Runs:
    n, is_small = len(starts), likelihood.size < _SMALL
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
                gains[:, batch] = gains[1, batch], found.log_likelihood - runs.log_likelihood[batch]
                runs.theta[batch], reach[batch] = found.theta, found.reach
                runs.log_likelihood[batch] = found.log_likelihood
            runs.steps[running] += _STEPS_PER_CYCLE
            pace = gains.max(axis=0)
            runs.converged[:] = pace < effort.tolerance * likelihood.space.sample.n
            hopeful = is_small | _hopeful(runs.log_likelihood, pace, to_beat)
            running = np.flatnonzero(~runs.converged & hopeful)
            if not len(running):
                break
    return runs


def _hopeful(log_likelihood: np.ndarray, pace: np.ndarray, to_beat: float) -> np.ndarray:
    """The starts that may yet catch the leader, less those that would only repeat its result."""
    top, in_reach = log_likelihood.max(initial=to_beat), log_likelihood + _PATIENCE * pace
    repeats = (log_likelihood > top - SAME_LIKELIHOOD) & (in_reach < top + SAME_LIKELIHOOD)
    return np.asarray((log_likelihood == top) | ((in_reach >= top) & ~repeats))
