"""Finding a count model's highest likelihood: where to start, and when to look further."""

from dataclasses import replace

import numpy as np
from joblib import Parallel, delayed
from scipy.special import logit

from periolens.progress import Progress
from periolens.regression.counts.families import FAMILIES
from periolens.regression.counts.likelihood import COUNT, PHI, ZERO, Likelihood
from periolens.regression.newton import Peak, climb

N_RESTARTS = 24
BATCH = 4
N_CONFIRMATIONS = 5  # restarts stop once this many climbs have reached the best height
SAME_HEIGHT = 1e-5
# Restarts are for zero parts that the data pin down no better than this, in log odds per SD.
LOOSE_STANDARD_ERROR = 0.5
# Below this share of the Poisson variance, the dispersion is on its way to 0.
NEGLIGIBLE_DISPERSION = 1e-5


def maximise(likelihood: Likelihood, progress: Progress) -> tuple[Likelihood, Peak]:
    """The best fit, and its likelihood: the one without PHI if the dispersion goes to 0.

    The designs must have orthogonal columns, each with a mean square of 1.
    """
    start = _start(likelihood)
    best = climb(likelihood, start)
    if likelihood.family.zeros == "inflated" and _zero_part_is_loose(likelihood, best):
        best = _restart(likelihood, start, best, progress)
    extra_variance = likelihood.phi(best.parameters) * likelihood.counts.mean()
    if PHI in likelihood.designs and extra_variance < NEGLIGIBLE_DISPERSION:
        others = {part: X for part, X in likelihood.designs.items() if part != PHI}
        poisson = replace(likelihood, designs=others)
        return poisson, climb(poisson, np.delete(best.parameters, likelihood.blocks[PHI]))
    return likelihood, best


def _start(likelihood: Likelihood) -> np.ndarray:
    """A rough Poisson fit gives the slopes; its surplus zeros and variance give the rest."""
    family, y, designs = likelihood.family, likelihood.counts, likelihood.designs
    shares = likelihood.weights / likelihood.weights.sum()

    def project(part: int, target: np.ndarray) -> np.ndarray:
        return np.asarray((target - likelihood.offsets[part]) @ designs[part] / len(y))

    poisson = replace(likelihood, family=FAMILIES["poisson"], designs={COUNT: designs[COUNT]})
    rough = climb(poisson, project(COUNT, np.log((y + shares @ y) / 2)), tolerance=len(y) / 100)
    at = poisson.distribution(rough.parameters)
    mean, affected = at.overall_mean, shares @ (y > 0)
    psi = np.clip(1 - affected / (shares @ at.chance_of_any), 0.05, 0.9) if family.zeros else 0.0
    phi = (1 - psi) * (shares @ (y * (y - 1))) / (shares @ mean**2) - 1
    log_mean = at.log_mu - (np.log1p(-psi) if family.mean_of == "susceptible" else 0)
    start = {COUNT: project(COUNT, log_mean), PHI: np.log([np.clip(phi, 0.1, 10)])}
    if family.zeros:
        start[ZERO] = project(ZERO, logit(affected if family.zeros == "hurdle" else psi))
    return np.concatenate([start[part] for part in designs])


def _zero_part_is_loose(likelihood: Likelihood, peak: Peak) -> bool:
    curvature, axes = np.linalg.eigh(peak.information)
    variances = axes[likelihood.blocks[ZERO]] ** 2 @ (1 / curvature.clip(min=1e-12))
    return not peak.converged or bool(variances.max() > LOOSE_STANDARD_ERROR**2)


def _restart(likelihood: Likelihood, start: np.ndarray, best: Peak, progress: Progress) -> Peak:
    """A loose zero part often has several peaks. The starts are the same on every run."""
    zero = likelihood.blocks[ZERO]
    starts = np.tile(start, (N_RESTARTS, 1))
    starts[:, zero] *= 2
    starts[:, zero] += np.random.default_rng(0).normal(0, 1.5, starts[:, zero].shape)
    reached = [best.value]
    for batch in np.split(starts, N_RESTARTS // BATCH):
        progress(len(reached) / N_RESTARTS, "Trying other starting values")
        for peak in Parallel()(delayed(climb)(likelihood, at) for at in batch):
            reached.append(peak.value)
            if peak.value > best.value + SAME_HEIGHT:
                best = peak
        if np.sum(np.array(reached) > best.value - SAME_HEIGHT) >= N_CONFIRMATIONS:
            break
    return best
