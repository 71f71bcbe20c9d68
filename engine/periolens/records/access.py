"""The access log: who opened, exported or deleted what. It names patients by chart number only."""

import datetime as dt
from uuid import uuid4

import pandas as pd
import sqlalchemy as sa

from periolens.records.database import Records, now, transaction
from periolens.records.schema import accesses

ALL_PATIENTS = "all patients"
AT_COMMAND_LINE = " (command line)"


def used_by(records: Records, user: str) -> Records:
    """The same records, with what is done to them logged under this user."""
    return records.execution_options(user=user)


def log_access(records: Records, action: str, patient: str = "", detail: str = "") -> None:
    """Call before showing anything: it raises if the entry cannot be kept. No user, no entry."""
    if records.get_execution_options().get("user"):
        with transaction(records, writes=True, one_row=True) as connection:
            insert_access(connection, action, patient, detail)


def insert_access(
    connection: sa.Connection, action: str, patient: str = "", detail: str = ""
) -> None:
    """Log a change within its own transaction, so that neither stands without the other."""
    if user := connection.get_execution_options().get("user"):
        entry = {"user": user, "action": action, "patient": patient, "detail": detail}
        connection.execute(accesses.insert(), entry | {"id": uuid4().hex, "time_utc": now()})


def read_log(
    records: Records, *, patient: str = "", user: str = "", since: dt.datetime | None = None
) -> pd.DataFrame:
    """The entries, oldest first. A patient's include those that concern all patients."""
    column = accesses.c
    query = sa.select(column.time_utc, column.user, column.action, column.patient, column.detail)
    if patient:
        query = query.where((column.patient == patient) | (column.detail == ALL_PATIENTS))
    if name := user.lower():
        query = query.where(sa.func.lower(column.user).in_([name, name + AT_COMMAND_LINE]))
    if since:
        query = query.where(column.time_utc >= since)
    with transaction(records) as connection:
        rows = connection.execute(query.order_by(column.time_utc))
        return pd.DataFrame(rows.all(), columns=list(rows.keys()))
