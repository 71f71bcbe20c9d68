"""The calibrated and the borrowed probabilities, put together as a model with its sources."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from periolens.exam.teeth import IS_THIRD_MOLAR
from periolens.profiles import tooth_types
from periolens.profiles.calibration import borrowed
from periolens.profiles.calibration.survey import MEASURED_ROWS
from periolens.profiles.classes import LETTERS, PPC_NAMES
from periolens.profiles.items import INDICES, MEASURED
from periolens.profiles.model import RECONSTRUCTION, PersonModel
from periolens.profiles.published import DARIC

_CALIBRATED = "calibrated: NHANES 2009-2012 scored to match Table 3"
_THIRD_MOLAR = "borrowed: the second molar's; NHANES does not probe third molars"
_SHARE = "published: Table 1 of Morelli et al. 2017"


def person_model(measured: np.ndarray) -> PersonModel:
    """The whole model, from the result of `fit_measured`."""
    by_class = [dict(zip(MEASURED, chances, strict=True)) for chances in measured]
    by_class = [own | borrowed.item_chances(own["present"], k) for k, own in enumerate(by_class)]
    by_type = np.array([[own[index] for index in INDICES] for own in by_class])
    sources = np.array([[borrowed.SOURCES.get(i, _CALIBRATED)] * 32 for i in INDICES], dtype=object)
    sources[np.ix_(MEASURED_ROWS[1:], IS_THIRD_MOLAR)] = _THIRD_MOLAR
    return PersonModel(
        name=RECONSTRUCTION,
        letters=LETTERS,
        class_names=tuple(PPC_NAMES.values()),
        shares=DARIC.shares.round(6),
        probabilities=tooth_types.to_teeth(_rounded(by_type)),
        sources=sources,
        share_sources=(_SHARE,) * len(LETTERS),
    )


def alternatives_table(fits: Sequence[np.ndarray]) -> pd.DataFrame:
    """Results of `fit_resampled`: a row an alternative, class and index; a column a tooth type."""
    rows = pd.MultiIndex.from_product(
        [range(1, len(fits) + 1), LETTERS, MEASURED], names=["alternative", "class", "index"]
    )
    table = pd.DataFrame(_rounded(np.reshape(fits, (-1, 16))), rows, tooth_types.NAMES)
    return table.reset_index().assign(source="calibrated: on resampled people")


def _rounded(probabilities: np.ndarray) -> np.ndarray:
    # No one finding may rule a class out.
    return np.asarray(probabilities.clip(0.001, 0.999).round(4))
