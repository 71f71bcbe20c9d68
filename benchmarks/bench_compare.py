"""The whole comparison of six methods, on two workers against one.

Run as `python -m benchmarks.bench_compare`, it prints the AUCs for noise and for planted signals.
"""

from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.timing import Comparison, seconds
from periolens.regression.comparison import compare_predictors
from periolens.regression.comparison.rochester import simulate_caries_risk

PLANTED = {
    "50 noise predictors": (50, lambda X: 0 * X[:, 0]),
    "an interaction": (5, lambda X: 2 * X[:, 0] * X[:, 1]),
    "a curve": (5, lambda X: 1.5 * X[:, 0] ** 2 - 1.5),
}


def comparisons():
    for n in 466, 5000:
        work = partial(compare_predictors, simulate_caries_risk(n), "caries")
        alone = seconds(work, 1)
        shared = seconds(partial(work, n_jobs=2), 1)
        yield Comparison(f"Compare six methods, {n:,} rows, 2 workers", shared, "1 worker", alone)


if __name__ == "__main__":
    for name, (n_predictors, log_odds) in PLANTED.items():
        random = np.random.default_rng(0)
        X = random.normal(size=(1000, n_predictors))
        data = pd.DataFrame(X).add_prefix("x").assign(y=random.random(1000) < expit(log_odds(X)))
        found = compare_predictors(data, "y").cross_validation
        print(name, {method: round(found.auc(method), 2) for method in found.risks}, flush=True)
