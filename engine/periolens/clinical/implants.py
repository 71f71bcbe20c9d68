"""Peri-implant health and disease, as suggested by the 2017 World Workshop."""

from dataclasses import dataclass

import numpy as np

from periolens.clinical.change import DEFINITE_MM, POSSIBLE_MM, difference_mm
from periolens.clinical.dentition import on_teeth
from periolens.exam import Exams, Status
from periolens.exam.sites import highest

CONDITIONS = ("peri-implant health", "peri-implant mucositis", "look for peri-implantitis")
HEALTH, MUCOSITIS, SUSPECT = range(3)


@dataclass(frozen=True, eq=False)
class Implants:
    """Arrays of shape (n, 32), NaN where there is no implant or the finding is not recorded.

    `condition` is a position in `CONDITIONS`, or -1. `deepening_mm` is the greatest change in depth
    since the baseline, and `bone_lost_pct` the change in radiographic bone loss.
    """

    condition: np.ndarray
    depth_mm: np.ndarray
    bleeds: np.ndarray
    suppurates: np.ndarray
    deepening_mm: np.ndarray
    bone_lost_pct: np.ndarray


def implant_conditions(exams: Exams, baseline: Exams | None = None) -> Implants:
    """Bleeding or pus is mucositis. With further bone loss look for peri-implantitis, and with
    deepening too, unless radiographs show that no bone was lost. Without a sound baseline, 6 mm
    stands in for deepening. A dry implant that was not probed, has clearly deepened or has lost
    more bone meets no definition, that of health included.
    """
    implants = exams.status == Status.IMPLANT
    depth, bleeds, suppurates = (
        on_teeth(highest(values), implants) for values in (exams.pd_mm, exams.bop, exams.sup)
    )
    deepening = bone_lost = np.full(implants.shape, np.nan)
    has_reference = np.zeros_like(implants)
    if baseline is not None:
        in_both = implants & (baseline.status == Status.IMPLANT)
        deepening = on_teeth(highest(difference_mm(baseline.pd_mm, exams.pd_mm)), in_both)
        bone_lost = on_teeth(exams.bone_loss_pct - baseline.bone_loss_pct, in_both)
        # A baseline that was itself suspect cannot clear an implant that has stayed as deep.
        has_reference = ~np.isnan(deepening) & (implant_conditions(baseline).condition != SUSPECT)
    bone_is_kept = (bone_lost <= 0) | (exams.bone_loss_pct == 0)
    progressed = ((deepening >= POSSIBLE_MM) & ~bone_is_kept) | (~has_reference & (depth >= 6))
    progressed |= bone_lost > 0
    inflamed = (bleeds == 1) | (suppurates == 1)
    is_healthy = (bleeds == 0) & (depth >= 0) & ~(deepening >= DEFINITE_MM) & ~(bone_lost > 0)
    condition = np.select(
        [inflamed & progressed, inflamed, is_healthy], [SUSPECT, MUCOSITIS, HEALTH], -1
    )
    return Implants(condition, depth, bleeds, suppurates, deepening, bone_lost)
