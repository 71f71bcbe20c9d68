import json

import numpy as np
import pytest

from periolens.cohort import paper, tables
from periolens.cohort.covariates import NOT_RECORDED
from periolens.cohort.group import NHANES_SAMPLING, Sampling, select
from periolens.cohort.robustness import dropping_table
from periolens.cohort.study import Study, check_size
from periolens.cohort.teeth import (
    item_frequencies,
    mix_table,
    tooth_class_frequencies,
    tooth_class_mix,
)
from periolens.errors import InputError
from periolens.exam import Status
from periolens.formats.exams import read_exams
from periolens.profiles.items import INDICES, tpc_items
from periolens.profiles.published import DARIC, NHANES_2009, PIEDMONT
from periolens.profiles.simulate import simulate
from tests.engine.cohort.cohorts import group_of, healthy, row, severe, toothless
from tests.mouths import first_sites, mouth, without

A, G, ALL = 0, 6, 7


def test_an_exam_without_a_class_is_counted_and_in_no_share():
    group = group_of(healthy(), healthy(), healthy(), severe(), toothless())
    shares = tables.shares_table(group)
    assert row(shares, "Exams").cells == ["3", "0", "0", "0", "0", "0", "1", "1"]
    assert row(shares, "Share").cells[A] == "75.0%"
    assert row(shares, "Share").paper[A] == "27.2%"
    assert "No class: there is no natural tooth (1 of the exams)." in group.facts()
    assert "in no column: 1." in tables.table_2(group).notes[-1]


def test_table_1_by_hand():
    people = [healthy(age=40, sex="female"), healthy(age=50, sex="male"), healthy(sex="female")]
    table = tables.table_1(group_of(*people, severe(age=60), severe(age=70, sex="male")))
    age = row(table, "age, mean")
    assert [age.cells[A], age.cells[1], age.cells[G]] == ["45.0 ± 5.0", "–", "65.0 ± 5.0"]
    assert age.p_value == "0.106"  # F = 400 / 50 on 1 and 2 degrees of freedom
    assert (age.paper[A], table.paper) == ("61.8", "DARIC")
    assert row(table, "female").cells[A] == "2 (66.7%)"
    assert row(table, "sex").p_value == "0.248†"  # chi-square = 4 / 3
    assert [it.cells[ALL] for it in table.rows if it.label == "  not recorded"] == ["1", "1"]
    assert "72% African American" in table.lead


def test_table_2_measures_natural_teeth_and_never_takes_a_blank_for_zero():
    implant = mouth(status={30: Status.IMPLANT}, pd_mm={30: 9}, bop=first_sites(81, 1) | {30: 1})
    table = tables.table_2(group_of(implant))
    assert row(table, "Depth ≥ 4 mm, % of sites").cells[ALL] == "0.0"
    assert row(table, "Bleeding, % of sites").cells[ALL] == "50.0"
    assert row(table, "Teeth").cells[ALL] == "27.0"
    assert set(row(table, "Crowns").cells) == {"not recorded"}
    half = mouth(status=without(*range(9, 25), status=Status.UNEXAMINED), crown=0)
    assert group_of(half).study.measures[["present", "crown"]].isna().all(axis=None)


def test_only_table_3_uses_the_wider_mild():
    group = group_of(mouth(cal_mm={"3mb": 3, "14mb": 3}))
    assert row(tables.table_3(group), "mild").cells[ALL] == "1 (100.0%)"
    assert "wider “mild”" in tables.table_3(group).lead
    assert row(tables.cases_table(group), "none").cells[ALL] == "1 (100.0%)"


def test_depths_alone_do_not_make_everyone_moderate():
    shallow, deep = (mouth(pd_mm=depth, cal_mm=np.nan) for depth in (2, 6))
    group = group_of(shallow, shallow, shallow, deep)
    for table in (tables.table_3(group), tables.cases_table(group)):
        assert row(table, "moderate").cells[ALL] == "1 (25.0%)"
        assert "may be worse than shown: 4." in " ".join(table.notes)
    assert row(tables.table_3(group), "undetermined").cells[ALL] == "3 (75.0%)"
    assert row(tables.cases_table(group), "stage III").cells[ALL] == "–"


def test_third_molars_that_were_not_examined_are_pointed_out():
    group = group_of(healthy(), mouth(status=without(1, 16, status=Status.UNEXAMINED)))
    assert "whose counts may be low: 1." in " ".join(tables.table_2(group).notes)


def test_a_small_quantity_keeps_its_digits():
    table = tables.table_1(group_of(*(healthy(crp=n / 1000) for n in range(11, 20))), ["crp"])
    assert row(table, "crp, mean").cells[ALL] == "0.015 ± 0.001"  # sqrt(7.5 / 9) / 1000


def test_a_match_with_what_the_model_was_fitted_to_is_no_validation():
    group = group_of(healthy())
    fitted = [tables.table_2(group), tables.shares_table(group, NHANES_2009)]
    assert all("no validation" in " ".join(table.notes) for table in fitted)
    assert "no validation" not in " ".join(tables.table_3(group, PIEDMONT).notes)


def test_visits_sorted_as_text_follow_their_numbers():
    exams = [healthy(patient="a", visit=visit) for visit in ("V1", "V10", "V2")]
    assert group_of(*exams).rows.tolist() == [1]


def test_undated_exams_follow_their_visit_numbers():
    numbered = [healthy(patient="a", visit=visit) for visit in ("10", "2", "1")]
    named = [healthy(patient="b", visit=visit) for visit in ("start", "2")]
    dated = [healthy(patient="c", visit="1", date="2021-01-01")]
    dated.append(healthy(patient="c", visit="2", date="2020-01-01"))
    assert group_of(*numbered, *named, *dated).study.in_time.tolist() == [2, 1, 0, 3, 4, 6, 5]


def test_weights_move_shares_and_not_counts():
    group = group_of(healthy(w=1), healthy(w=2), severe(w=9), severe(w=0), weight="W")
    found = tables.class_shares(group)
    assert (found.counts[[A, G]].tolist(), found.shares[G]) == ([2, 1], 0.75)
    assert "Exams left out for a weight of zero: 1." in group.facts()


@pytest.mark.parametrize("bad", [np.nan, -1, "heavy"])
def test_a_bad_weight_names_its_patient(bad):
    with pytest.raises(InputError, match=r"Column w: 1 of the exams.*patient b"):
        group_of(healthy(patient="a", w=1), healthy(patient="b", w=bad), weight="w")


def test_repeated_exams_are_one_a_patient_or_clustered():
    exams = [
        healthy(patient="a", date="2021-01-01", age=41),
        severe(patient="a", date="2020-01-01", age=40),
        healthy(patient="b", date="2020-01-01", age=60),
    ]
    assert group_of(*exams).rows.tolist() == [0, 2]
    assert "repeated exams left out: 1." in group_of(*exams).facts()[0]
    assert group_of(*exams, visits="first").rows.tolist() == [1, 2]
    every = group_of(*exams, visits="all")
    assert every.headline == "3 exams of 2 patients"
    # The patients' residuals sum to -13 and 13, so the error is sqrt(2 * 2 * 13²) / 3.
    assert row(tables.table_1(every), "age, mean").cells[ALL] == "47.0 ± 8.7"


def test_simulated_exams_say_so():
    assert group_of(healthy(SIMULATED_CLASS="A")).headline == "1 simulated exam"
    mixed = group_of(healthy(simulated_class="A"), healthy())
    assert (mixed.headline, mixed.facts()[0]) == ("2 exams", "Simulated exams among them: 1.")


def test_each_table_says_that_it_is_simulated_and_weighted():
    group = group_of(
        healthy(simulated_class="A", w=1), severe(simulated_class="G", w=2), weight="w"
    )
    others = [tables.shares_table(group), mix_table(group), dropping_table(group, 1, "TPC")]
    for table in (*tables.main_tables(group), *tables.table_4(group), *others):
        assert "Simulated exams. Survey-weighted" in " ".join(table.notes), table.title


def test_table_4_is_the_weighted_mean_over_the_teeth_of_a_class():
    exams, weights = simulate(40), 1 + np.arange(40) % 3
    study = Study.of(exams.with_findings(info=exams.info.assign(w=weights)))
    teeth = tables.table_4(select(study, sampling=Sampling("w")))[1]
    posterior, is_e = study.scores.tooth_model.posterior(tpc_items(exams)), study.scores.tpc == 4
    mean = np.average(posterior[is_e], axis=0, weights=weights[np.nonzero(is_e)[0]])
    assert teeth.rows[4].cells == [f"{value:.3f}" for value in mean]


def test_filters():
    study = group_of(healthy(age=40, site="x"), healthy(age=50), severe(site="y")).study
    age, site = study.covariates["age"], study.covariates["site"]
    assert select(study, [age.between(40, 50)]).rows.tolist() == [0, 1]
    assert select(study, [site.among(["y", NOT_RECORDED])]).rows.tolist() == [1, 2]
    with pytest.raises(InputError, match="No exam meets"):
        select(study, [age.between(40, 45), site.among(["y"])])


def test_frequencies_by_tooth_are_weighted_and_blank_where_not_recorded():
    group = group_of(healthy(w=3), mouth(pd_mm={3: 7}, cal_mm={3: 8}, info={"w": 1}), weight="w")
    found = item_frequencies(group, A)
    assert found.shares[INDICES.index("pd"), 1:4].tolist() == [0, 0.25, 0]
    assert np.isnan(found.shares[INDICES.index("gi")]).all()
    assert tooth_class_frequencies(group, A).shares[G, 2] == 0.25
    assert tooth_class_mix(group)[A, G] == pytest.approx(1 / (4 * 28))
    people, teeth = tables.table_4(group)
    for found in (people.rows[A], teeth.rows[G]):
        assert sum(map(float, found.cells)) == pytest.approx(1, abs=0.004)
    assert (people.rows[A].paper[A], people.rows[G].cells[G]) == ("0.978", "–")


def test_a_cohort_past_the_limit_is_refused():
    with pytest.raises(InputError, match="250,000"):
        check_size(250_001)


def test_the_papers_table_4_is_as_published(shared):
    figures = json.loads((shared / "expected" / "morelli_2017.json").read_text())["daric"]
    for kind, table in paper.TABLE_4.items():
        assert np.diag(table).tolist() == figures[f"{kind.lower()}_mean_posterior"]
        assert table.sum(axis=1) == pytest.approx(1, abs=0.003)


def test_nhanes_gives_the_papers_totals_and_rs_design_based_errors(shared):
    folder = shared / "data" / "nhanes"
    study = Study.of(read_exams(*(folder / f"{t}_F.csv.xz" for t in ("OHXPER", "OHXDEN", "DEMO"))))
    assert paper.nearest_cohort(study) is NHANES_2009
    assert paper.nearest_cohort(group_of(healthy(patient="7")).study) is DARIC
    table = tables.table_3(select(study), NHANES_2009)
    for label in ("health", "mild", "moderate", "severe"):
        assert row(table, label).cells[ALL] == row(table, label).paper[ALL]
    # From svymean of R's survey 4.5, on the same people and categories.
    weighted = tables.cases_table(select(study, sampling=NHANES_SAMPLING))
    assert row(weighted, "severe").cells[ALL] == "439 (8.5% ± 0.9)"
