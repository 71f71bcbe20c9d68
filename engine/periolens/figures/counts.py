"""Figures for count models: the forest plot, the rootogram, and Preisser's Figure 1."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from periolens.figures.colours import GREY, ORANGE, TEAL
from periolens.figures.style import label, new_figure, wrapped
from periolens.regression.counts.diet import Group
from periolens.regression.counts.effects import MEASURES, Contrast
from periolens.regression.counts.questions import with_interval

# Panels share one pair of axes, because Plotly pays for each pair as for a whole figure.
_PANEL_PITCH = 1.06


def forest_figure(contrasts: Sequence[Contrast], asked: str) -> go.Figure:
    """The four effects side by side on one log scale, with the `asked` measure picked out."""
    effects = [effect for contrast in contrasts for effect in contrast.effects.values()]
    ends = np.log10([1, *(end for e in effects for end in (e.low, e.high) if end)])
    spare = 0.1 * np.ptp(ends) + 0.01
    lowest, span = ends.min() - spare, np.ptp(ends) + 2 * spare

    def place(ratios: ArrayLike) -> np.ndarray:
        """From 0 to 1 across a measure's panel."""
        return np.asarray((np.log10(np.array(ratios, dtype=float)) - lowest) / span)

    base = next((b for b in (1.02, 1.1, 1.25, 2, 4, 10) if np.log10(b) > 2 * spare), 1000)
    ticks = np.array([float(f"{base**power:.3g}") for power in range(-5, 6)])
    ticks = ticks[(place(ticks) >= 0) & (place(ticks) <= 1)]
    starts = np.arange(len(MEASURES)) * _PANEL_PITCH
    panels = list(zip(MEASURES, starts, strict=True))
    return new_figure(
        [_intervals(contrasts, name, name == asked, start, place) for name, start in panels],
        height=70 + 46 * len(contrasts),
        showlegend=False,
        xaxis={
            "range": [0, starts[-1] + 1],
            "tickvals": (starts[:, None] + place(ticks)).ravel(),
            "ticktext": [f"{tick:g}" for tick in ticks] * len(starts),
            "fixedrange": True,
        },
        yaxis={
            "range": [len(contrasts) - 0.5, -0.5],
            "tickvals": list(range(len(contrasts))),
            "ticktext": [wrapped(contrast.label, 26) for contrast in contrasts],
            **{"showgrid": False, "zeroline": False, "fixedrange": True},
        },
        shapes=[part for start in starts for part in _panel(start, start + float(place(1)))],
        annotations=[_heading(MEASURES[name], start + 0.5, -0.5) for name, start in panels],
    )


def _intervals(
    contrasts: Sequence[Contrast],
    measure: str,
    is_asked: bool,
    start: float,
    place: Callable[[ArrayLike], np.ndarray],
) -> dict[str, Any]:
    effects = [contrast.effects[measure] for contrast in contrasts]
    ratio, low, high = place(np.array([(e.ratio, e.low, e.high) for e in effects])).T
    colour = TEAL if is_asked else GREY
    return {
        "x": start + ratio,
        "y": np.arange(len(effects)),
        "error_x": {"array": high - ratio, "arrayminus": ratio - low, "color": colour},
        "mode": "markers",
        "marker": {"color": colour, "size": 11, "symbol": "diamond" if is_asked else "circle"},
        "hovertext": [with_interval(effect) for effect in effects],
        "hoverinfo": "text",
    }


def _panel(start: float, no_difference: float) -> list[dict[str, Any]]:
    tall = {"y0": 0, "y1": 1, "yref": "paper", "layer": "below"}
    shade = {"fillcolor": "rgba(128, 132, 149, 0.1)", "line": {"width": 0}}
    dashed = {"type": "line", "line": {"color": GREY, "dash": "dot", "width": 1}}
    return [
        {"x0": start, "x1": start + 1, **tall, **shade},
        {"x0": no_difference, "x1": no_difference, **tall, **dashed},
    ]


def _heading(markup: str, x: float, y: float) -> dict[str, Any]:
    return {"text": markup, "x": x, "y": y, "yanchor": "bottom", "showarrow": False}


def rootogram_figure(frequencies: pd.DataFrame, outcome: str) -> go.Figure:
    """Observed bars hang from the expected curve: a model that fits ends them near the axis."""
    observed, expected = np.sqrt(frequencies.observed), np.sqrt(frequencies.expected)
    shared = {
        "x": frequencies["count"],
        "customdata": frequencies[["observed", "expected"]],
        "hovertemplate": "%{customdata[0]:,.0f} observed, %{customdata[1]:,.1f} expected",
    }
    bars = go.Bar(y=observed, base=expected - observed, name="Observed", marker_color=TEAL)
    curve = go.Scatter(y=expected, name="Expected", mode="lines+markers", line_color=ORANGE)
    n = len(frequencies)
    return new_figure(
        [bars.update(shared), curve.update(shared)],
        height=300,
        xaxis={"title": label(outcome), "dtick": 1 + n // 25, "range": [-0.6, n - 0.4]},
        yaxis={"title": "Square root of the number", "zerolinecolor": GREY, "zerolinewidth": 2},
    )


def readings_figure(groups: Mapping[str, Group]) -> go.Figure:
    """A row for each group: the same bars, shaded as each kind of model reads them."""
    counts, starts = np.arange(13), np.arange(3) * 15
    distributions = [group.distribution for group in groups.values()]
    chances = np.array([[it.probability(n) for n in counts.tolist()] for it in distributions])
    top = chances.max()
    floors = 1.5 * top * np.arange(len(groups))[::-1]
    apart = np.zeros((len(groups), 3, len(counts)))  # group, reading, count
    apart[:, 0, 0], apart[:, 1, 0] = [group.psi for group in groups.values()], chances[:, 0]
    x, floor = np.broadcast_arrays(starts[:, None] + counts, floors[:, None, None])
    rest = chances[:, None] - apart
    hatched = {"color": GREY, "pattern": {"shape": "/", "fillmode": "overlay"}}
    shares = np.arange(0, top, 0.2 if top > 0.4 else 0.1)
    return new_figure(
        [_bars(x, floor, rest, {"color": TEAL}), _bars(x, floor + rest, apart, hatched)],
        height=60 + 180 * len(groups),
        margin={"l": 46, "r": 10, "t": 45, "b": 58},
        barmode="overlay",
        showlegend=False,
        xaxis={
            "title": "dmft",
            "tickvals": (starts[:, None] + counts[::3]).ravel(),
            "ticktext": np.tile(counts[::3], 3),
            "fixedrange": True,
        },
        yaxis={
            "range": [0, floors[0] + top],
            "tickvals": (floors[:, None] + shares).ravel(),
            "ticktext": [f"{share:.0%}" for share in shares] * len(groups),
            "fixedrange": True,
        },
        annotations=[
            _heading(title, float(start + 6), low + top)
            for (name, group), low in zip(groups.items(), floors, strict=True)
            for title, start in zip(_reading_titles(label(name), group), starts, strict=True)
        ],
    )


def _bars(
    x: np.ndarray, base: np.ndarray, heights: np.ndarray, marker: dict[str, Any]
) -> dict[str, Any]:
    drawn = heights > 0
    return {
        "type": "bar",
        "x": x[drawn],
        "base": base[drawn],
        "y": heights[drawn],
        "width": 0.8,
        "marker": marker,
        "hovertext": [f"{height:.1%}" for height in heights[drawn]],
        "hoverinfo": "text",
    }


def _reading_titles(name: str, group: Group) -> list[str]:
    found, chance = group.measures(), group.distribution.chance_of_any
    return [
        f"<b>{name}, zero-inflated</b><br>{1 - group.psi:.0%} susceptible, mean {group.mu:.2f}",
        f"<b>{name}, hurdle</b><br>{chance:.0%} affected, mean {found['affected']:.2f}",
        f"<b>{name}, marginalised</b><br>everyone, mean {found['overall']:.2f}",
    ]
