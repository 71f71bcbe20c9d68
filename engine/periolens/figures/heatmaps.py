"""Heatmaps of a value on each tooth, with the upper and the lower arch in mouth order."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from periolens.exam.teeth import LOWER_ARCH, UNIVERSAL, UPPER_ARCH, Numbering, tooth_name
from periolens.figures.style import label, new_figure, room_for, wrapped

Colours = Literal["safe", "paper", "difference"]

_ARCHES = np.array([UPPER_ARCH, LOWER_ARCH])
_PANEL_PITCH = 2.35  # in rows: two arches and a gap
SCALES = {
    "safe": ["#F4F8FB", "#B5D4E9", "#5BA3D0", "#1F66AD", "#08306B"],
    "paper": ["#1A9850", "#A6D96A", "#FFFFBF", "#FDAE61", "#D73027"],
    "difference": ["#2166AC", "#92C5DE", "#F7F7F7", "#FDB863", "#B35806"],
}
_LEGEND = {
    **{"orientation": "h", "x": 1, "xanchor": "right"},
    **{"y": 1, "yanchor": "top", "yref": "container"},
}
_KEYS = {
    "paper": "Green is healthy and red a sign of disease. ",
    "difference": "Orange is more and blue is less. ",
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
    titles = [_panel_title(panel) for panel in panels]
    key = "Upper arch over lower; the patient's right is on the left. " + _KEYS.get(colours, "")
    said = wrapped(key + footer, 140)
    below = 48 + 16 * said.count("<br>")
    return new_figure(
        [_cells(panels, tops, names, colours), _numbers(names, tops), *_findings(panels, tops)],
        height=60 + 52 * len(panels) + below,
        title={"text": label(title), "x": 0, "y": 1, "yanchor": "top", "pad": {"t": 6}},
        margin={"l": room_for(titles) + 12, "r": 10, "t": 60, "b": below},
        legend=_LEGEND,
        xaxis={"visible": False, "range": [-0.5, 15.5], "fixedrange": True},
        yaxis={
            "tickvals": tops + 0.5,
            "ticktext": titles,
            "range": [tops[-1] + 1.7, -0.5],
            **{"showgrid": False, "zeroline": False, "fixedrange": True, "automargin": True},
        },
        shapes=[_MIDLINE],
        annotations=[footnote(said, 24)],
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


def footnote(markup: str, below_px: int) -> dict[str, Any]:
    place = {"xref": "paper", "x": 0.5, "yref": "paper", "y": 0, "yshift": -below_px}
    return {"text": markup, "showarrow": False, "yanchor": "top", **place}


def _panel_title(panel: Panel) -> str:
    note = f"<br><i>{label(panel.note)}</i>" if panel.note else ""
    return f"<b>{label(panel.title)}</b>{note}"


def _cells(
    panels: Sequence[Panel], tops: np.ndarray, names: np.ndarray, colours: Colours
) -> dict[str, Any]:
    """One trace, since each is painted by itself: for each panel, two arches and an empty row."""
    rows = [_rows(panel, names, colours) for panel in panels]
    shades, texts, hovers = (np.concatenate(part)[:-1] for part in zip(*rows, strict=True))
    return {
        "type": "heatmap",
        "z": shades,
        "y": (tops[:, None] + [-0.5, 0.5, 1.5]).ravel(),
        "text": texts,
        "hovertext": hovers,
        "hoverinfo": "text",
        **cell_style(colours),
    }


def cell_style(colours: Colours) -> dict[str, Any]:
    """Every cell shows its number, so there is no colour bar."""
    return {
        "texttemplate": "%{text}",
        "textfont": {"size": 12},
        "colorscale": SCALES[colours],
        "zmin": -1 if colours == "difference" else 0,
        "zmax": 1,
        "showscale": False,
        "xgap": 2,
        "ygap": 1,
    }


def _rows(panel: Panel, names: np.ndarray, colours: Colours) -> list[np.ndarray]:
    """Shades, texts and hovers, each of shape (3, 16)."""
    number, unit = ("{:+d}", " points") if colours == "difference" else ("{:d}", "%")
    stars = np.where(False if panel.starred is None else panel.starred, "*", [""] * 32)
    sources = [""] * 32 if panel.sources is None else panel.sources
    origins = {source: wrapped(source, 60) for source in set(sources)}
    texts, hovers = [], []
    for name, value, star, source in zip(names, panel.values, stars, sources, strict=True):
        shown = "" if np.isnan(value) else number.format(round(100 * value))
        texts.append(shown and shown + star)
        reading = f"Tooth {name}: {shown + unit if shown else 'not recorded'}"
        hovers.append(f"<b>{reading}</b><br>{label(panel.title)}<br>{origins[source]}")
    turned = colours == "paper" and panel.high_is_healthy
    shades = np.round(1 - panel.values if turned else panel.values, 3)
    parts = (shades, np.nan), (texts, ""), (hovers, "")
    return [np.vstack([np.array(part)[_ARCHES], [gap] * 16]) for part, gap in parts]


def _numbers(names: np.ndarray, tops: np.ndarray) -> dict[str, Any]:
    """The teeth's numbers. As an axis's ticks, each would be measured before it is drawn."""
    return {
        "type": "scatter",
        "mode": "text",
        "x": [*range(16)] * 2,
        "y": [-0.5] * 16 + [tops[-1] + 1.65] * 16,
        "text": names[_ARCHES].ravel(),
        "textposition": ["top center"] * 16 + ["bottom center"] * 16,
        "cliponaxis": False,
        "showlegend": False,
        "hoverinfo": "skip",
    }


def _findings(panels: Sequence[Panel], tops: np.ndarray) -> list[dict[str, Any]]:
    codes = np.array([np.full(32, -1) if p.findings is None else p.findings for p in panels])
    if (codes < 0).all():
        return []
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
                "name": name,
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
