"""Figures for a diagnosis: from prior to posterior, what to examine next, and accuracy."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from periolens.exam.teeth import PALETTE
from periolens.figures.colours import TEAL
from periolens.figures.style import label, new_figure
from periolens.profiles.model import PersonModel

_NARROWEST_LETTERED, _NARROWEST_NUMBERED = 0.03, 0.12
_MOST_LABELLED = 12


def steps_figure(steps: Mapping[str, np.ndarray], model: PersonModel) -> go.Figure:
    """A bar of class probabilities for each step, from the top down."""
    shares = np.array(list(steps.values()))
    bars = [
        go.Bar(
            y=list(steps),
            x=shares[:, k],
            orientation="h",
            name=label(f"{letter} {name}"),
            marker_color=PALETTE["classes"].get(letter, PALETTE["not_recorded"]),
            text=[_on_bar(letter, share) for share in shares[:, k]],
            textposition="inside",
            insidetextanchor="middle",
            textangle=0,
            textfont_color=PALETTE["text_on_class"].get(letter, "#000"),
            hovertemplate="%{fullData.name}: %{x:.1%}<extra></extra>",
        )
        for k, (letter, name) in enumerate(zip(model.letters, model.class_names, strict=True))
    ]
    return new_figure(
        bars,
        height=60 + 38 * len(steps),
        barmode="stack",
        margin={"l": 10, "r": 10, "t": 0, "b": 10},
        xaxis={"visible": False, "range": [0, 1], "fixedrange": True},
        yaxis={"autorange": "reversed", "fixedrange": True},
        legend={"orientation": "h", "traceorder": "normal", "y": 0, "itemclick": False},
    )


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


def _on_bar(letter: str, share: float) -> str:
    if share < _NARROWEST_NUMBERED:
        return label(letter) * bool(share >= _NARROWEST_LETTERED)
    return f"{label(letter)} " + ("over 99%" if share > 0.99 else f"{share:.0%}")
