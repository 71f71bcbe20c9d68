"""Which teeth the clinical rules count, and their readings."""

import numpy as np

from periolens.exam import Exams, Status
from periolens.exam.teeth import IS_THIRD_MOLAR


def counted_teeth(exams: Exams) -> np.ndarray:
    """Natural teeth and retained roots, third molars aside, of shape (n, 32)."""
    return np.asarray((exams.present | (exams.status == Status.ROOT)) & ~IS_THIRD_MOLAR)


def on_teeth(values: np.ndarray, teeth: np.ndarray) -> np.ndarray:
    """Values of shape (n, 32) or (n, 32, 6), blanked outside the marked `teeth`."""
    blank = np.where(teeth, np.float32(0), np.float32("nan"))
    return np.asarray(values + (blank if values.ndim == 2 else blank[..., None]))
