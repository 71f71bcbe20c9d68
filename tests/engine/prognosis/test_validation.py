from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import brier_score_loss, roc_auc_score

from periolens import InputError
from periolens.prognosis.published import PUBLISHED
from periolens.prognosis.simulation import example_follow_up, simulate_follow_up
from periolens.prognosis.validation import validate_on_table
from periolens.trees.tables import validation_tables


@pytest.fixture
def teeth():
    return simulate_follow_up(300)


def check(teeth, **options):
    return validate_on_table(PUBLISHED, teeth, "lost", "patient", **options)


def test_the_measures_are_scikit_learns(teeth):
    result, risk = check(teeth, horizon=10), PUBLISHED.predict(teeth)
    assert result.auc == approx(roc_auc_score(teeth.lost, risk))
    assert result.brier == approx(brier_score_loss(teeth.lost, risk))
    by_leaf = teeth.lost.groupby(PUBLISHED.place(teeth).leaf).mean()
    assert result.leaves.observed.tolist() == approx(by_leaf.tolist())
    assert result.notices == ()


def test_dropout_is_weighted_away():
    full, short = (simulate_follow_up(1500, dropout=share) for share in (0, 0.8))
    result = check(short, follow_up="years")
    assert result.observed == approx(full.lost.mean(), rel=0.08)
    assert result.auc == approx(check(full).auc, abs=0.02)


def test_a_wrong_leaf_is_flagged(teeth):
    teeth.loc[teeth.bone_loss > 60, "lost"] = 0
    assert check(teeth).leaves.off[0]


def test_a_table_is_read_as_a_chart_is(teeth):
    expected = check(teeth)
    outside = teeth.head(3).assign(tooth=[1, 32, 8], status=["present", "present", "Implant"])
    typed = pd.concat([teeth, outside], ignore_index=True).rename(columns={"bone_loss": "BL"})
    typed["furcation"] = typed.furcation.mask(typed.tooth.between(6, 11))
    typed["abutment"] = typed.abutment.map({0: "no", 1: "Fixed"})
    result = check(typed, inputs={"bone_loss": "BL"})
    assert result.tree == expected.tree
    assert "3 third molars, implants or roots" in result.notices[0]


def test_only_a_gap_on_a_rows_own_path_leaves_it_out(teeth):
    result = check(teeth.assign(age=np.nan))
    assert result.gaps.by_column == {"age": np.isin(PUBLISHED.place(teeth).leaf, [3, 4]).sum()}
    assert result.to_dict()["leaves"][3]["observed"] is None


def test_another_horizon_is_pointed_out(teeth):
    assert (
        "for 10 years and these rates for 5"
        in check(teeth, follow_up="years", horizon=5).notices[0]
    )


def test_bone_loss_as_a_fraction_is_refused(teeth):
    with pytest.raises(InputError, match="per cent of root length"):
        check(teeth.assign(bone_loss=teeth.bone_loss / 100))


def test_the_example_file_is_the_simulators():
    saved = pd.read_csv(Path(__file__).parents[3] / "assets/examples/follow_up.csv")
    pd.testing.assert_frame_equal(saved, example_follow_up(), check_dtype=False)


def test_tooth_numbers_under_another_name_and_roots(teeth):
    outside = teeth.head(2).assign(tooth=[1, 8], status=["present", "Retained root"])
    typed = pd.concat([teeth, outside], ignore_index=True).rename(columns={"tooth": "Tooth No."})
    assert check(typed).n_teeth == len(teeth)
    assert "could not be left out" in check(teeth.drop(columns="tooth")).notices[0]


def test_an_age_of_61_and_a_half_is_not_over_61(teeth):
    assert check(teeth.assign(age=61.5)).leaves.teeth[3] == 0


def test_no_group_is_judged_at_another_horizon(teeth):
    result = check(teeth, follow_up="years", horizon=1)
    assert not result.leaves.off.any()
    assert "Check" not in validation_tables(result)["Leaves"]


def test_one_lost_tooth_gives_no_sure_auc(teeth):
    few = teeth.assign(lost=0, bone_loss=20, furcation=0, abutment=0)
    few.loc[0, ["lost", "bone_loss"]] = 1, 70
    assert check(few).auc_interval == approx((1 / (1 + 1.96**2), 1), abs=1e-4)


def test_losing_the_last_tooth_in_sight_does_not_make_a_groups_rate_100(teeth):
    teeth.loc[teeth.bone_loss > 60, "years"] = 1
    teeth.loc[teeth.bone_loss.idxmax(), ["lost", "years"]] = 1, 2
    assert check(teeth, follow_up="years").tree.leaves[0].observed is None


def test_a_follow_up_of_99_is_not_99_years(teeth):
    teeth.loc[4, "years"] = 99
    with pytest.raises(InputError, match="Row 6, column years: '99' looks like a code"):
        check(teeth, follow_up="years")
