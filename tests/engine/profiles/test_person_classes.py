"""The shipped PPC parameters: what the paper says of its figure, and textbook mouths."""

import numpy as np
import pytest

from periolens.exam import Exams, Status
from periolens.exam.teeth import IS_THIRD_MOLAR, IS_UPPER, LOWER_ARCH, POSITION, UPPER_ARCH
from periolens.profiles.classes import LETTERS
from periolens.profiles.items import INDICES, MEASURED, ppc_items
from periolens.profiles.model import shipped_person_model, source_kind
from periolens.profiles.published import DARIC, DARIC_CROWNS, DARIC_EXTENT_PCT

MODEL = shipped_person_model()
FRONT, BACK, MOLAR = POSITION <= 3, POSITION >= 4, POSITION >= 6
ALL = ~IS_THIRD_MOLAR


def panel(letter, index):
    return MODEL.probabilities[LETTERS.index(letter), INDICES.index(index)]


def mouth(present=ALL, depth=2, recession=-1, bleeds=0, gi=0, plaque=0):
    """Each value is for every tooth or by tooth; direct sites are at most 3 mm deep."""
    depth, recession, bleeds = (np.broadcast_to(v, 32)[:, None] for v in (depth, recession, bleeds))
    return Exams.build(
        np.where(present, Status.PRESENT, Status.MISSING),
        pd_mm=np.minimum(depth, [20, 3, 20, 20, 3, 20]),
        rec_mm=recession,
        bop=bleeds,
        gi=gi,
        tooth_plaque=plaque,
        crown=0,
    )


TEXTBOOK = {
    "A": mouth(),
    "B": mouth(depth=2 + 2 * (POSITION == 6), bleeds=MOLAR, gi=MOLAR, plaque=BACK),
    "C": mouth(POSITION <= 5, depth=3, bleeds=POSITION == 5, gi=2, plaque=1),
    "D": mouth(POSITION <= 4, recession=POSITION >= 3, gi=POSITION == 4, plaque=POSITION == 4),
    "E": mouth(depth=2 + 4 * BACK, recession=0, bleeds=MOLAR, plaque=MOLAR),
    "F": mouth(~IS_UPPER & (POSITION <= 4), recession=2, gi=1, plaque=1),
    "G": mouth(depth=7, recession=1, bleeds=1, gi=2, plaque=2),
}


@pytest.mark.parametrize("letter", LETTERS)
def test_a_textbook_mouth_gets_its_class(letter):
    assert MODEL.posterior(ppc_items(TEXTBOOK[letter]))[0, LETTERS.index(letter)] > 0.9


@pytest.mark.parametrize("letter", "ADEFG")
def test_teeth_loss_and_depth_alone_give_the_classes_named_for_them(letter):
    items = ppc_items(TEXTBOOK[letter], without=set(INDICES) - set(MEASURED))
    assert LETTERS[MODEL.posterior(items).argmax()] == letter


@pytest.mark.parametrize("status", [Status.UNEXAMINED, Status.MISSING, Status.IMPLANT])
def test_a_mouth_without_a_tooth_has_no_class(status):
    assert np.isnan(MODEL.posterior(ppc_items(Exams.build([status] * 32, pd_mm=3)))).all()


def test_posterior_is_bayes_theorem_on_the_observed_items():
    items = np.full((7, 32), -1, np.int8)
    items[0, 2], items[3, 2], items[0, 30] = 1, 1, 0
    chances = MODEL.probabilities
    joint = MODEL.shares * chances[:, 0, 2] * chances[:, 3, 2] * (1 - chances[:, 0, 30])
    assert MODEL.posterior(items) == pytest.approx(joint / joint.sum())


def test_left_mirrors_right():
    for arch in (UPPER_ARCH, LOWER_ARCH):
        assert np.array_equal(MODEL.probabilities[..., arch], MODEL.probabilities[..., arch[::-1]])


def test_third_molars_are_at_most_40_per_cent_present():
    assert MODEL.probabilities[:, 0, IS_THIRD_MOLAR].max() <= 0.4


def test_neighbouring_teeth_are_within_22_points_for_loss_and_depth():
    disease = MODEL.probabilities[:, [INDICES.index("ial"), INDICES.index("pd")]]
    assert np.abs(np.diff(disease[..., [UPPER_ARCH, LOWER_ARCH]])).max() <= 0.22


def test_health_keeps_its_teeth_and_has_the_least_disease():
    assert panel("A", "present")[ALL].min() >= 0.8
    assert (MODEL.probabilities[:, 2:].mean(axis=-1).argmin(axis=0) == 0).all()


@pytest.mark.parametrize("arch", [IS_UPPER, ~IS_UPPER])
@pytest.mark.parametrize(("index", "gap"), [("pd", 0.3), ("ial", 0.15)])
def test_posterior_disease_is_at_the_back(arch, index, gap):
    assert panel("E", index)[arch & MOLAR].min() - panel("E", index)[arch & FRONT].max() >= gap


def test_severe_tooth_loss_leaves_lower_front_teeth_and_some_premolars():
    present = panel("F", "present")
    assert present[~IS_UPPER & FRONT].min() > 0.6
    assert 0.2 < present[~IS_UPPER & BACK & ~MOLAR].mean() < 0.6
    assert present[IS_UPPER | MOLAR].max() < 0.15


def test_severe_disease_is_everywhere():
    assert panel("G", "ial").min() > 0.5
    assert panel("G", "pd").min() > 0.25


def test_class_levels_are_those_of_table_2():
    present = MODEL.probabilities[:, 0]
    expected = dict(zip(INDICES, (MODEL.probabilities * present[:, None]).sum(-1).T, strict=True))
    teeth = present.sum(axis=1)
    assert teeth == pytest.approx(DARIC.teeth, abs=0.3)
    assert expected["crown"] == pytest.approx(DARIC_CROWNS, abs=0.1)
    for index in ("gi", "plaque"):
        assert 100 * expected[index] / teeth == pytest.approx(DARIC_EXTENT_PCT[index], abs=0.1)


def test_every_number_has_a_source_and_only_nhanes_indices_are_calibrated():
    assert all(map(source_kind, MODEL.sources.flat))
    calibrated = [i for i in INDICES if source_kind(MODEL.usual_source(i)) == "calibrated"]
    assert calibrated == list(MEASURED)
    assert {*map(source_kind, MODEL.sources[:, 2:4, IS_THIRD_MOLAR].flat)} == {"borrowed"}
