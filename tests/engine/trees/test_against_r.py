"""The real Creighton teeth, against glmertree, partykit and lme4."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from periolens import fit_tree
from periolens.trees.cross_validation import cross_validate
from periolens.trees.follow_up import Columns, read_sample
from periolens.trees.growing import Settings
from periolens.trees.mixed import fit_mixed_model
from periolens.trees.predictors import predictor_of
from periolens.trees.result import TreeWarning
from periolens.trees.splitting import Candidate, Ranked, Teeth
from tests.engine.trees.creighton import PREDICTORS, cohort_200, first_200


@pytest.fixture(scope="module")
def teeth(shared):
    return pd.read_csv(shared / "data/creighton/teeth.csv.xz")


@pytest.fixture(scope="module")
def cohort(teeth):
    return cohort_200(teeth)


@pytest.fixture(scope="module")
def from_r(shared):
    return json.loads((shared / "expected/glmm_tree.json").read_text())["cohort_200"]


def leaves_of(expected, cohort):
    rules = [leaf["rule"].replace(" = ", " == ") for leaf in expected["leaves"]]
    return np.argmax([cohort.eval(rule) for rule in rules], axis=0)


@pytest.mark.parametrize(("run", "points"), [("tree", 1), ("tree_with_nagq_15", 15)])
def test_the_mixed_model_is_lme4s(cohort, from_r, run, points):
    expected = from_r[run]
    model = fit_mixed_model(
        leaves_of(expected, cohort),
        pd.factorize(cohort.patient)[0],
        cohort.lost_5y.to_numpy(),
        np.ones(len(cohort)),
        quadrature_points=points,
    )
    assert model.converged
    assert model.log_likelihood == approx(expected["log_likelihood"], abs=1e-3)
    assert model.patient_sd**2 == approx(expected["patient_variance"], abs=2e-3)
    assert model.log_odds == approx([leaf["log_odds"] for leaf in expected["leaves"]], abs=2e-3)


@pytest.mark.parametrize("name", ["molar", "endodontic", "decayed", "diabetes", "tobacco_ever"])
def test_the_score_test_of_a_factor_is_partykits(cohort, from_r, name):
    n = len(cohort)
    ranked = Ranked(predictor_of(cohort[name]), np.arange(2), cohort[name].to_numpy(), False)
    node = Teeth(cohort.lost_5y.to_numpy(), np.ones(n), np.ones(n))
    found = Candidate(ranked, np.arange(n), node, min_leaf=10).test()
    root = from_r["first_step"]["root"]
    assert found.statistic == approx(root["statistic"][name], rel=1e-5)
    assert 1 - (1 - np.exp(found.log_p)) ** 10 == approx(root["p_bonferroni"][name], rel=1e-3)


def test_the_splits_are_glmertrees_but_for_the_one_that_rests_on_tied_rows(cohort, from_r):
    fit = fit_tree(cohort, "lost_5y", "patient", PREDICTORS)
    theirs = leaves_of(from_r["tree"], cohort).clip(max=4)  # Their last two leaves as one.
    assert (pd.crosstab(fit.tree.place(cohort).leaf, theirs) > 0).sum().tolist() == [1] * 5
    assert len(fit.leaves) == 5
    assert (fit.tree.root.predictor, fit.tree.root.cut) == ("cal_max", 5)
    assert fit.patient_variance == approx(from_r["tree"]["patient_variance"], abs=0.01)
    assert fit.predict(cohort).sum() == approx(137, rel=0.05)


def test_the_cross_validated_auc_is_glmertrees(cohort, from_r):
    cohort = cohort.assign(patient=cohort.patient.map("{:05}".format))
    predictors = [predictor_of(cohort[name]) for name in PREDICTORS]
    sample, _ = read_sample(cohort, Columns("lost_5y", "patient"), predictors)
    cv = cross_validate(sample, Settings(), np.arange(1, 201) % 10)
    expected = from_r["cross_validation"]
    assert cv.auc == approx(expected["auc_mean_of_folds"], abs=0.015)
    assert cv.auc_pooled == approx(expected["auc_pooled"], abs=0.02)
    assert (np.abs(np.subtract(cv.auc_by_fold, expected["auc_by_fold"])) < 0.01).sum() >= 9


def test_row_order_changes_nothing(cohort):
    first, second = (
        fit_tree(rows, "lost_5y", "patient", PREDICTORS, bootstraps=3, folds=2).to_dict()
        for rows in (cohort, cohort.sample(frac=1, random_state=1))
    )
    assert first == second


def test_a_degenerate_cohort_ends_with_a_warning(teeth):
    rows = first_200(teeth)
    with pytest.warns(TreeWarning, match="degenerate.*181 of 200 patients"):
        fit = fit_tree(rows, "lost_5y", "patient", PREDICTORS)
    assert fit.leaves.teeth.tolist() == [438, 720]
    assert fit.leaves.risk.tolist() == approx([193 / 438, 249 / 720])
    assert "Do not rely" in fit.tree.about


@pytest.mark.filterwarnings("ignore::periolens.trees.result.TreeWarning")
def test_censoring_gives_kaplan_meiers_risk_and_not_41_per_cent(teeth):
    fit = fit_to_five_years(teeth, max_depth=0)
    assert fit.leaves.risk[0] == approx(0.106, abs=5e-4)
    fit = fit_to_five_years(teeth, max_depth=3)
    assert fit.n_teeth == 65_228
    assert fit.predict(teeth).mean() == approx(0.106, abs=0.015)
    assert fit.patient_variance < 25


def fit_to_five_years(teeth, **settings):
    timing = {"follow_up": "follow_up_years", "horizon": 5}
    return fit_tree(teeth, "lost", "patient", PREDICTORS, **timing, **settings)
