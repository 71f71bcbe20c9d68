"""The lesson's own figure."""

import numpy as np
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from periolens.exam.teeth import PALETTE
from periolens.figures.style import new_figure
from periolens.profiles.classes import LETTERS
from periolens.profiles.published import CDC_AAP_CATEGORIES, Cohort
from periolens.teaching.questions import ANSWERS

_GAP = 0.025


def category_flow(cohort: Cohort, lit: str | None = None) -> go.Figure:
    """People from their CDC/AAP category to their class. The class `lit` stands out."""
    people, n_categories = cohort.people, len(CDC_AAP_CATEGORIES)
    category, k = np.nonzero(people)
    names = [name.capitalize() for name in CDC_AAP_CATEGORIES]
    names += ANSWERS["ppc"].values()
    sizes = people.sum(axis=1), cohort.class_sizes
    colours = [PALETTE["classes"][letter] for letter in LETTERS]
    shades = [
        "rgba({},{},{},{})".format(*hex_to_rgb(colour), 0.6 if lit in (None, letter) else 0.12)
        for letter, colour in zip(LETTERS, colours, strict=True)
    ]
    flow = go.Sankey(
        arrangement="fixed",
        valueformat=",d",
        valuesuffix=" people",
        textfont={"size": 15, "shadow": "none", "weight": 600},
        node={
            "label": [f"{name} ({n:,})" for name, n in zip(names, np.hstack(sizes), strict=True)],
            "color": [PALETTE["not_recorded"]] * n_categories + colours,
            "x": [0.001] * n_categories + [0.999] * len(LETTERS),
            "y": np.hstack([_middles(side) for side in sizes]),
            "pad": 12,
            "line": {"width": 0},
        },
        link={
            "source": category,
            "target": n_categories + k,
            "value": people[category, k],
            "color": np.take(shades, k).tolist(),
        },
    )
    title = f"From CDC/AAP category to profile class: {people.sum():,} adults, {cohort.name} study"
    return new_figure([flow], height=540, title=title, margin={"l": 10, "r": 10, "t": 50, "b": 20})


def _middles(sizes: np.ndarray) -> np.ndarray:
    """Where the bars go, in the order given; Plotly would otherwise sort them to cross less."""
    heights = sizes / sizes.sum() * (1 - _GAP * (len(LETTERS) - 1))
    gap = (1 - heights.sum()) / (len(sizes) - 1)
    return np.asarray(np.cumsum(heights) - heights / 2 + gap * np.arange(len(sizes)))
