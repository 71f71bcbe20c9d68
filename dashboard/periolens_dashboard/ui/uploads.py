"""Uploads. What was read stays in the visitor's own session, and is read again only on a change."""

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from periolens.errors import InputError
from periolens.exam import Exams
from periolens.formats.header import MAPPING_HINT
from periolens.formats.options import QuestionError
from periolens.formats.problems import BadRowsError
from periolens.formats.tables import read_table
from periolens_dashboard.ui import upload_panels as panels
from periolens_dashboard.ui.messages import input_errors_shown, plain
from periolens_dashboard.ui.upload_corrections import Corrections
from periolens_dashboard.ui.upload_reading import Reading

_FORMATS = "CSV, Excel, Parquet, SPSS, Stata or SAS"


def upload_table(label: str, key: str) -> pd.DataFrame | None:
    """A general table, once one is uploaded. Reruns give the same object until the file changes."""
    file = st.file_uploader(label, key=key, help=f"{_FORMATS}, with a row of column names.")
    slot = f"{key}:read"
    if file is None:
        st.session_state.pop(slot, None)
        return None
    with input_errors_shown():
        if st.session_state.get(slot, (None,))[0] != file.file_id:
            with st.spinner("Reading"):
                st.session_state[slot] = (file.file_id, read_table(file))
        return st.session_state[slot][1]
    return None


def upload_exams(label: str, key: str) -> Exams | None:
    """Exams, once they are read. Reruns give the same object until a file or an answer changes.

    This asks what the files cannot say, lists bad rows, and shows the reader's notices.
    """
    files = st.file_uploader(
        label,
        key=key,
        accept_multiple_files=True,
        help=f"A row a tooth, a site or a person, as {_FORMATS}; or the tables of NHANES or Open "
        "Dental, together. Add a saved mapping to have its answers used.",
    )
    if not files:
        st.session_state.pop(f"{key}:read", None)
        st.session_state.pop(f"{key}:corrections", None)
        return None
    corrections: Corrections = st.session_state.setdefault(f"{key}:corrections", Corrections())
    files = corrections.in_use(files)
    for text in corrections.notices():
        st.caption(f":material/swap_horiz: {plain(text)}")
    with input_errors_shown():
        reading = _reading(key, files)
        with st.spinner("Checking"):
            outcome = reading.outcome()
        is_refused = isinstance(outcome, InputError) and not isinstance(outcome, QuestionError)
        corrections.note_faults(files, reading.faulty_tables(), is_refused)
        return _converse(reading, outcome)
    corrections.note_faults(files, [], True)
    return None


def _reading(key: str, files: list[UploadedFile]) -> Reading:
    identity = f"{key}:{':'.join(file.file_id for file in files)}"
    reading: Reading | None = st.session_state.get(f"{key}:read")
    if reading is None or reading.key != identity:
        bar = st.progress(0.0, "Reading")
        try:
            reading = Reading.of(identity, files, bar.progress, reading)
        finally:
            bar.empty()
        st.session_state[f"{key}:read"] = reading
    return reading


def unread_columns(key: str) -> int:
    """How many columns of the exams under `key` have a suggested name that is not in use."""
    reading: Reading | None = st.session_state.get(f"{key}:read")
    return len(reading.suggested) if reading else 0


def _converse(reading: Reading, outcome: Exams | InputError) -> Exams | None:
    panels.ask_questions(reading)
    if isinstance(outcome, BadRowsError):
        panels.show_bad_rows(reading, outcome)
    elif isinstance(outcome, Exams):
        unasked = {str(question) for question in reading.asked.values()}
        for text in outcome.notices:
            if text not in unasked:
                st.caption(f":material/info: {plain(_for_page(text))}")
    elif outcome not in reading.asked.values():
        st.error(plain(_for_page(str(outcome))))
    panels.show_details(reading, outcome)
    return None if isinstance(outcome, InputError) else outcome


def _for_page(text: str) -> str:
    return text.replace(MAPPING_HINT, "or match them below")
