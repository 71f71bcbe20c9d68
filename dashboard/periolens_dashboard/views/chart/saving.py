"""Puts a chart that is in no record into a patient's."""

import datetime as dt

import streamlit as st

from periolens.errors import InputError
from periolens.records.entries import Patient
from periolens.records.patients import add_patient, delete_patient, find_patients
from periolens.records.visits import get_visit, save_additions, start_visit, visits_of
from periolens_dashboard import state
from periolens_dashboard.state import OpenChart
from periolens_dashboard.ui.messages import input_errors_shown, plain
from periolens_dashboard.views.patients.fields import next_kind, patient_fields, visit_fields

NEW, KNOWN = "A new patient", "A patient in the records"


@st.dialog("Save to a patient")
def save_to_patient() -> None:
    chart = state.open_chart()
    is_new = st.radio("Save to", [NEW, KNOWN], horizontal=True, label_visibility="collapsed") == NEW
    known = None if is_new else _choose_patient()
    with st.form("save", border=False, enter_to_submit=False), input_errors_shown():
        details = patient_fields() if is_new else None
        dated = chart.exam.text("date")[0]
        day = dt.datetime.fromisoformat(dated).date() if dated else None
        visits = visits_of(state.records(), known.id) if known else []
        earlier = [visit for visit in visits if day is None or visit.date <= day]
        date, kind = visit_fields(day, state.stated_kind() or next_kind(earlier))
        if not st.form_submit_button("Save", type="primary", disabled=not (is_new or known)):
            return
        if known:
            _save(chart, known, date, kind)
        elif details:
            _save_as_new(chart, add_patient(state.records(), *details), date, kind)
        st.rerun()


def _choose_patient() -> Patient | None:
    text = st.text_input("Find", placeholder="Name, chart number or birth date", live=True)
    found = find_patients(state.records(), text, limit=6)
    if not found:
        st.caption("No patient matches.")
        return None
    return st.radio(
        "Patient",
        found,
        index=None,
        format_func=lambda patient: plain(patient.title),
        captions=[f"Born {each.birth_date}" if each.birth_date else "" for each in found],
    )


def _save_as_new(chart: OpenChart, patient: Patient, date: dt.date, kind: str) -> None:
    try:
        _save(chart, patient, date, kind)
    except InputError:
        # Otherwise the corrected form would be refused, as its chart number is taken.
        delete_patient(state.records(), patient.id)
        raise


def _save(chart: OpenChart, patient: Patient, date: dt.date, kind: str) -> None:
    records = state.records()
    visit = start_visit(records, patient.id, date, kind, chart.exam, by=state.user_name())
    save_additions(records, visit.id, chart.additions)
    st.session_state["chosen_patient"] = patient.id
    chart.step = 0  # It is saved, so there is nothing to set aside.
    state.put_on_chart(OpenChart.of(get_visit(records, visit.id)))
