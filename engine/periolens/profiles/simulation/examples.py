"""Picks the mouth that shows its class best."""

import numpy as np

from periolens.clinical.cdc_aap import cdc_aap
from periolens.exam import Exams
from periolens.exam.sites import extent, highest
from periolens.exam.teeth import POSITION
from periolens.profiles.classes import LETTERS
from periolens.profiles.items import INDICES, MEASURED, ppc_items
from periolens.profiles.measures import mouth_measures
from periolens.profiles.model import shipped_person_model
from periolens.profiles.published import DARIC, DARIC_EXTENT_PCT
from periolens.profiles.stability import stability

_SHORTLIST = 10
# One unit of distance, in points of loss, points of depth, teeth, points of bleeding.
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
    distance += 4 * ~_shows_its_name(candidates, k)
    nearest = np.argsort(distance)[:_SHORTLIST]
    kept = stability(candidates[nearest]).kept
    return candidates[int(nearest[np.argmin(distance[nearest] + 20 * (1 - kept))])]


def _shows_its_name(candidates: Exams, k: int) -> np.ndarray:
    """Whether a mouth has its class's usual CDC/AAP category and looks as the name suggests."""
    depth = highest(candidates.pd_mm)
    in_front, at_back = depth[:, POSITION <= 3], depth[:, POSITION >= 6]
    looks = {
        "A": ~(depth >= 5).any(axis=1),
        "E": ((in_front >= 4).sum(axis=1) <= 2) & ((at_back >= 5).sum(axis=1) >= 4),
        "G": ((depth >= 7).sum(axis=1) >= 2) & (candidates.bone_loss_pct >= 50).any(axis=1),
    }
    is_usual = cdc_aap(candidates, wider_mild=True).category == DARIC.people[:, k].argmax()
    keeps_front = candidates.present[:, POSITION <= 3].all(axis=1) | (DARIC.teeth[k] < 25)
    return np.asarray(is_usual & keeps_front & looks.get(LETTERS[k], True))
