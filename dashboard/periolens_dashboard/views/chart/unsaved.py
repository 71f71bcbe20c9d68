"""Entries that could not be saved. Nothing is overwritten or dropped until the user says so."""

import numpy as np
import streamlit as st

from periolens.exam import FINDINGS, Exams
from periolens.exam.teeth import tooth_name
from periolens.records.codec import decode
from periolens.records.entries import ConflictError, Editor
from periolens_dashboard import state
from periolens_dashboard.chart.drafts import Draft
from periolens_dashboard.chart.keeping import held_drafts, settle
from periolens_dashboard.state import OpenChart
from periolens_dashboard.ui.messages import plain

LATE_ENTRIES = "Entries made in another tab before it was signed"


def show_unsaved() -> None:
    for held in held_drafts():
        if isinstance(held.error, ConflictError):
            _conflict(held.draft)
        elif state.keeps_records() or not held.draft.visit_id:
            st.error(plain(f"Not saved. {held.error} Your entries are kept in this browser."))
            st.button("Try again", key=f"retry-{held.draft.editor.token}")


def _conflict(draft: Draft) -> None:
    from periolens.records.visits import amend_visit, get_visit, save_chart

    records, token = state.records(), draft.editor.token
    saved, typed = get_visit(records, draft.visit_id), decode(draft.values)
    teeth = ", ".join(
        tooth_name(tooth, state.numbering()) for tooth in _differing(saved.exam, typed)
    )
    st.warning(
        plain(
            f"The visit of {saved.date} for {saved.patient.title} was "
            f"{'signed' if saved.is_signed else 'changed'} in another tab, so what was typed here "
            f"is not saved. Teeth that differ: {teeth or 'none'}."
        )
    )
    with st.container(horizontal=True):
        # With the revision in the key, a click cannot overwrite a version that was never shown.
        label = (
            "Amend it with what was typed here" if saved.is_signed else "Keep what was typed here"
        )
        if st.button(label, key=f"mine-{token}-{saved.revision}"):
            amend_visit(records, saved.id, LATE_ENTRIES)
            editor = Editor(token, saved.revision)
            save_chart(records, saved.id, typed, editor, draft.step, by=state.user_name())
            st.rerun()
        if st.button("Keep the other tab's chart", key=f"theirs-{token}"):
            settle(draft)
            if state.open_chart().editor.token == token:
                state.put_on_chart(OpenChart.of(saved))
            st.rerun()


def _differing(one: Exams, other: Exams) -> list[int]:
    differs = (one.status != other.status) | (one.note != other.note)
    for name in FINDINGS:
        is_same = np.isclose(getattr(one, name), getattr(other, name), equal_nan=True)
        differs |= ~is_same.reshape(1, 32, -1).all(axis=-1)
    return [int(tooth) for tooth in np.flatnonzero(differs)]
