import numpy as np
import pytest

from benchmarks.check_profiles import TABLE_2, classes_of, table_2
from periolens.assessment.scores import score
from periolens.errors import InputError
from periolens.exam import FINDINGS, Status
from periolens.exam.sites import extent, highest
from periolens.profiles import published
from periolens.profiles.calibration.borrowed import BLEEDING_CORRELATION
from periolens.profiles.classes import LETTERS
from periolens.profiles.items import ppc_items
from periolens.profiles.simulate import example_patients, simulate, simulate_intact


@pytest.mark.parametrize(("k", "letter"), list(enumerate(LETTERS)))
def test_a_class_has_its_published_means_and_scores_as_itself(k, letter):
    exams = simulate(1500, letter, seed=5)
    for name, mean in table_2(exams).items():
        assert mean == pytest.approx(TABLE_2[name][k], abs=3 if "%" in name else 1), name
    assert np.mean(classes_of(exams) == k) >= 0.85
    assert exams.number("age").mean() == pytest.approx(published.DARIC_AGE[k], abs=1)
    never_pct = 100 * np.mean(exams.text("smoking") == "never")
    assert never_pct == pytest.approx(published.DARIC_NEVER_SMOKER_PCT[k], abs=4)


def test_a_cohort_has_the_papers_shares_and_bleeds_where_it_is_deep():
    exams = simulate(4000)
    shares = exams.info["simulated_class"].value_counts(normalize=True).sort_index()
    assert shares.to_numpy() == pytest.approx(published.DARIC.shares, abs=0.02)
    assert exams.bop[exams.pd_mm >= 5].mean() > 2 * exams.bop[exams.pd_mm <= 2].mean()
    between_sites = np.corrcoef(exams.bop[exams.present].T)[np.triu_indices(6, 1)].mean()
    assert between_sites == pytest.approx(BLEEDING_CORRELATION, abs=0.1)


@pytest.mark.parametrize("workup", [False, True])
def test_every_present_tooth_has_every_index_within_its_limits(workup):
    exams = simulate(300, seed=1, workup=workup)
    assert np.array_equal((ppc_items(exams)[:, 1:] >= 0).all(axis=1), exams.present)
    assert np.isnan(exams.pd_mm[~exams.present]).all()
    assert np.array_equal(exams.cal_mm, exams.pd_mm + exams.rec_mm, equal_nan=True)
    for name, finding in FINDINGS.items():
        values = getattr(exams, name)
        assert not ((values < finding.lowest) | (values > finding.highest)).any(), name


def test_the_seed_decides_the_mouths():
    first, again, other = (simulate(5, seed=seed).pd_mm for seed in (3, 3, 4))
    assert np.array_equal(first, again, equal_nan=True)
    assert not np.array_equal(first, other, equal_nan=True)


def test_the_workup_agrees_with_the_chart_and_leaves_its_class_alone():
    plain, exams = simulate(300), simulate(300, workup=True)
    assert np.array_equal(ppc_items(plain), ppc_items(exams))
    loss, bone, mobility = (
        values[exams.present]
        for values in (highest(exams.cal_mm), exams.bone_loss_pct, exams.mobility)
    )
    assert np.corrcoef(loss, bone)[0, 1] > 0.8
    assert bone[mobility >= 2].min() > 30
    assert (exams.crown[exams.abutment == 2] == 1).all()
    assert (exams.status == Status.PONTIC).any()
    assert np.array_equal(np.isnan(exams.loss_reason), exams.present)


def test_each_example_is_labelled_and_scores_as_its_class():
    frame = score(example_patients()).to_frame()
    assert list(frame["ppc"]) == list(LETTERS)
    assert frame["patient"].str.startswith("Simulated").all()
    assert frame[["stage", "grade"]].notna().all(axis=None)


@pytest.mark.parametrize("gingivitis", [False, True])
def test_intact_mouths_have_no_loss_and_bleed_as_asked(gingivitis):
    exams = simulate_intact(100, gingivitis=gingivitis)
    assert (np.nanmax(exams.cal_mm), np.nanmax(exams.bone_loss_pct)) == (0, 0)
    assert np.nanmax(exams.pd_mm) == 3
    assert ((extent(exams.bop, at_least=1) >= 0.1) == gingivitis).all()


@pytest.mark.parametrize("arguments", [(0,), (10**9,), (1, "H"), (1, ""), (1, None, -1)])
def test_a_bad_request_is_refused(arguments):
    with pytest.raises(InputError):
        simulate(*arguments)
