import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies
from hypothesis.extra.numpy import arrays

from periolens.exam import Exams, Status
from periolens.exam.sites import extent
from periolens.exam.teeth import CHART, tooth_name

ALL_PRESENT = np.full(32, Status.PRESENT)


@pytest.mark.parametrize(
    "given", [{"pd_mm": 5, "rec_mm": 2}, {"pd_mm": 5, "cal_mm": 7}, {"rec_mm": 2, "cal_mm": 7}]
)
def test_any_two_readings_give_the_third(given):
    exam = Exams.build(ALL_PRESENT, **given)
    assert (exam.pd_mm[0, 0, 0], exam.rec_mm[0, 0, 0], exam.cal_mm[0, 0, 0]) == (5, 2, 7)


def test_attachment_loss_is_unknown_without_recession_and_never_negative():
    assert not Exams.build(ALL_PRESENT, pd_mm=5).recorded("cal_mm")
    assert (Exams.build(ALL_PRESENT, pd_mm=2, rec_mm=-3).cal_mm == 0).all()


def test_changing_a_reading_recomputes_attachment_loss():
    exam = Exams.build(ALL_PRESENT, pd_mm=3, rec_mm=1)
    assert (exam.with_findings(pd_mm=6).cal_mm == 7).all()
    assert not exam.with_findings(rec_mm=np.nan).recorded("cal_mm")
    assert not exam.with_findings(cal_mm=np.nan).recorded("rec_mm")


def test_joined_exams_keep_their_own_findings():
    first = Exams.build(ALL_PRESENT, pd.DataFrame({"patient": ["007"]}), pd_mm=3)
    both = Exams.concat([first, Exams.build(ALL_PRESENT, pd_mm=4, gi=1)])
    assert both.pd_mm[:, 0, 0].tolist() == [3, 4]
    assert both.text("patient").tolist() == ["007", ""]
    assert [both[row].recorded("gi") for row in (0, 1)] == [False, True]


def test_tooth_names():
    assert [tooth_name(29, system) for system in ("universal", "fdi", "palmer")] == [
        "30",
        "46",
        "LR6",
    ]


def test_the_widget_and_the_engine_number_statuses_alike():
    assert CHART["statuses"] == [status.name.lower() for status in Status]


@given(
    arrays(float, (32, 6), elements=strategies.sampled_from([np.nan, *range(20)])),
    strategies.integers(1, 19),
)
def test_sites_not_recorded_do_not_dilute_an_extent(depths, cut):
    taken = [mm for mm in depths.flat if not np.isnan(mm)]
    expected = np.mean([mm >= cut for mm in taken]) if taken else np.nan
    np.testing.assert_allclose(extent(depths, at_least=cut), expected)
