"""How well each indicator tells a class."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from periolens.figures.colours import TEAL
from periolens.figures.style import label, new_figure

_MOST_LABELLED = 12


def accuracy_figure(accuracy: pd.DataFrame) -> go.Figure:
    """Sensitivity against specificity, as in Rindskopf's Figure 1, from `displays.accuracy`."""
    points = go.Scatter(
        x=accuracy.specificity,
        y=accuracy.sensitivity,
        text=[label(name) for name in accuracy.index],
        mode="markers+text" if len(accuracy) <= _MOST_LABELLED else "markers",
        textposition=_label_places(
            accuracy.specificity.to_numpy(), accuracy.sensitivity.to_numpy()
        ),
        marker={"size": 11, "color": TEAL},
        cliponaxis=False,
        hovertemplate="%{text}<br>sensitivity %{y:.1%}, specificity %{x:.1%}<extra></extra>",
    )
    axis = {"tickformat": ".0%", "showgrid": True, "fixedrange": True, "dtick": 0.2}
    lowest = max(min(accuracy.specificity.to_numpy().min(initial=1), 0.7) - 0.15, 0)
    figure = new_figure(
        [points],
        xaxis=axis | {"title": "Specificity", "range": [lowest, 1.08], "dtick": 0.1},
        yaxis=axis | {"title": "Sensitivity", "range": [0, 1.1]},
    )
    return figure.add_annotation(x=1, y=1, text="★ ideal", showarrow=False, xshift=17)


def _label_places(x: np.ndarray, y: np.ndarray) -> list[str]:
    """Above each point, unless a close neighbour is above it."""
    up = y[None] - y[:, None]
    is_crowded = ((np.abs(x[None] - x[:, None]) < 0.08) & (up > 0) & (up < 0.1)).any(axis=1)
    return ["bottom center" if crowded else "top center" for crowded in is_crowded]
