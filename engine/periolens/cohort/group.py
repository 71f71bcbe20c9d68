"""The exams that the tables describe: filtered, one or all of each patient's, and weighted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from periolens.assessment.caveats import NO_CLASS, PROVISIONAL, Caveat
from periolens.assessment.wording import listed
from periolens.cohort.covariates import Condition
from periolens.cohort.study import Study
from periolens.errors import InputError
from periolens.formats.columns import find_column
from periolens.profiles.classes import RECONSTRUCTION_NOTE
from periolens.profiles.items import INDICES
from periolens.stats.survey import Design

Visits = Literal["latest", "first", "all"]

INDEX_NAMES = {
    "present": "tooth presence",
    "crown": "crowns",
    "ial": "attachment loss",
    "pd": "depth",
    "bop": "bleeding",
    "gi": "gingival index",
    "plaque": "plaque",
}
UNDATED_NOTE = "Exams without dates are in the order of their visit numbers, or else of the file."
_COUNTED = (*NO_CLASS, Caveat.NAMED_FOR_GI, Caveat.UNDER_30)


def index_names(marked: np.ndarray) -> str:
    """The indices in a mask of shape (7,), in words."""
    return listed(INDEX_NAMES[INDICES[index]] for index in np.flatnonzero(marked))


@dataclass(frozen=True)
class Sampling:
    """The columns that say how a survey drew its people, and which exams of a patient count."""

    weight: str | None = None
    strata: str | None = None
    psu: str | None = None
    visits: Visits = "latest"

    @property
    def columns(self) -> dict[str, str]:
        named = {"weights": self.weight, "strata": self.strata, "clusters": self.psu}
        return {role: name for role, name in named.items() if name}


NHANES_SAMPLING = Sampling("WTMEC2YR", "SDMVSTRA", "SDMVPSU")


@dataclass(frozen=True, eq=False)
class Group:
    """Make one with `select`. `met` marks every exam that meets the conditions.

    `rows` are those of them that are described, and `design` has one row for each.
    """

    study: Study
    sampling: Sampling
    conditions: tuple[Condition, ...]
    met: np.ndarray
    rows: np.ndarray
    design: Design
    n_unweighted: int

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def ppc(self) -> np.ndarray:
        return np.asarray(self.study.scores.ppc[self.rows])

    @property
    def n_classes(self) -> int:
        return len(self.study.model.letters)

    @cached_property
    def members(self) -> np.ndarray:
        """Each exam's weight in each class, of shape (class, exam)."""
        return np.asarray((self.ppc == np.arange(self.n_classes)[:, None]) * self.design.weights)

    @cached_property
    def index_shares(self) -> np.ndarray:
        """The share that have each of the indices, of the exams with a class if there are any."""
        rows = self.rows[self.ppc >= 0] if (self.ppc >= 0).any() else self.rows
        return np.asarray(self.study.scores.observed[rows].mean(axis=0))

    @property
    def n_patients(self) -> int:
        return len(np.unique(self.study.patient[self.rows]))

    @property
    def is_simulated(self) -> bool:
        return bool(self.study.simulated[self.rows].all())

    @property
    def simulation_note(self) -> list[str]:
        if self.is_simulated:
            return ["Simulated exams."]
        n_simulated = int(self.study.simulated[self.rows].sum())
        return [f"Simulated exams among them: {n_simulated:,}."] * bool(n_simulated)

    @property
    def origin(self) -> list[str]:
        """What a table must still say once it is copied out of its page."""
        weighted = "Survey-weighted, but for counts and the paper's figures."
        filtered = [f"Filtered by {self.filters}."] * bool(self.conditions)
        return self.simulation_note + filtered + [weighted] * bool(self.sampling.weight)

    @property
    def filters(self) -> str:
        return "; ".join(condition.label for condition in self.conditions)

    def count(self, *any_of: Caveat) -> int:
        """How many of the exams with a class have one of the caveats."""
        return int((self.study.scores.has(*any_of)[self.rows] & (self.ppc >= 0)).sum())

    @property
    def headline(self) -> str:
        said = f"{len(self):,} {'simulated ' * self.is_simulated}exam{'s' * (len(self) > 1)}"
        if len(self) > self.n_patients:
            said += f" of {self.n_patients:,} patients"
        if self.conditions:
            said += f" ({self.filters})"
        return said

    def facts(self) -> list[str]:
        """What a reader must know of the exams, the sampling and the model."""
        return [*self._of_sampling(), *self._of_exams(), *self._of_models()]

    def _of_sampling(self) -> list[str]:
        said, n_left = [], self.met.sum() - self.n_unweighted - len(self)
        if n_left:
            which = " that meets the filters" * bool(self.conditions)
            said.append(
                f"Each patient's {self.sampling.visits} exam{which} is described; "
                f"repeated exams left out: {n_left:,}."
            )
            if (self.study.exams.text("date")[self.met] == "").any():
                said.append(UNDATED_NOTE)
        elif len(self) > self.n_patients:
            said.append("Every exam counts, and errors and tests allow for repeats of a patient.")
        if columns := self.sampling.columns:
            roles = listed(f"{role} {name}" for role, name in columns.items())
            df = self.design.degrees_of_freedom
            said.append(f"Survey design: {roles}; {df:,} degrees of freedom.")
        if self.n_unweighted:
            said.append(f"Exams left out for a weight of zero: {self.n_unweighted:,}.")
        if columns and (n_lonely := self.design.n_lonely_strata):
            said.append(f"Strata with one cluster, set against the grand mean: {n_lonely:,}.")
        return said

    def _of_exams(self) -> list[str]:
        scores, shares = self.study.scores, self.index_shares
        counts = Counter({why: int(scores.has(why)[self.rows].sum()) for why in _COUNTED})
        said = [f"{why.value} ({n:,} of the exams)." for why, n in (+counts).items()]
        if n_provisional := self.count(*PROVISIONAL):
            said.append(f"Provisional, as the exam is incomplete: {n_provisional:,}.")
        if not self.is_simulated:
            said += self.simulation_note
        if (shares == 0).any():
            said.append(f"Not recorded: {index_names(shares == 0)}.")
        if (partly := (shares > 0) & (shares < 1)).any():
            said.append(f"Recorded in only some exams: {index_names(partly)}.")
        return said

    def _of_models(self) -> list[str]:
        models = {"PPC": self.study.model, "TPC": self.study.scores.tooth_model}
        if all(it.is_reconstruction for it in models.values()):
            return [RECONSTRUCTION_NOTE]
        return [f"{kind} model: {it.name}." for kind, it in models.items()]


def select(
    study: Study, conditions: Sequence[Condition] = (), sampling: Sampling | None = None
) -> Group:
    """The exams that meet all of the conditions. Nothing is scored again."""
    sampling = sampling or Sampling()
    met = np.logical_and.reduce([np.ones(len(study), bool), *(it.met for it in conditions)])
    weights = _weights(study, sampling.weight) if sampling.weight else None
    counted = met if weights is None else met & (weights > 0)
    if not counted.any():
        raise InputError("Every weight is zero." if met.any() else "No exam meets the filters.")
    rows = study.in_time[counted[study.in_time]]
    is_new = np.diff(study.patient[rows], prepend=-1, append=-1) != 0
    rows = np.sort(rows[{"first": is_new[:-1], "latest": is_new[1:], "all": ...}[sampling.visits]])
    strata, clusters = (name and _codes(study, name) for name in (sampling.strata, sampling.psu))
    if clusters is None and (sampling.columns or len(rows) > is_new[1:].sum()):
        clusters = study.patient
    design = Design.of(len(study), weights, strata, clusters)[rows]
    return Group(study, sampling, (*conditions,), met, rows, design, int((met & ~counted).sum()))


def _weights(study: Study, name: str) -> np.ndarray:
    column = study.exams.info[find_column(study.exams.info, name)]
    weights = pd.to_numeric(column, errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    _check(study, name, (weights >= 0) & (weights < 1e15), "a weight of 0 or more")
    return np.asarray(weights)


def _codes(study: Study, name: str) -> np.ndarray:
    codes = pd.factorize(study.exams.info[find_column(study.exams.info, name)])[0]
    _check(study, name, codes >= 0, "a value")
    return np.asarray(codes)


def _check(study: Study, name: str, is_good: np.ndarray, wanted: str) -> None:
    if not is_good.all():
        row = int(is_good.argmin())
        patient = study.exams.text("patient")[row]
        raise InputError(
            f"Column {name}: {(~is_good).sum():,} of the exams lack {wanted}, first "
            f"{f'patient {patient}' if patient else f'exam {row + 1}'}. "
            "Fill it in for every exam, or choose another column."
        )
