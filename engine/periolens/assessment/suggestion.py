"""The 2017 case, stage, extent and grade that one chart suggests, each with what decided it."""

from dataclasses import dataclass, replace

import numpy as np

from periolens.assessment.visit import Additions
from periolens.assessment.wording import beside, bleeding_per_cent, listed, mm, teeth_named
from periolens.clinical.dentition import (
    counted_teeth,
    natural_teeth,
    on_teeth,
    on_two_apart,
    unexamined_teeth,
    worst,
)
from periolens.clinical.grading import GRADES, UNKNOWN, Grading, grading
from periolens.clinical.measures import bleeding_share
from periolens.clinical.signs import rests_on_sulci
from periolens.clinical.staging import (
    CASES,
    PERIODONTITIS,
    STAGES,
    Staging,
    has_reduced_periodontium,
    opposing_pairs,
    staging,
)
from periolens.exam import Exams
from periolens.exam.sites import highest
from periolens.exam.teeth import INTERPROXIMAL, POSITION, UNIVERSAL, Numbering
from periolens.plurals import counted

REHABILITATION_NEEDED = "complex rehabilitation is needed, in the clinician's view"


@dataclass(frozen=True)
class Finding:
    """One part of a diagnosis. `value` is empty where it cannot be told, and `reason` says why.

    `band` is the stage of the attachment or bone loss whose teeth an extent counts.
    """

    value: str = ""
    reason: str = ""
    assumed: bool = False
    rests_on_sulci: bool = False
    is_override: bool = False
    is_default: bool = False
    carried_from: str = ""
    band: int = 0


NO_FINDING = Finding()


@dataclass(frozen=True)
class Suggestion:
    """Where few opposing pairs alone would give stage IV, the stage is III and `may_be_iv`."""

    case: Finding
    stage: Finding = NO_FINDING
    extent: Finding = NO_FINDING
    grade: Finding = NO_FINDING
    question: str = ""
    may_be_iv: bool = False

    @property
    def is_periodontitis(self) -> bool:
        return self.case.value == CASES[PERIODONTITIS]


def suggest(exam: Exams, additions: Additions, numbering: Numbering) -> Suggestion:
    exam = _discounted(exam, additions)
    stages = staging(exam, complex_rehabilitation=additions.complex_rehabilitation)
    assumed = bool((exam.rec_assumed[counted_teeth(exam)] == 1).any())
    reason = _case_reason(exam, stages, numbering)
    if (discounted := np.isin(UNIVERSAL, additions.discounted_teeth)).any():
        reason += f"; the clinician set aside the loss at {teeth_named(discounted, numbering, 32)}"
    case = Finding(stages.case_names[0], reason, assumed, bool(rests_on_sulci(exam, stages)[0]))
    grade = _grade(exam, additions, numbering, assumed)
    if stages.case[0] != PERIODONTITIS:
        return Suggestion(case, grade=grade)
    may_be_iv = bool(stages.rests_on_pairs[0])
    stage = int(stages.stage[0]) - may_be_iv
    is_asked = stage == 3 and additions.complex_rehabilitation is None
    return Suggestion(
        case=case,
        stage=_stage(exam, stages, stage, numbering, assumed),
        extent=_extent(stages, assumed),
        grade=grade,
        question=_question(exam, may_be_iv, numbering) if is_asked else "",
        may_be_iv=may_be_iv,
    )


def _discounted(exam: Exams, additions: Additions) -> Exams:
    """The exam as it would be without the loss that is not periodontitis."""
    teeth = np.isin(UNIVERSAL, additions.discounted_teeth)
    changes = {
        name: getattr(exam, name) * (~teeth[:, None] if name in ("cal_mm", "furcation") else ~teeth)
        for name in ("cal_mm", "furcation", "tooth_furcation", "vertical_defect_mm")
    }
    changes["bone_loss_pct"] = on_teeth(exam.bone_loss_pct, ~teeth)
    changes["pd_mm"] = np.where(teeth[:, None], np.minimum(exam.pd_mm, 3), exam.pd_mm)
    return replace(exam, **changes)


def _case_reason(exam: Exams, stages: Staging, numbering: Numbering) -> str:
    teeth = counted_teeth(exam)
    lost = teeth & (highest(exam.cal_mm, INTERPROXIMAL) >= 1)
    if stages.case[0] == PERIODONTITIS:
        if on_two_apart(lost)[0]:
            return f"interproximal attachment loss at {teeth_named(lost[0], numbering)}"
        if (bone := teeth & (exam.bone_loss_pct > 0)).any():
            return f"radiographic bone loss at {teeth_named(bone[0], numbering)}"
        return "buccal or lingual loss of 3 mm with a pocket of 4 mm on two teeth"
    if stages.case[0] < 0:
        return _why_unclassified(exam)
    bleeding = bleeding_share(exam)[0]
    pockets = teeth[..., None] & (exam.pd_mm >= 4)
    found = [
        f"{bleeding_per_cent(bleeding)} of sites bleed"
        if bleeding >= 0
        else "bleeding not recorded",
        f"{'reduced' if has_reduced_periodontium(exam)[0] else 'intact'} periodontium",
    ]
    if n_false := (pockets & ~(exam.cal_mm >= 1)).sum():
        found.append(f"{counted(n_false, 'site')} of 4 mm or more, taken as pseudopocketing")
    if lost.any():
        at = teeth_named(lost[0], numbering)
        found.append(f"interproximal loss only at {at}, and a case needs two non-adjacent teeth")
    if (natural_teeth(exam) & ~teeth & (highest(exam.pd_mm) >= 4)).any():
        found.append("third molars are not counted")
    return "; ".join(found)


def _why_unclassified(exam: Exams) -> str:
    teeth = counted_teeth(exam)
    if not on_two_apart(teeth | unexamined_teeth(exam))[0]:
        return "the case definition needs two non-adjacent natural teeth"
    if on_two_apart(teeth & (highest(exam.cal_mm, INTERPROXIMAL) >= 0))[0]:
        return "record depth and recession at buccal or lingual sites too"
    where = " on most teeth" * bool((exam.cal_mm[teeth] >= 0).any())
    return f"attachment loss is unknown{where}; record recession or radiographic bone loss"


def _stage(
    exam: Exams, stages: Staging, stage: int, numbering: Numbering, assumed: bool
) -> Finding:
    if stage == 0:
        return Finding(reason="no interproximal attachment loss is recorded")
    deciding = deciding_teeth(exam, stages, stage)
    reasons = [_criterion(exam, name, teeth, numbering) for name, teeth in deciding.items()]
    on_loss_alone = deciding.keys() <= {"attachment loss", "deep pockets"}
    return Finding(STAGES[stage - 1], "; ".join(reasons), assumed=assumed and on_loss_alone)


def deciding_teeth(exam: Exams, stages: Staging, stage: int) -> dict[str, np.ndarray]:
    """The teeth that a stage's reason names, by kind of finding. Of a loss, only the worst."""
    deciding = {
        name: found.teeth[0] for name, found in stages.criteria.items() if found.stage[0] == stage
    }
    deciding.pop("opposing pairs", None)  # Never a reason, only a question.
    losses = {
        "attachment loss": highest(exam.cal_mm[0], INTERPROXIMAL),
        "bone loss": exam.bone_loss_pct[0],
    }
    for name in deciding.keys() & losses.keys():
        deciding[name] = deciding[name] & (losses[name] == losses[name][deciding[name]].max())
    return deciding


def _criterion(exam: Exams, name: str, teeth: np.ndarray, numbering: Numbering) -> str:
    at, first = teeth_named(teeth, numbering), teeth.argmax()
    return {
        "attachment loss": (
            f"{mm(highest(exam.cal_mm[0], INTERPROXIMAL)[first])} of attachment loss at {at}"
        ),
        "bone loss": f"{exam.bone_loss_pct[0, first]:g}% radiographic bone loss at {at}",
        "tooth loss": f"{at} lost to periodontitis",
        "deep pockets": f"pockets of 6 mm or more at {at}",
        "vertical defect": f"a vertical defect of 3 mm or more at {at}",
        "furcation": f"furcation grade 2 or 3 at {at}",
        "complex rehabilitation": REHABILITATION_NEEDED,
    }[name]


def _extent(stages: Staging, assumed: bool) -> Finding:
    if stages.extent[0] < 0:
        return Finding(reason="it needs attachment or bone loss on more teeth")
    share = f"{stages.affected.sum()} of {counted(stages.assessed.sum(), 'tooth')}"
    reason = f"{share} in the worst band of loss; 30% or more is generalised"
    places = set(POSITION[stages.affected[0]].tolist())
    if places & {1, 2} and 6 in places and places <= {1, 2, 6, 7}:
        reason += ". They are all molars or incisors: consider a molar/incisor pattern"
    band = stages.criteria["attachment loss"].stage[0] or stages.criteria["bone loss"].stage[0]
    return Finding(stages.extent_names[0], reason, assumed=assumed, band=int(band))


def _grade(exam: Exams, additions: Additions, numbering: Numbering, assumed: bool) -> Finding:
    observed_mm = additions.loss_in_5_years_mm
    grades = grading(exam, loss_in_5_years_mm=observed_mm)
    # Without a rate the Workshop starts from B, so a modifier's B stands.
    grade = max(grades.by_rate[0], grades.by_smoking[0], grades.by_diabetes[0])
    if grade == UNKNOWN:
        return Finding(
            reason="no evidence of the rate: it needs the age, and attachment or bone loss"
        )
    daily, hba1c = exam.number("cigarettes_per_day")[0], exam.number("hba1c")[0]
    rate = _rate(grades, numbering) if observed_mm is None else f"{mm(observed_mm)} lost in 5 years"
    amount = f"{daily:g} cigarettes a day" if daily >= 0 else "(number a day not recorded)"
    control = f"with HbA1c {hba1c:g}%" if hba1c > 0 else "(HbA1c not recorded)"
    evidence = {
        rate: grades.by_rate[0],
        f"smoking {amount}": grades.by_smoking[0],
        f"diabetes {control}": grades.by_diabetes[0],
    }
    reasons = [reason for reason, level in evidence.items() if level == grade]
    on_estimate = reasons == [rate] and observed_mm is None and not grades.is_radiographic[0]
    return Finding(GRADES[grade], "; ".join(reasons), assumed=assumed and on_estimate)


def _rate(grades: Grading, numbering: Numbering) -> str:
    most = worst(grades.loss_pct)[0]
    source = "radiographic" if grades.is_radiographic[0] else "estimated"
    at = teeth_named(grades.loss_pct[0] == most, numbering)
    ratio = beside(grades.ratio[0], (0.25, 1), 2)
    return f"{most:.0f}% {source} bone loss at {at}, {ratio} per year of age"


def _question(exam: Exams, few_pairs: bool, numbering: Numbering) -> str:
    teeth = counted_teeth(exam)[0]
    mobile = teeth & (exam.mobility[0] >= 2)
    n_pairs = opposing_pairs(exam)[0]
    pairs = f"only {counted(n_pairs, 'opposing pair')}" if n_pairs else "no opposing pair"
    signs = {
        f"{pairs} of natural teeth": few_pairs,
        f"only {counted(teeth.sum(), 'tooth')}": teeth.sum() + unexamined_teeth(exam).sum() < 20,
        f"mobility 2 or more at {teeth_named(mobile, numbering)}": mobile.any(),
    }
    if not (found := [sign for sign, is_there in signs.items() if is_there]):
        return ""
    return (
        f"Stage IV? The chart shows {listed(found)}, but bridges and the reason for a loss matter. "
        "Does the mouth need complex rehabilitation because of periodontitis?"
    )
