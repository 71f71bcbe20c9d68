"""Small tables of words and figures."""

import pandas as pd
import streamlit as st

from periolens_dashboard.ui.messages import plain


def text_table(table: pd.DataFrame) -> None:
    """Cells wrap instead of being clipped, and show their text as typed."""
    st.table(table.map(plain).rename(columns=plain), border="horizontal", hide_index=True)
