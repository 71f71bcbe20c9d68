"""A fitted tree with all that was learnt on the way, and what to beware of in it."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from periolens.trees.cross_validation import CrossValidation
from periolens.trees.follow_up import Gaps
from periolens.trees.growing import Grown
from periolens.trees.leaves import finished, leaf_table
from periolens.trees.sample import Sample
from periolens.trees.selection import Selection
from periolens.trees.tree import Tree

_DEGENERATE_VARIANCE = 25
_FEW_PATIENTS = 20


class TreeWarning(UserWarning):
    """Something that the user of a fit should know."""


@dataclass(frozen=True, eq=False)
class TreeFit:
    """`log_odds` are the leaves' at a patient effect of 0, and so understate a low risk."""

    tree: Tree
    log_odds: np.ndarray
    patient_variance: float
    log_likelihood: float
    converged: bool
    n_teeth: int
    n_patients: int
    n_lost: int
    n_censored: int
    gaps: Gaps
    selection: Selection | None
    cv: CrossValidation | None
    notices: tuple[str, ...]

    def predict(self, teeth: pd.DataFrame) -> np.ndarray:
        """Each tooth's risk in a new patient; NaN where a value on its path is blank."""
        return self.tree.predict(teeth)

    @property
    def leaves(self) -> pd.DataFrame:
        return leaf_table(self.tree).assign(log_odds=self.log_odds)

    def to_dict(self) -> dict[str, Any]:
        """For JSON: what is not known is None."""
        return {
            "leaves": records(self.leaves),
            "patient_variance": self.patient_variance,
            "log_likelihood": self.log_likelihood,
            "converged": self.converged,
            "teeth": self.n_teeth,
            "patients": self.n_patients,
            "lost": self.n_lost,
            "censored": self.n_censored,
            "horizon": self.tree.horizon_years,
            "gaps": asdict(self.gaps),
            "selection": self.selection and records(self.selection.table),
            "cv": self.cv and self.cv.to_dict(),
            "warnings": self.notices,
        }


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    return list(table.astype(object).where(table.notna(), None).to_dict("records"))


def result_of(
    grown: Grown,
    sample: Sample,
    gaps: Gaps,
    selection: Selection | None,
    cv: CrossValidation | None,
) -> TreeFit:
    tree, overruled = finished(grown, sample)
    doubts = _doubts(grown, sample)
    if selection and cv and not cv.bootstraps_per_fold:
        doubts.append("The predictors were chosen before cross-validating, which flatters the AUC.")
    tested = "not cross-validated" if cv is None else f"cross-validated AUC {cv.auc:.2f}"
    about = (
        f"Made from {len(sample):,} teeth of {sample.n_patients:,} patients, "
        f"{sample.lost.sum():,.0f} of the teeth lost; {tested}; not validated elsewhere."
    )
    return TreeFit(
        tree=replace(tree, about=" ".join([about, *doubts])),
        log_odds=grown.model.log_odds,
        patient_variance=grown.model.patient_sd**2,
        log_likelihood=grown.model.log_likelihood,
        converged=grown.model.converged and grown.settled,
        n_teeth=len(sample),
        n_patients=sample.n_patients,
        n_lost=int(sample.lost.sum()),
        n_censored=int((sample.scoring_weights == 0).sum()),
        gaps=gaps,
        selection=selection,
        cv=cv,
        notices=(*gaps.notices, *_constants(sample), *doubts, *_leaf_notices(tree, overruled)),
    )


def _constants(sample: Sample) -> list[str]:
    names = [name for name, values in sample.values.items() if np.ptp(values) == 0]
    return [f"The same for every tooth, and so of no use: {', '.join(names)}."] if names else []


def _doubts(grown: Grown, sample: Sample) -> list[str]:
    variance = grown.model.patient_sd**2
    share_lost = np.bincount(sample.patient, sample.lost) / np.bincount(sample.patient)
    checks = {
        f"The fit is degenerate: the patient variance is {variance:.0f}, and "
        f"{np.isin(share_lost, (0, 1)).sum():,} of {sample.n_patients:,} patients lost all their "
        "teeth in the table or none. Do not rely on this tree. If teeth seen only briefly were "
        "left out, put them back and give follow-up times and a horizon.": (
            variance > _DEGENERATE_VARIANCE
        ),
        "The mixed model did not converge, so its figures are rough.": not grown.model.converged,
        "The tree was still changing when the rounds ran out; this is the last of them.": (
            not grown.settled
        ),
        f"{sample.n_patients} patients are too few for a reliable tree.": (
            sample.n_patients < _FEW_PATIENTS
        ),
    }
    return [text for text, applies in checks.items() if applies]


def _leaf_notices(tree: Tree, overruled: list[int]) -> list[str]:
    unseen = [group for group, leaf in enumerate(tree.leaves, start=1) if leaf.observed is None]
    checks = {
        "the model's risk was outside the observed rate's interval, so the risk given is the "
        "observed rate": overruled,
        "no tooth was followed to the horizon, so the risk is extrapolated from shorter "
        "follow-up": unseen,
    }
    return [
        f"In group{'s' * (len(groups) > 1)} {', '.join(map(str, groups))}, {text}."
        for text, groups in checks.items()
        if groups
    ]
