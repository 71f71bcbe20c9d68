"""From an exam to the items that the classes are scored on. `MISSING` is not observed."""

from collections.abc import Callable, Collection, Sequence

import numpy as np

from periolens.errors import InputError
from periolens.exam import Exams, Status
from periolens.exam.sites import count_sites, highest
from periolens.exam.teeth import DIRECT, INTERPROXIMAL
from periolens.latent.posterior import MISSING

LOSS_MM = (3, 5)
DEPTH_MM = (4, 6)
"""Where each level after the first begins. The PPC uses only the first cut."""

INDEX_LABELS = {
    "present": "Tooth present",
    "crown": "Crown",
    "ial": "Interproximal loss ≥ 3 mm",
    "pd": "Probing depth ≥ 4 mm",
    "bop": "Bleeding at half the sites or more",
    "gi": "Gingival index ≥ 1",
    "plaque": "Plaque index ≥ 1",
}
INDICES = tuple(INDEX_LABELS)
MEASURED = ("present", "ial", "pd")
"""The indices that NHANES recorded, and so the only ones calibrated on real mouths."""

_MOST_AT_ONCE = 8192
_YES_NO = ("no", "yes")
_LOSS_LEVELS = ("under 3 mm", "3-4 mm", "5 mm or more")
_DEPTH_LEVELS = ("under 4 mm", "4-5 mm", "6 mm or more")
TOOTH_ITEM_LABELS = {
    "ial": "Interproximal attachment loss",
    "dal": "Direct attachment loss",
    "ipd": "Interproximal depth",
    "dpd": "Direct depth",
    "igr": "Interproximal recession > 1 mm",
    "dgr": "Direct recession > 1 mm",
    **{index: INDEX_LABELS[index] for index in ("bop", "gi", "plaque")},
    "coronal_decay": "Coronal decay",
    "coronal_filling": "Coronal filling",
    "root_decay": "Root decay",
    "root_filling": "Root filling",
    "crown": "Crown",
}
TOOTH_ITEMS = tuple(TOOTH_ITEM_LABELS)
TOOTH_ITEM_LEVELS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(TOOTH_ITEMS, _YES_NO),
    **dict.fromkeys(("ial", "dal"), _LOSS_LEVELS),
    **dict.fromkeys(("ipd", "dpd"), _DEPTH_LEVELS),
}
PERIODONTAL_ITEMS = slice(0, TOOTH_ITEMS.index("plaque") + 1)
"""A tooth with none of these items has no class."""

# Recession is left out with attachment loss: with the depth, it would give the loss back.
TOOTH_ITEMS_OF_INDEX = {"ial": ("ial", "dal", "igr", "dgr"), "pd": ("ipd", "dpd")}


def ppc_items(exams: Exams, without: Collection[str] = ()) -> np.ndarray:
    """The 7 `INDICES` on 32 teeth, as int8 of shape (n, 7, 32): 1, 0 or `MISSING`.

    The indices in `without` are taken as not recorded.
    """
    items = _by_block(exams, _person_items)
    items[:, [INDICES.index(index) for index in _checked(without)]] = MISSING
    return items


def tpc_items(exams: Exams, without: Collection[str] = ()) -> np.ndarray:
    """The 14 `TOOTH_ITEMS`, as int8 of shape (n, 32, 14): a level from 0, or `MISSING`.

    The `INDICES` in `without` are taken as not recorded.
    """
    items = _by_block(exams, _tooth_items)
    dropped = {
        item for index in _checked(without) for item in TOOTH_ITEMS_OF_INDEX.get(index, (index,))
    }
    items[..., [item in dropped for item in TOOTH_ITEMS]] = MISSING
    return items


def loss_item(cal_mm: np.ndarray) -> np.ndarray:
    """The PPC's `ial` item, from sites of shape (..., 6)."""
    return _level(highest(cal_mm, INTERPROXIMAL), LOSS_MM[:1])


def depth_item(pd_mm: np.ndarray) -> np.ndarray:
    """The PPC's `pd` item, from sites of shape (..., 6)."""
    return _level(highest(pd_mm), DEPTH_MM[:1])


def _checked(indices: Collection[str]) -> Collection[str]:
    if unknown := [index for index in indices if index not in INDICES]:
        raise InputError(f"{unknown[0]!r} is not an index. Choose from {', '.join(INDICES)}.")
    return indices


def _by_block(exams: Exams, items_of: Callable[[Exams], np.ndarray]) -> np.ndarray:
    if len(exams) <= _MOST_AT_ONCE:
        return items_of(exams)
    return np.concatenate([*map(items_of, exams.blocks())])


def _person_items(exams: Exams) -> np.ndarray:
    found = _shared_items(exams) | {"ial": loss_item(exams.cal_mm), "pd": depth_item(exams.pd_mm)}
    present = exams.present
    rows = [_only(found[index], present) for index in INDICES[1:]]
    presence = _only(present, ~exams.marked(Status.UNEXAMINED))
    return np.stack([presence, *rows], axis=1)


def _tooth_items(exams: Exams) -> np.ndarray:
    found = _shared_items(exams)
    for prefix, sites in (("i", INTERPROXIMAL), ("d", DIRECT)):
        recession = highest(exams.rec_mm, sites)
        found[f"{prefix}al"] = _level(highest(exams.cal_mm, sites), LOSS_MM)
        found[f"{prefix}pd"] = _level(highest(exams.pd_mm, sites), DEPTH_MM)
        found[f"{prefix}gr"] = (recession > 1).view(np.int8) - np.isnan(recession)
    for item in ("coronal_decay", "coronal_filling", "root_decay", "root_filling"):
        found[item] = _level(getattr(exams, item))
    items = np.stack([found[item] for item in TOOTH_ITEMS], axis=-1)
    items[~exams.present] = MISSING
    return items


def _shared_items(exams: Exams) -> dict[str, np.ndarray]:
    return {
        "crown": _level(exams.crown),
        "bop": _bleeding_item(exams),
        "gi": _level(exams.gi),
        "plaque": _level(exams.highest_plaque),
    }


def _bleeding_item(exams: Exams) -> np.ndarray:
    if not exams.recorded("bop"):
        return np.full(exams.status.shape, MISSING, np.int8)
    assessed, bleeding = count_sites(exams.bop >= 0), count_sites(exams.bop >= 1)
    return _only(2 * bleeding >= assessed, assessed > 0)


def _only(levels: np.ndarray, is_observed: np.ndarray) -> np.ndarray:
    """The levels, and elsewhere `MISSING`, which has every bit set. `np.where` is far slower."""
    return np.asarray(levels | (is_observed.view(np.int8) - 1))


def _level(values: np.ndarray, cuts: Sequence[float] = (1,)) -> np.ndarray:
    """How many cuts each value reaches. NaN reaches none, and one less than that is `MISSING`."""
    level = -np.isnan(values).view(np.int8)
    for cut in cuts:
        level += values >= cut
    return np.asarray(level)
