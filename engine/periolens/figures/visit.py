"""A patient's trends."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from periolens.assessment.numbers import BLEEDING, INFLAMED_AREA, PLAQUE, POCKETS, TEETH
from periolens.figures.colours import GREY, ORANGE, TEAL
from periolens.figures.style import label, new_figure

# As on the chart, in shades that show on a dark page too.
_RED, _BLUE = "#D9482B", "#3D84D3"
_PANELS = {
    "Pockets": dict(zip(POCKETS.values(), (GREY, ORANGE, _RED), strict=True)),
    "Bleeding and plaque": {BLEEDING: _RED, PLAQUE: _BLUE},
    "Inflamed area (PISA), mm²": {INFLAMED_AREA: TEAL},
    "Teeth": {TEETH: TEAL},
}
_STYLES = (("solid", "circle"), ("dash", "square"), ("dot", "diamond"))
_ACROSS, _DOWN = ([0, 0.46], [0.54, 1]), ([0.62, 1], [0, 0.38])
_MOST_DATED = 6


def trend_figure(trends: pd.DataFrame) -> go.Figure:
    """Small panels of `trends`. A visit that did not record a number leaves a gap."""
    visits = [label(visit) for visit in trends.index]
    titles = [title for title, of in _PANELS.items() if trends[list(of)].notna().any(axis=None)]
    traces = []
    layout: dict[str, Any] = {}
    for place, title in enumerate(titles):
        n = str(place + 1) if place else ""
        layout |= _panel(title, place, n, visits)
        traces += [
            go.Scatter(
                x=visits,
                y=trends[name],
                name=name,
                mode="lines+markers",
                line={"color": colour, "dash": dash},
                marker={"symbol": symbol, "size": 9},
                xaxis=f"x{n}",
                yaxis=f"y{n}",
                legend=f"legend{n}",
                showlegend=len(_PANELS[title]) > 1,
                cliponaxis=False,
            )
            for (name, colour), (dash, symbol) in zip(_PANELS[title].items(), _STYLES, strict=False)
        ]
    return new_figure(traces, height=500, margin={"l": 70, "r": 10, "t": 40, "b": 40}, **layout)


def _panel(title: str, place: int, n: str, visits: list[str]) -> dict[str, Any]:
    across, down = _ACROSS[place % 2], _DOWN[place // 2]
    dated = {"tickvals": visits, "ticktext": visits} if len(visits) <= _MOST_DATED else {}
    return {
        f"xaxis{n}": {"domain": across, "anchor": f"y{n}", **dated},
        f"yaxis{n}": {
            "domain": down,
            "anchor": f"x{n}",
            "title": title,
            "rangemode": "tozero",
            "tickformat": ".0%" * (BLEEDING in _PANELS[title]),
        },
        f"legend{n}": {"orientation": "h", "x": across[0], "y": down[1], "yanchor": "bottom"},
    }
