"""The shipped TPC parameters."""

import numpy as np
import pytest

from benchmarks.check_profiles import tooth_mix_pct
from periolens.exam import Exams, Status
from periolens.profiles.classes import LETTERS
from periolens.profiles.items import TOOTH_ITEM_LEVELS, TOOTH_ITEMS, tpc_items
from periolens.profiles.model import shipped_tooth_model, source_kind
from periolens.profiles.published import TPC_PCT_WITHIN_PPC
from periolens.profiles.simulate import simulate

MODEL = shipped_tooth_model()
CLEAN = {"pd_mm": 2, "rec_mm": 0, "bop": 0, "gi": 0, "tooth_plaque": 0, "crown": 0}
INFLAMED = {"bop": 1, "gi": 2, "tooth_plaque": 1}
NO_SIGNS = dict.fromkeys(("bop", "gi", "tooth_plaque", "crown"), np.nan)


def class_of(**findings):
    posterior = MODEL.posterior(tpc_items(Exams.build([Status.PRESENT] * 32, **findings)))[0, 0]
    return None if np.isnan(posterior).all() else LETTERS[posterior.argmax()]


@pytest.mark.parametrize(
    ("letter", "findings"),
    [
        ("A", {}),
        ("A", {"pd_mm": 3, "rec_mm": -1, "coronal_filling": 1, "coronal_decay": 0}),
        ("A", {"pd_mm": 3}),
        ("A", NO_SIGNS),
        ("A", NO_SIGNS | {"rec_mm": np.nan}),
        ("B", {"rec_mm": [0, 2, 0, 0, 0, 0]}),
        ("B", NO_SIGNS | {"rec_mm": [0, 3, 0, 0, 0, 0]}),
        ("C", {"crown": 1}),
        ("C", {"crown": 1, "coronal_filling": 1}),
        ("D", {"gi": 1}),
        ("D", INFLAMED),
        ("E", {"pd_mm": [4, 2, 4, 4, 2, 4]}),
        ("E", INFLAMED | {"pd_mm": [5, 2, 5, 5, 2, 4]}),
        ("E", NO_SIGNS | {"pd_mm": [5, 3, 3, 3, 3, 3], "rec_mm": np.nan}),
        ("E", NO_SIGNS | {"pd_mm": 4, "rec_mm": np.nan}),
        ("F", {"rec_mm": 2}),
        ("F", INFLAMED | {"rec_mm": 4}),
        ("G", INFLAMED | {"pd_mm": 7, "rec_mm": 2}),
        ("G", NO_SIGNS | {"pd_mm": 8, "rec_mm": np.nan}),
    ],
)
def test_a_textbook_tooth_gets_its_class(letter, findings):
    assert class_of(**CLEAN | findings) == letter


def test_a_tooth_without_a_periodontal_finding_has_no_class():
    assert class_of() is None
    assert class_of(crown=1, coronal_decay=1, root_filling=0) is None


@pytest.fixture(scope="module")
def teeth():
    """Every combination of the ten items that matter most, each at any level or not recorded.

    Decay and fillings are drawn at random.
    """
    n_codes = np.array([len(levels) + 1 for levels in TOOTH_ITEM_LEVELS.values()])
    drawn = np.array([item.endswith(("decay", "filling")) for item in TOOTH_ITEMS])
    codes = np.indices(np.where(drawn, 1, n_codes), np.int8).reshape(14, -1).T - 1
    codes[:, drawn] = np.random.default_rng(0).integers(-1, 2, (len(codes), 4))
    posterior = MODEL.posterior(codes)
    found = dict(zip(TOOTH_ITEMS, codes.T, strict=True))
    classes = np.where(np.isnan(posterior[:, 0]), "", np.array(LETTERS)[posterior.argmax(axis=1)])
    return found | {"class": classes, "examined": (codes[:, :9] >= 0).any(axis=1)}


def test_every_examined_tooth_has_a_class(teeth):
    assert np.array_equal(teeth["class"] != "", teeth["examined"])


def test_no_tooth_with_a_6_mm_pocket_is_a_to_d(teeth):
    assert set(teeth["class"][(teeth["ipd"] == 2) | (teeth["dpd"] == 2)]) <= set("EFG")


def test_no_tooth_with_5_mm_of_loss_is_health_crown_or_gi(teeth):
    assert set(teeth["class"][(teeth["ial"] == 2) | (teeth["dal"] == 2)]) <= set("BEFG")


@pytest.mark.parametrize(("letter", "item"), [("B", "dgr"), ("C", "crown"), ("D", "gi")])
def test_a_class_named_for_a_finding_needs_that_finding(teeth, letter, item):
    assert set(teeth[item][teeth["class"] == letter]) == {1}


@pytest.mark.parametrize("ppc", TPC_PCT_WITHIN_PPC)
def test_the_mix_is_within_5_points_of_figure_2(ppc):
    mix = dict(zip(LETTERS, tooth_mix_pct(simulate(1000, ppc, seed=8)), strict=True))
    figure = TPC_PCT_WITHIN_PPC[ppc]
    assert {tpc: mix[tpc] for tpc in figure} == pytest.approx(figure, abs=5)


@pytest.mark.parametrize("item", ["root_decay", "root_filling"])
def test_an_item_without_a_source_moves_nothing_and_says_so(item):
    assert np.ptp(MODEL.probabilities[:, TOOTH_ITEMS.index(item)], axis=0).max() == 0
    assert source_kind(MODEL.usual_source(item)) == "assumed"
