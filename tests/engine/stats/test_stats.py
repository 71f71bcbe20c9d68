import numpy as np
import pytest
from hypothesis import given, strategies
from sklearn.metrics import roc_auc_score
from statsmodels.stats.proportion import proportion_confint

from periolens.stats.folds import assign_folds
from periolens.stats.intervals import standard_error, wilson
from periolens.stats.metrics import auc, auc_with_influence, calibration_bins, youden_threshold

seeds = strategies.integers(0, 10_000)


def tied_risks(seed, n=80):
    random = np.random.default_rng(seed)
    outcome = np.arange(n) % 3 == 0
    return outcome.astype(int), np.round(random.normal(outcome, 1), 1), random.uniform(0.5, 2, n)


@given(seeds)
def test_auc_is_scikit_learns(seed):
    outcome, risk, weights = tied_risks(seed)
    expected = roc_auc_score(outcome, risk, sample_weight=weights)
    assert auc(outcome, risk, weights) == pytest.approx(expected)


def test_the_error_of_an_auc_is_delongs_and_copies_of_a_patient_do_not_shrink_it():
    outcome, risk, _ = tied_risks(0, n=600)
    wins = (np.sign(risk[outcome == 1, None] - risk[outcome == 0]) + 1) / 2
    delong = np.sqrt(wins.mean(1).var(ddof=1) / 200 + wins.mean(0).var(ddof=1) / 400)
    _, influence = auc_with_influence(np.tile(outcome, 3), np.tile(risk, 3))
    assert standard_error(influence, np.tile(range(600), 3)) == pytest.approx(delong, rel=0.005)


@pytest.mark.parametrize("count", [0, 7, 20])
def test_wilson_is_statsmodels(count):
    assert wilson(count / 20, 20) == pytest.approx(proportion_confint(count, 20, method="wilson"))


def test_threshold_and_bins_by_hand():
    outcome, risk = np.array([0, 0, 0, 1, 0, 1]), np.array([0.1, 0.1, 0.1, 0.6, 0.6, 0.9])
    assert youden_threshold(outcome, risk) == 0.6
    bins = calibration_bins(outcome, risk, n_bins=2)
    np.testing.assert_allclose(bins, [[0.1, 0, 3], [0.7, 2 / 3, 3]])


@given(seeds)
def test_folds_share_out_events_and_keep_patients_together(seed):
    outcome, _, _ = tied_risks(seed)
    assert np.ptp(np.bincount(assign_folds(outcome, 5, seed=seed), weights=outcome)) <= 1
    patient, order = np.arange(80) // 4, np.random.default_rng(seed).permutation(80)
    folds = assign_folds(outcome, 5, groups=patient, seed=seed)
    assert (np.ptp(folds.reshape(20, 4), axis=1) == 0).all()
    assert (assign_folds(outcome[order], 5, groups=patient[order], seed=seed) == folds[order]).all()
