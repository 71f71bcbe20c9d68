import json

import numpy as np
import pandas as pd
import plotly.io
import pytest

from periolens.figures.comparison import fifths_figure
from periolens.figures.counts import forest_figure, readings_figure
from periolens.figures.style import finished, new_figure
from periolens.regression.counts.analysis import analyse_counts
from periolens.regression.counts.diet import Group, simulate_diet_study


def test_a_finished_figure_has_nothing_that_makes_plotly_draw_it_twice():
    figure = new_figure([{"y": np.array([1.5, np.nan])}], yaxis={"title": "mm", "showgrid": False})
    spec = json.loads(plotly.io.to_json(finished(figure), validate=False))
    assert spec["data"][0]["y"] == [1.5, None]
    assert "template" not in spec["layout"]
    assert spec["layout"]["yaxis"]["title"]["text"] == "mm"
    assert spec["layout"]["yaxis"]["automargin"] and not spec["layout"]["yaxis"]["showgrid"]


def test_each_effect_reads_off_the_ticks_of_its_own_panel():
    analysis = analyse_counts(formula="dmft ~ diet", data=simulate_diet_study(200), model="zinb")
    figure = forest_figure(analysis.contrasts, "overall")
    places = np.reshape(figure.layout.xaxis.tickvals, (4, -1))
    ticks = np.reshape(figure.layout.xaxis.ticktext, (4, -1)).astype(float)
    for panel, effect in enumerate(analysis.contrasts[0].effects.values()):
        scale = np.polyfit(places[panel], np.log(ticks[panel]), 1)
        (x,), bar = figure.data[panel].x, figure.data[panel].error_x
        read = np.exp(np.polyval(scale, [x - bar.arrayminus[0], x, x + bar.array[0]]))
        assert read == pytest.approx([effect.low, effect.ratio, effect.high])


def test_the_three_readings_set_different_zeros_apart():
    # With a mean of 1 and a dispersion of 1, half of the susceptible have no caries.
    rest, apart = readings_figure({"": Group(0.4, 1.0, 1.0)}).data
    assert apart.y == pytest.approx([0.4, 0.7])
    assert apart.base == pytest.approx([0.3, 0])
    assert rest.y[rest.x == 30] == pytest.approx([0.7])


def test_each_predictors_boxes_stand_under_its_name():
    low, high = (pd.DataFrame({"fifth": [1, 5], "value": value}) for value in (-1.0, 1.0))
    figure = fifths_figure({"low": low, "high": high})
    boxes = figure.data[0]
    assert [boxes.x[boxes.y == y].mean() for y in (-1, 1)] == [
        name.x for name in figure.layout.annotations
    ]
