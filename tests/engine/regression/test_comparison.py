import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, strategies
from joblib import parallel_config
from scipy.special import expit
from scipy.stats import binomtest
from sklearn.metrics import brier_score_loss, roc_auc_score

from periolens import InputError
from periolens.regression.comparison import compare_predictors, summary
from periolens.regression.comparison.explain import by_fifth_of_risk, drawn_tree, odds_ratios
from periolens.regression.comparison.pitfalls import checks, giveaway, verdict
from periolens.regression.comparison.rochester import ODDS_RATIOS, simulate_caries_risk
from periolens.regression.comparison.study import read_study
from periolens.regression.comparison.validation import Validation

RISK = simulate_caries_risk()


def planted(n, n_predictors, log_odds):
    random = np.random.default_rng(0)
    X = random.normal(size=(n, n_predictors))
    return pd.DataFrame(X).add_prefix("x").assign(y=random.random(n) < expit(log_odds(X)))


def aucs(comparison):
    return {name: comparison.cross_validation.auc(name) for name in comparison.models}


def failed(comparison):
    return {check.name for check in checks(comparison, comparison.recommended) if not check.passed}


def test_noise_is_not_mistaken_for_signal():
    comparison = compare_predictors(planted(200, 50, lambda X: 0 * X[:, 0]).round(), "y")
    assert list(aucs(comparison).values()) == pytest.approx([0.5] * 6, abs=0.11)
    assert comparison.training.auc("logit") > 0.7
    assert failed(comparison) == {"weights", "gap", "noise"}
    assert verdict(comparison.recommended).startswith("No method does clearly better than chance")


def test_the_flexible_methods_find_an_interaction():
    found = aucs(compare_predictors(planted(300, 2, lambda X: 4 * X[:, 0] * X[:, 1]), "y"))
    assert found.pop("logit") < 0.6
    assert min(found.values()) > 0.7


def test_splines_and_trees_find_a_curve():
    data = planted(400, 2, lambda X: 2 * X[:, 0] ** 2 - 2)
    comparison = compare_predictors(data, "y", methods=["logit", "cart", "spline_logit"])
    found = aucs(comparison)
    assert found["logit"] < 0.6 < 0.75 < min(found["cart"], found["spline_logit"])
    assert comparison.cross_validation.difference("spline_logit", "logit").low > 0
    np.testing.assert_allclose(drawn_tree(comparison).predict(data), comparison.predict(data).cart)


def test_copies_of_a_patient_cannot_leak_across_folds():
    people = planted(100, 5, lambda X: 0 * X[:, 0]).assign(patient=np.arange(100) * 7)
    teeth = people.loc[people.index.repeat(12)]
    by_default = compare_predictors(teeth, "y", methods=["cart"])
    ungrouped = compare_predictors(teeth, "y", patient="", methods=["cart"])
    assert by_default.study.patient == "patient"
    assert aucs(by_default)["cart"] < 0.62 < 0.75 < aucs(ungrouped)["cart"]


def test_a_row_s_own_value_does_not_reach_the_model_that_predicts_its_fold():
    data = RISK.assign(log10_mutans=RISK.log10_mutans.mask(RISK.index % 3 == 0))
    changed = data.assign(log10_mutans=data.log10_mutans.mask(data.index == 1, 1e3))
    before, after = (
        compare_predictors(each, "caries", methods=["logit"]).cross_validation.risks["logit"]
        for each in (data, changed)
    )
    assert np.sum(before == after) + 1 in (93, 94)  # its own fold, a fifth of 466


def test_workers_do_not_change_the_result():
    alone = compare_predictors(RISK, "caries", methods=["cart"])
    with parallel_config("threading", n_jobs=2):
        together = compare_predictors(RISK, "caries", methods=["cart"])
    assert summary.to_dict(alone) == summary.to_dict(together)


def test_the_example_has_the_paper_s_odds_ratios_and_a_large_sample_is_split():
    comparison = compare_predictors(simulate_caries_risk(20_000), "caries", methods=["logit"])
    found = odds_ratios(comparison)
    for name, ratio in ODDS_RATIOS.items():
        assert found[f"{name}: 1 more"].value == pytest.approx(ratio, abs=0.03)
    assert comparison.recommended is comparison.split
    assert len(comparison.split.y) == 6000
    assert comparison.split.y.mean() == pytest.approx(comparison.study.y.mean(), abs=1e-3)
    assert comparison.split.scores["logit"]["root_brier"].value == pytest.approx(0.365, abs=0.01)


def test_real_data_give_the_scores_and_odds_ratios_of_the_peers(shared):
    data = pd.read_csv(shared / "data/reference/belcap_dmft.csv")
    data["caries"] = (data.pop("dmft_end") > 0).astype(int)
    comparison = compare_predictors(data, "caries", methods=["logit"])
    risk, scores = (getattr(comparison.cross_validation, f)["logit"] for f in ("risks", "scores"))
    assert scores["auc"].value == pytest.approx(roc_auc_score(data.caries, risk))
    assert scores["brier"].value == pytest.approx(brier_score_loss(data.caries, risk))
    theirs = smf.logit("caries ~ dmft_begin + gender + ethnic + treatment", data).fit(disp=False)
    ours = odds_ratios(comparison)["treatment: control against all"]
    limits = np.exp(theirs.conf_int().loc["treatment[T.control]"])
    assert [ours.low, ours.high] == pytest.approx(list(limits), rel=1e-4)
    np.testing.assert_allclose(comparison.predict(data).logit, theirs.predict(), atol=1e-3)


def test_mutans_counts_predict_caries_in_real_children(shared):
    data = pd.read_csv(shared / "data/reference/caries_risk.csv")
    found = aucs(compare_predictors(data, "caries", methods=["logit", "cart"]))
    raw = roc_auc_score(data.caries, data.mutans_cfu)
    assert list(found.values()) == pytest.approx([raw, raw], abs=0.06)


def test_scores_worked_by_hand():
    # 30 of 40 cases and 12 of 60 others are called high risk.
    y, risk = np.repeat([1, 1, 0, 0], [30, 10, 12, 48]), np.repeat([0.8, 0.2] * 2, [30, 10, 12, 48])
    validation = Validation("", y, {"cart": risk}, 0.4, None)
    scores = validation.scores["cart"]
    wilson = binomtest(30, 40).proportion_ci(method="wilson")
    assert list(vars(scores["sensitivity"]).values()) == pytest.approx([0.75, *wilson])
    assert scores["lr_negative"].value == pytest.approx(0.25 / 0.8)
    simel = np.sqrt(1 / 30 - 1 / 40 + 1 / 12 - 1 / 60)
    assert scores["lr_positive"].high == pytest.approx(3.75 * np.exp(1.96 * simel), rel=0.01)
    assert validation.captured("cart", [0.21, 0.42, 0.71]) == pytest.approx([0.375, 0.75, 0.875])


@given(strategies.integers(0, 10**6))
def test_repeating_each_patient_s_row_does_not_narrow_an_interval(seed):
    random = np.random.default_rng(seed)
    y, risk, patients = np.arange(60) % 2, random.random(60), np.arange(60)
    once = Validation("", y, {"ann": risk}, 0.5, None)
    thrice = Validation("", y.repeat(3), {"ann": risk.repeat(3)}, 0.5, patients.repeat(3))
    for measure, score in once.scores["ann"].items():
        assert vars(thrice.scores["ann"][measure]) == pytest.approx(vars(score), abs=0.01)


@pytest.mark.parametrize(
    "leak",
    [
        RISK.caries * 3 + RISK.calcium_mmol_l,
        RISK.fluoride_ppm.where(RISK.caries == 1),
        (RISK.caries == 1) & (RISK.index % 3 > 0),
        np.where(RISK.caries, "b", "a") + (RISK.index % 4).astype(str),
    ],
    ids=["number", "recorded only for cases", "one-sided", "category"],
)
def test_a_predictor_that_gives_the_outcome_away_is_named(leak):
    check = giveaway(read_study(RISK.assign(filling=leak), "caries", None, None))
    assert not check.passed
    assert "alone: filling." in check.message


def test_perfect_separation_gives_no_nan():
    comparison = compare_predictors(RISK.assign(copy=RISK.caries), "caries", methods=["logit"])
    result = json.loads(json.dumps(summary.to_dict(comparison), allow_nan=False))
    assert result["odds_ratios"]["copy: 1 more"] is None
    assert result["models"]["logit"]["intervals"]["auc"][0] < 1


def test_a_second_file_is_scored_without_refitting():
    comparison = compare_predictors(RISK, "caries", methods=["logit"])
    reversed_outcome = RISK.assign(caries=1 - RISK.caries)
    other, validation = comparison.validate_on(reversed_outcome)
    assert validation.auc("logit") == pytest.approx(1 - comparison.training.auc("logit"))
    assert "same rows" in summary.overlap_warning(comparison.study, other)


def test_fifths_of_risk_hold_a_fifth_each():
    study = read_study(RISK[:400], "caries", None, None)
    fifths = by_fifth_of_risk(study, np.arange(400), "log10_mutans")
    assert fifths.fifth.tolist() == np.repeat([1, 2, 3, 4, 5], 80).tolist()
    assert (fifths.value.mean(), fifths.value.std(ddof=0)) == pytest.approx((0, 1))


def test_identifiers_and_constants_are_not_default_predictors():
    data = RISK.assign(row=RISK.index + 1, name=[f"c{i}" for i in RISK.index], clinic="one")
    assert read_study(data, "caries", None, None).predictors == list(RISK.columns[1:])


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (RISK[:20], {}, "at least 10 of each"),
        (RISK.assign(caries=RISK.caries * 2), {}, "not yes or no"),
        (RISK, {"predictors": ["caries"]}, "cannot be a predictor"),
        (RISK.assign(one=1), {"predictors": ["one"]}, "never varies"),
        (RISK, {"methods": ["svm"]}, "logit, cart"),
    ],
)
def test_bad_input_is_refused(data, options, message):
    with pytest.raises(InputError, match=message):
        compare_predictors(data, "caries", **options)


@pytest.mark.parametrize("name", ["PatID", "MRN", "record_id"])
def test_identifiers_group_the_rows_and_predict_nothing(name):
    data = RISK.assign(**{name: RISK.index // 4, "clinic_id": RISK.index % 7})
    comparison = compare_predictors(data, "caries", methods=["logit"])
    assert (comparison.study.patient, comparison.study.predictors) == (name, list(RISK)[1:])
    assert "noise" not in [check.name for check in checks(comparison, comparison.recommended)]
