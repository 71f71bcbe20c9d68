import io
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

import periolens
from periolens.exam import Exams, Status
from periolens.formats.tooth_table import to_tooth_table
from periolens.profiles.model import shipped_person_model, shipped_tooth_model
from periolens.profiles.simulate import simulate
from periolens.prognosis.published import PUBLISHED
from periolens.trees.storage import tree_to_json
from tests.mouths import TEETH, bridge_patient, mouth, without


@pytest.fixture
def saved(tmp_path):
    def save(*exams):
        to_tooth_table(Exams.concat(exams)).to_csv(tmp_path / "exams.csv", index=False)
        return tmp_path / "exams.csv"

    return save


def table(outcome):
    assert outcome.status == 0, outcome.err
    return pd.read_csv(io.StringIO(outcome.out), dtype={"patient": str})


def test_the_command_gives_what_python_gives_across_blocks(cli, saved, tmp_path, monkeypatch):
    monkeypatch.setattr("periolens_cli.reading._BLOCK_SIZE", 7)
    exams = simulate(20)
    scores = periolens.score(exams)
    found = table(cli("score", saved(exams), "--teeth", tmp_path / "teeth.parquet"))
    pd.testing.assert_frame_equal(found, scores.to_frame(), check_dtype=False)
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "teeth.parquet"), scores.teeth_frame())


def test_identity_and_blanks_survive_the_csv(cli, saved):
    found = table(cli("score", saved(*bridge_patient())))
    assert list(found.patient + " " + found.date) == ["007 2026-01-12", "007 2026-04-20"]
    assert list(found.stage.fillna("")) == ["III", ""]
    assert list(found.teeth) == [25, 25]


def test_a_half_mouth_file_scores_as_provisional(cli, saved):
    half = mouth(status=without(*TEETH[7:14], *TEETH[21:], status=Status.UNEXAMINED))
    row = table(cli("score", saved(half))).iloc[0]
    assert (row.ppc, row.provisional, row.stage != "IV") == ("A", True, True)


def test_without_and_stability(cli, saved):
    row = table(cli("score", saved(simulate(1)), "--without", "BOP, gi", "--stability")).iloc[0]
    assert row.indices == "present crown ial pd plaque"
    assert row.stability == min(row.stability_reprobing, row.stability_reconstructions)


def test_a_users_model_is_used_and_named(cli, saved, tmp_path):
    parameters = (
        shipped_person_model().to_frame().filter(["class", "index", "tooth", "probability"])
    )
    parameters["class"] = parameters["class"].replace({"A": "G", "G": "A"})
    parameters.to_csv(tmp_path / "mine.csv", index=False)
    row = table(cli("score", saved(mouth()), "--model", tmp_path / "mine.csv")).iloc[0]
    assert row.ppc == "G"
    assert "reconstruction" not in row.model


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--without", "bleeding", "-o", "out.csv", "--teeth", "t.csv"], "not an index"),
        (["-o", "out.docx", "--teeth", "t.csv"], ".xlsx"),
        (["-o", "no/out.csv", "--teeth", "t.csv"], "no folder"),
        (["-o", "out.csv", "--teeth", "out.csv"], "already in use"),
        (["-o", "exams.csv"], "already in use"),
    ],
)
def test_a_refusal_writes_nothing(cli, saved, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    file = saved(mouth())
    before = file.read_bytes()
    outcome = cli("score", file, *arguments)
    assert (outcome.status, outcome.out, message in outcome.err) == (2, "", True)
    assert (list(tmp_path.iterdir()), file.read_bytes()) == ([file], before)


def test_scoring_loads_no_heavy_library(saved):
    script = (
        "import sys, atexit; from periolens_cli.main import main;"
        "heavy = {'scipy', 'sklearn', 'streamlit', 'plotly', 'sqlalchemy', 'typst'};"
        "atexit.register(lambda: print(sorted(heavy & set(sys.modules)))); main()"
    )
    command = [sys.executable, "-c", script, "score", saved(mouth())]
    assert subprocess.check_output(command, text=True).splitlines()[-1] == "[]"


def test_report_writes_a_pdf(cli, saved, tmp_path):
    options = ["--paper", "Letter", "--patient-page", "--tooth-names", "palmer"]
    assert cli("report", saved(*bridge_patient()), "-o", tmp_path / "v.pdf", *options).status == 0
    assert (tmp_path / "v.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "v.pdf"], "2 patients. Choose one with --patient"),
        (["-o", "v.csv", "--patient", "simulated-1"], "ends in .pdf"),
        (["-o", "v.pdf", "--patient", "simulated-1", "--paper", "a3"], "a4 or letter"),
    ],
)
def test_report_says_what_it_needs(cli, saved, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    file = saved(simulate(2))
    outcome = cli("report", file, *arguments)
    assert (outcome.status, message in outcome.err) == (2, True)
    assert list(tmp_path.iterdir()) == [file]


def test_report_takes_a_clinics_own_tree_and_models(cli, saved, tmp_path, monkeypatch):
    printed = []
    monkeypatch.setattr(
        "periolens.report.visit.visit_pdf", lambda _, summary, **__: printed.append(summary) or b""
    )
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tree.json").write_text(tree_to_json(replace(PUBLISHED, name="Ours")))
    for name, model in (("ppc", shipped_person_model()), ("tpc", shipped_tooth_model())):
        model.to_frame().drop(columns=["source", "model"], errors="ignore").to_csv(
            f"{name}.csv", index=False
        )
    options = ["--tree", "tree.json", "--model", "ppc.csv", "--tooth-model", "tpc.csv"]
    assert cli("report", saved(mouth(cal_mm=5)), "-o", "v.pdf", *options).status == 0
    (summary,) = printed
    assert summary["outlook"]["source"].startswith("Ours.")
    assert "reconstruction" not in summary["model"] + summary["tooth_model"]


def test_probabilities_are_plain_decimals_that_sum_to_one(cli, saved):
    exams = simulate(60).with_findings(gi=float("nan"))
    text = pd.read_csv(io.StringIO(cli("score", saved(exams)).out), dtype=str).filter(regex="^p_")
    assert text.stack().str.fullmatch(r"[01](\.\d{1,6})?").all()
    assert list(text.astype(float).sum(axis=1)) == pytest.approx([1] * 60, abs=1e-12)
    assert abs(text.astype(float) - periolens.score(exams).posterior).max(axis=None) <= 1e-6


def test_prognosis_does_not_write_over_its_input(cli, saved):
    file = saved(mouth())
    before = file.read_bytes()
    assert (cli("prognosis", file, "-o", file).status, file.read_bytes()) == (2, before)
