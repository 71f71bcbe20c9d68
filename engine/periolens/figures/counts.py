"""Figures for count models: the forest plot, the rootogram, and Preisser's Figure 1."""

from collections.abc import Mapping, Sequence
from textwrap import wrap

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from periolens.figures.colours import GREY, ORANGE, TEAL
from periolens.figures.style import label, new_figure
from periolens.regression.counts.diet import Group
from periolens.regression.counts.effects import MEASURES, Contrast
from periolens.regression.counts.questions import with_interval

_READING_COUNTS = np.arange(13)


def forest_figure(contrasts: Sequence[Contrast], asked: str) -> go.Figure:
    """The four effects side by side on one log scale, with the `asked` measure picked out."""
    effects = [effect for contrast in contrasts for effect in contrast.effects.values()]
    ends = np.log10([1, *(end for e in effects for end in (e.low, e.high) if end)])
    margin = 0.1 * np.ptp(ends) + 0.01
    titles = ["<br>".join(wrap(title, 18)) for title in MEASURES.values()]
    figure = new_figure([], height=130 + 46 * len(contrasts), showlegend=False)
    figure.set_subplots(1, 4, shared_yaxes=True, subplot_titles=titles, horizontal_spacing=0.03)
    for column, measure in enumerate(MEASURES, 1):
        figure.add_trace(_intervals(contrasts, measure, measure == asked), 1, column)
        figure.add_vline(1, row=1, col=column, line={"color": GREY, "dash": "dash", "width": 1})
    base = next((b for b in (1.02, 1.1, 1.25, 2, 4, 10) if np.log10(b) > 2 * margin), 1000)
    ticks = [float(f"{base**power:.3g}") for power in range(-5, 6)]
    limits = [ends.min() - margin, ends.max() + margin]
    figure.update_xaxes(type="log", range=limits, tickvals=ticks, ticktext=ticks)
    figure.update_yaxes(
        range=[len(contrasts) - 0.5, -0.5],
        tickvals=list(range(len(contrasts))),
        ticktext=["<br>".join(map(label, wrap(c.label, 26))) for c in contrasts],
        zeroline=False,
    )
    return figure.update_annotations(font_size=13).update_layout(margin_t=50)


def _intervals(contrasts: Sequence[Contrast], measure: str, is_asked: bool) -> go.Scatter:
    effects = [contrast.effects[measure] for contrast in contrasts]
    ratio, low, high = np.array([(e.ratio, e.low, e.high) for e in effects], dtype=float).T
    colour = TEAL if is_asked else GREY
    return go.Scatter(
        x=ratio,
        y=np.arange(len(effects)),
        error_x={"array": high - ratio, "arrayminus": ratio - low, "color": colour},
        mode="markers",
        marker={"color": colour, "size": 11, "symbol": "diamond" if is_asked else "circle"},
        hovertext=[with_interval(effect) for effect in effects],
        hoverinfo="text",
    )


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
    titles = [title for group in groups.values() for title in _reading_titles(group)]
    figure = new_figure([], height=60 + 190 * len(groups), barmode="stack", showlegend=False)
    figure.set_subplots(len(groups), 3, subplot_titles=titles, vertical_spacing=0.24)
    top = 0.0
    for row, (name, group) in enumerate(groups.items(), 1):
        chances = np.array(
            [group.distribution.probability(count) for count in _READING_COUNTS.tolist()]
        )
        top = max(top, chances.max())
        for column, set_apart in enumerate([group.psi, chances[0], 0], 1):
            apart = np.where(_READING_COUNTS == 0, set_apart, 0)
            hatched = {"color": GREY, "pattern": {"shape": "/", "fillmode": "overlay"}}
            for heights, marker in (chances - apart, {"color": TEAL}), (apart, hatched):
                bars = go.Bar(x=_READING_COUNTS, y=heights, marker=marker, hoverinfo="x+y")
                figure.add_trace(bars, row, column)
        figure.update_yaxes(title=label(name), row=row, col=1)
    figure.update_yaxes(range=[0, 1.05 * top], tickformat=".0%")
    figure.update_xaxes(dtick=2).update_xaxes(title="dmft", row=len(groups))
    return figure.update_annotations(font_size=13).update_layout(margin_t=45)


def _reading_titles(group: Group) -> list[str]:
    found, chance = group.measures(), group.distribution.chance_of_any
    return [
        f"<b>Zero-inflated</b><br>{1 - group.psi:.0%} susceptible, mean {group.mu:.2f}",
        f"<b>Hurdle</b><br>{chance:.0%} affected, mean {found['affected']:.2f}",
        f"<b>Marginalised</b><br>everyone, mean {found['overall']:.2f}",
    ]
