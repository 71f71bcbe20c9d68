import json

import numpy as np
import pandas as pd
import pytest

from periolens import InputError, read_exams
from periolens.exam import Status
from periolens.formats.problems import BadRowsError
from tests.engine.formats.samples import (
    assert_same_mouths,
    measure,
    named,
    open_dental_pages,
    random_mouths,
)

DEPTHS = (5, 3, 6, 4, -1, 11)
MEASURES = [
    measure(10, 4, 3, sites=DEPTHS),
    measure(10, 2, 3, sites=(102, 2, 0, -1, 1, 3)),
    measure(10, 6, 3, sites=(1, 0, 5, 0, 0, 11)),
    measure(10, 1, 3, sites=(-1, 1, -1, 2, -1, 4)),
    measure(10, 0, 3, 2),
    measure(10, 5, 1, 1),
]


def visit(exam, date="2024-03-25"):
    return {"PerioExamNum": exam, "PatNum": 7, "ExamDate": date}


def gone(*teeth):
    return [{"PatNum": 7, "ToothNum": tooth, "InitialType": 0} for tooth in teeth]


def read(*tables, **options):
    return read_exams(
        *(named(pd.DataFrame(rows).to_csv(index=False)) for rows in tables), **options
    )


def test_an_exam_worked_by_hand():
    patient = [{"PatNum": 7, "Birthdate": "1970-03-26", "Gender": 1}]
    exam = read([visit(10)], MEASURES, gone("2", "A"), patient)
    np.testing.assert_array_equal(exam.cal_mm[0, 2], [3, 5, 6, np.nan, np.nan, 14])
    np.testing.assert_array_equal(exam.bop[0, 2], [1, 0, 1, 0, np.nan, 1])
    np.testing.assert_array_equal(exam.furcation[0, 2], [1, 2, 3, np.nan])
    assert [exam.plaque[0, 2, 2], exam.sup[0, 2, 5], exam.calculus[0, 2, 5]] == [1, 1, 1]
    assert exam.mobility[0, 2] == 2
    assert exam.status[0, :3].tolist() == [Status.UNEXAMINED, Status.MISSING, Status.PRESENT]
    assert exam.info.to_dict("records") == [
        {"patient": "7", "date": "2024-03-25", "age": 53, "sex": "female", "PerioExamNum": 10}
    ]


def test_pages_of_the_api_may_come_twice():
    mouths = random_mouths(14)
    exams = read_exams(*open_dental_pages(mouths), *open_dental_pages(mouths))
    assert_same_mouths(exams, mouths)


def test_all_tables_may_be_in_one_json_object():
    tables = {"exams": [visit(10)], "measures": MEASURES, "teeth": gone("2")}
    assert read_exams(named(json.dumps(tables), "patient.json")).status[0, 1] == Status.MISSING


def test_flags_that_are_all_zero_are_not_recorded():
    exam = read([visit(10)], [MEASURES[0], measure(10, 6, 3, sites=(0,) * 6)], gone("2"))
    assert not exam.recorded("bop")
    assert "bleeding is not recorded in 1 exam" in exam.notices[0]


def test_skipped_is_not_missing_and_hides_old_readings():
    rows = [*MEASURES, measure(10, 4, 4, sites=DEPTHS), measure(10, 5, 4, 1)]
    with pytest.raises(InputError, match=r"toothinitial.*--blank-teeth"):
        read([visit(10)], rows)
    exam = read([visit(10)], rows, gone("2"))
    assert exam.status[0, 3] == Status.UNEXAMINED and np.isnan(exam.pd_mm[0, 3]).all()


def test_a_missing_tooth_that_was_probed_is_judged_by_the_other_exams():
    visits = [visit(10, "2020-01-01"), visit(11, "2021-01-01"), visit(12, "2022-01-01")]
    rows = [measure(exam, 4, 4, sites=DEPTHS) for exam in (10, 11, 12)]
    rows += [measure(10, 4, 3, sites=DEPTHS), measure(11, 5, 3, 1), measure(12, 4, 3, sites=DEPTHS)]
    exams = read(visits, rows, gone("3", "4"))
    assert exams.status[:, 2].tolist() == [Status.PRESENT, Status.MISSING, Status.IMPLANT]
    assert set(exams.status[:, 3]) == {Status.IMPLANT}
    assert any("--probed-missing" in notice for notice in exams.notices)
    assert read(visits, rows, gone("3", "4"), probed_missing="present").present[:, 3].all()


def test_a_second_exam_of_the_day_does_not_rename_the_first():
    exams = read([visit(11), visit(10)], [*MEASURES, measure(11, 4, 3, sites=DEPTHS)], gone("2"))
    assert exams.text("visit").tolist() == ["", "exam 11"]


def test_bad_rows_are_listed_and_their_exams_can_be_left_out():
    bad = [
        measure(11, 4, 3, sites=DEPTHS),
        measure(11, 4, 3, sites=(2,) * 6),
        measure(11, 0, 4, 9),
        measure(11, 4, 49),
        measure(99, 4, 3),
    ]
    tables = [visit(10), visit(11, "2025-01-01")], bad + MEASURES, gone("2")
    with pytest.raises(BadRowsError) as raised:
        read(*tables)
    assert raised.value.rows["row"].tolist() == [2, 3, 4, 5, 6]
    exams = read(*tables, skip_bad=True)
    assert exams.number("PerioExamNum").tolist() == [10]
    assert "Left out 2 exams" in exams.notices[-1]


@pytest.mark.parametrize(
    ("born", "age"),
    [("4/3/1960", 63), ("7/22/55", 68), ("1/1/0001", np.nan), ("7/22/2055", np.nan)],
)
def test_birth_dates_as_a_spreadsheet_saves_them(born, age):
    people = {"PatNum": [7, 8], "Birthdate": [born, "7/22/1970"], "Gender": 0}
    np.testing.assert_equal(read([visit(10)], MEASURES, gone("1"), people).number("age"), [age])


def test_the_table_of_exams_is_needed():
    with pytest.raises(InputError, match="perioexam is needed"):
        read(MEASURES)


def test_tables_join_however_the_patient_number_is_written():
    teeth = [row | {"PatNum": "007"} for row in gone("2")]
    assert read([visit(10)], MEASURES, teeth).status[0, 1] == Status.MISSING
    with pytest.raises(BadRowsError, match="column PatNum"):
        read([visit(10)], MEASURES, [row | {"PatNum": "7,512"} for row in teeth])
