"""Whatever the browser sends, the Chart page answers with a result or a message."""

import datetime as dt
from contextlib import suppress

import streamlit
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from periolens.errors import InputError
from periolens.exam import Exams, Status
from periolens.records.codec import encode
from periolens.records.database import open_records
from periolens.records.patients import add_patient
from periolens.records.visits import get_visit, start_visit
from periolens_dashboard.chart import keeping

SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4)
JSON = st.recursive(
    SCALARS | st.sampled_from(["a" * 32, "\ud800", "\0", 2**31]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=4,
)
FIELDS = ("token", "visit", "base", "step", "label", "values")
PLACES = [(), ("numbering",), ("resume",), ("drafts",), ("drafts", 0)]
PLACES += [(*holder, field) for holder in (("resume",), ("drafts", 0)) for field in FIELDS]


def test_any_damage_to_a_message_is_refused_or_saved_whole(monkeypatch):
    records = open_records()
    patient = add_patient(records, "1")
    values = encode(Exams.build([Status.PRESENT] * 32, pd_mm=3))

    @settings(max_examples=120, suppress_health_check=[HealthCheck.too_slow])
    @given(st.sampled_from(PLACES), JSON)
    def check(place, value):
        visit = start_visit(
            records, patient.id, dt.date(2024, 1, 1), "baseline", Exams.build([0] * 32)
        )
        draft = dict(zip(FIELDS, ("b" * 32, visit.id, 0, 1, "", values), strict=True))
        holder = sent = {"message": {"resume": dict(draft), "drafts": [draft]}}
        *path, last = "message", *place
        for key in path:
            holder = holder[key]
        holder[last] = value
        monkeypatch.setattr(streamlit, "session_state", {"held_drafts": []})
        with suppress(InputError):
            keeping._take(sent["message"])
        stored = get_visit(records, visit.id).chart
        assert stored in (visit.chart, values)
        outcomes.add(stored == values)

    outcomes = set()
    check()
    assert outcomes == {True, False}
