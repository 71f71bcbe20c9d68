"""ZINB against statsmodels, and MZINB against our ZINB, with standard errors.

Run as `python -m benchmarks.bench_counts`, it checks coverage and convergence by simulation.
"""

import warnings
from collections import Counter
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import expit
from statsmodels.discrete.count_model import ZeroInflatedNegativeBinomialP

from benchmarks.timing import Comparison, seconds
from periolens import fit_counts
from periolens.regression.counts.boundaries import boundaries
from periolens.regression.counts.diet import DIETS, simulate_diet_study, true_effects
from periolens.regression.counts.effects import contrasts
from periolens.regression.counts.families import FAMILIES

FORMULA = "y ~ x0 + x1 + x2 + x3 + x4 + x5"


def simulate(n):
    random = np.random.default_rng(0)
    X = np.column_stack([random.normal(size=(n, 3)), random.integers(0, 2, (n, 3))])
    mu = np.exp(1 + X @ [0.3, -0.2, 0.1, 0.4, -0.3, 0.2])
    psi = expit(-1 + X @ [-0.5, 0.3, 0.2, -0.4, 0.5, 0])
    y = np.where(random.random(n) < psi, 0, random.negative_binomial(2, 2 / (2 + mu)))
    return pd.DataFrame(X).add_prefix("x").assign(y=y)


def ours(data, model):
    fit = fit_counts(FORMULA, data, model)
    assert all(term.robust_se for term in [*fit.count.values(), *fit.zero.values()])
    return fit.log_likelihood


def statsmodels(data):
    X = np.column_stack([np.ones(len(data)), data.drop(columns="y")])
    with warnings.catch_warnings(action="ignore"):
        # Its default of 35 steps stops short of the maximum.
        fit = ZeroInflatedNegativeBinomialP(data.y.to_numpy(), X, X).fit(maxiter=500, disp=False)
    assert np.isfinite(fit.bse).all()
    return fit.llf


def comparisons():
    for n, repeats in (4294, 5), (100_000, 1):
        data = simulate(n)
        lead = ours(data, "zinb") - statsmodels(data)
        zinb, mzinb = (seconds(partial(ours, data, model), 5) for model in ("zinb", "mzinb"))
        peer = seconds(partial(statsmodels, data), repeats)
        remark = f"our log-likelihood less theirs: {lead:+.1e}"
        yield Comparison(f"ZINB, {n:,} rows", zinb, "statsmodels", peer, 5, remark)
        yield Comparison(f"MZINB, {n:,} rows", mzinb, "our ZINB", zinb, 0.5)


def check_coverage(n_studies=1000):
    for model in "zinb", "hurdle", "mzinb":
        truth, covered, n_converged = true_effects(DIETS["sugary"], DIETS["normal"]), [], 0
        for seed in range(n_studies):
            fit = fit_counts("dmft ~ diet", simulate_diet_study(seed=seed), model)
            found = contrasts(fit)[0].effects
            covered.append(
                {k: bool(e.ratio and e.low < truth[k] < e.high) for k, e in found.items()}
            )
            n_converged += fit.converged
        print(model, pd.DataFrame(covered).mean().to_dict(), f"{n_converged} converged")


def check_convergence(n_studies=100):
    """Small studies with a covariate that does nothing: where these models usually fail."""
    ends = Counter()
    for seed, n, model in product(range(n_studies), (25, 100), FAMILIES):
        noise = np.random.default_rng(seed + n_studies).normal(size=2 * n)
        fit = fit_counts("dmft ~ diet + x", simulate_diet_study(n, seed).assign(x=noise), model)
        ends[" and ".join(found.name for found in boundaries(fit)) or "converged"] += 1
    print(dict(ends))


if __name__ == "__main__":
    check_coverage()
    check_convergence()
