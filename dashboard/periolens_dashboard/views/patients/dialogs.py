"""Adding, changing, importing, deleting and backing up, each in a dialog."""

from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from periolens.plurals import counted
from periolens.records.backups import back_up, dated_name
from periolens.records.entries import Patient, Visit
from periolens.records.exchange import import_exams
from periolens.records.patients import EARLIEST_DATE, add_patient, delete_patient, update_patient
from periolens.records.sqlite import data_folder
from periolens.records.visits import change_visit, delete_visit
from periolens_dashboard import state
from periolens_dashboard.ui.downloads import download
from periolens_dashboard.ui.messages import input_errors_shown, plain
from periolens_dashboard.ui.uploads import upload_exams
from periolens_dashboard.views.patients.fields import patient_fields, visit_fields


@st.dialog("New patient")
def new_patient() -> None:
    with st.form("new-patient", border=False, enter_to_submit=False), input_errors_shown():
        details = patient_fields()
        if st.form_submit_button("Add", type="primary"):
            st.session_state["chosen_patient"] = add_patient(state.records(), *details).id
            st.rerun()


@st.dialog("Edit the patient")
def edit_patient(patient: Patient) -> None:
    with st.form("edit-patient", border=False, enter_to_submit=False), input_errors_shown():
        details = patient_fields(patient)
        if st.form_submit_button("Save", type="primary"):
            update_patient(state.records(), Patient(patient.id, *details))
            st.rerun()


@st.dialog("Delete this patient?")
def confirm_deletion(patient: Patient, n_visits: int) -> None:
    st.markdown(
        f"**{plain(patient.title)}** and {counted(n_visits, 'visit')} will be removed for good, "
        "signed or not. Backups made earlier still hold them."
    )
    with input_errors_shown():
        if st.button("Delete for good", type="primary"):
            delete_patient(state.records(), patient.id)
            st.rerun()


@st.dialog("Change the visit")
def edit_visit(visit: Visit) -> None:
    with input_errors_shown():
        date, kind = visit_fields(visit.date, visit.kind)
        if st.button("Save", type="primary"):
            change_visit(state.records(), visit.id, date, kind)
            st.rerun()
        if visit.signatures:
            return
        with st.expander("Started by mistake?"):
            if st.button("Delete this visit and its chart"):
                delete_visit(state.records(), visit.id)
                st.rerun()


@st.dialog("Back up the records")
def offer_backup() -> None:
    with input_errors_shown(), TemporaryDirectory(dir=data_folder()) as folder:
        # To the second, as Streamlit may take two large files of one name for the same file.
        file = Path(folder) / dated_name()
        with st.spinner("Copying"):
            n_patients, content = back_up(file), file.read_bytes()
        st.markdown(
            f"One file with {counted(n_patients, 'patient')} and every visit and signature. "
            "It holds names and **is not encrypted**: keep it on an encrypted disk, "
            "away from this computer."
        )
        download("Download the backup", lambda: content, file.name, key="backup")
        st.caption("`periolens restore FILE` brings it back.")


@st.dialog("Import into the records", width="medium", on_dismiss="rerun")
def import_file() -> None:
    exams = upload_exams("Tooth tables, or Open Dental's tables", "import-file")
    if exams is None:
        return
    number, date = "", None
    if not all(exams.text("patient")):
        number = st.text_input("Chart number, for exams without one")
    if not all(exams.text("date")):
        date = st.date_input("Date, for exams without one", None, EARLIEST_DATE, "today")
    st.caption("Nothing that is already in the records is added again or overwritten.")
    if st.button(f"Import {counted(len(exams), 'exam')}", type="primary"):
        bar = st.empty()

        def progress(share_done: float, step: str) -> None:
            bar.progress(share_done, step)

        with input_errors_shown():
            outcome = import_exams(
                state.records(), exams, patient=number, date=date, progress=progress
            )
            bar.success(str(outcome))
