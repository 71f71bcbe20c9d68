import numpy as np

from periolens.figures.heatmaps import Panel, arch_heatmap

TOOTH_NUMBER_AS_SHARE = np.arange(1, 33) / 100


def test_arches_are_drawn_as_the_clinician_faces_them():
    figure = arch_heatmap([Panel("", TOOTH_NUMBER_AS_SHARE)], title="", numbering="fdi")
    upper, lower = figure.data[0].text
    assert (upper[0], upper[-1], lower[0], lower[-1]) == ("1", "16", "32", "17")
    numbers = figure.data[1]
    assert (numbers.text[0], numbers.text[16]) == ("18", "48")
    bottom, top = figure.layout.yaxis.range
    assert top <= numbers.y[0] < numbers.y[16] <= bottom  # Plotly hides a point outside the range.


def test_a_finding_that_was_not_recorded_gets_no_mark():
    findings = np.full(32, -1)
    findings[[2, 29]] = 1, 0
    *_, yes, no = arch_heatmap([Panel("", TOOTH_NUMBER_AS_SHARE, findings=findings)], title="").data
    assert (np.round(yes.x).tolist(), yes.y) == ([2], (0,))
    assert (np.round(no.x).tolist(), no.y) == ([2], (1,))


def test_the_papers_colours_show_a_present_tooth_as_healthy():
    panel = Panel("<b>", np.ones(32), high_is_healthy=True)
    figure = arch_heatmap([panel], title="", colours="paper")
    assert (figure.data[0].z == 0).all()
    assert figure.data[0].text[0][0] == "100"
    assert "&lt;b&gt;" in figure.layout.yaxis.ticktext[0]
