"""The count models against R (pscl, MASS, sandwich) and statsmodels."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from periolens import fit_counts
from periolens.regression.counts.boundaries import boundaries
from periolens.regression.counts.families import FAMILIES

STUDIES = [
    "belcap_end",
    "belcap_begin",
    "biochemists",
    "biochemists_small_zero_part",
    "belcap_end_adjusted",
    "belcap_begin_two_groups",
    "biochemists_two_groups",
]


@pytest.fixture(scope="module")
def expected(shared):
    return json.loads((shared / "expected/counts.json").read_text())


def test_every_published_fit_is_listed(expected):
    assert [name for name, study in expected.items() if "formula" in study] == STUDIES


@pytest.mark.parametrize("model", FAMILIES)
@pytest.mark.parametrize("name", STUDIES)
def test_the_fit_is_that_of_r(shared, expected, name, model):
    study = expected[name]
    theirs = study["nb_hurdle" if model == "hurdle" else model]
    formula = study["formula"].replace("treatment", "C(treatment, 'control')")
    formula = formula.replace("ethnic", "C(ethnic, 'brown')")
    fit = fit_counts(formula, pd.read_csv(shared / "data/reference" / study["data"]), model)

    assert fit.log_likelihood == pytest.approx(theirs["log_likelihood"], abs=1e-4)
    assert (fit.aic, fit.bic) == pytest.approx((theirs["aic"], theirs["bic"]), abs=2e-4)
    assert fit.dispersion == pytest.approx(theirs.get("phi", 0), rel=5e-4)
    assert [boundary.name for boundary in boundaries(fit)] == theirs["boundary"]
    diverges = "zero-part coefficients diverge" in theirs["boundary"]
    assert fit.converged != diverges
    if "se_log_phi_model" in theirs:
        errors = theirs["se_log_phi_model"], theirs["se_log_phi_sandwich"]
        assert (fit.log_dispersion.se, fit.log_dispersion.robust_se) == pytest.approx(errors, 5e-4)
    parts = [(fit.count, theirs.get("count_part") or theirs["mean_part"])]
    if fit.zero and not diverges:
        parts.append((fit.zero, theirs.get("zero_part") or theirs["positive_part"]))
    for ours, part in parts:
        for field, key in ("estimate",) * 2, ("se", "se_model"), ("robust_se", "se_sandwich"):
            if key in part:
                found = {term: getattr(each, field) for term, each in ours.items()}
                assert found == pytest.approx(part[key], rel=5e-4)


def test_offsets_and_clusters_are_those_of_statsmodels():
    random = np.random.default_rng(1)
    data = pd.DataFrame({"x": random.normal(size=400), "years": random.uniform(1, 4, 400)})
    data["school"] = np.arange(400) % 20
    data["y"] = random.poisson(
        data.years * np.exp(0.3 * data.x + random.normal(0, 0.5, 20)[data.school])
    )
    ours = fit_counts("y ~ x + offset(log(years))", data, "poisson", cluster="school")
    theirs = smf.poisson("y ~ x", data, exposure=data.years).fit(
        disp=False, cov_type="cluster", cov_kwds={"groups": data.school}, use_t=True
    )
    slope = ours.count["x"]
    assert ours.log_likelihood == pytest.approx(theirs.llf)
    assert slope.estimate == pytest.approx(theirs.params["x"], rel=1e-5)
    # statsmodels also multiplies the variance by (n - 1) / (n - k).
    assert slope.robust_se * np.sqrt(399 / 398) == pytest.approx(theirs.bse["x"], rel=1e-5)
    assert (slope.high - slope.estimate) / slope.robust_se == pytest.approx(2.093, abs=1e-3)
