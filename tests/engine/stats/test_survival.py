import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from statsmodels.duration.survfunc import SurvfuncRight

from periolens.stats.survival import censoring_weights, exposure_weights, kaplan_meier

TIME = np.array([1, 2, 3, 4, 6, 7.0])
EVENT = np.array([1, 0, 1, 0, 0, 1.0])


def test_a_case_worked_by_hand():
    assert kaplan_meier(TIME, EVENT, 5)[0] == approx(1 - 5 / 6 * 3 / 4)
    assert censoring_weights(TIME, EVENT, 5) == approx([1, 0, 5 / 4, 0, 15 / 8, 15 / 8])
    assert exposure_weights(TIME, EVENT, 5) == approx([1, (1 / 5) / (3 / 5), 1, 1, 1, 1])


def test_the_risk_is_unknown_beyond_the_last_sighting():
    assert np.isnan(kaplan_meier(TIME[:4], EVENT[:4], 5)[0])


def test_the_risk_and_its_error_are_statsmodels():
    random = np.random.default_rng(0)
    time, event = random.integers(1, 30, 400).astype(float), random.integers(0, 2, 400)
    peer = SurvfuncRight(time, event)
    last = np.searchsorted(peer.surv_times, 20, side="right") - 1
    risk, influence = kaplan_meier(time, event, 20)
    assert risk == approx(1 - peer.surv_prob[last])
    assert np.sqrt(influence @ influence) == approx(peer.surv_prob_se[last])


@given(st.lists(st.tuples(st.integers(0, 8), st.booleans()), max_size=40))
def test_weighting_for_censoring_gives_kaplan_meier(rows):
    time, event = np.array([(6, 0), *rows], dtype=float).T
    weighted = np.average(event * (time <= 5), weights=censoring_weights(time, event, 5))
    assert weighted == approx(kaplan_meier(time, event, 5)[0])
