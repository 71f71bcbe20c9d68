import numpy as np
import pytest

from periolens.clinical.cdc_aap import cdc_aap
from periolens.exam import Status
from tests.mouths import BLANK, mouth


@pytest.mark.parametrize(
    ("loss", "depth", "expected"),
    [
        ({"3mb": 6, "14dl": 6}, {"30ml": 5}, "severe"),
        ({"3mb": 6, "14dl": 6}, {"30ml": 4}, "moderate"),
        ({"3mb": 6, "14dl": 5}, {"30ml": 5}, "moderate"),
        ({"3mb": 6, "3db": 6}, {"30ml": 5}, "mild"),
        ({"3mb": 4, "14dl": 4}, {}, "moderate"),
        ({"3mb": 4, "14dl": 3}, {}, "none"),
        ({}, {"3mb": 5, "14dl": 5}, "moderate"),
        ({}, {"3mb": 5, "3dl": 5}, "none"),
        ({"3mb": 3, "3db": 3}, {"4mb": 4, "5mb": 4}, "mild"),
        ({"3mb": 3, "3db": 2}, {"4mb": 4, "5mb": 4}, "none"),
        ({"3mb": 3, "3db": 3}, {"4mb": 4, "4db": 4}, "none"),
        ({"3mb": 3, "3db": 3}, {"4mb": 5}, "mild"),
        ({"3b": 9, "14l": 9}, {"3b": 9, "14l": 9}, "none"),
    ],
)
def test_both_sides_of_each_threshold(loss, depth, expected):
    found = cdc_aap(mouth(cal_mm=loss, pd_mm=depth))
    assert (found.names[0], found.at_least[0]) == (expected, False)


@pytest.mark.parametrize(
    ("tooth", "status", "expected"),
    [(1, Status.PRESENT, "none"), (4, Status.IMPLANT, "none"), (4, Status.ROOT, "moderate")],
)
def test_roots_count_and_implants_and_third_molars_do_not(tooth, status, expected):
    assert cdc_aap(mouth(status={tooth: status}, cal_mm={tooth: 4, 30: 4})).names[0] == expected


def test_without_recession_a_mouth_is_at_least_moderate_or_undetermined():
    deep = cdc_aap(mouth(cal_mm=BLANK, pd_mm={3: 9, 14: 9}))
    assert (deep.names[0], deep.at_least[0]) == ("moderate", True)
    assert cdc_aap(mouth(cal_mm=BLANK)).names[0] == ""


def test_recession_on_a_few_teeth_does_not_clear_the_others():
    assert cdc_aap(mouth(cal_mm={"all": np.nan, 3: 0, 14: 0})).names[0] == ""


def test_the_wider_mild_needs_only_loss_or_depth():
    for exam in mouth(cal_mm={3: 3, 14: 3}), mouth(pd_mm={3: 4, 14: 4}):
        assert cdc_aap(exam).names[0] == "none"
        assert cdc_aap(exam, wider_mild=True).names[0] == "mild"
