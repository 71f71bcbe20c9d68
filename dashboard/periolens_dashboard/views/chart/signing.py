"""Signing a visit, and amending one that is signed."""

import datetime as dt

import streamlit as st

from periolens.records.entries import Visit
from periolens_dashboard import state
from periolens_dashboard.chart.keeping import held_drafts
from periolens_dashboard.ui.messages import input_errors_shown, plain


def sign_or_amend(visit: Visit) -> None:
    is_unsaved = any(held.draft.visit_id == visit.id for held in held_drafts())
    if visit.is_signed:
        if st.button("Amend…"):
            _amend(visit)
    elif st.button("Sign…", type="primary", disabled=is_unsaved):
        _sign(visit)


@st.dialog("Sign this visit")
def _sign(visit: Visit) -> None:
    """`visit` is as it was when Sign was clicked, and that click carried the last digit."""
    from periolens.assessment.summary import summarise
    from periolens.records.visits import sign_visit
    from periolens_dashboard.prognosis_state import tree_in_use

    if state.open_exam() is None:
        st.info("Nothing has been charted yet.")
        return
    person, tooth = state.models()
    results = summarise(
        visit,
        state.visits_before(visit),
        numbering=state.numbering(),
        model=person,
        tooth_model=tooth,
        tree=tree_in_use(),
    )
    st.markdown(plain(f"{visit.patient.title}, {visit.kind} of {visit.date}"))
    diagnosis = "{title} ({source})".format_map(results["diagnosis"])
    st.markdown(f"**{plain(results['profile']['title'])}**  \n{plain(diagnosis)}")
    st.caption("The chart and the Visit summary are frozen. A later change is an amendment.")
    with st.form("sign", border=False), input_errors_shown():
        account = state.user_name()
        usual = account or st.session_state.get("signer", "")
        typed = st.text_input("Signed by", usual, max_chars=200, disabled=bool(account))
        if st.form_submit_button("Sign", type="primary"):
            sign_visit(
                state.records(),
                visit,
                state.open_chart().editor,
                by=account or typed,
                results=dict(results),
                model_version=f"{results['model']}; {results['tooth_model']}",
            )
            st.session_state["signer"] = typed
            st.rerun()


@st.dialog("Amend this visit")
def _amend(visit: Visit) -> None:
    from periolens.records.visits import amend_visit

    st.caption("What was signed stays on record. Sign again when you have made the change.")
    with st.form("amend", border=False), input_errors_shown():
        reason = st.text_input("Reason", max_chars=500)
        if st.form_submit_button("Amend", type="primary"):
            amend_visit(state.records(), visit.id, reason)
            st.rerun()


def signature_note(visit: Visit) -> None:
    lines = [f"Charted by {visit.charted_by}."] * bool(visit.charted_by)
    lines += [
        f"{'Amended' if each.reason else 'Signed'} by {each.signed_by}, "
        f"{each.signed_at.replace(tzinfo=dt.UTC).astimezone():%Y-%m-%d %H:%M}. {each.reason}"
        for each in visit.signatures
    ]
    if visit.is_signed:
        lines.append("This panel uses today's model. The Visit summary has the results as signed.")
    if lines:
        st.caption(plain("\n".join(lines)))
