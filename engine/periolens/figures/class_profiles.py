"""What each class is like: the paper's Figure 1, and the items of the tooth classes."""

from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from periolens.figures.heatmaps import Colours, Panel, cell_style, footnote
from periolens.figures.style import label, new_figure, room_for, wrapped
from periolens.profiles.items import INDEX_LABELS, INDICES, TOOTH_ITEM_LABELS, TOOTH_ITEM_LEVELS
from periolens.profiles.model import PersonModel, ToothModel, source_kind

_NOT_MEASURED = ("borrowed", "assumed")


def model_footer(model: PersonModel | ToothModel) -> str:
    """Whose numbers a figure shows, for the figure itself to say."""
    if not model.is_reconstruction:
        return f"Model: {model.name}."
    return "Reconstructed from Morelli et al. 2017 and NHANES. * Borrowed or assumed."


def index_panels(model: PersonModel, index: str, items: np.ndarray | None = None) -> list[Panel]:
    """One index in every class. `items`, of shape (7, 32), lays a patient over them."""
    return [
        replace(_panel(model, position, index, items), title=model.titles[position])
        for position in range(len(model.letters))
    ]


def class_panels(model: PersonModel, position: int, items: np.ndarray | None = None) -> list[Panel]:
    """Every index in one class."""
    return [_panel(model, position, index, items) for index in INDICES]


def difference_panels(model: PersonModel, first: int, second: int) -> list[Panel]:
    """Every index in the first class less the same in the second."""
    return [
        replace(one, values=one.values - other.values, note=one.note or other.note)
        for one, other in zip(class_panels(model, first), class_panels(model, second), strict=True)
    ]


def _panel(model: PersonModel, position: int, index: str, items: np.ndarray | None) -> Panel:
    row = INDICES.index(index)
    sources = model.sources[position, row]
    kind = source_kind(model.usual_source(index))
    noted = kind in _NOT_MEASURED
    values = model.estimates[position, row]
    note = f"pattern along the arch {kind}" if noted else ""
    return Panel(
        INDEX_LABELS[index],
        values,
        note="not recorded" if np.isnan(values).all() else note,
        sources=sources,
        starred=None if noted else np.isin(list(map(source_kind, sources)), _NOT_MEASURED),
        findings=None if items is None else items[row],
        high_is_healthy=index == "present",
    )


def tooth_item_heatmap(model: ToothModel, colours: Colours = "safe") -> go.Figure:
    """How often a tooth of each class shows each finding."""
    rows = [
        (item, level, title if wording == "yes" else f"{title} {wording}")
        for item, (name, title) in enumerate(TOOTH_ITEM_LABELS.items())
        for level, wording in enumerate(TOOTH_ITEM_LEVELS[name][1:], start=1)
    ]
    items, levels, titles = map(list, zip(*rows, strict=True))
    chances = model.estimates[:, items, levels].T
    sources = model.sources[:, items, levels].T
    stars = np.where(np.isin(np.vectorize(source_kind)(sources), _NOT_MEASURED), "*", "")
    texts = np.strings.add(np.strings.mod("%.0f", 100 * chances), stars)
    cells = {
        "type": "heatmap",
        "z": np.nan_to_num(chances),
        "x": [label(title).replace(" ", "<br>", 2) for title in model.titles],
        "y": [label(title) for title in titles],
        "text": np.where(np.isnan(chances), "not recorded", texts).tolist(),
        "customdata": [[wrapped(source, 60) for source in row] for row in sources],
        "hovertemplate": "<b>%{y}: %{text}</b><br>%{x}<br>%{customdata}<extra></extra>",
        **cell_style(colours),
    }
    footer = label(f"Per cent of the class's teeth. {model_footer(model)}")
    return new_figure(
        [cells],
        height=500,
        margin={"l": room_for(titles) + 12, "r": 10, "t": 72, "b": 32},
        xaxis={"side": "top", "fixedrange": True, "tickangle": 0},
        yaxis={"autorange": "reversed", "fixedrange": True, "automargin": True},
        annotations=[footnote(footer, 6)],
    )
