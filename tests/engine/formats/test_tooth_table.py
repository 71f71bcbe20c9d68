"""The rules of the tooth, site and wide tables, on files small enough to check by eye."""

import numpy as np
import pytest

from periolens import InputError, read_exams
from periolens.exam import Status
from periolens.formats.options import Options, QuestionError
from periolens.formats.problems import BadRowsError
from tests.engine.formats.samples import named


def read(*lines, blank_teeth="unexamined", **options):
    return read_exams(named("\n".join(lines) + "\n"), blank_teeth=blank_teeth, **options)


def faults(*lines, **options):
    with pytest.raises(BadRowsError) as raised:
        read(*lines, **options)
    return list(zip(raised.value.rows["row"], raised.value.rows["column"], strict=True))


def asked(*lines, **options):
    with pytest.raises(QuestionError) as raised:
        read(*lines, **options)
    return str(raised.value)


def test_a_blank_is_not_zero_and_findings_make_a_tooth_present():
    exam = read("tooth,pd_mb,pd_b,bop_mb", "3,4,,y", "4,0,NA,FALSE")
    np.testing.assert_array_equal(exam.pd_mm[0, 2:4, :2], [[4, np.nan], [0, np.nan]])
    assert exam.bop[0, 2:4, 0].tolist() == [1, 0]
    assert np.flatnonzero(exam.present).tolist() == [2, 3]
    assert not exam.recorded("cal_mm")


@pytest.mark.parametrize(
    ("teeth", "numbering", "indices"),
    [
        (["14", "30"], None, [13, 29]),
        (["14", "46"], None, [4, 29]),
        (["1.4", "4.6"], None, [4, 29]),
        (["#03", "14.0"], None, [2, 13]),
        (["3.000000e+00", "1.4E+01"], None, [2, 13]),
        (["UR4", "lr6"], None, [4, 29]),
        (["14", "31"], "universal", [13, 30]),
        (["14", "31"], "FDI", [4, 23]),
    ],
)
def test_numbers_of_only_one_system_settle_it(teeth, numbering, indices):
    exam = read("tooth;gi", *(f"{tooth};1" for tooth in teeth), numbering=numbering)
    assert np.flatnonzero(exam.present).tolist() == indices


def test_numbering_is_never_guessed():
    assert "--numbering universal|fdi" in asked("tooth,gi", "14,1", "31,1")
    assert faults("tooth,gi", "3,1", "4,1", "46,1") == [(4, "tooth")]
    assert faults("tooth,gi", "3,1", numbering="fdi") == [(2, "tooth")]


def test_blank_teeth_need_an_answer_that_counts_the_exams():
    whole = [f"a,{tooth},1" for tooth in range(2, 32) if tooth not in (16, 17)]
    lines = ["patient,tooth,gi", *whole, "b,3,1", "b,4,"]
    message = asked(*lines, blank_teeth=None)
    assert "1 exam of 2" in message and "--blank-teeth missing|unexamined" in message
    assert read(lines[0], *whole, blank_teeth=None).status[0, 0] == Status.UNEXAMINED
    assert read(*lines).status[1, 3] == Status.UNEXAMINED


def test_the_question_of_blank_teeth_leads_to_a_mistyped_patient():
    lines = [f"{'Anne' if tooth == 32 else 'Anna'},{tooth},1" for tooth in range(1, 33)]
    assert "exam that begins at row 33," in asked("patient,tooth,gi", *lines, blank_teeth=None)


def test_third_molars_are_missing_only_if_the_file_charts_some():
    lines = ["patient,tooth,gi", "a,3,1"]
    assert read(*lines, blank_teeth="missing").status[0, :2].tolist() == [
        Status.UNEXAMINED,
        Status.MISSING,
    ]
    assert read(*lines, "b,32,0", blank_teeth="missing").status[0, 0] == Status.MISSING


def test_any_two_readings_give_the_third_and_negative_loss_is_zero():
    exam = read("tooth,pd_b,rec_b,cal_b", "3,4,1,", "4,4,,6", "5,,2,5", "6,2,-3,-1", "7,2,-3,0")
    assert exam.pd_mm[0, 2:7, 1].tolist() == [4, 4, 3, 2, 2]
    assert exam.rec_mm[0, 2:7, 1].tolist() == [1, 2, 2, -3, -3]
    assert exam.cal_mm[0, 2:7, 1].tolist() == [5, 6, 5, 0, 0]


@pytest.mark.parametrize(
    ("trust", "readings"), [("pd,rec", [4, 1, 5]), ("cal,pd", [4, 3, 7]), ("rec,cal", [6, 1, 7])]
)
def test_three_readings_that_disagree_need_trust(trust, readings):
    lines = ["tooth,pd_b,rec_b,cal_b", "3,4,1,7"]
    assert "row 2, column cal_b: 4 + 1 is not 7" in asked(*lines)
    exam = read(*lines, trust=trust)
    assert [exam.pd_mm[0, 2, 1], exam.rec_mm[0, 2, 1], exam.cal_mm[0, 2, 1]] == readings
    assert "1 site" in exam.notices[0]


def test_readings_that_do_not_fit_are_placed_in_any_block(monkeypatch):
    monkeypatch.setattr("periolens.formats.probing_check._BLOCK", 2)
    fine = ["patient,tooth,pd_b,rec_b,cal_b", *(f"{patient},3,2,-3,0" for patient in "abcd")]
    assert "row 6, column cal_b: 4 + 1 is not 7" in asked(*fine, "e,5,4,1,7")
    with pytest.raises(InputError, match=r"row 6, column cal_b: .* impossible"):
        read(*fine, "e,5,,6,2")


def test_a_reversed_sign_of_recession_is_pointed_out():
    assert "other sign" in asked("tooth,pd_b,rec_b,cal_b", "3,4,-2,6")


def test_a_margin_needs_its_sign():
    lines = ["tooth,pd_b,Margin B", "3,4,-2"]
    assert "--margin" in asked(*lines)
    assert read(*lines, margin="recession-negative").cal_mm[0, 2, 1] == 6
    assert read(*lines, margin="recession-positive").cal_mm[0, 2, 1] == 2


def test_all_bad_rows_are_listed_with_the_numbers_that_the_file_has():
    assert faults(
        "Clinic export",
        "tooth,status,pd_mb,bop_mb,rec_b,cal_b",
        "3,,25,0,,",
        "",
        "49,,3,0,,",
        "3,,3,0,,",
        "4,missing,5,,,",
        "5,gone,3,maybe,,",
        ",,3,0,,",
        "6,,,,5,2",
    ) == [
        (3, "pd_mb"),
        (5, "tooth"),
        (6, "tooth"),
        (7, "pd_mb"),
        (8, "status"),
        (8, "bop_mb"),
        (9, "tooth"),
        (10, "cal_b"),
    ]


def test_a_bad_row_is_reported_before_any_question():
    with pytest.raises(InputError, match=r"exams.csv, row 2, column pd_mb: '25' .* 0 to 20 mm"):
        read("tooth,pd_mb", "14,25", blank_teeth=None)


def test_skipping_leaves_out_whole_exams_and_counts_them():
    exams = read("patient,tooth,pd_b", "a,3,25", "a,4,2", "b,3,2", skip_bad=True)
    assert exams.text("patient").tolist() == ["b"]
    assert exams.notices == ("Left out 1 exam, with 1 fault; read 1.",)
    assert faults("tooth,pd_b", "3,25", skip_bad=True) == [(2, "pd_b")]


def test_skipping_a_row_with_a_bad_date_does_not_leave_its_tooth_missing():
    lines = ["a,2024-01-05,3,2", "a,2024-01-55,4,2", "b,2024-01-05,3,2"]
    exams = read("patient,date,tooth,pd_b", *lines, skip_bad=True, blank_teeth="missing")
    assert exams.text("patient").tolist() == ["b"]


def test_rows_without_their_patient_or_date_are_bad():
    assert faults("patient,tooth,gi", "a,3,1", ",4,1") == [(3, "patient")]
    assert faults("patient,date,tooth,gi", "a,2024-01-05,3,1", "a,,4,1") == [(3, "date")]
    assert faults("patient,visit,tooth,gi", "a,1,3,1", "a,NA,4,1") == [(3, "visit")]
    assert len(read("patient,date,tooth,gi", "a,2024-01-05,3,1", "b,,4,1")) == 2


def test_implants_pontics_and_roots_may_have_readings():
    exam = read(
        "tooth,status,pd_b,crown", "3,Implant,5,1", "4,pontic,2,1", "5,root,4,0", "6,missing,,0"
    )
    assert exam.pd_mm[0, 2:5, 1].tolist() == [5, 2, 4]
    assert not exam.present.any()


def test_words_and_levels():
    exam = read(
        "tooth,abutment,mobility,plaque,furcation_m,loss_reason,bone_loss,pd_b,note",
        '3,Fixed,None,yes,II,,30%,"3,5 mm",None',
        "4,,,,,periodontitis,,,",
    )
    assert [exam.abutment[0, 2], exam.mobility[0, 2], exam.tooth_plaque[0, 2]] == [2, 0, 1]
    assert [exam.furcation[0, 2, 1], exam.bone_loss_pct[0, 2], exam.pd_mm[0, 2, 1]] == [2, 30, 3.5]
    assert (exam.note[0, 2], exam.status[0, 3]) == ("None", Status.MISSING)


def test_bone_loss_as_a_fraction_is_refused():
    with pytest.raises(InputError, match=r"30, not 0\.3"):
        read("tooth,bone_loss", "3,0.3", "4,0.55")


def test_patient_fields_and_covariates_are_on_one_row_or_all():
    exams = read(
        "patient,tooth,gi,age,Sex,smoking,diabetes,site,weight,mgj",
        "007,3,1,,F,Ex-smoker,no,None,1.5,4",
        "007,4,1,61,F,,,None,,5",
        "7,3,1,40,M,never,yes,Bern,2,3",
    )
    assert exams.info.to_dict("list") == {
        "patient": ["007", "7"],
        "age": [61, 40],
        "sex": ["female", "male"],
        "smoking": ["former", "never"],
        "diabetes": [0, 1],
        "site": ["None", "Bern"],
        "weight": [1.5, 2],
    }
    assert "mgj" in exams.notices[0]
    assert faults("tooth,gi,age", "3,1,61", "4,1,16") == [(3, "age")]


@pytest.mark.parametrize(
    "text",
    [
        *("2024-03-25", "2024/3/25", "20240325", "2024-03-25T09:30:00Z", "25/03/2024", "3/25/24"),
        *("25.03.2024", "25-Mar-24", "25MAR2024", "March 25th, 2024", "Monday, 25 March 2024"),
        *("45376", "3/25/2024 9:30 AM"),
    ],
)
def test_date_spellings(text):
    assert read("date;tooth;gi", f"{text};3;1").text("date")[0] == "2024-03-25"


def test_day_or_month_first_is_never_guessed():
    lines = ["date,tooth,gi", "03/04/2024,3,1"]
    assert "3 April 2024 or 4 March 2024" in asked(*lines)
    assert read(*lines, dates="month-first").text("date")[0] == "2024-03-04"
    assert read(*lines, "25/04/2024,3,1").text("date")[0] == "2024-04-03"
    assert faults(*lines, "25/04/2024,3,1", "04/26/2024,3,1", "soon,4,1") == [
        (4, "date"),
        (5, "date"),
    ]


def test_a_count_of_days_from_stata_is_not_taken_for_excels():
    assert faults("date,tooth,gi", "23460,3,1") == [(2, "date")]  # 25 March 2024, or 1964


def test_codes_count_in_covariates_and_by_a_columns_name():
    lines = [
        "patient,tooth,pd_b,bmi,kg,school",
        "a,3,9,999,99,9",
        "b,3,3,22,60,1",
        "c,3,3,-9,110,2",
    ]
    exams = read(*lines, missing_codes="-9,9,99,999")
    np.testing.assert_array_equal(
        exams.info[["bmi", "kg", "school"]], [[np.nan, 99, 9], [22, 60, 1], [np.nan, 110, 2]]
    )
    exams = read(*lines, missing_codes="School=9,pd_b=9")
    assert np.isnan([exams.number("school")[0], exams.pd_mm[0, 2, 1]]).all()


def test_spss_writes_a_blank_to_excel_as_null():
    exams = read("patient,tooth,pd_b,gi,bmi", "a,3,#NULL!,1,#NULL!", "b,3,4,1,22")
    np.testing.assert_array_equal(
        [exams.pd_mm[:, 2, 1], exams.number("bmi")], [[np.nan, 4], [np.nan, 22]]
    )


def test_redcaps_names_get_a_suggestion():
    exams = read("record_id,redcap_event_name,pd_3_b", "1,base_arm_1,3", "1,m6_arm_1,4")
    assert "record_id as patient, redcap_event_name as visit" in exams.notices[0]


def test_codes_are_not_recorded_only_if_the_user_says_so():
    lines = ["tooth,pd_b,bop_b,bone_loss,rec_b", "3,99,9,99,-1", "4,9,1,20,0"]
    with pytest.raises(BadRowsError, match="--missing-codes=9,99"):
        read(*lines)
    exam = read(*lines, missing_codes=[9, 99, "rec=-1"])
    assert np.isnan([exam.pd_mm[0, 2, 1], exam.bop[0, 2, 1], exam.bone_loss_pct[0, 2]]).all()
    assert np.isnan(exam.rec_mm[0, 2, 1])
    assert exam.pd_mm[0, 3, 1] == 9


@pytest.mark.parametrize(("theirs", "ours"), [("mobilty", "mobility"), ("Bleeding MB", "bop_mb")])
def test_a_misspelt_finding_gets_a_notice(theirs, ours):
    assert f"{theirs} as {ours}" in read(f"tooth,gi,{theirs}", "3,1,1").notices[0]


@pytest.mark.parametrize("theirs", ["pd_mn", "pd_m", "furcation_dl"])
def test_a_site_that_is_in_doubt_gets_a_notice_and_no_suggestion(theirs):
    (notice,) = read(f"tooth,gi,{theirs}", "3,1,1").notices
    assert f"{theirs} did not count" in notice


def test_attachment_levels_below_zero_are_not_read_as_health():
    with pytest.raises(InputError, match="the other sign"):
        read("tooth,pd_b,cal_b", "3,6,-7", "4,2,0")
    assert read("tooth,pd_b,cal_b", "3,2,-1").cal_mm[0, 2, 1] == 0


def test_a_patient_written_two_ways_does_not_split_an_exam():
    assert faults("patient,tooth,gi", "ab1,3,1", "AB1,4,1") == [(2, "patient"), (3, "patient")]
    assert len(read("patient,tooth,gi", "ab1,3,1", "AB1,3,1")) == 2


def test_plain_synonyms_of_the_patient_and_tooth_are_read_with_one_notice_each():
    exam = read("Patient ID,Tooth No.,gi", "007,3,1")
    assert exam.text("patient")[0] == "007" and len(exam.notices) == 2


def test_ordinary_covariates_get_no_notice():
    assert read("tooth,gi,education,race,call,bmi", "3,1,a,b,c,25").notices == ()


def test_ticks_without_any_no_get_a_notice():
    assert "blank was read as not recorded" in read("tooth,gi,bop_b", "3,1,x", "4,1,").notices[0]


def test_a_status_that_is_in_doubt_gets_a_notice():
    assert "1 tooth with no status" in read("tooth,pd_b,bop_b", "3,2,0", "4,,0").notices[0]
    assert "1 tooth with no status" in read("tooth,pd_b,cal_b", "3,2,0", "4,0,0").notices[0]
    assert not read("tooth,cal_b", "3,2", "4,0").notices
    assert "1 tooth marked unexamined" in read("tooth,status,pd_b", "3,unexamined,2").notices[0]


def test_an_exam_in_two_files_gets_a_notice():
    files = [named("patient,tooth,gi\na,3,1\n") for _ in range(2)]
    assert "repeat 1 exam" in read_exams(*files, blank_teeth="missing").notices[0]


def test_other_names_are_suggested_and_a_saved_mapping_reads_them():
    lines = ["Zahn,PPD_MB,Tiefe,age", "14,5,4,x"]
    with pytest.raises(InputError, match="Zahn as tooth, PPD_MB as pd_mb"):
        read(*lines)
    columns = {"zahn": "tooth", "PPD_MB": "pd_mb", "Tiefe": "pd_b", "age": "leave out"}
    saved = Options(numbering="fdi", columns=columns).to_json()
    assert read(*lines, mapping=named(saved, "m.json")).pd_mm[0, 4, :2].tolist() == [5, 4]
    assert read(*lines, mapping=named(saved, "m.json"), numbering="universal").present[0, 13]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"numbering": "iso"}, "not one of the choices"),
        ({"trust": "pd"}, "not one of the choices"),
        ({"missing_codes": "none"}, "not a code"),
        ({"columns": {"gi": "pd_mn"}}, "Did you mean"),
        ({"columns": {"GI": "pd_b"}}, "both hold pd_b"),
        ({"mapping": named('{"periolens_mapping": 2}', "m.json")}, "this version"),
        ({"mapping": named("tooth,gi", "m.json")}, "not a saved mapping"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        read("tooth,gi,pd_b", "3,1,2", **options)


def test_a_site_table_gathers_its_teeth():
    header = "tooth,site,pd,plaque,gi,status"
    exam = read(header, "3,MB,5,1,1,", "3,Palatal,2,0,2,", "4,,,,,missing")
    np.testing.assert_array_equal(exam.pd_mm[0, 2], [5, np.nan, np.nan, np.nan, 2, np.nan])
    assert (exam.plaque[0, 2, 0], exam.gi[0, 2], exam.status[0, 3]) == (1, 2, Status.MISSING)
    bad = ["3,mb,5,,,present", "3,mb,4,,,", "3,b,2,,,implant", "4,,3,,,", "5,x,3,,,"]
    assert faults(header, *bad) == [(3, "tooth"), (4, "status"), (5, "site"), (6, "site")]


@pytest.mark.parametrize("name", ["PD_46_MB", "pd46mb", "pd_mb_46", "t46_pd_mb", "46 MB PD"])
def test_wide_column_names(name):
    exams = read(f"ID,{name}", "007,5", "8,3")
    assert exams.pd_mm[:, 29, 0].tolist() == [5, 3]
    assert exams.text("patient").tolist() == ["007", "8"]


def test_wide_faults_name_the_column_of_the_file():
    lines = ["patient,status_46,PD_46_MB", "a,missing,5", "b,,3", "b,,3"]
    assert faults(*lines) == [(2, "PD_46_MB"), (4, "patient")]
    with pytest.raises(InputError, match="column PD_49_MB"):
        read("PD_46_MB,PD_49_MB", "3,3")
