from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from periolens import InputError
from periolens.exam import Exams, Status
from periolens.prognosis.fields import FIELDS, chart_values, for_chart
from periolens.prognosis.published import PUBLISHED
from periolens.prognosis.risks import prognose
from periolens.prognosis.table import baselines, risk_tables
from periolens.trees.predictors import Predictor
from periolens.trees.tree import Fork, Leaf, Tree
from periolens.trees.wording import of_100, rule

MOLAR, UPPER_FIRST_PREMOLAR, INCISOR = 2, 4, 7
NAN = np.nan


def mouth(bone_loss=NAN, furcation=NAN, abutment=NAN, age=NAN, diabetes=NAN, **findings):
    return Exams.build(
        [Status.PRESENT] * 32,
        pd.DataFrame({"age": [age], "diabetes": [diabetes]}),
        bone_loss_pct=bone_loss,
        tooth_furcation=furcation,
        abutment=abutment,
        **findings,
    )


@pytest.mark.parametrize(
    ("findings", "group", "risk"),
    [
        ((60.1, 0, 1, 70, 1), 1, 0.223),
        ((60, 1, 1, 70, 1), 2, 0.168),
        ((40.1, 3, 0, 50, 0), 2, 0.168),
        ((40, 2, 0, 50, 0), 3, 0.063),
        ((60, 0, 1, 62, 0), 4, 0.5),
        ((0, 0, 3, 62, 1), 4, 0.5),
        ((60, 0, 2, 61, 0), 5, 0.05),
        ((60, 0, 0, 70, 0), 6, 0.057),
        ((40.1, 0, 0, 50, 1), 6, 0.057),
        ((40, 0, 0, 50, 1), 7, 0.057),
        ((40, 0, 0, 70, 0), 8, 0.022),
    ],
)
def test_every_leaf_and_boundary(findings, group, risk):
    found = prognose(mouth(*findings))
    assert (found.group[0, MOLAR], found.risk[0, MOLAR]) == (group, risk)


@pytest.mark.parametrize(
    ("findings", "tooth", "span", "needs"),
    [
        ((70,), MOLAR, (0.223, 0.223), []),
        ((NAN, 1), MOLAR, (0.063, 0.223), ["Bone loss"]),
        ((30, NAN, 0, 50, 0), MOLAR, (0.022, 0.063), ["Furcation involvement"]),
        ((30, NAN, 0, 50, 0), UPPER_FIRST_PREMOLAR, (0.022, 0.063), ["Furcation involvement"]),
        ((30, NAN, 0, NAN, 0), INCISOR, (0.022, 0.022), []),
        ((50, 0, 1), INCISOR, (0.05, 0.5), ["Age"]),
        ((50, 0, NAN, 40), INCISOR, (0.05, 0.057), ["Abutment"]),
        ((30, 0, 0), INCISOR, (0.022, 0.057), ["Diabetes"]),
    ],
)
def test_only_a_gap_on_the_path_gives_a_range(findings, tooth, span, needs):
    found = prognose(mouth(*findings))
    assert (found.lowest[0, tooth], found.highest[0, tooth]) == span
    assert found.needed(0, tooth) == needs
    assert np.isnan(found.risk[0, tooth]) == bool(needs)


@given(
    st.tuples(*(st.integers(0, highest) for highest in (100, 3, 1, 90, 1))),
    st.lists(st.booleans(), min_size=5, max_size=5),
)
def test_the_range_holds_the_risk_that_full_findings_give(findings, hidden):
    risk = prognose(mouth(*findings)).risk[0, MOLAR]
    partial = prognose(mouth(*np.where(hidden, NAN, findings)))
    assert partial.lowest[0, MOLAR] <= risk <= partial.highest[0, MOLAR]


def test_third_molars_and_implants_get_no_risk_and_are_not_in_the_expected_loss():
    status = np.full(32, Status.PRESENT)
    status[[1, 2]] = Status.IMPLANT, Status.MISSING
    found = prognose(mouth(70).with_findings(status=status))
    assert np.flatnonzero(np.isnan(found.lowest[0])).tolist() == [0, 1, 2, 15, 16, 31]
    assert np.ravel(found.expected_lost) == approx([26 * 0.223] * 2)


def test_bone_loss_is_estimated_only_when_asked_and_where_it_is_missing():
    radiograph = np.where(np.arange(32) == MOLAR, 10, NAN)
    exam = mouth(radiograph, 0, 0, 50, 0, cal_mm=12)
    assert np.isnan(prognose(exam).risk[0, INCISOR])
    found = prognose(exam, estimate_bone_loss=True)
    assert (found.risk[0, INCISOR], found.estimated[0, INCISOR]) == (0.223, True)
    assert (found.risk[0, MOLAR], found.estimated[0, MOLAR]) == (0.022, False)


def test_later_visits_repeat_the_baseline():
    info = pd.DataFrame({"patient": [*"aab"], "date": ["2024-01-01", "2020-01-01", "2025-01-01"]})
    bone_loss = np.array([[70], [30], [50]])
    exams = Exams.build(np.ones((3, 32)), info, bone_loss_pct=bone_loss, tooth_furcation=1)
    assert baselines(exams).tolist() == [1, 1, 2]
    rows = pd.concat(risk_tables(exams, PUBLISHED)).query("tooth == 3")
    assert rows.risk.tolist() == [0.063, 0.063, 0.168]
    assert rows.baseline.tolist() == ["2020-01-01", "2020-01-01", "2025-01-01"]
    afresh = pd.concat(risk_tables(exams, PUBLISHED, each_visit=True)).query("tooth == 3")
    assert afresh.risk.tolist() == [0.223, 0.063, 0.168]


def test_wording():
    assert of_100(0.223) == "22 of 100 such teeth"
    assert of_100(0.022, 0.057) == "2 to 6 of 100 such teeth"
    assert of_100(0.001) == "fewer than 1 of 100 such teeth"
    words = rule(PUBLISHED, PUBLISHED.paths[1])
    assert words == "Bone loss over 40 to 60%; Furcation involvement: yes"


def stump(predictor, **question):
    return Tree(Fork(predictor.name, Leaf(0.9), Leaf(0.1), **question), (predictor,))


@pytest.mark.parametrize(
    ("tree", "findings", "risk"),
    [
        (stump(Predictor("CAL max"), cut=5), {"cal_mm": [1, 1, 6, 1, NAN, 1]}, 0.9),
        (stump(Predictor("bleeding_pct"), cut=40), {"bop": [1, 0, NAN, NAN, NAN, NAN]}, 0.9),
        (stump(Predictor("bone_loss"), cut=40.2), {"bone_loss": 40.2}, 0.1),
        (stump(Predictor("mobility", "yes_no")), {"mobility": 2}, 0.9),
        (stump(Predictor("furcation"), cut=1), {"furcation": 1}, 0.1),
        (stump(Predictor("decayed", "yes_no")), {"coronal_decay": 0}, NAN),
        (stump(Predictor("jaw", "unordered", ("Lower", "Upper")), levels=("Upper",)), {}, 0.9),
        (stump(replace(FIELDS["smoking"], label=""), levels=("current",)), {}, NAN),
        (Tree(Leaf(0.1), ()), {}, 0.1),
    ],
)
def test_a_fitted_tree_reads_the_chart(tree, findings, risk):
    assert prognose(mouth(**findings), tree).risk[0, MOLAR] == approx(risk, nan_ok=True)


def test_a_tree_that_tells_abutments_apart_needs_their_kind():
    kinds = Predictor("abutment", "unordered", ("fixed", "no", "removable"))
    tree = stump(kinds, levels=("removable",))
    risks = [prognose(mouth(abutment=code), tree).risk[0, MOLAR] for code in range(4)]
    assert risks == approx([0.1, NAN, 0.1, 0.9], nan_ok=True)


@pytest.mark.parametrize("field", FIELDS.values(), ids=list(FIELDS))
def test_a_field_that_was_not_recorded_is_never_zero(field):
    is_anatomy = field.name in ("molar", "tooth_type", "jaw")
    assert pd.isna(chart_values(mouth(), field)[0, MOLAR]) != is_anatomy


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        (stump(Predictor("endodontic", "yes_no")), "does not record 'endodontic'"),
        (stump(Predictor("smoking"), cut=1), "smoking is never, former, current"),
        (stump(Predictor("diabetes"), cut=1), "diabetes is a number from 0 to 1"),
    ],
)
def test_a_tree_that_the_chart_cannot_feed_is_refused(tree, message):
    with pytest.raises(InputError, match=message):
        for_chart(tree)


@pytest.mark.parametrize(
    ("entrances", "group"), [((0, NAN, NAN), 0), ((0, 0, 0), 8), ((NAN, 1, NAN), 3)]
)
def test_one_sound_entrance_does_not_clear_a_molars_furcation(entrances, group):
    exam = mouth(20, NAN, 0, 50, 0).with_findings(furcation=np.tile([*entrances, NAN], (1, 32, 1)))
    assert prognose(exam).group[0, MOLAR] == group


def test_the_published_trees_age_is_in_whole_years():
    assert prognose(mouth(20, 0, 1, 61.9, 0)).risk[0, MOLAR] == 0.05


def test_a_retained_root_is_listed_without_a_risk():
    exam = mouth(70).with_findings(status=np.full(32, Status.ROOT))
    row = next(risk_tables(exam, PUBLISHED)).iloc[MOLAR]
    assert (row.note, np.isnan(row.risk_low)) == ("retained root: outside the model", True)


def one_fork(name, cut):
    return Tree(Fork(name, Leaf(0.3), Leaf(0.1), cut), (Predictor(name),))


@pytest.mark.parametrize("cut", [0.6, 3])
def test_a_tree_of_bone_loss_in_other_units_is_kept_off_the_chart(cut):
    with pytest.raises(InputError, match="bone_loss is a per cent"):
        for_chart(one_fork("bone_loss", cut))


def test_negative_attachment_loss_is_low_and_no_error():
    assert prognose(mouth(cal_mm=-1), one_fork("cal_mean", 2)).risk[0, MOLAR] == 0.1
