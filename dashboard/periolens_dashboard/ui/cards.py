"""Results as HTML. The browser pays for each element, so a page joins many blocks into one.

Text is escaped here. Only `blocks` are markup, and they come from these functions.
"""

from collections.abc import Iterable, Mapping
from html import escape
from pathlib import Path

import streamlit as st

from periolens.assessment.numbers import Line
from periolens.exam.teeth import PALETTE

_STYLE = f"<style>{Path(__file__).with_suffix('.css').read_text('utf-8')}</style>"


def add_style() -> None:
    """Once on each page that shows cards."""
    st.html(_STYLE)


def show(*blocks: str) -> None:
    st.html(f'<div class="cards">{"".join(blocks)}</div>')


def beside(*columns: str) -> str:
    """Blocks side by side, or one under another where the page is narrow."""
    return f'<div class="beside">{"".join(f"<div>{column}</div>" for column in columns)}</div>'


def card(label: str, *blocks: str) -> str:
    return f'<section class="card"><h6>{escape(label)}</h6>{"".join(blocks)}</section>'


def heading(text: str) -> str:
    return f"<h3>{escape(text)}</h3>"


def lead(text: str, letter: str = "") -> str:
    return f'<p class="lead">{class_letter(letter) if letter else ""}{escape(text)}</p>'


def words(text: str, kind: str = "", *, first: str = "") -> str:
    """A paragraph; its kind may be `quiet`, `doubt` or `alert`. `first` starts it, in bold."""
    bold = first and f"<b>{escape(first)}</b> "
    return f'<p class="{kind}">{bold}{escape(text)}</p>' if text or first else ""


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


def tile(line: Line, note: str = "", *, is_blank: bool = False) -> str:
    """A number under its name, with its detail on hover."""
    return (
        f'<div title="{escape(line["detail"])}"><span class="quiet">{escape(line["label"])}</span>'
        f'<b class="{"blank" * is_blank}">{escape(line["value"])}</b>'
        f'<span class="quiet">{escape(note)}</span></div>'
    )


def tiles(*blocks: str) -> str:
    return f'<div class="tiles">{"".join(blocks)}</div>'


def framed(*blocks: str) -> str:
    return f'<section class="card">{"".join(blocks)}</section>'


def folded(label: str, text: str) -> str:
    """Lines of text that open at a click."""
    return (
        f'<details class="card"><summary>{escape(label)}</summary><p>{escape(text)}</p></details>'
    )


def table(columns: Mapping[str, Iterable[str | float]]) -> str:
    """A number is a share from 0 to 1, and is drawn as a bar."""
    head = "".join(f"<th>{escape(name)}</th>" for name in columns)
    body = "".join(
        f"<tr>{''.join(f'<td>{_cell(value)}</td>' for value in row)}</tr>"
        for row in zip(*columns.values(), strict=True)
    )
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _cell(value: str | float) -> str:
    if isinstance(value, str):
        return escape(value)
    return f'<span class="meter"><i style="width:{value:.0%}"></i></span>{value:.0%}'


def class_letter(letter: str) -> str:
    return f'<b class="letter" style="{class_colours(letter)}">{escape(letter)}</b>'


def class_colours(letter: str) -> str:
    """The inline style of anything that stands for a class."""
    background = PALETTE["classes"].get(letter, PALETTE["not_recorded"])
    return f"background:{background};color:{PALETTE['text_on_class'].get(letter, '#000')}"
