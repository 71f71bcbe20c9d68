"""Compare predictors: logit, trees and a network, judged on rows that they have not seen."""

from functools import partial

import pandas as pd
import streamlit as st

from periolens.regression.comparison import compare_predictors
from periolens.regression.comparison.compare import Comparison
from periolens.regression.comparison.rochester import simulate_caries_risk
from periolens.regression.comparison.study import (
    likely_outcomes,
    likely_patient_column,
    likely_predictors,
)
from periolens.regression.comparison.validation import Validation
from periolens_dashboard.ui.jobs import drop_job, job_result, start_job
from periolens_dashboard.ui.messages import input_errors_shown
from periolens_dashboard.ui.uploads import upload_table
from periolens_dashboard.views.compare.results import show_results

_EXAMPLE = simulate_caries_risk()


def show() -> None:
    st.title("Compare predictors")
    st.markdown("Which method best picks out who will get the disease, and is its lead real?")
    left, right = st.columns([1, 3], gap="medium")
    with left:
        source = st.segmented_control(
            "Data", ["Example", "My table"], default="Example", required=True
        )
        data = _EXAMPLE
        if source == "My table":
            data = upload_table("A table with a row for each person or tooth", "compare:table")
        if data is None:
            right.info("Add a file to begin, or choose the example.")
            return
        if not (outcomes := likely_outcomes(data)):
            right.error("No column has just two values. The outcome must be yes or no, or 1 or 0.")
            return
        is_started = _ask(data, outcomes)
    with right, input_errors_shown():
        if comparison := job_result("compare"):
            with left:
                validation = _ask_validation(comparison)
            show_results(comparison, validation, is_example=data is _EXAMPLE)
        elif not is_started:
            st.info("Check the outcome and the predictors, then press Compare.")


def _ask(data: pd.DataFrame, outcomes: list[str]) -> bool:
    """Draw the settings, and say whether work was started on them."""
    outcome = st.selectbox("Outcome, yes or no", outcomes)
    others = [name for name in data.columns if name != outcome]
    likely = likely_patient_column(data)
    patient = st.selectbox(
        "Patient, if one has several rows",
        others,
        others.index(likely) if likely in others else None,
        placeholder="Each row is a patient",
    )
    predictors = st.multiselect(
        "Predictors",
        [name for name in others if name != patient],
        likely_predictors(data, besides=[outcome, patient]),
        wrap=True,
    )
    settings = outcome, predictors, patient
    last = st.session_state.get("compare:inputs")
    is_current = last is not None and last[0] is data and last[1] == settings
    if st.button("Compare", type="primary") or (last is None and data is _EXAMPLE):
        st.session_state["compare:inputs"] = data, settings
        work = partial(compare_predictors, data, outcome, predictors, patient=patient or "")
        start_job("compare", work)
        return True
    if not is_current:
        drop_job("compare")
        st.session_state["compare:inputs"] = None, None
    return is_current


def _ask_validation(comparison: Comparison) -> Validation:
    choices = {each.title: each for each in (comparison.cross_validation, comparison.split)}
    advised = list(choices).index(comparison.recommended.title)
    captions = ["Advised below 3,000 patients", "Advised from 3,000"]
    return choices[st.radio("Judged by", list(choices), advised, captions=captions)]
