import numpy as np
import pandas as pd
import pytest

from periolens import InputError, read_exams
from periolens.exam import Status
from periolens.formats.nhanes import read_nhanes_table
from tests.engine.formats.samples import save

TABLES = {
    "OHXPER_G": {
        "SEQN": [1, 2],
        **{"OHX03PCS": [5, 99], "OHX03LAS": [7, 99], "OHX03CJS": [-2, 99]},
        **{"OHX03PCM": [2, 99], "OHX03LAM": [0, 99], "OHX03CJM": [1, 99]},
        **{"OHX04PCA": [4, 99], "OHX04LAA": [4, 99], "OHX04CJA": [0, 99]},
    },
    "OHXDEN_G": {
        "SEQN": [2, 1],
        **{f"OHX{tooth:02}TC": [4, code] for tooth, code in enumerate([4, 3, 2, 5, 9, 2], 1)},
        **{"OHX03CTC": ["E", "Z"], "OHX03CSC": ["", "56789"]},
        **{"OHX06CTC": ["E", "Z"], "OHX06CSC": ["", "06"]},
    },
    "DEMO_G": {"SEQN": [1], "RIDAGEYR": [61], "RIAGENDR": [2], "WTMEC2YR": [0.5]},
    "SMQ_G": {"SEQN": [1], "SMQ020": [1], "SMQ040": [2], "SMD650": [999]},
    "DIQ_G": {"SEQN": [1], "DIQ010": [1]},
}


def write(folder, tables, suffix=".csv"):
    return [save(pd.DataFrame(table), folder / (name + suffix)) for name, table in tables.items()]


@pytest.mark.parametrize("suffix", [".csv", ".xpt"])
def test_a_person_worked_by_hand(tmp_path, suffix):
    write(tmp_path, TABLES, suffix)
    exam = read_exams(tmp_path)
    assert exam.info.to_dict("records") == [
        {
            "patient": "1",
            "age": 61,
            "sex": "female",
            "smoking": "current",
            "diabetes": 1,
            "WTMEC2YR": 0.5,
        }
    ]
    names = [Status(code).name for code in exam.status[0, :5]]
    assert names == ["MISSING", "IMPLANT", "PRESENT", "ROOT", "UNEXAMINED"]
    assert exam.pd_mm[0, 2, :2].tolist() == [5, 2]
    assert exam.cal_mm[0, 2, :2].tolist() == [7, 0]
    assert exam.rec_mm[0, 2, :2].tolist() == [2, -2]
    assert exam.pd_mm[0, 3, 3] == 4
    assert exam.coronal_decay[0, [2, 5]].tolist() == [0, 1]
    assert exam.coronal_filling[0, [2, 5]].tolist() == [1, 1]
    assert not exam.recorded("crown") and not exam.recorded("bop")
    assert "1 site" in exam.notices[1]
    assert read_nhanes_table(tmp_path).loc[1, "OHX06CSC"] == "06"


def test_the_half_mouth_has_bleeding(tmp_path):
    upper = {
        "SEQN": [1],
        "OHD03PCD": [4],
        "OHD03LAD": [3],
        "OHX03BPD": [1],
        "OHX03BPM": [2],
        "OHX03BPS": [9],
    }
    exam = read_exams(*write(tmp_path, {"OHXPRU_C": upper, "OHXDEN_C": TABLES["OHXDEN_G"]}))
    np.testing.assert_array_equal(exam.bop[0, 2, :3], [np.nan, 0, 1])
    assert exam.cal_mm[0, 2, 2] == 3


def test_a_table_that_is_needed_is_named(tmp_path):
    probing, dentition, *_ = write(tmp_path, TABLES)
    with pytest.raises(InputError, match=r"OHXDEN.*--blank-teeth"):
        read_exams(probing)
    assert read_exams(probing, blank_teeth="missing").status[0, :3].tolist() == [0, 2, 1]
    with pytest.raises(InputError, match="OHXPER"):
        read_exams(dentition)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"OHX03PCS": [25, 99]}, "SEQN 1, column OHX03PCS: 25 mm"),
        ({"OHX03PCS": ["deep", 99]}, "row 2, column OHX03PCS"),
        ({"SEQN": [1, 1]}, "row 3, column SEQN"),
    ],
)
def test_a_changed_table_is_refused(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        read_exams(*write(tmp_path, TABLES | {"OHXPER_G": TABLES["OHXPER_G"] | change}))


def test_the_real_cycles_are_joined(shared):
    exams = read_exams(shared / "data/nhanes")
    cycle = exams.number("SDDSRVYR")
    assert [(cycle == 6).sum(), (cycle == 7).sum()] == [3752, 3338]
    assert any("2 sites" in notice for notice in exams.notices)
    assert exams[cycle == 3].recorded("bop") and not exams[cycle > 3].recorded("bop")
    assert exams[cycle == 7].recorded("coronal_decay")
    assert not exams[cycle == 6].recorded("coronal_decay")
    assert exams.number("age")[cycle > 3].min() == 30


def test_a_blank_in_a_later_table_does_not_erase_a_value(tmp_path):
    tables = TABLES | {"extract": {"SEQN": [1], "RIDAGEYR": [np.nan], "RIAGENDR": [2]}}
    assert read_exams(*write(tmp_path, tables)).number("age").tolist() == [61]


def test_codes_that_pandas_read_as_bytes(tmp_path):
    dentition = TABLES["OHXDEN_G"] | {"OHX03CTC": [b"E", b"Z"], "OHX03CSC": [b"", b"56789"]}
    assert read_exams(*write(tmp_path, TABLES | {"OHXDEN_G": dentition})).coronal_filling[0, 2] == 1


def test_a_seqn_with_a_thousands_point_is_refused(tmp_path):
    with pytest.raises(InputError, match="row 2, column SEQN"):
        read_exams(*write(tmp_path, TABLES | {"DEMO_G": {"SEQN": [1.234], "RIDAGEYR": [61]}}))


def test_a_table_of_another_cycle_and_a_missing_arch_are_named(tmp_path):
    tables = TABLES | {"DEMO_G": TABLES["DEMO_G"] | {"SEQN": [7]}}
    notices = " ".join(read_exams(*write(tmp_path, tables)).notices)
    assert "DEMO_G.csv has none of the people" in notices
    assert "SMQ_G" not in notices
    assert "only one arch" in notices
    tables["OHXPRL"] = {"SEQN": [1], "OHX30LAS": [2]}
    assert "only one arch" not in " ".join(read_exams(*write(tmp_path, tables)).notices)
