import datetime as dt
import math
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
from streamlit.testing.v1 import AppTest

from periolens.assessment.numbers import risk_summary
from periolens.assessment.summary import summarise
from periolens.assessment.visit import Additions
from periolens.profiles.model import shipped_person_model
from periolens.records.database import open_records
from periolens.records.entries import Editor
from periolens.records.patients import add_patient
from periolens.records.visits import get_visit, save_additions, save_chart, sign_visit, start_visit
from periolens_dashboard.state import OpenChart
from periolens_dashboard.ui.class_bars import class_bars
from periolens_dashboard.views.summary.risk_diagram import hexagon, risk_diagram
from tests.dashboard.reading import words
from tests.mouths import mouth


def page_of(chart):
    page = "from periolens_dashboard.views.summary import show; show()"
    app = AppTest.from_string(page, default_timeout=60)
    app.session_state["open_chart"] = chart
    return app


def on_tab(app, name):
    app.session_state["summary_tab"] = name
    assert not app.run().exception
    return app


def radii(polygon):
    corners = (corner.split(",") for corner in polygon.get("points").split())
    return [round(math.hypot(*map(float, corner))) for corner in corners]


def test_what_is_not_recorded_is_a_range_on_the_risk_diagram():
    exam = mouth(bop=1, info={"age": 50, "smoking": "former"})
    axes = risk_summary([exam], Additions(), is_active=False)["axes"]
    most, least = ElementTree.fromstring(hexagon(axes))[-1]
    assert (radii(least), radii(most)) == ([3, 1, 1, 1, 1, 1], [3, 1, 1, 1, 3, 2])
    assert "Dashed" in risk_diagram(axes)


def test_class_bars_are_as_wide_as_their_shares_and_names_stay_text():
    bars = class_bars({"<i>": np.array([0.25, 0, 0, 0, 0.75, 0, 0])}, shipped_person_model())
    label, bar = ElementTree.fromstring(f"<div>{bars}</div>")[0]
    assert label.text == "<i>"
    pieces = [("".join(piece.itertext()), piece.get("style").split(";")[0]) for piece in bar]
    assert pieces == [("A 25%", "width:25.0%"), ("E 75%", "width:75.0%")]


def test_the_summary_follows_an_earlier_visit_changed_elsewhere_and_the_model():
    records = open_records()
    patient = add_patient(records, "7")
    exam = mouth(cal_mm=5, bop=1)
    first = start_visit(records, patient.id, dt.date(2024, 1, 2), "baseline", exam)
    second = start_visit(records, patient.id, dt.date(2025, 1, 2), "maintenance", exam)
    app = page_of(OpenChart.of(second))
    assert "Bleeding 100% before: 100%" in words(app.run())
    save_chart(records, first.id, mouth(cal_mm=5, bop=0), Editor("a" * 32, first.revision), 1)
    assert "Bleeding 100% before: 0%" in words(app.run())
    save_additions(records, first.id, {"molar_incisor": True})
    assert "Molar/incisor periodontitis" in words(app.run())
    app.session_state["models"] = (replace(shipped_person_model(), name="Elm Street"), None)
    assert "Model Elm Street" in words(app.run())


def test_two_visits_of_one_day_with_additions_from_elsewhere_and_another_numbering():
    records = open_records()
    patient, day = add_patient(records, "7"), dt.date(2024, 1, 2)
    first, second = (start_visit(records, patient.id, day, "maintenance", mouth()) for _ in "12")
    app = on_tab(page_of(OpenChart.of(second)), "Since last time")
    assert len(set(app.selectbox[0].options)) == 2

    assert on_tab(app, "Add or override").radio[0].value == "Not answered"
    save_additions(records, first.id, {"complex_rehabilitation": True, "discounted_teeth": [3]})
    on_tab(app, "Add or override")
    assert (app.radio[0].value, app.multiselect[0].value) == ("Yes", [3])
    app.radio[0].set_value("Not answered")
    on_tab(app, "Add or override")
    first, second = (get_visit(records, visit.id) for visit in (first, second))
    assert Additions.of([first, second]) == Additions(discounted_teeth=[3])

    results = summarise(second, numbering="fdi")
    sign_visit(records, second, Editor("", 0), by="Kim", results=results, model_version="")
    assert "with teeth in FDI numbers" in words(on_tab(app, "Summary"))


def test_a_chart_from_a_file_keeps_its_kind_of_visit():
    app = page_of(OpenChart(mouth(info={"visit_kind": "maintenance"})))
    assert "Maintenance · Not signed" in words(app.run())
