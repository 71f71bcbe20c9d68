"""Each tooth's risk of being lost, by a tree applied to the chart."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from periolens.clinical.bone_loss import estimated_bone_loss_pct
from periolens.exam import Exams
from periolens.exam.teeth import IS_THIRD_MOLAR
from periolens.prognosis.fields import chart_values, for_chart
from periolens.prognosis.published import PUBLISHED
from periolens.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class Prognosis:
    """Arrays of shape (n_exams, 32).

    Attributes
    ----------
    covered
        The teeth that the tree speaks of: natural ones other than third molars.
    group
        The leaf, from 1; 0 where there is none, or it is not settled.
    lowest, highest
        The range of risk over the leaves still possible; NaN for a tooth that is not covered.
    needs
        For each predictor, the teeth whose path needs it and lacks it.
    estimated
        The teeth whose result rests on estimated bone loss. Keep these off the patient's page.
    values
        Each predictor as the tree saw it.
    """

    tree: Tree
    covered: np.ndarray
    group: np.ndarray
    lowest: np.ndarray
    highest: np.ndarray
    needs: dict[str, np.ndarray]
    estimated: np.ndarray
    values: dict[str, np.ndarray]

    @property
    def risk(self) -> np.ndarray:
        """NaN unless the leaf is settled."""
        return np.where(self.group > 0, self.lowest, np.nan)

    @property
    def expected_lost(self) -> tuple[np.ndarray, np.ndarray]:
        """The least and the most that each exam's risks can sum to; equal if all are settled."""
        return np.nansum(self.lowest, axis=1), np.nansum(self.highest, axis=1)

    def needed(self, exam: int, tooth: int) -> list[str]:
        """What to record for one tooth, in the clinician's words."""
        lacking = (name for name, teeth in self.needs.items() if teeth[exam, tooth])
        return [self.tree.used[name].title for name in lacking]

    def tooth_values(self, exam: int, tooth: int) -> dict[str, Any]:
        return {name: values[exam, tooth] for name, values in self.values.items()}


def prognose(
    exams: Exams, tree: Tree = PUBLISHED, *, estimate_bone_loss: bool = False
) -> Prognosis:
    """Risks, taking each exam as a baseline.

    `estimate_bone_loss` fills in, from attachment loss, the teeth that have no radiographic value.
    """
    covered = exams.present & ~IS_THIRD_MOLAR
    tree = for_chart(tree)
    values = {name: chart_values(exams, predictor) for name, predictor in tree.used.items()}
    if tree.root == PUBLISHED.root:  # Its ages are whole years: 61.4 is not over 61.
        values["age"] = np.floor(values["age"])
    estimated = np.zeros_like(covered)
    if estimate_bone_loss and "bone_loss" in values:
        measured, estimate = values["bone_loss"], estimated_bone_loss_pct(exams).round(1)
        estimated = covered & np.isnan(measured) & ~np.isnan(estimate)
        values["bone_loss"] = np.where(estimated, estimate, measured)
    rows = {name: column[covered] for name, column in values.items()}
    placed = tree.place(pd.DataFrame(rows, index=range(covered.sum())))

    def by_tooth(of_rows: np.ndarray, elsewhere: float) -> np.ndarray:
        spread = np.full(covered.shape, elsewhere, dtype=of_rows.dtype)
        spread[covered] = of_rows
        return spread

    if estimated.any():
        estimated &= by_tooth(placed.asked["bone_loss"], False)
    return Prognosis(
        tree=tree,
        covered=covered,
        group=by_tooth(placed.leaf + 1, 0),
        lowest=by_tooth(placed.lowest, np.nan),
        highest=by_tooth(placed.highest, np.nan),
        needs={name: by_tooth(lacking, False) for name, lacking in placed.needs.items()},
        estimated=estimated,
        values=values,
    )
