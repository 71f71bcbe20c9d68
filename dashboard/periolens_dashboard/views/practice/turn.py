"""One case, from the question to the feedback. Nothing of the key is sent before the answer."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from uuid import uuid4

import streamlit as st

from periolens.exam.teeth import tooth_name
from periolens.teaching.cases import Case
from periolens.teaching.practice import SURENESS, Mark, Response, marks_of
from periolens.teaching.questions import Feedback, Question, answer_of, tooth_of
from periolens_dashboard import state
from periolens_dashboard.learning.cases import show_case_chart, show_facts, show_reasons
from periolens_dashboard.ui.messages import plain


@dataclass
class Turn:
    case: Case
    response: Response | None = None
    name: str = field(default_factory=lambda: uuid4().hex)

    def key(self, part: object) -> str:
        return f"practice:{self.name}:{part}"

    @property
    def marks(self) -> list[Mark]:
        return marks_of(self.case.questions, self.response) if self.response else []

    @cached_property
    def feedback(self) -> list[Feedback]:
        """Asked for only once there is a response."""
        return [
            self.case.feedback(position, mark.given, state.numbering())
            for position, mark in enumerate(self.marks)
        ]


def show_turn_chart(turn: Turn) -> None:
    case = turn.case
    if turn.response is not None:
        lit = turn.feedback[0].teeth(st.session_state.get(turn.key("point")))
        show_case_chart(case, key="practice", keyed=case.questions, lit=lit)
        return
    is_picking = case.task.name == "risk"
    picked = st.session_state.get(turn.key(0)) if is_picking else None
    lit = () if picked is None else (tooth_of(picked),)
    clicked = show_case_chart(case, key="practice", lit=lit, clickable=is_picking)
    if is_picking and clicked is not None and answer_of(clicked) in case.questions[0].options:
        st.session_state[turn.key(0)] = answer_of(clicked)
        st.rerun()


def ask(turn: Turn, on_answer: Callable[[Response], None]) -> None:
    def answer(sure: int) -> None:
        given = [st.session_state.get(turn.key(at)) for at in range(len(turn.case.questions))]
        # A second click can arrive before the page has moved on.
        if turn.response is None and None not in given:
            turn.response = Response(tuple(map(str, given)), sure)
            on_answer(turn.response)

    show_facts(turn.case)
    given = [_choice(question, turn.key(at)) for at, question in enumerate(turn.case.questions)]
    st.markdown("**How sure are you?**")
    with st.container(horizontal=True, gap="xsmall"):
        for sure, word in enumerate(SURENESS):
            st.button(word, on_click=answer, args=(sure,), type="primary", disabled=None in given)


def show_feedback(turn: Turn) -> None:
    numbering = state.numbering()
    for mark, why in zip(turn.marks, turn.feedback, strict=True):
        question = mark.question
        tooth = question.tooth
        subject = "" if tooth is None else f"Tooth {tooth_name(tooth, numbering)} &nbsp; "
        said = "" if question.key == (mark.given,) else f" You said {_name(question, mark.given)}."
        verdict = ":green[**✓ Right:**]" if mark.is_right else ":red[**✗ Not this time:**]"
        with st.container(border=True, gap="xsmall"):
            st.markdown(f"{subject}{verdict} **{question.key_text(numbering)}.**{said}")
            if len(turn.marks) == 1:
                _choose_point(why, turn.key("point"))
            elif not (mark.is_right and tooth is not None):
                show_reasons(why)


def _choose_point(why: Feedback, key: str) -> None:
    texts = [plain(point.text) for point in why.points]
    label = f"{plain(why.lead)}. Choose a line to mark the teeth that decide."
    st.radio(label, range(len(texts)), why.focus, texts.__getitem__, key=key)
    if why.remark:
        st.caption(plain(why.remark))


def _name(question: Question, answer: str) -> str:
    return question.name(answer, state.numbering())


def _choice(question: Question, key: str) -> str | None:
    label, name = f"**{question.prompt(state.numbering())}**", partial(_name, question)
    if question.kind == "ppc":
        return st.radio(label, question.options, None, name, key=key)
    if question.kind in ("stage", "grade"):
        return st.pills(label, question.options, format_func=name, key=key)
    hint = "Click it on the chart, or choose" if question.kind == "risk" else "Choose a class"
    return st.selectbox(label, question.options, None, name, key=key, placeholder=hint)
