import pandas as pd
import pytest

from periolens.figures.calibration import calibration_figure
from periolens.figures.tree import tree_figure
from periolens.prognosis.published import PUBLISHED
from periolens.trees.predictors import Predictor
from periolens.trees.tree import Fork, Leaf, Tree


def lit(figure):
    return [note.text for note in figure.layout.annotations if note.font.color == "#FFFFFF"]


def test_a_tooths_path_lights_up_with_its_own_values():
    figure = tree_figure(PUBLISHED, {"bone_loss": 45, "furcation": 2}, estimated=["bone_loss"])
    assert lit(figure) == [
        "Bone loss over 60%?  <b>45%, estimated</b>",
        "Furcation involvement?  <b>yes</b>",
        "Bone loss over 40%?  <b>45%, estimated</b>",
        "<b>16.8%</b>",
    ]
    assert [trace.name for trace in figure.data if trace.mode == "lines"] == ["unlit", "certain"]


def test_a_gap_lights_every_leaf_still_possible():
    figure = tree_figure(PUBLISHED, {"bone_loss": 45, "furcation": 0, "abutment": 1})
    assert lit(figure)[-3:] == ["Age over 61?  <b>not recorded</b>", "<b>50.0%</b>", "<b>5.0%</b>"]
    assert "possible" in [trace.name for trace in figure.data]


def test_no_two_boxes_share_a_row_and_published_leaves_have_no_intervals():
    notes = tree_figure(PUBLISHED).layout.annotations
    assert len({note.y for note in notes if note.bgcolor}) == 15
    assert tree_figure(PUBLISHED).data[-1].text == tuple(f"Group {n}" for n in range(1, 9))


def test_a_single_leaf_is_drawn_and_a_columns_name_stays_text():
    assert "<b>10.0%</b>" in [n.text for n in tree_figure(Tree(Leaf(0.1), ())).layout.annotations]
    tree = Tree(Fork("<i>", Leaf(0.2), Leaf(0.1)), (Predictor("<i>"),))
    assert tree_figure(tree).layout.annotations[0].text == "&lt;i&gt; over 0?"


def test_calibration_draws_intervals_where_it_has_them():
    bins = pd.DataFrame({"predicted": [0.1], "observed": [0.2], "n": [50]})
    assert calibration_figure({"a": bins}).data[0].error_y.array is None
    bars = calibration_figure({"a": bins.assign(low=0.15, high=0.4)}).data[0].error_y
    assert (bars.arrayminus[0], bars.array[0]) == pytest.approx((0.05, 0.2))
