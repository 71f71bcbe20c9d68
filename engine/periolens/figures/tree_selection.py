"""How often the bootstraps chose each predictor, and where they cut it."""

import numpy as np
import plotly.graph_objects as go

from periolens.figures.colours import GREY, ORANGE, TEAL
from periolens.figures.style import label, new_figure
from periolens.trees.selection import KEEP_OVER, Selection

_KEPT, _DROPPED = TEAL, GREY


def selection_figure(selection: Selection) -> go.Figure:
    table = selection.table
    names = [label(name) for name in table["predictor"]]
    bars = go.Bar(
        x=table["frequency"],
        y=names,
        orientation="h",
        marker_color=np.where(table["kept"], _KEPT, _DROPPED),
        hovertemplate="%{y}: %{x:.0%}<extra></extra>",
        showlegend=False,
    )
    needed = go.Scatter(
        x=table["level"].map(KEEP_OVER),
        y=names,
        mode="markers",
        name="Kept if past this mark",
        marker={"symbol": "line-ns-open", "size": 18, "color": ORANGE, "line": {"width": 3}},
        hoverinfo="skip",
    )
    return new_figure(
        [bars, needed],
        height=110 + 28 * len(table),
        xaxis={"title": "Trees that use it", "tickformat": ".0%", "range": [0, 1.02]},
        yaxis={"type": "category", "autorange": "reversed", "tickvals": names, "ticktext": names},
    )


def cuts_figure(selection: Selection, predictor: str) -> go.Figure:
    cuts, counts = np.unique(selection.cuts[predictor], return_counts=True)
    if len(cuts) <= 60:
        trace = go.Bar(x=cuts, y=counts)
    else:
        trace = go.Histogram(x=selection.cuts[predictor], nbinsx=40)
    return new_figure(
        [trace.update(marker_color=_KEPT)],
        height=280,
        xaxis={"title": f"{label(predictor)} over"},
        yaxis={"title": f"Forks in {selection.bootstraps} trees"},
    )
