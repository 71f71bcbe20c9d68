"""Small tables of words and figures."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from periolens_dashboard.ui import cards

_LONGEST_UNSCROLLED = 16


def text_table(columns: pd.DataFrame | Mapping[str, Iterable[Any]]) -> None:
    """Cells wrap instead of being clipped, and show their text as typed. A long table scrolls."""
    texts = {str(name): list(map(str, cells)) for name, cells in columns.items()}
    cards.add_style()
    if any(len(cells) > _LONGEST_UNSCROLLED for cells in texts.values()):
        with st.container(height=500, border=False):
            cards.show(cards.table(texts))
    else:
        cards.show(cards.table(texts))


def or_dash(value: Any, pattern: str) -> str:
    return "–" if pd.isna(value) else format(value, pattern)
