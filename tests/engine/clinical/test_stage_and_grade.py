import numpy as np
import pytest

from periolens.clinical.bone_loss import estimated_bone_loss_pct
from periolens.clinical.grading import grading
from periolens.clinical.staging import has_reduced_periodontium, staging
from periolens.exam import Status
from tests.mouths import BLANK, TEETH, first_sites, mouth, without

MILD = {"3mb": 1, "14mb": 1}
TEN_TEETH = without(*TEETH[10:])


@pytest.mark.parametrize(
    ("findings", "expected"),
    [
        ({"cal_mm": {"3mb": 1, "5dl": 1}}, "periodontitis"),
        ({"cal_mm": {"3mb": 1, "4dl": 1}}, "non-case"),
        ({"cal_mm": {"8mb": 1, "9mb": 1}}, "non-case"),
        ({"cal_mm": {"15mb": 1, "18mb": 1}}, "periodontitis"),
        ({"cal_mm": {"3mb": 1, "4mb": 1, "5mb": 1}}, "periodontitis"),
        ({"cal_mm": {"3mb": 1, "5mb": 0.5}}, "non-case"),
        ({"cal_mm": {"3b": 3, "4l": 3}, "pd_mm": {"3b": 4, "4l": 4}}, "periodontitis"),
        ({"cal_mm": {"3b": 3, "4l": 3}, "pd_mm": {"3b": 4, "4l": 3}}, "non-case"),
        ({"cal_mm": {"3b": 3, "4l": 2}, "pd_mm": {"3b": 4, "4l": 4}}, "non-case"),
        ({"cal_mm": {"3b": 3, "4l": 3}, "pd_mm": {"3b": 4, "4b": 4}}, "non-case"),
        ({"cal_mm": BLANK, "bop": 0}, ""),
        ({"cal_mm": {"all": BLANK, 3: 0, 4: 0}}, ""),
        ({"cal_mm": {"all": BLANK, "3mb": 0, "5mb": 0}}, ""),
        ({"cal_mm": BLANK, "bone_loss_pct": {3: 20, 14: 20}}, "periodontitis"),
        ({"status": TEN_TEETH, "bop": first_sites(5, 1)}, "health"),
        ({"status": TEN_TEETH, "bop": first_sites(6, 1)}, "localised gingivitis"),
        ({"status": TEN_TEETH, "bop": first_sites(18, 1)}, "localised gingivitis"),
        ({"status": TEN_TEETH, "bop": first_sites(19, 1)}, "generalised gingivitis"),
    ],
)
def test_case(findings, expected):
    assert staging(mouth(**findings)).case_names[0] == expected


@pytest.mark.parametrize(
    ("findings", "expected"),
    [
        ({"cal_mm": {3: 2, 14: 1}}, "I"),
        ({"cal_mm": {3: 3, 14: 1}}, "II"),
        ({"cal_mm": {3: 4, 14: 1}}, "II"),
        ({"cal_mm": {3: 5, 14: 1}}, "III"),
        ({"cal_mm": {3: 9}}, ""),
        ({"cal_mm": {"3b": 3, "4l": 3}, "pd_mm": {"3b": 4, "4l": 4}}, ""),
        ({"cal_mm": 3, "pd_mm": {"3b": 6, "5l": 6}}, "III"),
        ({"cal_mm": 2, "pd_mm": {"3b": 6, "5l": 6}}, "I"),
        ({"cal_mm": 3, "pd_mm": {"3b": 6, "5l": 5}}, "II"),
        ({"cal_mm": 3, "pd_mm": {"3b": 6, "4l": 6}}, "II"),
        ({"cal_mm": 3, "pd_mm": {"2db": 6, "31dl": 6, "8b": 6}}, "II"),
        ({"cal_mm": 5, "status": without(2, 3, 4, 5)}, "III"),
        ({"cal_mm": 5, "status": without(2, 3, 4, 5, 18)}, "IV"),
        ({"cal_mm": 5, "status": without(2, 3, 4, 5, 31)}, "III"),
        ({"cal_mm": 4, "status": without(2, 3, 4, 5, 18)}, "II"),
        ({"cal_mm": 5, "status": without(*TEETH[:7], status=Status.UNEXAMINED)}, "III"),
        ({"cal_mm": MILD, "bone_loss_pct": {3: 14}}, "I"),
        ({"cal_mm": MILD, "bone_loss_pct": {3: 15}}, "II"),
        ({"cal_mm": MILD, "bone_loss_pct": {3: 33}}, "II"),
        ({"cal_mm": MILD, "bone_loss_pct": {3: 34}}, "III"),
        ({"cal_mm": 5, "bone_loss_pct": 10}, "III"),
        ({"cal_mm": MILD, "vertical_defect_mm": {3: 2}}, "I"),
        ({"cal_mm": MILD, "vertical_defect_mm": {3: 3}}, "III"),
        ({"cal_mm": MILD, "furcation": {3: 1}}, "I"),
        ({"cal_mm": MILD, "furcation": {3: 2}}, "III"),
        ({"cal_mm": MILD, "tooth_furcation": {3: 2}}, "III"),
    ],
)
def test_stage(findings, expected):
    assert staging(mouth(**findings)).stage_names[0] == expected


@pytest.mark.parametrize(
    ("n_lost", "reason", "expected"), [(5, 0, "I"), (1, 1, "III"), (4, 1, "III"), (5, 1, "IV")]
)
def test_teeth_lost_to_periodontitis(n_lost, reason, expected):
    lost = TEETH[-n_lost:]
    exam = mouth(status=without(*lost), cal_mm=MILD, loss_reason=dict.fromkeys(lost, reason))
    found = staging(exam)
    assert (found.stage_names[0], found.rests_on_pairs[0]) == (expected, False)


def test_the_clinicians_answer_replaces_the_opposing_pairs():
    few_pairs = mouth(cal_mm=5, status=without(2, 3, 4, 5, 18))
    assert staging(few_pairs).rests_on_pairs[0]
    assert staging(few_pairs, complex_rehabilitation=False).stage[0] == 3
    assert staging(mouth(cal_mm=5), complex_rehabilitation=True).stage[0] == 4
    assert staging(mouth(cal_mm=4), complex_rehabilitation=True).stage[0] == 2


@pytest.mark.parametrize(("n_teeth", "expected"), [(2, "localised"), (3, "generalised")])
def test_extent_counts_the_teeth_in_the_worst_band(n_teeth, expected):
    loss = {"all": 4} | dict.fromkeys(TEETH[:n_teeth], 5)
    assert staging(mouth(status=TEN_TEETH, cal_mm=loss)).extent_names[0] == expected


@pytest.mark.parametrize(("n_teeth", "expected"), [(4, ""), (8, ""), (9, "generalised")])
def test_recession_at_the_worst_teeth_alone_is_generalised_from_9_of_28(n_teeth, expected):
    loss = {"all": BLANK} | dict.fromkeys(TEETH[:n_teeth], 7)
    assert staging(mouth(cal_mm=loss)).extent_names[0] == expected


def test_two_radiographs_cannot_tell_the_extent():
    two = {3: 40, 14: 40}
    assert staging(mouth(cal_mm=BLANK, bone_loss_pct=two)).extent_names[0] == ""
    whole = mouth(cal_mm=BLANK, bone_loss_pct={"all": 5} | two)
    assert staging(whole).extent_names[0] == "localised"


def test_any_attachment_loss_reduces_the_periodontium():
    assert not has_reduced_periodontium(mouth())[0]
    assert has_reduced_periodontium(mouth(cal_mm={"3b": 1}))[0]


@pytest.mark.parametrize(
    ("sex", "site", "length_mm"),
    [
        ("male", "3mb", 14.5),
        ("male", "31dl", 14.0),
        ("female", "14db", 11.9),
        ("female", "22l", (19.1 + 18.2) / 2),
        (None, "8ml", (18.2 + 17.0) / 2),
    ],
)
def test_root_lengths(sex, site, length_mm):
    estimate = estimated_bone_loss_pct(mouth(cal_mm={site: 5}, info={"sex": sex}))
    assert np.nanmax(estimate) == pytest.approx(500 / length_mm)


def test_estimated_bone_loss_stops_at_the_apex():
    assert np.nanmax(estimated_bone_loss_pct(mouth(cal_mm=25))) == 100


@pytest.mark.parametrize(("loss_pct", "expected"), [(9, "A"), (10, "B"), (40, "B"), (41, "C")])
def test_the_radiograph_replaces_the_estimate(loss_pct, expected):
    exam = mouth(cal_mm=9, bone_loss_pct={3: loss_pct}, info={"age": 40})
    assert grading(exam).names[0] == expected


@pytest.mark.parametrize(("age", "expected"), [(50, "B"), (49, "C")])
def test_an_estimated_ratio_of_exactly_one_is_b(age, expected):
    exam = mouth(cal_mm={"31db": 7}, info={"age": age, "sex": "male"})  # Half of a 14 mm root.
    assert grading(exam).names[0] == expected


@pytest.mark.parametrize(
    ("info", "expected"),
    [
        ({}, "A"),
        ({"smoking": "former", "cigarettes_per_day": 30}, "A"),
        ({"smoking": "current"}, "B"),
        ({"smoking": "current", "cigarettes_per_day": 9}, "B"),
        ({"smoking": "current", "cigarettes_per_day": 10}, "C"),
        ({"cigarettes_per_day": 10}, "C"),
        ({"diabetes": 1, "hba1c": 6.9}, "B"),
        ({"diabetes": 1, "hba1c": 7.0}, "C"),
        ({"diabetes": 0, "hba1c": 9.0}, "A"),
        ({"age": BLANK}, ""),
        ({"age": BLANK, "diabetes": 1}, ""),
        ({"age": BLANK, "diabetes": 1, "hba1c": 8}, "C"),
    ],
)
def test_modifiers_only_raise_the_grade(info, expected):
    assert grading(mouth(cal_mm=1, info={"age": 60} | info)).names[0] == expected


@pytest.mark.parametrize(("loss_mm", "expected"), [(0, "A"), (0.5, "B"), (1.9, "B"), (2, "C")])
def test_observed_loss_overrides_the_ratio(loss_mm, expected):
    exam = mouth(cal_mm=9, info={"age": 30})
    assert grading(exam, loss_in_5_years_mm=loss_mm).names[0] == expected
