"""Teeth with a known outcome, as the arrays that fitting and validation work on."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from periolens.stats.survival import censoring_weights, exposure_weights
from periolens.trees.predictors import Predictor
from periolens.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class Sample:
    """A row a tooth, sorted by `patient`, which numbers the patients from 0.

    `lost` is 1 for a loss by the horizon. Without follow-up times, every `time` is the horizon.
    `n_discarded` counts the predictors that selection has already tried and dropped.
    """

    predictors: tuple[Predictor, ...]
    values: dict[str, np.ndarray]
    patient: np.ndarray
    lost: np.ndarray
    time: np.ndarray
    horizon: float
    n_discarded: int = 0

    def __len__(self) -> int:
        return len(self.lost)

    @property
    def n_patients(self) -> int:
        return int(self.patient[-1]) + 1

    @cached_property
    def patient_level(self) -> set[str]:
        """The predictors that never differ between two teeth of a patient."""
        same_patient = np.diff(self.patient) == 0
        return {
            name for name, values in self.values.items() if not np.diff(values)[same_patient].any()
        }

    @cached_property
    def fitting_weights(self) -> np.ndarray:
        """Inverse-probability weights would leave most patients with nothing but lost teeth."""
        return exposure_weights(self.time, self.lost, self.horizon)

    @cached_property
    def scoring_weights(self) -> np.ndarray:
        return censoring_weights(self.time, self.lost, self.horizon)

    def leaf_in(self, tree: Tree) -> np.ndarray:
        return tree.place_values(self.values, len(self)).leaf

    def risk_by(self, tree: Tree) -> np.ndarray:
        return tree.place_values(self.values, len(self)).risk

    def only(self, names: Collection[str]) -> "Sample":
        """The same teeth with fewer predictors."""
        kept = tuple(predictor for predictor in self.predictors if predictor.name in names)
        values = {predictor.name: self.values[predictor.name] for predictor in kept}
        discarded = self.n_discarded + len(self.predictors) - len(kept)
        return replace(self, predictors=kept, values=values, n_discarded=discarded)

    def of_patients(self, chosen: np.ndarray) -> "Sample":
        """The teeth of some patients. One who is chosen twice becomes two."""
        teeth = np.bincount(self.patient)
        first, counts = (np.cumsum(teeth) - teeth)[chosen], teeth[chosen]
        patient = np.repeat(np.arange(len(chosen)), counts)
        rows = np.arange(len(patient)) + (first - np.cumsum(counts) + counts)[patient]
        values = {name: column[rows] for name, column in self.values.items()}
        return replace(
            self, values=values, patient=patient, lost=self.lost[rows], time=self.time[rows]
        )
