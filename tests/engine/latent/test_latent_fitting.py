import itertools
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies
from pytest import approx
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import check_estimator

from periolens import InputError, LatentClassModel
from periolens.latent.builtin import counts
from periolens.latent.coding import learn_items
from periolens.latent.constraints import Constraints, Space
from periolens.latent.em import Likelihood, leap
from periolens.latent.fitting import fit_classes
from periolens.latent.model import Item
from periolens.latent.posterior import MISSING, log_joint, log_total, posterior
from periolens.latent.sample import Sample
from periolens.latent.search import Effort
from periolens.latent.starts import random_starts

seeds = strategies.integers(0, 10_000)


def draw(seed, n=300, levels=(2, 3, 4, 2), n_classes=2, gaps=0.0):
    """A table from a random model."""
    random = np.random.default_rng(seed)
    classes = random.integers(n_classes, size=n)
    columns = {}
    for j, size in enumerate(levels):
        below = random.dirichlet(np.ones(size), n_classes).cumsum(axis=1)[classes, :-1]
        columns[f"q{j}"] = (random.random((n, 1)) > below).sum(axis=1)
    return pd.DataFrame(columns).mask(random.random((n, len(levels))) < gaps)


@pytest.fixture
def dentists():
    table = counts("caries")
    return table.loc[table.index.repeat(table.pop("count"))].reset_index(drop=True)


@given(seeds)
def test_posteriors_sum_to_one_and_leaving_out_is_summing_over(seed):
    random = np.random.default_rng(seed)
    shares, cells = random.dirichlet(np.ones(3)), random.dirichlet(np.ones(3), (3, 5))
    codes = np.tile(random.integers(MISSING, 3, 5), (4, 1))
    codes[:, random.integers(5)] = [MISSING, 0, 1, 2]
    summed = np.exp(log_joint(codes[1:], shares, cells)).sum(axis=0)
    found = posterior(codes, shares, cells)
    assert found.sum(axis=1) == approx(1)
    assert found[0] == approx(summed / summed.sum())


@given(seeds, strategies.sampled_from(["plain", "predictor", "constrained"]))
def test_the_likelihood_never_falls(seed, kind):
    table = draw(seed, n=80, levels=(2, 3, 2, 2), gaps=0.1).assign(x=np.arange(80) % 7)
    sample = Sample.from_table(table, list(table)[:4], covariates=["x"] * (kind == "predictor"))
    constraints = Constraints(["q0"], [], {("q1", table.q1.mode()[0], 0): 0.3}, {1: 0.2})
    likelihood = Likelihood(
        Space(sample, 3, constraints if kind == "constrained" else Constraints())
    )
    theta, reach, path = random_starts(likelihood, 4, seed), np.full(4, 3.0), []
    for _ in range(12):
        value, theta = likelihood.step(theta)
        path += [value, likelihood.expect(theta)[0]]
        found = leap(likelihood, theta, reach)
        theta, reach = found.theta, found.reach
    assert np.diff(path, axis=0).min() > -1e-8


@given(seeds)
def test_the_fast_likelihood_is_that_of_the_posterior(seed):
    sample = Sample.from_table(draw(seed, gaps=0.2))
    likelihood = Likelihood(Space(sample, 3, Constraints()))
    theta = random_starts(likelihood, 2, seed)
    for value, cells, shares in zip(
        likelihood.expect(theta)[0], *likelihood.split(theta), strict=True
    ):
        assert value == approx(
            sample.weights @ log_total(log_joint(sample.codes, shares[:, 0], cells))
        )


@pytest.mark.parametrize("seed", range(5))
def test_weights_equal_repeated_rows_in_any_order(seed):
    table, random = draw(seed, n=120, gaps=0.1), np.random.default_rng(seed)
    weights = random.integers(0, 4, len(table))
    repeated = table.loc[random.permutation(table.index.repeat(weights))]
    weighted = LatentClassModel(n_init=4).fit(table, sample_weight=weights).summary()
    plain = LatentClassModel(n_init=4).fit(repeated).summary()
    for key in ("log_likelihood", "bic", "g2", "class_shares", "entropy"):
        assert weighted[key] == approx(plain[key])


@pytest.mark.filterwarnings("ignore")
def test_scikit_learn_checks():
    unfit = {
        "check_sample_weight_equivalence_on_dense_data": "predicts levels that were never seen"
    }
    model = LatentClassModel(n_init=2, tol=1e-5)
    results = check_estimator(model, expected_failed_checks=unfit, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_parameters_are_counted_by_each_items_own_levels():
    table = pd.DataFrame(itertools.product("ab", "abc", "abcd"))
    with pytest.warns(UserWarning, match="not identified"):
        assert LatentClassModel(4, n_init=2).fit(table).n_parameters_ == 27


@pytest.mark.parametrize(
    ("n_items", "n_classes", "identified"),
    # Three classes of four binary items leave a degree of freedom, yet fail (Goodman 1974).
    [(1, 3, False), (2, 2, False), (3, 2, True), (4, 3, False), (5, 3, True), (1, 1, True)],
)
def test_identification(dentists, n_items, n_classes, identified):
    with warnings.catch_warnings(record=True, action="always") as caught:
        model = LatentClassModel(n_classes, n_init=2).fit(dentists.iloc[:, :n_items])
    assert model.review_.identified is identified
    assert any("not identified" in str(warning.message) for warning in caught) is not identified
    assert (model.summary()["standard_errors"] is not None) is identified


def test_a_blank_column_and_a_blank_row_change_nothing(dentists):
    plain = LatentClassModel().fit(dentists)
    padded = dentists.assign(nothing=np.nan).reindex(range(len(dentists) + 1))
    model = LatentClassModel().fit(padded)
    for key in ("log_likelihood", "n_parameters", "df", "g2", "bic", "class_shares", "identified"):
        assert model.summary()[key] == approx(plain.summary()[key], abs=1e-5)
    assert model.predict_proba(padded)[-1] == approx(model.class_shares_)
    assert "Blank for everyone, and so ignored: nothing." in model.review_.notices
    assert "Rows left out because every indicator is blank: 1." in model.review_.notices


def test_labels_of_any_kind_give_the_same_fit(dentists):
    labelled = pd.DataFrame(
        {
            "a": dentists.dentist_1.map({0: "None", 1: "some"}),
            "b": dentists.dentist_2.astype(bool),
            "c": dentists.dentist_3 * 2.0 - 1,
            "d": pd.Categorical.from_codes(dentists.dentist_4, ["sound", "decayed", "unused"]),
            "e": np.where(dentists.dentist_5, np.resize(["Yes", "yes ", "1"], len(dentists)), "no"),
        }
    )
    model = LatentClassModel().fit(labelled)
    assert model.log_likelihood_ == approx(-7465.3847, abs=1e-4)  # poLCA
    assert [item.levels for item in model.model_.items[2:4]] == [("-1", "1"), ("sound", "decayed")]


def test_new_people_score_alike_alone_together_and_after_saving(tmp_path):
    table = draw(1, gaps=0.1).replace({0: "low", 1: "mid"}).assign(age=np.arange(300.0))
    items = table.drop(columns="age")
    model = LatentClassModel(n_init=5).fit(items, covariates=table[["age"]])
    model.save(tmp_path / "model.json")
    loaded = LatentClassModel.load(tmp_path / "model.json")
    together = model.predict_proba(items, table[["age"]])
    alone = [loaded.predict_proba(table.iloc[[row], ::-1])[0] for row in range(10)]
    np.testing.assert_allclose(alone, together[:10])
    assert model.score(table) * model.review_.fit.sample.n == approx(model.log_likelihood_)
    with pytest.raises(InputError, match=r"q0 has no level 'other'\. Its levels are: low, mid"):
        loaded.predict(pd.DataFrame({"q0": ["other"]}))


def test_an_impossible_row_is_scored_with_a_warning():
    table = counts("infarction")
    model = LatentClassModel().fit(table.drop(columns="count"), sample_weight=table["count"])
    row = pd.DataFrame({"q_wave": [1], "cpk": [0]})
    with pytest.warns(UserWarning, match="1 rows are impossible"):
        assert model.predict_proba(row).sum() == approx(1)
    assert model.score_samples(row) == [-np.inf]


def test_fixed_values_hold_and_keep_their_class_in_place(dentists):
    fixed = {("dentist_1", 1, 1): 0.0, ("dentist_5", "yes", 0): 0.9}
    model = LatentClassModel(fixed=fixed, fixed_shares={0: 0.25}).fit(dentists)
    assert model.class_shares_ == approx([0.25, 0.75])
    assert model.item_probabilities_["dentist_1"]["1"][1] == 0
    assert model.item_probabilities_["dentist_5"]["0"][0] == approx(0.1)
    assert model.n_parameters_ == 11 - 3
    assert not model.summary()["on_boundary"]


def test_equal_items_match_a_mixture_of_binomials(dentists):
    from scipy.optimize import minimize

    model = LatentClassModel(equal_across_items=[list(dentists)]).fit(dentists)
    yes = dentists.sum(axis=1).to_numpy()[:, None]
    peer = minimize(
        lambda p: -np.log((p[1:] ** yes * (1 - p[1:]) ** (5 - yes)) @ [p[0], 1 - p[0]]).sum(),
        [0.8, 0.1, 0.6],
        bounds=[(0.01, 0.99)] * 3,
    )
    assert (model.log_likelihood_, model.n_parameters_) == (approx(-peer.fun, abs=1e-4), 3)
    assert model.item_probabilities_["dentist_3"]["1"] == approx(peer.x[1:], abs=1e-4)


def test_continuous_and_categorical_predictors_are_recovered():
    random, n = np.random.default_rng(0), 6_000
    people = pd.DataFrame(
        {"age": random.normal(50, 10, n), "clinic": random.choice(list("abc"), n)}
    )
    ill = random.logistic(size=n) < -5 + 0.08 * people.age + (people.clinic == "c")
    items = random.random((n, 5)) < np.where(ill, 0.85, 0.1)[:, None]
    people.loc[:2, "age"] = np.nan
    found = LatentClassModel(n_init=2).fit(items, covariates=people).summary()
    for term, truth in {"intercept": -5, "age": 0.08, "clinic=b": 0, "clinic=c": 1}.items():
        error = found["standard_errors"]["coefficients"][term][1]
        assert found["coefficients"][term][1] == approx(truth, abs=3 * error)
    assert "Rows left out because a predictor is blank: 3." in found["notices"]


def test_large_data_reach_the_truths_optimum_whatever_the_workers():
    random = np.random.default_rng(0)
    shares, yes = np.array([0.02, 0.08, 0.15, 0.2, 0.55]), random.uniform(0.1, 0.9, (5, 40))
    codes = (random.random((2_000, 40)) < yes[random.choice(5, 2_000, p=shares)]).astype(np.int8)
    sample = Sample.from_codes([Item(f"q{j}", ("no", "yes")) for j in range(40)], codes)
    from_truth = fit_classes(sample, 5, start=(shares, np.stack([1 - yes, yes], axis=-1)))
    assert from_truth.model.shares == approx(shares, abs=0.03)
    reports = []
    lone = fit_classes(sample, 5, effort=Effort(1), progress=lambda *r: reports.append(r))
    assert lone.log_likelihood == approx(from_truth.log_likelihood, abs=1e-4)
    assert reports and all(0 <= share <= 1 for share, _ in reports)
    one, two = (fit_classes(sample, 5, effort=Effort(25, n_jobs=jobs)) for jobs in (1, 2))
    np.testing.assert_array_equal(one.model.probabilities, two.model.probabilities)


def test_a_slip_among_numbered_levels_is_not_a_level():
    with pytest.raises(InputError, match="Row 4, column a: '#DIV/0!'"):
        Sample.from_table(pd.DataFrame({"a": ["0", "1", "#DIV/0!", "1", None]}))
    assert Sample.from_table(pd.DataFrame({"a": ["0", "1", "2+", "2+"]})).items[0].levels[2] == "2+"


def test_faults_are_announced(dentists):
    with pytest.warns(ConvergenceWarning, match="has not converged"):
        assert not LatentClassModel(3, max_iter=3).fit(dentists).converged_
    with pytest.warns(UserWarning, match="Class 3 is empty"):
        LatentClassModel(3, n_init=2, fixed_shares={2: 1e-6}).fit(dentists)


@pytest.mark.parametrize(
    ("options", "fitting", "message"),
    [
        ({"n_classes": 0}, {}, "classes must be from 1"),
        ({"fixed": {("dentist_1", 1, 5): 0.5}}, {}, "not one of the 2"),
        ({"fixed": {("dentist_1", 1, 0): 1.5}}, {}, "must lie from 0 to 1"),
        ({"fixed": {("dentist_1", 1, k): 0 for k in (0, 1)}}, {}, "impossible"),
        ({"equal_across_classes": ["nobody"]}, {}, "known ones: dentist_1"),
        ({}, {"covariates": {"age": ["4o", *map(str, range(3868))]}}, "'4o' is not"),
        ({}, {"sample_weight": [-1] * 3869}, "not a count or weight"),
        ({}, {"covariates": np.arange(3869)[:, None] * [1, 2]}, "follows from the others"),
    ],
)
def test_bad_requests_are_refused(dentists, options, fitting, message):
    with pytest.raises(InputError, match=message):
        LatentClassModel(**options).fit(dentists, **fitting)


def test_new_rows_are_matched_by_name_in_any_case_or_else_by_position():
    table = counts("caries")
    items, weights = table.drop(columns="count"), table["count"]
    by_name = LatentClassModel(n_init=3).fit(items, sample_weight=weights)
    by_position = LatentClassModel(n_init=3).fit(items.to_numpy(), sample_weight=weights)
    expected = by_name.predict_proba(items)
    respelt = items.rename(columns={"dentist_1": "Dentist 1"})
    assert by_name.predict_proba(respelt) == approx(expected)
    assert by_position.predict_proba(items) == approx(expected)


@given(
    strategies.lists(strategies.sampled_from([0, 1, 3, 9, 12, 0.5, np.nan]), min_size=6, max_size=6)
)
def test_a_table_of_numbers_is_coded_as_the_same_table_of_objects(cells):
    table = pd.DataFrame(np.reshape(cells, (3, 2)))
    (items, codes), (expected, expected_codes) = (
        learn_items(table),
        learn_items(table.astype(object)),
    )
    assert items == expected
    assert codes.tolist() == expected_codes.tolist()
