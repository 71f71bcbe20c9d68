"""Radiographs, furcations, mobility and prostheses that agree with a simulated chart.

No data stands behind these rules. They are there so that staging and prognosis can be shown.
"""

import numpy as np

from periolens.clinical.bone_loss import ROOT_LENGTH_MM
from periolens.exam import FINDINGS, Exams, Status
from periolens.exam.sites import highest
from periolens.exam.teeth import (
    INTERPROXIMAL,
    IS_MULTIROOTED,
    IS_THIRD_MOLAR,
    IS_UPPER,
    POSITION,
    SITES,
)
from periolens.profiles.tooth_types import sum_by_type, to_teeth, with_third_molars_from_second

_ROOT_MM = to_teeth(
    with_third_molars_from_second(sum_by_type(np.nan_to_num(ROOT_LENGTH_MM[2, 2])) / 2)
)
_ASPECTS = [[SITES.index(aspect + face) for face in "bl"] for aspect in "md"]
_ABUTMENT = FINDINGS["abutment"].levels
_GAPS_FOR_A_DENTURE = 5


def with_workup(exams: Exams, rng: np.random.Generator) -> Exams:
    """Add bone loss, vertical defects, furcation, mobility, abutments and reasons for tooth loss.

    NHANES rounds depths down and a clinic does not, so a depth of 0 becomes 1, with the same loss.
    """
    shape = exams.status.shape
    loss_mm, depth_mm = highest(exams.cal_mm, INTERPROXIMAL), highest(exams.pd_mm)
    bone_loss = (100 * loss_mm / _ROOT_MM * rng.uniform(0.75, 1.05, shape)).clip(0, 95).round()
    mesial, distal = (highest(exams.cal_mm, sites) for sites in _ASPECTS)
    reach_mm = highest(exams.cal_mm) + rng.normal(0, 0.7, shape) - 2 * (POSITION == 4)
    status, abutment = _prostheses(exams, rng)
    graded = {
        "tooth_furcation": np.where(IS_MULTIROOTED, np.digitize(reach_mm, [4.8, 7, 9.5]), np.nan),
        "mobility": np.digitize(
            bone_loss + rng.normal(0, 5, shape) - 10 * IS_MULTIROOTED, [35, 52, 70]
        ),
        "vertical_defect_mm": np.where(depth_mm >= 6, np.abs(mesial - distal), 0),
        "abutment": abutment,
    }
    return exams.with_findings(
        status=status,
        pd_mm=np.maximum(exams.pd_mm, 1),
        rec_mm=exams.rec_mm - (exams.pd_mm == 0),
        bone_loss_pct=bone_loss,
        loss_reason=_loss_reasons(exams, loss_mm, rng),
        **{name: np.where(exams.present, values, np.nan) for name, values in graded.items()},
    )


def _loss_reasons(exams: Exams, loss_mm: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Periodontitis took a tooth about as often as the remaining teeth have 5 mm of loss."""
    badly_off = (loss_mm >= 5).sum(axis=1) / np.maximum(exams.present.sum(axis=1), 1)
    is_periodontal = (rng.random(loss_mm.shape) < 0.8 * badly_off[:, None]) & ~IS_THIRD_MOLAR
    return np.where(exams.status == Status.MISSING, is_periodontal, np.nan)


def _prostheses(exams: Exams, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Two crowns around one gap are a bridge; two arches in three with many gaps have a denture."""
    gap = (exams.status == Status.MISSING) & ~IS_THIRD_MOLAR
    pontic = gap & (_neighbours(exams.crown == 1) == 2)
    gap &= ~pontic
    has_denture = gap.reshape(-1, 2, 16).sum(axis=-1) >= _GAPS_FOR_A_DENTURE
    has_denture &= rng.random(has_denture.shape) < 2 / 3
    denture = gap & has_denture[:, (~IS_UPPER).astype(int)]
    abutment = np.select(
        [_neighbours(pontic) > 0, (_neighbours(denture) > 0) & (POSITION >= 3)],
        [_ABUTMENT.index("fixed"), _ABUTMENT.index("removable")],
    )
    return np.select([pontic, denture], [Status.PONTIC, Status.DENTURE], exams.status), abutment


def _neighbours(marked: np.ndarray) -> np.ndarray:
    """How many of the two places beside each tooth, in its own arch, are marked."""
    arches = np.pad(marked.reshape(-1, 2, 16).astype(int), ((0, 0), (0, 0), (1, 1)))
    return np.asarray(arches[..., :-2] + arches[..., 2:]).reshape(-1, 32)
