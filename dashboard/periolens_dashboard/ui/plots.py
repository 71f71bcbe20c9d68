"""Figures on a page, each drawn once.

Streamlit hands every new figure to Plotly twice. Plotly skips the second drawing only if it can
see that nothing has changed: that takes no template, no binary arrays, and a `datarevision`.
Streamlit's theme is a template, so the page's colours come from a style sheet.
"""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

from periolens.figures.style import INK, finished

# A saved image keeps the figure's own dark ink on white. Streamlit and Plotly measure a fractional
# width differently, which would count as a change. Plotly's grey is faint on a mid-blue cell.
_STYLE = f"""<style>
[data-testid="stFullScreenFrame"]:has(> .stPlotlyChart) {{ max-width: round(down, 100%, 1px) }}
.stPlotlyChart .main-svg {{ background: none !important }}
.stPlotlyChart .bglayer .bg {{ fill: none !important }}
.stPlotlyChart text[style*="fill: {INK}"] {{ fill: currentColor !important }}
.stPlotlyChart .heatmap-label text[style*="fill: rgb(68, 68, 68)"] {{ fill: black !important }}
</style>"""


class _Finished(go.Figure):  # type: ignore[misc]
    """Streamlit sends a figure's `to_dict` as it is, but would rebuild a plain dict."""

    def __init__(self, figure: go.Figure) -> None:
        super().__init__(layout={"template": {}})
        self._spec = finished(figure)
        self._spec["layout"]["datarevision"] = 1

    def to_dict(self) -> dict[str, Any]:
        return self._spec


def show_figure(figure: go.Figure, name: str, *, image_format: str = "png") -> None:
    """Draw a Plotly figure. Its camera button saves it as `name`, which is unique on the page."""
    config = {
        "displaylogo": False,
        "modeBarButtons": [["toImage"]],
        "toImageButtonOptions": {"format": image_format, "filename": name, "scale": 2},
    }
    st.html(_STYLE)
    st.plotly_chart(_Finished(figure), key=f"figure:{name}", config=config, theme=None)
