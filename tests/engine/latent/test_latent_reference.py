"""Against Rindskopf's paper and poLCA."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from periolens import LatentClassModel
from periolens.latent.builtin import builtin_model, builtin_review, counts
from periolens.latent.displays import accuracy, patterns

FITS = [
    "myocardial_k2",
    "dentistry_k2",
    *(f"carcinoma_k{k}" for k in (2, 3, 4)),
    *(f"gss82_k{k}" for k in (2, 3)),
    "wheeze_k2_four_items",
    *(
        f"wheeze_k2_smoking_{how}"
        for how in ("as_indicator", "as_covariate", "equal_across_classes")
    ),
]


@pytest.fixture(scope="module")
def expected(shared):
    return json.loads((shared / "expected/lca.json").read_text())


def fit_like(name, wanted, shared, **options):
    table = pd.read_csv(shared / f"data/reference/{name.split('_')[0]}.csv")
    equal = ["mother_smokes"] * ("equal" in name)
    return LatentClassModel(len(wanted["class_shares"]), equal_across_classes=equal, **options).fit(
        table[list(wanted["item_probabilities"])],
        sample_weight=table.get("count"),
        covariates=table[["mother_smokes"]] if "covariate" in name else None,
    )


@pytest.mark.parametrize("name", FITS)
def test_default_settings_match_polca(name, expected, shared):
    assert set(expected) == {"method", *FITS}
    wanted = expected[name]
    found = fit_like(name, wanted, shared).summary()
    found["pearson_x2"] = found["chi_square"]
    for key in ("log_likelihood", "g2", "df", "n_parameters", "aic", "bic", "class_shares"):
        if key in wanted:
            assert found[key] == approx(wanted[key], abs=1e-4), key
    for key in wanted.keys() & {"pearson_x2", "p_value", "on_boundary"}:
        assert found[key] == approx(wanted[key], abs=1e-3), key
    for item, levels in wanted["item_probabilities"].items():
        for level, values in (levels if isinstance(levels, dict) else {"1": levels}).items():
            assert found["item_probabilities"][item][level] == approx(values, abs=1e-4)
    assert found["converged"] and found["identified"]


@pytest.mark.parametrize("seed", range(1, 5))
def test_the_hard_optimum_does_not_depend_on_the_seed(seed, expected, shared):
    wanted = expected["carcinoma_k4"]
    model = fit_like("carcinoma_k4", wanted, shared, random_state=seed)
    assert model.log_likelihood_ == approx(wanted["log_likelihood"], abs=1e-4)
    assert 1 < model.starts_reaching_best_ < 50


def test_the_predictor_and_its_standard_error(expected, shared):
    wanted = expected["wheeze_k2_smoking_as_covariate"]
    found = fit_like("wheeze_covariate", wanted, shared).summary()
    for term, value in wanted["log_odds_second_class_vs_first"].items():
        assert found["coefficients"][term] == approx([0, value], abs=1e-5)
        error = found["standard_errors"]["coefficients"][term][1]
        assert error == approx(wanted["se_observed_information"][term], abs=1e-5)
    joint = expected["wheeze_k2_smoking_as_indicator"]
    assert (found["g2"], found["df"]) == approx((joint["g2"], joint["df"]))


@pytest.mark.parametrize(
    ("name", "fit", "table", "key"),
    [
        ("infarction", "myocardial_k2", "posterior_by_pattern", "p_mi"),
        ("infarction", "myocardial_k2", "posterior_given_q_wave_and_history", "p_mi"),
        ("wheeze", "wheeze_k2_smoking_equal_across_classes", "posterior_by_pattern", "p_asthma"),
    ],
)
def test_pattern_tables(name, fit, table, key, expected):
    wanted = pd.DataFrame(expected[fit][table])
    found = patterns(builtin_model(name), list(wanted)[:-2])
    np.testing.assert_array_equal(found.levels().astype(int), wanted.iloc[:, :-2])
    np.testing.assert_allclose(found.calls().share, wanted.pattern_probability, atol=1e-6)
    np.testing.assert_allclose(found.calls().target, wanted[key], atol=1e-6)


def test_built_in_models_are_the_reference_fits(expected):
    caries = builtin_review("caries").fit.log_likelihood
    assert caries == approx(expected["dentistry_k2"]["log_likelihood"], abs=1e-4)
    found = accuracy(builtin_model("infarction"))
    for measure in ("sensitivity", "specificity"):
        assert found[measure].to_dict() == approx(expected["myocardial_k2"][measure], abs=1e-6)


def test_infarction_as_published():
    review, model = builtin_review("infarction"), builtin_model("infarction")
    assert (review.table.g2, review.table.df) == (approx(4.29, abs=0.005), 6)
    assert review.table.p_value == approx(0.64, abs=0.005)
    assert model.shares[model.target] == approx(0.46, abs=0.005)
    assert model.classes[model.target] == "Infarction"
    found = patterns(model)
    assert (~found.possible).sum() == 4
    hardest = found.levels().loc[found.calls().error.idxmax()].to_dict()
    assert hardest == {"q_wave": "0", "history": "1", "ldh": "0", "cpk": "1"}
    assert found.counting_rules().patterns.min() > 0


def test_wheeze_as_published():
    table = counts("wheeze")
    people = table.pop("count")
    free = LatentClassModel().fit(table, sample_weight=people)
    assert free.class_shares_[1] == approx(0.16, abs=0.005)
    assert free.item_probabilities_["mother_smokes"]["1"] == approx([0.33, 0.45], abs=0.005)
    assert free.review_.table.df == 20
    equal = LatentClassModel(equal_across_classes=["mother_smokes"]).fit(table, None, people)
    test = equal.test_against(free)
    assert (test.statistic, test.df, test.p_value) == approx((3.317111, 1, 0.068562), abs=1e-5)
    rules = patterns(builtin_model("wheeze")).counting_rules()
    assert rules.at_least[rules.patterns == 0].tolist() == [2]
