import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies
from scipy import stats
from scipy.optimize import approx_fprime
from scipy.special import expit

from periolens import InputError, fit_counts
from periolens.regression.counts.analysis import analyse_counts, fit_every_model
from periolens.regression.counts.diet import DIETS, Group, simulate_diet_study, true_effects
from periolens.regression.counts.effects import contrasts
from periolens.regression.counts.families import FAMILIES
from periolens.regression.counts.likelihood import COUNT, PHI, ZERO, Likelihood
from periolens.regression.counts.questions import model_for, sentence

TRUTH = {"overall": 4.5, "susceptible": 3.0, "affected": 1.984, "any": 6.197}
DIET = simulate_diet_study(300).assign(age=np.random.default_rng(1).uniform(4, 9, 600))


def names(analysis):
    return [boundary.name for boundary in analysis.boundaries]


@pytest.mark.parametrize("model", FAMILIES)
def test_the_derivatives_are_exact(model):
    family, random = FAMILIES[model], np.random.default_rng(0)
    designs = {COUNT: random.normal(size=(50, 2))}
    designs |= {PHI: np.ones((50, 1))} if family.has_dispersion else {}
    designs |= {ZERO: random.normal(size=(50, 2))} if family.zeros else {}
    offsets = {COUNT: random.normal(size=50), ZERO: np.zeros(50)}
    likelihood = Likelihood(family, random.poisson(1, 50), random.random(50), designs, offsets)
    at = random.normal(0, 0.5, sum(X.shape[1] for X in designs.values()))
    _, gradient, information = likelihood(at)
    np.testing.assert_allclose(gradient, approx_fprime(at, lambda p: likelihood(p)[0]), atol=1e-4)
    np.testing.assert_allclose(
        -information, approx_fprime(at, lambda p: likelihood(p)[1]), atol=1e-4
    )


def test_the_marginalised_likelihood_is_scipy_s_negative_binomial_with_added_zeros():
    fit = fit_counts("dmft ~ diet + age | diet", DIET, "mzinb")
    sugary = (DIET.diet == "sugary").to_numpy()
    b, g = ([term.estimate for term in part.values()] for part in (fit.count, fit.zero))
    nu, psi = np.exp(b[0] + b[1] * sugary + b[2] * DIET.age), expit(g[0] + g[1] * sugary)
    counts = stats.nbinom(1 / fit.dispersion, 1 / (1 + fit.dispersion * nu / (1 - psi)))
    chances = psi * (DIET.dmft == 0) + (1 - psi) * counts.pmf(DIET.dmft)
    assert fit.log_likelihood == pytest.approx(np.log(chances).sum())
    assert fit.frequencies().expected[3] == pytest.approx(np.sum((1 - psi) * counts.pmf(3)))
    predicted = fit.predict(DIET.drop(columns="dmft"))
    np.testing.assert_allclose(predicted.overall_mean, nu)
    np.testing.assert_allclose(predicted.chance_of_any, (1 - psi) * counts.sf(0))


def test_the_diet_study_s_true_effects_come_out_of_its_parameters():
    assert true_effects(DIETS["sugary"], DIETS["normal"]) == pytest.approx(TRUTH, abs=5e-4)


@pytest.mark.parametrize("model", ["zinb", "hurdle", "mzinb"])
def test_with_two_groups_every_two_part_model_gives_the_raw_ratios(model):
    (contrast,) = contrasts(fit_counts("dmft ~ diet", DIET, model))
    normal, sugary = (group.to_numpy() for _, group in DIET.groupby("diet").dmft)
    table = np.array([[(group > 0).sum(), (group == 0).sum()] for group in (sugary, normal)])
    odds_ratio = table[0, 0] * table[1, 1] / (table[0, 1] * table[1, 0])
    woolf = np.exp(1.96 * np.sqrt((1 / table).sum()))
    effects = contrast.effects
    assert effects["overall"].ratio == pytest.approx(sugary.mean() / normal.mean(), rel=1e-4)
    affected = sugary[sugary > 0].mean() / normal[normal > 0].mean()
    assert effects["affected"].ratio == pytest.approx(affected, rel=1e-4)
    assert effects["any"].ratio == pytest.approx(odds_ratio, rel=1e-4)
    assert effects["any"].high == pytest.approx(odds_ratio * woolf, rel=1e-4)


def test_intervals_cover_the_true_effects():
    covered = []
    for seed in range(150):
        (contrast,) = contrasts(fit_counts("dmft ~ diet", simulate_diet_study(seed=seed), "mzinb"))
        found = contrast.effects
        covered.append([found[key].low < TRUTH[key] < found[key].high for key in TRUTH])
    assert np.mean(covered, axis=0) == pytest.approx([0.95] * 4, abs=0.045)


def test_a_zinb_ratio_is_never_worded_as_overall():
    analysis = analyse_counts("dmft ~ diet + age", DIET, "zinb")
    diet, age = analysis.contrasts
    ratio = np.exp(analysis.fit.count["diet=sugary"].estimate)
    assert diet.effects["susceptible"].ratio == pytest.approx(ratio)
    assert sentence(diet, "susceptible", "dmft").startswith("In the susceptible class only")
    assert f"{ratio:.2f}" not in sentence(diet, "overall", "dmft")
    assert "not of the overall mean" in next(iter(analysis.coefficient_tables()))
    assert age.label == "age: 1 more"


def test_effects_that_a_model_does_not_estimate_say_why():
    (one_part,) = analyse_counts("dmft ~ diet", DIET, "nb").contrasts
    assert "zero part" in one_part.effects["susceptible"].why_not
    zero_only = analyse_counts("dmft ~ age | diet", DIET, "mzinb").contrasts[1]
    assert "assumes no effect" in zero_only.effects["overall"].why_not


def test_a_group_of_one_does_not_get_a_narrow_interval():
    data = pd.DataFrame({"y": [2] * 100 + [4], "clinic": ["a"] * 100 + ["b"]})
    effect = contrasts(fit_counts("y ~ clinic", data, "poisson"))[0].effects["overall"]
    assert effect.high == pytest.approx(2 * np.exp(1.96 * np.sqrt(1 / 200 + 1 / 4)), rel=1e-3)


def test_an_offset_without_its_log_is_refused():
    with pytest.raises(InputError, match="offset"):
        fit_counts("dmft ~ diet + offset(days)", DIET.assign(days=DIET.age * 365))


def test_the_flowchart():
    assert [model_for(q) for q in ("overall", "any", "susceptible")] == ["mzinb", "hurdle", "zinb"]
    assert model_for("overall", prespecified_trial=True) == "nb"


def test_frequencies_stand_for_repeated_rows():
    table = DIET.groupby(["dmft", "diet"]).size().reset_index(name="children")
    short = fit_counts("dmft ~ diet", table, "zinb", frequencies="children")
    long = fit_counts("dmft ~ diet", DIET, "zinb")
    assert short.bic == pytest.approx(long.bic)
    assert vars(short.count["diet=sugary"]) == pytest.approx(vars(long.count["diet=sugary"]), 1e-4)


def test_sampling_weights_give_the_weighted_mean_and_its_linearised_error():
    data = DIET.assign(w=DIET.age**3 * 1000)
    fit = fit_counts("dmft ~ 1", data, "poisson", weights="w")
    mean = np.average(data.dmft, weights=data.w)
    se = np.linalg.norm(data.w * (data.dmft - mean)) / data.w.sum() / mean
    found = fit.count["intercept"]
    assert (found.estimate, found.robust_se) == pytest.approx((np.log(mean), se), rel=1e-4)
    assert fit.aic is None


def test_units_do_not_matter():
    years = fit_counts("dmft ~ diet + age", DIET, "mzinb")
    seconds = fit_counts("dmft ~ diet + age", DIET.assign(age=DIET.age * 3e7 + 1e9), "mzinb")
    assert seconds.count["age"].se * 3e7 == pytest.approx(years.count["age"].se, rel=1e-4)


def test_too_little_spread_names_both_boundaries():
    data = pd.DataFrame({"y": np.random.default_rng(0).binomial(4, 0.4, 300)})
    analysis = analyse_counts("y ~ 1", data, "zinb")
    assert names(analysis) == ["phi = 0", "zero-part coefficients diverge"]
    assert "no more zeros than" in analysis.boundaries[1].message
    assert analysis.fit.count["intercept"].estimate == pytest.approx(np.log(data.y.mean()), 1e-4)


@pytest.mark.parametrize("model", FAMILIES)
def test_a_column_that_separates_the_zeros_is_named(model):
    data = DIET.assign(sealed=((DIET.dmft == 0) & (DIET.age < 5)).astype(int))
    analysis = analyse_counts("dmft ~ diet + sealed", data, model)
    assert not analysis.fit.converged
    assert any("sealed" in boundary.message for boundary in analysis.boundaries)
    assert analysis.contrasts[1].effects["overall"].ratio is None
    assert analysis.contrasts[0].effects["overall"].ratio > 3


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ([0, -1, 2], "Row 3, column y: '-1' is negative"),
        ([0, 1.5, 2], "'1.5' is not a whole number"),
        ([0, 0, 0], "zero in every"),
        (["0", "many", "2"], "'many' is not a number"),
        ([0, 1, 1e9], "largest count"),
        ([1, 2, 3], "has no zeros"),
    ],
)
def test_bad_counts_are_refused(counts, message):
    with pytest.raises(InputError, match=message):
        fit_counts("y ~ 1", pd.DataFrame({"y": counts}), "zinb")


def test_every_model_is_ranked_on_the_same_rows():
    sample = fit_counts("dmft ~ diet", DIET).sample
    aic = fit_every_model(sample).set_index("Model").AIC
    assert aic["zinb"] == pytest.approx(aic["mzinb"]) == pytest.approx(aic["hurdle"])
    assert aic["zinb"] < aic["zip"] < aic["poisson"]


@pytest.mark.filterwarnings("error")
@given(strategies.integers(0, 10**6), strategies.sampled_from(list(FAMILIES)))
def test_small_awkward_samples_converge_or_name_a_boundary(seed, model):
    random = np.random.default_rng(seed)
    y = Group(random.uniform(0, 0.7), random.uniform(0.3, 20), random.uniform(0.01, 3)).draw(
        24, random
    )
    data = pd.DataFrame({"y": [0, 1, *y], "x": random.normal(size=26), "g": ["a", "b"] * 13})
    analysis = analyse_counts("y ~ x + g", data, model)
    assert analysis.fit.converged or analysis.boundaries
    json.dumps(analysis.to_dict(), allow_nan=False)


def test_one_school_an_arm_gives_no_interval_of_zero_width():
    analysis = analyse_counts("dmft ~ diet", DIET.assign(school=DIET.diet), "nb", cluster="school")
    term, effect = [*analysis.fit.count.values()][1], analysis.contrasts[0].effects["overall"]
    assert term.high - term.estimate == pytest.approx(stats.t.ppf(0.975, 1) * term.se)
    assert np.log(effect.high) == pytest.approx(term.high)
    assert "the larger of" in analysis.description()


def test_a_group_of_one_gets_the_models_error():
    term = fit_counts("dmft ~ odd", DIET.assign(odd=DIET.index == DIET.dmft.idxmax())).count["odd"]
    assert term.high - term.estimate == pytest.approx(1.96 * term.se, rel=1e-4)


def test_a_patients_repeated_rows_add_no_precision():
    once = DIET.assign(PatID=DIET.index)
    thrice = pd.concat([once] * 3, ignore_index=True)
    errors = [
        fit_counts("dmft ~ age", rows, **options).count["age"].robust_se
        for rows, options in [(once, {}), (thrice, {}), (thrice, {"cluster": ""})]
    ]
    assert errors[1:] == pytest.approx([errors[0], errors[0] / 3**0.5], rel=2e-3)


def test_a_count_of_nine_is_no_code():
    fit = fit_counts("y ~ 1", pd.DataFrame({"y": [0, 1, 2, 3, 9, 9]}), "poisson")
    assert fit.count["intercept"].estimate == pytest.approx(np.log(4))
