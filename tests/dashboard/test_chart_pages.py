import datetime as dt
import json

import pytest
from streamlit.testing.v1 import AppTest

from periolens.errors import InputError
from periolens.profiles.model import shipped_person_model
from periolens.records.database import open_records
from periolens.records.patients import add_patient, find_patients
from periolens.records.visits import delete_visit, start_visit
from periolens_dashboard.chart.drafts import Draft, read_additions
from periolens_dashboard.state import OpenChart
from tests.dashboard.reading import words
from tests.mouths import mouth


def run(view):
    script = f"from periolens_dashboard.views.{view} import show\nshow()"
    app = AppTest.from_string(script, default_timeout=60).run()
    assert not app.exception
    return app


def click(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def test_without_records_the_chart_works_and_no_data_folder_is_made(monkeypatch, tmp_path):
    monkeypatch.setenv("PERIOLENS_CLASSROOM", "1")
    app = run("chart")
    assert "Save…" not in [button.label for button in app.button]
    click(app, "PPC-F Severe Tooth Loss")
    assert app.session_state["open_chart"].label == "Simulated PPC-F Severe Tooth Loss"
    assert "keeps no patient records" in run("patients").info[0].value
    assert not (tmp_path / "home").exists()


def test_a_saved_class_model_is_used_at_the_chair_under_its_own_name():
    app = run("chart")
    click(app, "PPC-E Posterior Disease")
    assert "Reconstructed model" in words(app) and not app.file_uploader
    app.session_state["model-picker"] = True
    saved = shipped_person_model().to_frame().assign(model="Elm Street").to_csv(index=False)
    app.run().file_uploader[0].set_value(("elm.csv", saved.encode(), "text/csv"))
    app.session_state["model-picker"] = True
    assert "Model: Elm Street" in words(app.run())


@pytest.mark.parametrize(("user", "is_offered"), [("", True), ("ann@clinic.example", False)])
def test_a_backup_is_not_offered_behind_a_login(monkeypatch, user, is_offered):
    monkeypatch.setattr("periolens_dashboard.state.user_name", lambda: user)
    add_patient(open_records(), "7")
    assert ("Back up" in [button.label for button in run("patients").button]) == is_offered


def test_a_chart_saved_to_a_known_patient_is_not_a_second_baseline():
    records = open_records()
    patient = add_patient(records, "7")
    start_visit(records, patient.id, dt.date(2024, 1, 2), "baseline", mouth(pd_mm=4))
    script = "from periolens_dashboard.views.chart.saving import save_to_patient as save; save()"
    app = AppTest.from_string(script, default_timeout=60).run()
    app.radio[0].set_value("A patient in the records").run()
    app.radio[1].set_value(patient).run()
    click(app, "Save")
    assert app.session_state["open_chart"].visit.kind == "re-evaluation"
    assert app.session_state["chosen_patient"] == patient.id


def test_the_depths_of_a_deleted_visit_are_not_shown_as_the_last():
    records = open_records()
    patient = add_patient(records, "7")
    wrong = start_visit(records, patient.id, dt.date(2024, 1, 2), "baseline", mouth(pd_mm=9))
    visit = start_visit(records, patient.id, dt.date(2024, 2, 2), "baseline")
    script = """import streamlit as st
from periolens_dashboard.views import chart, patients
st.json(chart._extras(st.session_state["open_chart"]))
patients.show()"""
    app = AppTest.from_string(script, default_timeout=60)
    app.session_state["open_chart"] = OpenChart.of(visit)
    assert 9 in json.loads(app.run().json[0].value)["previous"]
    delete_visit(records, wrong.id)
    assert json.loads(app.run().json[0].value)["previous"] is None


def test_deleting_a_patient_asks_once():
    records = open_records()
    patient = add_patient(records, "7", "Ann")
    start_visit(records, patient.id, dt.date(2024, 1, 2), "baseline")
    app = run("patients")
    click(app, "Ann · 7")
    assert app.selectbox[0].value == "baseline"  # The one that was started has no depths.
    click(app, "Delete…")
    assert find_patients(records) == [patient]
    # A test reruns the whole page, where a browser reruns only the dialog.
    next(button for button in app.button if button.label == "Delete…").click()
    click(app, "Delete for good")
    assert find_patients(records) == []


@pytest.mark.parametrize(
    "sent", [[], {"token": "x" * 32}, {"visit": 5}, {"step": -1}, {"step": 2**40}, {"base": "0"}]
)
def test_a_malformed_draft_is_refused(sent):
    with pytest.raises(InputError):
        Draft.read(sent)


def test_only_possible_additions_come_back_from_the_browser():
    good = {"discounted_teeth": [3], "loss_in_5_years_mm": 1.5, "quit_over_5_years": None}
    good |= {"override": {"stage": "IV", "reason": "Bite collapse"}, "molar_incisor": True}
    assert read_additions(good) == good
    for name in good:
        for bad in (-1, "x", [33], {"reason": "x", "stage": "V"}):
            with pytest.raises(InputError):
                read_additions({name: bad})
