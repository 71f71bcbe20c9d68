import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import periolens
from periolens import read_exams
from periolens.exam import FINDINGS, Exams, Status
from periolens.formats import delimited
from periolens.formats.exams import read_exam_blocks
from periolens.formats.options import Options
from periolens.formats.tooth_table import to_tooth_table
from periolens.formats.write import table_bytes
from tests.engine.formats.samples import (
    assert_same_mouths,
    named,
    open_dental_pages,
    random_mouths,
    save,
    site_table,
    wide_table,
)

LAYOUTS = {"tooth": lambda teeth: teeth, "site": site_table, "wide": wide_table}
SUFFIXES = [".csv", ".csv.gz", ".csv.xz", ".csv.zip", ".xlsx", ".parquet", ".sav", ".dta", ".xpt"]


@pytest.fixture(scope="module")
def real(shared):
    folder = shared / "data/nhanes"
    return read_exams(folder / "OHXPER_G.csv.xz", folder / "OHXDEN_G.csv.xz")[:200]


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("numbering", ["universal", "fdi"])
def test_every_layout_format_and_numbering_gives_the_same_mouths(
    tmp_path, suffix, layout, numbering
):
    mouths = random_mouths(3)
    table = LAYOUTS[layout](to_tooth_table(mouths, numbering))
    read = read_exams(save(table, tmp_path / f"exams{suffix}"))
    assert_same_mouths(read, mouths)
    pd.testing.assert_frame_equal(read.info, mouths.info)
    assert read.notices == ()


@pytest.mark.parametrize(
    ("layout", "suffix", "numbering"),
    [
        ("tooth", ".csv", "fdi"),
        ("tooth", ".xlsx", "universal"),
        ("tooth", ".xpt", "palmer"),
        ("site", ".parquet", "fdi"),
        ("site", ".dta", "universal"),
        ("wide", ".csv", "universal"),
        ("wide", ".sav", "fdi"),
    ],
)
def test_200_real_mouths_score_the_same(real, tmp_path, layout, suffix, numbering):
    table = LAYOUTS[layout](to_tooth_table(real, numbering))
    read = read_exams(save(table, tmp_path / f"exams{suffix}"))
    assert_same_mouths(read, real)
    scores = [periolens.score(exams).to_frame() for exams in (read, real)]
    pd.testing.assert_frame_equal(*scores, check_dtype=False)


def test_200_real_mouths_come_through_open_dental(real):
    read = read_exams(*open_dental_pages(real))
    np.testing.assert_array_equal(read.present, real.present)
    for name in ("pd_mm", "rec_mm", "cal_mm"):
        np.testing.assert_array_equal(*(getattr(it, name)[real.present] for it in (read, real)))


def any_mouths(seed, texts):
    rng = np.random.default_rng(seed)
    status = rng.integers(0, len(Status), (3, 32))
    findings = {}
    for name, finding in FINDINGS.items():
        values = rng.integers(finding.lowest, finding.highest + 1, (3, *finding.shape)) * 1.0
        values[rng.random(values.shape) < rng.choice([0, 0.3, 1])] = np.nan
        if name != "loss_reason":
            values[status == Status.MISSING] = np.nan
        findings[name] = values
    findings["pd_mm"] = np.round(findings["pd_mm"] * 0.7, 1)
    del findings["cal_mm"]
    info = pd.DataFrame(
        {
            "patient": ["007", "=1+1", "NA"],
            "date": ["2024-01-02", None, "2024-01-02"],
            "age": [45.5, None, 30],
            "smoking": ["never", None, "current"],
            "clinic": ["@home", "None", "'-x"],
        }
    )
    note = np.resize(np.array([*texts, ""], dtype=object), status.shape)
    return Exams.build(status, info, note=note, **findings)


NOTES = st.lists(st.text("=+-@'\",;\n\t 7aé牙", min_size=1).filter(str.strip), max_size=4)


@given(st.integers(0, 10**6), NOTES, st.sampled_from([".csv", ".csv", ".parquet", ".xlsx"]))
def test_our_exports_read_back_with_no_option(seed, notes, suffix):
    mouths = any_mouths(seed, notes)
    read = read_exams(named(table_bytes(to_tooth_table(mouths), suffix), f"exams{suffix}"))
    assert_same_mouths(read, mouths)
    np.testing.assert_array_equal(read.note, mouths.note)
    pd.testing.assert_frame_equal(read.info, mouths.info)


@pytest.mark.parametrize("status", list(Status))
def test_nameless_exams_without_findings_read_back(status):
    mouths = Exams.build(np.full((2, 32), status))
    assert_same_mouths(read_exams(named(table_bytes(to_tooth_table(mouths), ".csv"))), mouths)


def test_the_order_of_rows_does_not_matter():
    mouths = random_mouths(5)
    read = read_exams(site_table(to_tooth_table(mouths)).sample(frac=1, random_state=0))
    assert_same_mouths(read[np.argsort(read.text("patient"))], mouths)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_file_of_many_blocks_reads_as_one(monkeypatch, line_end):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 3001)
    mouths = random_mouths(260).with_findings(note='two\nlines, "quoted"')
    text = to_tooth_table(mouths).to_csv(index=False, lineterminator=line_end)
    shares = []
    read = read_exam_blocks([named(text)], Options(), lambda share, _: shares.append(share))
    joined = Exams.concat(list(read.blocks(100)))
    assert_same_mouths(joined, mouths)
    pd.testing.assert_frame_equal(joined.info, mouths.info)
    assert set(joined.note.flat) == {'two\nlines, "quoted"'}
    assert len(shares) > 10 and shares == sorted(shares)


def test_a_folder_or_workbook_may_hold_other_tables(tmp_path):
    mouths = random_mouths(2)
    with pd.ExcelWriter(tmp_path / "clinic.xlsx", engine="xlsxwriter") as book:
        pd.DataFrame({"code": ["a"], "means": ["b"]}).to_excel(book, sheet_name="Key", index=False)
        to_tooth_table(mouths[0]).to_excel(book, sheet_name="Exams", index=False, startrow=2)
    save(to_tooth_table(mouths[1]), tmp_path / "later.csv")
    (tmp_path / "letter.pdf").write_bytes(b"%PDF")
    read = read_exams(tmp_path)
    assert_same_mouths(read, mouths)
    assert "Not read" in read.notices[0] and "sheet Key" in read.notices[0]


def test_spss_labels_give_codes_their_meaning(tmp_path):
    import pyreadstat

    frame = pd.DataFrame({"tooth": [3, 4], "bop_b": [1, 2], "gi": [0, 2], "sex": [2, 2]})
    labels = {"bop_b": {1: "Yes", 2: "No"}, "gi": {0: "Normal", 2: "Red"}, "sex": {2: "Female"}}
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_value_labels=labels)
    read = read_exams(tmp_path / "a.sav", blank_teeth="unexamined")
    assert read.bop[0, 2:4, 1].tolist() == [1, 0]
    assert read.gi[0, 2:4].tolist() == [0, 2]
    assert read.text("sex")[0] == "female"
