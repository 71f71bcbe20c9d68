"""Teeth whose class follows from the class's name. They start the TPC fit and keep it in line."""

from itertools import product

import numpy as np

from periolens.latent.posterior import MISSING
from periolens.profiles.classes import LETTERS
from periolens.profiles.items import TOOTH_ITEMS

_Levels = dict[str, tuple[int, ...]]
_ANY = (0, 1, MISSING)
_NO = (0, MISSING)
_CLEAN: _Levels = {"bop": _NO, "gi": _NO, "plaque": _NO, "crown": _NO}
_WHATEVER: _Levels = {"bop": _ANY, "gi": _ANY, "plaque": _ANY, "crown": _NO}
_DEPTHS_ONLY: _Levels = dict.fromkeys(("ial", "dal", "igr", "dgr"), (MISSING,))

# The levels that each item may take. A periodontal item that is left out is at its lowest.
_TEETH: tuple[tuple[str, _Levels], ...] = (
    ("A", _WHATEVER | {"gi": _NO}),
    ("A", _CLEAN | _DEPTHS_ONLY),
    ("A", _CLEAN | {"ial": (1,), "dal": (0, 1)}),  # a 3 mm sulcus under a gum that has not receded
    ("B", _CLEAN | {"plaque": _ANY, "ial": (0, 1), "dal": (1, 2), "dgr": (1,)}),
    ("C", _WHATEVER | {"gi": _NO, "crown": (1,)}),
    ("D", _WHATEVER | {"gi": (1,)}),
    ("E", _WHATEVER | {"ial": (1, 2), "ipd": (1,)}),
    ("E", _WHATEVER | {"ial": (2,), "ipd": (1,), "dal": (1,)}),
    ("E", _WHATEVER | {"gi": _NO, "ial": (1,), "ipd": (1,), "dal": (1,)}),
    ("E", _WHATEVER | _DEPTHS_ONLY | {"gi": _NO, "ipd": (1,)}),
    ("E", _WHATEVER | _DEPTHS_ONLY | {"ipd": (0, 1), "dpd": (1,)}),
    ("F", _WHATEVER | {"ial": (1, 2), "dal": (1, 2), "igr": (1,), "dgr": (1,)}),
    (
        "G",
        _WHATEVER
        | {"ial": (2,), "dal": (2,), "ipd": (2,), "dpd": (1, 2), "igr": _ANY, "dgr": _ANY},
    ),
    ("G", _WHATEVER | {"dal": (2,), "dpd": (2,)}),
    ("G", _WHATEVER | _DEPTHS_ONLY | {"ipd": (2,), "dpd": (1, 2)}),
)


def textbook_teeth() -> tuple[np.ndarray, np.ndarray]:
    """Items of shape (n, 14), and each tooth's class as a position."""
    restorations = {"coronal_decay": (0, 1), "coronal_filling": (0, 1)}
    restorations_of_root = {"root_decay": (MISSING,), "root_filling": (MISSING,)}
    teeth = [
        (*levels, LETTERS.index(letter))
        for letter, given in _TEETH
        for levels in product(
            *((restorations | restorations_of_root | given).get(item, (0,)) for item in TOOTH_ITEMS)
        )
    ]
    table = np.array(teeth, dtype=np.int8)
    return table[:, :-1], table[:, -1]
