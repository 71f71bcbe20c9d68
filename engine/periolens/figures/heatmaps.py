"""Heatmaps of a value on each tooth, with the upper and the lower arch in mouth order."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from periolens.exam.teeth import LOWER_ARCH, UNIVERSAL, UPPER_ARCH, Numbering, tooth_name
from periolens.figures.style import label, new_figure

Colours = Literal["safe", "paper", "difference"]

_ARCHES = np.array([UPPER_ARCH, LOWER_ARCH])
_PANEL_PITCH = 2.35  # in rows: two arches and a gap
SCALES = {
    "safe": ["#F4F8FB", "#B5D4E9", "#5BA3D0", "#1F66AD", "#08306B"],
    "paper": ["#1A9850", "#A6D96A", "#FFFFBF", "#FDAE61", "#D73027"],
    "difference": ["#2166AC", "#92C5DE", "#F7F7F7", "#FDB863", "#B35806"],
}
_LEGENDS: dict[str, dict[str, Any]] = {
    "safe": {"tickformat": ".0%"},
    "paper": {"tickvals": [0, 1], "ticktext": ["Healthy", "Sign of<br>disease"]},
    "difference": {"tickformat": "+.0%"},
}


@dataclass(frozen=True, eq=False)
class Panel:
    """Two arches. The arrays have shape (32,), in Universal order.

    `values` are shares, or differences of shares; NaN leaves a tooth blank. `note` stands under
    the title, and so goes wherever the figure goes. `starred` teeth refer to the figure's footer.
    `findings` are one patient's, as item codes. `high_is_healthy` turns the paper's colours round.
    """

    title: str
    values: np.ndarray
    note: str = ""
    sources: np.ndarray | None = None
    starred: np.ndarray | None = None
    findings: np.ndarray | None = None
    high_is_healthy: bool = False


def arch_heatmap(
    panels: Sequence[Panel],
    *,
    title: str,
    footer: str = "",
    colours: Colours = "safe",
    numbering: Numbering = "universal",
) -> go.Figure:
    """The panels one under another, on one colour scale."""
    names = np.array([tooth_name(tooth, numbering) for tooth in range(32)])
    tops = np.arange(len(panels)) * _PANEL_PITCH
    traces = [_cells(panel, top, names, colours) for panel, top in zip(panels, tops, strict=True)]
    teeth_axis = {"tickvals": list(range(16)), "range": [-0.5, 15.5], "tickangle": 0}
    bare = {"showgrid": False, "zeroline": False, "fixedrange": True}
    return new_figure(
        [*traces, *_findings(panels, tops)],
        height=135 + 54 * len(panels),
        title={"text": label(title), "x": 0, "y": 1, "yanchor": "top", "pad": {"t": 6}},
        margin={"l": 10, "r": 10, "t": 56, "b": 10},
        legend={"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yref": "container"},
        coloraxis={
            "colorscale": SCALES[colours],
            "cmin": -1 if colours == "difference" else 0,
            "cmax": 1,
            "colorbar": {"thickness": 12, **_LEGENDS[colours]},
        },
        xaxis={**teeth_axis, **bare, "ticktext": names[LOWER_ARCH], "title": _footer(footer)},
        xaxis2={
            **teeth_axis,
            **bare,
            "ticktext": names[UPPER_ARCH],
            "side": "top",
            "overlaying": "x",
        },
        yaxis={
            **bare,
            "tickvals": tops + 0.5,
            "ticktext": [_panel_title(panel) for panel in panels],
            "range": [tops[-1] + 1.5, -0.5],
            "automargin": True,
        },
        shapes=[_MIDLINE],
    )


def heatmap_table(panels: Sequence[Panel]) -> pd.DataFrame:
    """What `arch_heatmap` draws, as a row for each panel and Universal tooth."""
    return pd.concat(
        pd.DataFrame(
            {
                "panel": panel.title,
                "tooth": UNIVERSAL,
                "value": panel.values,
                "note": panel.note,
                "source": "" if panel.sources is None else panel.sources,
            }
        )
        for panel in panels
    )


_MIDLINE = {
    "type": "line",
    **{"x0": 7.5, "x1": 7.5, "y0": 0, "y1": 1, "yref": "paper"},
    "line": {"color": "#7A828C", "width": 1, "dash": "dot"},
}


def wrapped(text: str, width: int) -> str:
    return "<br>".join(map(label, textwrap.wrap(text, width)))


def _footer(text: str) -> dict[str, Any]:
    lines = wrapped(f"Upper arch over lower; the patient's right is on the left. {text}", 170)
    return {"text": lines, "font": {"size": 12}, "standoff": 8}


def _panel_title(panel: Panel) -> str:
    note = f"<br><i>{label(panel.note)}</i>" if panel.note else ""
    return f"<b>{label(panel.title)}</b>{note}"


def _cells(panel: Panel, top: float, names: np.ndarray, colours: Colours) -> dict[str, Any]:
    number = "{:+d}" if colours == "difference" else "{:d}"
    stars = np.where(False if panel.starred is None else panel.starred, "*", [""] * 32)
    sources = [""] * 32 if panel.sources is None else panel.sources
    unit = " points" if colours == "difference" else "%"
    texts, hovers = [], []
    for name, value, star, source in zip(names, panel.values, stars, sources, strict=True):
        shown = "" if np.isnan(value) else number.format(round(100 * value))
        texts.append(shown and shown + star)
        reading = f"Tooth {name}: {shown + unit if shown else 'not recorded'}"
        hovers.append(f"<b>{reading}</b><br>{label(panel.title)}<br>{wrapped(source, 60)}")
    turned = colours == "paper" and panel.high_is_healthy
    return {
        "type": "heatmap",
        "z": (1 - panel.values if turned else panel.values)[_ARCHES],
        "y": [top, top + 1],
        "text": np.array(texts)[_ARCHES].tolist(),
        "hovertext": np.array(hovers)[_ARCHES].tolist(),
        "texttemplate": "%{text}",
        "textfont": {"size": 12},
        "hoverinfo": "text",
        "coloraxis": "coloraxis",
        "xgap": 2,
        "ygap": 1,
    }


def _findings(panels: Sequence[Panel], tops: np.ndarray) -> list[dict[str, Any]]:
    """The patient's marks. They use the upper axis, which Plotly draws only if a trace does."""
    codes = np.array([np.full(32, -1) if p.findings is None else p.findings for p in panels])
    traces = []
    for code, name, fill in ((1, "This patient: yes", "#E69F00"), (0, "no", "white")):
        panel, arch, place = np.nonzero(codes[:, _ARCHES] == code)
        outline = {"color": "black", "width": 1}
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": (place - 0.33).tolist() or [None],
                "y": (tops[panel] + arch).tolist() or [None],
                "xaxis": "x2",
                "name": name,
                "showlegend": bool((codes >= 0).any()),
                "hoverinfo": "skip",
                "marker": {
                    "symbol": "diamond" if code else "circle",
                    "size": 11 if code else 6,
                    "color": fill,
                    "line": outline,
                },
            }
        )
    return traces
