"""A lecturer's set on paper: the cases to hand out, and apart from them the key."""

import json
from importlib.resources import files
from typing import Any

import typst

from periolens.assessment.wording import numbering_name
from periolens.exam.teeth import Numbering
from periolens.report.chart import KEY, chart_svg
from periolens.report.drawing import FONTS
from periolens.report.visit import PAPERS
from periolens.teaching.cases import Case
from periolens.teaching.practice import SURENESS
from periolens.teaching.questions import ANSWERS, Question
from periolens.teaching.sets import CaseSet, KeyChanges


def cases_pdf(case_set: CaseSet, numbering: Numbering = "universal", paper: str = "a4") -> bytes:
    """A page a case, with boxes to tick and no answer."""
    cases = [
        {
            "origin": case.origin,
            "facts": case.facts(numbering),
            "chart": chart_svg(case.exam, numbering, _asked_row(case)),
            "questions": [
                *([each.prompt(numbering), _boxes(each)] for each in case.questions),
                ["How sure are you?", SURENESS],
            ],
        }
        for case in case_set.cases
    ]
    return _compiled(case_set, numbering, paper, cases=cases, legend=KEY)


def key_pdf(
    case_set: CaseSet, changes: KeyChanges, numbering: Numbering = "universal", paper: str = "a4"
) -> bytes:
    """Each question's answer and what decides it. A changed answer says so."""
    rows = [
        [
            str(at + 1),
            f"{question.prompt(numbering)} {case.origin}.",
            question.key_text(numbering),
            _reason(case, position, question, numbering),
        ]
        for at, (case, keyed) in enumerate(
            zip(case_set.cases, case_set.keyed(changes), strict=True)
        )
        for position, question in enumerate(keyed)
    ]
    return _compiled(case_set, numbering, paper, key=rows)


def _asked_row(case: Case) -> dict[str, list[str]]:
    return {"Asked about": ["?" * (tooth in case.teeth) for tooth in range(32)]}


def _boxes(question: Question) -> list[str]:
    return list(ANSWERS.get(question.kind, {}).values()) or ["Tooth ________"]


def _reason(case: Case, position: int, keyed: Question, numbering: Numbering) -> str:
    own = case.questions[position]
    if keyed.key != own.key:
        return f"Changed by the lecturer. Periolens gives {own.key_text(numbering)}."
    why = case.feedback(position, own.key[0], numbering)
    return f"{why.text} {why.remark}"


def _compiled(case_set: CaseSet, numbering: Numbering, paper: str, **parts: Any) -> bytes:
    content = {
        "paper": PAPERS[paper],
        "fonts": FONTS,
        "code": case_set.code,
        "numbering": numbering_name(numbering),
    }
    template = files(__package__).joinpath("teaching.typ").read_bytes()
    inputs = {"set": json.dumps(content | parts)}
    return typst.compile(template, sys_inputs=inputs, pdf_standards="a-2b")
