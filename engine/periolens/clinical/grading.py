"""The grade of the 2017 World Workshop: how fast periodontitis has moved (Tonetti et al. 2018)."""

from dataclasses import dataclass

import numpy as np

from periolens.clinical.bone_loss import bone_loss_pct, loss_per_year
from periolens.clinical.dentition import counted_teeth, named
from periolens.exam import Exams

GRADES = ("A", "B", "C")
UNKNOWN, A, B, C = range(-1, 3)


@dataclass(frozen=True, eq=False)
class Grading:
    """Arrays with a row an exam. A grade is a position in `GRADES`, or `UNKNOWN`.

    Attributes
    ----------
    by_rate : integer ndarray
        From the observed loss if it was given, else from `ratio`, bone loss in per cent over age.
    by_smoking, by_diabetes : integer ndarray
        The least grade that each modifier allows.
    loss_pct : ndarray of shape (n, 32)
        Its worst is radiographic in the mouths marked `is_radiographic`, and else an estimate.
    """

    by_rate: np.ndarray
    by_smoking: np.ndarray
    by_diabetes: np.ndarray
    ratio: np.ndarray
    loss_pct: np.ndarray
    is_radiographic: np.ndarray

    @property
    def grade(self) -> np.ndarray:
        """Modifiers only raise it. Without a rate, only a C is certain."""
        highest = np.maximum.reduce([self.by_rate, self.by_smoking, self.by_diabetes])
        return np.where((self.by_rate == UNKNOWN) & (highest < C), UNKNOWN, highest)

    @property
    def names(self) -> np.ndarray:
        return named(GRADES, self.grade)


def grading(exams: Exams, *, loss_in_5_years_mm: float | None = None) -> Grading:
    """Suggest a grade, which has a meaning only for a case of periodontitis.

    Parameters
    ----------
    loss_in_5_years_mm : float, optional
        Bone or attachment loss observed over five years, which overrides the ratio to age.
    """
    loss_pct, is_radiographic = bone_loss_pct(exams, counted_teeth(exams))
    ratio = loss_per_year(exams, loss_pct)
    if loss_in_5_years_mm is None:
        by_rate = np.select([ratio < 0.25, ratio <= 1, ratio > 1], [A, B, C], UNKNOWN)
    else:
        observed = A if loss_in_5_years_mm <= 0 else B if loss_in_5_years_mm < 2 else C
        by_rate = np.full(len(exams), observed)
    return Grading(
        by_rate=by_rate,
        by_smoking=_modifier(smokes(exams), exams.number("cigarettes_per_day") >= 10),
        by_diabetes=_modifier(exams.number("diabetes") == 1, exams.number("hba1c") >= 7),
        ratio=ratio,
        loss_pct=loss_pct,
        is_radiographic=is_radiographic,
    )


def smokes(exams: Exams) -> np.ndarray:
    """Current smokers, and those with a daily number of cigarettes and no smoking status."""
    status = exams.text("smoking")
    counted = (status == "") & (exams.number("cigarettes_per_day") > 0)
    return np.asarray((status == "current") | counted)


def _modifier(present: np.ndarray, heavy: np.ndarray) -> np.ndarray:
    return np.select([present & heavy, present], [C, B], UNKNOWN)
