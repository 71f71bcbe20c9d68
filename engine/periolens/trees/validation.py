"""A finished tree, tested on teeth that it was not made from."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from periolens.errors import InputError
from periolens.stats.intervals import Z_95, standard_error, wilson
from periolens.stats.metrics import auc_with_influence
from periolens.trees.follow_up import Columns, Gaps, read_sample
from periolens.trees.leaves import is_off, leaf_table, observed_rate, with_counts
from periolens.trees.result import records
from periolens.trees.tree import Tree

_FEW_TEETH = 10


@dataclass(frozen=True, eq=False)
class Validation:
    """`tree` has its own risks with the new data's counts. Intervals respect clustering."""

    tree: Tree
    auc: float
    auc_interval: tuple[float, float]
    brier: float
    predicted: float
    observed: float
    observed_interval: tuple[float, float]
    n_teeth: int
    n_patients: int
    gaps: Gaps
    notices: tuple[str, ...]
    is_same_horizon: bool

    @property
    def leaves(self) -> pd.DataFrame:
        """`off` marks a risk that is outside the observed rate's interval at the same horizon."""
        off = [self.is_same_horizon and is_off(leaf) for leaf in self.tree.leaves]
        return leaf_table(self.tree).assign(off=off)

    @property
    def calibration(self) -> pd.DataFrame:
        seen = self.leaves.dropna(subset="observed")
        return seen.rename(columns={"risk": "predicted", "teeth": "n"})

    def to_dict(self) -> dict[str, Any]:
        measures = ("auc", "auc_interval", "brier", "predicted", "observed", "observed_interval")
        return {name: getattr(self, name) for name in measures} | {
            "tree": self.tree.name,
            "teeth": self.n_teeth,
            "patients": self.n_patients,
            "leaves": records(self.leaves),
            "gaps": asdict(self.gaps),
            "warnings": self.notices,
        }


def validate(
    tree: Tree, data: pd.DataFrame, columns: Columns, notices: Sequence[str] = ()
) -> Validation:
    """A row is left out only if its own path needs a value that it lacks."""
    sample, gaps = read_sample(data, columns, list(tree.used.values()), tree.place(data).needs)
    lost, weights, risk = sample.lost, sample.scoring_weights, sample.risk_by(tree)
    overall = observed_rate(sample, np.ones(len(sample), dtype=bool))
    if overall is None or overall[0] == 1:
        raise InputError("No tooth was kept until the horizon. Give a shorter horizon.")
    area, influence = auc_with_influence(lost, risk, weights)
    margin = Z_95 * standard_error(influence, sample.patient)
    interval = max(area - margin, 0), min(area + margin, 1)
    # DeLong's error comes from the spread among lost teeth and among kept ones, so it needs some.
    rarer = int(min(lost.sum(), (weights[lost == 0] > 0).sum()))
    return Validation(
        tree=with_counts(tree, sample),
        auc=area,
        auc_interval=wilson(area, rarer) if rarer < _FEW_TEETH or area in (0, 1) else interval,
        brier=float(np.average((lost - risk) ** 2, weights=weights)),
        predicted=float(risk.mean()),
        observed=overall[0],
        observed_interval=overall[1],
        n_teeth=len(sample),
        n_patients=sample.n_patients,
        gaps=gaps,
        notices=(*notices, *gaps.notices, *_about_horizons(tree, columns)),
        is_same_horizon=columns.horizon is None or tree.horizon_years in (None, columns.horizon),
    )


def _about_horizons(tree: Tree, columns: Columns) -> list[str]:
    if tree.horizon_years in (None, columns.horizon):
        return []
    years = f"The tree's risks are for {tree.horizon_years:g} years"
    if columns.horizon is None:
        return [f"{years}. With no follow-up times, every tooth is taken as followed that long."]
    return [f"{years} and these rates for {columns.horizon:g}: read the AUC, not the calibration."]
