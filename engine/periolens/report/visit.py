"""The visit as a PDF: one page for the record, and optionally one for the patient."""

import json
import re
import unicodedata
from importlib.resources import files
from typing import Any

import typst

from periolens.assessment.summary import Summary
from periolens.assessment.visit import is_simulated
from periolens.assessment.wording import numbering_name, risk_factors
from periolens.errors import InputError
from periolens.exam import Exams
from periolens.report.chart import KEY, chart_svg, patient_svg
from periolens.report.drawing import FONTS
from periolens.report.sections import clinician_sections, patient_sections

PAPERS = {"a4": "a4", "letter": "us-letter"}
LONGEST_NAME = 300
_MISSING_GLYPH = re.compile(r'the text `"(?P<text>.+?)"` could not be displayed')
_CJK_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL")


def visit_pdf(
    exam: Exams,
    summary: Summary,
    *,
    name: str = "",
    signature: str = "",
    paper: str = "a4",
    patient_page: bool = False,
) -> bytes:
    """Print one exam with its summary. Users' text reaches Typst as data, never as markup.

    Raises
    ------
    InputError
        If no font on this machine has one of the characters; the message names a font that has.
    """
    if paper.lower() not in PAPERS:
        raise InputError(f"{paper!r} is not a paper size. Choose {' or '.join(PAPERS)}.")
    who = [words for words in (name, exam.text("patient")[0]) if words]
    if sum(map(len, who)) > LONGEST_NAME:
        raise InputError(f"The name and chart number are over {LONGEST_NAME} characters long.")
    content = {
        "paper": PAPERS[paper.lower()],
        "fonts": FONTS,
        "who": who,
        "details": risk_factors(exam),
        "visit": f"{summary['kind'].capitalize()} {summary['date']}".strip(),
        "date": summary["date"],
        "simulated": "Simulated patient" * is_simulated(exam),
        "signature": signature or "Not signed",
        "chart": chart_svg(
            exam, summary["numbering"], {"Tooth class, TPC": summary["profile"]["tpc"]}
        ),
        "key": f"Tooth numbers: {numbering_name(summary['numbering'])}. {KEY}",
        "measures": summary["measures"],
        "columns": clinician_sections(exam, summary),
        "model": summary["model"],
        "patient": patient_page
        and {
            "picture": patient_svg(exam, summary["numbering"]),
            "sections": patient_sections(exam, summary),
        },
    }
    return _compiled(_printable(content))


def _printable(content: Any) -> Any:
    """Control characters have no glyph, and would be taken for a missing font."""
    if isinstance(content, dict):
        return {key: _printable(value) for key, value in content.items()}
    if isinstance(content, list | tuple):
        return [_printable(value) for value in content]
    return (
        re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", content)
        if isinstance(content, str)
        else content
    )


def _compiled(content: dict[str, Any]) -> bytes:
    template = files(__package__).joinpath("visit.typ").read_bytes()
    inputs = {"visit": json.dumps(content)}
    try:
        # Only as PDF/A does Typst refuse a missing glyph; otherwise it prints a box.
        return typst.compile(template, sys_inputs=inputs, pdf_standards="a-2b")
    except typst.TypstError as error:
        if (missing := _MISSING_GLYPH.search(error.message)) is None:
            raise
        raise InputError(_font_advice(missing["text"])) from error


def _font_advice(text: str) -> str:
    """Noto names its fonts after the scripts, which begin the names of their characters."""
    escaped = re.match(r"\\u\{(\w+)\}", text)
    character = chr(int(escaped[1], 16)) if escaped else text[0]
    script = unicodedata.name(character, "").partition(" ")[0]
    problem = f"No font on this machine can print {character!r} (U+{ord(character):04X})."
    if not script:
        return f"{problem} Remove it from the name or the note."
    font = "CJK" if script in _CJK_SCRIPTS else script.title()
    if unicodedata.category(character).startswith("S"):
        font = "Symbols 2, or Noto Color Emoji"
    return f"{problem} Install a font that has it, such as Noto Sans {font}, and print again."
