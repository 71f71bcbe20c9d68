"""Cases, keys and feedback. The keys of the hand-made mouths follow from the published rules."""

import json

import numpy as np
import pytest

from periolens.exam import Exams, Status
from periolens.profiles.classes import LETTERS
from periolens.profiles.items import MEASURED
from periolens.profiles.stability import stability
from periolens.records.codec import encode
from periolens.teaching.cases import Case
from periolens.teaching.drawing import draw_case
from periolens.teaching.practice import Mark, by_sureness, confusions, next_case, topic_shares
from periolens.teaching.questions import Question
from periolens.teaching.tasks import TASKS
from periolens.teaching.tasks.task import BORDERLINE, CLEAR, CLOSE
from tests.mouths import first_sites, mouth, without

PERSON = {"age": 50, "smoking": "never", "diabetes": 0}


def drawn(task, topic, level, seed=0):
    return draw_case(TASKS[task], topic, level, np.random.default_rng(seed))


def case_of(task, exam, teeth=()):
    assert TASKS[task].can_ask(exam, teeth)
    return Case(TASKS[task], exam, False, teeth)


def keys(case):
    return [question.key for question in case.questions]


@pytest.mark.parametrize("ppc", LETTERS)
def test_difficulty_is_measured_stability_and_a_borderline_case_credits_two(ppc):
    cases = [drawn("ppc", ppc, level) for level in (CLEAR, CLOSE, BORDERLINE)]
    firmness = stability(Exams.concat([case.exam for case in cases]))
    clear, close, borderline = firmness.kept
    assert clear == 1 > close >= 0.8 > borderline
    assert [keys(case)[0] for case in cases] == [(ppc,), (ppc,), (ppc, LETTERS[firmness.rival[2]])]


@pytest.mark.parametrize(
    ("task", "topic"), [(name, topic) for name, task in TASKS.items() for topic in task.topics]
)
def test_every_topic_gives_a_labelled_case_that_hides_its_class_and_explains_any_answer(
    task, topic
):
    case = drawn(task, topic, CLEAR, seed=1)
    assert case.origin == "Simulated patient"
    assert "simulated" not in json.dumps(encode(case.exam))
    if task != "risk":
        assert (topic,) in keys(case)
    for position, question in enumerate(case.questions):
        assert set(question.key) < set(question.options)
        for given in question.options[:7]:
            assert case.feedback(position, given).points


def test_feedback_is_against_the_answer_given():
    case = drawn("ppc", "F", CLEAR)
    why = case.feedback(0, "A")
    gone = np.flatnonzero(~case.exam.present[0])
    assert why.lead == "Why F and not PPC-A Health"
    assert why.points[0].text == f"For F: {len(gone)} teeth missing"
    assert set(why.points[0].teeth) < set(gone)
    assert case.feedback(0, "G").lead == "Why F and not PPC-G Severe Disease"


def test_an_assumed_pattern_never_singles_teeth_out():
    assert "gi" not in MEASURED
    case = drawn("ppc", "C", CLEAR)
    (point,) = (p for p in case.feedback(0, "A").points if "inflamed gum" in p.text)
    assert set(point.teeth) == set(np.flatnonzero(case.exam.gi[0] >= 1))


def test_a_tooth_is_explained_by_its_own_findings():
    signs = {name: {"all": 0, 30: 1} for name in ("bop", "gi", "plaque")}
    exam = mouth(pd_mm={30: 8}, cal_mm={30: 9}, crown=0, **signs)
    case = case_of("tpc", exam, (7, 29))
    assert keys(case) == [("A",), ("G",)]
    assert case.questions[1].prompt("fdi") == "Which class is tooth 46?"
    assert all("mm or more" in point.text for point in case.feedback(1, "A").points)
    assert not TASKS["tpc"].can_ask(exam, (0,))


@pytest.mark.parametrize(
    ("findings", "stage", "grade"),
    [
        ({"bop": first_sites(16, 1)}, ("health",), "none"),  # 16 of 168 is 9.5%
        ({"bop": first_sites(17, 1)}, ("gingivitis",), "none"),
        ({"cal_mm": 2, "bone_loss_pct": 10}, ("I",), "A"),
        ({"cal_mm": 2, "bone_loss_pct": {"all": 10, 3: 25}}, ("II",), "B"),
        ({"cal_mm": 5, "bone_loss_pct": 55}, ("III",), "C"),
        ({"cal_mm": 5, "bone_loss_pct": 40, "mobility": {3: 2}}, ("III", "IV"), "B"),
        ({"cal_mm": 2, "bone_loss_pct": 10, "lost": (3,)}, ("III",), "A"),
        ({"cal_mm": 2, "bone_loss_pct": 10, "lost": (2, 3, 14, 15, 18)}, ("IV",), "A"),
    ],
)
def test_staging_is_keyed_on_the_workshops_rules(findings, stage, grade):
    findings = {"bop": 0, "bone_loss_pct": 0} | findings
    lost = findings.pop("lost", ())
    exam = mouth(status=without(*lost), info=PERSON, loss_reason=dict.fromkeys(lost, 1), **findings)
    assert keys(case_of("stage", exam)) == [stage, (grade,)]


def test_staging_feedback_points_at_the_deciding_tooth_and_states_the_rule_that_was_missed():
    exam = mouth(info=PERSON, cal_mm=2, bop=0, bone_loss_pct={"all": 10, 3: 25})
    why = case_of("stage", exam).feedback(0, "I")
    assert (why.points[0].text, why.teeth()) == ("25% radiographic bone loss at tooth 3", (2,))
    assert "under 15% bone loss" in why.remark


@pytest.mark.parametrize(("n_sites", "said"), [(16, "9.5%"), (17, "10.1%"), (20, "12%"), (0, "0%")])
def test_bleeding_is_never_rounded_onto_the_line_between_health_and_gingivitis(n_sites, said):
    case = case_of("stage", mouth(info=PERSON, bop=first_sites(n_sites, 1), bone_loss_pct=0))
    assert f"Sites that bleed: {said}" in case.facts()
    assert f" {said} of sites bleed" in case.feedback(0, "I").text


@pytest.mark.parametrize(("age", "grade", "said"), [(57, "A", "0.246"), (56, "B", "0.25")])
def test_the_rate_is_never_rounded_onto_the_line_between_grades(age, grade, said):
    case = case_of("stage", mouth(info=PERSON | {"age": age}, cal_mm=2, bop=0, bone_loss_pct=14))
    assert keys(case)[1] == (grade,)
    assert f" {said} per year" in case.feedback(1, grade).text


def test_the_rule_told_does_not_fit_the_answer_that_was_marked_wrong():
    findings = {"cal_mm": {"all": 3, "6b": 5}, "pd_mm": {"3mb": 6}, "bone_loss_pct": 10}
    case = case_of("stage", mouth(info=PERSON | {"smoking": "former"}, bop=0, **findings))
    assert keys(case) == [("II",), ("A",)]
    assert "5 mm of interproximal loss" in case.feedback(0, "III").remark
    assert "6 mm on two non-adjacent teeth" in case.feedback(0, "III").remark


def test_staging_feedback_marks_the_teeth_that_it_names_and_no_others():
    exam = mouth(info=PERSON, cal_mm={"all": 1, 14: 2}, bop=0, bone_loss_pct={"all": 5, 3: 12})
    why = case_of("stage", exam).feedback(0, "II")
    assert why.points[0].text == (
        "2 mm of attachment loss at tooth 14; 12% radiographic bone loss at tooth 3"
    )
    assert why.teeth() == (2, 13)


@pytest.mark.parametrize(
    "exam",
    [
        mouth(info=PERSON, cal_mm=3, bop=0),
        mouth(info=PERSON, cal_mm=3, bop=0, bone_loss_pct=20, status=without(3)),
    ],
)
def test_staging_needs_a_radiograph_and_the_reason_for_each_loss(exam):
    assert not TASKS["stage"].can_ask(exam, ())


def test_the_tooth_at_risk_is_the_published_trees_and_a_near_tie_earns_credit():
    findings = {"info": PERSON, "cal_mm": 4, "abutment": 0, "tooth_furcation": {"all": 0, 3: 1}}
    clear = case_of("risk", mouth(bone_loss_pct={"all": 20, 8: 70}, **findings))
    assert keys(clear) == [("8",)]
    assert [point.text[:18] for point in clear.feedback(0, "3").points] == [
        "22.3% for tooth 8.",
        "6.3% for tooth 3. ",
    ]
    tie = case_of("risk", mouth(bone_loss_pct={"all": 20, 8: 70, 3: 50}, **findings))
    assert keys(tie) == [("8", "3")]
    assert tie.questions[0].key_text("fdi") == "Tooth 11 or Tooth 16"


def mark(key, given, sure=2):
    return Mark(Question("ppc", LETTERS, tuple(key)), given, sure)


def test_progress_shows_what_is_confused_and_the_next_cases_lean_there():
    marks = [mark("E", "B"), mark("E", "B"), mark("A", "A", 0), mark("CG", "G", 0)]
    (found,) = confusions(marks)
    assert (found.key[:5], found.given[:5], found.count) == ("PPC-E", "PPC-B", 2)
    assert by_sureness(marks) == {"Guessing": (2, 2), "Certain": (0, 2)}
    np.testing.assert_allclose(19 * topic_shares(TASKS["ppc"], marks), [1, 7, 1, 1, 7, 1, 1])

    rng = np.random.default_rng(0)
    shown = [keys(next_case(TASKS["ppc"], "clear", marks, rng))[0][0] for _ in range(30)]
    assert shown.count("B") + shown.count("E") > 15
    forgotten = topic_shares(TASKS["ppc"], marks + [mark("A", "A")] * 20)
    np.testing.assert_allclose(forgotten, 1 / 7)


def test_the_facts_leave_out_a_third_molar_as_the_key_does():
    status = np.full((1, 32), Status.PRESENT)
    status[0, [0, 15, 31]] = Status.MISSING
    defects = np.zeros((1, 32))
    defects[0, [2, 16]] = 4
    exam = Exams.build(status, vertical_defect_mm=defects)
    stage, risk = (Case(TASKS[task], exam, False).facts() for task in ("stage", "risk"))
    assert "Vertical defects of 3 mm or more: tooth 3" in stage
    assert stage[-1] == risk[-1] == "Third molars, which do not count: tooth 17"
