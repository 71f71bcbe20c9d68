"""What the summary says of the class: why this one, how firm it is, and what is known of it."""

from typing import TypedDict

import numpy as np

from periolens.assessment.headline import headline_of
from periolens.assessment.scores import Scores
from periolens.assessment.wording import known, listed, per_cent
from periolens.exam.teeth import Numbering
from periolens.profiles.explain import explain
from periolens.profiles.items import ppc_items

_STUDY = (
    "in 4,682 adults classed by the original model "
    "(Morelli et al. 2018, J Periodontol, PMC6125718)."
)
PUBLISHED_RISKS = {
    "D": f"Adjusted relative risk of tooth loss 3.8 (95% CI 2.9 to 5.1), {_STUDY}",
    "G": (
        "Adjusted relative risk of tooth loss 3.6 (95% CI 2.6 to 5.0) and of progression "
        f"5.7 (2.2 to 14.7), {_STUDY}"
    ),
}


class Profile(TypedDict):
    """`letter` is empty for a mouth with no class. `teeth` are the indices that weigh most."""

    letter: str
    title: str
    meaning: str
    probabilities: dict[str, float]
    runner_up: str
    structural: str
    alert: str
    provisional: list[str]
    notes: list[str]
    firmness: str
    kept: float | None
    is_borderline: bool
    reasons_for: list[str]
    reasons_against: list[str]
    teeth: list[int]
    published_risk: str
    cdc_aap: str
    coverage: str
    not_recorded: list[str]
    tpc: list[str]
    tpc_names: dict[str, str]


def profile(scores: Scores, numbering: Numbering, *, wait_for_presence: bool) -> Profile:
    """From one mouth that was scored with its stability."""
    said = headline_of(scores, numbering=numbering, wait_for_presence=wait_for_presence)
    model, tooth_model = scores.model, scores.tooth_model
    trials = scores.stability if said.ppc else None
    why = explain(ppc_items(scores.exams), model) if said.ppc else None
    is_borderline = bool(trials and trials.is_borderline[0])
    title = said.ppc.title if said.ppc else "No class"
    if said.ppc and said.ppc.name == "Health" and said.alert:
        title += " (but signs of disease)"
    if trials and is_borderline:
        title = f"Borderline: {title} or {said.probabilities[trials.rival[0]].title}"
    letter = said.ppc.letter if said.ppc else ""
    return Profile(
        letter=letter,
        title=title,
        meaning=said.waiting or said.meaning,
        probabilities={entry.letter: entry.share for entry in said.probabilities},
        runner_up=said.runner_up.title if said.runner_up else "",
        structural=said.structural.title if said.structural else "",
        alert=said.alert,
        provisional=list(said.provisional) if said.ppc else [],
        notes=list(said.notes),
        firmness=_firmness(trials.kept_by_reprobing, trials.kept_by_reconstructions)
        if trials
        else "",
        kept=known(trials.kept[0]) if trials else None,
        is_borderline=is_borderline,
        reasons_for=[reason.text for reason in why.reasons_for()] if why else [],
        reasons_against=[reason.text for reason in why.reasons_against(2)] if why else [],
        teeth=why.weightiest_teeth() if why else [],
        published_risk=PUBLISHED_RISKS.get(letter, "") if model.has_paper_classes else "",
        cdc_aap=said.cdc_aap,
        coverage=said.coverage,
        not_recorded=list(said.indices_not_recorded) if said.ppc else [],
        tpc=list(said.tpc),
        tpc_names=dict(zip(tooth_model.letters, tooth_model.class_names, strict=True)),
    )


def _firmness(reprobing: np.ndarray, reconstructions: np.ndarray) -> str:
    kept = {
        "simulated re-probings": reprobing[0],
        "alternative reconstructions": reconstructions[0],
    }
    shares = [f"{per_cent(share)} of {trials}" for trials, share in kept.items() if share >= 0]
    return f"The class holds in {listed(shares)}." if shares else ""
