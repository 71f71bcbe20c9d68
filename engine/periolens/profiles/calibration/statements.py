"""What the paper says of its Figure 1, and what any mouth shows, as linear inequalities.

The tables fix each class's levels and hardly its pattern along the arch. Without these, the fit
moves PPC-E's pockets to the front teeth and gives it third molars.
"""

from collections.abc import Iterator
from functools import cache
from itertools import product

import numpy as np
from scipy.sparse import csr_array

from periolens.profiles.classes import LETTERS
from periolens.profiles.items import MEASURED
from periolens.profiles.published import DARIC, DARIC_EXTENT_PCT
from periolens.profiles.tooth_types import TYPE_IS_UPPER, TYPE_POSITION

_Statement = tuple[np.ndarray, float]
_TEETH_LEEWAY = 0.15
_THIRD_MOLAR = TYPE_POSITION == 8
_FRONT, _MOLAR = TYPE_POSITION <= 3, TYPE_POSITION >= 6


@cache
def statements() -> tuple[csr_array, np.ndarray]:
    """`rows @ probabilities.ravel() >= bounds`, for probabilities of shape (7, 3, 16).

    Each bound is a little tighter than the statement, because a penalty only nearly holds.
    """
    rows, bounds = zip(*_of_every_class(), *_of_extents(), *_of_named_classes(), strict=True)
    return csr_array(np.array(rows).reshape(len(rows), -1)), np.array(bounds)


def _of_every_class() -> Iterator[_Statement]:
    for letter, teeth in zip(LETTERS, DARIC.teeth, strict=True):
        share_present = _cells(letter, "present").mean(axis=0)
        yield 8 * share_present, (teeth - _TEETH_LEEWAY) / 4
        yield -8 * share_present, -(teeth + _TEETH_LEEWAY) / 4
        yield from ((-cell, -0.38) for cell in _cells(letter, "present")[_THIRD_MOLAR])
        # Molars are lost before front teeth, and third molars before any.
        present = _cells(letter, "present")
        for arch in (TYPE_IS_UPPER, ~TYPE_IS_UPPER):
            for kept, lost in ((_FRONT, _MOLAR), (~_THIRD_MOLAR, _THIRD_MOLAR)):
                yield from (
                    (a - b, 0) for a, b in product(present[arch & kept], present[arch & lost])
                )
        for index in ("ial", "pd"):
            for step in np.diff(_cells(letter, index), axis=0)[~_THIRD_MOLAR[:-1]]:
                yield from ((step, -0.2), (-step, -0.2))


def _of_extents() -> Iterator[_Statement]:
    # Diseased sites cluster, so they reach fewer teeth than if they were scattered at random.
    for index, n_sites, most in (("ial", 4, 0.9), ("pd", 6, 0.86)):
        for letter, extent in zip(LETTERS, DARIC_EXTENT_PCT[index] / 100, strict=True):
            scattered = 1 - (1 - extent) ** n_sites
            yield -4 * _cells(letter, index)[~_THIRD_MOLAR].mean(axis=0), -4 * most * scattered


def _of_named_classes() -> Iterator[_Statement]:
    # A: most teeth but the third molars are present.
    yield from ((cell, 0.82) for cell in _cells("A", "present")[~_THIRD_MOLAR])
    # Nor does a mouth with 26 teeth often lack a front one.
    yield from ((cell, 0.92) for letter in "ABE" for cell in _cells(letter, "present")[_FRONT])
    # E: loss and pockets at the back, in both arches.
    for (index, gap), arch in product(
        (("ial", 0.2), ("pd", 0.33)), (TYPE_IS_UPPER, ~TYPE_IS_UPPER)
    ):
        cells = _cells("E", index)
        pairs = product(cells[arch & _MOLAR], cells[arch & _FRONT])
        yield from ((molar - front, gap) for molar, front in pairs)
    # F: the lower front teeth and some premolars are left.
    present = _cells("F", "present")
    yield from ((cell, 0.62) for cell in present[~TYPE_IS_UPPER & _FRONT])
    yield from ((-cell, -0.15) for cell in present[TYPE_IS_UPPER])
    yield from ((-cell, -0.15) for cell in present[_MOLAR])
    # G: disease everywhere.
    yield from ((cell, 0.55) for cell in _cells("G", "ial"))
    yield from ((cell, 0.27) for cell in _cells("G", "pd"))


def _cells(letter: str, index: str) -> np.ndarray:
    """For each of the 16 tooth types, the row that picks its probability."""
    cells = np.zeros((16, len(LETTERS), len(MEASURED), 16))
    cells[:, LETTERS.index(letter), MEASURED.index(index)] = np.eye(16)
    return cells
