"""The risk diagram of a visit, and a patient's trends."""

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from periolens.assessment.numbers import BLEEDING, INFLAMED_AREA, PLAQUE, POCKETS, TEETH, RiskAxis
from periolens.clinical.risk import LEVELS
from periolens.figures.style import label, new_figure

# The primary colour, lightened to show on a dark page too.
_LINE, _FILL, _GRID = "#1D8E97", "rgba(29,142,151,0.3)", "rgba(128,128,128,0.35)"
_PANELS = {
    "Pockets, sites": list(POCKETS.values()),
    "Bleeding and plaque": [BLEEDING, PLAQUE],
    "Inflamed area (PISA), mm²": [INFLAMED_AREA],
    "Teeth": [TEETH],
}
_STYLES = (
    (_LINE, "solid", "circle"),
    ("#E69F00", "dash", "square"),
    ("#D9482B", "dot", "diamond"),
)


def risk_diagram(axes: list[RiskAxis]) -> go.Figure:
    """The six axes. A dashed outline shows how far what is not recorded could take them."""
    ring = [*axes, axes[0]]
    names = [f"<b>{label(axis['label'])}</b><br>{label(axis['value'])}" for axis in ring]
    common = {"theta": names, "text": [axis["level"] for axis in ring], "hoverinfo": "text"}
    least, most = [axis["least"] + 1 for axis in ring], [axis["most"] + 1 for axis in ring]
    traces = [
        go.Scatterpolar(
            r=least, name="At least", fill="toself", fillcolor=_FILL, line_color=_LINE, **common
        )
    ]
    if most != least:
        dashed = {"color": _LINE, "dash": "dash", "width": 1.5}
        traces.append(go.Scatterpolar(r=most, name="At most", mode="lines", line=dashed, **common))
    radial = {"range": [0, 3], "tickvals": [1, 2, 3], "ticktext": LEVELS, "tickfont_size": 11}
    return new_figure(
        traces,
        height=310,
        margin={"l": 95, "r": 95, "t": 42, "b": 42},
        showlegend=most != least,
        legend={"x": 1, "xref": "container", "xanchor": "right", "y": 0, "yref": "container"},
        dragmode=False,
        polar={
            "gridshape": "linear",
            "bgcolor": "rgba(0,0,0,0)",
            "radialaxis": radial
            | {"angle": 90, "tickangle": 90, "showline": False, "gridcolor": _GRID},
            "angularaxis": {
                "rotation": 90,
                "direction": "clockwise",
                "gridcolor": _GRID,
                "linecolor": _GRID,
            },
        },
    )


def trend_figure(trends: pd.DataFrame) -> go.Figure:
    """Small panels of `trends`. A visit that did not record a number leaves a gap."""
    panels = {
        title: names for title, names in _PANELS.items() if trends[names].notna().any(axis=None)
    }
    titles = list(panels)
    figure = make_subplots(
        2, 2, subplot_titles=titles, vertical_spacing=0.2, horizontal_spacing=0.16
    )
    visits = [label(visit) for visit in trends.index]
    for place, names in enumerate(panels.values()):
        cell = {"row": place // 2 + 1, "col": place % 2 + 1}
        legend = f"legend{place + 1}" if place else "legend"
        for name, (colour, dash, symbol) in zip(names, _STYLES, strict=False):
            figure.add_scatter(
                x=visits,
                y=trends[name],
                name=name,
                mode="lines+markers",
                line={"color": colour, "dash": dash},
                marker={"symbol": symbol, "size": 9},
                legend=legend,
                showlegend=len(names) > 1,
                cliponaxis=False,
                **cell,
            )
        axes = figure.get_subplot(**cell)
        corner = {"x": axes.xaxis.domain[1] + 0.005, "y": axes.yaxis.domain[1], "yanchor": "top"}
        figure.update_layout({legend: corner})
        figure.update_yaxes(rangemode="tozero", tickformat=".0%" * (BLEEDING in names), **cell)
    return figure.update_layout(height=500, margin={"l": 10, "r": 10, "t": 40, "b": 10})
