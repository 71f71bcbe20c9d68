"""The Patients page: find a patient on the left, and see their visits on the right."""

from contextlib import suppress

import streamlit as st

from periolens.records.entries import DeletedError, Patient
from periolens.records.patients import find_patients, get_patient
from periolens.records.visits import has_visits
from periolens_dashboard import state
from periolens_dashboard.ui.messages import plain
from periolens_dashboard.views.patients import dialogs
from periolens_dashboard.views.patients.record import export_button, show_record

LISTED = 10
STYLE = """<style>
.st-key-patient-list button > div { justify-content: left; text-align: left }
.stHtml .visit { display: inline-block; min-width: 14rem }
</style>"""


def show() -> None:
    if not state.keeps_records():
        st.info("This server keeps no patient records. Charts last as long as their browser tab.")
        return
    st.html(STYLE)
    state.forget("earlier")  # The visits before the open one can be changed here.
    left, right = st.columns([1, 2], gap="large")
    with left:
        has_patients = _finder()
    with right:
        if patient := _chosen():
            show_record(patient)
        elif has_patients:
            st.info("Choose a patient to see their visits.")
        else:
            st.info(
                "No patients yet. Add one, import a file, or type a chart on the Chart page and "
                "save it there. The records stay on the computer that runs Periolens."
            )


def _chosen() -> Patient | None:
    on_chart = state.open_patient()
    if patient_id := st.session_state.get("chosen_patient") or (on_chart and on_chart.id):
        with suppress(DeletedError):
            return get_patient(state.records(), patient_id)
    return None


def _finder() -> bool:
    st.title("Patients", anchor=False)
    actions = st.container(horizontal=True, gap="xsmall")
    if actions.button("New patient", type="primary"):
        dialogs.new_patient()
    if actions.button("Import"):
        dialogs.import_file()
    text = st.text_input(
        "Find a patient",
        placeholder="Name, chart number or birth date",
        autocomplete="off",
        live=True,
    )
    found = find_patients(state.records(), text, limit=LISTED + 1)
    has_patients = bool(found or (text and find_patients(state.records(), limit=1)))
    if has_visits(state.records()):
        with actions:
            export_button("Export all", None)
    # Behind a login, a backup is the administrator's to make: it holds the access log too.
    if has_patients and not state.user_name() and actions.button("Back up"):
        dialogs.offer_backup()
    if has_patients:
        _list(found, "Found" if text.strip() else "Recent")
    return has_patients


def _list(found: list[Patient], heading: str) -> None:
    with st.container(key="patient-list", gap="xxsmall"):
        st.caption(heading if found else "No patient matches.")
        for patient in found[:LISTED]:
            born = f" :gray[born {patient.birth_date}]" if patient.birth_date else ""
            if st.button(plain(patient.title) + born, key=patient.id, width="stretch"):
                st.session_state["chosen_patient"] = patient.id
        if len(found) > LISTED:
            st.caption("There are more. Type to narrow the list.")
