"""What the records hold, as plain values."""

import datetime as dt
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from periolens.errors import InputError
from periolens.exam import Exams
from periolens.exam.teeth import CHART
from periolens.records.codec import Encoded, decode

_OLDEST = CHART["risk_factors"]["age"]["max"]


class ConflictError(InputError):
    """The visit was changed or signed after the editor opened it."""


class DeletedError(InputError):
    """The patient or the visit is no longer in the records."""


@dataclass(frozen=True)
class Patient:
    id: str
    chart_number: str
    name: str
    birth_date: dt.date | None
    sex: str | None

    @property
    def title(self) -> str:
        return f"{self.name} · {self.chart_number}" if self.name else self.chart_number

    def age_on(self, day: dt.date) -> int | None:
        born = self.birth_date
        if born is None:
            return None
        return day.year - born.year - ((day.month, day.day) < (born.month, born.day))

    def details_on(self, day: dt.date) -> dict[str, Any]:
        """Age and sex, where known. A stand-in birth date such as 1900-01-01 gives no age."""
        age = self.age_on(day)
        details = {"age": None if age and age > _OLDEST else age, "sex": self.sex}
        return {name: value for name, value in details.items() if value is not None}


@dataclass(frozen=True)
class Editor:
    """One opening of a visit, as in one browser tab. `base` is the revision that it opened."""

    token: str
    base: int

    def has_seen(self, revision: int, written_by: str) -> bool:
        """Whether a revision is the one that this editor opened, or one of its own."""
        return revision == self.base or written_by == self.token


@dataclass(frozen=True)
class Signature:
    """A visit as it was when signed. `reason` is empty but for an amendment."""

    signed_at: dt.datetime
    signed_by: str
    reason: str
    chart: Encoded
    additions: dict[str, Any]
    results: dict[str, Any]
    model_version: str


@dataclass(frozen=True, eq=False)
class Visit:
    """`additions` are the clinician's additions and overrides. `signatures` run oldest first.

    `editor` is the token of the editor that wrote this revision.
    """

    id: str
    patient: Patient
    date: dt.date
    kind: str
    editor: str
    revision: int
    chart: Encoded
    additions: dict[str, Any]
    charted_by: str
    is_signed: bool
    amendment_reason: str
    signatures: tuple[Signature, ...]

    @cached_property
    def exam(self) -> Exams:
        """The chart, with the patient, the date, and the age and risk factors of that day."""
        return self.exam_with({})

    def exam_with(self, details: dict[str, Any]) -> Exams:
        return decode(self.chart | {"info": self.chart["info"] | self.known_details | details})

    @property
    def known_details(self) -> dict[str, Any]:
        """What the patient's record supplies. A signed chart keeps its own age and sex."""
        details: dict[str, Any] = {"patient": self.patient.chart_number, "date": str(self.date)}
        if not self.is_signed:
            details |= self.patient.details_on(self.date)
        return details
