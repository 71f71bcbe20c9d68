"""Bone loss in per cent of root length: radiographic, or estimated from attachment loss."""

import numpy as np

from periolens.clinical.dentition import on_teeth, worst
from periolens.exam import Exams
from periolens.exam.sites import highest
from periolens.exam.teeth import DIRECT, FDI, POSITION, SITES

# Salonen et al. 1991, as used by Holtfreter et al. 2024 (ACES). A row is a place from the midline;
# its pairs are the mesial and distal length in FDI quadrants 1 to 4.
_MALE_MM = [
    [(18.2, 17.3), (18.1, 17.3), (16.1, 16.1), (16.3, 15.9)],
    [(17.2, 17.2), (17.1, 17.3), (17.9, 17.2), (18.2, 17.1)],
    [(20.8, 20.4), (20.6, 20.2), (20.7, 19.6), (21.1, 19.6)],
    [(15.6, 15.6), (15.4, 15.5), (17.5, 17.2), (17.4, 17.2)],
    [(15.5, 15.3), (15.6, 15.5), (17.7, 16.9), (17.7, 17.1)],
    [(14.5, 13.4), (14.4, 13.1), (16.4, 14.9), (16.6, 14.9)],
    [(14.9, 12.9), (14.5, 13.0), (16.1, 14.2), (16.0, 14.0)],
]
_FEMALE_MM = [
    [(17.0, 16.3), (17.0, 16.4), (15.1, 15.1), (15.4, 15.1)],
    [(16.3, 16.3), (16.2, 16.3), (17.0, 16.2), (17.1, 16.2)],
    [(19.3, 18.5), (19.4, 18.9), (19.1, 18.2), (19.2, 18.0)],
    [(14.7, 15.0), (14.3, 14.6), (16.7, 16.4), (16.8, 16.5)],
    [(14.5, 14.3), (14.2, 14.5), (16.9, 16.2), (16.9, 16.5)],
    [(13.6, 12.1), (13.5, 11.9), (15.9, 14.2), (16.0, 14.3)],
    [(13.8, 12.3), (13.2, 11.9), (15.5, 13.8), (15.6, 13.9)],
]
_ASPECTS = (
    (SITES.index("mb"), SITES.index("ml")),
    (SITES.index("db"), SITES.index("dl")),
    DIRECT,
)


def _root_lengths() -> np.ndarray:
    third_molars = np.full((2, 1, 4, 2), np.nan)
    table = np.concatenate([[_MALE_MM, _FEMALE_MM], third_molars], axis=1)
    lengths = table[:, POSITION - 1, FDI // 10 - 1].transpose(2, 0, 1)
    lengths = np.concatenate([lengths, lengths.mean(axis=0, keepdims=True)])
    return np.concatenate([lengths, lengths.mean(axis=1, keepdims=True)], axis=1)


ROOT_LENGTH_MM = _root_lengths()
"""Shape (3, 3, 32): mesial, distal or their mean; male, female or their mean; the tooth."""


def estimated_bone_loss_pct(exams: Exams) -> np.ndarray:
    """Each tooth's greatest attachment loss over its average root length, at most 100.

    Returns
    -------
    ndarray of shape (n, 32)
        NaN without attachment loss, and for third molars, whose root length is not tabled.
    """
    sex = exams.text("sex")
    row = np.select([sex == "male", sex == "female"], [0, 1], 2)
    mesial, distal, direct = (
        highest(exams.cal_mm, sites) * (100 / lengths)[row]
        for sites, lengths in zip(_ASPECTS, ROOT_LENGTH_MM, strict=True)
    )
    return np.asarray(np.minimum(np.fmax(np.fmax(mesial, distal), direct), 100))


def bone_loss_pct(exams: Exams, teeth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Bone loss on the marked `teeth`: the radiograph's, or else the estimate.

    A radiograph also speaks for the teeth that have lost no more attachment than its own, so the
    worst tooth's is enough, and one of a sound tooth hides nothing.

    Returns the per cent, of shape (n, 32), and whether the worst is radiographic, of shape (n,).
    """
    measured = on_teeth(exams.bone_loss_pct, teeth)
    loss_pct = on_teeth(estimated_bone_loss_pct(exams), teeth)
    if (has_film := ~np.isnan(measured)).any():
        loss_mm = highest(exams.cal_mm)
        is_spoken_for = loss_mm <= worst(on_teeth(loss_mm, has_film))[:, None]
        loss_pct = np.where(has_film | is_spoken_for, measured, loss_pct)
    return loss_pct, worst(measured) == worst(loss_pct)


def loss_per_year(exams: Exams, loss_pct: np.ndarray) -> np.ndarray:
    """The worst tooth's bone loss over the age, rounded so that 0.25 and 1 are hit exactly."""
    age = exams.number("age")
    return np.asarray(np.round(worst(loss_pct) / np.where(age > 0, age, np.nan), 9))
