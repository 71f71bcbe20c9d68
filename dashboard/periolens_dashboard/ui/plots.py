"""Figures on a page."""

from typing import Any

import streamlit as st


def show_figure(figure: Any, name: str, *, image_format: str = "png") -> None:
    """Draw a Plotly figure. Its camera button saves it as `name`, which is unique on the page."""
    config = {
        "displaylogo": False,
        "modeBarButtons": [["toImage"]],
        "toImageButtonOptions": {"format": image_format, "filename": name, "scale": 2},
    }
    st.plotly_chart(figure, key=f"figure:{name}", config=config)
