"""Everything that a visit says, as plain JSON values, so that signing can freeze it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypedDict

from periolens.assessment.caveats import PARTIAL, Caveat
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
from periolens.assessment.scores import Scores, score
from periolens.assessment.suggestion import Finding, Suggestion
from periolens.assessment.tables import model_label
from periolens.assessment.trouble_spots import signs_in_words
from periolens.assessment.visit import Additions, Visit, is_simulated, visit_label
from periolens.assessment.wording import listed
from periolens.clinical.dentition import natural_teeth, unexamined_teeth
from periolens.clinical.therapy import disease_status, open_pockets
from periolens.clinical.visit_kinds import BASELINE
from periolens.exam.teeth import Numbering
from periolens.profiles.model import PersonModel, ToothModel
from periolens.prognosis.published import PUBLISHED
from periolens.trees.tree import Tree

FORMAT = 1
_INCOMPLETE = "The chart is incomplete, so there may be more disease than it shows."
_PART_BLEEDING = "Bleeding is blank at some probed sites, which are left out of its per cent."


class Diagnosis(TypedDict):
    """`parts` holds the case, and for periodontitis its stage, extent and grade.

    `signs` are those of disease in a mouth that is not clearly a case of periodontitis.
    """

    title: str
    source: str
    parts: list[Line]
    signs: list[str]
    is_assumed: bool
    may_be_healthy: bool
    doubt: str
    question: str
    status: str


class Summary(TypedDict):
    """Teeth are named in `numbering`. What only follows therapy is empty or None at a baseline."""

    format: int
    date: str
    kind: str
    is_simulated: bool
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
    tree: Tree = PUBLISHED,
    wait_for_presence: bool = False,
) -> Summary:
    """Summarise one visit, given the patient's `earlier` ones, oldest first.

    For an exam that is in no record, pass `LooseVisit(exam)`. The exam is taken as finished, and
    a partial one gets a provisional class; `wait_for_presence` is for a chart still being typed.
    """
    exam = visit.exam
    visits = [*(before for before in earlier if before.exam.status.any()), visit]
    probed = [before.exam for before in earlier if before.exam.recorded("pd_mm")]
    scores = score(exam, model=model, tooth_model=tooth_model, stability=True)
    # The status, end points, risk and prognosis are those of natural teeth.
    has_teeth = bool((natural_teeth(exam) | unexamined_teeth(exam)).any())
    is_treated = visit.kind != BASELINE and has_teeth
    exams = [each.exam for each in visits]
    implants = implant_lines(exams, numbering)
    is_active = bool(open_pockets(exam).any()) or any(line["is_diseased"] for line in implants)
    diagnosis = diagnose(visits, numbering)
    return Summary(
        format=FORMAT,
        date=visit_label(exam),
        kind=visit.kind,
        is_simulated=is_simulated(exam),
        numbering=numbering,
        model=model_label(scores.model),
        tooth_model=model_label(scores.tooth_model),
        profile=profile(scores, numbering, wait_for_presence=wait_for_presence),
        diagnosis=_diagnosis(diagnosis, scores, implants, numbering, is_treated=is_treated),
        implants=implants,
        measures=measure_lines(exam),
        end_points=end_point_lines(exam, is_partial=_is_partial(scores)) if is_treated else [],
        risk=risk_summary(exams, Additions.of(visits), is_active=is_active) if is_treated else None,
        since_last=compare(probed[-1], exam, numbering=numbering, model=model) if probed else None,
        outlook=outlook(visits, numbering, tree)
        if diagnosis.is_periodontitis and has_teeth
        else None,
    )


def _is_partial(scores: Scores) -> bool:
    return bool(scores.has(*PARTIAL)[0])


def _diagnosis(
    found: Suggestion,
    scores: Scores,
    implants: list[ImplantLine],
    numbering: Numbering,
    *,
    is_treated: bool,
) -> Diagnosis:
    is_called_diseased = found.is_periodontitis and not found.case.rests_on_sulci
    # An override explains old loss, but not a pocket, which may have been charted after it.
    is_explained = found.case.is_override and not open_pockets(scores.exams).any()
    signs = [] if is_called_diseased or is_explained else signs_in_words(scores.exams, numbering)
    is_said_today = found.case.is_override and not found.case.carried_from
    if signs and found.case.value == "health" and not is_said_today:
        found = Suggestion(replace(found.case, value="non-case"))
    names = list(CHOICES) if found.is_periodontitis else ["case"]
    parts: dict[str, Finding] = {name: getattr(found, name) for name in names}
    origins = {part.carried_from for part in parts.values()}
    # What is true of every part is said once, in the title or the source.
    all_assumed = all(part.assumed for part in parts.values())
    origin = origins.pop() if len(origins) == 1 else ""
    source = (
        "with the clinician's override"
        if any(p.is_override for p in parts.values())
        else "a suggestion"
    )
    has_status = found.is_periodontitis and is_treated
    return Diagnosis(
        title="; ".join([title(found), *signs[:1]])
        + ("" if has_status else _implant_disease(implants)),
        source=f"{source}, carried forward from {origin}" if origin else source,
        parts=[_part(name, part, origin, all_assumed) for name, part in parts.items()],
        signs=signs,
        is_assumed=any(part.assumed for part in parts.values()),
        may_be_healthy=found.case.rests_on_sulci,
        doubt=_doubt(found.case, scores, signs),
        question=found.question,
        status=_status(scores, implants) if has_status else "",
    )


def _doubt(case: Finding, scores: Scores, signs: list[str]) -> str:
    doubts = {
        _INCOMPLETE: scores.has(*PARTIAL, Caveat.PART_LOSS)[0] and case.value,
        _PART_BLEEDING: scores.has(Caveat.PART_BLEEDING)[0],
        f"{Caveat.ONLY_SULCI.value}.": case.rests_on_sulci and not signs,
    }
    return " ".join(doubt for doubt, applies in doubts.items() if applies)


def _part(name: str, finding: Finding, origin_of_all: str, all_assumed: bool) -> Line:
    marks = {
        "set by the clinician": finding.is_override,
        f"carried forward from {finding.carried_from}": finding.carried_from != origin_of_all,
        "recession assumed": finding.assumed and not all_assumed,
    }
    remark = "; ".join(mark for mark, applies in marks.items() if applies)
    detail = f"{finding.reason} ({remark})" if remark else finding.reason
    value = {"": "unknown", "non-case": "not met"}.get(finding.value, finding.value)
    return Line(label=name.capitalize(), value=value, detail=detail)


def _status(scores: Scores, implants: list[ImplantLine]) -> str:
    exam = scores.exams
    status = str(disease_status(exam)[0])
    if not status:
        status = "unknown until depths and bleeding are recorded"
    elif status != "unstable" and scores.has(Caveat.PART_BLEEDING)[0]:
        status += " on the sites checked for bleeding"
    elif status != "unstable" and _is_partial(scores):
        status += " on the sites probed"
    if status != "unstable" and open_pockets(exam).any():
        status += "; open pockets on a third molar"
    unsettled = any(line["is_diseased"] is None for line in implants)
    return status + _implant_disease(implants) + "; implants not all shown healthy" * unsettled


def _implant_disease(implants: list[ImplantLine]) -> str:
    names = [line["name"] for line in implants if line["is_diseased"]]
    return f"; peri-implant disease at {listed(names)}" if names else ""
