"""What `fit_tree` makes of users' tables."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from periolens import InputError, fit_tree
from periolens.stats.intervals import wilson
from periolens.trees.result import TreeWarning
from periolens.trees.storage import tree_from_json, tree_to_json


@pytest.fixture
def teeth():
    """Kinds a and c lose 4 teeth in 10; b and d lose 1 in 20."""
    random = np.random.default_rng(0)
    kind = random.choice(list("abcd"), 2000, p=[0.2, 0.3, 0.2, 0.3])
    lost = random.random(2000) < np.where(np.isin(kind, ["a", "c"]), 0.4, 0.05)
    rows = {"id": np.arange(2000) // 20, "kind": kind, "x": random.normal(size=2000)}
    return pd.DataFrame(rows | {"lost": lost.astype(int), "years": 6.0})


def fit(teeth, predictors=("kind",), **options):
    return fit_tree(teeth, outcome="lost", patient="id", predictors=predictors, **options)


def test_unordered_categories_are_grouped_freely(teeth):
    assert fit(teeth).leaves.rule.tolist() == ["kind: a or c", "kind: b or d"]
    coded = teeth.assign(kind=teeth.kind.map(ord) - 96)
    assert fit(coded, unordered=["kind"]).leaves.rule[0] == "kind: 1 or 3"
    assert fit(coded, unordered=["kind"]).predict(pd.DataFrame({"kind": [3.0]})) > 0.3


def test_ordered_categories_are_cut_only_between_neighbours(teeth):
    named = fit(teeth, ordered={"kind": list("abcd")})
    assert named.leaves.rule.tolist() == [f"kind: {level}" for level in "dcba"]
    typed = fit(teeth.assign(kind=pd.Categorical(teeth.kind, list("abcd"), ordered=True)))
    assert typed.tree == named.tree


def test_the_smallest_leaf_and_the_greatest_depth_hold(teeth):
    order = {"ordered": {"kind": list("abcd")}}
    assert len(fit(teeth, max_depth=1, **order).leaves) == 2
    assert fit(teeth, min_leaf=500, **order).leaves.teeth.min() >= 500


def test_words_for_yes_and_no_and_any_letter_case_are_understood(teeth):
    worded = teeth.assign(lost=teeth.lost.map({0: "No", 1: " yes"}))
    worded.loc[::2, "kind"] = worded.kind.str.upper()
    assert fit(worded.rename(columns=str.upper)).leaves.lost.equals(fit(teeth).leaves.lost)


def test_gaps_are_counted_and_reported(teeth):
    teeth.loc[:4, "kind"], teeth.loc[3:5, "lost"], teeth.loc[9, "id"] = None, None, None
    with pytest.warns(TreeWarning, match="7 of 2,000 rows .* lost in 3, id in 1, kind in 5"):
        result = fit(teeth)
    assert result.n_teeth == result.leaves.teeth.sum() == 1993
    assert np.isnan(result.predict(teeth)[:6]).tolist() == [True] * 5 + [False]


def test_a_loss_after_the_horizon_is_a_tooth_kept(teeth):
    teeth.loc[:999, "years"] = np.where(teeth.lost[:1000], 2, 6)
    assert fit(teeth, follow_up="years", horizon=5).n_lost == teeth.lost[:1000].sum()


def test_a_leaf_that_nobody_followed_to_the_horizon_says_so(teeth):
    teeth["years"] = np.where(teeth.lost, 1, np.where(teeth.kind.isin(["a", "c"]), 2, 6))
    with pytest.warns(TreeWarning, match="group 1, no tooth was followed to the horizon"):
        leaf = fit(teeth, follow_up="years", horizon=5).to_dict()["leaves"][0]
    assert leaf["observed"] is None
    assert leaf["risk"] == approx(0.4, abs=0.04)


def test_a_leaf_without_losses_is_not_given_a_risk_of_zero(teeth):
    teeth.loc[teeth.kind.isin(["b", "d"]), "lost"] = 0
    leaf = fit(teeth).tree.leaves[1]
    assert 0 == leaf.observed < leaf.risk < leaf.interval[1]


def test_cross_validation_reports_wilson_intervals_on_patients(teeth):
    cv = fit(teeth, folds=5).cv
    is_high = teeth.kind.isin(["a", "c"])
    assert cv.sensitivity == approx(is_high[teeth.lost == 1].mean())
    assert cv.specificity == approx(1 - is_high[teeth.lost == 0].mean())
    assert cv.interval("auc") == wilson(cv.auc, 100)
    assert cv.calibration.n.sum() == 2000


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"lost": 0}, {}, "No tooth is lost"),
        ({"lost": 1}, {}, "Every tooth is lost"),
        ({"lost": 2}, {}, "Row 2, column lost: '2' is not yes or no"),
        ({"id": "A"}, {}, "one patient"),
        ({"kind": None}, {}, "no complete row"),
        ({"kind": [f"n{i}" for i in range(2000)]}, {}, "2,000 categories"),
        ({"kind": [*range(1999), "deep"]}, {}, "Row 2001, column kind: 'deep' is not a number"),
        ({"kind": np.inf}, {}, "'inf' is not a number"),
        ({"years": -1}, {"follow_up": "years", "horizon": 5}, "'-1' is outside"),
        ({}, {"follow_up": "years"}, "give a horizon"),
        ({}, {"follow_up": "years", "horizon": 10}, "longest follow-up is 6 years"),
        ({}, {"horizon": float("nan")}, "horizon must be"),
        ({}, {"predictors": ["knid"]}, "Did you mean 'kind'"),
        ({}, {"predictors": ["lost"]}, "two parts"),
        ({}, {"predictors": []}, "at least one"),
        ({}, {"ordered": {"kind": ["a", "b"]}}, "has not seen. Use a, b"),
        ({}, {"unordered": ["x"]}, "not among the predictors"),
        ({}, {"folds": 101}, "from 2 to 100 folds"),
        ({}, {"bootstraps": 10**6}, "5,000 bootstraps"),
        ({}, {"min_leaf": 0}, "at least 1"),
    ],
)
def test_bad_input_gets_a_clear_message(teeth, change, options, message):
    with pytest.raises(InputError, match=message):
        fit(teeth.assign(**change), **options)


def test_an_unseen_category_is_refused(teeth):
    with pytest.raises(
        InputError, match="Row 3, column kind: 'e' is a category that the model has"
    ):
        fit(teeth).predict(pd.DataFrame({"kind": ["a", "e"]}))


def test_progress_can_cancel(teeth):
    def cancel(share_done, step):
        raise KeyboardInterrupt(step)

    with pytest.raises(KeyboardInterrupt, match="Bootstrap 1 of 5000"):
        fit(teeth, bootstraps=5000, progress=cancel)


tiny_rows = st.tuples(st.integers(0, 7), st.booleans(), st.integers(0, 3), st.integers(0, 4))


@pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::periolens.trees.result.TreeWarning")
@settings(max_examples=15)
@given(st.lists(tiny_rows, max_size=60))
def test_any_tiny_table_gives_a_sound_tree(rows):
    teeth = pd.DataFrame([(0, True, 0, 1), (1, False, 1, 4), *rows], columns=[*"ilxt"])
    options = {"follow_up": "t", "horizon": 3, "min_leaf": 1, "alpha": 0.9}
    result = fit_tree(teeth, "l", "i", ["x"], folds=2, bootstraps=2, **options)
    json.dumps(result.to_dict(), allow_nan=False)
    assert result.leaves.teeth.sum() == len(teeth)
    saved = tree_from_json(tree_to_json(result.tree))
    assert saved.predict(teeth).tolist() == result.predict(teeth).tolist()


@pytest.mark.filterwarnings("ignore:The fit is degenerate")
def test_a_sensitivity_from_few_lost_teeth_has_their_interval(teeth):
    teeth.loc[teeth.lost.cumsum() > 12, "lost"] = 0
    cv = fit(teeth, folds=2).cv
    assert cv.interval("sensitivity") == wilson(cv.sensitivity, 12)


def test_selecting_once_is_said_to_flatter_wherever_the_tree_goes(teeth):
    with pytest.warns(TreeWarning, match="flatters"):
        found = fit(teeth, bootstraps=2, folds=2, select_in_folds=False)
    assert "flatters the AUC" in tree_from_json(tree_to_json(found.tree)).about
