"""Small tables of words and figures."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from periolens_dashboard.ui.messages import plain

_LONGEST_UNSCROLLED = 16


def text_table(columns: pd.DataFrame | Mapping[str, Iterable[Any]]) -> None:
    """Cells wrap instead of being clipped, and show their text as typed. A long table scrolls."""
    table = pd.DataFrame({plain(name): list(map(plain, cells)) for name, cells in columns.items()})
    is_long = len(table) > _LONGEST_UNSCROLLED
    st.table(table, border="horizontal", hide_index=True, height=560 if is_long else "content")


def or_dash(value: Any, pattern: str) -> str:
    return "–" if pd.isna(value) else format(value, pattern)
