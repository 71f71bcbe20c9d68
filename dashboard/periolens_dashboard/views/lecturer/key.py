"""Looking through the cases, and changing an answer."""

from functools import partial

import streamlit as st

from periolens.teaching.files import TeachingFile
from periolens_dashboard import state
from periolens_dashboard.chart.widget import show_chart
from periolens_dashboard.learning.cases import case_look, show_facts, show_reasons
from periolens_dashboard.learning.layout import chart_and_panel, chart_title
from periolens_dashboard.ui.downloads import download
from periolens_dashboard.views.lecturer.desk import KEY, Desk, Folder, case_arrows, offer_presenting


def show(desk: Desk) -> None:
    if (folder := desk.open) is None:
        st.info("Make a set first, or drop its key or its results under **Results**.")
        return
    case_set, numbering = folder.case_set, state.numbering()
    case = case_set.cases[folder.at]
    reasons = [case.feedback(at, each.key[0], numbering) for at, each in enumerate(case.questions)]
    chart, panel = chart_and_panel()
    with chart:
        chart_title(f"Case {folder.at + 1} of {len(case_set.cases)}", case.origin)
        look = case_look(case, folder.questions, reasons[0].teeth())
        show_chart(case.exam, key="lecturer", **look)
    with panel:
        with st.container(horizontal=True, gap="xsmall"):
            case_arrows(folder)
            offer_presenting(desk, folder, KEY)
            # Above the lists, which shrink as they lose the focus and would move it in mid-click.
            saved = TeachingFile(case_set, key=dict(folder.changes))
            download("Save my key", saved.to_json, f"key-{case_set.code}.json", key="lecturer:key")
        show_facts(case)
        for position, why in enumerate(reasons):
            with st.container(border=True, gap="xsmall"):
                _edit(folder, position)
                show_reasons(why, is_marked=position == 0 and not case.teeth)
        st.caption(
            "Change the answers that earn credit as you see fit: results are marked by your key. "
            "Save it, and drop it in with the results to have it back another day."
        )


def _edit(folder: Folder, position: int) -> None:
    own = folder.case_set.cases[folder.at].questions[position]
    shown, place = folder.questions[position].key, (folder.at, position)
    key = f"lecturer:key:{folder.case_set.code}:{place}"
    if (tuple(st.session_state.get(key, shown)) or own.key) != shown:
        st.session_state[key] = list(shown)  # A saved key was dropped in.

    def change() -> None:
        chosen = tuple(st.session_state[key])
        folder.changes.pop(place, None)
        if chosen and chosen != own.key:
            folder.changes[place] = chosen

    st.multiselect(
        f"**{own.prompt(state.numbering())}**",
        own.options,
        None if key in st.session_state else shown,
        partial(own.name, numbering=state.numbering()),
        key=key,
        on_change=change,
        placeholder="Empty: the key of Periolens holds",
    )
    if shown != own.key:
        st.markdown(
            f":orange-badge[Changed] Periolens gives {own.key_text(state.numbering())}. "
            "A reload loses your change: only **Save my key** keeps it."
        )
