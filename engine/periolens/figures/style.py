"""What all figures have in common."""

import html
from typing import Any

import plotly.graph_objects as go


def label(text: object) -> str:
    """Users' text for a title, a tick or a hover, where Plotly would read tags as markup."""
    return html.escape(str(text), quote=False)


def new_figure(traces: list[Any], *, height: int = 360, **layout: Any) -> go.Figure:
    """A figure with our margins. Text and background take the colours of the page that shows it."""
    common = {
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 50 if "title" in layout else 25, "b": 10},
        "legend": {"orientation": "h", "yanchor": "bottom", "y": 1},
    }
    return go.Figure(traces, common | layout)
