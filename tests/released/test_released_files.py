"""What users stored with a release must open in every later one.

The folder holds files as that release wrote them (commit fcd2105), from made-up values. Never
write them again: a release that changes a format adds a folder of its own.
"""

import datetime as dt
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from periolens import read_exams
from periolens.assessment.note import visit_note
from periolens.exam import Status
from periolens.formats.options import Options
from periolens.profiles.model import PersonModel, ToothModel
from periolens.records.access import read_log
from periolens.records.backups import restore
from periolens.records.database import open_records
from periolens.records.patients import find_patients
from periolens.records.sqlite import records_file
from periolens.records.visits import visits_of
from periolens.report.visit import visit_pdf
from periolens.teaching.files import Reader
from periolens.teaching.links import open_token, token_in
from periolens.trees.storage import tree_from_json
from periolens.trees.tree import Leaf
from periolens_dashboard.state import OpenChart

FILES = Path(__file__).parent / "0.1.0"
TOOTH_3 = {
    "pd_mm": [9, 2, 4, 5, 1, 6],
    "rec_mm": [2, -1, 0, 0, 0, 1],
    "cal_mm": [11, 1, 4, 5, 1, 7],
    "rec_assumed": [np.nan, np.nan, 1, np.nan, np.nan, np.nan],
    "bop": [1, 0, 0, 0, 0, 1],
    "sup": [1, 0, 0, 0, 0, 0],
    "calculus": [0, 1, 0, 0, 0, 0],
    "plaque": [0, 0, 0, 2, 0, 0],
    "furcation": [2, 1, 0, np.nan],
    "gi": 3,
    "crown": 1,
    "abutment": 2,
    "mobility": 1,
    "bone_loss_pct": 45,
    "vertical_defect_mm": 3.5,
    "coronal_decay": 0,
    "coronal_filling": 1,
    "root_decay": 1,
    "root_filling": 0,
    "note": "Tender é Ω",
}


def stored_visits():
    records = open_records()
    (patient,) = find_patients(records, "zoe")
    return visits_of(records, patient.id)


def teaching_file(name):
    return Reader().read((FILES / name).read_bytes(), name)


@pytest.mark.usefixtures("each_database")
def test_a_backup_is_restored_whole():
    restore(FILES / "backup.sqlite")
    baseline, *_ = visits = stored_visits()
    patient, exam = baseline.patient, baseline.exam
    assert (patient.title, patient.birth_date) == ("Zoë Simulated · 007", dt.date(1970, 5, 7))
    assert [(str(each.date), each.kind, each.is_signed) for each in visits] == [
        ("2024-05-06", "baseline", True),
        ("2024-09-02", "re-evaluation", True),
        ("2025-03-03", "maintenance", False),
    ]
    for finding, values in TOOTH_3.items():
        np.testing.assert_array_equal(getattr(exam, finding)[0, 2], values, finding)
    assert list(exam.status[0, [0, 18, 29]]) == [Status.MISSING, Status.IMPLANT, Status.PONTIC]
    assert exam.loss_reason[0, 29] == 1
    details = exam.info[["age", "sex", "smoking", "cigarettes_per_day", "diabetes", "hba1c"]]
    assert list(details.iloc[0]) == [53, "female", "current", 15, 1, 7.5]
    assert baseline.additions["override"] == {"stage": "IV", "reason": "Bite collapse"}
    assert baseline.charted_by == "Ann"
    signed = [(each.signed_by, each.reason) for each in baseline.signatures]
    assert signed == [("Dr Kim", ""), ("Dr Kim", "Misheard")]
    assert list(read_log(open_records()).action) == ["reopened signed visit"]


def test_the_records_open_in_place_and_signed_results_are_shown_and_printed():
    shutil.copyfile(FILES / "backup.sqlite", records_file())
    visit = stored_visits()[1]
    results = visit.signatures[0].results
    assert "stage IV" in visit_note(results)
    assert visit_pdf(visit.exam, results, patient_page=True).startswith(b"%PDF")
    script = "from periolens_dashboard.views.summary import show\nshow()"
    page = AppTest.from_string(script, default_timeout=60)
    page.session_state["open_chart"] = OpenChart.of(visit)
    for tab in page.run().tabs:
        page.session_state["summary_tab"] = tab.label
        assert not page.run().exception
        assert any(each.children for each in page.tabs if each.label == tab.label)
    assert "Signed by Dr Kim" in str([each.proto for each in page.get("html")])


def test_the_class_models():
    person, tooth = PersonModel.from_csv(FILES / "ppc.csv"), ToothModel.from_csv(FILES / "tpc.csv")
    for model in (person, tooth):
        assert (model.name, model.class_names) == ("Two simulated classes", ("Sound", "Diseased"))
        assert list(model.shares) == [0.75, 0.25]
    assert person.probabilities[:, 3, 12:14].tolist() == [[0.1, 0.1], [0.6, 0.875]]
    assert tooth.probabilities[1, [0, -1]].tolist() == [[0.2, 0.3, 0.5], [0.4, 0.6, 0]]


def test_a_latent_class_model(cli):
    def diseased(*findings):
        printed = cli("diagnose", FILES / "latent-classes.json", *findings, "--json").out
        return json.loads(printed)["probabilities"][1]

    # The odds are 1 to 3 overall and even for a smoker; the likelihood ratios are 9 and 6.
    assert diseased("pocket=yes") == pytest.approx(9 / 12)
    assert diseased("loss=much", "smoking=current") == pytest.approx(6 / 7)


def test_a_tree():
    tree = tree_from_json((FILES / "tree.json").read_bytes())
    teeth = {
        "bone_loss": [60, 60, 50, 50],
        "smoking": ["current", "former", "never", "never"],
        "abutment": [0, 0, 1, 0],
    }
    assert list(tree.predict(pd.DataFrame(teeth))) == [0.5, 0.2, 0.1, 0.02]
    assert (tree.name, tree.horizon_years) == ("Simulated tree", 5)
    assert Leaf(0.5, 40, 19, 0.475, (0.3, 0.6)) in tree.leaves


def test_a_mapping():
    options = Options.of(FILES / "mapping.json")
    assert (options.trust, options.probed_missing) == ("pd,rec", "implant")
    table = {"date": "01/02/2024", "Zahn": [16, 15], "Tiefe": [5, 99], "Rand": -2, "Wer": "Ann"}
    exam = read_exams(pd.DataFrame(table), mapping=FILES / "mapping.json")
    np.testing.assert_array_equal(exam.cal_mm[0, 2:4, 0], [7, np.nan])
    assert exam.status[0, 4] == Status.UNEXAMINED
    assert exam.text("date")[0] == "2024-02-01"
    assert "Wer" not in exam.info


def test_links_give_the_cases_that_the_lecturer_saw():
    """A link holds a check on its charts, so a change to the simulation's draws fails here."""
    sets = [open_token(token_in(link)) for link in (FILES / "links.txt").read_text().split()]
    assert [(each.recipe.task, each.recipe.topics, each.gives_feedback) for each in sets] == [
        ("ppc", ("E",), True),
        ("tpc", ("G",), True),
        ("stage", ("III",), True),
        ("risk", ("F",), False),
    ]
    assert {(len(each.cases), each.recipe.seed) for each in sets} == {(2, 7)}


def test_a_set_its_key_and_a_students_results():
    (case,) = teaching_file("set.json").case_set.cases
    assert (case.task.name, case.teeth, case.is_simulated) == ("tpc", (2, 7), False)
    assert list(case.exam.pd_mm[0, 2]) == [8, 2, 4, 5, 1, 6]
    assert teaching_file("key.json").key == {(0, 1): ("C", "D")}
    results = teaching_file("results.json").results
    assert results.student == "Zoë"
    assert [(each.answers, each.sure) for each in results.responses] == [(("E",), 2), (("B",), 0)]
