"""The lecturer's page: make a set, check its key, present it, and read the results."""

import streamlit as st

from periolens_dashboard.learning.layout import kept
from periolens_dashboard.views.lecturer import key, making, presenting, results
from periolens_dashboard.views.lecturer.desk import Desk

_TABS = {"Make a set": making.show, "Cases and key": key.show, "Results": results.show}


def show() -> None:
    desk = kept("lecturer:desk", Desk)
    if desk.is_presenting and desk.open is not None:
        presenting.show(desk, desk.open)
        return
    tabs = st.tabs(list(_TABS), key="lecturer:tab", on_change="rerun")
    for tab, show_tab in zip(tabs, _TABS.values(), strict=True):
        if tab.open:
            with tab:
                show_tab(desk)
