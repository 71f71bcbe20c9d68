import datetime as dt
import re
from math import comb

import numpy as np
import pytest

from periolens.assessment.numbers import risk_summary
from periolens.assessment.scores import score
from periolens.assessment.visit import Additions
from periolens.cohort import robustness
from periolens.cohort.comparison import compare_groups
from periolens.cohort.group import Sampling, select
from periolens.cohort.people import recall_table, scores_table
from periolens.cohort.practice import Practice
from periolens.cohort.study import Study
from periolens.cohort.transitions import transition_table, transitions
from periolens.errors import InputError
from periolens.exam import Exams, Status
from periolens.figures.cohort import shares_figure, two_groups_figure
from periolens.profiles.partial_exam import TOOTH_SETS, Protocol
from periolens.profiles.partial_exam_agreement import measure
from periolens.profiles.published import DARIC
from periolens.profiles.simulate import simulate
from periolens.records.database import open_records
from periolens.records.patients import add_patient
from periolens.records.visits import delete_visit, start_visit
from periolens.report.cohort import cohort_report
from tests.engine.cohort.cohorts import group_of, healthy, row, severe, toothless
from tests.mouths import mouth, without

SOFT = ("crown", "bop", "gi", "plaque")


@pytest.fixture(scope="module")
def exams():
    return simulate(300)


def twice(exams):
    """The same mouths at two visits, at the second with teeth, loss and depth alone."""
    first, second = (exams.info.assign(visit=visit) for visit in "12")
    bare = dict.fromkeys((*SOFT, "tooth_plaque"), np.nan)
    both = [exams.with_findings(info=first), exams.with_findings(info=second, **bare)]
    return select(Study.of(Exams.concat(both)))


def test_dropping_indices_is_scoring_without_them(exams):
    group = select(Study.of(exams))
    assert [len(robustness.dropping(group, n)) for n in (1, 2, 3, 4)] == [7, 21, 35, 35]
    label = "Without crowns, bleeding, gingival index and plaque"
    (trial,) = [it for it in robustness.dropping(group, 4) if it.label == label]
    bare = score(exams, without=SOFT)
    assert trial.agreement == pytest.approx(np.mean(bare.ppc == group.ppc))
    assert trial.agreement < 0.95
    assert trial.mean_posterior == pytest.approx(bare.posterior.max(axis=1).mean())
    assert trial.posteriors[2] == pytest.approx(bare.posterior[bare.ppc == 2, 2].mean())


def test_partial_mouths_agree_with_the_partial_exam_module(exams):
    group = select(Study.of(exams))
    for trial in robustness.partial_mouths(group):
        protocol = Protocol(teeth=TOOTH_SETS[trial.label])
        assert trial.kept == pytest.approx(
            measure(group.study.items, group.study.model, protocol).found
        )


def test_only_recorded_indices_are_dropped_and_one_is_always_left():
    group = group_of(healthy(), severe(), toothless())
    assert robustness.possible_drops(group) == [1, 2]
    assert len(robustness.dropping_table(group, 2).rows) == 1 + 3


def test_an_exam_that_never_had_an_index_is_not_counted_as_keeping_its_class(exams):
    in_a_tenth = exams.with_findings(gi=np.where(np.arange(300)[:, None] < 30, exams.gi, np.nan))
    group, alone = (select(Study.of(them)) for them in (in_a_tenth, exams[:30]))
    for kind in ("PPC", "TPC"):
        ours, theirs = (
            row(robustness.dropping_table(it, 1, kind), "Without gingival index").cells
            for it in (group, alone)
        )
        assert ours == theirs
        assert ours[1] != "100.0%"


@pytest.mark.parametrize(
    ("label", "left_out"),
    [("attachment loss", ["ial"]), ("crowns, depth and plaque", ["crown", "pd", "plaque"])],
)
def test_dropping_indices_from_teeth_is_scoring_them_without(exams, label, left_out):
    weights = 1 + np.arange(300) % 5
    study = Study.of(exams.with_findings(info=exams.info.assign(w=weights)))
    group = select(study, [study.covariates["sex"].among(["male"])], Sampling("w"))
    trials = {it.label: it for it in robustness.dropping(group, len(left_out), "TPC")}
    assert len(trials) == comb(6, len(left_out))
    trial, bare = trials[f"Without {label}"], score(exams, without=left_out)
    teeth = exams.present & (exams.text("sex") == "male")[:, None]
    of_teeth = np.broadcast_to(weights[:, None], teeth.shape)[teeth]
    assert trial.n == teeth.sum()
    assert [trial.agreement, trial.mean_posterior] == pytest.approx(
        [
            np.average(values[teeth], weights=of_teeth)
            for values in (bare.tpc == study.scores.tpc, bare.tpc_probability)
        ]
    )


def test_a_tooth_is_never_left_with_its_crown_alone():
    group = group_of(mouth(crown=1), toothless())
    assert robustness.possible_drops(group, "TPC") == [1, 2]
    labels = {trial.label for trial in robustness.dropping(group, 2, "TPC")}
    assert labels == {"Without crowns and attachment loss", "Without crowns and depth"}


def test_the_report_has_the_robustness_of_people_and_of_teeth():
    report = cohort_report(group_of(healthy()), DARIC)
    titles = re.findall("<caption>(Dropping[^<]*)", report)
    assert titles == ["Dropping 1 index", "Dropping 2 indices", "Dropping 1 index: tooth classes"]


def test_a_protocol_tried_on_partial_exams_says_so():
    group = group_of(healthy(), mouth(status=without(*range(9, 25), status=Status.UNEXAMINED)))
    assert "flatter the agreement: 1." in robustness.partial_mouth_table(group).notes[1]


def test_diseased_mouths_that_share_only_their_teeth_are_not_called_healthy():
    group = group_of(
        mouth(pd_mm=8, cal_mm=np.nan, info={"patient": "a", "visit": "1"}),
        mouth(pd_mm=np.nan, cal_mm=9, info={"patient": "a", "visit": "2"}),
    )
    assert np.argwhere(transitions(group).counts).tolist() == [[7, 7]]
    assert "stayed the same" not in transition_table(group).lead
    visit = group.study.covariates["visit"]
    with pytest.raises(InputError, match="no periodontal index in common"):
        compare_groups(group, visit.among(["1"]), visit.among(["2"]))


def test_an_exam_without_the_groups_shared_index_has_no_class():
    depths = [mouth(pd_mm=8, cal_mm=np.nan, info={"age": age}) for age in (30, *[60] * 9)]
    group = group_of(*depths, mouth(pd_mm=np.nan, cal_mm=9, info={"age": 60}))
    table = compare_groups(group, *group.study.covariates["age"].split_at(60)).table
    assert row(table, "no class").cells == ["0", "1"]
    assert row(table, "PPC-A Health").cells[1] == "0 (0.0%)"


def test_two_groups_are_classed_on_the_indices_that_both_have(exams):
    group = twice(exams)
    visit = group.study.covariates["visit"]
    pair = compare_groups(group, visit.among(["1"]), visit.among(["2"]))
    assert (pair.groups[0].ppc != pair.groups[1].ppc).any()
    for line in pair.table.rows:
        assert len(set(line.cells)) <= 1
    assert "crowns, bleeding, gingival index and plaque." in pair.table.notes[0]
    assert "design-based" in pair.table.notes[1]
    with pytest.raises(InputError, match="in both groups"):
        compare_groups(group, visit.among(["1", "2"]), visit.among(["2"]))


def test_two_groups_by_hand():
    group = group_of(*[healthy(age=30)] * 10, *[severe(age=60)] * 10, toothless(age=70), severe())
    table = compare_groups(group, *group.study.covariates["age"].split_at(60)).table
    assert row(table, "Exams").cells == ["10", "11"]
    assert row(table, "PPC-G Severe Disease").cells == ["0 (0.0%)", "10 (100.0%)"]
    assert row(table, "no class").cells == ["0", "1"]
    assert row(table, "Class").p_value == "<0.0001"


def test_transitions_follow_each_patients_dates():
    group = group_of(
        healthy(patient="a", date="2021-01-01"),
        severe(patient="b", date="2020-06-01"),
        severe(patient="a", date="2020-01-01"),
        healthy(patient="a", date="2022-01-01"),
        toothless(patient="b", date="2023-01-01"),
        healthy(patient="c", date="2020-01-01"),
    )
    assert np.argwhere(transitions(group).counts).tolist() == [[0, 0], [6, 0], [6, 7]]
    table = transition_table(group)
    assert row(table, "PPC-G Severe Disease").cells[-1] == "1 (50.0%)"
    assert "3, from 2 of the patients. The class stayed the same in 50% of the 2" in table.lead
    assert transition_table(group_of(healthy(), healthy())) is None


def test_recording_less_is_not_a_transition(exams):
    found = transitions(twice(exams))
    assert np.trace(found.counts) == found.n_narrowed == 300


def test_who_is_overdue():
    low = {"age": 50, "smoking": "never", "diabetes": 0}
    high = {"age": 50, "smoking": "current", "cigarettes_per_day": 30, "diabetes": 1}
    group = group_of(
        mouth(bop=0, info=low | {"patient": "a", "date": "2025-01-31"}),
        mouth(bop=0, info=low | {"patient": "a", "date": "2026-01-31"}),
        severe(patient="b", date="2026-01-31", **high),
        healthy(patient="c", date="2026-01-31"),
        healthy(patient="d"),
        visits="all",
    )
    found = recall_table(group, dt.date(2026, 6, 1))
    assert found["recall"].tolist() == ["seen since", "not due", "overdue", "may be due", ""]
    assert found["due_by"][1:3].tolist() == ["2027-01-31", "2026-04-30"]
    assert recall_table(group, dt.date(2026, 6, 1), 3)["recall"][1] == "overdue"


@pytest.mark.parametrize(
    ("today", "months"),
    [
        ({"cal_mm": 1}, "6"),
        ({"bone_loss_pct": {14: 10}}, "6"),
        ({"bone_loss_pct": {3: 20}}, "12"),
        ({"cal_mm": 1, "status": without(3)}, "12"),
    ],
)
def test_recall_uses_earlier_radiographs_as_the_visit_does(today, months):
    """60% at 50 years is high on one axis, which makes the risk moderate."""
    low = {"age": 50, "smoking": "never", "diabetes": 0, "patient": "a"}
    filmed = mouth(bop=0, bone_loss_pct={3: 60}, info=low | {"date": "2025-01-31"})
    now = mouth(bop=0, **today, info=low | {"date": "2026-01-31"})
    other = mouth(bop=0, cal_mm=1, info=low | {"patient": "b", "date": "2026-01-31"})
    found = recall_table(group_of(now, filmed, other), dt.date(2026, 9, 1))
    assert found["recall_months"].tolist() == [months, "12"]
    assert risk_summary([filmed, now], Additions(), is_active=False)["recall"] == f"{months} months"


def test_a_users_column_never_replaces_a_score():
    table = scores_table(group_of(severe(patient="a", stage="mine"), healthy(patient="a")))
    assert table.loc[0, ["stage", "stage_in_file"]].tolist() == ["III", "mine"]
    assert len(table) == 2


def test_an_exam_of_the_records_leads_back_to_its_visit():
    records = open_records()
    patient = add_patient(records, "007", "Ann")
    visits = [
        start_visit(records, patient.id, dt.date(2026, 1, day), "maintenance", severe())
        for day in (5, 9, 9)
    ]
    practice = Practice.read(records)
    assert [practice.visit(records, row).id for row in range(3)] == [it.id for it in visits]
    delete_visit(records, visits[0].id)
    with pytest.raises(InputError, match="moved or deleted"):
        practice.visit(records, 0)


def test_tables_and_figures_say_their_filter_and_weights():
    rows = [("a", 40, 1), ("a", 60, 1), ("b", 40, 2), ("c", 60, 3), ("d", 60, 0)]
    study = group_of(*(severe(patient=it, age=age, w=w, site="x") for it, age, w in rows)).study
    group = select(study, [study.covariates["site"].among(["x"])], Sampling("w"))
    pair = compare_groups(group, *study.covariates["age"].split_at(50))
    assert "Filtered by site: x." in pair.table.notes
    assert "Patients in both groups, with a different exam in each: 1." in pair.table.notes
    for figure in (two_groups_figure(pair), shares_figure(group, DARIC)):
        assert "Filtered by site: x. Survey-weighted." in str(figure.to_dict()).replace("<br>", " ")
    assert "Exams with a weight of zero count here." in transition_table(group).notes
