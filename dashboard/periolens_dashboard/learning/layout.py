"""A chart with a panel beside it, and the look for the back of a room."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

T = TypeVar("T")

PANEL_WIDTH = 350
CLASS_ROWS = ("gi", "plaque", "bop", "cal_mm", "rec_mm", "pd_mm")
SIMULATED = "Simulated patient"

# The chart is about two thirds as high as it is wide, and should not outgrow the window.
_FITTED = """<style>
div:has(> .st-key-learning-chart) {
  flex: 1 1 0; min-width: min(600px, 100%); max-width: max(600px, 148dvh - 10rem);
}
</style>"""
_LARGE = """<style>
html { font-size: max(15px, 1.45vw) }
div:has(> .st-key-learning-panel) { flex: 0 0 23rem; width: 23rem }
.st-key-learning-panel { width: 100%; max-width: none }
header[data-testid="stHeader"] { display: none }
.stMainBlockContainer { padding-top: 0.6rem !important }
</style>"""


def chart_and_panel(panel_width: int = PANEL_WIDTH) -> tuple[DeltaGenerator, DeltaGenerator]:
    st.html(_FITTED)
    row = st.container(horizontal=True, gap="medium", horizontal_alignment="center")
    return row.container(key="learning-chart", gap="xsmall"), row.container(
        key="learning-panel", width=panel_width
    )


def chart_title(title: str, origin: str = SIMULATED) -> None:
    """Every teaching chart stands under one of these, which says where the mouth is from."""
    st.markdown(f"**{title}** &nbsp; :violet-badge[{origin}]")


def enlarge() -> None:
    st.html(_LARGE)


def own_object(key: str, make: Callable[[], T]) -> T:
    """One visitor's own object, made on first use."""
    if key not in st.session_state:
        st.session_state[key] = make()
    value: T = st.session_state[key]
    return value
