"""What no tooth may ever be called, whichever of its other items were recorded."""

from functools import reduce

import numpy as np

from periolens.latent.posterior import MISSING, log_of
from periolens.profiles.classes import LETTERS
from periolens.profiles.items import TOOTH_ITEM_LEVELS, TOOTH_ITEMS

NAMESAKES = {"B": "dgr", "C": "crown", "D": "gi"}
"""A class that is named for a finding goes only to teeth on which that finding was recorded."""
WITHOUT_SOURCE = ("root_decay", "root_filling")

_RULED_OUT = (
    ("ABCD", ("ipd", "dpd"), 2),  # a 6 mm pocket
    ("ACD", ("ial", "dal"), 2),  # 5 mm of attachment loss
    *((letter, (item,), 0) for letter, item in NAMESAKES.items()),
)
_MARGIN = 0.02
_MOST_AT_ONCE = 150


def possible_levels() -> np.ndarray:
    """Which levels each class can show, of shape (7, 14, 3). The rest have probability 0."""
    n_levels = np.array([len(TOOTH_ITEM_LEVELS[item]) for item in TOOTH_ITEMS])
    possible = np.tile(np.arange(3) < n_levels[:, None], (len(LETTERS), 1, 1))
    for letters, items, level in _RULED_OUT:
        rows, columns = [*map(LETTERS.index, letters)], [*map(TOOTH_ITEMS.index, items)]
        possible[np.ix_(rows, columns, [level])] = False
    return possible


def misnamed_teeth(shares: np.ndarray, probabilities: np.ndarray, letter: str) -> np.ndarray:
    """The worst teeth, (n, 14), that get or nearly get a class whose namesake was not recorded.

    Every combination of the other items, each recorded or not, is tried.
    """
    k, unrecorded = LETTERS.index(letter), (NAMESAKES[letter], *WITHOUT_SOURCE)
    n_codes = [
        1 if item in unrecorded else 1 + len(TOOTH_ITEM_LEVELS[item]) for item in TOOTH_ITEMS
    ]
    by_code = np.pad(log_of(probabilities), ((0, 0), (0, 0), (1, 0)))
    joint = [
        reduce(
            np.add.outer, [logs[:n] for logs, n in zip(own, n_codes, strict=True)], share
        ).ravel()
        for own, share in zip(by_code, np.log(shares), strict=True)
    ]
    lead = joint.pop(k) - reduce(np.maximum, joint)
    leading = np.flatnonzero(lead > -_MARGIN)
    worst = leading[np.argsort(-lead[leading], stable=True)[:_MOST_AT_ONCE]]
    return np.column_stack(np.unravel_index(worst, n_codes)) + MISSING
