import io
import json
from pathlib import Path

import pandas as pd
import pytest

FOLLOW_UP = Path(__file__).parents[2] / "assets/examples/follow_up.csv"
TABLE = [FOLLOW_UP, "--outcome", "lost", "--patient", "patient", "--follow-up", "years"]
FIT = ["fit", "tree", *TABLE, "--horizon", "8", "--jobs", "1"]
QUICK = ["--bootstraps", "0", "--folds", "0"]


@pytest.fixture
def chart(tmp_path):
    path = tmp_path / "chart.csv"
    path.write_text(
        "patient,date,tooth,status,bone_loss,furcation,abutment,cal_mb,age,diabetes\n"
        "007,2024-05-01,1,present,70,,no,,62,no\n"
        "007,2024-05-01,2,implant,,,,,,\n"
        "007,2024-05-01,3,present,50,1,no,,,\n"
        "007,2024-05-01,6,present,20,,fixed,,,\n"
        "007,2024-05-01,8,present,,,no,13,,\n"
    )
    return [path, "--blank-teeth", "missing"]


def rows_of(outcome):
    assert outcome.status == 0, outcome.err
    return pd.read_csv(io.StringIO(outcome.out), dtype=str).fillna("").set_index("tooth")


def test_prognosis_gives_risks_ranges_and_reasons(cli, chart):
    outcome = cli("prognosis", *chart)
    rows = rows_of(outcome)
    assert outcome.out.startswith("patient,date,tooth,group,risk,needs,")
    assert rows.risk.to_dict() == {"1": "", "2": "", "3": "0.168", "6": "0.5", "8": ""}
    assert rows.loc["3", ["patient", "group"]].tolist() == ["007", "2"]
    assert rows.loc["8", "needs":"risk_high"].tolist() == ["bone_loss", "0.022", "0.223"]
    assert rows.note["2"] == "implant: outside the model"
    assert "110 patients of one clinic" in outcome.err


def test_an_estimate_is_marked(cli, chart):
    rows = rows_of(cli("prognosis", *chart, "--estimate-bone-loss"))
    assert rows.risk["8"] == "0.223"
    assert rows.index[rows.note.str.contains("estimated")].tolist() == ["8"]


def test_fit_prints_the_promised_json(cli):
    options = ["--predictors", "bone_loss,age", "--bootstraps", "3", "--folds", "2", "--json"]
    found = json.loads(cli(*FIT, *options).out)
    assert {"rule", "teeth", "lost", "risk"} <= found["leaves"][0].keys()
    assert sum(leaf["teeth"] for leaf in found["leaves"]) == len(pd.read_csv(FOLLOW_UP))
    assert {"auc", "sensitivity", "specificity"} <= found["cv"].keys()
    assert found["log_likelihood"] < 0 < found["patient_variance"]
    text = cli(*FIT, *options[:-1]).out
    assert f"{found['cv']['auc']:.2f}" in text and "3 bootstraps" in text


def test_a_saved_tree_serves_the_chair_and_validation(cli, chart, tmp_path):
    saved = tmp_path / "tree.json"
    options = ["--predictors", "bone_loss", "--save", saved, "--name", "Ours", "--json"]
    found = json.loads(cli(*FIT, *QUICK, *options).out)
    assert found["cv"] is None
    outcome = cli("prognosis", *chart, "--tree", saved)
    assert float(rows_of(outcome).risk["6"]) == pytest.approx(found["leaves"][-1]["risk"])
    assert "Ours: risk of loss within 8 years" in outcome.err
    checked = json.loads(cli("validate", *TABLE, "--tree", saved, "--json").out)
    assert [leaf["lost"] for leaf in checked["leaves"]] == [x["lost"] for x in found["leaves"]]


def test_validate_prints_each_leaf(cli):
    outcome = cli("validate", *TABLE)
    assert "AUC" in outcome.out and "Bone loss over 60%" in outcome.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([*FIT, "--predictors", "height"], "no column 'height'"),
        ([*FIT, "--predictors", "jaw", "--ordered", "jaw"], "needs a value"),
        ([*FIT, "--predictors", "jaw", "--save", "nowhere/tree.json"], "there is no folder"),
        (["validate", *TABLE, "--tree", FOLLOW_UP], "follow_up.csv is not a tree"),
        (["validate", *TABLE, "--columns", "age=years_old"], "no column 'years_old'"),
    ],
)
def test_bad_input_exits_with_2(cli, arguments, message):
    outcome = cli(*arguments)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err
