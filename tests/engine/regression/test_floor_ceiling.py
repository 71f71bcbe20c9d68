import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy.special import expit

from periolens import InputError
from periolens.figures.diagnosis_curve import curve_figure
from periolens.latent.builtin import counts
from periolens.regression.floor_ceiling import fit_floor_ceiling

LIMITS = {
    "floor_and_ceiling": {},
    "ceiling_only": {"floor": 0},
    "plain_logistic": {"floor": 0, "ceiling": 1},
}


@pytest.fixture
def people():
    random, n = np.random.default_rng(0), 6_000
    table = pd.DataFrame({"dose": random.uniform(0, 10, n), "arm": random.choice(["a", "b"], n)})
    chance = 0.2 + 0.6 * expit(6 - 1.5 * table.dose + (table.arm == "b"))
    return table.assign(ill=np.where(random.random(n) < chance, "yes", "no"))


@pytest.mark.parametrize("name", LIMITS)
@pytest.mark.parametrize(
    ("coding", "shift", "step"), [("years", 0, 1), ("group", 17, 5), ("centred", 42, 5)]
)
def test_the_coal_miners_match_r(name, coding, shift, step, shared):
    every = json.loads((shared / "expected/floor_ceiling.json").read_text())
    miners, wanted = pd.read_csv(shared / "data/reference/coalminers.csv"), every[name]
    miners["x"] = (miners.age - shift) / step
    fit = fit_floor_ceiling("wheeze ~ x", miners, trials="total", **LIMITS[name])
    found, errors, line = fit.summary(), fit.standard_errors, wanted["age_codings"][coding]
    for key in ("floor", "ceiling", "log_likelihood", "deviance", "df", "n_parameters"):
        assert found[key] == approx(wanted[key], abs=1e-5), key
    assert list(fit.coefficients.values()) == approx([line["a"], line["b"]], abs=1e-5)
    in_order = [wanted["se_floor"], wanted["se_ceiling"], line["se_a"], line["se_b"]]
    assert list(errors.values()) == approx(in_order, abs=1e-5)
    assert fit.predict(miners) == approx(wanted["fitted"], abs=1e-6)
    if name == "floor_and_ceiling":
        assert fit.intervals["ceiling"] == approx(every["ceiling_profile_interval_95"], abs=1e-4)
        assert fit.ratio_against_plain == approx(every["likelihood_ratio_against_plain_logistic"])


def test_the_coal_miners_as_published():
    miners = counts("coal_miners")
    fit = fit_floor_ceiling("wheeze ~ age", miners, trials="miners")
    assert (fit.floor, fit.ceiling) == (0, approx(0.68, abs=0.005))
    assert 1 - expit(fit.log_odds(miners)[0]) == approx(0.92, abs=0.005)
    assert "floor is estimated at its boundary" in fit.notices[0]
    observed, fitted, *_ = curve_figure(fit).data
    assert observed.y == approx((miners.wheeze / miners.miners).to_numpy())
    assert 22 <= min(fitted.x) < max(fitted.x) <= 62


@pytest.mark.parametrize("limits", [{}, {"floor": 0.2}, {"ceiling": 0.8}])
def test_a_falling_curve_is_recovered(people, limits):
    fit = fit_floor_ceiling("ill ~ dose + arm", people, **limits)
    found = {"floor": fit.floor, "ceiling": fit.ceiling} | fit.coefficients
    for name, truth in {"floor": 0.2, "ceiling": 0.8, "dose": -1.5, "arm=b": 1}.items():
        assert found[name] == approx(truth, abs=3 * (fit.standard_errors[name] or 0))
    assert len(curve_figure(fit).data[0].x) == 15


def test_limits_of_zero_and_one_are_logistic_regression(people):
    fit = fit_floor_ceiling("ill ~ dose", people, floor=0, ceiling=1)
    peer = sm.Logit(people.ill == "yes", sm.add_constant(people.dose)).fit(disp=0)
    assert fit.log_likelihood == approx(peer.llf)
    assert fit.standard_errors["dose"] == approx(peer.bse["dose"], rel=1e-5)


def test_too_few_groups_or_a_step_are_not_identified(people):
    step = people.head(200).assign(ill=lambda table: table.dose > 5)
    for fit in (fit_floor_ceiling("ill ~ arm", people), fit_floor_ceiling("ill ~ dose", step)):
        assert not fit.identified and "not identified" in fit.notices[-1]
        json.dumps(fit.summary(), allow_nan=False)


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("wheeze ~ age", {}, "name the column of trials"),
        ("miners ~ age", {"trials": "wheeze"}, "more than its wheeze"),
        ("wheeze ~ 1", {"trials": "miners"}, "a predictor"),
        ("wheeze ~ age", {"trials": "miners", "floor": 0.7, "ceiling": 0.3}, "floor the lower"),
    ],
)
def test_bad_requests_are_refused(formula, options, message):
    with pytest.raises(InputError, match=message):
        fit_floor_ceiling(formula, counts("coal_miners"), **options)
