"""Status, end points, risk, inflamed area, change and implants."""

import numpy as np
import pytest

from periolens.clinical.change import beyond_error, change
from periolens.clinical.dentition import named
from periolens.clinical.implants import CONDITIONS, implant_conditions
from periolens.clinical.inflamed_area import inflamed_area
from periolens.clinical.measures import bleeding_share, plaque_share
from periolens.clinical.risk import HIGH, LOW, MODERATE, risk_assessment
from periolens.clinical.therapy import disease_status, end_points
from periolens.exam import Status
from tests.mouths import BLANK, TEETH, first_sites, mouth, without

TEN_TEETH = without(*TEETH[10:])
LOW_RISK = {"age": 50, "smoking": "never", "diabetes": 0}


@pytest.mark.parametrize(
    ("depth", "bleeding", "status", "efp"),
    [
        (4, 0, "stable", 1),
        (4, {"all": 0, "3mb": 1}, "unstable", 0),
        (5, 0, "unstable", 1),
        (6, 0, "unstable", 0),
        (3, first_sites(5, 1), "stable", 1),
        (3, first_sites(6, 1), "in remission", 1),
        (4, BLANK, "", BLANK),
        (6, BLANK, "unstable", 0),
    ],
)
def test_status_and_the_efp_end_point(depth, bleeding, status, efp):
    exam = mouth(status=TEN_TEETH, pd_mm={"3mb": depth}, bop=bleeding)
    assert disease_status(exam)[0] == status
    np.testing.assert_equal(end_points(exam).efp[0], efp)


@pytest.mark.parametrize(("n_sites", "met"), [(4, 1), (5, 0)])
def test_the_feres_end_point(n_sites, met):
    assert end_points(mouth(pd_mm=first_sites(n_sites, 5, rest=4))).feres[0] == met


def test_blank_sites_are_in_no_denominator():
    exam = mouth(bop={3: 0, "3mb": 1, "3b": BLANK}, tooth_plaque={3: 2, 4: 0})
    assert (bleeding_share(exam)[0], plaque_share(exam)[0]) == (0.2, 0.5)
    assert np.isnan([bleeding_share(mouth()), plaque_share(mouth())]).all()


def risk_of(info=None, **findings):
    return risk_assessment(mouth(info=LOW_RISK | (info or {}), **({"bop": 0} | findings)))


@pytest.mark.parametrize(
    ("axis", "make", "values"),
    [
        ("bleeding", lambda n: risk_of(status=TEN_TEETH, bop=first_sites(n, 1)), (5, 6, 15, 16)),
        ("pockets", lambda n: risk_of(pd_mm=first_sites(n, 5, rest=4)), (4, 5, 8, 9)),
        ("teeth lost", lambda n: risk_of(status=without(*TEETH[:n])), (4, 5, 8, 9)),
        ("bone loss", lambda pct: risk_of(bone_loss_pct={4: pct, 8: 99}), (25, 26, 50, 51)),
    ],
)
def test_both_sides_of_each_risk_threshold(axis, make, values):
    levels = [make(value).axes[axis].least[0] for value in values]
    assert levels == [LOW, MODERATE, MODERATE, HIGH]


@pytest.mark.parametrize(
    ("smoking", "daily", "quit_long_ago", "expected"),
    [
        ("never", BLANK, None, (LOW, LOW)),
        ("former", BLANK, True, (LOW, LOW)),
        ("former", BLANK, False, (MODERATE, MODERATE)),
        ("former", BLANK, None, (LOW, MODERATE)),
        ("current", 19, None, (MODERATE, MODERATE)),
        ("current", 20, None, (HIGH, HIGH)),
        ("current", BLANK, None, (MODERATE, HIGH)),
        (None, BLANK, None, (LOW, HIGH)),
    ],
)
def test_the_smoking_axis(smoking, daily, quit_long_ago, expected):
    exam = mouth(info={"smoking": smoking, "cigarettes_per_day": daily})
    axis = risk_assessment(exam, quit_over_5_years=quit_long_ago).axes["smoking"]
    assert (axis.least[0], axis.most[0]) == expected


@pytest.mark.parametrize(
    ("info", "findings", "expected"),
    [
        ({}, {}, (LOW, LOW)),
        ({}, {"pd_mm": {3: 5}}, (LOW, LOW)),
        ({"smoking": "current", "cigarettes_per_day": 5}, {"pd_mm": {3: 5}}, (MODERATE, MODERATE)),
        ({}, {"pd_mm": {3: BLANK, 4: BLANK}}, (LOW, MODERATE)),
        ({"diabetes": 1}, {}, (MODERATE, MODERATE)),
        ({"diabetes": 1}, {"bop": 1}, (HIGH, HIGH)),
        ({"diabetes": BLANK}, {"bop": BLANK}, (LOW, HIGH)),
    ],
)
def test_overall_risk(info, findings, expected):
    risk = risk_of(info, **findings)
    assert (risk.least[0], risk.most[0]) == expected


def test_inflamed_area_of_the_worked_examples():
    depths = {"all": BLANK, 3: [3, 2, 4, 4, 3, 5]}
    tooth = inflamed_area(mouth(pd_mm=depths, bop={3: [1, 1, 0, 0, 0, 0]}))
    assert (tooth.pesa_mm2[0], tooth.pisa_mm2[0]) == pytest.approx((102.53, 34.18), abs=0.005)
    whole = inflamed_area(mouth(pd_mm=3))
    assert whole.pesa_mm2[0] == pytest.approx(1616.08, abs=0.005)
    assert np.isnan(whole.pisa_mm2[0])


def test_inflamed_area_is_capped_at_10_mm():
    at_cap, beyond = inflamed_area(mouth(pd_mm=10)), inflamed_area(mouth(pd_mm=15))
    assert beyond.pesa_mm2[0] == at_cap.pesa_mm2[0]
    assert (at_cap.is_capped[0], beyond.is_capped[0]) == (False, True)


def test_one_millimetre_is_noise():
    found = beyond_error(np.array([-3, -2, -1, 0, 1, 2, 3, BLANK]))
    np.testing.assert_equal(found, [-2, -1, 0, 0, 0, 1, 2, BLANK])


def test_an_extracted_or_unprobed_pocket_is_not_closed():
    before = mouth(pd_mm=dict.fromkeys(["2mb", "3mb", "4mb", "5mb", "6mb"], 6), bop=0)
    after = mouth(
        status=without(2),
        pd_mm={"3mb": 4, "4mb": 4, "5mb": BLANK, "6mb": 5, "7mb": 5},
        bop={"all": 0, "4mb": 1},
    )
    found = change(before, after)
    fates = (found.extracted, found.closed, found.remaining, found.not_reprobed, found.new)
    assert [list(np.nonzero(sites)[1] + 1) for sites in fates] == [[2], [3], [4, 6], [5], [7]]


def test_an_assumed_recession_gives_no_change_in_attachment():
    assert np.isnan(change(mouth(rec_assumed=1), mouth(cal_mm=4)).loss_mm).all()


def implant(depth, bleeds, pus=0, bone=BLANK):
    findings = {"pd_mm": depth, "bop": bleeds, "sup": pus, "bone_loss_pct": bone}
    return mouth(status={19: Status.IMPLANT}, **{k: {19: v} for k, v in findings.items()})


@pytest.mark.parametrize(
    ("baseline", "now", "expected"),
    [
        (None, implant(7, 0), "health"),
        (None, implant(5, 1), "mucositis"),
        (None, implant(5, 0, pus=1), "mucositis"),
        (None, implant(6, 1), "peri-implantitis"),
        (implant(5, 0), implant(6, 1), "mucositis"),
        (implant(3, 0, bone=5), implant(5, 1, bone=20), "peri-implantitis"),
        (implant(3, 0, bone=5), implant(5, 1, bone=5), "mucositis"),
        (implant(3, 0), implant(5, 1), "peri-implantitis"),
        (implant(4, 0, bone=5), implant(4, 1, bone=35), "peri-implantitis"),
        (implant(7, 1), implant(7, 1), "peri-implantitis"),
        (mouth(), implant(5, 1), "mucositis"),
    ],
)
def test_implants(baseline, now, expected):
    conditions = named(CONDITIONS, implant_conditions(now, baseline).condition[0])
    assert conditions[18].endswith(expected)
    assert set(np.delete(conditions, 18)) == {""}


def test_a_dry_implant_is_not_healthy_if_unprobed_or_losing_bone():
    assert implant_conditions(implant(BLANK, 0)).condition[0, 18] == -1
    assert implant_conditions(implant(3, 0, bone=35), implant(3, 0, bone=5)).condition[0, 18] == -1


def test_an_implant_is_not_healthy_until_bleeding_is_recorded():
    assert implant_conditions(implant(3, BLANK)).condition[0, 18] == -1
