"""`fit_counts`: from a formula and a table to a fitted count model."""

import numpy as np
import pandas as pd
from scipy.linalg import block_diag

from periolens.errors import InputError
from periolens.formats.patients import repeating_patients
from periolens.progress import Progress, silent
from periolens.regression.counts.families import Family, family_named
from periolens.regression.counts.likelihood import COUNT, PHI, ZERO, Likelihood
from periolens.regression.counts.result import CountFit
from periolens.regression.counts.sample import Sample, read_sample
from periolens.regression.counts.search import maximise
from periolens.regression.formulas import refuse_collinear
from periolens.regression.uncertainty import Uncertainty

MAX_OFFSET = 40


def fit_counts(
    formula: str,
    data: pd.DataFrame,
    model: str = "nb",
    *,
    weights: str | None = None,
    frequencies: str | None = None,
    cluster: str | None = None,
    robust: bool = True,
    progress: Progress = silent,
) -> CountFit:
    """Fit a regression for counts by maximum likelihood.

    Parameters
    ----------
    formula : str
        Such as ``"dmft ~ diet + offset(log(years)) | diet"``. After the bar comes the zero part,
        which has the same terms if left out. Poisson and negative binomial have none.
    model : {"poisson", "nb", "zip", "zinb", "hurdle", "mzip", "mzinb"}
    weights : str, optional
        A column of sampling weights. Their scale does not matter.
    frequencies : str, optional
        A column that says how many identical people each row stands for.
    cluster : str, optional
        A column, such as the school, within which rows may be correlated. By default, one
        with a name such as ``patient`` or ``id`` whose values repeat; ``""`` for none.
    robust : bool
        Whether intervals use the robust standard errors. Both kinds are always reported.
    """
    if not robust and (weights or cluster):
        raise InputError("Sampling weights and clusters need the robust standard errors.")
    if robust and cluster is None:
        cluster = repeating_patients(data)
    family = family_named(model)
    sample = read_sample(formula, data, weights=weights, frequencies=frequencies, cluster=cluster)
    return fit_sample(sample, family, robust=robust, progress=progress)


def fit_sample(
    sample: Sample, family: Family, *, robust: bool = True, progress: Progress = silent
) -> CountFit:
    if family.zeros and sample.counts.all():
        raise InputError(
            f"{sample.outcome} has no zeros, so there is no zero part to fit. "
            "Use the negative binomial (nb) or Poisson model."
        )
    n = len(sample.counts)
    designs: dict[int, np.ndarray] = {}
    bases, offsets = {PHI: np.eye(1)}, {}
    for part in (COUNT, ZERO) if family.zeros else (COUNT,):
        design = sample.designs[part]
        offsets[part] = design.offset(sample.rows)
        if np.abs(offsets[part]).max() > MAX_OFFSET:
            raise InputError("The offset is too large for a logarithm. Write offset(log(time)).")
        if part == ZERO and design.columns == sample.designs[COUNT].columns:
            bases[ZERO], designs[ZERO] = bases[COUNT], designs[COUNT]
            continue
        matrix = design.matrix(sample.rows)
        # Orthogonal columns of equal size make the search and its tests blind to units.
        bases[part] = np.linalg.inv(refuse_collinear(matrix, design.names)) * np.sqrt(n)
        designs[part] = (bases[part].T @ matrix.T).T
    if family.has_dispersion:
        designs[PHI] = np.ones((n, 1))
    asked = Likelihood(
        family, sample.counts, sample.weights, dict(sorted(designs.items())), offsets
    )
    likelihood, peak = maximise(asked, progress)
    basis = block_diag(*(bases[part] for part in likelihood.designs))
    meat = sample.score_covariance(likelihood.scores(peak.parameters))
    return CountFit(
        family=family,
        sample=sample,
        parameters=basis @ peak.parameters,
        blocks=likelihood.blocks,
        uncertainty=Uncertainty.of(basis, peak.information, meat),
        log_likelihood=peak.value,
        search_ended=peak.converged,
        robust=robust,
    )
