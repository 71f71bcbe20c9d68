"""Practising alone."""

from dataclasses import dataclass, field

import numpy as np
import streamlit as st

from periolens.teaching.cases import Case
from periolens.teaching.practice import DIFFICULTIES, Mark, Response, confusions, next_case
from periolens.teaching.tasks import TASKS
from periolens_dashboard.learning.layout import chart_and_panel, chart_title, kept, setting
from periolens_dashboard.views.practice.progress import score_text, show_progress
from periolens_dashboard.views.practice.sitting import offer_sets
from periolens_dashboard.views.practice.turn import Turn, ask, show_feedback, show_turn_chart


@dataclass
class Run:
    """One task's cases so far. `upcoming` is drawn while the student reads the feedback."""

    task: str
    difficulty: str = ""
    marks: list[Mark] = field(default_factory=list)
    answered: int = 0
    turn: Turn | None = None
    upcoming: Case | None = None

    def current(self, difficulty: str) -> Turn:
        if difficulty != self.difficulty:
            self.difficulty, self.turn, self.upcoming = difficulty, None, None
        if self.turn is None:
            self.turn, self.upcoming = Turn(self.prepare()), None
        return self.turn

    def prepare(self) -> Case:
        if self.upcoming is None:
            rng = np.random.default_rng()
            self.upcoming = next_case(TASKS[self.task], self.difficulty, self.marks, rng)
            _ = self.upcoming.questions
        return self.upcoming

    def record(self, _: Response) -> None:
        self.marks += self.turn.marks if self.turn else []
        self.answered += 1

    def move_on(self) -> None:
        if self.turn and self.turn.response:
            self.turn = None


def show() -> None:
    chart, panel = chart_and_panel()
    with panel, st.container(horizontal=True, gap="xsmall"):
        task = st.selectbox(
            "Question",
            list(TASKS),
            format_func=lambda t: TASKS[t].title,
            **setting("practice:task"),
        )
        difficulty = st.selectbox(
            "Difficulty",
            DIFFICULTIES,
            format_func=str.capitalize,
            width=135,
            **setting("practice:difficulty"),
        )
    run = kept(f"practice:run:{task}", lambda: Run(task))
    turn = run.current(difficulty)
    with chart:
        chart_title(f"Case {run.answered + (turn.response is None)}", turn.case.origin)
        show_turn_chart(turn)
    with panel:
        with st.container():
            if turn.response is None:
                ask(turn, run.record)
            else:
                st.button("Next case", on_click=run.move_on, type="primary", width="stretch")
                show_feedback(turn)
        with st.container(horizontal=True, gap="xsmall"):
            _progress(run.marks)
            offer_sets()
    if turn.response is not None:
        run.prepare()


def _progress(marks: list[Mark]) -> None:
    label = f"Progress: {score_text(marks)}" if marks else "Progress"
    popover = st.popover(label, disabled=not marks, key="practice:progress", on_change="rerun")
    if popover.open:
        with popover:
            show_progress(marks)
            if confusions(marks):
                st.caption("The next cases lean towards what you confuse.")
