"""Case, stage and extent of the 2017 World Workshop.

From the chart alone this is ACES (Holtfreter et al. 2024). Radiographs, furcations and the reasons
for lost teeth raise the stage as in Tonetti et al. 2018: the highest finding wins.
"""

from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from periolens.clinical.dentition import (
    any_tooth,
    count_teeth,
    counted_teeth,
    lost_to_periodontitis,
    named,
    on_teeth,
    on_two_apart,
    ratio,
    unexamined_teeth,
)
from periolens.clinical.measures import bleeding_share
from periolens.exam import Exams
from periolens.exam.sites import highest
from periolens.exam.teeth import DIRECT, INTERPROXIMAL, IS_THIRD_MOLAR, IS_UPPER, POSITION, SITES

CASES = (
    "periodontitis",
    "health",
    "localised gingivitis",
    "generalised gingivitis",
    "non-case",
)
PERIODONTITIS = 0
STAGES = ("I", "II", "III", "IV")
EXTENTS = ("localised", "generalised", "molar/incisor")
_NOT_DISTAL = tuple(SITES.index(site) for site in ("mb", "b", "ml", "l"))


class Criterion(NamedTuple):
    """The stage that one kind of finding supports (0 for none, shape (n,)), and its teeth."""

    stage: np.ndarray
    teeth: np.ndarray


@dataclass(frozen=True, eq=False)
class Staging:
    """Arrays with a row an exam.

    Attributes
    ----------
    case, extent : integer ndarray
        A position in `CASES` or `EXTENTS`; -1 where it cannot be determined.
    stage : integer ndarray
        1 to 4; 0 where there is none.
    criteria : dict of Criterion
        What each kind of finding supports, severity first.
    affected, assessed : boolean ndarray of shape (n, 32)
        The numerator and the denominator of the extent.
    """

    case: np.ndarray
    stage: np.ndarray
    extent: np.ndarray
    criteria: dict[str, Criterion]
    affected: np.ndarray
    assessed: np.ndarray

    @property
    def case_names(self) -> np.ndarray:
        return named(CASES, self.case)

    @property
    def stage_names(self) -> np.ndarray:
        return named(STAGES, self.stage - 1)

    @property
    def extent_names(self) -> np.ndarray:
        return named(EXTENTS, self.extent)

    @property
    def rests_on_pairs(self) -> np.ndarray:
        """Stage IV from few opposing pairs alone, which bridges or caries might explain."""
        others = [found.stage for name, found in self.criteria.items() if name != "opposing pairs"]
        return np.asarray((self.stage == 4) & (np.maximum.reduce(others) < 4))


def staging(exams: Exams, *, complex_rehabilitation: bool | None = None) -> Staging:
    """Suggest a case, a stage and an extent.

    Parameters
    ----------
    complex_rehabilitation : bool, optional
        The clinician's answer, which decides between III and IV in place of the opposing pairs.
    """
    teeth = counted_teeth(exams)
    loss = on_teeth(highest(exams.cal_mm, INTERPROXIMAL), teeth)
    by_loss = _by_band(loss >= 1, loss >= 3, loss >= 5)
    bone = on_teeth(exams.bone_loss_pct, teeth)
    by_bone = _by_band(bone > 0, bone >= 15, bone > 33)
    # Where attachment loss is not recorded, the Workshop lets the radiograph stand in for it.
    bone_stands_in = (bone > 0) & np.isnan(loss)
    case = _case(exams, teeth, loss, on_two_apart((loss >= 1) | bone_stands_in))

    criteria = {"attachment loss": by_loss, "bone loss": by_bone}
    deepest = highest(exams.pd_mm)
    criteria |= _complexity(exams, teeth, deepest, np.maximum(by_loss.stage, by_bone.stage))
    stage = np.maximum.reduce([criterion.stage for criterion in criteria.values()])
    if complex_rehabilitation is None:
        few_pairs = (by_loss.stage == 3) & (opposing_pairs(exams) < 10)
        criteria["opposing pairs"] = Criterion(4 * few_pairs, np.zeros_like(teeth))
    elif complex_rehabilitation:
        criteria["complex rehabilitation"] = Criterion(4 * (stage >= 3), np.zeros_like(teeth))
    stage = np.maximum.reduce([criterion.stage for criterion in criteria.values()])
    stage = np.where(case == PERIODONTITIS, stage, 0)

    by_radiograph = (by_loss.stage == 0)[:, None]
    affected = by_loss.teeth | (by_radiograph & by_bone.teeth)
    assessed = ~np.isnan(loss) | (by_radiograph & teeth)
    unread = by_radiograph & teeth & np.isnan(bone)
    extent = np.where(stage > 0, _extent(affected, assessed, unread, teeth & (deepest >= 0)), -1)
    return Staging(case, stage, extent, criteria, affected, assessed)


def opposing_pairs(exams: Exams) -> np.ndarray:
    """Pairs of natural teeth that meet. A tooth that was not examined is not taken for lost."""
    there = (exams.present & ~IS_THIRD_MOLAR) | unexamined_teeth(exams)
    return count_teeth(there & there[:, ::-1] & IS_UPPER)


def _case(exams: Exams, teeth: np.ndarray, loss: np.ndarray, between: np.ndarray) -> np.ndarray:
    direct = [(exams.cal_mm[..., site], exams.pd_mm[..., site]) for site in DIRECT]
    diseased = np.logical_or(*((cal >= 3) & (depth >= 4) for cal, depth in direct))
    measured = np.logical_or(*(~np.isnan(cal + depth) for cal, depth in direct))
    is_case = between | (count_teeth(diseased & teeth) >= 2)
    can_tell = on_two_apart(~np.isnan(loss)) & (count_teeth(measured & teeth) >= 2)
    return np.select([is_case, ~can_tell], [PERIODONTITIS, -1], case_by_bleeding(exams))


def case_by_bleeding(exams: Exams) -> np.ndarray:
    """The position in `CASES` of a mouth that is no case of periodontitis."""
    bleeding = bleeding_share(exams)
    return np.select([bleeding < 0.1, bleeding <= 0.3, bleeding > 0.3], [1, 2, 3], 4)


def _by_band(*reaching: np.ndarray) -> Criterion:
    """The highest of stages I to III that a tooth reaches, and the teeth that reach it."""
    by_tooth = reduce(np.add, (teeth.view(np.int8) for teeth in reaching))
    stage = reduce(np.add, (any_tooth(teeth).view(np.int8) for teeth in reaching))
    return Criterion(stage, (by_tooth == stage[:, None]) & (by_tooth > 0))


def _complexity(
    exams: Exams, teeth: np.ndarray, deepest: np.ndarray, severity: np.ndarray
) -> dict[str, Criterion]:
    # Behind a second molar, a deep reading is often left by the third molar.
    depth = np.where(POSITION == 7, highest(exams.pd_mm, _NOT_DISTAL), deepest)
    deep = teeth & (depth >= 6)
    defects = teeth & (exams.vertical_defect_mm >= 3)
    furcations = teeth & (exams.highest_furcation >= 2)
    lost = lost_to_periodontitis(exams)
    n_lost = count_teeth(lost)
    return {
        "tooth loss": Criterion(np.select([n_lost >= 5, n_lost >= 1], [4, 3], 0), lost),
        "deep pockets": Criterion(3 * ((severity >= 2) & on_two_apart(deep)), deep),
        "vertical defect": Criterion(3 * any_tooth(defects), defects),
        "furcation": Criterion(3 * any_tooth(furcations), furcations),
    }


def _extent(
    affected: np.ndarray, assessed: np.ndarray, unread: np.ndarray, probed: np.ndarray
) -> np.ndarray:
    """Localised under 30% of teeth, even if every tooth without a radiograph were affected.

    Recession is often recorded at the worst teeth alone, so generalised takes 30% of all probed.
    """
    least = ratio(count_teeth(affected), count_teeth(assessed | probed))
    most = ratio(count_teeth(affected | unread), count_teeth(assessed))
    return np.select([least >= 0.3, (least > 0) & (most < 0.3)], [1, 0], -1)


def has_reduced_periodontium(exams: Exams) -> np.ndarray:
    """Whether any tooth has lost attachment or bone; a periodontium without one is intact."""
    has_lost = (highest(exams.cal_mm) > 0) | (exams.bone_loss_pct > 0)
    return np.asarray((has_lost & counted_teeth(exams)).any(axis=1))
