"""General tables, as people save them, and what we write."""

import gzip
import io
import lzma
import zipfile

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from periolens import InputError, read_table
from periolens.formats import sources
from periolens.formats.columns import find_column, yes_no
from periolens.formats.write import table_bytes, write_table
from tests.engine.formats.samples import named, save

CLEAN = "id,depth,mobility\n007,3.5,None\n8,,II\n9,-1,None\n"
EXPECTED = pd.DataFrame(
    {"id": ["007", "8", "9"], "depth": [3.5, None, -1], "mobility": ["None", "II", "None"]}
)
SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "quoted decimal comma": CLEAN.replace("3.5", '"3,5"'),
    "byte-order mark": "\ufeff" + CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "spaces": CLEAN.replace(",", " , "),
    "space before quote": CLEAN.replace(",None", ', "None"'),
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,\n  \n\n"),
    "title": "Clinic export, March\n\n" + CLEAN,
    "padded title": "Clinic export,,\n,,\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "no last line end": CLEAN.rstrip(),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "repeated header": CLEAN.replace("9,", "id,depth,mobility\n9,"),
    "NA and a true minus": CLEAN.replace("8,", "8,NA").replace("-", "−"),
    "row numbers of R": '"",id,depth,mobility\n1,007,3.5,None\n2,8,,II\n3,9,-1,None\n',
}


@pytest.mark.parametrize("way", SAVED)
def test_ways_of_saving_give_the_same_table(way):
    pd.testing.assert_frame_equal(read_table(named(SAVED[way])), EXPECTED)


@pytest.mark.parametrize("suffix", [".csv.bz2", ".xlsx", ".parquet", ".sav", ".dta", ".xpt"])
def test_formats_give_the_same_table(tmp_path, suffix):
    pd.testing.assert_frame_equal(read_table(save(EXPECTED, tmp_path / f"a{suffix}")), EXPECTED)


def test_numeric_identifiers_from_excel_are_text_on_request(tmp_path):
    path = save(pd.DataFrame({"Patient ID": [1001, 1002], "n": [0, 5]}), tmp_path / "a.xlsx")
    table = read_table(path, text_columns=["patient_id"])
    assert table.to_dict("list") == {"Patient ID": ["1001", "1002"], "n": [0, 5]}


def test_a_long_patient_number_from_spss_keeps_its_digits(tmp_path):
    path = save(pd.DataFrame({"id": [12345678901.0], "n": [1]}), tmp_path / "a.sav")
    assert read_table(path, text_columns=["id"])["id"].tolist() == ["12345678901"]


@given(st.lists(st.text("0123456789abé-", min_size=1, max_size=5), min_size=1, max_size=400))
def test_cells_of_any_length_come_back_as_they_are(cells):
    text = "n,cell\n" + "".join(f"1,{cell}\n" for cell in cells)
    assert read_table(named(text), text_columns=["cell"])["cell"].tolist() == cells


def test_short_cells_too_many_to_hash_come_back_as_they_are():
    text = "n,cell\n" + "".join(f"1,{cell}\n" for cell in range(9999))
    assert read_table(named(text))["cell"].tolist() == list(range(9999))


def test_thousands_are_read_where_the_file_shows_which_mark_is_which():
    assert read_table(named('a,b\n"1,234.5",1\n"2,000",2\n'))["a"].tolist() == [1234.5, 2000]
    assert read_table(named("a;b\n1.234,5;1\n2.000;2\n"))["a"].tolist() == [1234.5, 2000]
    assert read_table(named("a;b\n1,234;1\n"))["a"].tolist() == [1.234]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ('a,b\n"1,234",1\n', "a.csv", "row 2, column a: 1,234 could be a decimal"),
        ("a;b\n1.234;1,5\n", "a.csv", "row 2, column a: 1.234 could be a decimal"),
        ("", "a.csv", "is empty"),
        (CLEAN, "a.json", "not valid JSON"),
        ("a,b\n,mm\nx,2\ny,3\n", "a.csv", "row 2: 'mm' looks like a row of units"),
        ("a,b\n1,2\n2,3\nPrinted today\n", "a.csv", "row 4: 'Printed today' looks like"),
        ("a,b\n1,2,5\n2,3,5\n", "a.csv", "row 2: it has 3 cells under 2"),
        ("a,b\nx,2\ny,3\nTotal:,5\n", "a.csv", "row 4: 'Total:' looks like a row of totals"),
        ("a,b\n", "a.csv", "no rows"),
        ("a,a\n1,2\n", "a.csv", "two columns called 'a'"),
        ("a,b,c\n1,2,3\n1,2,3\n1,2,3\n1,2,3\n1,2,5,3\n", "a.csv", "row 6: it has 4 cells under 3"),
        ("a,b,c\n1,2,3\n1,3\n", "a.csv", "row 3: it has 2 cells under 3"),
        ('a,b\n1,2\n3,"open\n4,5\n', "a.csv", "row 3: a quotation mark is not closed"),
        ("a,b\nMüller,1\n".encode("cp1252"), "a.csv", "CSV UTF-8"),
        ("a,b\n1,2\n".encode("utf-16-le"), "a.csv", "CSV UTF-8"),
        (gzip.compress(CLEAN.encode())[:-12], "a.csv.gz", "damaged"),
        *((CLEAN, f"a.{suffix}", "damaged") for suffix in ("xlsx", "parquet", "sav", "zip")),
    ],
)
def test_a_file_that_cannot_be_read_says_why(content, name, message):
    with pytest.raises(InputError, match=message):
        read_table(named(content, name))


def test_rows_typed_without_their_empty_last_cells():
    table = read_table(named("tooth,status,pd\n1,missing\n2,present,3\n"))
    np.testing.assert_array_equal(table["pd"], [np.nan, 3])


def test_a_small_archive_that_unpacks_to_a_lot_is_refused(monkeypatch):
    monkeypatch.setattr(sources, "ANY_ARCHIVE_MAY_HOLD", 10**5)
    data = b"a,b\n" + b"1,2\n" * 10**5
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", data)
    packed = {"a.csv.gz": gzip.compress(data), "a.csv.xz": lzma.compress(data)}
    for name, content in (packed | dict.fromkeys(["a.zip", "a.xlsx"], zipped.getvalue())).items():
        with pytest.raises(InputError, match="past the limit"):
            read_table(named(content, name))


def test_a_stray_cell_far_out_in_a_sheet_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "tooth")
        sheet.write("XFD1048576", "x")
    with pytest.raises(InputError, match="XFD1048576"):
        read_table(tmp_path / "a.xlsx")


def test_columns_are_found_loosely_and_faults_name_the_row_of_the_file():
    table = read_table(named("Title\nTooth Lost,age\nYes,1\n\n,2\n0.0,3\nperhaps,4\n"))
    lost = table[find_column(table, "tooth_lost")]
    np.testing.assert_array_equal(yes_no(lost[:3]), [1, np.nan, 0])
    with pytest.raises(InputError, match=r"exams\.csv, row 7, column Tooth Lost: 'perhaps'"):
        yes_no(lost)
    with pytest.raises(InputError, match=r"Did you mean 'age'.*Tooth Lost, age"):
        find_column(table, "agee")


def test_text_like_a_formula_stays_text():
    frame = pd.DataFrame({"=name": ["=1+1", "+a", "-b", "@c"], "n": [-1.5, 2, None, 0]})
    assert table_bytes(frame, ".csv") == b"'=name,n\n'=1+1,-1.5\n'+a,2\n'-b,\n'@c,0\n"
    workbook = table_bytes(frame, ".xlsx")
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(workbook)).read("xl/worksheets/sheet1.xml")
    pd.testing.assert_frame_equal(read_table(named(workbook, "a.xlsx")), frame)


def test_a_cell_merged_down_the_rows_holds_for_each(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:B1", "Clinic")
        sheet.write("A2", "patient")
        sheet.write_column("B2", ["tooth", 3, 4])
        sheet.merge_range("A3:A4", "007")
    assert read_table(tmp_path / "a.xlsx").to_numpy().tolist() == [["007", 3], ["007", 4]]


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.csv.gz", "a.xlsx", "a.parquet"])
def test_a_table_in_parts_is_written_as_one(tmp_path, name):
    write_table([EXPECTED[:1], EXPECTED[1:]], tmp_path / name)
    pd.testing.assert_frame_equal(read_table(tmp_path / name), EXPECTED)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def parts():
        yield EXPECTED
        raise InputError("stopped")

    (tmp_path / "a.csv").write_text("old")
    with pytest.raises(InputError, match="stopped"):
        write_table(parts(), tmp_path / "a.csv")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("path", "message"), [("a.doc", "is written as"), ("no/a.csv", "no folder")]
)
def test_a_path_that_cannot_be_written(tmp_path, path, message):
    with pytest.raises(InputError, match=message):
        write_table(EXPECTED, tmp_path / path)
