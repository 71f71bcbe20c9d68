import io
import json
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from periolens.formats.exams import read_exams
from periolens.profiles.items import tpc_items
from periolens.profiles.model import (
    PersonModel,
    ToothModel,
    shipped_person_model,
    shipped_table,
    shipped_tooth_model,
)
from periolens.profiles.simulate import simulate

EXAMPLES = Path(__file__).parents[2] / "assets/examples"


def table(outcome):
    assert outcome.status == 0, outcome.err
    return pd.read_csv(io.StringIO(outcome.out))


def test_export_has_every_parameter_with_its_source(cli):
    outcome = cli("model", "export")
    frame = table(outcome)
    assert list(frame)[:5] == ["class", "index", "tooth", "probability", "source"]
    assert len(frame) == 7 + 1568
    assert frame["source"].notna().all()
    assert "reconstruction" in outcome.err


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_exported_models_score_as_the_shipped_ones(cli, tmp_path, suffix):
    person, tooth = tmp_path / f"ppc.{suffix}", tmp_path / f"tpc.{suffix}"
    cli("model", "export", "-o", person)
    cli("model", "export", "--teeth", "-o", tooth)
    loaded = cli("score", EXAMPLES / "mouth.csv", "--model", person, "--tooth-model", tooth)
    assert table(loaded).equals(table(cli("score", EXAMPLES / "mouth.csv")))
    assert ToothModel.from_csv(tooth).version == shipped_tooth_model().version


@pytest.mark.parametrize("numbering", ["universal", "fdi"])
def test_simulated_exams_read_back_whole(cli, tmp_path, numbering):
    path = tmp_path / "exams.csv"
    cli("simulate", "--n", 30, "--seed", 2, "--workup", "--numbering", numbering, "-o", path)
    read, drawn = read_exams(path), simulate(30, seed=2, workup=True)
    for name in ("status", "pd_mm", "cal_mm", "bop", "plaque", "abutment", "loss_reason"):
        assert np.array_equal(getattr(read, name), getattr(drawn, name), equal_nan=True), name


def test_simulate_writes_the_class_that_was_asked_for(cli):
    frame = table(cli("simulate", "--class", "e", "--n", 3))
    assert (len(frame), set(frame["simulated_class"])) == (96, {"E"})


@pytest.mark.parametrize("arguments", [("--class", "H"), ("--n", 0), ("--seed", -1)])
def test_simulate_refuses_bad_input(cli, arguments):
    outcome = cli("simulate", *arguments)
    assert (outcome.status, outcome.out) == (2, "")


@pytest.mark.parametrize(("name", "n"), [("mouth.csv", 1), ("clinic.csv", 36)])
def test_the_example_files_are_labelled_simulated(name, n):
    patients = read_exams(EXAMPLES / name).info["patient"]
    assert patients.str.lower().str.startswith("simulated").sum() == n


def test_calibrate_names_what_is_missing_and_replaces_nothing(cli, tmp_path):
    out = tmp_path / "out"
    assert "no table OHXPER_F" in cli("model", "calibrate", tmp_path, "-o", out).err
    assert "is not a folder" in cli("model", "calibrate", tmp_path / "none", "-o", out).err
    assert not out.exists()
    (tmp_path / "ppc.csv").write_text("mine")
    assert "--overwrite" in cli("model", "calibrate", tmp_path, "-o", tmp_path).err
    assert "cannot be the folder" in cli("model", "calibrate", tmp_path, "-o", out / "deeper").err


def test_calibrate_rebuilds_the_shipped_files(cli, shared, tmp_path):
    """Another processor rounds differently, so the files need only be nearly the same."""
    outcome = cli("model", "calibrate", shared / "data/nhanes", "-o", tmp_path, "--alternatives", 1)
    assert "total variation" in outcome.out
    person = PersonModel.from_csv(tmp_path / "ppc.csv")
    assert person.probabilities == pytest.approx(shipped_person_model().probabilities, abs=0.02)
    teeth = tpc_items(exams := simulate(200))[exams.present]
    ours, shipped = ToothModel.from_csv(tmp_path / "tpc.csv"), shipped_tooth_model()
    assert np.mean(ours.posterior(teeth).argmax(1) == shipped.posterior(teeth).argmax(1)) > 0.9
    alternative = pd.read_csv(tmp_path / "ppc_alternatives.csv").select_dtypes("number")
    difference = alternative - shipped_table("ppc_alternatives.csv").select_dtypes("number")[:21]
    assert difference.abs().mean(axis=None) < 0.01
    rebuilt, kept = (
        json.loads(folder.joinpath("simulator.json").read_text())["classes"]["A"]["offsets"][
            "depth"
        ]
        for folder in (tmp_path, files("periolens.profiles") / "data")
    )
    assert np.array(rebuilt) == pytest.approx(np.array(kept), abs=0.02)
