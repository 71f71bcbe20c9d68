"""A simulated stand-in for the Rochester caries study, whose data are not public.

Gansky gives the 466 children, the five predictors and the two odds ratios. The predictors' means,
spreads and correlation are our own choice; the intercept gives about his root Brier score, 0.365.
"""

import numpy as np
import pandas as pd
from scipy.special import expit

ODDS_RATIOS = {"log10_mutans": 1.27, "log10_lactobacilli": 1.36}
_INTERCEPT = -3.5


def simulate_caries_risk(n: int = 466, seed: int = 0) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    bacteria = random.multivariate_normal([4, 2.3], [[4, 1.4], [1.4, 3.6]], n, method="cholesky")
    bacteria = bacteria.clip(0, 8).round(2)
    risk = expit(_INTERCEPT + bacteria @ np.log(list(ODDS_RATIOS.values())))
    return pd.DataFrame(
        {
            "caries": (random.random(n) < risk).astype(int),
            **dict(zip(ODDS_RATIOS, bacteria.T, strict=True)),
            "fluoride_ppm": random.lognormal(np.log(0.03), 0.5, n).round(3),
            "calcium_mmol_l": random.lognormal(0, 0.25, n).round(2),
            "phosphate_mmol_l": random.lognormal(np.log(3.5), 0.25, n).round(2),
        }
    )
