"""A line for each implant: depth, bleeding, pus, change since its baseline, and the suggestion."""

from collections.abc import Sequence
from itertools import takewhile
from typing import TypedDict

import numpy as np

from periolens.assessment.wording import mm
from periolens.clinical.change import POSSIBLE_MM
from periolens.clinical.implants import CONDITIONS, HEALTH, Implants, implant_conditions
from periolens.exam import Exams, Status
from periolens.exam.teeth import Numbering, tooth_name


class ImplantLine(TypedDict):
    """`is_diseased` is None where bleeding was not recorded, or a dry implant has deepened."""

    tooth: int
    name: str
    condition: str
    findings: str
    is_diseased: bool | None


def implant_lines(exams: Sequence[Exams], numbering: Numbering) -> list[ImplantLine]:
    """The implants of the last exam. The baseline of each is the first exam that probed it."""
    *earlier, exam = exams
    lines = []
    for tooth in np.flatnonzero(exam.status[0] == Status.IMPLANT).tolist():
        baseline = _baseline(earlier, tooth)
        found = implant_conditions(exam, baseline)
        code = found.condition[0, tooth]
        unsettled = "not clearly healthy" if found.bleeds[0, tooth] == 0 else "not assessed"
        line = ImplantLine(
            tooth=tooth,
            name=tooth_name(tooth, numbering),
            condition=CONDITIONS[code] if code >= 0 else unsettled,
            findings=_findings(found, tooth),
            is_diseased=bool(code != HEALTH) if code >= 0 else None,
        )
        lines.append(line)
    return lines


def _baseline(earlier: Sequence[Exams], tooth: int) -> Exams | None:
    """An implant that was taken out says nothing of the one that replaced it."""
    maybe_there = (Status.IMPLANT, Status.UNEXAMINED)
    since_placed = takewhile(lambda exam: exam.status[0, tooth] in maybe_there, reversed(earlier))
    probed = [exam for exam in since_placed if (exam.pd_mm[0, tooth] >= 0).any()]
    return probed[-1] if probed else None


def _findings(found: Implants, tooth: int) -> str:
    depth, deepening = found.depth_mm[0, tooth], found.deepening_mm[0, tooth]
    words = [
        "not probed" if np.isnan(depth) else f"deepest {mm(depth)}",
        _yes_or_no("bleeding", found.bleeds[0, tooth]),
        _yes_or_no("pus", found.suppurates[0, tooth]),
    ]
    if np.isnan(deepening):
        words.append("no baseline to compare")
    elif deepening >= POSSIBLE_MM:
        words.append(f"{mm(deepening)} deeper than at baseline")
    else:
        words.append("no deepening beyond probing error since baseline")
    if (bone := found.bone_lost_pct[0, tooth]) >= 0:
        words.append(f"{bone:g}% more bone lost" if bone else "no further bone loss")
    elif deepening >= POSSIBLE_MM:
        words.append("compare radiographs")
    return ", ".join(words)


def _yes_or_no(finding: str, value: float) -> str:
    return f"{finding} not recorded" if np.isnan(value) else finding if value else f"no {finding}"
