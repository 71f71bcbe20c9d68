"""The page on which a clinic fits a tree to its own follow-up, or tests one against it."""

from functools import cache, partial

import streamlit as st

from periolens.assessment.wording import listed
from periolens.formats.variables import with_event
from periolens.prognosis.simulation import example_follow_up
from periolens.trees.follow_up import Columns
from periolens_dashboard.ui.table_source import Source, ask_source
from periolens_dashboard.ui.widgets import show_by_itself, show_open_tab
from periolens_dashboard.views.trees.fitting import ask_and_fit
from periolens_dashboard.views.trees.validating import show_validation

_example = cache(example_follow_up)
_NEEDED = (
    "Find which teeth your own patients lose, or test the published tree on them. "
    "Add a table that has a row for each tooth, with:\n"
    "- the patient, and whether the tooth was lost\n"
    "- findings at the baseline, such as bone loss, furcation and age\n"
    "- if follow-up differs, the years to the loss or the last sighting"
)


def show() -> None:
    st.title("Fit a prognosis tree", anchor=False)
    inputs, results = st.columns([1, 3], gap="medium")
    with inputs:
        if (source := ask_source("trees", "A row a tooth", _example())) is None:
            results.info(_NEEDED)
            return
        outcome = source.ask_column("Tooth lost", "lost", "event", "tooth_loss")
        event = source.ask_event(outcome, "A lost tooth is marked")
        columns = _ask_columns(source, outcome)
    with results:
        if source.is_example:
            st.caption("**Simulated** patients, whose teeth are lost as the published tree says.")
        if isinstance(columns, list):
            st.info(f"Choose {listed(columns)}.")
            return
        table = with_event(source.table, columns.outcome, event)
        source = Source(table, source.key + (event or ""), source.is_example)
        parts = {
            "Fit your own": partial(ask_and_fit, source, columns),
            "Validate a tree": partial(show_validation, source, columns),
        }
        show_by_itself(partial(show_open_tab, parts, "trees:tab"))


def _ask_columns(source: Source, outcome: str | None) -> Columns | list[str]:
    """The columns, or what is still to be chosen."""
    patient = source.ask_column("Patient", "patient", "patient_id", "id")
    follow_up = source.ask_column(
        "Years followed", "years", "follow_up", "follow_up_years", none="The same for all teeth"
    )
    start = 10.0 if source.is_example else None
    horizon = st.number_input(
        "Risk within how many years", 0.1, 100.0, start, 1.0, "%g", **source.kept("horizon")
    )
    if outcome is None or patient is None or horizon is None:
        asked = {
            "the column for the loss": outcome,
            "the column for the patient": patient,
            "the number of years": horizon,
        }
        return [name for name, answer in asked.items() if answer is None]
    return Columns(outcome, patient, follow_up, horizon)
