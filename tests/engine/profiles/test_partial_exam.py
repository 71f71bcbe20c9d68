import json
from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest
from pytest import approx

from periolens import read_exams
from periolens.exam.teeth import FDI
from periolens.latent.diagnosis import expected_information
from periolens.latent.posterior import MISSING
from periolens.profiles.items import INDICES, MEASURED, ppc_items
from periolens.profiles.model import shipped_person_model
from periolens.profiles.partial_exam import TOOTH_SETS, Protocol, belief, index_by_index, next_steps
from periolens.profiles.partial_exam_agreement import Agreement, agreement, measure, measure_nhanes
from periolens.profiles.simulate import simulate

RAMFJORD = Protocol(frozenset(MEASURED), TOOTH_SETS["Ramfjord's teeth"])


@pytest.fixture
def model():
    return shipped_person_model()


@pytest.fixture(scope="module")
def mouths():
    return ppc_items(simulate(50, "B"))


def test_a_protocol_examines_its_own_items():
    assert sorted(FDI[list(RAMFJORD.teeth)]) == [16, 21, 24, 36, 41, 44]
    assert RAMFJORD.mask.sum(axis=1).tolist() == [32, 0, 6, 6, 0, 0, 0]
    assert replace(RAMFJORD, counts_all_teeth=False).mask.sum() == 18


def test_a_protocol_is_not_credited_with_what_the_chart_lacks():
    whole = np.ones((7, 32), np.int8)
    assert RAMFJORD.as_recorded(whole) == RAMFJORD
    found = Protocol().as_recorded(RAMFJORD.apply(whole))
    assert (found.indices, found.teeth) == (RAMFJORD.indices, RAMFJORD.teeth | {0, 15, 16, 31})


def test_the_steps_run_from_the_prior_to_the_posterior(model, mouths):
    known = RAMFJORD.apply(mouths[0])
    steps = index_by_index(known, model)
    assert list(steps) == ["prior", "present", "ial", "pd"]
    assert steps["prior"] == approx(model.shares / model.shares.sum())
    assert steps["pd"] == approx(model.posterior(known))


def test_the_drawn_information_of_one_item_is_the_exact_one(model):
    # Only depth on tooth 3 is lacking, and only depth tells the classes apart.
    chances = np.full((7, 7, 32), 0.5)
    chances[:, INDICES.index("pd"), 2] = np.linspace(0.05, 0.95, 7)
    model, items = replace(model, probabilities=chances), np.ones((7, 32), np.int8)
    items[INDICES.index("pd"), 2] = MISSING
    exact = expected_information(belief(items, model), model.by_level).max()
    steps = next_steps(items, model)
    assert steps.indices == approx({"pd": exact}, abs=0.02)
    assert steps.teeth == approx({2: exact}, abs=0.02)


def test_next_steps_are_ranked_and_skip_absent_teeth(model):
    items = np.full((7, 32), MISSING, np.int8)
    items[0] = np.arange(32) % 8 > 0
    steps = next_steps(items, model)
    assert set(steps.indices) == set(INDICES[1:])
    assert set(steps.teeth) == set(range(32)) - {0, 8, 16, 24}
    bits = list(steps.indices.values())
    assert bits == sorted(bits, reverse=True) and 0 < bits[0] <= steps.doubt


def test_agreement_by_hand(model, mouths):
    found = Agreement(np.array([[6, 2], [0, 2]]))
    assert (found.overall, *found.found, *found.confirmed) == approx((0.8, 0.75, 1, 1, 0.5))
    assert found.outcomes(1) == approx([0.5, 0.5])
    assert measure(mouths, model, Protocol()).overall == 1


def test_only_nhanes_protocols_under_the_shipped_model_pass_as_real(model):
    assert agreement(RAMFJORD, model).simulated_because == "", "measure the figures again"
    assert agreement(RAMFJORD, model).n > 7_000
    assert agreement(Protocol(), model).simulated_because
    assert agreement(replace(RAMFJORD, teeth=frozenset({2, 13})), model).simulated_because
    assert agreement(RAMFJORD, replace(model, shares=np.ones(7) / 7)).simulated_because


def test_the_shipped_figures_are_what_nhanes_gives(model, shared):
    shipped = files("periolens.profiles").joinpath("partial_exam_agreement.json").read_text()
    exams = read_exams(*sorted((shared / "data/nhanes").glob("OHX*_[FG].csv.xz")))
    assert measure_nhanes(exams) == json.loads(shipped)
    # An independent reconstruction gave 80% and 87%.
    assert agreement(RAMFJORD, model).overall == approx(0.80, abs=0.04)
    half = replace(RAMFJORD, teeth=TOOTH_SETS["Half mouth"])
    assert agreement(half, model).overall == approx(0.87, abs=0.04)
