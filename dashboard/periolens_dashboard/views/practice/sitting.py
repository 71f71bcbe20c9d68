"""A student working through a lecturer's set."""

import streamlit as st

from periolens.teaching.files import LARGEST_FILE_MB, LONGEST_NAME, Reader, TeachingFile
from periolens.teaching.links import PARAMETER, open_token, token_in, token_of
from periolens.teaching.rounds import Sitting
from periolens.teaching.sets import CaseSet
from periolens_dashboard.ui.downloads import download
from periolens_dashboard.ui.messages import input_errors_shown
from periolens_dashboard.views.practice.progress import score_text, show_progress
from periolens_dashboard.views.practice.quiz import follow, forget, show_quiz

_SLOT, _STUDENT = "practice:sitting", "practice:student"


def current() -> Sitting | None:
    """The set in the address, or else the one already begun."""
    sitting: Sitting | None = st.session_state.get(_SLOT)
    token = st.query_params.get(PARAMETER)
    if not token or (sitting and token == token_of(sitting.case_set)):
        # Another page drops the set from the address, where a reload needs it.
        return sitting and _begin(sitting.case_set)
    with input_errors_shown(), st.spinner("Opening the set"):
        return _begin(open_token(token))
    return None


def offer_sets() -> None:
    popover = st.popover("Open a set", key="practice:opening", on_change="rerun")
    if not popover.open:
        return
    with popover, input_errors_shown():
        link = st.text_input("Your lecturer's link or code")
        file = st.file_uploader("Or the set's file", "json", max_upload_size=LARGEST_FILE_MB)
        if file:
            _begin(Reader().read(file.getvalue(), file.name).case_set)
            st.rerun()
        if link:
            _begin(open_token(token_in(link)))
            st.rerun()


def show(sitting: Sitting) -> None:
    follow(sitting)
    if sitting.is_finished:
        _show_end(sitting)
        return
    with st.container(horizontal=True, gap="medium", vertical_alignment="center"):
        done = len(sitting.answered) / len(sitting.case_set.cases)
        st.progress(done, f"Your lecturer's set {sitting.case_set.code}")
        with st.popover("Stop early"):
            _hand_in(sitting)
    show_quiz(sitting)


def _begin(case_set: CaseSet) -> Sitting:
    sitting: Sitting | None = st.session_state.get(_SLOT)
    if sitting is None or sitting.case_set is not case_set:
        sitting = st.session_state[_SLOT] = Sitting(case_set)
        st.session_state.pop(_STUDENT, None)
    if (token := token_of(case_set)) and token != st.query_params.get(PARAMETER):
        st.query_params[PARAMETER] = token
    return sitting


def _leave() -> None:
    if sitting := st.session_state.pop(_SLOT, None):
        forget(sitting)
    st.session_state["practice:opening"] = False
    st.query_params.clear()


def _show_end(sitting: Sitting) -> None:
    with st.container(horizontal_alignment="center"), st.container(width=560):
        if sitting.gives_feedback:
            st.header(f"Finished: {score_text(sitting.marks)}", anchor=False)
            show_progress(sitting.marks)
            st.caption("This is by the key of Periolens, which your lecturer may have changed.")
        else:
            st.header("Finished", anchor=False)
            st.markdown("Your lecturer will go through the answers.")
        _hand_in(sitting)


def _hand_in(sitting: Sitting) -> None:
    if sitting.answered:
        # A form, because a download straight after typing could leave without the name.
        with st.form("practice:hand-in", border=False):
            name = st.text_input("Your name (optional)", max_chars=LONGEST_NAME)
            if st.form_submit_button("Make my results file"):
                st.session_state[_STUDENT] = name.strip()
    if (student := st.session_state.get(_STUDENT)) is not None:
        st.markdown("Give this file to your lecturer. Your answers go when you close this tab.")
        results = sitting.results(student)
        file = TeachingFile(sitting.case_set, results=results)
        file_name = results.file_name(sitting.case_set)
        download("Download my results", file.to_json, file_name, key="practice:results")
    st.button("Leave the set and clear my answers", on_click=_leave, type="tertiary")
