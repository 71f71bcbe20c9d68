"""Everything that a visit says, as plain JSON values, so that signing can freeze it."""

from collections.abc import Sequence
from typing import TypedDict

from periolens.assessment.caveats import Caveat
from periolens.assessment.comparison import Comparison, compare
from periolens.assessment.diagnosis import CHOICES, diagnose, title
from periolens.assessment.implant_lines import ImplantLine, implant_lines
from periolens.assessment.numbers import (
    Line,
    RiskSummary,
    end_point_lines,
    measure_lines,
    risk_summary,
)
from periolens.assessment.outlook import Outlook, outlook
from periolens.assessment.profile import Profile, profile
from periolens.assessment.scores import score
from periolens.assessment.suggestion import Finding
from periolens.assessment.tables import model_label
from periolens.assessment.visit import BASELINE, Additions, Visit, visit_label
from periolens.assessment.wording import listed
from periolens.clinical.therapy import disease_status, open_pockets
from periolens.exam import Exams
from periolens.exam.teeth import Numbering
from periolens.profiles.model import PersonModel, ToothModel

FORMAT = 1
_PARTIAL = "The chart is incomplete, so the disease may be worse than this."


class Diagnosis(TypedDict):
    """`parts` holds the case, and for periodontitis its stage, extent and grade."""

    title: str
    parts: list[Line]
    doubt: str
    question: str
    status: str
    is_overridden: bool


class Summary(TypedDict):
    """Teeth are named in `numbering`. What only follows therapy is empty or None at a baseline."""

    format: int
    date: str
    kind: str
    numbering: Numbering
    model: str
    tooth_model: str
    profile: Profile
    diagnosis: Diagnosis
    implants: list[ImplantLine]
    measures: list[Line]
    end_points: list[Line]
    risk: RiskSummary | None
    since_last: Comparison | None
    outlook: Outlook | None


def summarise(
    visit: Visit,
    earlier: Sequence[Visit] = (),
    *,
    numbering: Numbering = "universal",
    model: PersonModel | None = None,
    tooth_model: ToothModel | None = None,
    wait_for_presence: bool = True,
) -> Summary:
    """Summarise one visit, given the patient's `earlier` ones, oldest first.

    For an exam that is in no record, pass `LooseVisit(exam)`. `wait_for_presence` is as for
    `headline`.
    """
    exam = visit.exam
    visits = [*(before for before in earlier if before.exam.status.any()), visit]
    probed = [before.exam for before in earlier if before.exam.recorded("pd_mm")]
    scores = score(exam, model=model, tooth_model=tooth_model, stability=True)
    is_partial = bool(scores.has(Caveat.UNEXAMINED, Caveat.UNPROBED, Caveat.FEWER_SITES)[0])
    lacks_loss = bool(scores.has(Caveat.PART_LOSS)[0])
    is_treated = visit.kind != BASELINE
    exams = [each.exam for each in visits]
    implants = implant_lines(exams, numbering)
    is_active = bool(open_pockets(exam).any()) or any(line["is_diseased"] for line in implants)
    diagnosis = diagnose(visits, numbering)
    is_case = diagnosis.case.value == "periodontitis"
    findings: dict[str, Finding] = {name: getattr(diagnosis, name) for name in CHOICES}
    return Summary(
        format=FORMAT,
        date=visit_label(exam),
        kind=visit.kind,
        numbering=numbering,
        model=model_label(scores.model),
        tooth_model=model_label(scores.tooth_model),
        profile=profile(scores, numbering, wait_for_presence=wait_for_presence),
        diagnosis=Diagnosis(
            title=title(diagnosis) + _implant_disease(implants) * (not (is_case and is_treated)),
            parts=[
                _part(name, found) for name, found in findings.items() if is_case or name == "case"
            ],
            doubt=_PARTIAL * ((is_partial or lacks_loss) and bool(diagnosis.case.value)),
            question=diagnosis.question,
            status=_status(exam, implants, is_partial) if is_case and is_treated else "",
            is_overridden=any("clinician" in found.source for found in findings.values()),
        ),
        implants=implants,
        measures=measure_lines(exam),
        end_points=end_point_lines(exam, is_partial=is_partial) if is_treated else [],
        risk=risk_summary(exams, Additions.of(visits), is_active=is_active) if is_treated else None,
        since_last=compare(probed[-1], exam, numbering=numbering, model=model) if probed else None,
        outlook=outlook(visits, numbering) if is_case else None,
    )


def _part(name: str, finding: Finding) -> Line:
    marks = [finding.source] * (finding.source != "suggested") + [
        "recession assumed"
    ] * finding.assumed
    detail = f"{finding.reason} ({'; '.join(marks)})" if marks else finding.reason
    return Line(label=name.capitalize(), value=finding.value or "unknown", detail=detail)


def _status(exam: Exams, implants: list[ImplantLine], is_partial: bool) -> str:
    status = str(disease_status(exam)[0])
    if not status:
        status = "unknown until depths and bleeding are recorded"
    elif is_partial and status != "unstable":
        status += " on the sites probed"
    unassessed = any(line["is_diseased"] is None for line in implants)
    return status + _implant_disease(implants) + "; implants not all assessed" * unassessed


def _implant_disease(implants: list[ImplantLine]) -> str:
    names = [line["name"] for line in implants if line["is_diseased"]]
    return f"; peri-implant disease at {listed(names)}" if names else ""
