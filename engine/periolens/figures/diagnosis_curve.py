"""The curve of a floor-and-ceiling regression."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.special import expit

from periolens.figures.colours import ORANGE, TEAL
from periolens.figures.style import label, new_figure
from periolens.formats import variables
from periolens.regression.floor_ceiling import FloorCeiling
from periolens.stats.intervals import wilson

_MOST_POINTS = 15


def curve_figure(fit: FloorCeiling) -> go.Figure:
    """Against the predictor if there is one and it is a number, else against the fitted log odds.

    The curve is dotted where it runs beyond the data.
    """
    columns = {factor.column for factor in fit.design.factors}
    name = columns.pop() if len(columns) == 1 and not fit.design.levels else None
    x = variables.numbers(fit.rows[name]) if name else fit.log_odds(fit.rows)
    span = np.ptp(x) or 1
    lowest = max(x.min() - span / 2, x.min() / 2) if x.min() >= 0 else x.min() - span / 2
    grid = np.linspace(lowest, x.max() + span, 400)
    rows = pd.DataFrame({name: grid})
    fitted = fit.floor + (fit.ceiling - fit.floor) * expit(fit.log_odds(rows) if name else grid)
    inside = (grid >= x.min()) & (grid <= x.max())
    traces = [
        _observed(x, fit.groups.events, fit.groups.trials),
        go.Scatter(x=grid[inside], y=fitted[inside], name="Fitted", line_color=TEAL),
        go.Scatter(x=grid, y=fitted, name="Beyond the data", line={"color": TEAL, "dash": "dot"}),
    ]
    if name:
        plain = expit(fit.log_odds(rows, plain=True))
        line = {"color": ORANGE, "dash": "dash", "width": 1.5}
        traces.append(go.Scatter(x=grid, y=plain, name="Plain logistic", line=line))
    figure = new_figure(
        traces,
        height=400,
        xaxis={"title": label(name or "Fitted log odds")},
        yaxis={
            "title": f"Chance of {label(fit.outcome)}",
            "range": [-0.03, 1],
            "tickformat": ".0%",
        },
    )
    for text, value, side in (("Floor", fit.floor, "right"), ("Ceiling", fit.ceiling, "left")):
        figure.add_hline(
            value,
            line={"color": "grey", "width": 1},
            annotation_text=f"{text} {value:.0%}",
            annotation_position=f"{'top' if value < 0.9 else 'bottom'} {side}",
        )
    return figure


def _observed(x: np.ndarray, events: np.ndarray, trials: np.ndarray) -> go.Scatter:
    """The groups' own rates, pooled by quantile if there are many."""
    groups = pd.DataFrame({"x": x * trials, "events": events, "trials": trials})
    bins = x if len(np.unique(x)) <= _MOST_POINTS else pd.qcut(x, _MOST_POINTS, duplicates="drop")
    sums = groups.groupby(bins, observed=True).sum()
    rate = sums.events / sums.trials
    low, high = np.transpose(list(map(wilson, rate, sums.trials)))
    return go.Scatter(
        x=sums.x / sums.trials,
        y=rate,
        name="Observed, with 95% interval",
        mode="markers",
        marker={"size": 8, "color": TEAL},
        error_y={"array": high - rate, "arrayminus": rate - low, "thickness": 1},
    )
