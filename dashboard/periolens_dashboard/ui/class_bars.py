"""Class probabilities as stacked bars, with a row for each step or group."""

from collections.abc import Mapping
from html import escape

import numpy as np

from periolens.assessment.wording import chance
from periolens.profiles.model import PersonModel
from periolens_dashboard.ui import cards

_LEAST_DRAWN = 0.001


def show_class_bars(rows: Mapping[str, np.ndarray], model: PersonModel) -> None:
    cards.add_style()
    cards.show(class_bars(rows, model))


def class_bars(rows: Mapping[str, np.ndarray], model: PersonModel) -> str:
    bars = "".join(
        f"<dt>{escape(label)}</dt><dd>{_pieces(shares, model)}</dd>"
        for label, shares in rows.items()
    )
    legend = "".join(
        f"<span>{cards.class_letter(letter)} {escape(name)}</span>"
        for letter, name in zip(model.letters, model.class_names, strict=True)
    )
    return f'<dl class="class-bars">{bars}</dl><p class="legend">{legend}</p>'


def _pieces(shares: np.ndarray, model: PersonModel) -> str:
    return "".join(
        f'<i style="width:{share:.1%};{cards.class_colours(letter)}" '
        f'title="{escape(f"{title}: {chance(share)}")}">'
        f"<b>{escape(letter)}</b><span> {escape(chance(share))}</span></i>"
        for letter, title, share in zip(model.letters, model.titles, shares, strict=True)
        if share >= _LEAST_DRAWN
    )
