"""One patient and their visits."""

import datetime as dt
from html import escape

import streamlit as st

from periolens.formats.tooth_table import to_tooth_table
from periolens.formats.write import table_bytes
from periolens.plurals import counted
from periolens.records.access import log_access
from periolens.records.entries import Patient, Visit
from periolens.records.exchange import export_exams
from periolens.records.patients import mark_opened
from periolens.records.visits import start_visit, visits_of
from periolens_dashboard import state
from periolens_dashboard.state import OpenChart
from periolens_dashboard.ui.downloads import download
from periolens_dashboard.ui.messages import input_errors_shown, plain
from periolens_dashboard.views.patients import dialogs
from periolens_dashboard.views.patients.fields import next_kind, visit_fields


def show_record(patient: Patient) -> None:
    if st.session_state.get("logged_patient") != patient.id:
        log_access(state.records(), "opened patient", patient.chart_number)
        st.session_state["logged_patient"] = patient.id
    visits = visits_of(state.records(), patient.id)
    st.header(plain(patient.title), anchor=False)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        st.markdown(_particulars(patient), width="stretch")
        if st.button("Edit"):
            dialogs.edit_patient(patient)
        if visits:
            export_button("Export", patient.chart_number)
        if st.button("Delete…"):
            dialogs.confirm_deletion(patient, len(visits))
    _new_visit(patient, next_kind(visits))
    for visit in reversed(visits):
        _visit_row(visit)


def _new_visit(patient: Patient, usual_kind: str) -> None:
    with st.form(f"new-visit-{patient.id}"), input_errors_shown():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            date, kind = visit_fields(None, usual_kind)
            starts = st.form_submit_button("Start a new visit", type="primary")
        if starts:
            _open(start_visit(state.records(), patient.id, date, kind))


def export_button(label: str, chart_number: str | None) -> None:
    records, numbering = state.records(), state.numbering()

    def table() -> bytes:
        return table_bytes(to_tooth_table(export_exams(records, chart_number), numbering), ".csv")

    download(label, table, "tooth-table.csv", key=label)


def _particulars(patient: Patient) -> str:
    age = patient.age_on(dt.date.today())
    born = "Birth date not recorded" if age is None else f"Born {patient.birth_date}, aged {age}"
    return f"{born} · {patient.sex or 'sex not recorded'}"


def _visit_row(visit: Visit) -> None:
    with st.container(
        horizontal=True, vertical_alignment="center", border=True, gap="xsmall", wrap=False
    ):
        parts = (
            f"<b>{visit.date}</b> {escape(visit.kind)}",
            escape(f"{_probing(visit)} · {_standing(visit)}"),
        )
        st.html(" ".join(f'<span class="visit">{part}</span>' for part in parts))
        if not visit.is_signed and st.button("Change", key=f"change-{visit.id}", type="tertiary"):
            dialogs.edit_visit(visit)
        if st.button("Open chart", key=f"open-{visit.id}"):
            _open(visit)


def _probing(visit: Visit) -> str:
    depths = [mm for mm in visit.chart["findings"].get("pd_mm", ()) if mm is not None]
    if not depths:
        return "No depths"
    return f"{counted(len(depths), 'site')} probed, deepest {max(depths):g} mm"


def _standing(visit: Visit) -> str:
    if visit.is_signed:
        return f"signed by {visit.signatures[-1].signed_by}"
    return "being amended" if visit.amendment_reason else "not signed"


def _open(visit: Visit) -> None:
    mark_opened(state.records(), visit.patient.id)
    state.put_on_chart(OpenChart.of(visit))
    state.go_to_chart()
