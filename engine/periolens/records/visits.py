"""Starting, reading and saving visits. No save overwrites what its editor has not seen."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import fields
from typing import Any
from uuid import uuid4

import sqlalchemy as sa

from periolens.clinical.visit_kinds import KINDS
from periolens.errors import InputError
from periolens.exam import Exams
from periolens.records.access import insert_access
from periolens.records.codec import encode
from periolens.records.database import Records, now, transaction
from periolens.records.entries import (
    ConflictError,
    DeletedError,
    Editor,
    Patient,
    Signature,
    Visit,
)
from periolens.records.inheritance import inherited
from periolens.records.patients import EARLIEST_DATE, read_patient
from periolens.records.schema import signatures, visits


def start_visit(
    records: Records,
    patient_id: str,
    date: dt.date,
    kind: str,
    exam: Exams | None = None,
    *,
    by: str = "",
) -> Visit:
    """Add a visit. Without an exam, it starts from what it inherits of the visit before.

    Starting the same visit again before anything is charted, as a double click does, adds none.
    """
    with transaction(records, writes=True) as connection:
        patient = read_patient(connection, patient_id)
        if exam is None:
            earlier = [visit for visit in read_visits(connection, patient) if visit.date <= date]
            exam = inherited([visit.exam for visit in earlier])
            untouched = (date, kind, 0, encode(exam))
            for last in earlier[-1:]:
                if (last.date, last.kind, last.revision, last.chart) == untouched:
                    return last
        visit_id = insert_visit(connection, patient, date, kind, exam, by)
    return get_visit(records, visit_id)


def insert_visit(
    connection: sa.Connection, patient: Patient, date: dt.date, kind: str, exam: Exams, by: str = ""
) -> str:
    _check(patient, date, kind)
    visit_id = uuid4().hex
    row = {"id": visit_id, "patient_id": patient.id, "date": date, "kind": kind, "charted_by": by}
    connection.execute(visits.insert(), row | {"created_at": now(), "chart": encode(exam)})
    return visit_id


def get_visit(records: Records, visit_id: str) -> Visit:
    with transaction(records) as connection:
        row = _row(connection, visit_id)
        return _with_signatures(connection, read_patient(connection, row.patient_id), [row])[0]


def visits_of(records: Records, patient_id: str) -> list[Visit]:
    """A patient's visits, oldest first."""
    with transaction(records) as connection:
        return read_visits(connection, read_patient(connection, patient_id))


def has_visits(records: Records) -> bool:
    with transaction(records) as connection:
        return connection.scalar(sa.select(visits.c.id).limit(1)) is not None


def read_visits(connection: sa.Connection, patient: Patient) -> list[Visit]:
    theirs = visits.select().where(visits.c.patient_id == patient.id)
    rows = connection.execute(theirs.order_by(visits.c.date, visits.c.created_at))
    # Fetched at once: a cursor left open by a damaged chart would keep SQLite from saving.
    return _with_signatures(connection, patient, rows.all())


def save_chart(
    records: Records, visit_id: str, exam: Exams, editor: Editor, step: int, *, by: str = ""
) -> None:
    """Store an editor's `step`-th change. A step that comes late or twice changes nothing."""
    with transaction(records, writes=True, one_row=True) as connection:
        row = _row(connection, visit_id, lock=True)
        if row.editor == editor.token and step <= row.editor_step:
            return
        _require_current(row, editor)
        changes = {"chart": encode(exam), "editor": editor.token, "editor_step": step}
        charted_by = _with_name(row.charted_by, by)
        _update(connection, row, revision=row.revision + 1, charted_by=charted_by, **changes)


def _with_name(names: str, name: str) -> str:
    """One who corrects a site does not take the place of one who charted the rest."""
    return names if f"; {name}; " in f"; {names}; " else "; ".join(filter(None, [names, name]))


def save_additions(records: Records, visit_id: str, changes: dict[str, Any]) -> None:
    """Set some of the clinician's additions and overrides.

    None is stored too: it withdraws what an earlier visit said, which would otherwise hold.
    """
    with transaction(records, writes=True) as connection:
        row = _unsigned_row(connection, visit_id)
        _update(connection, row, additions=row.additions | changes)


def change_visit(records: Records, visit_id: str, date: dt.date, kind: str) -> None:
    with transaction(records, writes=True) as connection:
        row = _unsigned_row(connection, visit_id)
        _check(read_patient(connection, row.patient_id), date, kind)
        _update(connection, row, date=date, kind=kind)


def delete_visit(records: Records, visit_id: str) -> None:
    """Remove a visit that has never been signed."""
    with transaction(records, writes=True) as connection:
        row = _unsigned_row(connection, visit_id)
        if row.amendment_reason:
            raise InputError("A visit that has been signed can be amended, but not deleted.")
        number = read_patient(connection, row.patient_id).chart_number
        insert_access(connection, "deleted visit", number, str(row.date))
        connection.execute(visits.delete().where(visits.c.id == visit_id))


def sign_visit(
    records: Records,
    visit: Visit,
    editor: Editor,
    *,
    by: str,
    results: dict[str, Any],
    model_version: str,
) -> None:
    """Freeze `visit` with the results shown for it, unless it has changed since it was read."""
    if not by.strip():
        raise InputError("Give your name to sign the visit.")
    with transaction(records, writes=True) as connection:
        row = _row(connection, visit.id, lock=True)
        _require_current(row, editor)
        stored = row.revision, row.additions, row.date, row.kind
        is_as_read = stored == (visit.revision, visit.additions, visit.date, visit.kind)
        if not is_as_read or read_patient(connection, row.patient_id) != visit.patient:
            raise ConflictError("This visit has just been changed. Check it, and sign again.")
        frozen = {"chart": encode(visit.exam), "revision": row.revision + 1}
        signed = {"signed_at": now(), "signed_by": by.strip(), "reason": row.amendment_reason}
        seen = {"additions": row.additions, "results": results, "model_version": model_version}
        connection.execute(signatures.insert(), {"visit_id": row.id} | frozen | signed | seen)
        _update(connection, row, is_signed=True, amendment_reason="", editor="", **frozen)


def amend_visit(records: Records, visit_id: str, reason: str) -> None:
    """Open a signed visit to changes. What was signed stays in its signature."""
    if not reason.strip():
        raise InputError("Give the reason for the amendment.")
    with transaction(records, writes=True) as connection:
        row = _row(connection, visit_id, lock=True)
        if row.is_signed:
            number = read_patient(connection, row.patient_id).chart_number
            insert_access(connection, "reopened signed visit", number, str(row.date))
            _update(connection, row, is_signed=False, amendment_reason=reason.strip())


def _row(connection: sa.Connection, visit_id: str, *, lock: bool = False) -> sa.Row[Any]:
    query = visits.select().where(visits.c.id == visit_id)
    row = connection.execute(query.with_for_update() if lock else query).first()
    if row is None:
        raise DeletedError("This visit has been deleted.")
    return row


def _unsigned_row(connection: sa.Connection, visit_id: str) -> sa.Row[Any]:
    row = _row(connection, visit_id, lock=True)
    _require_unsigned(row)
    return row


def _require_unsigned(row: sa.Row[Any]) -> None:
    if row.is_signed:
        raise ConflictError("This visit is signed. Amend it on the Chart page to change it.")


def _require_current(row: sa.Row[Any], editor: Editor) -> None:
    _require_unsigned(row)
    if not editor.has_seen(row.revision, row.editor):
        raise ConflictError("This visit was changed in another tab. Open it again to see how.")


def _update(connection: sa.Connection, row: sa.Row[Any], **changes: Any) -> None:
    connection.execute(visits.update().where(visits.c.id == row.id), changes)


def _check(patient: Patient, date: dt.date, kind: str) -> None:
    if kind not in KINDS:
        raise InputError(f"The kind of a visit is one of: {', '.join(KINDS)}.")
    earliest = patient.birth_date or EARLIEST_DATE
    # Tomorrow is allowed: the clinic's day may have begun before the server's.
    if not earliest <= date <= dt.date.today() + dt.timedelta(days=1):
        raise InputError(f"A visit on {date} is before the patient's birth or in the future.")


def _with_signatures(
    connection: sa.Connection, patient: Patient, rows: Sequence[sa.Row[Any]]
) -> list[Visit]:
    theirs = signatures.select().where(signatures.c.visit_id.in_([row.id for row in rows]))
    signed = connection.execute(theirs.order_by(signatures.c.revision)).all()
    return [
        Visit(
            patient=patient,
            signatures=tuple(
                Signature(**_fields(Signature, each)) for each in signed if each.visit_id == row.id
            ),
            **_fields(Visit, row),
        )
        for row in rows
    ]


def _fields(entry: type[Visit | Signature], row: sa.Row[Any]) -> dict[str, Any]:
    values = row._asdict()
    return {field.name: values[field.name] for field in fields(entry) if field.name in values}
