"""Picks the mouth that shows its class best."""

import numpy as np

from periolens.exam import Exams
from periolens.exam.sites import extent
from periolens.profiles.items import INDICES, MEASURED, ppc_items
from periolens.profiles.measures import mouth_measures
from periolens.profiles.model import shipped_person_model
from periolens.profiles.published import DARIC, DARIC_EXTENT_PCT
from periolens.profiles.stability import stability

_SHORTLIST = 10
# The distance that counts as one unit: points of loss, depth and bleeding, and teeth.
_UNIT = np.array([4, 2, 1.5, 5])


def most_typical(candidates: Exams, k: int) -> Exams:
    """The mouth nearest to the means of class `k` among those that keep it most firmly.

    Its teeth, loss and depth should give the class by themselves too.
    """
    model = shipped_person_model()
    bleeding_pct = 100 * extent(candidates.bop, at_least=1)
    gaps = np.column_stack(
        [mouth_measures(candidates) - DARIC.measures[k], bleeding_pct - DARIC_EXTENT_PCT["bop"][k]]
    )
    distance = np.linalg.norm(gaps / _UNIT, axis=1)
    for without in ((), set(INDICES) - set(MEASURED)):
        distance += 10 * (model.posterior(ppc_items(candidates, without))[:, k] < 0.7)
    nearest = np.argsort(distance)[:_SHORTLIST]
    kept = stability(candidates[nearest]).kept
    return candidates[int(nearest[np.argmin(distance[nearest] + 20 * (1 - kept))])]
