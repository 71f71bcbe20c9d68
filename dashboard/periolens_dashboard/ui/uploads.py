"""Uploads."""

import pandas as pd
import streamlit as st

from periolens.exam import Exams
from periolens.formats.exams import read_exams
from periolens.formats.tables import read_table
from periolens_dashboard.ui.messages import input_errors_shown


def upload_table(label: str, key: str) -> pd.DataFrame | None:
    """A general table, once one is uploaded. Reruns give the same object until the file changes."""
    if file := st.file_uploader(label, key=key):
        with input_errors_shown():
            if st.session_state.get(f"{key}:read", (None,))[0] != file.file_id:
                st.session_state[f"{key}:read"] = (file.file_id, read_table(file))
            return st.session_state[f"{key}:read"][1]
    return None


def upload_exams(label: str, key: str) -> Exams | None:
    """Exams, once they are read. Reruns give the same object until a file or an answer changes."""
    if files := st.file_uploader(label, key=key, accept_multiple_files=True):
        with input_errors_shown():
            identity = [file.file_id for file in files]
            if st.session_state.get(f"{key}:read", (None,))[0] != identity:
                st.session_state[f"{key}:read"] = (identity, read_exams(*files))
            exams: Exams = st.session_state[f"{key}:read"][1]
            return exams
    return None
