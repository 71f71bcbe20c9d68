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


def item_chances(present: np.ndarray, k: int) -> dict[str, np.ndarray]:
    """`sign_chances`, with bleeding as the PPC counts it: at 3 or more of a tooth's 6 sites."""
    chances = sign_chances(present, k)
    size, site = 1 / BLEEDING_CORRELATION - 1, chances["bop"]
    return chances | {"bop": betabinom.sf(2, 6, size * site, size * (1 - site))}


def sign_chances(present: np.ndarray, k: int) -> dict[str, np.ndarray]:
    """For class `k` and each tooth type, given its chance to be there. Bleeding is a site's."""
    patterns = {"bop": BLEEDING_SITES, "gi": BLEEDING_SITES, "plaque": TEETH_WITH_PLAQUE}
    return {
        "crown": levelled(CROWNED_TEETH, present, DARIC_CROWNS[k] / DARIC.teeth[k]),
        **{
            index: levelled(pattern, present, DARIC_EXTENT_PCT[index][k] / 100)
            for index, pattern in patterns.items()
        },
    }


def levelled(pattern: np.ndarray, weights: np.ndarray, mean: float) -> np.ndarray:
    """The pattern, moved on the logit scale until it has this weighted mean."""

    def excess(shift: float) -> float:
        return float(np.average(expit(logit(pattern) + shift), weights=weights) - mean)

    return np.asarray(expit(logit(pattern) + brentq(excess, -15, 15)))
