"""Whole-mouth counts and shares, over the recorded sites of the counted teeth."""

import numpy as np

from periolens.clinical.dentition import count_teeth, counted_teeth, ratio
from periolens.exam import Exams
from periolens.exam.sites import count_sites


def sites_in_mouth(marked: np.ndarray, teeth: np.ndarray) -> np.ndarray:
    """How many sites of shape (n, 32, 6) are marked on the `teeth`, in each mouth."""
    return np.asarray((count_sites(marked) * teeth).sum(axis=1, dtype=np.int16), dtype=int)


def _share_positive(values: np.ndarray, teeth: np.ndarray) -> np.ndarray:
    return ratio(sites_in_mouth(values >= 1, teeth), sites_in_mouth(~np.isnan(values), teeth))


def bleeding_share(exams: Exams) -> np.ndarray:
    """The share of assessed sites that bled; NaN where bleeding was not recorded."""
    if not exams.recorded("bop"):
        return np.full(len(exams), np.nan)
    return _share_positive(exams.bop, counted_teeth(exams))


def plaque_share(exams: Exams) -> np.ndarray:
    """The share of sites with plaque (O'Leary 1972), or of teeth where it was given by tooth."""
    teeth, by_tooth = counted_teeth(exams), exams.tooth_plaque
    of_sites = _share_positive(exams.plaque, teeth)
    of_teeth = ratio(count_teeth(teeth & (by_tooth >= 1)), count_teeth(teeth & (by_tooth >= 0)))
    return np.where(np.isnan(of_sites), of_teeth, of_sites)


def sites_at_least(exams: Exams, depth_mm: float) -> np.ndarray:
    """How many sites are this deep or deeper; NaN where no depth was recorded."""
    teeth = counted_teeth(exams)
    is_probed = sites_in_mouth(~np.isnan(exams.pd_mm), teeth) > 0
    return np.where(is_probed, sites_in_mouth(exams.pd_mm >= depth_mm, teeth), np.nan)
