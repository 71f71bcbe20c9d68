"""Adding, finding, changing and deleting patients."""

import datetime as dt
import re
import unicodedata
from contextlib import suppress
from dataclasses import asdict, fields
from uuid import uuid4

import sqlalchemy as sa

from periolens.errors import InputError
from periolens.records.access import insert_access
from periolens.records.database import Records, UnavailableError, now, transaction
from periolens.records.entries import DeletedError, Patient
from periolens.records.limits import SEXES
from periolens.records.schema import patients, search_words, visits

MAX_NAME_LENGTH = 200
MAX_SEARCH_WORDS = 8
EARLIEST_DATE = dt.date(1900, 1, 1)

_PATIENTS = sa.select(*(patients.c[field.name] for field in fields(Patient)))


def add_patient(
    records: Records,
    chart_number: str,
    name: str = "",
    birth_date: dt.date | None = None,
    sex: str | None = None,
) -> Patient:
    patient = Patient(uuid4().hex, chart_number.strip(), name.strip(), birth_date, sex)
    with transaction(records, writes=True) as connection:
        insert_patient(connection, patient)
    return patient


def insert_patient(connection: sa.Connection, patient: Patient) -> None:
    _check(connection, patient)
    connection.execute(patients.insert(), asdict(patient) | {"opened_at": now()})
    _index(connection, patient)


def update_patient(records: Records, patient: Patient) -> None:
    with transaction(records, writes=True) as connection:
        before = read_patient(connection, patient.id)
        _check(connection, patient)
        _take_back_details(connection, before, patient)
        number = before.chart_number
        renumbered = "" if number == patient.chart_number else f"was {number}"
        insert_access(connection, "edited patient", patient.chart_number, renumbered)
        connection.execute(patients.update().where(patients.c.id == patient.id), asdict(patient))
        connection.execute(search_words.delete().where(search_words.c.patient_id == patient.id))
        _index(connection, patient)


def _take_back_details(connection: sa.Connection, before: Patient, after: Patient) -> None:
    """A chart is stored with the age and sex that the record gave it, which must not outlast it."""
    unsigned = visits.select().where(visits.c.patient_id == before.id, ~visits.c.is_signed)
    for row in connection.execute(unsigned.where(visits.c.revision > 0).with_for_update()).all():
        stale = list(before.details_on(row.date).items() - after.details_on(row.date).items())
        info = dict(detail for detail in row.chart["info"].items() if detail not in stale)
        theirs = visits.update().where(visits.c.id == row.id)
        connection.execute(theirs, {"chart": row.chart | {"info": info}})


def delete_patient(records: Records, patient_id: str) -> None:
    """Remove the patient with every visit and signature, leaving no trace in the file."""
    with transaction(records, writes=True) as connection:
        removal = patients.delete().where(patients.c.id == patient_id)
        for number in connection.scalars(removal.returning(patients.c.chart_number)).all():
            insert_access(connection, "deleted patient", number)


def get_patient(records: Records, patient_id: str) -> Patient:
    with transaction(records) as connection:
        return read_patient(connection, patient_id)


def read_patient(connection: sa.Connection, patient_id: str) -> Patient:
    row = connection.execute(_PATIENTS.where(patients.c.id == patient_id)).first()
    if row is None:
        raise DeletedError("This patient has been deleted.")
    return Patient(*row)


def with_chart_number(connection: sa.Connection, chart_number: str) -> Patient | None:
    row = connection.execute(_PATIENTS.where(patients.c.chart_number == chart_number)).first()
    return Patient(*row) if row else None


def mark_opened(records: Records, patient_id: str) -> None:
    """Put them first among the recent patients. A full disk must not keep their chart shut."""
    theirs = patients.update().where(patients.c.id == patient_id)
    with suppress(UnavailableError), transaction(records, writes=True, one_row=True) as connection:
        connection.execute(theirs, {"opened_at": now()})


def find_patients(records: Records, text: str = "", *, limit: int = 12) -> list[Patient]:
    """Patients with a word that starts with each word of `text`; without text, the most recent.

    Names, chart numbers and birth dates are searched, ignoring case and accents.
    """
    typed = _words(text) - {"·"}  # A pasted title has it between the name and the number.
    words = sorted(typed, key=len, reverse=True)[:MAX_SEARCH_WORDS]
    query = _matching(words) if words else _PATIENTS.order_by(patients.c.opened_at.desc())
    found: dict[Patient, None] = {}
    # Rows come in the order of an index, so no more of them are read than are shown.
    with (
        transaction(records) as connection,
        connection.execute(query, execution_options={"stream_results": True}) as rows,
    ):
        for row in rows:
            found[Patient(*row)] = None
            if len(found) == limit:
                break
    return list(found)


def search_words_of(patient: Patient) -> set[str]:
    words = _words(f"{patient.name} {patient.chart_number} {patient.birth_date or ''}")
    parts = {part for word in words if not word[:1].isdigit() for part in re.split(r"\W", word)}
    return words | {part for part in parts if part} | {word.lstrip("0") or word for word in words}


def _matching(words: list[str]) -> sa.Executable:
    query = _PATIENTS.join(search_words).where(_starts(search_words, words[0]))
    for word in words[1:]:
        other = search_words.alias()
        is_theirs = other.c.patient_id == search_words.c.patient_id
        query = query.where(sa.exists().where(is_theirs, _starts(other, word)))
    return query.order_by(search_words.c.word)


def _starts(table: sa.FromClause, prefix: str) -> sa.ColumnElement[bool]:
    # Not BETWEEN, within which PostgreSQL takes no collation.
    return (table.c.word >= prefix) & (table.c.word <= prefix + "\U0010ffff")


def _words(text: str) -> set[str]:
    letters = unicodedata.normalize("NFKD", text.casefold().replace(",", " "))
    return set("".join(letter for letter in letters if not unicodedata.combining(letter)).split())


def _index(connection: sa.Connection, patient: Patient) -> None:
    for word in search_words_of(patient):
        connection.execute(search_words.insert(), {"word": word, "patient_id": patient.id})


def _check(connection: sa.Connection, patient: Patient) -> None:
    if not patient.chart_number.strip():
        raise InputError("A patient needs a chart number.")
    if max(len(patient.chart_number), len(patient.name)) > MAX_NAME_LENGTH:
        raise InputError(f"A name or a chart number may have {MAX_NAME_LENGTH} characters.")
    if "\0" in patient.chart_number + patient.name:
        raise InputError("A name or a chart number cannot hold a null character.")
    if patient.sex not in (None, *SEXES):
        raise InputError("Sex is female, male, or left blank.")
    holder = with_chart_number(connection, patient.chart_number)
    if holder and holder.id != patient.id:
        raise InputError("Another patient has this chart number. Find them, or use another number.")
    first_visit = sa.select(sa.func.min(visits.c.date)).where(visits.c.patient_id == patient.id)
    latest = connection.scalar(first_visit) or dt.date.today()
    if patient.birth_date and not EARLIEST_DATE <= patient.birth_date <= latest:
        raise InputError(f"The birth date must lie between {EARLIEST_DATE} and {latest}.")
