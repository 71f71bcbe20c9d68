import datetime as dt

import pytest
from streamlit.testing.v1 import AppTest

from periolens.errors import InputError
from periolens.profiles.model import shipped_person_model
from periolens.records.database import open_records
from periolens.records.patients import add_patient, find_patients
from periolens.records.visits import start_visit
from periolens_dashboard.chart.drafts import Draft
from tests.dashboard.reading import words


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


def test_deleting_a_patient_asks_once():
    records = open_records()
    patient = add_patient(records, "7", "Ann")
    start_visit(records, patient.id, dt.date(2024, 1, 2), "baseline")
    app = run("patients")
    click(app, "Ann · 7")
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
