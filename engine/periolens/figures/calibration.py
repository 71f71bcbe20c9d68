"""Observed against predicted risk."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from periolens.figures.colours import GREY, TEAL
from periolens.figures.style import label, new_figure

_SYMBOLS = "circle", "square", "diamond"


def calibration_figure(
    curves: Mapping[str, pd.DataFrame], colour: str = TEAL, *, height: int = 320
) -> go.Figure:
    """A curve for each named model, from `stats.metrics.calibration_bins`.

    Bins that have the columns `low` and `high` are drawn as points with those intervals.
    """
    top = 1.08 * max(
        bins.filter(["predicted", "observed", "high"]).max().max() for bins in curves.values()
    )
    ideal = go.Scatter(
        x=[0, 1],
        y=[0, 1],
        mode="lines",
        name="As predicted",
        line={"color": GREY, "dash": "dash", "width": 1},
        hoverinfo="skip",
    )
    traces = [
        _curve(name, bins, colour, _SYMBOLS[place % len(_SYMBOLS)])
        for place, (name, bins) in enumerate(curves.items())
    ]
    axis = {"range": [-0.02 * top, min(top, 1.02)], "tickformat": ".1~%"}
    return new_figure(
        [*traces, ideal],
        height=height,
        xaxis=axis | {"title": "Predicted risk"},
        yaxis=axis | {"title": "Observed"},
    )


def _curve(name: str, bins: pd.DataFrame, colour: str, symbol: str) -> go.Scatter:
    curve = go.Scatter(
        x=bins["predicted"],
        y=bins["observed"],
        customdata=bins["n"],
        name=label(name),
        mode="lines+markers",
        marker={"color": colour, "symbol": symbol, "size": 9},
        hovertemplate="Predicted %{x:.1%}<br>Observed %{y:.1%} of %{customdata:,}<extra></extra>",
    )
    if "low" in bins:
        above, below = bins["high"] - bins["observed"], bins["observed"] - bins["low"]
        curve.update(mode="markers", error_y={"array": above, "arrayminus": below, "thickness": 1})
    return curve
