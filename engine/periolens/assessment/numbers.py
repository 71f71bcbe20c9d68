"""A visit's whole-mouth numbers, the end points of therapy and the risk assessment, in words."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np
import pandas as pd

from periolens.assessment.visit import Additions, visit_label
from periolens.assessment.wording import beside, bleeding_per_cent, per_cent
from periolens.clinical.dentition import count_teeth, counted_teeth, unexamined_teeth
from periolens.clinical.inflamed_area import DEEPEST_MEAN_MM, inflamed_area
from periolens.clinical.measures import bleeding_share, plaque_share, sites_at_least
from periolens.clinical.risk import LEVELS, RECALL_MONTHS, Risk, risk_assessment, with_earlier_films
from periolens.clinical.therapy import end_points
from periolens.exam import Exams

NOT_RECORDED, NO_TEETH = "not recorded", "no teeth"
BLEEDING, PLAQUE, INFLAMED_AREA, TEETH = "Bleeding", "Plaque", "Inflamed area", "Teeth"
POCKETS = {depth_mm: f"Sites ≥ {depth_mm} mm" for depth_mm in (4, 5, 6)}


class Line(TypedDict):
    label: str
    value: str
    detail: str


class RiskAxis(TypedDict):
    """`least` and `most` are positions in `LEVELS`; they differ where something is unknown."""

    label: str
    value: str
    level: str
    least: int
    most: int


class RiskSummary(TypedDict):
    level: str
    recall: str
    is_active: bool
    axes: list[RiskAxis]


def measures(exams: Exams) -> dict[str, np.ndarray]:
    """Each number for each exam, without third molars and implants. Shares run from 0 to 1."""
    is_counted = ~unexamined_teeth(exams).any(axis=1)
    return {
        BLEEDING: bleeding_share(exams),
        PLAQUE: plaque_share(exams),
        **{label: sites_at_least(exams, depth_mm) for depth_mm, label in POCKETS.items()},
        INFLAMED_AREA: inflamed_area(exams).pisa_mm2,
        TEETH: np.where(is_counted, count_teeth(counted_teeth(exams)), np.nan),
    }


def trends(exams: Sequence[Exams]) -> pd.DataFrame:
    """`measures`, with a row a visit, under its date or label."""
    labels = [visit_label(exam) or f"Visit {place}" for place, exam in enumerate(exams, 1)]
    return pd.DataFrame(measures(Exams.concat(exams)), index=labels)


def measure_lines(exam: Exams) -> list[Line]:
    area = inflamed_area(exam)
    of_wall = f"PISA, of {area.pesa_mm2[0]:,.0f} mm² of pocket wall (PESA)"
    capped = f"; mean depths held at {DEEPEST_MEAN_MM} mm" * bool(area.is_capped[0])
    details = {
        BLEEDING: "Of the sites assessed",
        PLAQUE: "Of the surfaces assessed",
        INFLAMED_AREA: "" if np.isnan(area.pesa_mm2[0]) else of_wall + capped,
    }
    texts = {label: _measure_text(label, values[0]) for label, values in measures(exam).items()}
    n_teeth = counted_teeth(exam).sum()
    if texts[TEETH] == "0":
        texts = dict.fromkeys(texts, NO_TEETH) | {TEETH: "0"}
    elif texts[TEETH] == NOT_RECORDED and n_teeth:
        texts[TEETH] = f"≥ {n_teeth}"
    return [Line(label=key, value=text, detail=details.get(key, "")) for key, text in texts.items()]


def end_point_lines(exam: Exams, *, is_partial: bool) -> list[Line]:
    found = end_points(exam)
    words = {0: "not met", 1: "met on the sites probed" if is_partial else "met", None: "unknown"}
    efp = "No site of 6 mm or more, and no bleeding site of 4 mm or more (Sanz et al. 2020)"
    feres = "At most four sites of 5 mm or more (Feres et al. 2020)"
    return [
        Line(label=label, value=words[None if np.isnan(met[0]) else int(met[0])], detail=detail)
        for label, met, detail in (
            ("EFP end point", found.efp, efp),
            ("Treat-to-target", found.feres, feres),
        )
    ]


def risk_summary(exams: Sequence[Exams], additions: Additions, *, is_active: bool) -> RiskSummary:
    """The risk at the last of a patient's exams. `is_active` says that disease is left to treat."""
    exam, is_earlier = with_earlier_films(exams[-1], _latest_films(exams))
    risk = risk_assessment(
        exam,
        quit_over_5_years=additions.quit_over_5_years,
        systemic_factor=additions.systemic_factor,
    )
    source = "" if risk.bone_loss_is_radiographic[0] else ", estimated"
    source += ", from an earlier radiograph" * bool(is_earlier[0])
    least, most = int(risk.least[0]), int(risk.most[0])
    axes = [
        RiskAxis(
            label=label,
            value=value,
            level=_span(LEVELS[axis.least[0]], LEVELS[axis.most[0]]),
            least=int(axis.least[0]),
            most=int(axis.most[0]),
        )
        for axis, (label, value) in zip(
            risk.axes.values(), _axes(exam, risk, source).items(), strict=True
        )
    ]
    recall = f"{_span(RECALL_MONTHS[most], RECALL_MONTHS[least])} months"
    recall += " once treatment is finished" * is_active
    return RiskSummary(
        level=_span(LEVELS[least], LEVELS[most]), recall=recall, is_active=is_active, axes=axes
    )


def _latest_films(exams: Sequence[Exams]) -> np.ndarray:
    """Each tooth's last radiographic bone loss, of shape (1, 32)."""
    films = pd.DataFrame([exam.bone_loss_pct[0] for exam in exams])
    return np.asarray(films.ffill().to_numpy()[-1:])


def _axes(exam: Exams, risk: Risk, source: str) -> dict[str, str]:
    bleeding, pockets, lost, bone, systemic, daily = (a.value[0] for a in risk.axes.values())
    smoking = exam.text("smoking")[0] or ("none" if daily == 0 else NOT_RECORDED)
    return {
        BLEEDING: _measure_text(BLEEDING, bleeding),
        POCKETS[5]: _measure_text(POCKETS[5], pockets),
        "Teeth lost": f"{'at least ' * bool(unexamined_teeth(exam).any())}{lost} of 28",
        "Bone loss / age": NOT_RECORDED if np.isnan(bone) else beside(bone, (0.5, 1), 2) + source,
        "Systemic factor": NOT_RECORDED if np.isnan(systemic) else "yes" if systemic else "no",
        "Smoking": f"{daily:g} a day" if daily > 0 else smoking,
    }


def _measure_text(label: str, value: float) -> str:
    if np.isnan(value):
        return NOT_RECORDED
    if label == BLEEDING:
        return bleeding_per_cent(value)
    if label == PLAQUE:
        return per_cent(value)
    return f"{value:,.0f}{' mm²' * (label == INFLAMED_AREA)}"


def _span(least: object, most: object) -> str:
    return str(least) if least == most else f"{least} to {most}"
