"""Keeps what is typed: takes the browser's drafts, saves them, and tells it which are safe.

The browser repeats a draft until it is settled, and a rerun can stop this at any point, so every
step here may safely happen twice. A draft names its own visit: it cannot land on another.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, get_args
from uuid import uuid4

import streamlit as st

from periolens.errors import InputError
from periolens.exam.teeth import Numbering
from periolens.records.codec import decode, encode
from periolens.records.entries import DeletedError, Visit
from periolens_dashboard import state
from periolens_dashboard.chart.assets import component
from periolens_dashboard.chart.drafts import Draft, read_additions
from periolens_dashboard.state import OpenChart
from periolens_dashboard.ui.messages import input_errors_shown

_courier = component("courier")
_KEY = "courier"
# Until the courier has spoken, a click would act on the placeholder, or be undone by its rerun.
# The wait ends by itself, so that the other pages work where the script cannot run.
_STYLE = f"""<style>
@keyframes restoring {{ from, to {{ pointer-events: none }} }}
html:not([data-greeted]) .stMain button {{ animation: restoring 10s }}
.st-key-{_KEY}, div:has(> .st-key-{_KEY}-box):not(:has(.stAlert)) {{ display: none }}
</style>"""


@dataclass(frozen=True)
class Held:
    """A draft that could not be saved. The browser keeps it until the user has decided."""

    draft: Draft
    error: InputError


def keep_chart() -> None:
    """Called once in a run, before any page."""
    st.html(_STYLE)
    # One box, always there: a message must not move what follows, or the chart would be remounted.
    box = st.container(key=f"{_KEY}-box")
    place = box.container()
    st.session_state["held_drafts"] = []
    with box, input_errors_shown():
        _take((st.session_state.get(_KEY) or {}).get("message") or {})
    chart = state.open_chart()
    data = {
        "session": st.session_state.setdefault("session_token", uuid4().hex),
        "placeholder": chart.editor.token if chart.is_placeholder else None,
        "open": None if chart.is_placeholder else _to_remember(chart),
        "settled": _settled(),
        "held": [held.draft.editor.token for held in held_drafts()],
        "numbering": state.numbering(),
    }
    with place:
        _courier(key=_KEY, data=data, on_message_change=lambda: None)


def _to_remember(chart: OpenChart) -> dict[str, Any]:
    """What the tab needs to reopen the chart after a reload."""
    token = chart.editor.token
    if chart.visit:
        return {"token": token, "visit": chart.visit.id}
    whole = {"values": encode(chart.exam), "additions": chart.additions}
    return {"token": token, "label": chart.label, "step": chart.step} | whole


def held_drafts() -> list[Held]:
    held: list[Held] = st.session_state.setdefault("held_drafts", [])
    return held


def settle(draft: Draft) -> None:
    """Let the browser forget a draft."""
    _settled()[draft.editor.token] = draft.step


def _settled() -> dict[str, int]:
    steps: dict[str, int] = st.session_state.setdefault("settled_steps", {})
    return steps


def _take(message: Any) -> None:
    if not (isinstance(message, dict) and isinstance(message.get("drafts", []), list)):
        raise InputError("The browser sent a message that could not be read. Reload the page.")
    if message.get("numbering") in get_args(Numbering):
        st.session_state["numbering"] = message["numbering"]
    if message.get("resume") and state.open_chart().is_placeholder:
        _resume(message["resume"])
    for draft in map(Draft.read, message.get("drafts", [])):
        if draft.step > _settled().get(draft.editor.token, -1):
            _receive(draft)
    _follow_records()


def _resume(sent: Any) -> None:
    """Reopen what the tab had open. With a token, the tab still shows it: the server restarted."""
    chart = OpenChart()
    with input_errors_shown(), suppress(DeletedError):
        draft = Draft.read(sent)
        if draft.visit_id:
            chart = OpenChart.of(_stored(draft.visit_id))
        else:
            chart = OpenChart(decode(draft.values), label=draft.label)
            chart.additions = read_additions(sent.get("additions", {}))
        chart.step = draft.step
        if draft.editor.token:
            chart.editor = draft.editor
    state.put_on_chart(chart)


def _receive(draft: Draft) -> None:
    try:
        exam = decode(draft.values)
        for chart in (state.open_chart(), state.set_aside()):
            if chart and chart.editor.token == draft.editor.token:
                chart.exam, chart.step, chart.is_placeholder = exam, draft.step, False
        if draft.visit_id:
            from periolens.records.visits import save_chart

            records, name = state.records(), state.user_name()
            save_chart(records, draft.visit_id, exam, draft.editor, draft.step, by=name)
    except DeletedError:
        st.toast("Entries for a visit that has been deleted were discarded.")
    except InputError as error:
        held_drafts().append(Held(draft, error))
        return
    settle(draft)


def _follow_records() -> None:
    """Show what another tab has saved, signed or deleted, unless that would hide unsaved work."""
    chart = state.open_chart()
    if chart.visit is None or any(held.draft.editor == chart.editor for held in held_drafts()):
        return
    try:
        visit = _stored(chart.visit.id)
    except DeletedError:
        state.put_on_chart(OpenChart())
        return
    is_current = chart.editor.has_seen(visit.revision, visit.editor)
    if is_current and visit.known_details == chart.visit.known_details:
        chart.visit = visit
    else:
        state.put_on_chart(OpenChart.of(visit))


def _stored(visit_id: str) -> Visit:
    from periolens.records.visits import get_visit

    return get_visit(state.records(), visit_id)
