"""Diagnosis by Bayes' theorem, from whatever is known."""

from importlib import import_module

import streamlit as st

from periolens_dashboard.views.diagnosis.shared import ANY_TEST, TAB_KEY

_PARTS = {
    "From part of the exam": "partial",
    ANY_TEST: "any_test",
    "Fit your own": "own_model",
    "Floor and ceiling": "floor_ceiling",
}


def show() -> None:
    st.title("Diagnosis")
    tabs = st.tabs(list(_PARTS), key=TAB_KEY, on_change="rerun")
    for tab, module in zip(tabs, _PARTS.values(), strict=True):
        if tab.open:
            with tab:
                import_module(f"{__name__}.{module}").show()
