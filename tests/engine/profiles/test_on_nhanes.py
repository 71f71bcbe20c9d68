"""The shipped parameters and the simulator against the paper and the real mouths of NHANES."""

import json

import numpy as np
import pandas as pd
import pytest

from benchmarks.check_profiles import across_cycles, classes_of, texture, tooth_mix_pct
from periolens.clinical.cdc_aap import cdc_aap
from periolens.exam import Exams
from periolens.profiles import published
from periolens.profiles.calibration import agreement, borrowed
from periolens.profiles.calibration.survey import Survey, read_cycles
from periolens.profiles.classes import LETTERS
from periolens.profiles.model import shipped_person_model
from periolens.profiles.simulate import simulate
from periolens.profiles.stability import stability
from periolens.profiles.tooth_types import TYPE_OF_TOOTH


@pytest.fixture(scope="module")
def cycles(shared):
    return read_cycles(shared / "data/nhanes")


@pytest.fixture(scope="module")
def surveys(cycles):
    return [Survey.of(exams, table) for table, exams in cycles.items()]


@pytest.fixture(scope="module")
def everyone(cycles):
    return Exams.concat(list(cycles.values()))


def test_the_papers_tables_are_copied_faithfully(shared):
    paper = json.loads((shared / "expected/morelli_2017.json").read_text())
    for key, cohort in {
        "daric": published.DARIC,
        "nhanes_2009_2010": published.NHANES_2009,
        "nhanes_2011_2012": published.NHANES_2011,
        "piedmont": published.PIEDMONT,
    }.items():
        columns = ("n", "extent_ial_3mm", "extent_pd_4mm", "teeth")
        assert [paper[key][c] for c in columns] == [
            cohort.class_sizes.tolist(),
            *cohort.measures.T.tolist(),
        ]
        if key != "piedmont":
            assert list(paper[key]["cdc_aap"].values()) == cohort.people.tolist()
    for index in ("bop", "gi", "plaque"):
        assert paper["daric"][f"extent_{index}"] == published.DARIC_EXTENT_PCT[index].tolist()
    assert paper["daric"]["tpc_percent_within_ppc"] == published.TPC_PCT_WITHIN_PPC


def test_the_borrowed_patterns_are_creightons(shared):
    teeth = pd.read_csv(shared / "data/creighton/teeth.csv.xz").query(
        "implant + pontic + missing == 0"
    )
    bleeding = teeth["bleeding_pct"] / 100
    signs = pd.concat([teeth["crown"], bleeding, teeth["plaque_pct"] > 0], axis=1)
    means = signs.groupby(TYPE_OF_TOOTH[teeth["tooth"] - 1]).mean().to_numpy().T
    ours = [borrowed.CROWNED_TEETH, borrowed.BLEEDING_SITES, borrowed.TEETH_WITH_PLAQUE]
    assert np.array(ours) == pytest.approx(means, abs=0.0006)
    inflation = bleeding.var() / (bleeding.mean() * (1 - bleeding.mean()) / 6)
    assert (inflation - 1) / 5 == pytest.approx(borrowed.BLEEDING_CORRELATION, abs=0.001)


def test_cdc_aap_counts(cycles):
    counts = [np.bincount(cdc_aap(exams).category.clip(0)).tolist() for exams in cycles.values()]
    assert counts == [[1652, 356, 1305, 439], [1540, 101, 1254, 443]]


@pytest.mark.parametrize("cycle", [0, 1])
def test_scoring_gives_table_3(surveys, cycle):
    ours = agreement.scored_table(surveys[cycle], shipped_person_model())
    theirs = surveys[cycle].published
    assert agreement.total_variation(ours, theirs) <= 0.03
    assert ours.shares == pytest.approx(theirs.shares, abs=0.02)
    assert (np.abs(ours.measures - theirs.measures) <= [3, 2, 0.6]).all()


@pytest.mark.parametrize("cycle", [0, 1])
def test_a_calibration_on_one_cycle_holds_on_the_other(surveys, cycle):
    assert across_cycles(surveys[cycle], surveys[1 - cycle]) <= 0.06


def test_no_tooth_is_gi_or_crown_where_neither_was_recorded(everyone):
    assert tooth_mix_pct(everyone)[2:4].tolist() == [0, 0]


def test_reprobing_keeps_most_classes_and_the_shares(everyone):
    firm = stability(everyone[::5])
    classed = firm.best >= 0
    assert firm.kept_by_reprobing[classed].mean() == pytest.approx(0.87, abs=0.03)
    assert firm.kept_by_reconstructions[classed].mean() == pytest.approx(0.9, abs=0.04)
    shares = np.bincount(firm.best[classed]) / classed.sum()
    assert firm.reprobing[classed].mean(axis=0) == pytest.approx(shares, abs=0.025)


@pytest.mark.parametrize(("k", "letter"), list(enumerate(LETTERS)))
def test_simulated_mouths_pass_for_real_ones(everyone, k, letter):
    simulated, real = texture(simulate(1000, letter)), texture(everyone[classes_of(everyone) == k])
    for name, value in real.items():
        # NHANES has up to 2.4 more teeth in a class than Table 2, which the simulator follows.
        tolerance = 0.17 if name.endswith(", r") else 14 if name.startswith("Lost") else 5
        assert simulated[name] == pytest.approx(value, abs=tolerance), name
