import pytest

from periolens.assessment.headline import headline
from periolens.exam import Exams, Status
from periolens.profiles.simulate import example_patients
from tests.mouths import BLANK, mouth


def test_an_empty_chart_says_what_it_needs():
    said = headline(Exams.build([Status.UNEXAMINED] * 32))
    assert (said.ppc, said.probabilities, said.tpc_mix, said.pockets) == (None, (), (), ())
    assert "Enter probing depths" in said.waiting


def test_the_class_waits_for_presence_and_the_teeth_do_not():
    exam = mouth(status={30: Status.UNEXAMINED}, pd_mm={3: 8, 14: 8}, cal_mm={3: 4, 14: 4})
    said = headline(exam)
    assert said.ppc is None
    assert "which teeth are there" in said.waiting
    assert (said.cdc_aap, said.tpc[7], said.tpc[29]) == ("at least moderate", "A", "")
    finished = headline(exam, wait_for_presence=False)
    assert (finished.ppc.letter, finished.provisional) == ("A", ("some teeth were not examined",))


@pytest.mark.parametrize(
    ("findings", "expected"),
    [
        ({}, ""),
        ({"pd_mm": {"3mb": 7}}, "pockets of up to 7 mm at tooth 16"),
        ({"status": {1: Status.PRESENT}, "pd_mm": {"1b": 6}}, "pockets of up to 6 mm at tooth 18"),
        ({"cal_mm": {"30db": 5}}, "attachment loss of 4 mm or more at tooth 46"),
        ({"status": {19: Status.IMPLANT}, "sup": {"19b": 1}}, "bleeding or pus at implant 36"),
    ],
)
def test_health_never_hides_a_diseased_tooth(findings, expected):
    said = headline(mouth(**findings), numbering="fdi")
    assert said.ppc.title == "PPC-A Health"
    assert said.alert == (expected and f"Not healthy throughout: {expected}.")
    assert ("few show pockets" in said.meaning) == (not expected)


def test_the_deepest_pockets_come_first():
    said = headline(mouth(pd_mm={"3mb": 5, "3dl": 4, "30l": 9, "8b": 3}), numbering="palmer")
    assert [(p.place, p.depth_mm) for p in said.pockets] == [("LR6 L", 9), ("UR6 MB", 5)]


def test_recession_is_asked_for_at_the_deepest_teeth_that_lack_it():
    depths = {3: 7, 5: 6, 8: 5, 20: 5, 30: 4, 14: 9}
    said = headline(mouth(pd_mm=depths, cal_mm={"all": BLANK, 14: 9}))
    assert said.request == "Record recession at teeth 3, 5, 8 and 20 first."
    assert headline(mouth(pd_mm=depths)).request == ""


def test_what_rests_on_an_assumed_recession_says_so():
    assert headline(mouth(rec_assumed=1)).cdc_aap == "none (recession assumed)"


def test_the_class_from_structure_alone_is_shown_where_it_differs():
    assert headline(mouth()).structural is None
    inflamed = headline(mouth(gi=2, plaque=2, bop=1))
    assert inflamed.ppc.letter != "A"
    assert inflamed.structural.letter == "A"
    assert inflamed.indices_not_recorded == ("crowns",)


def test_the_typical_mix_says_where_it_is_from():
    health = headline(mouth())
    assert (health.typical_mix[0].share, health.typical_source) == (0.59, "the paper's")
    assert health.tpc_mix[0].share == 1
    posterior = headline(example_patients()[4])
    assert posterior.typical_source == "simulated"
    assert sum(entry.share for entry in posterior.typical_mix) == pytest.approx(1)


def test_mild_disease_never_hides_a_deep_pocket():
    mild = example_patients()[1]
    depths = mild.pd_mm.clip(max=5)
    assert headline(mild.with_findings(pd_mm=depths)).alert == ""
    depths[0, 7, 0] = 8
    assert (
        "Not mild throughout: pockets of up to 8 mm"
        in headline(mild.with_findings(pd_mm=depths)).alert
    )


def test_high_gi_from_structure_alone_is_explained():
    said = headline(mouth(pd_mm=3, cal_mm=3, bop=0, gi=0, plaque=0))
    assert said.structural.name == "High GI"
    assert any("says nothing of the gingival index" in note for note in said.notes)
