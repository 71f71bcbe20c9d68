"""A cohort's class shares, its tooth class mix, and its heatmaps."""

from dataclasses import replace
from itertools import cycle
from textwrap import shorten

import numpy as np
import plotly.graph_objects as go

from periolens.cohort.comparison import TwoGroups
from periolens.cohort.group import Group
from periolens.cohort.tables import class_shares
from periolens.cohort.teeth import item_frequencies, tooth_class_frequencies, tooth_class_mix
from periolens.exam.teeth import PALETTE, Numbering
from periolens.figures.class_profiles import (
    class_panels,
    index_panels,
    model_footer,
)
from periolens.figures.colours import TEAL
from periolens.figures.heatmaps import Panel, arch_heatmap
from periolens.figures.style import label, new_figure, room_for
from periolens.profiles.items import INDEX_LABELS, INDICES
from periolens.profiles.model import PersonModel, ToothModel
from periolens.profiles.published import Cohort

FEW_TEETH = 10
_FEW = f"* Fewer than {FEW_TEETH} teeth."


def shares_figure(group: Group, beside: Cohort) -> go.Figure:
    model, found = group.study.model, class_shares(group)
    titles = [label(title).replace(" ", "<br>", 1) for title in model.titles]
    low, high = found.intervals.T
    bar = {"type": "bar", "x": titles, "hovertemplate": "%{x}: %{y:.1%}"}
    ours = {
        "name": "This cohort",
        "y": found.shares,
        "error_y": {
            "array": high - found.shares,
            "arrayminus": found.shares - low,
            "color": "#777",
        },
        "marker": {"color": [PALETTE["classes"].get(letter, TEAL) for letter in model.letters]},
    }
    traces, key = [bar | ours], "With 95% intervals."
    if model.has_paper_classes:
        hatched = {"color": PALETTE["not_recorded"], "pattern": {"shape": "/"}}
        traces.append(
            bar | {"name": f"Paper: {beside.name}", "y": beside.shares, "marker": hatched}
        )
        key = f"Solid: this cohort, with 95% intervals. Hatched: the paper's {beside.name}."
    return new_figure(
        traces,
        height=265,
        margin={"l": 46, "r": 10, "t": 25, "b": 72},
        showlegend=False,
        xaxis={"tickangle": 0, "fixedrange": True, **_source(group, model, key)},
        yaxis={"tickformat": ".0%", "fixedrange": True},
    )


def mix_figure(group: Group) -> go.Figure:
    """The paper's Figure 2."""
    model = group.study.scores.tooth_model
    people = [label(title) for title in group.study.model.titles]
    parts = zip(model.letters, model.titles, tooth_class_mix(group).T, strict=True)
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": label(title),
            "y": people,
            "x": shares,
            "text": [f"{label(letter)} {x:.0%}" if x >= 0.045 else "" for x in shares],
            "textposition": "inside",
            "textfont": {"color": PALETTE["text_on_class"].get(shipped, "black")},
            "textangle": 0,
            "insidetextanchor": "middle",
            "marker": {
                "color": PALETTE["classes"][shipped],
                "line": {"color": "white", "width": 1},
            },
            "hovertemplate": "%{y}<br>%{fullData.name}: %{x:.1%}<extra></extra>",
        }
        for (letter, title, shares), shipped in zip(parts, cycle(PALETTE["classes"]))
    ]
    return new_figure(
        traces,
        height=130 + 34 * len(people),
        margin={"l": room_for(people) + 14, "r": 28, "t": 42, "b": 58},
        barmode="stack",
        legend={"orientation": "h", "yanchor": "bottom", "y": 1, "traceorder": "normal"},
        xaxis={"tickformat": ".0%", "range": [0, 1], **_source(group, model)},
        yaxis={"autorange": "reversed", "fixedrange": True, "automargin": True},
    )


def responses_figure(
    group: Group, ppc: int, *, difference: bool = False, numbering: Numbering = "universal"
) -> go.Figure:
    """One class's observed findings over the model's, or the first less the second."""
    model, seen = group.study.model, item_frequencies(group, ppc)
    panels = []
    modelled = class_panels(model, ppc)
    for expected, shares, n in zip(modelled, seen.shares, seen.n, strict=True):
        observed = Panel(expected.title, shares, "observed", starred=n < FEW_TEETH)
        if not n.any():
            panels.append(replace(observed, note="not recorded"))
        elif difference:
            panels.append(replace(observed, values=shares - expected.values, note=""))
        else:
            note = "; ".join(filter(None, ("model", expected.note)))
            panels += [observed, replace(expected, note=note)]
    panels.sort(key=lambda panel: bool(np.isnan(panel.values).all()))
    shown = "observed minus model, in points" if difference else "per cent with each finding"
    stars = _FEW if difference else f"{_FEW[:-1]} or, in the model, borrowed or assumed."
    return arch_heatmap(
        panels,
        title=f"{_class_heading(group, ppc)}: {shown}",
        footer=f"{stars} {_origin(group, model)}",
        colours="difference" if difference else "safe",
        numbering=numbering,
    )


def tooth_classes_figure(group: Group, ppc: int, numbering: Numbering = "universal") -> go.Figure:
    """The paper's supplementary figure, for one class of people."""
    model, found = group.study.scores.tooth_model, tooth_class_frequencies(group, ppc)
    return arch_heatmap(
        [
            Panel(title, shares, starred=n < FEW_TEETH)
            for title, shares, n in zip(model.titles, found.shares, found.n, strict=True)
        ],
        title=f"{_class_heading(group, ppc)}: per cent of each tooth in each tooth class",
        footer=f"{_FEW} {_origin(group, model)}",
        numbering=numbering,
    )


def two_groups_figure(pair: TwoGroups, numbering: Numbering = "universal") -> go.Figure:
    one, other = map(item_frequencies, pair.groups)
    panels = [
        Panel(
            INDEX_LABELS[INDICES[row]],
            one.shares[row] - other.shares[row],
            starred=np.minimum(one.n[row], other.n[row]) < FEW_TEETH,
        )
        for row in np.flatnonzero(pair.shared)
    ]
    return arch_heatmap(
        panels,
        title=f"({pair.labels[0]}) minus ({pair.labels[1]}), in points",
        footer=f"{_FEW} {_origin(pair.both)}",
        colours="difference",
        numbering=numbering,
    )


def derived_figure(model: PersonModel, index: str, numbering: Numbering = "universal") -> go.Figure:
    panels = index_panels(model, index)
    title = f"{INDEX_LABELS[index]}, per cent"
    return arch_heatmap(panels, title=title, footer=model_footer(model), numbering=numbering)


def _class_heading(group: Group, ppc: int) -> str:
    return f"{group.study.model.titles[ppc]}, n = {(group.ppc == ppc).sum():,}"


def _origin(group: Group, *models: PersonModel | ToothModel) -> str:
    """What a figure must still say once it is saved as an image."""
    said = ["Simulated exams."] * group.is_simulated
    said += [f"Filtered by {shorten(group.filters, 60, placeholder=' …')}."] * bool(
        group.conditions
    )
    said += ["Survey-weighted."] * bool(group.sampling.weight)
    return " ".join(said + [f"Model: {model.name}." for model in models])


def _source(group: Group, model: PersonModel | ToothModel, key: str = "") -> dict[str, object]:
    return {"title": {"text": label(f"{key} {_origin(group, model)}"), "font": {"size": 12}}}
