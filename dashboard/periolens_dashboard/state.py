"""What every page shares in one browser tab: the open chart, the numbering and the models."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar, cast
from uuid import uuid4

import streamlit as st

from periolens.clinical.visit_kinds import stated_kinds
from periolens.errors import InputError
from periolens.exam import Exams, Status
from periolens.exam.teeth import Numbering
from periolens.profiles.model import (
    PersonModel,
    ToothModel,
    shipped_person_model,
    shipped_tooth_model,
)
from periolens.records.entries import Editor, Patient, Visit

if TYPE_CHECKING:
    from periolens.records.database import Records

_Result = TypeVar("_Result")


def remembered(name: str, inputs: object, make: Callable[[], _Result]) -> _Result:
    """What `make` gave last time in this tab, as long as all that it depends on is equal."""
    key = f"remembered:{name}"
    if key not in st.session_state or st.session_state[key][0] != inputs:
        st.session_state[key] = (inputs, make())
    return cast(_Result, st.session_state[key][1])


def forget(name: str) -> None:
    st.session_state.pop(f"remembered:{name}", None)


def keeps_records() -> bool:
    """The one switch for the records. With it off they are never opened, and charting works."""
    return not os.environ.get("PERIOLENS_CLASSROOM")


def records() -> "Records":
    if not keeps_records():
        raise InputError("This server keeps no records.")
    from periolens.records.access import used_by

    shared = _records(os.environ.get("PERIOLENS_HOME"), os.environ.get("PERIOLENS_DATABASE_URL"))
    return used_by(shared, str(st.user.get("email") or ""))


@st.cache_resource(show_spinner=False)
def _records(*whereabouts: str | None) -> "Records":
    from periolens.records.database import open_records

    return open_records()


def user_name() -> str:
    """Who is logged in, if anyone is. Only the address is sure to be theirs alone."""
    name, email = st.user.get("name"), st.user.get("email")
    return f"{name} ({email})" if name and email and name != email else str(email or "")


def logged_export(make: Callable[[], bytes]) -> Callable[[], bytes]:
    """`make`, entered in the access log as an export of the open visit whenever it is called."""
    visit = open_visit()
    if visit is None:
        return make
    from periolens.records.access import log_access

    # Looked up now, as a download is made in a thread that knows no session.
    theirs = records()

    def log_and_make() -> bytes:
        log_access(theirs, "exported", visit.patient.chart_number, f"visit of {visit.date}")
        return make()

    return log_and_make


@dataclass(eq=False)
class OpenChart:
    """One opening of a chart. The browser takes its values only when the editor's token changes.

    `label` says where a chart without a visit is from, and `additions` stand in for its visit's.
    `step` counts the changes received. A placeholder is what a session has before any choice.
    """

    exam: Exams = field(default_factory=lambda: Exams.build([Status.UNEXAMINED] * 32))
    editor: Editor = field(default_factory=lambda: Editor(uuid4().hex, base=0))
    visit: Visit | None = None
    label: str = ""
    additions: dict[str, Any] = field(default_factory=dict)
    step: int = 0
    is_placeholder: bool = False

    @classmethod
    def of(cls, visit: Visit) -> "OpenChart":
        return cls(visit.exam, Editor(uuid4().hex, base=visit.revision), visit)


def open_chart() -> OpenChart:
    if "open_chart" not in st.session_state:
        st.session_state["open_chart"] = OpenChart(is_placeholder=True)
    chart: OpenChart = st.session_state["open_chart"]
    return chart


def put_on_chart(chart: OpenChart) -> None:
    """Open a chart. Typed work that is in no record is set aside, to be gone back to."""
    leaving = open_chart()
    if chart.visit and chart.visit.id != (leaving.visit and leaving.visit.id):
        from periolens.records.access import log_access

        number = chart.visit.patient.chart_number
        log_access(records(), "opened visit", number, str(chart.visit.date))
    if leaving.visit is None and leaving.step > 0:
        st.session_state["set_aside"] = leaving
    if set_aside() is chart:
        del st.session_state["set_aside"]
    st.session_state["open_chart"] = chart


def set_aside() -> OpenChart | None:
    chart: OpenChart | None = st.session_state.get("set_aside")
    return chart


def open_exam() -> Exams | None:
    """The one mouth on the chart, with its age and risk factors; None while the chart is empty."""
    exam = open_chart().exam
    return exam if (exam.status != Status.UNEXAMINED).any() else None


def open_in_chart(exam: Exams, label: str = "") -> None:
    """Put an exam on the chart, outside the records. `label` is its title: "Simulated, PPC-E"."""
    put_on_chart(OpenChart(exam[0], label=label))


def go_to_chart() -> None:
    """Leave this page for the Chart page."""
    # Streamlit knows a page by its address, so this one's function is never called.
    st.switch_page(st.Page(lambda: None, title="Chart", url_path="chart"))


def open_visit() -> Visit | None:
    """The visit on the chart, if the chart is in the records."""
    return open_chart().visit


def open_patient() -> Patient | None:
    visit = open_visit()
    return visit.patient if visit else None


def chart_title() -> str:
    """Whose mouth is on the chart, or where it is from."""
    patient = open_patient()
    return patient.title if patient else open_chart().label or "New chart"


def open_visits() -> list[Visit]:
    """The open patient's visits, oldest first, the open one among them."""
    patient = open_patient()
    if patient is None:
        return []
    from periolens.records.visits import visits_of

    visits = visits_of(records(), patient.id)
    # While nothing has changed, the same objects come back, with their charts already decoded.
    return remembered("visits", [dict(vars(visit)) for visit in visits], lambda: visits)


def visits_before(visit: Visit) -> list[Visit]:
    """The open patient's visits that precede one of theirs."""
    visits = open_visits()
    return visits[: [each.id for each in visits].index(visit.id)]


def stated_kind() -> str:
    """The kind of visit that the open chart's file names, if any."""
    return str(stated_kinds(open_chart().exam)[0])


def additions() -> dict[str, Any]:
    """What the clinician has added to the open chart or overridden."""
    chart = open_chart()
    return chart.visit.additions if chart.visit else chart.additions


def save_additions(changes: dict[str, Any]) -> None:
    """Set some additions, as JSON values; None withdraws one. A signed visit refuses."""
    chart = open_chart()
    if chart.visit is None:
        chart.additions = chart.additions | changes
        return
    from periolens.records import visits

    visits.save_additions(records(), chart.visit.id, changes)
    chart.visit = visits.get_visit(records(), chart.visit.id)


def numbering() -> Numbering:
    chosen: Numbering = st.session_state.get("numbering", "universal")
    return chosen


def models() -> tuple[PersonModel, ToothModel]:
    """The PPC and TPC models in use."""
    person, tooth = st.session_state.get("models", (None, None))
    return person or shipped_person_model(), tooth or shipped_tooth_model()


def use_models(person: PersonModel | None = None, tooth: ToothModel | None = None) -> None:
    """Score with these models in this tab. None is the shipped one."""
    st.session_state["models"] = (person, tooth)
