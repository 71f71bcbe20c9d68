"""The diagnosis over a patient's visits: suggested, carried forward, or set by the clinician."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from periolens.assessment.suggestion import (
    NO_FINDING,
    REHABILITATION_NEEDED,
    Finding,
    Suggestion,
    suggest,
)
from periolens.assessment.visit import Additions, Visit, visit_label
from periolens.assessment.wording import capital
from periolens.clinical.grading import GRADES
from periolens.clinical.staging import CASES, EXTENTS, STAGES, case_by_bleeding
from periolens.errors import InputError
from periolens.exam import Exams
from periolens.exam.teeth import Numbering

CHOICES = {"case": CASES[:-1], "stage": STAGES, "extent": EXTENTS, "grade": GRADES}
"""What an override may say of each part."""
_RISING = {
    "case": ("periodontitis",),
    "stage": STAGES,
    "extent": ("molar/incisor", "localised", "generalised"),
    "grade": GRADES,
}
_DEFAULT_GRADE = "B"
_CASE_TITLES = {"health": "periodontal health", "non-case": "not a periodontitis case"}


@dataclass(frozen=True)
class _Part:
    """`peak` is the highest that any chart has suggested, which an override may have set aside."""

    finding: Finding = NO_FINDING
    peak: int = -1


def checked_override(values: Mapping[str, str | None], reason: str) -> dict[str, str] | None:
    """The addition called `override`; None if it overrides nothing."""
    chosen = {part: value for part, value in values.items() if value}
    for part, value in chosen.items():
        if value not in CHOICES.get(part, ()):
            raise InputError(f"{value!r} is not a possible {part}.")
    if chosen and not reason.strip():
        raise InputError("Give the reason for the override.")
    if chosen.get("case", "periodontitis") != "periodontitis" and len(chosen) > 1:
        raise InputError("Only periodontitis has a stage, an extent and a grade.")
    return chosen | {"reason": reason.strip()} if chosen else None


def diagnose(visits: Sequence[Visit], numbering: Numbering) -> Suggestion:
    """The diagnosis at the last of a patient's visits, which run oldest first.

    Treatment never lowers it. An override holds until a chart suggests worse than any before it.
    """
    parts, now = dict.fromkeys(CHOICES, _Part()), Suggestion(NO_FINDING)
    for position, visit in enumerate(visits):
        if position:
            origin = visit_label(visits[position - 1].exam) or "the visit before"
            parts = {name: _carried(part, origin) for name, part in parts.items()}
        additions = Additions.of(visits[: position + 1])
        before, now = now, suggest(visit.exam, additions, numbering)
        parts = _overridden(_raised(parts, now), visit.additions.get("override") or {})
        if before.may_be_iv and not now.may_be_iv and additions.complex_rehabilitation is None:
            now = replace(now, question=before.question, may_be_iv=True)
    found = {name: part.finding for name, part in parts.items()}
    found["case"] = _as_it_bleeds_now(found["case"], visits[-1].exam)
    return _concluded(found, now, additions)


def title(diagnosis: Suggestion) -> str:
    """Such as "Generalised periodontitis, stage III, grade B"."""
    findings = (diagnosis.case, diagnosis.stage, diagnosis.extent, diagnosis.grade)
    case, stage, extent, grade = (finding.value for finding in findings)
    if not case:
        return "Not classified"
    words = [
        _CASE_TITLES.get(case) or f"{extent} {case}".strip(),
        stage and f"stage {stage}{' or IV' * diagnosis.may_be_iv}",
        grade and f"grade {grade}{' by default' * diagnosis.grade.is_default}",
    ]
    text = ", ".join(filter(None, words))
    if any(finding.assumed for finding in findings):
        text += " (recession assumed)"
    elif diagnosis.case.rests_on_sulci:
        text += " (only if recession is truly 0)"
    return capital(text)


def _rank(name: str, finding: Finding) -> int:
    return _RISING[name].index(finding.value) if finding.value in _RISING[name] else -1


def _carried(part: _Part, origin: str) -> _Part:
    if part.finding.carried_from or not part.finding.value:
        return part
    return replace(part, finding=replace(part.finding, carried_from=origin))


def _as_it_bleeds_now(case: Finding, exam: Exams) -> Finding:
    """An earlier override rules out periodontitis, but cannot say how the gums are today."""
    now = CASES[case_by_bleeding(exam)[0]]
    if not case.carried_from or case.value in ("periodontitis", now):
        return case
    reason = f"{case.reason}; it was {case.value} then, and now follows this visit's bleeding"
    return replace(case, value=now, reason=reason)


def _raised(parts: dict[str, _Part], now: Suggestion) -> dict[str, _Part]:
    own: dict[str, Finding] = {name: getattr(now, name) for name in parts}
    if _rank("case", own["case"]) < 0 and _rank("case", parts["case"].finding) < 0:
        # Health and gingivitis come and go, so nothing of them is carried.
        return {name: _Part(own[name]) for name in parts}
    stage, extent = parts["stage"], parts["extent"].finding
    if _rises("stage", stage, own["stage"]):
        # The extent belongs to its stage: generalised stage II does not make stage III generalised.
        was_case = _rank("case", parts["case"].finding) == 0
        parts = parts | dict.fromkeys(["extent"] if was_case else parts, _Part())
    elif own["stage"].value != stage.finding.value or own["extent"].band < extent.band:
        own["extent"] = NO_FINDING
    return {name: _higher(name, part, own[name]) for name, part in parts.items()}


def _rises(name: str, part: _Part, own: Finding) -> bool:
    return _rank(name, own) > max(part.peak, _rank(name, part.finding))


def _higher(name: str, part: _Part, own: Finding) -> _Part:
    rank = _rank(name, own)
    if _rises(name, part, own) or (own.reason and not part.finding.value):
        return _Part(own, rank)
    was_doubted, is_doubted = (each.assumed or each.rests_on_sulci for each in (part.finding, own))
    if was_doubted and not is_doubted and own.value == part.finding.value:
        return replace(part, finding=own)
    return replace(part, peak=max(part.peak, rank))


def _overridden(parts: dict[str, _Part], override: Mapping[str, Any]) -> dict[str, _Part]:
    values = {name: override[name] for name in parts if name in override}
    if values and _rank("case", parts["case"].finding) < 0:
        values.setdefault("case", "periodontitis")
    for name, value in values.items():
        replaced = parts[name].finding.value or "nothing"
        reason = override["reason"] + f" (in place of {replaced})" * (replaced != value)
        parts = parts | {name: _Part(Finding(value, reason, is_override=True), parts[name].peak)}
    return parts


def _concluded(found: dict[str, Finding], now: Suggestion, additions: Additions) -> Suggestion:
    if found["case"].value != "periodontitis":
        return Suggestion(found["case"])
    unknown = Finding(reason="the chart does not show it")
    found = {name: finding if finding.reason else unknown for name, finding in found.items()}
    if not found["grade"].value:
        found["grade"] = replace(found["grade"], value=_DEFAULT_GRADE, is_default=True)
    if additions.molar_incisor and not found["extent"].is_override:
        found["extent"] = Finding("molar/incisor", "the pattern that the clinician saw")
    stage = found["stage"]
    if stage.value == "III" and additions.complex_rehabilitation and not stage.is_override:
        found["stage"] = Finding("IV", REHABILITATION_NEEDED)
    is_open = found["stage"].value == "III" and not stage.is_override
    return Suggestion(**found, question=now.question * is_open, may_be_iv=now.may_be_iv and is_open)
