import numpy as np

from periolens.assessment.numbers import risk_summary, trends
from periolens.assessment.visit import Additions
from periolens.figures.visit import risk_diagram, trend_figure
from tests.mouths import mouth


def test_what_is_not_recorded_is_a_range_on_the_risk_diagram():
    exam = mouth(bop=1, info={"age": 50, "smoking": "former"})
    least, most = risk_diagram(risk_summary([exam], Additions(), is_active=False)["axes"]).data
    assert (least.r[:6], most.r[:6]) == ((3, 1, 1, 1, 1, 1), (3, 1, 1, 1, 3, 2))


def test_a_visit_without_bleeding_leaves_a_gap_in_its_trend():
    figure = trend_figure(trends([mouth(bop=1), mouth(), mouth(bop=0)]))
    bleeding = next(trace for trace in figure.data if trace.name == "Bleeding")
    np.testing.assert_equal(bleeding.y, [1, np.nan, 0])
