"""Which columns of the follow-up table are which."""

from typing import Any

import pandas as pd
import streamlit as st

from periolens.formats.columns import squashed
from periolens.trees.follow_up import Columns


def kept(name: str) -> dict[str, Any]:
    """For a widget whose answer holds for as long as the table does."""
    return {
        "key": f"trees:{st.session_state['trees_tables_used']}:{name}",
        "persist_state": "session",
    }


def ask_column(table: pd.DataFrame, title: str, *usual: str) -> str | None:
    """A column, preset to the first of its `usual` names that the table has."""
    names = [squashed(column) for column in table]
    index = next((names.index(name) for name in map(squashed, usual) if name in names), None)
    chosen: str | None = st.selectbox(
        title, list(table), index, placeholder="Choose a column", **kept(title)
    )
    return chosen


def ask_columns(table: pd.DataFrame) -> Columns | None:
    outcome = ask_column(table, "Tooth lost (yes or no)", "lost", "event", "tooth_loss")
    patient = ask_column(table, "Patient", "patient", "patient_id", "id")
    everyone_alike = "The same for all teeth"
    options = [everyone_alike, *table]
    usual = [name for name in table if squashed(name) in ("years", "followup", "followupyears")]
    follow_up = st.selectbox(
        "Years followed", options, options.index(usual[0]) if usual else 0, **kept("follow_up")
    )
    start = 10.0 if table.attrs.get("simulated") else None
    horizon = st.number_input(
        "Risk within how many years", 0.1, 100.0, start, 1.0, "%g", **kept("horizon")
    )
    if outcome is None or patient is None or horizon is None:
        return None
    return Columns(outcome, patient, None if follow_up == everyone_alike else follow_up, horizon)
