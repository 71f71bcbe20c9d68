"""The teeth of one mouth that deserve a look, whatever its class."""

from dataclasses import dataclass

import numpy as np

from periolens.assessment.caveats import Caveat
from periolens.assessment.scores import Scores
from periolens.assessment.wording import listed, mm, site_named, teeth_named
from periolens.clinical.dentition import counted_teeth, natural_teeth, on_teeth, worst
from periolens.clinical.implants import HEALTH, implant_conditions
from periolens.clinical.signs import signs_of_disease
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


def signs_in_words(exam: Exams, numbering: Numbering) -> list[str]:
    """Such as "pockets of up to 7 mm at tooth 3". Beside pockets, their loss goes unsaid."""
    signs = {name: teeth[0] for name, teeth in signs_of_disease(exam).items() if teeth.any()}
    if "pocket" in signs:
        signs.pop("attachment loss", None)
    deepest_mm = worst(on_teeth(highest(exam.pd_mm), natural_teeth(exam)))[0]
    words = {
        "pocket": f"pockets of up to {mm(deepest_mm)} at {{}}",
        "attachment loss": "attachment loss of 4 mm or more at {}",
        "bone loss": "bone loss of 15% or more at {}",
        "vertical defect": "a vertical defect at {}",
        "furcation": "furcation grade 2 or 3 at {}",
        "pus": "pus at {}",
        "tooth loss": "{} lost to periodontitis",
    }
    return [words[name].format(teeth_named(teeth, numbering)) for name, teeth in signs.items()]


def health_alert(scores: Scores, numbering: Numbering) -> str:
    """What a class named Health or Mild Disease would hide; empty for any other class."""
    exam, name = scores.exams, scores.model.class_names[scores.ppc[0]]
    found = signs_in_words(exam, numbering)
    if name == "Mild Disease" and scores.deepest_mm[0] >= 6:
        return f"Not mild throughout: {'; '.join(found)}."
    if name != "Health":
        return ""
    if not found and scores.has(Caveat.NOT_HEALTHY)[0]:
        found.append("signs of periodontitis")
    inflamed = implant_conditions(exam).condition[0] > HEALTH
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
