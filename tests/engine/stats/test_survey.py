import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from periolens.stats.survey import Design, association, means

ROW = np.arange(240)
STRATUM, PSU, WEIGHT = ROW % 6, (ROW // 6) % 3, 1 + (ROW * 7) % 11
GROUP, LEVEL = (ROW**2 // 7 + ROW // 40) % 3, (ROW**2 // 13 + ROW % 6 // 4) % 4
Y = np.where(ROW % 29 == 0, np.nan, (ROW * 37) % 17 + GROUP + 2 * PSU)
SURVEY = Design.of(240, WEIGHT, STRATUM, PSU)

# R's survey 4.5 with svydesign(nest=TRUE): svyby(svymean), regTermTest's Wald statistic with the
# adjustment (d - q + 1) / (d q), and svychisq. The domain empties a cluster and a cell.
FROM_R = {
    "everyone": (
        ROW >= 0,
        [8.497797357, 10.617312073, 13.176229508],
        [0.6887827789, 0.6146292384, 0.5813800367],
        (0.001819752802, 0.02406354077),
    ),
    "domain": (
        ~((STRATUM == 0) & (PSU == 0)) & (ROW >= 30) & ~((GROUP == 0) & (LEVEL == 1)),
        [8.155339806, 10.664879357, 13.665024631],
        [1.0909527246, 0.6505725239, 0.6878298783],
        (0.01159903216, 0.006177852218),
    ),
}


@pytest.mark.parametrize("case", FROM_R)
def test_design_based_results_are_those_of_r(case):
    rows, mean, se, p_values = FROM_R[case]
    found = means(Y[rows], GROUP[rows], 3, SURVEY[rows])
    test = association(LEVEL[rows], GROUP[rows], SURVEY[rows])
    assert found.mean == pytest.approx(mean)
    assert found.se == pytest.approx(se)
    assert (found.p_value, test.p_value) == pytest.approx(p_values)


def test_a_lonely_cluster_is_adjusted_as_in_r():
    rows = ~((STRATUM == 5) & (PSU > 0))
    design = Design.of(rows.sum(), WEIGHT[rows], STRATUM[rows], PSU[rows])
    assert design.n_lonely_strata == 1
    assert means(Y[rows], 0 * GROUP[rows], 1, design).se == pytest.approx([0.52781], abs=1e-5)


def test_independent_people_get_the_classical_tests():
    design, samples = Design.of(240), [Y[(k == GROUP) & ~np.isnan(Y)] for k in range(3)]
    found = means(Y, GROUP, 3, design)
    table = stats.contingency.crosstab(LEVEL, GROUP).count
    assert found.se == pytest.approx([stats.sem(sample) for sample in samples])
    assert found.p_value == pytest.approx(stats.f_oneway(*samples).pvalue, rel=1e-9, abs=0)
    assert association(LEVEL, GROUP, design).p_value == pytest.approx(
        stats.chi2_contingency(table).pvalue
    )


def test_a_share_of_independent_people_has_wilsons_interval():
    found = means((ROW < 30) * 1.0, 0 * ROW, 1, Design.of(240))
    assert found.share_interval() == pytest.approx(
        stats.binomtest(30, 240).proportion_ci(method="wilson")
    )


@given(st.integers(2, 5), st.floats(0.01, 1e6))
def test_copies_of_a_person_and_the_scale_of_weights_add_nothing(copies, scale):
    once = means(Y, GROUP, 3, Design.of(240, WEIGHT))
    rows = np.tile(ROW, copies)
    again = means(Y[rows], GROUP[rows], 3, Design.of(len(rows), scale * WEIGHT[rows], None, rows))
    assert again.se == pytest.approx(once.se)
    assert again.p_value == pytest.approx(once.p_value)


@pytest.mark.parametrize("design", [Design.of(3), Design.of(3, [1, 2, 3])])
def test_what_cannot_be_estimated_is_blank(design):
    found = means(np.array([1.0, 2.0, np.nan]), np.array([0, 1, 2]), 3, design)
    assert found.n.tolist() == [1, 1, 0]
    assert np.isnan([*found.se, found.mean[2], found.p_value]).all()
    assert np.isnan(association(np.array([0, 0, -1]), np.array([0, 1, 1]), design).p_value)
