"""The CDC/AAP case definitions for surveillance (Eke et al. 2012, J Periodontol 83:1449)."""

from dataclasses import dataclass

import numpy as np

from periolens.clinical.dentition import counted_teeth, on_teeth
from periolens.exam import Exams
from periolens.exam.sites import count_sites, highest
from periolens.exam.teeth import INTERPROXIMAL

CATEGORIES = ("none", "mild", "moderate", "severe")
UNDETERMINED = -1
NONE, MILD, MODERATE, SEVERE = range(4)


@dataclass(frozen=True, eq=False)
class CdcAap:
    """Each exam's category, as its position in `CATEGORIES` or `UNDETERMINED`.

    `at_least` marks the categories that the missing half of the readings could raise.
    """

    category: np.ndarray
    at_least: np.ndarray

    @property
    def names(self) -> np.ndarray:
        """The categories as text; empty where undetermined."""
        return np.asarray(np.array([*CATEGORIES, ""], dtype=object)[self.category])


def cdc_aap(exams: Exams, *, wider_mild: bool = False) -> CdcAap:
    """Classify by interproximal sites, implants and third molars aside.

    With depths alone, or attachment loss alone, a mouth is at least moderate or undetermined.

    Parameters
    ----------
    wider_mild : bool
        Call a mouth mild on 3 mm of loss or 4 mm of depth on two teeth, which reproduces the
        totals of Morelli et al. 2017, Table 3. For comparison with that table only.
    """
    teeth = counted_teeth(exams)
    loss = on_teeth(highest(exams.cal_mm, INTERPROXIMAL), teeth)
    depth = on_teeth(highest(exams.pd_mm, INTERPROXIMAL), teeth)
    has_deep_site = (depth >= 5).any(axis=1)

    severe = _on_two(loss >= 6) & has_deep_site
    moderate = _on_two(loss >= 4) | _on_two(depth >= 5)
    if wider_mild:
        mild = _on_two(loss >= 3) | _on_two(depth >= 4)
    else:
        sites_with_loss = (count_sites(exams.cal_mm >= 3, INTERPROXIMAL) * teeth).sum(axis=1)
        mild = (sites_with_loss >= 2) & (_on_two(depth >= 4) | has_deep_site)

    is_partial = np.isnan(loss).all(axis=1) | np.isnan(depth).all(axis=1)
    category = np.select(
        [severe, moderate, is_partial, mild], [SEVERE, MODERATE, UNDETERMINED, MILD], NONE
    )
    return CdcAap(category=category.astype(np.int8), at_least=is_partial & moderate)


def _on_two(teeth: np.ndarray) -> np.ndarray:
    return np.asarray(teeth.sum(axis=1) >= 2)
