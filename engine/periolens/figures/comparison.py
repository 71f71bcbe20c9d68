"""Figures for the comparison of predictors."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from periolens.figures.colours import GREY, ORANGE, TEAL
from periolens.figures.style import label, new_figure
from periolens.regression.comparison.methods import METHODS
from periolens.regression.comparison.validation import Validation
from periolens.stats.metrics import roc

_COLOURS = TEAL, ORANGE, "#CC79A7", "#56B4E9", "#D55E00", "#7F6FD0"
_DASHES = "solid", "dash", "dot", "dashdot", "longdash", "longdashdot"
_LINES = {
    name: {"color": colour, "dash": dash, "width": 2}
    for name, colour, dash in zip(METHODS, _COLOURS, _DASHES, strict=True)
}
_CHANCE = {"color": GREY, "width": 1}
_SHARES = np.linspace(0, 1, 201)
_PERCENT = {"range": [0, 1.01], "tickformat": ".0%"}
_TREATED = _PERCENT | {"title": "Share treated as high risk"}


def colour_of(method: str) -> str:
    return _COLOURS[list(METHODS).index(method)]


def roc_figure(validation: Validation, methods: Sequence[str]) -> go.Figure:
    curves = {}
    for name in methods:
        points = roc(validation.y, validation.risks[name])
        points = points[:: 1 + len(points) // 1000]
        curves[name] = [*(1 - points.specificity), 0], [*points.sensitivity, 0]
    x, y = ({"title": title} | _PERCENT for title in ("1 − specificity", "Sensitivity"))
    return _curves(curves, [0, 1], xaxis=x, yaxis=y)


def captured_figure(validation: Validation, methods: Sequence[str], treated: float) -> go.Figure:
    """The cumulative captured response, with the share `treated` marked."""
    curves = {name: (_SHARES, validation.captured(name, _SHARES)) for name in methods}
    y = _PERCENT | {"title": "Share of cases reached"}
    return _curves(curves, [0, 1], xaxis=_TREATED, yaxis=y, shapes=[_mark(treated)])


def lift_figure(validation: Validation, methods: Sequence[str], treated: float) -> go.Figure:
    shares = _SHARES[_SHARES >= 0.05]  # below this a handful of people make the curve
    curves = {name: (shares, validation.captured(name, shares) / shares) for name in methods}
    y = {"title": "Lift: times the cases reached by lot", "hoverformat": ".2f"}
    return _curves(curves, [1, 1], xaxis=_TREATED, yaxis=y, shapes=[_mark(treated)])


def fifths_figure(predictors: Mapping[str, pd.DataFrame]) -> go.Figure:
    """Boxplots from `explain.by_fifth_of_risk`, side by side on one scale."""
    starts = 6 * np.arange(len(predictors))
    tables = list(zip(starts, predictors.values(), strict=True))
    boxes = {
        "type": "box",
        "x": np.concatenate([start + table.fifth for start, table in tables]),
        "y": np.concatenate([table.value.round(3) for _, table in tables]),
        "marker": {"color": TEAL, "size": 3},
        "hoverinfo": "y",
    }
    above = {"yref": "paper", "y": 1, "yanchor": "bottom", "showarrow": False}
    return new_figure(
        [boxes],
        height=280,
        xaxis={
            "title": "Fifth of predicted risk, from lowest to highest",
            "tickvals": (starts[:, None] + np.arange(1, 6)).ravel(),
            "ticktext": list("12345") * len(starts),
        },
        yaxis={"title": "SDs from the mean"},
        annotations=[
            {"text": f"<b>{label(name)}</b>", "x": start + 3, **above}
            for name, start in zip(predictors, starts, strict=True)
        ],
    )


def _mark(x: float) -> dict[str, Any]:
    return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": _CHANCE}


def _curves(curves: dict[str, Any], by_chance: list[int], **layout: Any) -> go.Figure:
    traces = [
        {"x": x, "y": y, "name": METHODS[name].title, "mode": "lines", "line": _LINES[name]}
        for name, (x, y) in curves.items()
    ]
    chance = {"x": [0, 1], "y": by_chance, "name": "Chance", "mode": "lines", "line": _CHANCE}
    # The corner that curves leave empty: below them if they rise, and above if they fall.
    y = 0 if by_chance[0] == 0 else 1
    legend = {"x": 1, "xanchor": "right", "y": y}
    return new_figure([*traces, chance], height=340, legend=legend, **layout)
