from dataclasses import replace

import numpy as np
import pytest

from periolens.errors import InputError
from periolens.exam import Exams, Status
from periolens.profiles.explain import explain
from periolens.profiles.items import ppc_items
from periolens.profiles.model import shipped_person_model
from periolens.profiles.simulate import example_patients, simulate
from periolens.profiles.stability import alternative_models, reprobed, stability

MODEL = shipped_person_model()


def test_the_weights_add_up_to_the_odds_against_the_runner_up():
    for items in ppc_items(simulate(20), without=["gi"]):
        why, posterior = explain(items, MODEL), MODEL.posterior(items)
        second, first = np.argsort(posterior)[-2:]
        assert (why.ppc, why.against) == (MODEL.letters[first], MODEL.letters[second])
        assert why.log_odds == pytest.approx(np.log(posterior[first] / posterior[second]))
        assert sum(reason.weight for reason in why.reasons) == pytest.approx(why.by_tooth.sum())
        assert why.by_index["gi"] == 0


def test_the_reasons_name_the_teeth_that_matter():
    depth = np.full((32, 1), 2)
    depth[[1, 2, 30]] = 6
    items = ppc_items(Exams.build([Status.PRESENT] * 32, pd_mm=depth))
    why = explain(items, MODEL, ppc="E", against="A")
    assert why.reasons_for()[0].text == "3 teeth with a pocket of 4 mm or more"
    assert why.reasons_against()[0].text == "29 teeth without a pocket of 4 mm"
    assert set(why.weightiest_teeth(3)) == set(why.reasons_for()[0].teeth) == {1, 2, 30}
    with pytest.raises(InputError, match="'Z' is not a class"):
        explain(items, MODEL, against="Z")


def test_a_mouth_without_a_class_has_no_explanation_and_no_stability():
    empty = Exams.build([Status.UNEXAMINED] * 32)
    firm = stability(empty)
    assert explain(ppc_items(empty), MODEL) is None
    assert np.isnan(firm.kept[0])
    assert (firm.best[0], firm.rival[0], firm.is_borderline[0]) == (-1, -1, False)


def test_a_mouth_gets_the_same_stability_alone_and_in_a_batch():
    exams = simulate(40, "E")
    batch = stability(exams)
    assert len(set(batch.kept)) > 5
    for row in range(0, 40, 3):
        alone = stability(exams[row])
        assert np.array_equal(alone.reprobing[0], batch.reprobing[row])
        assert np.array_equal(alone.reconstructions[0], batch.reconstructions[row])


def test_a_close_call_is_borderline_with_its_runner_up_and_the_examples_are_firm():
    exams = simulate(400, "E")
    posterior = MODEL.posterior(ppc_items(exams))
    closest = np.argsort(posterior.max(axis=1))[:10]
    firm = stability(exams[closest])
    assert firm.is_borderline.all()
    assert np.mean(firm.rival == np.argsort(posterior[closest])[:, -2]) >= 0.7
    assert stability(example_patients()).kept.min() >= 0.9


def test_reprobing_keeps_a_mouths_mean_and_variance_and_its_gaps():
    depth = simulate(10, "G").pd_mm
    again = reprobed(depth)
    assert np.array_equal(np.isnan(again[:, 7]), np.isnan(depth))
    for moment in (np.nanmean, np.nanvar):
        assert moment(again, (1, 2, 3)) == pytest.approx(moment(depth, (1, 2)), rel=0.05)


def test_a_trial_that_cannot_be_made_is_blank():
    exam = simulate(1)
    own = replace(MODEL, shares=np.full(7, 1 / 7))
    assert np.isnan(stability(exam, own).kept_by_reconstructions[0])
    assert not np.isnan(stability(exam, own).kept[0])
    assert np.isnan(stability(exam, without=["ial", "pd"]).kept_by_reprobing[0])


def test_the_alternatives_all_differ():
    assert len({model.version for model in (MODEL, *alternative_models())}) == 21


def test_reprobing_an_even_mouth_invents_no_pockets():
    depths = np.full((1, 32, 6), 3.0)
    depths[0, 2, 0] = 4
    assert (reprobed(depths) >= 4).mean() < 0.01
