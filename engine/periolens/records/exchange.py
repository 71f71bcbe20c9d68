"""Exams from files into the records, and out again."""

import datetime as dt
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any
from uuid import uuid4

import numpy as np
import sqlalchemy as sa

from periolens.clinical.visit_kinds import BASELINE, KIND_COLUMN, MAINTENANCE, stated_kinds
from periolens.errors import InputError
from periolens.exam import Exams
from periolens.formats.columns import squashed
from periolens.progress import Progress, silent
from periolens.records.access import ALL_PATIENTS, insert_access, log_access
from periolens.records.codec import Encoded, decode, encode
from periolens.records.database import Records, transaction
from periolens.records.entries import DeletedError, Patient, Visit
from periolens.records.patients import insert_patient, read_patient, with_chart_number
from periolens.records.schema import patients
from periolens.records.visits import insert_visit, read_visits

_MOST_NAMED = 10
_PATIENTS_AT_ONCE = 50
_NAME_OR_BIRTH = re.compile(
    "(patient|pat|full|first|given|fore|middle|last|family|sur|f|l)?names?"
    "|birth(date|day)|dateofbirth|dob|born"
)


@dataclass
class Imported:
    """`differing` names exams that were left out, as their day's visit has other findings."""

    patients: int = 0
    visits: int = 0
    already_there: int = 0
    differing: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        told = f"Patients added: {self.patients:,}. Visits added: {self.visits:,}."
        if self.already_there:
            told += f" Already in the records: {self.already_there:,}."
        if self.differing:
            named = ", ".join(self.differing[:_MOST_NAMED])
            more = " and others" * (len(self.differing) > _MOST_NAMED)
            told += (
                f" Left out, as the records have that day's visit with other findings: "
                f"{len(self.differing):,}. See {named}{more}."
            )
        return told


def import_exams(
    records: Records,
    exams: Exams,
    *,
    patient: str = "",
    date: dt.date | None = None,
    progress: Progress = silent,
) -> Imported:
    """Add every exam or, on an error, none. `patient` and `date` serve for exams without their own.

    A visit is known by its patient, date and label, so importing twice adds nothing twice.
    """
    numbers = _filled(exams.text("patient"), patient, "patient", "a chart number")
    dates = _filled(exams.text("date"), str(date or ""), "date", "a date")
    rows_of = defaultdict(list)
    for row in np.argsort(dates, stable=True):
        rows_of[numbers[row]].append(row)
    outcome = Imported()
    with transaction(records, writes=True) as connection:
        for done, (number, rows) in enumerate(rows_of.items()):
            theirs = [(dt.datetime.fromisoformat(dates[row]).date(), exams[row]) for row in rows]
            try:
                _import_patient(connection, number, theirs, outcome)
            except InputError as error:
                raise InputError(f"Patient {number:.50}: {error} Nothing was imported.") from None
            progress((done + 1) / len(rows_of), "Adding patients")
        insert_access(connection, "imported", detail=str(outcome))
    return outcome


def _filled(values: np.ndarray, default: str, column: str, wanted: str) -> np.ndarray:
    lacking = values == ""
    if lacking.any() and not default.strip():
        raise InputError(
            f"{lacking.sum():,} of {len(values):,} exams have no {column}, and the records need "
            f"one. Add a {column} column, or give {wanted} (--{column})."
        )
    return np.where(lacking, default.strip(), values)


def _import_patient(
    connection: sa.Connection, number: str, exams: list[tuple[dt.date, Exams]], outcome: Imported
) -> None:
    patient = with_chart_number(connection, number)
    known_sex = patient.sex if patient else None
    if patient is None:
        patient = Patient(uuid4().hex, number, "", None, exams[-1][1].text("sex")[0] or None)
        insert_patient(connection, patient)
        outcome.patients += 1
    visits = read_visits(connection, patient)
    stored = {key: visit.chart for key, visit in zip(_keys(visits), visits, strict=True)}
    for date, exam in exams:
        chart = encode(exam)
        key = (date, chart["info"].get("visit", ""))
        same_day = [other for (day, _), other in stored.items() if day == date]
        namesakes = [other for other in stored.values() if _share_an_exam_number(other, chart)]
        if any(_findings(other) == _findings(chart) for other in same_day + namesakes):
            outcome.already_there += 1
        elif namesakes or key in stored or (same_day and not key[1]):
            outcome.differing.append(f"{number} on {date}")
        elif known_sex and chart["info"].get("sex", known_sex) != known_sex:
            raise InputError(
                f"The records have a {known_sex} patient under this chart number, and the exam of "
                f"{date} is of a {chart['info']['sex']} one. If they are two people, change one's "
                "number; if not, correct the sex."
            )
        else:
            is_first = not any(day <= date for day, _ in stored)
            kind = stated_kinds(exam)[0] or (BASELINE if is_first else MAINTENANCE)
            insert_visit(connection, patient, date, kind, decode(chart))
            stored[key] = chart
            outcome.visits += 1


def _share_an_exam_number(one: Encoded, other: Encoded) -> bool:
    """Open Dental's number stays with an exam whose date is corrected."""
    number = one["info"].get("PerioExamNum")
    return number is not None and number == other["info"].get("PerioExamNum")


def _findings(chart: Encoded) -> tuple[Any, ...]:
    return chart["status"], chart["findings"]


def _keys(visits: list[Visit]) -> Iterator[tuple[dt.date, str]]:
    """Each visit's date and label. A day's later visits are numbered, if unlabelled."""
    seen: Counter[tuple[dt.date, str]] = Counter()
    for visit in visits:
        label = visit.chart["info"].get("visit", "")
        seen[visit.date, label] += 1
        count = seen[visit.date, label]
        yield visit.date, label if count == 1 else f"{label} {count}".strip()


def export_exams(
    records: Records, chart_number: str | None = None, progress: Progress = silent
) -> Exams:
    """The visits of one patient or of all, under their chart numbers and without names."""
    query = sa.select(patients.c.id).order_by(patients.c.chart_number)
    if chart_number is not None:
        query = query.where(patients.c.chart_number == chart_number)
    with transaction(records) as connection:
        patient_ids = connection.scalars(query).all()
    exams: list[Exams] = []
    # A few at a time, as SQLite saves no chart while it is being read.
    for start in range(0, len(patient_ids), _PATIENTS_AT_ONCE):
        for visits in _histories(records, patient_ids[start : start + _PATIENTS_AT_ONCE]):
            exams += map(_exported, visits, _keys(visits))
        progress(min((start + _PATIENTS_AT_ONCE) / len(patient_ids), 1), "Reading visits")
    if not exams:
        whose = "" if chart_number is None else f" under the chart number {chart_number}"
        raise InputError(f"The records hold no visit{whose}.")
    log_access(records, "exported", chart_number or "", "" if chart_number else ALL_PATIENTS)
    return Exams.concat(exams)


def _histories(records: Records, patient_ids: Sequence[str]) -> list[list[Visit]]:
    found = []
    with transaction(records) as connection:
        for patient_id in patient_ids:
            with suppress(DeletedError):
                found.append(read_visits(connection, read_patient(connection, patient_id)))
    return found


def _exported(visit: Visit, key: tuple[dt.date, str]) -> Exams:
    # An imported file's own columns are kept with the chart, and may name the patient.
    details = {
        column: value
        for column, value in visit.chart["info"].items()
        if not _NAME_OR_BIRTH.fullmatch(squashed(column))
    }
    nameless = replace(visit, chart=visit.chart | {"info": details})
    return nameless.exam_with({KIND_COLUMN: visit.kind} | ({"visit": key[1]} if key[1] else {}))
