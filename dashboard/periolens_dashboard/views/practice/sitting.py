"""A student working through a lecturer's set."""

from dataclasses import dataclass, field
from uuid import uuid4

import streamlit as st

from periolens.teaching.files import LARGEST_FILE_MB, LONGEST_NAME, Reader, Results, TeachingFile
from periolens.teaching.links import PARAMETER, open_token, token_in, token_of
from periolens.teaching.practice import Response, marks_of
from periolens.teaching.sets import CaseSet
from periolens_dashboard.learning.layout import chart_and_panel, chart_title
from periolens_dashboard.ui.downloads import download
from periolens_dashboard.ui.messages import input_errors_shown
from periolens_dashboard.views.practice.progress import score_text, show_progress
from periolens_dashboard.views.practice.turn import Turn, ask, show_feedback, show_turn_chart

_SLOT = "practice:sitting"


@dataclass
class Sitting:
    """`turn` is None once the last case is done, and `student` until the file is asked for."""

    case_set: CaseSet
    turn: Turn | None
    responses: list[Response] = field(default_factory=list)
    name: str = field(default_factory=lambda: uuid4().hex)
    student: str | None = None

    def record(self, response: Response) -> None:
        self.responses.append(response)
        if not self.case_set.gives_feedback:
            self.move_on()

    def move_on(self) -> None:
        left = self.case_set.cases[len(self.responses) :]
        self.turn = Turn(left[0]) if left else None

    def file(self) -> str:
        results = Results(self.student or "", self.name, tuple(self.responses))
        return TeachingFile(self.case_set, results=results).to_json()


def current() -> Sitting | None:
    """The set in the address, or else the one already begun."""
    sitting: Sitting | None = st.session_state.get(_SLOT)
    token = st.query_params.get(PARAMETER)
    if not token or (sitting and token == token_of(sitting.case_set)):
        return sitting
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
    if (turn := sitting.turn) is None:
        _show_end(sitting)
        return
    chart, panel = chart_and_panel()
    number = len(sitting.responses) + (turn.response is None)
    is_last = number == len(sitting.case_set.cases)
    with chart:
        chart_title(f"Case {number} of {len(sitting.case_set.cases)}", turn.case.origin)
        show_turn_chart(turn)
    with panel:
        st.progress(len(sitting.responses) / len(sitting.case_set.cases), _title(sitting))
        with st.container():
            if turn.response is None:
                ask(turn, sitting.record)
            else:
                label = "Finish" if is_last else "Next case"
                st.button(label, on_click=sitting.move_on, type="primary", width="stretch")
                show_feedback(turn)
        with st.popover("Stop early"):
            _hand_in(sitting)


def _title(sitting: Sitting) -> str:
    return f"Your lecturer's set {sitting.case_set.code}"


def _begin(case_set: CaseSet) -> Sitting:
    sitting: Sitting | None = st.session_state.get(_SLOT)
    if sitting is None or sitting.case_set is not case_set:
        sitting = st.session_state[_SLOT] = Sitting(case_set, Turn(case_set.cases[0]))
    if token := token_of(case_set):
        st.query_params[PARAMETER] = token
    return sitting


def _leave() -> None:
    st.session_state.pop(_SLOT, None)
    st.session_state["practice:opening"] = False
    st.query_params.clear()


def _show_end(sitting: Sitting) -> None:
    pairs = zip(sitting.case_set.cases, sitting.responses, strict=True)
    marks = [mark for case, response in pairs for mark in marks_of(case.questions, response)]
    with st.container(horizontal_alignment="center"), st.container(width=560):
        if sitting.case_set.gives_feedback:
            st.header(f"Finished: {score_text(marks)}", anchor=False)
            show_progress(marks)
            st.caption("This is by the key of Periolens, which your lecturer may have changed.")
        else:
            st.header("Finished", anchor=False)
            st.markdown("Your lecturer will go through the answers.")
        _hand_in(sitting)


def _hand_in(sitting: Sitting) -> None:
    if sitting.responses:
        # A form, because a download straight after typing could leave without the name.
        with st.form("practice:hand-in", border=False):
            name = st.text_input("Your name (optional)", max_chars=LONGEST_NAME)
            if st.form_submit_button("Make my results file"):
                sitting.student = name.strip()
    if sitting.student is not None:
        st.markdown("Give this file to your lecturer. Your answers are kept nowhere else.")
        file_name = f"results-{sitting.case_set.code}-{sitting.name[:6]}.json"
        download("Download my results", sitting.file, file_name, key="practice:results")
    st.button("Leave the set", on_click=_leave, type="tertiary")
