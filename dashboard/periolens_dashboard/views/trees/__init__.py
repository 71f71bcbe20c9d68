"""The page on which a clinic fits a tree to its own follow-up, or tests one against it."""

import pandas as pd
import streamlit as st

from periolens.prognosis.simulation import example_follow_up
from periolens_dashboard.ui.jobs import drop_job
from periolens_dashboard.ui.messages import input_errors_shown, plain
from periolens_dashboard.ui.uploads import upload_table
from periolens_dashboard.views.trees.columns import ask_columns
from periolens_dashboard.views.trees.fitting import JOB, ask_and_fit
from periolens_dashboard.views.trees.results import show_fit
from periolens_dashboard.views.trees.validating import show_validation


def show() -> None:
    st.title("Fit a prognosis tree", anchor=False)
    inputs, results = st.columns([1, 3], gap="medium")
    with inputs:
        table = _table()
        columns = None if table is None else ask_columns(table)
    with results:
        if table is None:
            _introduce()
            return
        if columns is None:
            st.info("Choose the columns for the loss and the patient, and the number of years.")
            return
        fit, check = st.tabs(
            ["Fit your own", "Validate a tree"], key="trees_tab", on_change="rerun"
        )
        with fit if fit.open else check, input_errors_shown():
            if not fit.open:
                show_validation(table, columns)
            elif (result := ask_and_fit(table, columns)) is not None:
                show_fit(result)


def _table() -> pd.DataFrame | None:
    """The table stays when the page is left, and so does a fit that is under way."""
    uploaded = upload_table("Follow-up table", "follow_up")
    if uploaded is not None and uploaded is not st.session_state.get("trees_upload"):
        st.session_state["trees_upload"] = uploaded
        _use(uploaded)
    table: pd.DataFrame | None = st.session_state.get("trees_table")
    if table is not None:
        st.markdown(f"**{plain(table.attrs.get('file', 'Table'))}**: {len(table):,} rows")
        if table.attrs.get("simulated"):
            st.caption("Its teeth are lost as the published tree says.")
    return table


def _use(table: pd.DataFrame) -> None:
    drop_job(JOB)
    st.session_state["trees_table"] = table
    st.session_state["trees_tables_used"] = st.session_state.get("trees_tables_used", 0) + 1


def _introduce() -> None:
    st.markdown(
        "Find which teeth your own patients lose, or test the published tree on them. "
        "The table needs a row for each tooth, with:\n"
        "- the patient, and whether the tooth was lost\n"
        "- findings at the baseline, such as bone loss, furcation and age\n"
        "- if follow-up differs, the years to the loss or the last sighting"
    )
    if st.button("Use a simulated example", type="primary"):
        example = example_follow_up()
        example.attrs = {"file": "Simulated patients", "simulated": True}
        _use(example)
        st.rerun()
