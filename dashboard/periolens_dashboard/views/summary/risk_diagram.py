"""The six-axis risk diagram. Its lines are an image, and its labels are text around it."""

import base64
import math
from collections.abc import Sequence
from html import escape

from periolens.assessment.numbers import RiskAxis
from periolens.clinical.risk import LEVELS
from periolens.figures.colours import GREY, TEAL
from periolens_dashboard.ui.cards import words


def risk_diagram(axes: list[RiskAxis]) -> str:
    """The axes run clockwise from the top."""
    image = base64.b64encode(hexagon(axes).encode()).decode()
    labels = "".join(
        f"<p><b>{escape(axis['label'])}</b><br>{escape(axis['value'])}<br>"
        f'<span class="quiet">{escape(axis["level"])}</span></p>'
        for axis in axes
    )
    key = f"The rings, from the centre: {', '.join(LEVELS)}."
    if any(axis["least"] != axis["most"] for axis in axes):
        key += " Dashed: how far what is not recorded could take it."
    return (
        f'<div class="risk-diagram">{labels}<img alt="" src="data:image/svg+xml;base64,{image}">'
        f"</div>{words(key, 'quiet')}"
    )


def hexagon(axes: list[RiskAxis]) -> str:
    """An SVG in which a level is one unit of radius."""
    rings = "".join(_polygon([level] * len(axes)) for level in range(len(LEVELS)))
    spokes = "".join(f'<path d="M0,0 {_corner(at, len(LEVELS))}"/>' for at in range(len(axes)))
    most = _polygon([axis["most"] for axis in axes], 'stroke-dasharray=".15"')
    least = _polygon([axis["least"] for axis in axes], f'fill="{TEAL}" fill-opacity=".35"')
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-2.7 -3.1 5.4 6.2" fill="none">'
        f'<g stroke="{GREY}" stroke-width=".025">{rings}{spokes}</g>'
        f'<g stroke="{TEAL}" stroke-width=".07" stroke-linejoin="round">{most}{least}</g></svg>'
    )


def _polygon(levels: Sequence[int], style: str = "") -> str:
    corners = " ".join(_corner(at, level + 1) for at, level in enumerate(levels))
    return f'<polygon points="{corners}" {style}/>'


def _corner(at: int, radius: int) -> str:
    angle = math.radians(60 * at)
    return f"{radius * math.sin(angle):.2f},{-radius * math.cos(angle):.2f}"
