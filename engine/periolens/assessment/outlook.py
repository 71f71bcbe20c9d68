"""A tree's risks of tooth loss, as the summary and the printed page give them."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from periolens.assessment.visit import Additions, Visit, baseline_of, visit_label
from periolens.assessment.wording import listed
from periolens.clinical.dentition import lost_teeth
from periolens.exam.teeth import Numbering, tooth_name
from periolens.plurals import counted
from periolens.prognosis.published import PUBLISHED
from periolens.prognosis.risks import prognose
from periolens.trees.tree import Tree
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
    horizon: str
    source: str
    is_published: bool


def outlook(visits: Sequence[Visit], numbering: Numbering, tree: Tree = PUBLISHED) -> Outlook:
    """The risks belong to the latest baseline, for the teeth that are still there."""
    baseline, estimate = baseline_of(visits), Additions.of(visits).estimate_bone_loss
    found = prognose(baseline.exam, tree, estimate_bone_loss=estimate)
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
        span += " (bone loss estimated)" * bool(found.estimated[0, waiting].any())
        unsettled = (
            f"{counted(len(waiting), 'tooth')}: {span}. To narrow it, record {listed(needs)}."
        )
    when = "" if baseline is visits[-1] else f", as at the baseline {visit_label(baseline.exam)}"
    return Outlook(
        title=f"Risk of losing a tooth {horizon_text(tree)}{when}".rstrip(),
        groups=groups,
        unsettled=unsettled,
        horizon=horizon_text(tree),
        source=f"{tree.name}. {tree.about}".strip(),
        is_published=(tree.root, tree.name) == (PUBLISHED.root, PUBLISHED.name),
    )
