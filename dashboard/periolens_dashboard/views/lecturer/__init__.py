"""The lecturer's page: make a set, check its key, present it, and read the results."""

import streamlit as st

from periolens_dashboard.learning.layout import own_object
from periolens_dashboard.views.lecturer import key, making, presenting, results
from periolens_dashboard.views.lecturer.desk import KEY, MAKING, RESULTS, Desk

_TABS = {MAKING: making.show, KEY: key.show, RESULTS: results.show}


def show() -> None:
    desk = own_object("lecturer:desk", Desk)
    if desk.is_presenting and desk.open is not None:
        presenting.show(desk, desk.open)
        return
    # All are drawn, in the order in which they change the desk, and switch without a rerun.
    tabs = st.tabs(list(_TABS), default=desk.tab, key="lecturer:tab")
    for tab, show_tab in zip(tabs, _TABS.values(), strict=True):
        with tab:
            show_tab(desk)
