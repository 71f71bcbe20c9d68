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
