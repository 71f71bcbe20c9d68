"""The area of pocket wall (PESA) and its inflamed part (PISA): Nesse et al. 2008."""

from dataclasses import dataclass

import numpy as np

from periolens.clinical.dentition import counted_teeth, on_teeth, ratio
from periolens.exam import Exams
from periolens.exam.sites import count_sites
from periolens.exam.teeth import IS_UPPER, POSITION

DEEPEST_MEAN_MM = 10
"""Beyond this some of the published curves fall or explode."""

# Coefficients of x to x^6, from the central incisor to the second molar. The paper prints the upper
# lateral incisor's fifth as 0.05890, which its own worked examples contradict.
_UPPER = (
    (12.3905, 0.1374, 0.6717, -0.14536, 0.01126, -0.0003083),
    (18.7571, -1.6471, 0.5258, -0.079, 0.00589, -0.0001855),
    (16.5369, 1.601, -0.2494, 0.01087, 0.00021, -0.0000182),
    (21.8618, -2.3031, 0.533, -0.04075, 0.00062, 0.0000199),
    (39.2681, -7.3113, 1.234, -0.12192, 0.00626, -0.000126),
    (16.8835, -0.5688, 1.5433, -0.06519, -0.01454, 0.0009019),
    (25.4265, 4.6241, -3.0787, 0.95774, -0.10923, 0.0040876),
)
_LOWER = (
    (21.46, -6.6888, 2.4638, -0.39094, 0.02743, -0.0007116),
    (16.4395, -1.0337, 0.4146, -0.05711, 0.00257, -0.0000211),
    (24.6992, -3.5868, 0.6903, -0.05799, 0.00189, -0.0000142),
    (24.6866, -4.8531, 1.3992, -0.18028, 0.01037, -0.0002229),
    (13.1705, 5.0958, -1.0989, 0.10864, -0.00559, 0.0001179),
    (19.1229, -12.2566, 5.575, -0.78145, 0.04566, -0.0009711),
    (46.6148, -43.1558, 16.7577, -2.48858, 0.16174, -0.0038873),
)
_COEFFICIENTS = np.array([_LOWER, _UPPER])[IS_UPPER.astype(int), np.minimum(POSITION, 7) - 1]


@dataclass(frozen=True, eq=False)
class InflamedArea:
    """Areas in mm² for each mouth, NaN without depths or, for PISA, without bleeding.

    `is_capped` marks a mouth in which some tooth's mean depth was held at `DEEPEST_MEAN_MM`.
    """

    pesa_mm2: np.ndarray
    pisa_mm2: np.ndarray
    is_capped: np.ndarray


def inflamed_area(exams: Exams) -> InflamedArea:
    """Sum each tooth's area, from the mean of its recorded depths and its share that bleeds."""
    mean_mm = on_teeth(_site_mean(exams.pd_mm), counted_teeth(exams))
    capped_mm = np.minimum(mean_mm, DEEPEST_MEAN_MM)
    area = np.zeros_like(capped_mm)
    for coefficient in _COEFFICIENTS.T[::-1]:
        area = (area + coefficient) * capped_mm
    return InflamedArea(
        pesa_mm2=_total(area),
        pisa_mm2=_total(area * _site_mean(exams.bop)),
        is_capped=np.asarray((mean_mm > DEEPEST_MEAN_MM).any(axis=1)),
    )


def _site_mean(values: np.ndarray) -> np.ndarray:
    return ratio(np.nansum(values, axis=-1, dtype=float), count_sites(~np.isnan(values)))


def _total(by_tooth: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(by_tooth).all(axis=1), np.nan, np.nansum(by_tooth, axis=1))
