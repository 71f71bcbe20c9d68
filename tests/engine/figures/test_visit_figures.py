import numpy as np

from periolens.assessment.numbers import trends
from periolens.figures.visit import trend_figure
from tests.mouths import mouth


def test_a_visit_without_bleeding_leaves_a_gap_in_its_trend():
    figure = trend_figure(trends([mouth(bop=1), mouth(), mouth(bop=0)]))
    bleeding = next(trace for trace in figure.data if trace.name == "Bleeding")
    np.testing.assert_equal(bleeding.y, [1, np.nan, 0])
