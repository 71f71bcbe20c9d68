from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import periolens
from periolens.assessment.caveats import NO_CLASS, Caveat
from periolens.assessment.scores import score
from periolens.exam import Exams, Status
from periolens.profiles.items import ppc_items
from periolens.profiles.model import shipped_person_model
from periolens.profiles.simulate import simulate
from tests.mouths import BLANK, TEETH, mouth, without

RAMFJORD = (3, 9, 12, 19, 25, 28)


def only(*teeth):
    return without(*set(range(1, 33)) - set(teeth), status=Status.UNEXAMINED)


def test_a_healthy_mouth_has_the_promised_columns():
    row = periolens.score(mouth(info={"patient": "007", "date": "2026-01-12"})).to_frame().iloc[0]
    probabilities = [f"p_{letter}" for letter in "abcdefg"]
    promised = ["patient", "date", "ppc", *probabilities, "teeth", "cdc_aap", "stage", "grade"]
    assert list(row.index[:14]) == promised
    assert list(row[["patient", "ppc", "teeth", "cdc_aap"]]) == ["007", "A", 28, "none"]
    assert row[probabilities].sum() == pytest.approx(1)
    assert row[["stage", "grade"]].isna().all()
    assert row.caveats == Caveat.NOT_A_CASE.value
    assert (row.provisional, row.indices) == (False, "present ial pd")
    assert "reconstruction" in row.model


@pytest.mark.parametrize(
    ("exam", "reason"),
    [
        (Exams.build([Status.UNEXAMINED] * 32), Caveat.NO_FINDINGS),
        (mouth(pd_mm=BLANK, cal_mm=BLANK, crown=0), Caveat.NO_FINDINGS),
        (mouth(status=without(*TEETH)), Caveat.TOOTHLESS),
        (mouth(status=without(*TEETH, status=Status.IMPLANT)), Caveat.TOOTHLESS),
        (mouth(status=only(*RAMFJORD[:5])), Caveat.PRESENCE_UNKNOWN),
    ],
)
def test_no_class_and_why(exam, reason):
    scores = score(exam, stability=True)
    row = scores.to_frame().iloc[0]
    assert [caveat for caveat in scores.caveats() if caveat in NO_CLASS] == [reason]
    assert row[["ppc", "p_a", "runner_up", "ppc_structural", "stability"]].isna().all()


def test_findings_that_a_model_rules_out_get_no_class():
    model = shipped_person_model()
    certain = replace(model, probabilities=np.ones_like(model.probabilities))
    assert Caveat.IMPOSSIBLE in score(mouth(), model=certain).caveats()


@pytest.mark.parametrize(
    ("exam", "reason"),
    [
        (mouth(status=only(*RAMFJORD)), Caveat.UNEXAMINED),
        (mouth(pd_mm={3: BLANK}, cal_mm={3: BLANK}), Caveat.UNPROBED),
        (mouth(pd_mm={"3l": BLANK}, cal_mm={"3l": BLANK}), Caveat.FEWER_SITES),
        (mouth(cal_mm=BLANK), Caveat.NO_LOSS),
        (mouth(cal_mm={3: BLANK}), Caveat.PART_LOSS),
        (mouth(pd_mm=BLANK), Caveat.NO_DEPTH),
        (mouth(rec_assumed={3: 1}), Caveat.ASSUMED),
    ],
)
def test_a_partial_exam_has_a_provisional_class(exam, reason):
    row = score(exam).to_frame().iloc[0]
    assert row.provisional
    assert [text for text in row.caveats.split("; ") if "Provisional" in text] == [reason.value]
    assert row.ppc == "A"
    assert row.runner_up in "BCDEFG"


def test_unexamined_or_unprobed_third_molars_leave_a_class_firm():
    exam = mouth(status={1: Status.UNEXAMINED, 16: Status.PRESENT}, pd_mm={16: BLANK})
    assert not score(exam).provisional[0]


def test_without_recession_nothing_is_taken_for_attachment_loss():
    row = score(mouth(cal_mm=BLANK, pd_mm={3: 7, 14: 7}, info={"age": 50})).to_frame().iloc[0]
    assert (row.cdc_aap, row.cdc_aap_at_least, row.indices) == ("moderate", True, "present pd")
    assert "at least moderate" in row.caveats
    assert row[["case", "stage", "grade"]].isna().all()


@pytest.mark.parametrize(("age", "is_flagged"), [(29, True), (30, False), (BLANK, False)])
def test_under_30(age, is_flagged):
    assert score(mouth(info={"age": age})).has(Caveat.UNDER_30)[0] == is_flagged


def test_a_class_named_for_an_index_says_when_that_was_not_recorded():
    inflamed = simulate(40, "C")
    assert not score(inflamed).has(Caveat.NAMED_FOR_GI).any()
    frame = score(inflamed.with_findings(gi=BLANK)).to_frame()
    says = frame.caveats.str.contains("High GI: gingival index not recorded")
    assert says.any()
    assert list(says) == list(frame.ppc == "C")


def test_health_with_a_deep_pocket_is_flagged():
    assert not score(mouth(pd_mm={"3b": 4})).has(Caveat.NOT_HEALTHY)[0]
    assert score(mouth(pd_mm={"3b": 5})).has(Caveat.NOT_HEALTHY)[0]


def test_no_grade_without_an_age():
    row = score(mouth(cal_mm=3)).to_frame().iloc[0]
    assert (row.stage, pd.isna(row.grade), Caveat.NO_RATE.value in row.caveats) == (
        "II",
        True,
        True,
    )


def test_leaving_indices_out_equals_not_recording_them():
    exams = simulate(50)
    left_out = score(exams, without=["crown", "bop", "gi", "plaque"])
    blank = dict.fromkeys(["crown", "bop", "gi", "plaque", "tooth_plaque"], BLANK)
    unrecorded = score(exams.with_findings(**blank))
    np.testing.assert_allclose(left_out.posterior, unrecorded.posterior)
    np.testing.assert_equal(left_out.tpc, unrecorded.tpc)
    np.testing.assert_equal(left_out.ppc, score(exams).structural_ppc)


def test_a_mouth_scores_the_same_alone_and_across_blocks():
    exams = simulate(1100)
    scores = score(exams)
    expected = shipped_person_model().posterior(ppc_items(exams))
    np.testing.assert_equal(np.c_[scores.runner_up, scores.ppc], expected.argsort()[:, -2:])
    for row in (0, 1023, 1024):
        alone = score(exams[row])
        pd.testing.assert_frame_equal(
            alone.to_frame(), scores.to_frame().iloc[[row]].reset_index(drop=True)
        )
        np.testing.assert_equal(alone.tpc[0], scores.tpc[row])


def test_the_teeth_table_has_a_row_for_each_natural_tooth():
    exam = mouth(
        status={2: Status.IMPLANT}, pd_mm={3: 8, 4: BLANK}, cal_mm={3: 8, 4: BLANK, 5: BLANK}
    )
    teeth = score(exam).teeth_frame().set_index("tooth")
    assert list(teeth.index) == TEETH[1:]
    assert (teeth.tpc[3], teeth.tpc[8]) == ("G", "A")
    assert teeth.loc[4, ["tpc", "probability"]].isna().all()
    assert list(teeth.caveats.dropna().str.partition(":")[0]) == ["No class", "Provisional"]
    assert teeth.model.str.contains("reconstruction").all()


def test_no_exams_give_empty_tables():
    scores = score(mouth()[:0])
    assert (len(scores.to_frame()), len(scores.teeth_frame())) == (0, 0)


@given(st.integers(0, 10_000), st.floats(0, 1), st.floats(0, 1))
def test_every_blank_has_its_caveat(seed, share_blank, share_present):
    rng = np.random.default_rng(seed)
    present = rng.random((8, 32)) < share_present
    status = np.where(present, Status.PRESENT, rng.choice([0, 2, 5], (8, 32)))
    depth, recession = (
        np.where((rng.random((8, 32, 6)) < share_blank) | ~present[..., None], BLANK, readings)
        for readings in rng.integers(0, 5, (2, 8, 32, 6))
    )
    frame = score(Exams.build(status, pd_mm=depth, rec_mm=recession)).to_frame()
    reasons = {"ppc": "No class", "cdc_aap": "undetermined", "stage": "No stage", "grade": "grade:"}
    for column, words in reasons.items():
        assert list(frame[column].isna()) == list(frame.caveats.str.contains(words))
