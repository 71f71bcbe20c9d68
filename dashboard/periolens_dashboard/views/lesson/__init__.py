"""The guided lesson: short steps, each with something to do."""

import streamlit as st

from periolens_dashboard.learning.layout import enlarge
from periolens_dashboard.ui.widgets import kept
from periolens_dashboard.views.lesson import classes, reading, reasoning

STEPS = {
    "Read a chart": reading.read_a_chart,
    "The seven indices": reading.seven_indices,
    "The seven profile classes": classes.person_classes,
    "The seven tooth classes": classes.tooth_classes,
    "A class is not a stage": classes.not_a_stage,
    "What plaque and inflammation weigh": classes.weight_of_hygiene,
    "Bayes' theorem with part of an exam": reasoning.bayes,
    "A tooth's prognosis": reasoning.prognosis,
    "What the model cannot tell": reasoning.limits,
}
_TITLES = list(STEPS)
_STEP = "lesson:step"


def show() -> None:
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        at = st.selectbox(
            "Step",
            range(len(STEPS)),
            format_func=lambda at: f"Step {at + 1} of {len(STEPS)}: {_TITLES[at]}",
            label_visibility="collapsed",
            width=520,
            **kept(_STEP),
        )
        st.button("Back", on_click=_go, args=(at - 1,), disabled=at == 0)
        st.button("Next step", on_click=_go, args=(at + 1,), disabled=at + 1 == len(STEPS))
        st.space("stretch")
        if st.toggle("Large type"):
            enlarge()
    STEPS[_TITLES[at]]()


def _go(at: int) -> None:
    st.session_state[_STEP] = at
