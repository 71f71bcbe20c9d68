"""Examine on a budget: the chart is hidden, and each look costs points."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import streamlit as st

from periolens.assessment.headline import INDEX_WORDS
from periolens.assessment.wording import chance
from periolens.exam import Status
from periolens.exam.teeth import tooth_name
from periolens.plurals import counted
from periolens.profiles.classes import LETTERS
from periolens.profiles.model import shipped_person_model
from periolens.teaching import budget
from periolens.teaching.budget import COUNTING, SWEEPS, Step, cost
from periolens.teaching.cases import Case
from periolens.teaching.practice import next_case
from periolens.teaching.questions import teeth_in
from periolens.teaching.tasks import TASKS
from periolens_dashboard import state
from periolens_dashboard.chart.widget import Badge, show_chart
from periolens_dashboard.learning.layout import (
    CLASS_ROWS,
    chart_and_panel,
    chart_title,
    own_object,
)
from periolens_dashboard.ui.class_bars import show_class_bars
from periolens_dashboard.ui.widgets import kept

_BUDGETS = (4, 8, 12)


def _hidden_case() -> Case:
    return next_case(TASKS["ppc"], "clear", [], np.random.default_rng())


@dataclass
class Game:
    points: int
    case: Case = field(default_factory=_hidden_case)
    taken: list[Step] = field(default_factory=list)
    is_stopped: bool = False

    @property
    def open_steps(self) -> list[Step]:
        return [] if self.is_stopped else budget.open_steps(self.case.exam, self.taken, self.points)

    @cached_property
    def best(self) -> list[Step]:
        return budget.best_order(self.case.exam, self.points)

    def take(self, step: Step) -> None:
        if step in self.open_steps:
            self.taken.append(step)

    def stop(self) -> None:
        self.is_stopped = True


def show() -> None:
    chart, panel = chart_and_panel(420)
    with panel, st.container(horizontal=True, vertical_alignment="bottom"):
        points = st.segmented_control(
            "Points to spend", _BUDGETS, default=8, required=True, **kept("budget:points")
        )
        slot = f"budget:game:{points}"
        st.button("New mouth", on_click=st.session_state.pop, args=(slot, None))
    game = own_object(slot, lambda: Game(points))
    with chart:
        _show_mouth(game)
    with panel:
        if game.open_steps:
            _offer_steps(game)
        else:
            _compare(game)


def _show_mouth(game: Game) -> None:
    is_open = bool(game.open_steps)
    exam = budget.revealed(game.case.exam, game.taken) if is_open else game.case.exam
    order = {step: n for n, step in enumerate(game.taken, 1) if isinstance(step, int)}
    chart_title("Click a tooth to examine it, for 1 point" if is_open else "The whole chart")
    show_chart(
        exam,
        key="budget",
        badges={tooth: Badge(str(n)) for tooth, n in order.items()},
        badge_label="Your step",
        hidden=teeth_in(exam.status[0] == Status.UNEXAMINED),
        rows=CLASS_ROWS,
        on_click=game.take if is_open else None,
    )


def _offer_steps(game: Game) -> None:
    left = game.points - sum(map(cost, game.taken))
    open_steps = game.open_steps
    st.subheader(f"Find the class: {counted(left, 'point')} left", anchor=False)
    with st.container(horizontal=True, gap="xsmall"):
        for index in SWEEPS:
            st.button(
                f"{_name(index)} ({cost(index)})",
                on_click=game.take,
                args=(index,),
                disabled=index not in open_steps,
            )
    if COUNTING not in game.taken:
        st.caption("Once the teeth are counted, one index can be taken on all of them.")
    _show_steps(game, game.taken)
    st.button("Stop and compare", on_click=game.stop, type="primary", disabled=not game.taken)


def _compare(game: Game) -> None:
    question = game.case.questions[0]
    own = LETTERS.index(question.key[0])
    st.subheader(f"The whole chart is {question.key_text()}", anchor=False)
    with st.spinner("Finding the best order"):
        orders = {"Your order": game.taken, "The best order": game.best}
    st.markdown(
        "  \n".join(
            f"{name} gave it **{chance(budget.beliefs(game.case.exam, steps)[-1, own])}** for "
            f"{counted(sum(map(cost, steps)), 'point')}."
            for name, steps in orders.items()
        )
    )
    for tab, steps in zip(st.tabs(list(orders)), orders.values(), strict=True):
        with tab:
            _show_steps(game, steps)
    st.caption(
        "The best order takes, each time, the step that told most in simulated mouths for its "
        "points. It cannot see the chart either, so you may beat it."
    )


def _show_steps(game: Game, steps: list[Step]) -> None:
    labels = ["Before", *(f"{n}. {_name(step)}" for n, step in enumerate(steps, 1))]
    rows = dict(zip(labels, budget.beliefs(game.case.exam, steps), strict=True))
    show_class_bars(rows, shipped_person_model())


def _name(step: Step) -> str:
    if isinstance(step, int):
        return f"Tooth {tooth_name(step, state.numbering())}"
    return "Count the teeth" if step == COUNTING else INDEX_WORDS[step].capitalize()
