"""`fit lca`, `diagnose` and `fit floor-ceiling`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from pytest import approx

from periolens.latent.builtin import counts

SIGNS = Path(__file__).parents[2] / "assets/examples/signs.csv"


@pytest.fixture
def table(tmp_path):
    def write(name):
        counts(name).to_csv(tmp_path / f"{name}.csv", index=False)
        return tmp_path / f"{name}.csv"

    return write


def test_fit_save_and_diagnose_in_a_new_process_on_numpy_alone(cli, table, tmp_path):
    saved = tmp_path / "model.json"
    arguments = ["fit", "lca", table("infarction"), "--classes", 2, "--count", "count"]
    fitted = cli(*arguments, "--save", saved, "--json")
    found = json.loads(fitted.out)
    assert (found["g2"], found["df"], found["n_parameters"]) == (approx(4.29, abs=0.005), 6, 9)
    assert found["item_probabilities"]["cpk"]["1"] == approx([0.19555, 1], abs=1e-4)
    assert "boundary" in fitted.err
    assert "Infarction" in cli(*arguments, "--names", "Other,Infarction").out
    script = (
        "import atexit, sys; from periolens_cli.main import main;"
        "atexit.register(lambda: print({'sklearn', 'scipy'} & set(sys.modules), file=sys.stderr));"
        "main()"
    )
    command = [sys.executable, "-c", script, "diagnose", saved, "q_wave=0", "history=1", "--json"]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(ran.stdout)["probabilities"] == approx([0.55597, 0.44403], abs=1e-4)
    assert ran.stderr.strip() == "set()"

    as_on_windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    command = [sys.executable, "-c", script, "diagnose", saved, "--patterns", "all"]
    assert "─" in subprocess.check_output(command, env=as_on_windows).decode()


def test_constraints_are_tested_against_the_free_model(cli, table):
    arguments = ["fit", "lca", table("wheeze"), "--classes", 2, "--count", "count", "--json"]
    found = json.loads(cli(*arguments, "--equal-classes", "mother_smokes").out)
    assert found["test_against_unconstrained"]["statistic"] == approx(3.3171, abs=1e-4)
    more = ["--fix", "P(2)=0.2", "--fix", "P(age_7=1|1)=0.05", "--equal-items", "age_8,age_9"]
    found = json.loads(cli(*arguments, *more).out)
    assert (found["class_shares"][1], found["item_probabilities"]["age_7"]["1"][0]) == (0.2, 0.05)
    assert found["test_against_unconstrained"]["df"] == 4


def test_a_sweep_with_predictors_and_intervals(cli):
    items = ["--items", "pocket,loss,recession,smoker", "--covariates", "age"]
    ran = cli("fit", "lca", SIGNS, "--classes", "1-2", *items, "--starts", 4, "--bootstraps", 4)
    assert ran.status == 0
    assert all(text in ran.out for text in ("bootstrap_p", "log odds: age", " to ", "Class 2"))


def test_the_prior_and_the_impossible_say_so(cli):
    prior = cli("diagnose", "infarction", "--prevalence", 0.2, "--json")
    assert json.loads(prior.out)["probabilities"] == approx([0.8, 0.2])
    assert "this is the prior" in prior.err
    for form in ([], ["--json"]):
        ran = cli("diagnose", "infarction", "q_wave=1", "cpk=0", "--patterns", "all", *form)
        assert ran.status == 0 and "impossible" in ran.err and "nan" not in ran.out.lower()
    assert sum(row["call"] == "impossible" for row in json.loads(ran.out)["patterns"]) == 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["diagnose", "infarction", "ecg=1"], "q_wave, history, ldh, cpk"),
        (["diagnose", "infarction", "ldh=2"], "Its levels are: 0, 1"),
        (["diagnose", "infarction", "ldh"], "as in history=1"),
        (["diagnose", "infarction", "ldh=1", "LDH=0"], "given twice"),
        (["diagnose", "infarction", "--prevalence", 20], "below 1"),
        (["diagnose", "infarction", "--target", "flu"], "No infarction, Infarction"),
        (["diagnose", "nothing.json"], "periodontal, caries"),
        (["diagnose", SIGNS], "not a model"),
        (["fit", "lca", SIGNS, "--classes", 2], "Column patient is different in every row"),
        (["fit", "lca", SIGNS, "--classes", "3-1"], "such as 1-4"),
        (["fit", "lca", SIGNS, "--classes", 900, "--items", "loss"], "from 1 to 50"),
        (["fit", "lca", SIGNS, "--classes", 2, "--items", "loss", "--count", "pocket"], "row 2"),
    ],
)
def test_bad_input_gets_a_message(cli, arguments, message):
    ran = cli(*arguments)
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err


def test_floor_and_ceiling(cli, table, tmp_path):
    arguments = ["fit", "floor-ceiling", table("coal_miners"), "--formula", "wheeze ~ age"]
    found = json.loads(cli(*arguments, "--trials", "miners", "--json").out)
    assert (found["floor"], found["ceiling"]) == approx((0, 0.6791), abs=1e-4)
    assert found["log_likelihood"] == approx(-8382.7954, abs=1e-4)
    ran = cli(*arguments, "--trials", "miners", "--floor", 0, "--plot", tmp_path / "curve.html")
    assert "deviance 3.72 on 6 df" in ran.out
    assert "Ceiling 68%" in (tmp_path / "curve.html").read_text()


def test_the_manuals_example_names_the_diseased_class_rightly(cli):
    manual = (SIGNS.parents[2] / "docs/diagnosis.md").read_text(encoding="utf-8")
    typed = next(line for line in manual.splitlines() if "--names" in line).split()[4:-2]
    assert "Periodontitis is taken as the class with" in cli("fit", "lca", SIGNS, *typed).err


def test_patterns_show_no_certainty(cli):
    shown = cli("diagnose", "infarction", "--patterns", "q_wave,cpk")
    assert "about 99.7%" in shown.out
    assert "94 cases: no certainty" in shown.err


def test_separation_and_repeated_patients_are_pointed_out(cli, tmp_path):
    signs, path = pd.read_csv(SIGNS), tmp_path / "teeth.csv"
    signs.assign(z=signs.loss == "yes", patient=signs.index // 20).to_csv(path, index=False)
    fit = ["fit", "lca", path, "--classes", 2, "--starts", 3]
    said = cli(*fit, "--items", "pocket,loss,recession", "--covariates", "z").err
    assert "separates the classes" in said
    assert "share a value of patient" in said
    assert "Column patient is no indicator" in cli(*fit).err
    curve = cli("fit", "floor-ceiling", path, "--formula", "loss ~ age")
    assert "share a value of patient" in curve.err


@pytest.mark.parametrize(
    "command",
    [
        "fit lca FILE --classes 2 --items y,x",
        "fit floor-ceiling FILE --formula y~x",
        "fit counts FILE --model nb --formula x~y",
        "fit counts FILE --model nb --formula y~x",
        "fit tree FILE --outcome y --patient id --predictors x",
        "compare FILE --outcome y",
    ],
)
def test_no_fit_takes_a_code_for_a_measurement(cli, tmp_path, command):
    rows = [f"{i},{i % 2},{99 if i == 3 else i % 5}" for i in range(40)]
    (path := tmp_path / "coded.csv").write_text("\n".join(["id,y,x", *rows]))
    ended = cli(*(path if word == "FILE" else word for word in command.split()))
    assert "row 5, column x: '99' looks like a code" in ended.err
