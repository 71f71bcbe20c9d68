"""Diagnosis by Bayes' theorem, from whatever is known."""

import functools
from importlib import import_module

import streamlit as st

from periolens_dashboard.ui import cards
from periolens_dashboard.ui.widgets import show_open_tab
from periolens_dashboard.views.diagnosis.shared import ANY_TEST, TAB_KEY

_PARTS = {
    "From part of the exam": "partial",
    ANY_TEST: "any_test",
    "Fit your own": "own_model",
    "Floor and ceiling": "floor_ceiling",
}


def show() -> None:
    cards.add_style()
    st.title("Diagnosis", anchor=False)
    show_open_tab(
        {title: functools.partial(_show, name) for title, name in _PARTS.items()}, TAB_KEY
    )


def _show(module: str) -> None:
    import_module(f"{__name__}.{module}").show()
