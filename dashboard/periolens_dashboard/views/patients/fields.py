"""The fields of a patient and of a visit, for the forms that add or change one."""

import datetime as dt

import streamlit as st

from periolens.clinical.visit_kinds import BASELINE, KINDS, MAINTENANCE, REEVALUATION
from periolens.records.entries import Patient, Visit
from periolens.records.limits import SEXES
from periolens.records.patients import EARLIEST_DATE

_NOBODY = Patient("", "", "", None, None)


def patient_fields(patient: Patient = _NOBODY) -> tuple[str, str, dt.date | None, str | None]:
    """Chart number, name, birth date and sex."""
    left, right = st.columns(2)
    number = left.text_input("Chart number", patient.chart_number, autocomplete="off")
    name = right.text_input("Name", patient.name, autocomplete="off")
    left, right = st.columns(2)
    born = left.date_input(
        "Birth date", patient.birth_date, EARLIEST_DATE, "today", format="YYYY-MM-DD"
    )
    sex = right.selectbox(
        "Sex",
        SEXES,
        SEXES.index(patient.sex) if patient.sex else None,
        format_func=str.capitalize,
        placeholder="Not recorded",
    )
    return number.strip(), name.strip(), born, sex


def next_kind(visits: list[Visit]) -> str:
    """A visit that was only started does not count, or a double click would start the next too."""
    probed = [visit for visit in visits if "pd_mm" in visit.chart["findings"]]
    if not probed:
        return BASELINE
    return REEVALUATION if probed[-1].kind == BASELINE else MAINTENANCE


def visit_fields(date: dt.date | None, kind: str) -> tuple[dt.date, str]:
    row = st.container(horizontal=True)
    day = row.date_input("Date of visit", date or "today", EARLIEST_DATE, format="YYYY-MM-DD")
    return day, row.selectbox("Kind", KINDS, KINDS.index(kind), format_func=str.capitalize)
