"""A cohort, scored once. Every filter, table and figure reads these arrays."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from periolens.assessment.scores import Scores, score
from periolens.clinical.cdc_aap import cdc_aap
from periolens.clinical.dentition import on_teeth, ratio, unexamined_teeth
from periolens.cohort.covariates import Covariate, covariates_of
from periolens.errors import InputError
from periolens.exam import Exams, Status
from periolens.exam.sites import extent
from periolens.exam.teeth import IS_THIRD_MOLAR
from periolens.formats.columns import squashed
from periolens.latent.posterior import MISSING, log_joint, log_of, normalise
from periolens.profiles.items import INDICES, TOOTH_ITEMS, ppc_items, tpc_items
from periolens.profiles.measures import mouth_measures
from periolens.profiles.model import PersonModel, ToothModel
from periolens.profiles.partial_exam import TOOTH_SETS, Protocol, belief
from periolens.progress import Progress, part, silent

Kind = Literal["PPC", "TPC"]

MAX_EXAMS = 250_000
IS_PERIODONTAL = np.isin(INDICES, ("present", "crown"), invert=True)
"""The indices of which a class needs one: on the others alone, any full mouth is healthy."""

MEASURES = {
    "ial": "Interproximal loss ≥ 3 mm, % of sites",
    "pd": "Depth ≥ 4 mm, % of sites",
    "bop": "Bleeding, % of sites",
    "gi": "Gingival index ≥ 1, % of teeth",
    "plaque": "Plaque index ≥ 1, % of teeth",
    "present": "Teeth",
    "crown": "Crowns",
}


def check_size(n_exams: int) -> None:
    if not 1 <= n_exams <= MAX_EXAMS:
        raise InputError(
            f"A cohort may have 1 to {MAX_EXAMS:,} exams, and this has {n_exams:,}. "
            "`periolens score` takes more."
        )


@dataclass(frozen=True, eq=False)
class Study:
    """Make one with `Study.of`. Arrays have a row an exam.

    Attributes
    ----------
    items : int8 ndarray of shape (n, 7, 32)
    measures : DataFrame
        The `MEASURES` of the paper's Table 2; NaN where not recorded.
    paper_category : integer ndarray
        CDC/AAP with the paper's wider "mild".
    """

    scores: Scores
    items: np.ndarray
    measures: pd.DataFrame
    paper_category: np.ndarray

    @classmethod
    def of(
        cls,
        exams: Exams,
        model: PersonModel | None = None,
        tooth_model: ToothModel | None = None,
        progress: Progress = silent,
    ) -> "Study":
        check_size(len(exams))
        scores = score(exams, model=model, tooth_model=tooth_model, progress=part(progress, 0, 0.7))
        progress(0.7, "Measuring")
        blocks = list(exams.blocks())
        items = [ppc_items(block) for block in blocks]
        measures = pd.concat(map(_measures, blocks, items), ignore_index=True)
        category = [cdc_aap(block, wider_mild=True).category for block in blocks]
        return cls(scores, np.concatenate(items), measures, np.concatenate(category))

    def __len__(self) -> int:
        return len(self.scores)

    @property
    def exams(self) -> Exams:
        return self.scores.exams

    @property
    def model(self) -> PersonModel:
        return self.scores.model

    @cached_property
    def simulated(self) -> np.ndarray:
        names = [name for name in self.exams.info if squashed(name) == squashed("simulated_class")]
        return np.asarray(self.exams.info[names].notna().any(axis=1))

    @cached_property
    def covariates(self) -> dict[str, Covariate]:
        return covariates_of(self.exams.info)

    @cached_property
    def patient(self) -> np.ndarray:
        """A code for each patient. An exam with no patient is a person of its own."""
        names = self.exams.text("patient")
        return np.where(names == "", len(self) + np.arange(len(self)), pd.factorize(names)[0])

    @cached_property
    def in_time(self) -> np.ndarray:
        """The rows by patient, date and visit number, and then as in the file.

        Dates count only if all of the patient's exams have one, and so do visit numbers.
        """
        dates = self.exams.text("date")
        day = np.where(dates == "", np.nan, pd.factorize(dates, sort=True)[0])
        labels = pd.Series(self.exams.text("visit"), dtype="str")
        numbers = labels.str.replace(r"(?i)^(visit|wave|v|t)[ _]?", "", regex=True)
        visit = np.asarray(pd.to_numeric(numbers, errors="coerce"), dtype=float)
        keys = [
            np.where(np.isin(self.patient, self.patient[np.isnan(key)]), 0, key)
            for key in (visit, day)
        ]
        return np.lexsort((*keys, self.patient))

    def classes_from(self, indices: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """As `posterior_from`; -1 for an exam with no class, or no periodontal index left."""
        has_findings = (indices & self.scores.observed[rows] & IS_PERIODONTAL).any(axis=1)
        called = self.posterior_from(indices, rows).argmax(axis=1)
        return np.where(has_findings & (self.scores.ppc[rows] >= 0), called, -1)

    def posterior_from(self, indices: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Class probabilities from the indices marked in a mask of shape (7,) or (rows, 7)."""
        evidence = (indices[..., None, :] @ self._evidence[rows])[:, 0]
        return normalise(log_of(self.model.shares) + evidence)

    @cached_property
    def _evidence(self) -> np.ndarray:
        """Each index's log-likelihood, of shape (n, 7, class)."""
        by_level = self.model.by_level.reshape(-1, len(INDICES), 32, 2)
        flat = np.ones(len(by_level))
        each = [log_joint(self.items[:, i], flat, by_level[:, i]) for i in range(len(INDICES))]
        return np.stack(each, axis=1)

    @cached_property
    def partial_posteriors(self) -> dict[str, np.ndarray]:
        """Class probabilities under each partial-mouth protocol, with every tooth counted."""
        return {
            name: belief(Protocol(teeth=teeth).apply(self.items), self.model)
            for name, teeth in TOOTH_SETS.items()
            if len(teeth) < 32
        }

    @cached_property
    def tooth_patterns(self) -> tuple[np.ndarray, np.ndarray]:
        """The distinct `tpc_items`, (pattern, 14), and each tooth's pattern, of shape (n, 32)."""
        # An item is a digit in base 4: not recorded, or one of up to three levels.
        places = 4 ** np.arange(len(TOOTH_ITEMS), dtype=np.int32)
        numbers = [(tpc_items(block) - MISSING) @ places for block in self.exams.blocks()]
        pattern, distinct = pd.factorize(np.concatenate(numbers).ravel())
        items = distinct[:, None] // places % 4 + MISSING
        return items.astype(np.int8), pattern.reshape(-1, 32)


def _measures(exams: Exams, items: np.ndarray) -> pd.DataFrame:
    natural = exams.present | (exams.status == Status.ROOT)
    pd_mm, cal_mm = on_teeth(exams.pd_mm, natural), on_teeth(exams.cal_mm, natural)
    loss, depth, teeth = mouth_measures(replace(exams, pd_mm=pd_mm, cal_mm=cal_mm)).T
    found = dict(zip(INDICES, items.swapaxes(0, 1), strict=True))
    # A count over part of a mouth is not the mouth's count.
    is_partial = unexamined_teeth(exams).any(axis=1)
    lacks_crowns = (exams.present & ~IS_THIRD_MOLAR & (found["crown"] == MISSING)).any(axis=1)
    lacks_crowns |= (found["crown"] == MISSING).all(axis=1) | is_partial
    of_teeth = {
        index: 100 * ratio((found[index] == 1).sum(axis=1), (found[index] != MISSING).sum(axis=1))
        for index in ("gi", "plaque")
    }
    return pd.DataFrame(
        {
            "ial": loss,
            "pd": depth,
            "bop": 100 * extent(on_teeth(exams.bop, natural), at_least=1),
            **of_teeth,
            "present": np.where(is_partial, np.nan, teeth),
            "crown": np.where(lacks_crowns, np.nan, (found["crown"] == 1).sum(axis=1)),
        }
    )
