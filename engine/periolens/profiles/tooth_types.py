"""Left and right tied together, which leaves 16 types of tooth: U1 to U8, then L1 to L8."""

import numpy as np

from periolens.exam.teeth import IS_UPPER, POSITION

NAMES = tuple(f"{arch}{position}" for arch in "UL" for position in range(1, 9))
TYPE_OF_TOOTH = POSITION - 1 + 8 * ~IS_UPPER
TYPE_POSITION = np.tile(np.arange(1, 9), 2)
TYPE_IS_UPPER = np.arange(16) < 8
_MEMBERSHIP = np.eye(16)[TYPE_OF_TOOTH]


def to_teeth(by_type: np.ndarray) -> np.ndarray:
    """From shape (..., 16) to (..., 32)."""
    return np.asarray(by_type[..., TYPE_OF_TOOTH])


def sum_by_type(by_tooth: np.ndarray) -> np.ndarray:
    """From shape (..., 32) to (..., 16), adding left to right."""
    return np.asarray(by_tooth @ _MEMBERSHIP)


def with_third_molars_from_second(by_type: np.ndarray) -> np.ndarray:
    """NHANES never probes a third molar, so it takes the value of its neighbour."""
    return np.asarray(by_type[..., np.arange(16) - (TYPE_POSITION == 8)])
