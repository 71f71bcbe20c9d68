"""A round, as the chart widget asks it. Nothing of a key is sent before the answer."""

from typing import Any

import streamlit as st

from periolens.errors import InputError
from periolens.exam.teeth import tooth_name
from periolens.teaching.cases import Case
from periolens.teaching.files import LONGEST_NAME
from periolens.teaching.practice import SURENESS, Mark
from periolens.teaching.questions import Question
from periolens.teaching.rounds import Round, Sitting
from periolens_dashboard import state
from periolens_dashboard.chart.assets import component
from periolens_dashboard.chart.widget import chart_data
from periolens_dashboard.learning.cases import case_look

_quiz = component("quiz")
_LEFT = "practice:left"


def follow(round_: Round) -> None:
    """Take the browser's progress: all that it has of the round, so a repeat does no harm."""
    match (st.session_state.get(_key()) or {}).get("progress"):
        case {"round": str(name), "set": code, "at": int(at), "responses": dict(responses)}:
            if code and code == _code(round_) and not round_.answered:
                round_.name = name[:LONGEST_NAME]  # The tab began this set before a reload.
            if name == round_.name:
                round_.follow(at, responses)
        case sent if sent is not None:
            raise InputError("The browser sent answers that could not be read. Reload the page.")


def show_quiz(round_: Round) -> None:
    cards = {
        at: _card(round_, at, case)
        for at in (round_.at, round_.at + 1)
        if (case := round_.case(at))
    }
    data = {
        "round": round_.name,
        "set": _code(round_),
        "left": st.session_state.get(_LEFT),
        "at": round_.at,
        "cards": cards,
        "givesFeedback": round_.gives_feedback,
        "sureness": SURENESS,
    }
    _quiz(key=_key(), data=data, on_progress_change=lambda: None)


def forget(sitting: Sitting) -> None:
    """Have the browser drop its answers, so that the set can be begun afresh."""
    st.session_state[_LEFT] = sitting.name


def _key() -> str:
    """A new key drops the last message about a sitting that was left."""
    return f"quiz-{st.session_state.get(_LEFT)}"


def _code(round_: Round) -> str | None:
    """The same cases with and without feedback are two sittings."""
    if isinstance(round_, Sitting):
        return f"{round_.case_set.code}:{round_.gives_feedback}"
    return None


def _card(round_: Round, at: int, case: Case) -> dict[str, Any]:
    heading = {
        "title": round_.title(at),
        "origin": case.origin,
        "facts": case.facts(state.numbering()),
    }
    if at not in round_.answered or not round_.gives_feedback:
        return heading | _asking(case)
    onward = "Next case" if round_.case(at + 1) else "Finish"
    return heading | _feedback(case, round_.answered[at]) | {"onward": onward}


def _asking(case: Case) -> dict[str, Any]:
    return {
        "chart": chart_data(case.exam, case_look(case), clickable=case.task.name == "risk"),
        "questions": [_question(question) for question in case.questions],
    }


def _question(question: Question) -> dict[str, Any]:
    numbering = state.numbering()
    options = [(answer, question.name(answer, numbering)) for answer in question.options]
    return {"kind": question.kind, "prompt": question.prompt(numbering), "options": options}


def _feedback(case: Case, marks: list[Mark]) -> dict[str, Any]:
    verdicts = [_verdict(case, position, mark) for position, mark in enumerate(marks)]
    lit = next((point["teeth"] for point in verdicts[0]["points"] if point["isLit"]), ())
    look = case_look(case, case.questions, lit)
    return {"chart": chart_data(case.exam, look), "verdicts": verdicts}


def _verdict(case: Case, position: int, mark: Mark) -> dict[str, Any]:
    numbering, question, tooth = state.numbering(), mark.question, mark.question.tooth
    why = case.feedback(position, mark.given, numbering)
    is_explained = tooth is None or not mark.is_right
    points = [
        # The teeth that were asked about stay marked.
        {
            "text": point.text,
            "teeth": () if case.teeth else point.teeth,
            "isLit": (position, at) == (0, why.focus),
        }
        for at, point in enumerate(why.points if is_explained else ())
    ]
    given = question.name(mark.given, numbering)
    return {
        "isRight": mark.is_right,
        "subject": "" if tooth is None else f"Tooth {tooth_name(tooth, numbering)} ",
        "key": question.key_text(numbering),
        "said": "" if question.key == (mark.given,) else f" You said {given}.",
        "lead": f"{why.lead}:",
        "points": points,
        "remark": why.remark if is_explained else "",
    }
