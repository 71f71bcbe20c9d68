"""Compare predictors: logit, trees and a network, judged on rows that they have not seen."""

from functools import partial
from typing import Any

import streamlit as st

from periolens.formats.variables import with_event
from periolens.regression.comparison import compare_predictors
from periolens.regression.comparison.compare import Comparison
from periolens.regression.comparison.methods import METHODS, PAPER_METHODS
from periolens.regression.comparison.rochester import simulate_caries_risk
from periolens.regression.comparison.study import (
    likely_outcomes,
    likely_patient_column,
    likely_predictors,
)
from periolens.regression.comparison.validation import Validation
from periolens_dashboard.ui.jobs import drop_job, job_result, start_job
from periolens_dashboard.ui.messages import input_errors_shown
from periolens_dashboard.ui.table_source import Source, ask_source
from periolens_dashboard.views.compare.results import show_results

_EXAMPLE = simulate_caries_risk()
_NEEDED = (
    "Add a table that has a row for each person or tooth, with a yes-or-no outcome and what was "
    "known before it."
)


def show() -> None:
    st.title("Compare predictors", anchor=False)
    st.markdown("Which method best picks out who will get the disease, and is its lead real?")
    left, right = st.columns([1, 3], gap="medium")
    with left:
        if (source := ask_source("compare", "A row a person or a tooth", _EXAMPLE)) is None:
            right.info(_NEEDED)
            return
        if not (outcomes := likely_outcomes(source.table)):
            right.error("No column has just two values. The outcome must be yes or no, or 1 or 0.")
            return
        outcome = st.selectbox("Outcome", outcomes, **source.kept("outcome"))
        event = source.ask_event(outcome, "Predict the chance of")
        is_started = _ask(source, outcome, event)
    with right, input_errors_shown():
        if comparison := job_result("compare"):
            with left:
                validation = _ask_validation(comparison)
            show_results(comparison, validation, event, is_example=source.is_example)
        elif not is_started:
            st.info("Check the outcome and the predictors, then press Compare.")


def _ask(source: Source, outcome: str, event: str | None) -> bool:
    """Draw the other settings, and say whether work was started on them."""
    data = source.table
    patient = source.ask_column("Patient", likely_patient_column(data), none="Each row is one")
    predictors = st.multiselect(
        "Predictors",
        [name for name in data if name not in (outcome, patient)],
        likely_predictors(data, besides=[outcome, patient]),
        wrap=True,
        **source.kept(f"predictors:{outcome}:{patient}"),
    )
    has_more = st.checkbox("Add curves, bagging and boosting", True, **source.kept("more"))
    options: dict[str, Any] = {
        "patient": patient or "",
        "methods": tuple(METHODS) if has_more else PAPER_METHODS,
    }
    settings = source.key, outcome, event, predictors, options
    last = st.session_state.get("compare:inputs")
    if st.button("Compare", type="primary") or (last is None and source.is_example):
        st.session_state["compare:inputs"] = settings
        table = with_event(data, outcome, event)
        start_job("compare", partial(compare_predictors, table, outcome, predictors, **options))
        return True
    if last != settings:
        drop_job("compare")
        st.session_state["compare:inputs"] = ()
    return bool(last == settings)


def _ask_validation(comparison: Comparison) -> Validation:
    choices = {each.title: each for each in (comparison.cross_validation, comparison.split)}
    advised = list(choices).index(comparison.recommended.title)
    captions = ["Advised below 3,000 patients", "Advised from 3,000"]
    return choices[st.radio("Judged by", list(choices), advised, captions=captions)]
