from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import chi2_contingency
from statsmodels.tools.numdiff import approx_hess

from periolens import InputError
from periolens.latent import goodness, resampling
from periolens.latent.builtin import builtin_review, counts
from periolens.latent.constraints import Constraints
from periolens.latent.fitting import fit_classes
from periolens.latent.review import Review
from periolens.latent.sample import Sample
from periolens.latent.search import Effort

QUICK = Effort(n_starts=5)


def test_standard_errors_match_a_hessian_of_the_likelihood_written_out():
    review, table = builtin_review("caries"), counts("caries")
    people, said = table.pop("count").to_numpy(), table.to_numpy()[:, None]

    def log_likelihood(p):
        yes = p[1:].reshape(2, 5)
        return people @ np.log(np.where(said, yes, 1 - yes).prod(axis=2) @ [p[0], 1 - p[0]])

    model, errors = review.model, review.errors
    hessian = approx_hess(np.r_[model.shares[0], model.probabilities[..., 1].flat], log_likelihood)
    found = np.r_[errors.shares[0], errors.probabilities[..., 1].flat]
    assert found == approx(np.sqrt(np.diag(np.linalg.inv(-hessian))), rel=1e-3)


def test_a_shares_error_is_the_same_with_smoking_as_predictor_or_indicator():
    errors = [
        Review(
            fit_classes(Sample.from_table(counts("wheeze"), covariates=by, count="count"), 2)
        ).errors
        for by in ([], ["mother_smokes"])
    ]
    assert errors[1].shares == approx(errors[0].shares, rel=0.01)


def test_boundary_estimates_have_no_error():
    errors = builtin_review("infarction").summary()["standard_errors"]["item_probabilities"]
    assert errors["q_wave"]["1"][0] is None and errors["q_wave"]["1"][1] > 0


def test_survey_weights_give_the_design_based_error_at_any_scale():
    random = np.random.default_rng(0)
    yes, weights = random.random(200) < 0.3, random.lognormal(9, 1, 200)
    sample = Sample.from_table(pd.DataFrame({"yes": yes, "w": weights}), weight="w")
    review = Review(fit_classes(sample, 1))
    share = np.average(yes, weights=weights)
    error = np.sqrt((weights**2 * (yes - share) ** 2).sum()) / weights.sum()
    assert (sample.n, review.model.probabilities[0, 0, 1]) == approx((200, share))
    assert review.errors.probabilities[0, 0, 1] == approx(error)
    low, high = resampling.bootstrap_intervals(review.fit, 200).probabilities[0, 0, 1]
    assert high - low == approx(2 * 1.96 * error, rel=0.25)
    with pytest.raises(InputError, match="survey weights"):
        resampling.ratio_test(review.fit, review.fit)


def test_one_class_gives_the_classical_test_of_independence():
    table = pd.DataFrame({"a": list("xxxyyy"), "b": list("pqrpqr"), "n": [30, 5, 9, 8, 20, 11]})
    review = Review(fit_classes(Sample.from_table(table, count="n"), 1))
    grid = table.n.to_numpy().reshape(2, 3)
    pearson, ratio = chi2_contingency(grid), chi2_contingency(grid, lambda_="log-likelihood")
    assert (review.table.chi_square, review.table.df) == approx((pearson.statistic, pearson.dof))
    assert (review.table.g2, review.table.p_value) == approx((ratio.statistic, ratio.pvalue))
    assert review.pairs.loc[0, ["chi_square", "p_value"]].tolist() == approx(pearson[:2])


def test_a_dependent_pair_is_named_and_independent_ones_are_not():
    random = np.random.default_rng(0)
    ill = random.random((3_000, 1)) < 0.4
    table = pd.DataFrame(
        random.random((3_000, 8)) < np.where(ill, 0.85, 0.15), columns=[*"abcdefgh"]
    )
    assert Review(fit_classes(Sample.from_table(table), 2, effort=QUICK)).notices == []
    table["b"] = table.b.mask(random.random(3_000) < 0.3, table.a)
    review = Review(fit_classes(Sample.from_table(table), 2, effort=QUICK))
    assert review.pairs.query("dependent")[["first", "second"]].to_numpy().tolist() == [["a", "b"]]
    assert "a and b" in review.model.cautions[0]


def test_entropy_and_mean_posteriors_by_hand():
    # One fixed test, right 9 times in 10, leaves everyone a posterior of 0.9.
    sample = Sample.from_table(pd.DataFrame({"test": [0, 1]}))
    fixed = Constraints(fixed={("test", 1, 0): 0.1, ("test", 1, 1): 0.9}, fixed_shares={0: 0.5})
    fit = fit_classes(sample, 2, constraints=fixed)
    assert goodness.entropy(fit) == approx(1 - 0.4690, abs=1e-4)
    np.testing.assert_allclose(goodness.mean_posteriors(fit), [[0.9, 0.1], [0.1, 0.9]])


def test_bootstrap_intervals_are_near_the_normal_ones_whatever_the_workers():
    from joblib import parallel_config

    review = builtin_review("caries")
    found = resampling.bootstrap_intervals(review.fit, 150)
    assert np.ptp(found.shares, axis=-1) == approx(2 * 1.96 * review.errors.shares, rel=0.25)
    assert found.probabilities.mean(axis=-1) == approx(review.model.probabilities, abs=0.01)
    with parallel_config(backend="threading"):
        one, two = (
            resampling.bootstrap_intervals(review.fit, 6, effort=replace(QUICK, n_jobs=jobs))
            for jobs in (1, 2)
        )
    np.testing.assert_array_equal(one.probabilities, two.probabilities)


def test_the_sweep_stops_at_two_classes_for_wheeze():
    sample = Sample.from_table(counts("wheeze"), count="count")
    found = resampling.sweep(sample, [1, 2, 3], n_draws=9, effort=QUICK)
    assert found.best is found.reviews[1]
    assert found.p_values[:2] == [None, 0.1]
    assert found.p_values[2] > 0.1
    with pytest.raises(InputError, match="only the bootstrap test"):
        resampling.ratio_test(found.reviews[0].fit, found.reviews[1].fit)
