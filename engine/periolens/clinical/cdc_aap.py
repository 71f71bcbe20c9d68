"""The CDC/AAP case definitions for surveillance (Eke et al. 2012, J Periodontol 83:1449)."""

from dataclasses import dataclass

import numpy as np

from periolens.clinical.dentition import any_tooth, count_teeth, counted_teeth, named, on_teeth
from periolens.exam import Exams
from periolens.exam.sites import count_sites, highest
from periolens.exam.teeth import INTERPROXIMAL

CATEGORIES = ("none", "mild", "moderate", "severe")
UNDETERMINED = -1
NONE, MILD, MODERATE, SEVERE = range(4)


@dataclass(frozen=True, eq=False)
class CdcAap:
    """Each exam's category, as its position in `CATEGORIES` or `UNDETERMINED`.

    `at_least` marks the categories that a missing depth or recession could raise.
    """

    category: np.ndarray
    at_least: np.ndarray

    @property
    def names(self) -> np.ndarray:
        """The categories as text; empty where undetermined."""
        return named(CATEGORIES, self.category)


def cdc_aap(exams: Exams, *, wider_mild: bool = False) -> CdcAap:
    """Classify by interproximal sites, implants and third molars aside.

    With depths alone, or attachment loss alone, a mouth is at least moderate or undetermined.
    It is "none" only if most of its probed teeth have both.

    Parameters
    ----------
    wider_mild : bool
        Call a mouth mild on 3 mm of loss or 4 mm of depth on two teeth, which reproduces the
        totals of Morelli et al. 2017, Table 3. For comparison with that table only.
    """
    teeth = counted_teeth(exams)
    loss = on_teeth(highest(exams.cal_mm, INTERPROXIMAL), teeth)
    depth = on_teeth(highest(exams.pd_mm, INTERPROXIMAL), teeth)
    has_deep_site = any_tooth(depth >= 5)

    severe = _on_two(loss >= 6) & has_deep_site
    moderate = _on_two(loss >= 4) | _on_two(depth >= 5)
    if wider_mild:
        mild = _on_two(loss >= 3) | _on_two(depth >= 4)
    else:
        sites_with_loss = count_sites(exams.cal_mm >= 3, INTERPROXIMAL) * teeth
        at_two_sites = _on_two(sites_with_loss > 0) | any_tooth(sites_with_loss > 1)
        mild = at_two_sites & (_on_two(depth >= 4) | has_deep_site)

    has_loss, has_depth = ~np.isnan(loss), ~np.isnan(depth)
    n_probed, n_whole = count_teeth(has_loss | has_depth), count_teeth(has_loss & has_depth)
    category = np.select(
        [severe, moderate, mild, 2 * n_whole > n_probed],
        [SEVERE, MODERATE, MILD, NONE],
        UNDETERMINED,
    )
    at_least = (n_whole < n_probed) & ((category == MILD) | (category == MODERATE))
    return CdcAap(category=category.astype(np.int8), at_least=at_least)


def _on_two(teeth: np.ndarray) -> np.ndarray:
    return count_teeth(teeth) >= 2
