import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from periolens.regression.comparison.rochester import simulate_caries_risk
from periolens.regression.counts.diet import simulate_diet_study

EXAMPLES = Path(__file__).parents[2] / "assets/examples"
DIET, RISK = EXAMPLES / "diet.csv", EXAMPLES / "caries_risk.csv"
MZINB = "--model", "mzinb", "--formula", "dmft ~ diet"
MEANS = pd.read_csv(DIET).groupby("diet").dmft.mean()


def test_the_example_files_are_the_pages_examples():
    pd.testing.assert_frame_equal(pd.read_csv(DIET), simulate_diet_study())
    pd.testing.assert_frame_equal(pd.read_csv(RISK), simulate_caries_risk())


def test_counts_as_json(cli):
    result = json.loads(cli("fit", "counts", DIET, *MZINB, "--json").out)
    slope = result["count"]["diet=sugary"]
    assert slope["estimate"] == pytest.approx(np.log(MEANS.sugary / MEANS.normal), rel=1e-4)
    assert result["converged"] is True
    assert {"estimate", "se", "robust_se"} <= set(result["zero"]["intercept"])
    assert {"log_likelihood", "dispersion"} <= set(result)


def test_counts_in_words_with_predictions(cli, tmp_path):
    new, out = tmp_path / "new.csv", tmp_path / "out.csv"
    new.write_text("child,diet\nAna,sugary\n")
    ran = cli("fit", "counts", DIET, *MZINB, "--predict", new, "-o", out)
    assert f"Across everyone, mean dmft is {MEANS.sugary / MEANS.normal:.2f} times" in ran.out
    assert pd.read_csv(out).predicted_overall_mean[0] == pytest.approx(MEANS.sugary, rel=1e-4)


def test_a_boundary_is_reported_without_nan(cli, tmp_path):
    (file := tmp_path / "even.csv").write_text("dmft,diet\n" + "0,a\n1,a\n2,a\n0,b\n0,b\n" * 9)
    ran = cli("fit", "counts", file, *MZINB)
    assert ran.status == 0
    assert "no finite estimate for diet=b" in ran.err
    assert "nan" not in ran.out.lower()


def test_a_bad_count_names_its_file_and_row(cli, tmp_path):
    (file := tmp_path / "bad.csv").write_text("dmft,diet\n1,a\n,b\n-9,b\n")
    ran = cli("fit", "counts", file, *MZINB)
    assert (ran.status, ran.out) == (2, "")
    assert "bad.csv, row 4, column dmft: '-9' is negative" in ran.err


def test_compare_as_json(cli):
    ran = cli("compare", RISK, "--outcome", "caries", "--methods", "logit,cart", "--json")
    result = json.loads(ran.out)
    assert list(result["models"]) == ["logit", "cart"]
    assert {"auc", "brier"} <= set(result["models"]["cart"])
    assert result["recommended"] == "cross_validation"


def test_compare_in_words_with_a_second_file(cli, tmp_path):
    simulate_caries_risk(300, seed=1).to_csv(second := tmp_path / "second.csv", index=False)
    options = "--predictors", "log10_mutans", "--methods", "logit", "--external", second
    ran = cli("compare", RISK, "--outcome", "caries", *options)
    assert "Five-fold cross-validation: " in ran.out
    assert "Second file: 300 rows" in ran.err
    assert "log10_mutans: 1 more" in ran.out


def test_compare_names_the_columns_that_it_passes_over(cli, tmp_path):
    rows = [f"{i % 2},{i % 7},{i / 10} ppm" for i in range(40)]
    (path := tmp_path / "units.csv").write_text("\n".join(["y,x,fluoride", *rows]))
    assert "Not used: fluoride." in cli("compare", path, "--outcome", "y", "--methods", "logit").err
