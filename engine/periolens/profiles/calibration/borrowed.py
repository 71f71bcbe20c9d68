"""Crowns, bleeding, gingival index and plaque, which NHANES 2009-2012 did not record.

Each class's level is that of Table 2. The patterns along the arch are those of 65,000 teeth at
Creighton University (Calhoun, Su, Nunn and Fan 2018, J Stat Softw 83(12)), from U1 to L8.
"""

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit
from scipy.stats import betabinom

from periolens.profiles.published import DARIC, DARIC_CROWNS, DARIC_EXTENT_PCT

# fmt: off
CROWNED_TEETH = np.array([0.177, 0.154, 0.151, 0.209, 0.237, 0.227, 0.141, 0.021,
                          0.054, 0.048, 0.071, 0.119, 0.206, 0.310, 0.213, 0.053])
BLEEDING_SITES = np.array([0.090, 0.095, 0.092, 0.105, 0.111, 0.139, 0.131, 0.195,
                           0.116, 0.115, 0.104, 0.092, 0.102, 0.131, 0.130, 0.142])
TEETH_WITH_PLAQUE = np.array([0.393, 0.387, 0.414, 0.357, 0.364, 0.455, 0.485, 0.470,
                              0.546, 0.525, 0.487, 0.414, 0.377, 0.406, 0.439, 0.468])
# fmt: on
BLEEDING_CORRELATION = 0.356
"""Between two sites of one tooth."""

SOURCES = {
    "crown": "borrowed: level from Table 2; pattern from Creighton crowns",
    "bop": "borrowed: level from Table 2; pattern from Creighton bleeding",
    "gi": "assumed: level from Table 2; pattern taken to follow bleeding",
    "plaque": "borrowed: level from Table 2; pattern from Creighton plaque",
}


def unmeasured(present: np.ndarray) -> dict[str, np.ndarray]:
    """Each index's probabilities, (7 classes, 16 types), given the chance that a tooth is there."""
    extent = {index: per_cent / 100 for index, per_cent in DARIC_EXTENT_PCT.items()}
    return {
        "crown": _levelled(CROWNED_TEETH, present, DARIC_CROWNS / DARIC.teeth),
        "bop": half_the_sites(site_bleeding(present)),
        "gi": _levelled(BLEEDING_SITES, present, extent["gi"]),
        "plaque": _levelled(TEETH_WITH_PLAQUE, present, extent["plaque"]),
    }


def site_bleeding(present: np.ndarray) -> np.ndarray:
    return _levelled(BLEEDING_SITES, present, DARIC_EXTENT_PCT["bop"] / 100)


def half_the_sites(site_chance: np.ndarray) -> np.ndarray:
    """The chance that 3 or more of a tooth's 6 sites bleed, by the beta-binomial."""
    size = 1 / BLEEDING_CORRELATION - 1
    return np.asarray(betabinom.sf(2, 6, size * site_chance, size * (1 - site_chance)))


def _levelled(pattern: np.ndarray, present: np.ndarray, means: np.ndarray) -> np.ndarray:
    """The pattern, moved on the logit scale until its mean over each class's teeth is right."""

    def excess(shift: float, k: int) -> float:
        return float(np.average(expit(logit(pattern) + shift), weights=present[k]) - means[k])

    shifts = np.array([brentq(excess, -15, 15, (k,)) for k in range(len(means))])
    return np.asarray(expit(logit(pattern) + shifts[:, None]))
