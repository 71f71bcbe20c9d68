"""The printed visit, with only the fonts that come with Typst."""

import json
import re
import xml.etree.ElementTree as ET

import numpy as np
import pandas as pd
import pytest
import typst
from hypothesis import given
from hypothesis import strategies as st

from periolens.assessment.note import visit_note
from periolens.assessment.summary import summarise
from periolens.assessment.visit import LooseVisit
from periolens.errors import InputError
from periolens.exam import FINDINGS, Exams, Status
from periolens.profiles.simulate import simulate
from periolens.report.chart import chart_svg
from periolens.report.sections import clinician_sections, patient_sections
from periolens.report.visit import visit_pdf
from tests.mouths import BLANK, TEETH, bridge_patient, mouth, without


@pytest.fixture(autouse=True)
def set_text(monkeypatch):
    """Hides the system's fonts. Gives the pieces of text that Typst was last asked to set."""
    compile_pdf, pieces = typst.compile, []

    def compile_bare(template, **options):
        marked = b"#show text: it => [#metadata(it.text)<set>#it]\n" + template
        compiler = typst.Compiler(
            marked, sys_inputs=options["sys_inputs"], ignore_system_fonts=True
        )
        pieces[:] = [lambda: json.loads(compiler.query("<set>", field="value"))]
        return compile_pdf(template, ignore_system_fonts=True, **options)

    monkeypatch.setattr(typst, "compile", compile_bare)
    return lambda: pieces[0]()


def printed(exam, *earlier, additions=None, **options):
    visit = LooseVisit(exam, "re-evaluation" if earlier else "baseline", additions or {})
    return visit_pdf(exam, summarise(visit, [LooseVisit(each) for each in earlier]), **options)


def page_sizes(pdf):
    boxes = re.findall(rb"/MediaBox\s*\[0 0 ([\d.]+) ([\d.]+)\]", pdf)
    return [tuple(round(float(side)) for side in box) for box in boxes]


def test_one_page_and_a_second_for_the_patient():
    baseline, later = bridge_patient()
    assert page_sizes(printed(later, baseline)) == [(595, 842)]
    assert page_sizes(printed(later, paper="letter", patient_page=True)) == [(612, 792)] * 2


def test_an_empty_chart_prints():
    assert len(page_sizes(printed(Exams.build([Status.UNEXAMINED] * 32), patient_page=True))) == 2


def test_the_fullest_visit_still_takes_one_page():
    status = without(*TEETH[::2], status=Status.IMPLANT)
    findings = dict.fromkeys(["bop", "sup", "plaque", "calculus", "gi", "mobility", "furcation"], 1)
    exam = mouth(status=status, pd_mm=12, cal_mm=14, bone_loss_pct=70, rec_assumed=1, **findings)
    exam = exam.with_findings(note="A long note about this tooth. " * 20)
    pdf = printed(exam, simulate(1, "G"), paper="letter", name="Wolfeschlegelstein " * 12)
    assert len(page_sizes(pdf)) == 1


def test_a_name_prints_as_typed(set_text):
    name = '#panic() **x** <b> "O\'Neil" -- $x$ \\ Ωμέγα Жук'
    printed(mouth().with_findings(note=np.array(["#panic() _y_", *[""] * 31])), name=name)
    assert {name, "#panic() _y_"} <= set(set_text())


@pytest.mark.parametrize(
    ("name", "advice"),
    [("李明", "Noto Sans CJK"), ("அன்பு", "Noto Sans Tamil"), ("A\u0378", "U\\+0378.*Remove it")],
)
def test_a_missing_font_is_named(name, advice):
    with pytest.raises(InputError, match=advice):
        printed(mouth(), name=name)


def test_control_characters_are_not_taken_for_a_missing_font(set_text):
    printed(mouth(), name="Ada\x00\tByron")
    assert "Ada  Byron" in set_text()


def test_estimated_risks_stay_off_the_patients_page():
    exam = mouth(
        cal_mm={"all": 1, 8: 14},
        bone_loss_pct={3: 45},
        furcation={3: 2},
        info={"age": 50},
    )
    summary = summarise(LooseVisit(exam, additions={"estimate_bone_loss": True}))
    assert "22.3% (bone loss estimated):', 'tooth 8." in str(clinician_sections(exam, summary))
    ahead = dict(patient_sections(exam, summary))["Looking ahead"]
    assert ahead[0][1].endswith("its risk may be higher.")
    assert ahead[1:] == [("For tooth 3:", "17 of 100 such teeth were lost within 10 years.")]


def texts_by_row(svg):
    rows = {}
    for text in ET.fromstring(svg).iter("{http://www.w3.org/2000/svg}text"):
        if text.text:
            rows.setdefault(
                round(float(text.get("y")) - 0.35 * float(text.get("font-size")), 1), []
            ).append(text.text)
    return list(rows.values())


def test_sites_are_drawn_in_mouth_order_and_blanks_stay_blank():
    sites = [1, 2, 3, 4, 5, 6]  # mb, b, db, ml, l, dl
    exam = mouth(pd_mm={"all": BLANK, 3: sites, 14: sites, 19: sites}, cal_mm=BLANK)
    rows = texts_by_row(chart_svg(exam, "fdi", {}))
    assert rows[0][:3] == ["Upper", "18", "17"]
    depths = ["".join(row[1:]) for row in rows if row[0] == "Depth"]
    assert depths == ["321123", "654456", "456", "123"]
    assert not {"Recession", "Attachment loss", "Bleeding"} & {row[0] for row in rows}


def test_an_assumed_recession_is_bracketed():
    rows = texts_by_row(chart_svg(mouth(cal_mm=2, rec_assumed={2: 1}), "universal", {}))
    assert next(row for row in rows if row[0] == "Recession")[1:5] == ["(0)", "(0)", "(0)", "0"]


def ragged_exam(rng):
    """Any statuses, with any findings recorded anywhere from nowhere to everywhere."""
    status = rng.choice(len(Status), 32, p=rng.dirichlet([0.2, 3, 0.5, *[0.2] * 5]))
    can_be_probed = np.isin(status, [Status.PRESENT, Status.IMPLANT, Status.ROOT])
    findings = {}
    for name in rng.permutation(sorted(FINDINGS.keys() - {"cal_mm"}))[: rng.integers(22)]:
        finding = FINDINGS[name]
        values = rng.integers(0, min(finding.highest, 8) + 1, finding.shape).astype(float)
        values[rng.random(finding.shape) < rng.choice([0, 0.5, 0.98])] = BLANK
        values[~can_be_probed] = BLANK
        findings[name] = values
    return Exams.build(status, pd.DataFrame({"age": [rng.choice([BLANK, 0, 50])]}), **findings)


@given(st.integers(0, 10_000))
def test_any_two_visits_are_put_in_words_without_a_nan(seed):
    rng = np.random.default_rng(seed)
    earlier, exam = ragged_exam(rng), ragged_exam(rng)
    visit = LooseVisit(exam, "maintenance", {"estimate_bone_loss": True})
    summary = summarise(visit, [LooseVisit(earlier)])
    said = (
        summary,
        visit_note(summary),
        clinician_sections(exam, summary),
        patient_sections(exam, summary),
    )
    text = json.dumps(said, allow_nan=False) + chart_svg(exam, "fdi", {})
    assert not re.search(r"\b(nan|inf|None)\b", text)


NO_DIAGNOSIS = "This chart alone gives no diagnosis."
NO_CASE = "Your chart does not point to periodontitis."
SIGNS = "Some teeth show signs of gum disease."
DEEP = "Some places measure 4 mm or more."
IN_DOUBT = "Some measurements are missing or in doubt."


@pytest.mark.parametrize(
    ("findings", "leads"),
    [
        ({}, ["Your chart points to healthy gums."]),
        ({"pd_mm": {"3mb": 9}}, [SIGNS]),
        (
            {"cal_mm": 3, "rec_assumed": 1},
            ["Your chart points to periodontitis.", "This is not certain yet."],
        ),
        ({"pd_mm": 3, "cal_mm": 3}, [NO_DIAGNOSIS, IN_DOUBT]),
        ({"cal_mm": 2, "status": {1: Status.PRESENT}, "pd_mm": {1: 8}}, [NO_DIAGNOSIS, SIGNS]),
        ({"pd_mm": {"3mb": 9}, "bop": 1}, [SIGNS]),
        ({"pd_mm": {"3mb": 4}}, [NO_CASE, DEEP]),
        ({"pd_mm": {3: BLANK}}, [NO_CASE, IN_DOUBT]),
        (
            {"status": {30: Status.IMPLANT}, "pd_mm": {30: 8}, "bop": {"all": 0, 30: 1}},
            ["The gum around the implant at 30 is inflamed.", NO_CASE, DEEP],
        ),
        (
            {"status": without(19, 30, status=Status.IMPLANT), "pd_mm": {19: BLANK, 30: BLANK}},
            ["The gum around the implants at 19 and 30 needs another check.", NO_CASE],
        ),
        ({"status": without(*TEETH)}, []),
    ],
)
def test_the_patient_is_told_no_more_than_is_known(findings, leads):
    exam = mouth(**{"bop": 0} | findings)
    found = dict(patient_sections(exam, summarise(LooseVisit(exam))))
    assert [lead for lead, _ in found.get("What we found", [])] == leads


def test_the_page_says_what_was_left_out_not_rechecked_or_lost(set_text):
    exam = mouth(pd_mm={3: BLANK}, status=without(14), bop=0)
    exam = exam.with_findings(note=np.array(["w" * 130, *[""] * 31]))
    printed(exam, mouth(pd_mm={3: 6}), patient_page=True)
    page = "".join(set_text())
    assert "These totals leave out third molars and implants." in page
    assert "In numbers, without wisdom teeth and implants" in page
    assert page.count("6 open pockets before: 6 not checked again.") == 2
    assert "closed" not in page
    assert "Lost: tooth 14." in page
    assert "\N{ZERO WIDTH SPACE}" in page  # The long word can break.


def test_a_half_millimetre_fits_its_box():
    texts = ET.fromstring(chart_svg(mouth(pd_mm={"3b": 10.5}), "fdi", {})).iterfind(".//{*}text")
    (size,) = (float(text.get("font-size")) for text in texts if text.text == "10.5")
    assert size * (3 * 0.556 + 0.278) < 3.3  # Helvetica's widths, and the box's in mm.
