import numpy as np
import pandas as pd
import pytest
from formulaic import model_matrix
from hypothesis import given, strategies

from periolens.errors import InputError
from periolens.regression.formulas import read_formula, refuse_collinear

random = np.random.default_rng(0)
DATA = pd.DataFrame(
    {
        "y": random.poisson(2, 60),
        "age": random.uniform(3, 12, 60),
        "sugar intake": random.uniform(1, 5, 60),
        "arm": random.choice(["control", "all", "rinse"], 60),
        "sex": random.choice(["f", "m"], 60),
        "school": random.integers(1, 4, 60),
    }
)


def design(formula, data=DATA):
    return read_formula(formula, data).designs[0]


@pytest.mark.parametrize(
    "terms",
    [
        "age * arm",
        "arm * sex + log(age)",
        "0 + arm + sex",
        "arm / age",
        "(age + arm + sex)**2",
        "C(school) + I(age**2) + log10(`sugar intake`)",
    ],
)
def test_the_columns_are_those_of_formulaic(terms):
    ours = design(f"y ~ {terms}").matrix(DATA)
    theirs = model_matrix(terms, DATA).to_numpy(float)
    assert sorted(ours.T.tolist()) == sorted(theirs.T.tolist())


def test_names_follow_the_chosen_reference_and_the_table_s_spelling():
    names = design("Y ~ C(ARM, 'control') + age:sex + age").names
    assert names == ["intercept", "arm=all", "arm=rinse", "age", "age:sex=m"]


def test_an_offset_has_no_coefficient():
    found = design("y ~ sex + offset(log(age))")
    assert found.names == ["intercept", "sex=m"]
    np.testing.assert_allclose(found.offset(DATA), np.log(DATA.age))


@pytest.mark.parametrize(
    "code",
    ["open({0}, 'w')", "log(open({0}, 'w'))", "{{open({0}, 'w')}}", "C(arm, open({0}, 'w'))"],
)
@pytest.mark.parametrize("formula", ["y ~ {}", "{} ~ age"])
def test_a_formula_cannot_run_code(formula, code, tmp_path):
    made = tmp_path / "made"
    with pytest.raises(InputError):
        read_formula(formula.format(code.format(repr(str(made)))), DATA)
    assert not made.exists()


def test_incomplete_rows_are_counted_and_unused_columns_cost_none():
    data = DATA.copy()
    data.loc[:2, "age"] = np.nan
    data.loc[2:3, "school"] = np.nan
    data.loc[10:, "sex"] = None
    frame = read_formula("y ~ age", data, also=["school"])
    assert (frame.n_incomplete, len(frame.rows)) == (4, 56)


def test_an_unseen_category_is_refused():
    with pytest.raises(InputError, match=r"column arm.*'varnish'.*all, control, rinse"):
        design("y ~ arm").matrix(pd.DataFrame({"arm": ["all", "varnish"]}))


def test_a_stray_capital_is_not_a_new_category():
    shouted = DATA.assign(arm=[DATA.arm[0].upper(), *DATA.arm[1:]])
    assert (design("y ~ arm", shouted).matrix(shouted) == design("y ~ arm").matrix(DATA)).all()


def test_a_word_for_not_recorded_is_left_out_and_is_not_the_reference():
    gappy = DATA.assign(arm=["NA", " ", *DATA.arm[2:]])
    assert read_formula("y ~ arm", gappy).n_incomplete == 2
    with pytest.raises(InputError, match="Row 2, column arm is blank"):
        design("y ~ arm").matrix(gappy)


@pytest.mark.parametrize("level", ["Treatment('rinse')", "Treatment(reference='rinse')"])
def test_the_spellings_of_statsmodels_are_understood(level):
    names = design(f"y ~ np.log(age) + C(arm, {level})").names
    assert names == ["intercept", "log(age)", "arm=all", "arm=control"]


def test_a_slip_among_numbers_is_not_a_category():
    data = DATA.assign(age=DATA.age.astype(str).mask(DATA.index == 4, "1O"))
    with pytest.raises(InputError, match="column age: '1O' is not a number"):
        design("y ~ age", data).matrix(data)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("age + sex", "cannot be read"),
        ("y ~ (age", "cannot be read"),
        ("y ~ weight", "weight"),
        ("y ~ age | sex", "2 parts"),
        ("y ~ y", "is the outcome"),
        ("y ~ C(arm, 'placebo')", "no level 'placebo'"),
        ("y ~ (age + sex + arm)**99", "too many interactions"),
        ("y ~ C(age) * C(`sugar intake`)", "over 200 coefficients"),
    ],
)
def test_bad_formulas_are_explained(formula, message):
    with pytest.raises(InputError, match=message):
        read_formula(formula, DATA)


PIECES = ["age", "arm", "log(", "C(", *"()+-*:^|~`'.012{}[], "]


@given(strategies.lists(strategies.sampled_from(PIECES), max_size=7))
def test_any_text_gives_a_design_or_a_message(pieces):
    try:
        found = design("y ~ " + "".join(pieces))
    except InputError as error:
        assert str(error)
    else:
        assert np.isfinite(found.matrix(DATA)).all()


def test_collinear_columns_are_named():
    data = DATA.assign(months=DATA.age * 12)
    found = design("y ~ age + sex + months", data)
    with pytest.raises(InputError, match="months is collinear with age,"):
        refuse_collinear(found.matrix(data), found.names)
