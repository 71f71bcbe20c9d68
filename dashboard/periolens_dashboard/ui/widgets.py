"""Widgets that keep their value, and tabs of which only the open one is drawn."""

from collections.abc import Callable, Mapping
from typing import Literal, TypedDict

import streamlit as st

from periolens_dashboard.ui.messages import input_errors_shown


class Kept(TypedDict):
    key: str
    persist_state: Literal["session"]


def kept(key: str) -> Kept:
    """Arguments that let a widget keep its value while another tab or page is open."""
    return {"key": key, "persist_state": "session"}


def show_open_tab(parts: Mapping[str, Callable[[], object]], key: str) -> None:
    tabs = st.tabs(list(parts), key=key, on_change="rerun")
    for tab, draw in zip(tabs, parts.values(), strict=True):
        if tab.open:
            with tab, input_errors_shown():
                draw()


def show_all_tabs(parts: Mapping[str, Callable[[], object]], key: str) -> None:
    """For light parts. They switch without a rerun, and a part's widgets rerun that part alone.

    The browser draws a figure only while its tab is open.
    """
    for tab, draw in zip(st.tabs(list(parts), key=key), parts.values(), strict=True):
        with tab:
            show_by_itself(draw)


@st.fragment
def show_by_itself(draw: Callable[[], object]) -> None:
    with input_errors_shown():
        draw()
