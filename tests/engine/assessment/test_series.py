"""What one visit may and may not conclude from those before it."""

import pytest

from periolens.assessment.comparison import compare
from periolens.assessment.implant_lines import implant_lines
from periolens.assessment.note import visit_note
from periolens.assessment.numbers import measure_lines, risk_summary
from periolens.assessment.visit import Additions
from periolens.exam import Status
from tests.engine.assessment.test_summary import FIFTY, SEVERE, last_of, reasons, title
from tests.mouths import BLANK, TEETH, first_sites, mouth, without

UNKNOWN_BEFORE = "No open pocket was recorded before: 1 open now and not fully checked before"


@pytest.mark.parametrize(
    ("before", "now", "lead"),
    [
        (6, 6, "0 of 1 pocket closed, 1 still open"),
        (6, BLANK, "1 open pocket before: 1 not checked again"),
        (6, 4, "1 open pocket before: 1 at 4 mm with bleeding not recorded"),
        (3, 6, "No open pocket was recorded before: 1 new"),
        (4, 6, UNKNOWN_BEFORE),
        (BLANK, 6, UNKNOWN_BEFORE),
    ],
)
def test_a_blank_is_neither_closed_nor_new(before, now, lead):
    found = compare(mouth(pd_mm={"3mb": before}), mouth(pd_mm={"3mb": now}))
    assert found["lead"] == lead
    assert [site["is_new"] for site in found["open_sites"]] == [before == 3] * (now == 6)


def test_health_at_both_visits_does_not_hide_a_pocket():
    assert "signs of disease" in compare(mouth(), mouth(pd_mm={"3mb": 9}))["classes"]


@pytest.mark.parametrize(
    ("today", "value"),
    [
        ({"cal_mm": 1}, "1.20, from an earlier radiograph"),
        ({"bone_loss_pct": {14: 10}}, "1.20, from an earlier radiograph"),
        ({"bone_loss_pct": {3: 40}}, "0.80"),
        ({"cal_mm": {3: 15}}, "2.00, estimated"),
    ],
)
def test_bone_does_not_come_back_for_want_of_a_radiograph(today, value):
    exams = [mouth(bone_loss_pct={3: 60}, info=FIFTY), mouth(**today, info=FIFTY)]
    assert risk_summary(exams, Additions(), is_active=False)["axes"][3]["value"] == value


def test_an_override_to_health_does_not_speak_for_later_visits():
    healthy = (mouth(cal_mm=2, pd_mm=3, bop=0), {"override": {"case": "health", "reason": "Wear"}})
    later = mouth(cal_mm=2, pd_mm={"all": 3, "3mb": 7}, bop=1)
    assert title(healthy, later) == "Generalised gingivitis; pockets of up to 7 mm at tooth 3"


def test_an_override_to_health_does_not_hide_a_pocket_of_its_own_visit():
    override = {"override": {"case": "health", "reason": "Wear"}}
    deep = mouth(cal_mm=2, pd_mm={"all": 3, "3mb": 9}, bop=0)
    assert title((deep, override)) == "Periodontal health; pockets of up to 9 mm at tooth 3"


def test_healing_does_not_widen_the_extent():
    before = mouth(cal_mm={"all": 3, 3: 6}, furcation={3: 2})
    assert title(before, mouth(cal_mm=3, furcation={3: 2})).startswith("Localised")


def test_a_mouth_that_lost_its_last_tooth_is_not_asked_for_depths():
    summary = last_of(SEVERE, mouth(status=without(*TEETH)))
    assert (summary["diagnosis"]["status"], summary["end_points"]) == ("", [])
    assert (summary["risk"], summary["outlook"]) == (None, None)
    assert "168 gone with their teeth. Lost: teeth 2, 3," in visit_note(summary)


def test_one_dry_site_does_not_make_a_mouth_stable():
    status = last_of(SEVERE, mouth(bop={"3mb": 0}))["diagnosis"]["status"]
    assert status == "stable on the sites checked for bleeding"


def test_a_new_implant_is_not_compared_with_the_one_it_replaced():
    old, new = (mouth(status={30: Status.IMPLANT}, pd_mm=depth, bop=1) for depth in (5, 6))
    (line,) = implant_lines([old, mouth(status=without(30)), new], "universal")
    assert line["condition"] == "look for peri-implantitis"


def test_discounted_teeth_are_named():
    summary = last_of((mouth(cal_mm={3: 9}), {"discounted_teeth": [3]}))
    assert reasons(summary)["Case"].endswith("set aside the loss at tooth 3")


@pytest.mark.parametrize(("sites", "text"), [(16, "9.5%"), (42, "25%"), (51, "30.4%"), (20, "12%")])
def test_bleeding_is_not_rounded_onto_a_threshold(sites, text):
    assert measure_lines(mouth(bop=first_sites(sites, 1)))[0]["value"] == text
