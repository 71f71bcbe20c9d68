"""The summary's building blocks, as HTML. Each takes plain text and escapes it."""

from collections.abc import Iterable
from html import escape
from pathlib import Path

import streamlit as st

from periolens.assessment.numbers import NO_TEETH, NOT_RECORDED, Line
from periolens_dashboard.ui.class_panel import class_colours

_BLANKS = (NOT_RECORDED, NO_TEETH)


def add_style() -> None:
    st.html(Path(__file__).with_suffix(".css"))


def heading(title: str, subtitle: str) -> None:
    st.html(f'<p class="visit-title"><b>{escape(title)}</b> <span>{escape(subtitle)}</span></p>')


def card(label: str, *blocks: str) -> None:
    """Draw a card from the blocks that the functions below make."""
    st.html(f'<section class="visit-card"><h6>{escape(label)}</h6>{"".join(blocks)}</section>')


def lead(text: str, letter: str = "") -> str:
    badge = f'<b style="{class_colours(letter)}">{escape(letter)}</b>' if letter else ""
    return f'<p class="lead">{badge}{escape(text)}</p>'


def words(text: str, kind: str = "") -> str:
    """A paragraph; its kind may be `quiet`, `doubt` or `alert`."""
    return f'<p class="{kind}">{escape(text)}</p>' if text else ""


def rows(lines: Iterable[Line]) -> str:
    cells = (
        f"<dt>{escape(line['label'])}</dt><dd><b>{escape(line['value'])}</b> "
        f'<span class="quiet">{escape(line["detail"])}</span></dd>'
        for line in lines
        if line["value"] or line["detail"]
    )
    return f"<dl>{''.join(cells)}</dl>"


def chips(texts: Iterable[str]) -> str:
    return f'<p class="chips">{" ".join(f"<span>{escape(text)}</span>" for text in texts)}</p>'


def tiles(lines: Iterable[Line], before: dict[str, list[str]]) -> None:
    """Draw the numbers in a row, each with its value at the visit before if there was one."""
    cells = (
        f'<div title="{escape(line["detail"])}"><span class="quiet">{escape(line["label"])}</span>'
        f'<b class="{"blank" * (line["value"] in _BLANKS)}">{escape(line["value"])}</b>'
        + (
            f'<span class="quiet">before: {escape(before[line["label"]][0])}</span>'
            if before
            else ""
        )
        + "</div>"
        for line in lines
    )
    scope = words("Without third molars and implants", "quiet")
    st.html(f'<section class="visit-card visit-tiles">{"".join(cells)}{scope}</section>')
