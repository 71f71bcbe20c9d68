"""Practising alone."""

import streamlit as st

from periolens.teaching.practice import DIFFICULTIES, Mark, confusions
from periolens.teaching.rounds import Endless
from periolens.teaching.tasks import TASKS
from periolens_dashboard.learning.layout import own_object
from periolens_dashboard.ui.widgets import kept
from periolens_dashboard.views.practice.progress import score_text, show_progress
from periolens_dashboard.views.practice.quiz import follow, show_quiz
from periolens_dashboard.views.practice.sitting import offer_sets


def show() -> None:
    with st.container(horizontal=True, gap="small"):
        task = _choice("Question", {name: task.title for name, task in TASKS.items()})
        difficulty = _choice("Difficulty", {name: name.capitalize() for name in DIFFICULTIES})
        cases = own_object(f"practice:cases:{task}", lambda: Endless(TASKS[task], difficulty))
        follow(cases)
        cases.set_difficulty(difficulty)
        st.space("stretch")
        _progress(cases.marks)
        offer_sets()
    cases.draw(cases.at)
    if cases.at in cases.answered:
        cases.draw(cases.at + 1)
    show_quiz(cases)
    cases.draw(cases.at + 1)  # While the student thinks, so that the feedback need not wait.


def _choice(label: str, names: dict[str, str]) -> str:
    chosen = st.segmented_control(
        label,
        list(names),
        default=next(iter(names)),
        required=True,
        format_func=names.__getitem__,
        label_visibility="collapsed",
        **kept(f"practice:{label}"),
    )
    return str(chosen)


def _progress(marks: list[Mark]) -> None:
    label = f"Progress: {score_text(marks)}" if marks else "Progress"
    popover = st.popover(label, disabled=not marks, key="practice:progress", on_change="rerun")
    if popover.open:
        with popover:
            show_progress(marks)
            if confusions(marks):
                st.caption("The coming cases lean towards what you confuse.")
