import json

import pytest

from periolens.assessment.comparison import compare
from periolens.assessment.diagnosis import checked_override
from periolens.assessment.note import visit_note
from periolens.assessment.numbers import trends
from periolens.assessment.scores import score
from periolens.assessment.summary import summarise
from periolens.assessment.visit import LooseVisit, baseline_of, visits_in
from periolens.errors import InputError
from periolens.exam import Exams, Status
from periolens.profiles.simulate import example_patients, simulate
from periolens.profiles.stability import stability
from periolens.prognosis.published import PUBLISHED
from periolens.prognosis.table import baselines
from periolens.trees.tree import Fork, Leaf, Tree
from tests.mouths import BLANK, TEETH, bridge_patient, mouth, without

FIFTY = {"age": 50}
SEVERE = mouth(cal_mm=6, pd_mm=6, bop=1, info=FIFTY | {"date": "2025-01-06"})
TREATED = mouth(cal_mm=4, pd_mm=3, bop=0, info=FIFTY)
FEW_PAIRS = mouth(cal_mm=5, status=without(2, 3, 4, 5, 18), info=FIFTY)


def last_of(*visits):
    """The summary of the last visit; each is an exam, or an exam with its additions."""
    pairs = [visit if isinstance(visit, tuple) else (visit, {}) for visit in visits]
    kinds = ["baseline", *["re-evaluation"] * len(pairs)]
    *earlier, last = (LooseVisit(e, k, a) for (e, a), k in zip(pairs, kinds, strict=False))
    summary = summarise(last, earlier)
    assert json.loads(json.dumps(summary, allow_nan=False)) == summary
    return summary


def title(*visits):
    return last_of(*visits)["diagnosis"]["title"]


def reasons(summary):
    return {part["label"]: part["detail"] for part in summary["diagnosis"]["parts"]}


def test_a_patient_with_a_bridge_two_implants_and_no_recession():
    baseline, later = bridge_patient()

    before_radiographs = last_of(baseline.with_findings(bone_loss_pct=BLANK))
    assert (
        before_radiographs["diagnosis"]["title"]
        == "Not classified; pockets of up to 7 mm at teeth 3, 14, 15 and 18"
    )
    assert "record recession or radiographic bone loss" in reasons(before_radiographs)["Case"]

    first = last_of(baseline)
    assert first["diagnosis"]["title"] == "Localised periodontitis, stage III, grade B"
    assert "45% radiographic bone loss at tooth 3" in reasons(first)["Stage"]
    assert "0.82 per year of age" in reasons(first)["Grade"]
    assert first["profile"]["cdc_aap"] == "at least moderate"
    assert "recession not recorded" in first["profile"]["provisional"][0]
    assert [line["condition"] for line in first["implants"]] == ["peri-implant health"] * 2
    assert (first["risk"], first["since_last"], first["diagnosis"]["status"]) == (None, None, "")
    risks = {group["risk"]: group["names"] for group in first["outlook"]["groups"]}
    assert (risks["16.8%"], risks["5.0%"]) == (["3"], ["5"])

    second = last_of(baseline, later)
    assert second["diagnosis"]["title"] == first["diagnosis"]["title"]
    assert second["diagnosis"]["source"] == "a suggestion, carried forward from 2026-01-12"
    assert second["diagnosis"]["status"] == "unstable; peri-implant disease at 30"
    assert second["profile"]["cdc_aap"] == "undetermined"
    assert second["since_last"]["lead"] == "5 of 6 pockets closed, 1 still open"
    assert [site["place"] for site in second["since_last"]["open_sites"]] == ["3 MB"]
    assert second["implants"][1]["condition"] == "look for peri-implantitis"
    assert "3 mm deeper than at baseline" in second["implants"][1]["findings"]
    assert [line["value"] for line in second["end_points"]] == ["not met", "met"]
    assert second["risk"]["axes"][3]["value"] == "0.82, from an earlier radiograph"
    assert second["risk"]["recall"] == "12 months once treatment is finished"
    assert second["outlook"]["groups"] == first["outlook"]["groups"]
    assert "baseline 2026-01-12" in second["outlook"]["title"]
    assert "Open: 3 MB: 5 mm, bleeding." in visit_note(second)


def test_an_empty_chart_claims_nothing():
    summary = last_of(Exams.build([Status.UNEXAMINED] * 32))
    assert (summary["diagnosis"]["title"], summary["profile"]["letter"]) == ("Not classified", "")
    assert {line["value"] for line in summary["measures"]} == {"not recorded"}


def test_treatment_never_lowers_the_diagnosis():
    assert title(TREATED) == "Generalised periodontitis, stage II, grade B"
    for later in TREATED, mouth(bop=0), mouth(cal_mm=BLANK, bop=0):
        diagnosis = last_of(SEVERE, later, later)["diagnosis"]
        assert diagnosis["title"] == "Generalised periodontitis, stage III, grade B"
        assert diagnosis["source"].endswith("carried forward from 2025-01-06")
        assert diagnosis["status"] == "stable"


def test_a_higher_stage_brings_its_own_extent():
    worse = mouth(cal_mm={"all": 4, 3: 6}, info=FIFTY)
    assert title(TREATED, worse, TREATED) == "Localised periodontitis, stage III, grade B"


def test_gingivitis_is_not_carried_forward():
    assert title(mouth(bop=1)) == "Generalised gingivitis"
    assert title(mouth(bop=1), mouth(bop=0)) == "Periodontal health"


@pytest.mark.parametrize(
    ("bleeding", "status"),
    [
        (0, "stable"),
        (1, "stable; peri-implant disease at 19"),
        (BLANK, "stable; implants not all shown healthy"),
    ],
)
def test_a_diseased_implant_is_never_just_stable(bleeding, status):
    later = mouth(status={19: Status.IMPLANT}, bop={"all": 0, 19: bleeding})
    assert last_of(SEVERE, later)["diagnosis"]["status"] == status


@pytest.mark.parametrize(
    ("depth", "condition"), [(4, "peri-implant health"), (5, "not clearly healthy")]
)
def test_a_dry_implant_that_is_3_mm_deeper_is_not_called_healthy(depth, condition):
    visits = (mouth(status={19: Status.IMPLANT}, pd_mm={"19b": mm}, bop=0) for mm in (2, depth))
    assert last_of(*visits)["implants"][0]["condition"] == condition


def test_a_diseased_implant_is_never_just_health():
    exam = mouth(status={19: Status.IMPLANT}, bop={"all": 0, 19: 1})
    assert title(exam) == "Periodontal health; peri-implant disease at 19"


def test_a_third_molars_pocket_is_outside_the_status_but_is_not_hidden():
    exam = mouth(status={1: Status.PRESENT}, cal_mm=3, pd_mm={"1mb": 7}, bop=0)
    summary = last_of(exam, exam)
    assert summary["diagnosis"]["status"] == "stable; open pockets on a third molar"
    assert [site["place"] for site in summary["since_last"]["open_sites"]] == ["1 MB"]
    assert summary["end_points"][0]["value"] == "not met"


def test_a_part_probed_mouth_is_stable_only_as_far_as_it_was_probed():
    summary = last_of(SEVERE, mouth(pd_mm={3: BLANK}, cal_mm={3: BLANK}, bop=0))
    assert summary["diagnosis"]["status"] == "stable on the sites probed"
    assert summary["end_points"][0]["value"] == "met on the sites probed"
    assert summary["since_last"]["lead"] == "162 of 168 pockets closed, 6 not checked again"


def test_stage_iv_from_few_pairs_is_a_question_until_it_is_answered():
    asked = last_of(FEW_PAIRS)["diagnosis"]
    assert "stage III or IV," in asked["title"]
    assert "only 9 opposing pairs" in asked["question"]
    assert "stage III or IV," in title(FEW_PAIRS, TREATED)
    for answer, stage in ((True, "IV"), (False, "III")):
        said = {"complex_rehabilitation": answer}
        for visits in ([(FEW_PAIRS, said)], [FEW_PAIRS, (TREATED, said), TREATED]):
            answered = last_of(*visits)["diagnosis"]
            assert (f"stage {stage}," in answered["title"], answered["question"]) == (True, "")


def test_five_teeth_lost_to_periodontitis_need_no_question():
    summary = last_of(FEW_PAIRS.with_findings(loss_reason=1))
    assert ("stage IV," in summary["diagnosis"]["title"], summary["diagnosis"]["question"]) == (
        True,
        "",
    )
    assert reasons(summary)["Stage"] == "teeth 2, 3, 4, 5 and 18 lost to periodontitis"


def test_mobility_raises_the_question_and_not_the_stage():
    diagnosis = last_of(mouth(cal_mm=5, mobility={8: 2}, info=FIFTY))["diagnosis"]
    assert "stage III," in diagnosis["title"]
    assert "mobility 2 or more at tooth 8" in diagnosis["question"]
    assert last_of(mouth(cal_mm=5, mobility={8: 1}))["diagnosis"]["question"] == ""


@pytest.mark.parametrize(
    ("additions", "expected"),
    [
        ({}, "Localised periodontitis, stage III, grade B"),
        ({"discounted_teeth": [3]}, "Generalised periodontitis, stage I, grade A"),
        ({"molar_incisor": True}, "Molar/incisor periodontitis, stage III, grade B"),
        ({"loss_in_5_years_mm": 2}, "Localised periodontitis, stage III, grade C"),
    ],
)
def test_what_the_clinician_adds(additions, expected):
    exam = mouth(cal_mm={"all": 1, "3mb": 6}, furcation={3: 2}, info=FIFTY)
    assert title((exam, additions)) == expected


def test_an_override_holds_until_the_chart_is_worse():
    override = {"override": checked_override({"stage": "I", "grade": None}, "Toothbrush wear")}
    held = last_of((TREATED, override), TREATED)
    assert "stage I," in held["diagnosis"]["title"]
    assert held["diagnosis"]["source"].startswith("with the clinician's override")
    assert reasons(held)["Stage"].startswith("Toothbrush wear (in place of II)")
    assert "stage III," in title((TREATED, override), SEVERE)

    no_case = {"override": checked_override({"case": "health"}, "Recession from braces")}
    assert title((TREATED, no_case), TREATED) == "Periodontal health"
    assert title((TREATED, no_case), SEVERE) == "Generalised periodontitis, stage III, grade B"


def test_an_override_can_stage_a_chart_that_has_no_recession():
    override = {"override": checked_override({"stage": "III", "extent": "localised"}, "Films")}
    visits = (mouth(cal_mm=BLANK), override), mouth(cal_mm=1)
    assert title(*visits) == "Localised periodontitis, stage III, grade B by default"


@pytest.mark.parametrize(
    ("values", "reason"),
    [({"stage": "II"}, " "), ({"stage": "V"}, "why"), ({"case": "health", "grade": "A"}, "why")],
)
def test_a_bad_override_is_refused(values, reason):
    with pytest.raises(InputError):
        checked_override(values, reason)


def test_an_assumed_recession_marks_the_diagnosis_and_stays_marked():
    assumed = mouth(pd_mm=3, cal_mm=3, rec_assumed=1, info=FIFTY)
    assert title(assumed).endswith("stage II, grade B (recession assumed)")
    assert title(assumed, mouth()).endswith("(recession assumed)")
    assert title(assumed, TREATED).endswith("stage II, grade B")


def test_published_risks_are_given_for_two_classes_only():
    profiles = [last_of(example_patients()[k])["profile"] for k in range(7)]
    cited = {p["letter"]: p["published_risk"] for p in profiles if p["published_risk"]}
    assert list(cited) == ["D", "G"]
    assert ("3.8" in cited["D"], "3.6" in cited["G"]) == (True, True)
    assert all(p["reasons_for"] and p["teeth"] and p["firmness"] for p in profiles)


def test_a_borderline_patient_has_both_classes_named():
    exams = simulate(60, seed=1).with_findings(gi=BLANK, plaque=BLANK, bop=BLANK, crown=BLANK)
    trials = stability(exams)
    row = int(trials.kept.argmin())
    own, rival = ("ABCDEFG"[code[row]] for code in (trials.best, trials.rival))
    said = last_of(exams[row])["profile"]["title"]
    assert said.startswith(f"Borderline: PPC-{own}")
    assert f" or PPC-{rival}" in said


def test_classes_are_compared_on_the_indices_that_both_visits_have():
    found = compare(mouth(), mouth(gi=2, plaque=2, bop=1))
    assert found["classes"] == "On teeth, attachment loss and depth: PPC-A Health at both visits."


def test_a_class_that_changed_with_teeth_skipped_says_so():
    molars = (2, 3, 14, 15, 18, 19, 30, 31)
    before, skipped = (
        mouth(pd_mm=dict.fromkeys(molars, mm), cal_mm=dict.fromkeys(molars, mm))
        for mm in (7, BLANK)
    )
    assert "with part of the mouth not probed: " in compare(before, skipped)["classes"]


def test_visits_from_a_file_are_one_patients_by_date():
    rows = [("a", "2026-05-01"), ("b", "2020-01-01"), ("a", "2025-01-01"), ("a", "2026-01-01")]
    exams = Exams.concat([mouth(info={"patient": who, "date": day}) for who, day in rows])
    found = [(visit.exam.text("date")[0], visit.kind) for visit in visits_in(exams, "a")]
    assert found == [
        ("2025-01-01", "baseline"),
        ("2026-01-01", "re-evaluation"),
        ("2026-05-01", "maintenance"),
    ]
    assert len(visits_in(exams, "a", "2026-01-01")) == 2
    for choice, remedy in (((), "--patient"), (("c",), "--patient"), (("a", "1999"), "--visit")):
        with pytest.raises(InputError, match=remedy):
            visits_in(exams, *choice)


def test_a_stated_baseline_starts_afresh_in_the_report_and_in_the_batch():
    kinds = {"2020": "", "2021": "maintenance", "2022": "Baseline", "2023": ""}
    exams = Exams.concat([mouth(info={"date": y, "visit_kind": k}) for y, k in kinds.items()][::-1])
    visits = visits_in(exams)
    assert [visit.kind for visit in visits] == ["baseline", "maintenance"] * 2
    assert baseline_of(visits).exam.text("date")[0] == "2022"
    assert list(exams.text("date")[baselines(exams)]) == ["2022", "2022", "2020", "2020"]


def test_a_baseline_with_no_chart_is_passed_over():
    charted, empty = LooseVisit(SEVERE), LooseVisit(Exams.build([Status.UNEXAMINED] * 32))
    assert baseline_of([charted, empty, LooseVisit(TREATED, "maintenance")]) is charted


def test_the_outlook_is_from_the_tree_in_use():
    root = Fork("bone_loss", cut=30, yes=Leaf(0.4), no=Leaf(0.1))
    visit = LooseVisit(mouth(cal_mm=5, bone_loss_pct={"all": 20, 3: 35}))
    found = summarise(visit, tree=Tree(root, PUBLISHED.predictors, "Ours"))["outlook"]
    assert (found["title"], found["source"]) == ("Risk of losing a tooth during follow-up", "Ours.")
    assert (found["groups"][0]["risk"], found["groups"][0]["names"]) == ("40.0%", ["3"])
    assert (found["is_published"], summarise(visit)["outlook"]["is_published"]) == (False, True)


def test_a_range_that_rests_on_estimated_bone_loss_says_so():
    found = last_of((mouth(cal_mm=3), {"estimate_bone_loss": True}))["outlook"]
    assert "(bone loss estimated)" in found["unsettled"]
    assert "estimated" not in last_of(mouth(cal_mm=3))["outlook"]["unsettled"]


@pytest.mark.parametrize(
    ("findings", "sign"),
    [
        ({"pd_mm": {"3mb": 9}, "cal_mm": {"3mb": 9}}, "pockets of up to 9 mm at tooth 3"),
        ({"status": {32: Status.PRESENT}, "pd_mm": {32: 5}}, "pockets of up to 5 mm at tooth 32"),
        ({"cal_mm": {"3mb": 4}}, "attachment loss of 4 mm or more at tooth 3"),
        ({"bone_loss_pct": {30: 15}}, "bone loss of 15% or more at tooth 30"),
        ({"vertical_defect_mm": {30: 3}}, "a vertical defect at tooth 30"),
        ({"furcation": {30: 2}}, "furcation grade 2 or 3 at tooth 30"),
        ({"sup": {"8b": 1}}, "pus at tooth 8"),
        ({"status": without(3), "loss_reason": {3: 1}}, "tooth 3 lost to periodontitis"),
    ],
)
def test_one_diseased_tooth_is_never_periodontal_health(findings, sign):
    exam = mouth(bop=0, **findings)
    summary = last_of(exam)
    assert summary["diagnosis"]["title"] == f"Not a periodontitis case; {sign}"
    assert sign in summary["profile"]["alert"]
    assert summary["profile"]["title"] == "PPC-A Health (but signs of disease)"
    assert "Not a case, but" in score(exam).to_frame().caveats[0]


def test_findings_short_of_those_signs_are_health():
    exam = mouth(bop=0, pd_mm={3: 4}, cal_mm={"5mb": 3}, bone_loss_pct={5: 14}, furcation={3: 1})
    assert title(exam) == "Periodontal health"


def test_a_pocket_with_attachment_loss_is_no_pseudopocket():
    true, false = (mouth(pd_mm={"3mb": 6}, cal_mm={"3mb": loss}) for loss in (6, 0))
    assert "pseudopocket" not in reasons(last_of(true))["Case"]
    assert "pseudopocket" in reasons(last_of(false))["Case"]
    assert "reduced periodontium" in reasons(last_of(mouth(bone_loss_pct={3: 10})))["Case"]


def test_a_healthy_mouth_charted_with_recession_0_is_doubted():
    zeros = mouth(pd_mm=3, cal_mm=3, bop=0, info={"age": 22})
    for visits in ([zeros], [zeros, zeros], [zeros, mouth(bop=0)]):
        assert "may be healthy" in last_of(*visits)["diagnosis"]["doubt"]
        assert title(*visits).endswith("(only if recession is truly 0)")
    assert "may be healthy" in score(zeros).to_frame().caveats[0]
    for visits in ([TREATED], [mouth(pd_mm=4, cal_mm=4)], [SEVERE, zeros], [zeros, TREATED]):
        assert last_of(*visits)["diagnosis"]["doubt"] == ""


def test_bleeding_marked_only_where_it_was_seen_is_doubted():
    exam = mouth(bop={3: 1})
    assert "Bleeding is blank at some" in last_of(exam)["diagnosis"]["doubt"]
    assert list(score(Exams.concat([exam, mouth(bop=0), mouth()])).provisional) == [1, 0, 0]


def test_a_radiograph_of_a_sound_tooth_does_not_set_the_grade():
    findings = {"cal_mm": {"all": 10, 8: 1}, "info": {"age": 35}}
    sound = last_of(mouth(bone_loss_pct={8: 5}, **findings))
    assert ("grade C" in sound["diagnosis"]["title"], "estimated" in reasons(sound)["Grade"]) == (
        True,
        True,
    )
    worst = last_of(mouth(bone_loss_pct={3: 35}, **findings))
    assert reasons(worst)["Grade"].startswith("35% radiographic bone loss at tooth 3, 1.00")


def test_a_half_mouth_reads_the_same_at_the_chair_and_in_the_batch():
    half = mouth(status=without(*TEETH[14:], status=Status.UNEXAMINED), cal_mm=4)
    summary = last_of(half)
    assert summary["profile"]["cdc_aap"] == "at least moderate"
    assert score(half).to_frame().cdc_aap_at_least[0]
    assert summary["measures"][-1]["value"] == "≥ 14"
    assert list(trends([half, mouth()])["Teeth"].fillna(-1)) == [-1, 28]


@pytest.mark.parametrize(
    ("exam", "reason"),
    [
        (mouth(status=without(*TEETH[1:]), cal_mm=8), "two non-adjacent natural teeth"),
        (mouth(status=without(*TEETH, status=Status.IMPLANT)), "two non-adjacent natural teeth"),
        (mouth(cal_mm={"all": BLANK, "3mb": 0, "8mb": 0}), "buccal or lingual sites too"),
        (mouth(cal_mm={"all": BLANK, 3: 0}), "unknown on most teeth"),
    ],
)
def test_an_unclassified_mouth_gets_the_true_reason(exam, reason):
    assert reason in reasons(last_of(exam))["Case"]


def test_molars_and_incisors_alone_raise_that_pattern():
    for teeth, is_raised in (((3, 14, 8, 25), True), ((3, 14, 5, 8), False), ((3, 14), False)):
        extent = reasons(last_of(mouth(cal_mm=dict.fromkeys(teeth, 6))))["Extent"]
        assert ("molar/incisor" in extent) == is_raised


def test_numbers_that_leave_out_a_diseased_third_molar_say_so():
    summary = last_of(mouth(status={32: Status.PRESENT}, pd_mm={32: 8}, cal_mm={32: 6}, bop=0))
    assert reasons(summary)["Case"].endswith("intact periodontium; third molars are not counted")
    assert "Teeth: 28 (without third molars and implants)." in visit_note(summary)


def test_a_modifier_that_could_give_grade_c_says_what_is_not_recorded():
    exam = mouth(cal_mm=5, info={"smoking": "current", "diabetes": 1})
    assert reasons(last_of(exam))["Grade"] == (
        "smoking (number a day not recorded); diabetes (HbA1c not recorded)"
    )


def test_the_note_says_when_its_patient_is_simulated():
    assert "Simulated patient." in visit_note(last_of(simulate(1)))
    assert "Simulated" not in visit_note(last_of(TREATED))
