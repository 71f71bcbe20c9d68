import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from periolens import Exams, InputError, read_exams
from periolens.clinical.cdc_aap import MODERATE, cdc_aap
from periolens.exam import Status
from periolens.latent.builtin import builtin_model, builtin_review, counts
from periolens.latent.builtin.periodontal import screening_signs, sign_counts
from periolens.latent.coding import code_items, learn_items
from periolens.latent.diagnosis import diagnose, percent
from periolens.latent.displays import accuracy, patterns
from periolens.latent.model import ClassModel, Item, Predictor
from periolens.latent.posterior import posterior
from periolens.latent.saving import from_json, to_json
from periolens.stats.metrics import auc

# A test that is 90% sensitive and 80% specific, a coin, and a prevalence of 10%.
MODEL = ClassModel(
    items=(Item("test", ("0", "1")), Item("coin", ("heads", "tails"))),
    classes=("well", "ill"),
    shares=np.array([0.9, 0.1]),
    probabilities=np.array([[[0.8, 0.2], [0.5, 0.5]], [[0.1, 0.9], [0.5, 0.5]]]),
    n=1000,
    target=1,
)


def test_bayes_by_hand():
    found = diagnose(MODEL, {"Test": "positive", "coin": None})
    assert found.probabilities == approx([2 / 3, 1 / 3])
    assert (found.call_name, found.error) == ("well", approx(1 / 3))
    assert found.likelihood_ratio == approx(4.5)
    assert found.per_thousand[1] == approx([180, 90])
    assert found.notes == []
    both = diagnose(MODEL.with_prevalence(0.5), {"test": 0, "coin": "tails"})
    assert both.probabilities[1] == approx(1 / 9)
    assert both.likelihood_ratios == approx({"test": 1 / 8, "coin": 1})


def test_nothing_observed_is_the_prior_and_the_test_is_next():
    found = diagnose(MODEL, {})
    assert found.probabilities == approx([0.9, 0.1])
    assert "this is the prior" in found.notes[0]
    # H(0.27) - 0.9 H(0.2) - 0.1 H(0.9)
    assert list(found.next_indicators.items()) == [
        ("test", approx(0.84146 - 0.9 * 0.72193 - 0.1 * 0.46900, abs=1e-4)),
        ("coin", approx(0)),
    ]


def test_a_predictor_sets_the_prior():
    model = replace(
        MODEL, predictors=(Predictor("age"),), coefficients=np.array([[0, 0], [-5, 0.1]])
    )
    model = from_json(to_json(model))
    assert diagnose(model, {"age": "50", "test": 1}).probabilities[1] == approx(9 / 11)
    assert "give age" in diagnose(model, {"test": 1}).notes[0]
    with pytest.raises(InputError, match="age must be a number"):
        diagnose(model, {"age": "old"})


def test_three_classes_set_the_target_against_the_rest():
    cells = np.array([[[0.9, 0.1, 0]], [[0.3, 0.5, 0.2]], [[0.1, 0.3, 0.6]]])
    grade = Item("grade", ("none", "some", "much"))
    model = ClassModel((grade,), tuple("abc"), np.array([0.6, 0.2, 0.2]), cells, n=100, target=2)
    assert diagnose(model, {"grade": "some"}).likelihood_ratio == approx(0.3 / 0.2)
    assert model.with_prevalence(0.6).shares == approx([0.3, 0.1, 0.6])
    found = accuracy(model).loc["grade"]
    assert found.positive == "some or much"
    assert (found.sensitivity, found.specificity) == approx((0.9, 0.75))
    assert patterns(model).calls().call.tolist() == ["a", "b", "c"]
    assert patterns(model).error_rate == approx(1 - 0.54 - 0.1 - 0.12)


def test_zero_estimates_give_neither_nan_nor_certainty():
    model = builtin_model("infarction")
    impossible = diagnose(model, {"q_wave": 1, "cpk": 0})
    assert impossible.probabilities is None and "impossible" in impossible.notes[0]
    decided = diagnose(model, {"q_wave": 1})
    assert decided.probabilities[1] == 1 and "cannot make that a certainty" in decided.notes[0]
    # 33 of 43 and 0 of 51 have a Q wave: (33.5 / 44) 43 against (0.5 / 52) 51.
    assert decided.probability_text(1) == "about 98.5%"
    for found in (impossible, decided):
        json.dumps(found.summary(), allow_nan=False)
    assert (percent(1), percent(0.9996), percent(0)) == ("over 99.9%", "over 99.9%", "under 0.1%")
    assert not {"100%", "100.0%", "nan%"} & set(patterns(model).texts(1))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "format version 2"),
        ({"format": "tree"}, "not a model"),
        ({"item_probabilities": []}, "not a model"),
        ({"class_shares": [0.9, 0.9]}, "damaged"),
        ({"target": 7}, "damaged"),
    ],
)
def test_a_bad_saved_model_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        from_json(json.dumps(json.loads(to_json(MODEL)) | change))


def test_screening_signs_read_their_own_regions():
    depth = np.full((2, 32, 6), 2.0)
    depth[0, 2, 1] = 4  # Tooth 3, an upper molar.
    depth[1, 18, 0] = 5  # Tooth 19, a lower molar, between the teeth.
    depth[1, :16] = np.nan
    info = pd.DataFrame({"smoking": ["current", None]})
    exams = Exams.build(np.full((2, 32), Status.PRESENT), info, pd_mm=depth, rec_mm=0)
    wanted = [[1, 0, 0, 1, np.nan], [np.nan, 1, 0, np.nan, np.nan]]
    np.testing.assert_array_equal(screening_signs(exams), wanted)


def test_the_periodontal_signs_are_nearly_independent_within_a_class():
    review = builtin_review("periodontal")
    assert review.pairs.strength.max() < 0.07
    assert review.identified and not review.on_boundary.any()


def test_the_periodontal_model_rebuilds_and_tracks_the_case_definition(shared):
    tables = ("OHXPER", "OHXDEN", "SMQ", "DIQ")
    exams = read_exams(*(shared / f"data/nhanes/{t}_{c}.csv.xz" for t in tables for c in "FG"))
    np.testing.assert_array_equal(sign_counts(exams), counts("periodontal"))
    model, category = builtin_model("periodontal"), cdc_aap(exams).category
    codes = code_items(model.items, screening_signs(exams))
    risk = posterior(codes, model.shares, model.probabilities)[:, model.target]
    assert auc(category[category >= 0] >= MODERATE, risk[category >= 0]) > 0.92


def test_a_prevalence_does_not_change_the_smoothed_likelihood_ratios():
    model, findings = builtin_model("infarction"), {"q_wave": 1, "cpk": 1}
    usual, rare = (diagnose(m, findings).cautious for m in (model, model.with_prevalence(0.01)))
    assert rare.likelihood_ratios == approx(usual.likelihood_ratios)
    assert rare.probabilities[1] / rare.probabilities[0] == approx(usual.likelihood_ratio / 99)


def test_none_is_a_negative_finding():
    assert diagnose(MODEL, {"test": "none"}).probabilities == approx([72 / 73, 1 / 73])


@pytest.mark.parametrize(
    ("cells", "codes"),
    [
        ("no yes -", [0, 1, -1]),
        ("1 2 - NA", [0, 1, -1, -1]),
        ("+ - no", [1, 0, 0]),
        ("yes -", [1, 0]),
    ],
)
def test_a_dash_is_not_recorded_unless_it_is_the_negative(cells, codes):
    assert learn_items(pd.DataFrame({"sign": cells.split()}))[1].ravel().tolist() == codes
