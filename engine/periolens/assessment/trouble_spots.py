"""The teeth of one mouth that deserve a look, whatever its class."""

from dataclasses import dataclass

import numpy as np

from periolens.assessment.caveats import Caveat
from periolens.assessment.scores import DEEP_POCKET_MM, Scores
from periolens.assessment.wording import listed, mm, site_named, teeth_named
from periolens.clinical.dentition import counted_teeth, on_teeth
from periolens.clinical.implants import HEALTH, implant_conditions
from periolens.exam import Exams, Status
from periolens.exam.sites import highest
from periolens.exam.teeth import INTERPROXIMAL, POSITION, Numbering, tooth_name

_MOST_NAMED = 4


@dataclass(frozen=True)
class Pocket:
    """The deepest site of a tooth, by its index, or of an implant."""

    tooth: int
    place: str
    depth_mm: float
    is_implant: bool


def deepest_pockets(exam: Exams, numbering: Numbering) -> tuple[Pocket, ...]:
    """The deepest of 4 mm or more, third molars and implants included."""
    depth = highest(exam.pd_mm[0])
    deepest_first = [t for t in np.argsort(-depth, stable=True).tolist() if depth[t] >= 4]
    return tuple(
        Pocket(
            tooth=tooth,
            place=site_named(tooth, int(np.nanargmax(exam.pd_mm[0, tooth])), numbering),
            depth_mm=round(float(depth[tooth]), 1),
            is_implant=bool(exam.status[0, tooth] == Status.IMPLANT),
        )
        for tooth in deepest_first[:_MOST_NAMED]
    )


def health_alert(scores: Scores, numbering: Numbering) -> str:
    """What a class named Health would hide; empty for any other class."""
    exam = scores.exams
    if scores.model.class_names[scores.ppc[0]] != "Health":
        return ""
    natural = exam.status != Status.IMPLANT
    depth = on_teeth(highest(exam.pd_mm), natural)[0]
    lost = (natural & (highest(exam.cal_mm, INTERPROXIMAL) >= 4))[0]
    inflamed = implant_conditions(exam).condition[0] > HEALTH
    found = []
    if (deep := depth >= DEEP_POCKET_MM).any():
        found.append(f"pockets of up to {mm(depth[deep].max())} at {teeth_named(deep, numbering)}")
    elif lost.any():
        found.append(f"attachment loss of 4 mm or more at {teeth_named(lost, numbering)}")
    elif scores.has(Caveat.NOT_HEALTHY)[0]:
        found.append("signs of periodontitis")
    if inflamed.any():
        names = listed(tooth_name(tooth, numbering) for tooth in np.flatnonzero(inflamed).tolist())
        found.append(f"bleeding or pus at implant {names}")
    return f"Not healthy throughout: {'; '.join(found)}." if found else ""


def recession_wanted(exam: Exams) -> np.ndarray:
    """The deepest teeth without a measured loss, from the back: the likeliest to have lost most."""
    measured = highest(np.where(exam.rec_assumed == 1, np.nan, exam.cal_mm), INTERPROXIMAL)
    lacking = counted_teeth(exam) & np.isnan(measured)
    depth = on_teeth(highest(exam.pd_mm, INTERPROXIMAL), lacking)[0]
    wanted = np.zeros(32, dtype=bool)
    wanted[np.lexsort([-POSITION, -depth])[:_MOST_NAMED]] = True
    return np.asarray(wanted & ~np.isnan(depth))
