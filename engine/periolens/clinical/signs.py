"""Disease at single teeth, which a whole-mouth class or a case definition can pass over."""

import numpy as np

from periolens.clinical.dentition import (
    any_tooth,
    counted_teeth,
    lost_to_periodontitis,
    natural_teeth,
    on_teeth,
    worst,
)
from periolens.clinical.staging import Staging
from periolens.exam import Exams
from periolens.exam.sites import count_sites, highest
from periolens.exam.teeth import INTERPROXIMAL


def signs_of_disease(exams: Exams) -> dict[str, np.ndarray]:
    """The teeth with each sign, third molars included, of shape (n, 32)."""
    teeth = natural_teeth(exams)
    signs = {
        "pocket": count_sites(exams.pd_mm >= 5) > 0,
        "attachment loss": count_sites(exams.cal_mm >= 4, INTERPROXIMAL) > 0,
        "bone loss": exams.bone_loss_pct >= 15,
        "vertical defect": exams.vertical_defect_mm >= 3,
        "furcation": exams.highest_furcation >= 2,
        "pus": highest(exams.sup) == 1,
    }
    of_teeth = {name: found & teeth for name, found in signs.items()}
    return of_teeth | {"tooth loss": lost_to_periodontitis(exams)}


def rests_on_sulci(exams: Exams, stages: Staging) -> np.ndarray:
    """Cases whose only evidence is a depth under 4 mm over an interproximal recession of 0.

    A healthy margin lies above the CEJ, yet is often charted as 0, which makes every sulcus a loss.
    """
    teeth = counted_teeth(exams)
    has_evidence = teeth & ((count_sites(exams.pd_mm >= 4) > 0) | (exams.bone_loss_pct > 0))
    found = ((stages.stage == 1) | (stages.stage == 2)) & ~any_tooth(has_evidence)
    recession = on_teeth(highest(np.abs(exams.rec_mm[found]), INTERPROXIMAL), teeth[found])
    found[found] = worst(recession) == 0
    return np.asarray(found)
