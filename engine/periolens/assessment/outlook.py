"""The published tree's risks of tooth loss, as the summary and the printed page give them."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from periolens.assessment.visit import BASELINE, Additions, Visit, visit_label
from periolens.assessment.wording import counted, listed
from periolens.clinical.dentition import lost_teeth
from periolens.exam.teeth import Numbering, tooth_name
from periolens.prognosis.risks import prognose
from periolens.trees.wording import horizon_text, of_100, risk_text


class RiskGroup(TypedDict):
    """Teeth with one risk. `is_estimated` marks those whose bone loss is an estimate."""

    risk: str
    of_100: str
    teeth: list[int]
    names: list[str]
    is_estimated: bool


class Outlook(TypedDict):
    """`groups` run from the highest risk. `unsettled` says which teeth need what recorded."""

    title: str
    groups: list[RiskGroup]
    unsettled: str
    source: str


def outlook(visits: Sequence[Visit], numbering: Numbering) -> Outlook:
    """The risks belong to the latest baseline, for the teeth that are still there."""
    baseline = next((visit for visit in reversed(visits) if visit.kind == BASELINE), visits[0])
    found = prognose(baseline.exam, estimate_bone_loss=Additions.of(visits).estimate_bone_loss)
    teeth = found.covered[0] & ~lost_teeth(visits[-1].exam)[0]
    by_risk: dict[tuple[float, bool], list[int]] = {}
    for tooth in np.flatnonzero(teeth & (found.group[0] > 0)).tolist():
        key = float(found.lowest[0, tooth]), bool(found.estimated[0, tooth])
        by_risk.setdefault(key, []).append(tooth)
    groups = [
        RiskGroup(
            risk=risk_text(risk),
            of_100=of_100(risk),
            teeth=group,
            names=[tooth_name(tooth, numbering) for tooth in group],
            is_estimated=is_estimated,
        )
        for (risk, is_estimated), group in sorted(by_risk.items(), reverse=True)
    ]
    unsettled = ""
    if waiting := np.flatnonzero(teeth & (found.group[0] == 0)).tolist():
        needs = dict.fromkeys(need.lower() for tooth in waiting for need in found.needed(0, tooth))
        span = risk_text(found.lowest[0, waiting].min(), found.highest[0, waiting].max())
        unsettled = (
            f"{counted(len(waiting), 'tooth')}: {span}. To narrow it, record {listed(needs)}."
        )
    when = f", as at the baseline {visit_label(baseline.exam)}".rstrip() * (
        baseline is not visits[-1]
    )
    return Outlook(
        title=f"Risk of losing a tooth {horizon_text(found.tree)}{when}",
        groups=groups,
        unsettled=unsettled,
        source=f"{found.tree.name}. {found.tree.about}",
    )
