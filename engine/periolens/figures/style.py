"""What all figures have in common."""

import html
import re
import textwrap
from collections.abc import Iterable
from typing import Any

import plotly.graph_objects as go

from periolens.figures.colours import GREY, TEAL

INK = "rgb(49, 51, 63)"
_FAINT = "rgba(128, 132, 149, 0.25)"
_FONT = '"Source Sans", system-ui, sans-serif'
_LOOK = {
    "font": {"family": _FONT, "size": 12, "color": INK},
    "paper_bgcolor": "white",
    "plot_bgcolor": "white",
    "title": {"x": 0, "xanchor": "left", "pad": {"l": 4}, "font": {"size": 15, "weight": 600}},
    "legend": {"bgcolor": "rgba(0, 0, 0, 0)"},
    "hoverlabel": {
        "bgcolor": "white",
        "bordercolor": GREY,
        "font": {"family": _FONT, "color": "#1C2024"},  # Not INK, which a dark page turns light.
    },
    "modebar": {"bgcolor": "rgba(0, 0, 0, 0)", "color": GREY, "activecolor": TEAL},
    "margin": {"pad": 4},
}
_AXIS = {
    "automargin": True,
    "ticks": "",
    "gridcolor": _FAINT,
    "zerolinecolor": _FAINT,
    "title": {"font": {"size": 13}, "standoff": 10},
}
_AXES = {"x": _AXIS | {"showgrid": False, "zeroline": False}, "y": _AXIS}


def label(text: object) -> str:
    """Users' text for a title, a tick or a hover, where Plotly would read tags as markup."""
    return html.escape(str(text), quote=False)


def wrapped(text: str, width: int) -> str:
    return "<br>".join(map(label, textwrap.wrap(text, width)))


def new_figure(traces: list[Any], *, height: int = 360, **layout: Any) -> go.Figure:
    """Unless `layout` has a margin, there is room for the usual ticks, titles and legend.

    A margin that is too narrow grows by itself, but the figure is then drawn a second time.
    """
    x, y = layout.get("xaxis", {}), layout.get("yaxis", {})
    has_legend = layout.get("showlegend", len(traces) > 1) and "legend" not in layout
    margin = {
        "l": _room(y, room_for(y.get("ticktext", ["100%"]))),
        "r": 28,
        "t": 50 if "title" in layout else 42 if has_legend else 25,
        "b": _room(x, 16),
    }
    common = {
        "height": height,
        "margin": margin,
        "legend": {"orientation": "h", "yanchor": "bottom", "y": 1},
        "template": {},  # Plotly would copy its default one into every figure.
    }
    return go.Figure(traces, common | layout)


def _room(axis: dict[str, Any], ticks_px: int) -> int:
    if not axis.get("visible", True):
        return 10
    return 14 + ticks_px * bool(axis.get("showticklabels", True)) + 28 * ("title" in axis)


def room_for(ticks: Iterable[str]) -> int:
    """About the width of the longest line, in pixels."""
    lines = [re.sub("<.*?>", "", line) for tick in ticks for line in str(tick).split("<br>")]
    return 8 + 6 * max(map(len, lines), default=0)


def finished(figure: go.Figure) -> dict[str, Any]:
    """The figure's `data` and `layout`, with our look wherever it has none of its own."""
    layout = figure.layout.to_plotly_json()
    layout.pop("template", None)
    axes = {name: _AXES[name[0]] for name in ("xaxis", "yaxis", *layout) if name[1:5] == "axis"}
    traces = [trace.to_plotly_json() for trace in figure.data]
    return {"data": traces, "layout": _over(_LOOK | axes, layout)}


def _over(usual: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    nested = (key for key in own if isinstance(usual.get(key), dict))
    return usual | own | {key: _over(usual[key], own[key]) for key in nested}
