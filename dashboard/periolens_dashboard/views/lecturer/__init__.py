"""The lecturer's page: make a set, check its key, present it, and read the results."""

import streamlit as st

from periolens_dashboard.learning.layout import remembered
from periolens_dashboard.views.lecturer import key, making, presenting, results
from periolens_dashboard.views.lecturer.desk import Desk

_TABS = {"Make a set": making.show, "Cases and key": key.show, "Results": results.show}


def show() -> None:
    desk = remembered("lecturer:desk", Desk)
    if desk.is_presenting and desk.open is not None:
        presenting.show(desk, desk.open)
        return
    # All are drawn, in the order in which they change the desk, and switch without a rerun.
    for tab, show_tab in zip(st.tabs(list(_TABS), key="lecturer:tab"), _TABS.values(), strict=True):
        with tab:
            show_tab(desk)
