"""The Sandbox: change a simulated mouth, and watch where its class changes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

import streamlit as st

from periolens.assessment.headline import headline
from periolens.exam import Exams
from periolens.profiles.classes import LETTERS
from periolens.teaching.lesson import example
from periolens.teaching.questions import ANSWERS
from periolens.teaching.sandbox import REGIONS, Changes, classes_along
from periolens_dashboard import state
from periolens_dashboard.chart.widget import class_badge, edited, show_chart
from periolens_dashboard.learning.layout import CLASS_ROWS, chart_and_panel, chart_title, own_object
from periolens_dashboard.ui.cards import class_colours
from periolens_dashboard.ui.class_panel import show_class_panel

_HYGIENE = {"As charted": None, "None": False, "All teeth": True}
_PLACES, _DEEPER_MM = range(33), range(7)
_RESETS = "sandbox:resets"


def show() -> None:
    controls = st.container(horizontal=True, gap="medium")
    with controls:
        start, changes, other = _ask()
    pulled = own_object(_key(f"pulled:{start}"), set[int])
    changes = replace(changes, pulled=pulled)
    mouths = example(start), example(other)
    chart, panel = chart_and_panel(320)
    with panel, st.container(horizontal=True, vertical_alignment="center"):
        is_typing = st.toggle("Type on the chart", key=_key("typing"), width="stretch")
        st.button("Reset", on_click=_reset)
    exam = changes.apply(*mouths)
    if is_typing:
        exam = edited(exam, key=_key("typed"))
    said = headline(exam, numbering=state.numbering())
    with panel:
        _show_strip("Along the slide, in teeth", _PLACES, "swapped", changes, mouths)
        _show_strip("As pockets deepen, in mm", _DEEPER_MM, "deeper_mm", changes, mouths)
        show_class_panel(said)
    with chart:
        typing = "Type findings. Moving a control above starts afresh"
        chart_title(typing if is_typing else "Click a tooth to pull it, or to put it back")
        show_chart(
            exam,
            key=_key("typed") if is_typing else "sandbox",
            badges={tooth: class_badge(tpc) for tooth, tpc in enumerate(said.tpc) if tpc},
            badge_label="TPC",
            rows=CLASS_ROWS,
            on_click=None if is_typing else partial(_pull, exam, pulled),
            editable=is_typing,
        )


def _pull(exam: Exams, pulled: set[int], tooth: int) -> None:
    if tooth in pulled or exam.present[0, tooth]:
        pulled ^= {tooth}


def _key(name: str) -> str:
    return f"sandbox:{st.session_state.get(_RESETS, 0)}:{name}"


def _reset() -> None:
    st.session_state[_RESETS] = st.session_state.get(_RESETS, 0) + 1


def _ask() -> tuple[str, Changes, str]:
    start = _choose_class("Start from", "A")
    swapped = st.slider("Slide, tooth by tooth", 0, _PLACES[-1], key=_key("swapped"))
    other = _choose_class("Towards", "G")
    deeper_mm = st.slider("Deepen pockets, mm", 0, _DEEPER_MM[-1], key=_key("deeper"))
    region = st.selectbox("On", list(REGIONS), key=_key("region"), width=125)
    plaque = st.selectbox("Plaque", list(_HYGIENE), key=_key("plaque"), width=125)
    inflamed = st.selectbox("Inflammation", list(_HYGIENE), key=_key("inflamed"), width=125)
    return start, Changes(swapped, deeper_mm, region, _HYGIENE[plaque], _HYGIENE[inflamed]), other


def _choose_class(label: str, default: str) -> str:
    names = ANSWERS["ppc"]
    return st.selectbox(label, LETTERS, LETTERS.index(default), names.__getitem__, width=215)


def _show_strip(
    title: str, values: Sequence[int], name: str, changes: Changes, mouths: tuple[Exams, Exams]
) -> None:
    """The class at each value of one slider, with everything else as it is."""
    letters = classes_along(changes, name, values, *mouths)
    pieces = []
    for letter, run in groupby(zip(values, letters, strict=True), key=lambda pair: pair[1]):
        steps = [value for value, _ in run]
        span = f"{steps[0]}–{steps[-1]}" if len(steps) > 1 else steps[0]
        pieces.append(
            f'<span style="flex:{len(steps)} 0 auto;padding:1px 3px;{class_colours(letter)}">'
            f"<b>{letter or 'No class'}</b> {span}</span>"
        )
    row = "display:flex;flex-wrap:wrap;gap:1px;text-align:center"
    st.html(f'<div style="font-size:13px">{title}<div style="{row}">{"".join(pieces)}</div></div>')
