"""Calibration, on simulated people whose true classes are known."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.check_profiles import texture
from periolens.profiles.calibration import agreement, person, start, tooth, tooth_guards
from periolens.profiles.calibration.person_model import alternatives_table, person_model
from periolens.profiles.calibration.recipes import fit_recipe
from periolens.profiles.calibration.survey import Survey
from periolens.profiles.items import INDICES, MEASURED, TOOTH_ITEMS, ppc_items, tpc_items
from periolens.profiles.model import shipped_person_model, shipped_tooth_model
from periolens.profiles.published import DARIC, NHANES_2009
from periolens.profiles.simulate import simulate
from periolens.profiles.simulation.mouths import draw_mouths


@pytest.fixture(scope="module")
def exams():
    return simulate(2500, seed=3)


@pytest.fixture(scope="module")
def survey(exams):
    """The people, with the table that the shipped model makes of them as the published one."""
    items = ppc_items(exams, without=set(INDICES) - set(MEASURED))
    survey = replace(Survey.of(exams, DARIC), items=items)
    return replace(survey, published=agreement.scored_table(survey, shipped_person_model()))


def assert_gradient(objective, at):
    direction = np.random.default_rng(0).normal(0, 1e-6, at.shape)
    rise = objective(at + direction)[0] - objective(at - direction)[0]
    assert rise == pytest.approx(2 * objective(at)[1] @ direction, rel=1e-4)


def test_total_variation_is_the_share_of_people_moved():
    people = NHANES_2009.people.copy()
    people[0, :2] += [-75, 75]
    assert agreement.total_variation(replace(NHANES_2009, people=people), NHANES_2009) == 0.02


def test_weighted_people_have_the_means_of_a_class(survey):
    weights = start.class_weights(survey.measures, DARIC.measures[4], survey.weights)
    assert weights @ survey.measures == pytest.approx(DARIC.measures[4], abs=0.01)


def test_the_gradients_are_right(survey, exams):
    rng = np.random.default_rng(1)
    of_people = person._Objective([survey])
    assert_gradient(lambda moves: of_people(moves, 2), rng.normal(0, 0.2, 7 * 3 * 16))
    teeth = tpc_items(exams[:70])
    of_teeth = tooth._Objective(teeth, np.split(teeth, 7))
    assert_gradient(of_teeth, of_teeth.start + rng.normal(0, 0.3, of_teeth.start.shape))


def test_a_table_is_enough_to_recover_the_people_behind_it(survey):
    fit = person.fit_measured([survey])
    found, true = (
        agreement.classes_of(survey, m) for m in (person_model(fit), shipped_person_model())
    )
    table = agreement.scored_table(survey, person_model(fit))
    assert agreement.total_variation(table, survey.published) < 0.03
    assert np.mean(found == true) > 0.8
    assert alternatives_table([fit, fit]).loc[22, ["alternative", "index", "U1"]].tolist() == [
        2,
        "ial",
        fit[0, 1, 0].round(4),
    ]


def test_a_recipe_fitted_to_mouths_draws_more_like_them(exams):
    classes = np.where(exams.text("simulated_class") == "G", 6, 0)
    recipe = fit_recipe(exams, classes, shipped_person_model(), 6)
    drawn = texture(draw_mouths([recipe], np.zeros(1000, int), np.random.default_rng(0)))
    for name, value in texture(exams[classes == 6]).items():
        assert drawn[name] == pytest.approx(value, abs=0.1 if name.endswith(", r") else 3), name


def test_the_search_finds_teeth_that_would_be_misnamed_and_none_in_the_shipped_model():
    model = shipped_tooth_model()
    for letter in tooth_guards.NAMESAKES:
        assert len(tooth_guards.misnamed_teeth(model.shares, model.probabilities, letter)) == 0
    greedy = replace(model, shares=model.shares * [1, 1, 1, 10, 1, 1, 1])
    teeth = tooth_guards.misnamed_teeth(greedy.shares, greedy.probabilities, "D")
    assert (teeth[:, TOOTH_ITEMS.index("gi")] == -1).all()
    assert set(greedy.posterior(teeth).argmax(axis=1)) == {3}
