import datetime as dt

import pytest
from streamlit.testing.v1 import AppTest

from periolens.errors import InputError
from periolens.records.database import open_records
from periolens.records.patients import add_patient, find_patients
from periolens.records.visits import start_visit
from periolens_dashboard.chart.drafts import Draft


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
