"""The measures by which the paper's tables describe a class."""

import numpy as np

from periolens.exam import Exams
from periolens.exam.sites import extent
from periolens.exam.teeth import INTERPROXIMAL
from periolens.profiles.items import DEPTH_MM, LOSS_MM


def mouth_measures(exams: Exams) -> np.ndarray:
    """Per cent extent of loss, per cent extent of depth, and number of teeth: shape (n, 3)."""
    loss = extent(exams.cal_mm, at_least=LOSS_MM[0], sites=INTERPROXIMAL)
    depth = extent(exams.pd_mm, at_least=DEPTH_MM[0])
    return np.column_stack([100 * loss, 100 * depth, exams.present.sum(axis=1)])
