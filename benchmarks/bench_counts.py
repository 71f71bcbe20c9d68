"""ZINB against statsmodels, and MZINB against our ZINB, with standard errors."""

import warnings
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit
from statsmodels.discrete.count_model import ZeroInflatedNegativeBinomialP

from benchmarks.timing import Comparison, seconds
from periolens import fit_counts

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
