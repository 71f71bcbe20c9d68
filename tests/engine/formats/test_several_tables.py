"""Workbooks as Excel saves them, several files at once, and tables that come from pandas."""

import io
from datetime import date

import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

from periolens import InputError, read_exams, read_table
from periolens.exam import Status
from periolens.formats.threads import map_blocks
from tests.engine.formats.samples import named

HEADER = ["patient", "tooth", "pd_mb"]


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    if str(cell).startswith("#"):
                        sheet.write_formula(row, column, "=1/0", None, cell)
                    else:
                        sheet.write(row, column, cell)
    return named(file.getvalue(), "book.xlsx")


def read(*sources):
    return read_exams(*sources, blank_teeth="missing")


def test_a_formula_that_failed_is_not_a_lost_tooth():
    with pytest.raises(InputError, match="row 3, column pd_mb: '#DIV/0!'"):
        read(workbook(Data=[HEADER, [7, 3, 4], [7, 4, "#DIV/0!"]]))


def test_the_faults_of_a_sheet_that_holds_no_exams_do_not_matter():
    exams = read(
        workbook(
            Summary=[["What", "n", "n"], ["a", 1, 1], ["b", 2, 2], ["Total", 3, 3]],
            Data=[[*HEADER, "date"], [1001, 3, 4, date(2024, 3, 4)]],
        )
    )
    assert exams.info.to_dict("records") == [{"patient": "1001", "date": "2024-03-04"}]
    assert "sheet Summary" in exams.notices[0]


@pytest.mark.parametrize("twice", ["pd_mb", "PD MB"])
def test_a_sheet_of_exams_with_a_column_twice_is_not_passed_over(twice):
    book = workbook(First=[HEADER, [1, 3, 4]], Second=[[*HEADER, twice], [2, 3, 4, 5]])
    with pytest.raises(InputError, match=r"sheet Second.*Rename or remove one"):
        read(book)


@pytest.mark.parametrize(
    "rest", [[HEADER, [7, 19, 5]], [["patient", "tooth", "rec_mb"], [7, 3, 1]]]
)
def test_one_exam_spread_over_sheets_is_not_scored_as_two(rest):
    with pytest.raises(InputError, match="each have a part of the exam of patient 7"):
        read(workbook(First=[HEADER, [6, 3, 4], [7, 3, 4]], Second=rest))


def test_tables_that_name_no_exam_lend_their_own_names():
    files = [named("tooth,pd_mb\n3,4\n", name) for name in ("before.csv", "after.csv")]
    assert read(files).text("visit").tolist() == ["before.csv", "after.csv"]


@pytest.mark.parametrize("patients", [pd.RangeIndex(1, 3), pd.Index(["1", "2"])])
def test_patients_in_the_index_are_not_merged(patients):
    frame = pd.DataFrame({"tooth": [3, 4], "pd_mb": [2, 3]}, index=patients.rename("patient"))
    for source in (frame, named(frame.to_parquet(), "a.parquet")):
        assert read(source).text("patient").tolist() == ["1", "2"]


def test_grades_that_spss_codes_from_one_are_not_half_translated(tmp_path):
    labels = {"gi": {1: "None", 2: "Mild"}}
    frame = pd.DataFrame({"tooth": [3, 4], "gi": [1, 2]})
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_value_labels=labels)
    with pytest.raises(InputError, match="row 2, column gi: 'Mild'"):
        read(tmp_path / "a.sav")


def test_factors_are_read_by_their_labels(tmp_path):
    factors = {"patient": "P7", "tooth": ["16", "46"], "site": "B", "pd": ["5", "7"]}
    frame = pd.DataFrame(factors | {"mobility": ["Grade 1", "Grade 3"]}).astype("category")
    frame.to_stata(tmp_path / "a.dta", write_index=False)
    exam = read(tmp_path / "a.dta")
    assert exam.text("patient").tolist() == ["P7"]
    assert exam.pd_mm[0, [2, 29], 1].tolist() == [5, 7]
    assert exam.mobility[0, [2, 29]].tolist() == [1, 3]


def test_a_code_labelled_unknown_or_as_a_band_is_no_quantity(tmp_path):
    frame = pd.DataFrame({"patient": ["a", "b"], "tooth": 3, "is_present": [1, 0]})
    frame = frame.assign(age=[2, 1], cigarettes_per_day=[99, 5], bmi=[999, 22])
    labels = {"cigarettes_per_day": {99: "Refused"}, "bmi": {999: "Unknown"}}
    labels["is_present"] = {0: "Missing", 1: "Present"}
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_value_labels=labels)
    exams = read_exams(tmp_path / "a.sav", blank_teeth="unexamined")
    assert exams.info[["cigarettes_per_day", "bmi"]].isna().sum(axis=1).tolist() == [2, 0]
    assert exams.status[:, 2].tolist() == [Status.PRESENT, Status.MISSING]
    labels["age"] = {1: "30-44", 2: "45-64"}
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_value_labels=labels)
    with pytest.raises(InputError, match="row 1, column age: '45-64' is not an age"):
        read(tmp_path / "a.sav")


def test_the_same_row_of_two_wide_tables_is_two_people():
    exams = read(*(named("pd_3_b,pd_4_b\n3,4\n5,6\n", name) for name in ("a.csv", "b.csv")))
    assert exams.text("patient")[::2].tolist() == ["a.csv, row 2", "b.csv, row 2"]
    assert not exams.notices


def test_a_visit_in_two_spellings_is_one_exam():
    exams = read(io.StringIO("patient,visit,tooth,pd_mb\na,Baseline,3,4\na,baseline.,4,4\n"))
    assert exams.text("visit").tolist() == ["Baseline"] and exams.present.sum() == 2


def test_the_captions_of_a_form_are_not_the_header():
    table = read_table(named("Patient:,Smith,Date:,2024-01-01\ntooth,pd_mb,pd_b,gi\n3,1,2,3\n"))
    assert table.to_dict("records") == [{"tooth": 3, "pd_mb": 1, "pd_b": 2, "gi": 3}]


def test_a_seqn_alone_does_not_make_a_table_nhanes():
    file = named("SEQN,Zahn,pd_mb\n1,3,4\n")
    assert read_exams(file, blank_teeth="missing", columns={"Zahn": "tooth"}).pd_mm[0, 2, 0] == 4


def test_blocks_come_back_in_order_and_are_drawn_only_as_needed():
    blocks = iter(range(1000))
    results = map_blocks(str, blocks)
    assert next(results) == "0"
    assert next(blocks) < 10
    assert list(map_blocks(str, range(50))) == list(map(str, range(50)))
