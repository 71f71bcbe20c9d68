"""What Excel and pandas do to a table, and what survives being written and read again."""

import datetime as dt
import io
import zipfile

import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

from periolens import InputError, read_exams
from periolens.formats.tooth_table import to_tooth_table
from periolens.formats.write import table_bytes
from tests.engine.formats.samples import assert_same_mouths, named

PEOPLE = pd.DataFrame({"patient": ["a", "b"], "pd_11_mb": [3, 4], "pd_36_mb": [5, 6]})


def read(source, **options):
    return read_exams(source, blank_teeth="unexamined", **options)


def workbook(**columns):
    """A tuple is a formula and its result. The first sheet is a summary with a formula."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yyyy"}) as book:
        book.add_worksheet().write_column(0, 0, ["people", "=1+1"])
        sheet = book.add_worksheet()
        for place, (name, cells) in enumerate((PEOPLE.to_dict("list") | columns).items()):
            for row, cell in enumerate([name, *cells]):
                if isinstance(cell, tuple):
                    sheet.write_formula(row, place, cell[0], None, cell[1])
                else:
                    sheet.write(row, place, cell)
    return named(file.getvalue(), "exams.xlsx")


def test_dates_that_excel_half_converted_are_refused():
    with pytest.raises(InputError, match=r"row 2.*swapped the day and month of 2024-03-04"):
        read(workbook(date=[dt.date(2024, 3, 4), "25/04/2024"]))


@pytest.mark.parametrize(
    ("day", "other"), [(14, "25/04/2024"), (3, "25/04/2024"), (4, "25 Apr 2024")]
)
def test_dates_that_cannot_have_been_swapped_are_read(day, other):
    dates = read(workbook(date=[dt.date(2024, 3, day), other])).text("date")
    assert dates.tolist() == [f"2024-03-{day:02}", "2024-04-25"]


@pytest.mark.parametrize("stored", [b"<v>0</v>", b"<v />", b"<v></v>"])
def test_a_formula_that_was_never_calculated_is_no_reading(stored):
    written, file = zipfile.ZipFile(workbook(pd_11_mb=["=1+2", "=2+2"])), io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name in written.namelist():
            archive.writestr(name, written.read(name).replace(b"</f><v>0</v>", b"</f>" + stored))
    with pytest.raises(InputError, match="row 3, column pd_11_mb: 'formula not calculated"):
        read(named(file.getvalue(), "exams.xlsx"))


def test_formulas_give_their_results_and_a_failed_one_leaves_a_covariate_numeric():
    exams = read(workbook(pd_11_mb=[("=0", 0), ("=2+2", 4)], bmi=[22.5, ("=1/0", "#DIV/0!")]))
    assert exams.pd_mm[:, 7, 0].tolist() == [0, 4]
    assert exams.info["bmi"].fillna(-1).tolist() == [22.5, -1]


def test_patient_numbers_that_excel_rounded_are_not_one_patient():
    with pytest.raises(InputError, match="Excel has rounded"):
        read(PEOPLE.assign(patient="1.23457E+11", date=["2024-03-25", "2024-04-25"]))


def test_the_periods_bands_and_lists_of_pandas():
    frame = PEOPLE.assign(date=pd.period_range("2024-03-25", periods=2), codes=[[1], None])
    for source in (frame, named(frame.to_parquet(), "exams.parquet")):
        info = read(source).info.fillna("")
        assert info[["date", "codes"]].to_numpy().tolist() == [
            ["2024-03-25", "[1]"],
            ["2024-03-26", ""],
        ]
    bands = read(PEOPLE.assign(band=pd.cut([40, 80], [30, 45]))).text("band")
    assert bands.tolist() == ["(30, 45]", ""]


def test_a_covariate_is_not_read_back_as_a_finding():
    theirs = PEOPLE.assign(gi=[1, 0], Plaque=[0.4, 35], Age=["45-64", "65+"], site=["x", "y"])
    exams = read(theirs, columns={"Age": "covariate"})
    again = read_exams(named(table_bytes(to_tooth_table(exams), ".csv")))
    assert_same_mouths(again, exams)
    assert again.info.to_numpy().tolist() == exams.info.to_numpy().tolist()


def test_labels_that_only_describe_a_code_do_not_replace_it(tmp_path):
    labels = {"patient": {1: "Ann Lee", 2: "Ann Lee"}, "mobility_11": {2: "1 mm", 3: "2 mm"}}
    frame = PEOPLE.assign(patient=[1, 2], mobility_11=[2, 3], visit=[1, 2])
    pyreadstat.write_sav(frame, tmp_path / "exams.sav", variable_value_labels=labels)
    exams = read(tmp_path / "exams.sav")
    assert exams.text("patient").tolist() == ["1", "2"]
    assert exams.mobility[:, 7].tolist() == [2, 3]
