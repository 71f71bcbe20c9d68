"""A visit as the summary sees it: a chart, its kind, and what the clinician has added."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Protocol

import numpy as np
import pandas as pd

from periolens.clinical.visit_kinds import BASELINE, MAINTENANCE, REEVALUATION, stated_kinds
from periolens.errors import InputError
from periolens.exam import Exams


class Visit(Protocol):
    """A visit in the records is one, and so is a `LooseVisit`."""

    @property
    def exam(self) -> Exams: ...
    @property
    def kind(self) -> str: ...
    @property
    def additions(self) -> Mapping[str, Any]: ...


@dataclass(frozen=True)
class LooseVisit:
    """A visit that is in no record, as from a file."""

    exam: Exams
    kind: str = BASELINE
    additions: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Additions:
    """What a chart cannot know. Each holds from its visit on, until a later visit changes it.

    Attributes
    ----------
    discounted_teeth : sequence of int
        Universal numbers of teeth whose loss is from trauma, caries, an extraction next door,
        endodontic drainage or a root fracture.
    """

    discounted_teeth: Sequence[int] = ()
    complex_rehabilitation: bool | None = None
    molar_incisor: bool = False
    loss_in_5_years_mm: float | None = None
    quit_over_5_years: bool | None = None
    systemic_factor: bool = False
    estimate_bone_loss: bool = False

    @classmethod
    def of(cls, visits: Sequence[Visit]) -> "Additions":
        """Those in force at the last of a patient's visits."""
        said = {name: value for visit in visits for name, value in visit.additions.items()}
        return cls(**{entry.name: said[entry.name] for entry in fields(cls) if entry.name in said})


def baseline_of(visits: Sequence[Visit]) -> Visit:
    """The visit that a prognosis belongs to: the latest baseline with a chart, else the first."""
    charted = [visit for visit in visits if visit.exam.status.any()] or visits
    return next((visit for visit in reversed(charted) if visit.kind == BASELINE), charted[0])


def is_simulated(exam: Exams) -> bool:
    return bool(exam.text("simulated_class")[0])


def visit_label(exam: Exams) -> str:
    return str(exam.text("date")[0] or exam.text("visit")[0])


def visits_in(exams: Exams, patient: str | None = None, until: str | None = None) -> list[Visit]:
    """One patient's exams from a file, by date if all have one, and else in the file's order.

    Unless the file says, the first is the baseline, the second a re-evaluation and the rest
    maintenance.
    `until` is the date or label of the last visit wanted.
    """
    patients = exams.text("patient")
    rows = np.flatnonzero(patients == _chosen(patient, patients, "patient", required=True))
    dates = exams.text("date")[rows]
    ordered = [exams[row] for row in (rows[np.argsort(dates, stable=True)] if all(dates) else rows)]
    labels = np.array([visit_label(exam) for exam in ordered], dtype=object)
    last = np.flatnonzero(labels == _chosen(until, labels, "visit", required=False))[-1]
    kinds = [BASELINE, REEVALUATION, *[MAINTENANCE] * last]
    return [
        LooseVisit(exam, stated_kinds(exam)[0] or kind)
        for exam, kind in zip(ordered[: last + 1], kinds, strict=False)
    ]


def _chosen(given: str | None, values: np.ndarray, noun: str, *, required: bool) -> str:
    distinct = list(pd.unique(values))
    if given in distinct:
        return str(given)
    if given is None and (len(distinct) == 1 or not required):
        return str(values[-1])
    some = ", ".join(map(repr, distinct[:5])) + ", ..." * (len(distinct) > 5)
    problem = f"{len(distinct):,} {noun}s" if given is None else f"no {noun} {given!r}"
    raise InputError(f"The file has {problem}. Choose one with --{noun}: {some}")
