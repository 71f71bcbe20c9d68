"""The Visit summary page: what the open chart says, with the details a click away."""

from functools import partial
from html import escape
from pathlib import Path

import streamlit as st

from periolens.assessment.note import visit_note
from periolens.errors import InputError
from periolens.profiles.simulate import example_patients
from periolens_dashboard import state
from periolens_dashboard.ui import cards
from periolens_dashboard.ui.downloads import download
from periolens_dashboard.ui.messages import plain
from periolens_dashboard.ui.widgets import show_open_tab
from periolens_dashboard.views.chart.signing import sign_or_amend
from periolens_dashboard.views.chart.unsaved import show_unsaved
from periolens_dashboard.views.summary import additions, history, overview, why
from periolens_dashboard.views.summary.shown import Shown, open_summary

_EXAMPLE = 4
_TABS = {
    "Summary": overview.show_overview,
    "Why this class": why.show_why,
    "Since last time": history.show_comparison,
    "Trends": history.show_trends,
    "Add or override": additions.show_additions,
}


def show() -> None:
    show_unsaved()
    if state.open_exam() is None:
        st.subheader("Visit summary", anchor=False)
        st.write(
            "The diagnosis, the class and the printed page appear here once a mouth is charted."
        )
        st.button("Show a simulated patient", type="primary", on_click=_open_example)
        return
    shown = open_summary()
    cards.add_style()
    st.html(Path(__file__).with_name("summary.css"))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        title, subtitle = escape(shown.title), escape(shown.subtitle)
        st.html(f'<p class="visit-title"><b>{title}</b> <span>{subtitle}</span></p>')
        _copy_button(shown)
        if visit := state.open_visit():
            sign_or_amend(visit)
        _print(shown)
    show_open_tab({title: partial(draw, shown) for title, draw in _TABS.items()}, "summary_tab")


def _open_example() -> None:
    state.open_in_chart(example_patients()[_EXAMPLE], "Simulated patient")


def _copy_button(shown: Shown) -> None:
    """Only a code block can write to the clipboard. The style sheet leaves just its button."""
    with st.container(key="copy_note", width=108):
        st.code(visit_note(shown.summary), language=None)


def _print(shown: Shown) -> None:
    is_next = shown.signature or not state.open_visit()
    popover = st.popover(
        "Print", type="primary" if is_next else "secondary", key="summary_print", on_change="rerun"
    )
    if not popover.open:
        return
    from periolens.report.visit import visit_pdf

    with popover:
        paper = st.radio(
            "Paper", ["A4", "Letter"], horizontal=True, key="paper", persist_state="session"
        )
        patient_page = st.checkbox("Add a page for the patient")
        try:
            pdf = visit_pdf(
                shown.exam,
                shown.summary,
                name=shown.name,
                signature=shown.signature,
                paper=paper,
                patient_page=patient_page,
            )
        except InputError as error:
            st.error(plain(error))
        else:
            make = state.logged_export(lambda: pdf)
            download("Download PDF", make, "periodontal-chart.pdf", key="visit_pdf")
