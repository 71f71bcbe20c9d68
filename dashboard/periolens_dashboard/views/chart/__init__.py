"""The Chart page: the chart, and its class beside it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from periolens.assessment.headline import Headline, headline
from periolens.exam import Exams
from periolens.records.entries import Visit
from periolens_dashboard import state
from periolens_dashboard.chart.widget import Badge, class_badge, show_chart
from periolens_dashboard.state import OpenChart
from periolens_dashboard.ui.class_panel import show_class_panel
from periolens_dashboard.ui.model_picker import model_picker
from periolens_dashboard.views.chart.opening import (
    download_button,
    offer_examples,
    open_chosen,
    open_menu,
)
from periolens_dashboard.views.chart.signing import sign_or_amend, signature_note
from periolens_dashboard.views.chart.unsaved import show_unsaved

HABITS = ("smoking", "cigarettes_per_day", "diabetes")


def show() -> None:
    open_chosen()
    st.html(Path(__file__).with_name("page.css"))
    with st.container(key="unsaved"):
        show_unsaved()
    page = st.container(horizontal=True)
    left, right = page.container(key="chart-column"), page.container(key="class-column")
    actions = right.container(horizontal=True, gap="xsmall", key="actions")
    chart = state.open_chart()
    is_signed = bool(chart.visit and chart.visit.is_signed)
    said = _headline(chart.exam, is_signed)
    with right:
        show_class_panel(said)
    with left:
        show_chart(
            chart.exam,
            key="open",
            badges=_badges(chart.exam, said),
            badge_label="TPC",
            editable=not is_signed,
            extras=_extras(chart),
        )
    with actions:
        _actions(chart)
    with right:
        if chart.visit:
            signature_note(chart.visit)
        elif state.open_exam() is None:
            offer_examples()
        model_picker(is_lazy=True)


def _headline(exam: Exams, is_signed: bool) -> Headline:
    """A signed visit is finished, whatever it left unexamined."""
    (person, tooth), numbering = state.models(), state.numbering()
    return state.remembered(
        "headline",
        (exam, is_signed, person, tooth, numbering),
        lambda: headline(
            exam,
            numbering=numbering,
            model=person,
            tooth_model=tooth,
            wait_for_presence=not is_signed,
        ),
    )


def _actions(chart: OpenChart) -> None:
    open_menu()
    download_button(chart)
    if chart.visit:
        sign_or_amend(chart.visit)
    elif state.keeps_records() and st.button("Save…", help="Save this chart to a patient"):
        from periolens_dashboard.views.chart.saving import save_to_patient

        save_to_patient()


def _badges(exam: Exams, said: Headline) -> dict[int, Badge]:
    names = {entry.letter: entry.name for entry in said.tpc_mix}
    sites_probed = (~np.isnan(exam.pd_mm[0])).sum(axis=-1)
    return {
        tooth: _badge(letter, names[letter], sites_probed[tooth])
        for tooth, letter in enumerate(said.tpc)
        if letter
    }


def _badge(letter: str, name: str, sites_probed: int) -> Badge:
    """A half-probed tooth must not pass for a healthy one."""
    badge = class_badge(letter, f"TPC-{letter} {name}")
    if sites_probed == 6:
        return badge
    return replace(badge, text=f"{letter}?", title=f"{badge.title}, from {sites_probed} of 6 sites")


def _extras(chart: OpenChart) -> dict[str, Any]:
    visit = chart.visit
    kept = {
        "visit": visit.id if visit else None,
        "base": chart.editor.base,
        "label": chart.label,
        "step": chart.step,
        "isPlaceholder": chart.is_placeholder,
    }
    extras = {"token": chart.editor.token, "kept": kept, "title": state.chart_title()}
    if visit is None:
        return extras
    stage = " · signed" * visit.is_signed + " · amending" * bool(visit.amendment_reason)
    simulated = " · simulated" * ("simulated_class" in visit.chart["info"])
    return extras | {
        "subtitle": f"{visit.kind.capitalize()}, {visit.date}{stage}{simulated}",
        "known": visit.known_details,
        # Read once for each opening, and so kept off the typing path.
        **state.remembered("earlier", chart.editor.token, lambda: _from_earlier_visits(visit)),
    }


def _from_earlier_visits(visit: Visit) -> dict[str, Any]:
    earlier = [each.chart for each in state.visits_before(visit)]
    depths = [each["findings"]["pd_mm"] for each in earlier if "pd_mm" in each["findings"]]
    details = earlier[-1]["info"] if earlier else {}
    habits = {name: details[name] for name in HABITS if name in details}
    return {"previous": depths[-1] if depths else None, "lastHabits": habits}
