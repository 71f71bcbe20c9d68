"""Which visit the page shows, and its summary: the signed one if there is one."""

import datetime as dt
from dataclasses import dataclass
from typing import cast

from periolens.assessment.summary import Summary, summarise
from periolens.assessment.visit import LooseVisit, Visit, is_simulated
from periolens.assessment.wording import numbering_name
from periolens.clinical.visit_kinds import BASELINE
from periolens.exam import Exams
from periolens_dashboard import state
from periolens_dashboard.prognosis_state import tree_in_use


@dataclass(frozen=True)
class Shown:
    """`visits` are all of the patient's, oldest first; the open one is at `position`."""

    summary: Summary
    visits: list[Visit]
    position: int
    name: str
    title: str
    signature: str

    @property
    def exam(self) -> Exams:
        return self.visits[self.position].exam

    @property
    def subtitle(self) -> str:
        visit = f"{self.summary['kind'].capitalize()} {self.summary['date']}".strip()
        signed = self.signature and f"{self.signature}; these are the results as signed"
        if self.summary["numbering"] != state.numbering():
            signed += f", with teeth in {numbering_name(self.summary['numbering'])} numbers"
        return f"{visit} · {signed or 'Not signed'}" + " · Simulated" * is_simulated(self.exam)


def open_summary() -> Shown:
    chart, recorded = state.open_chart(), state.open_visits()
    if chart.visit is None:
        kind = state.stated_kind() or BASELINE
        visits: list[Visit] = [LooseVisit(chart.exam, kind, chart.additions)]
        return Shown(_summary(visits), visits, 0, chart.label, state.chart_title(), "")
    position = [visit.id for visit in recorded].index(chart.visit.id)
    visit, signature = recorded[position], ""
    if visit.is_signed:
        signed = visit.signatures[-1]
        summary = cast(Summary, signed.results)
        how = "Amended" if signed.reason else "Signed"
        day = signed.signed_at.replace(tzinfo=dt.UTC).astimezone().date()
        signature = f"{how} by {signed.signed_by} on {day}"
    else:
        summary = _summary(list(recorded[: position + 1]))
    patient = visit.patient
    return Shown(summary, list(recorded), position, patient.name, state.chart_title(), signature)


def _summary(visits: list[Visit]) -> Summary:
    (person, tooth), numbering, tree = state.models(), state.numbering(), tree_in_use()
    return state.remembered(
        "summary",
        (visits, numbering, person, tooth, tree),
        lambda: summarise(
            visits[-1],
            visits[:-1],
            numbering=numbering,
            model=person,
            tooth_model=tooth,
            tree=tree,
            wait_for_presence=True,
        ),
    )
