"""The Prognosis page for a patient in the records."""

import datetime as dt
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from periolens.exam import Exams, Status
from periolens.prognosis.published import PUBLISHED
from periolens.records.database import open_records
from periolens.records.patients import add_patient
from periolens.records.visits import get_visit, save_additions, start_visit
from periolens_dashboard.state import OpenChart
from tests.dashboard.reading import words

PAGE = "from periolens_dashboard.views.prognosis import show; show()"


@pytest.fixture(autouse=True)
def without_the_widget(monkeypatch):
    """AppTest cannot run a component; the browser tests click the real one."""
    monkeypatch.setattr(
        "periolens_dashboard.views.prognosis.patient.show_chart", lambda *_, **__: None
    )


def mouth(status=(Status.PRESENT,) * 32, **findings):
    info = pd.DataFrame({"diabetes": [0]})
    no = np.where(np.equal(status, Status.PRESENT), 0, np.nan)
    return Exams.build(status, info, tooth_furcation=no, abutment=no, **findings)


def opened(chart):
    app = AppTest.from_string(PAGE, default_timeout=60)
    app.session_state["open_chart"] = chart
    app.run()
    assert not app.exception
    return app


def test_a_later_visit_shows_the_baselines_risks_as_that():
    records = open_records()
    patient = add_patient(records, "7")
    start_visit(records, patient.id, dt.date(2020, 1, 2), "baseline", mouth(bone_loss_pct=70))
    later = mouth(np.where(np.arange(32) == 2, Status.MISSING, Status.PRESENT))
    app = opened(
        OpenChart.of(start_visit(records, patient.id, dt.date(2023, 1, 2), "maintenance", later))
    )
    assert "Expected loss: 6.2 of 28 teeth within 10 years" in words(app)
    assert "baseline visit of 2020" in words(app)
    assert "Lost since then: 1 tooth" in words(app)


def test_one_click_estimates_bone_loss_marks_it_and_is_kept_with_the_visit():
    records = open_records()
    patient = add_patient(records, "7")
    visit = start_visit(records, patient.id, dt.date(2020, 1, 2), "baseline", mouth(cal_mm=15))
    app = opened(OpenChart.of(visit))
    assert "0.6 to 6.2 of 28 teeth" in words(app)
    assert "record: bone loss (28 teeth)" in words(app)
    app.toggle[0].set_value(True).run()
    assert "≈ 6.2 of 28 teeth" in words(app)
    assert "Tooth 2: 22.3%, estimated" in words(app)
    assert "≈ 22.3% 22 of 100 such teeth" in words(app)
    assert get_visit(records, visit.id).additions == {"estimate_bone_loss": True}

    save_additions(records, visit.id, {"estimate_bone_loss": False})  # As another tab would.
    assert not app.run().toggle[0].value
    assert get_visit(records, visit.id).additions == {"estimate_bone_loss": False}


def test_a_mouth_of_implants_gets_no_number():
    app = opened(OpenChart(mouth([Status.IMPLANT] * 32)))
    assert "Expected loss" not in words(app)
    assert "outside the model" in app.info[0].value


def test_the_visit_summary_follows_the_tree_in_use():
    app = AppTest.from_string(
        "import streamlit as st\n"
        "from periolens_dashboard.views.summary.shown import open_summary\n"
        "st.text(open_summary().summary['outlook']['source'])",
        default_timeout=60,
    )
    app.session_state["open_chart"] = OpenChart(mouth(cal_mm=5))
    app.session_state["prognosis_tree"] = replace(PUBLISHED, name="Ours", about="")
    assert app.run().text[0].value == "Ours."
