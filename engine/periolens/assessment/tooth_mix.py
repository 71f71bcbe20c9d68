"""The mix of tooth classes in a mouth, and the mix that is typical of a profile class."""

from functools import cache

import numpy as np

from periolens.profiles.items import tpc_items
from periolens.profiles.model import ToothModel
from periolens.profiles.published import TPC_PCT_WITHIN_PPC

_SIMULATED_MOUTHS = 150


def mix_of(codes: np.ndarray, model: ToothModel) -> np.ndarray:
    """Each class's share of some teeth that all have one."""
    return np.bincount(codes, minlength=len(model.letters)) / len(codes)


def typical_mix(ppc: str, model: ToothModel) -> tuple[np.ndarray, str]:
    """The shares for one of the paper's classes, and where they are from.

    The paper gives all seven in numbers for PPC-A alone, so the others come from the simulator.
    """
    published = TPC_PCT_WITHIN_PPC.get(ppc, {})
    if model.has_paper_classes and len(published) == len(model.letters):
        return np.array([published[letter] for letter in model.letters]) / 100, "the paper's"
    return mix_of(model.posterior(_simulated_teeth(ppc)).argmax(axis=1), model), "simulated"


@cache
def _simulated_teeth(ppc: str) -> np.ndarray:
    from periolens.profiles.simulate import simulate

    mouths = simulate(_SIMULATED_MOUTHS, ppc)
    return np.asarray(tpc_items(mouths)[mouths.present])
