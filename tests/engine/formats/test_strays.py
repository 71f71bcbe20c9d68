"""A row with a mistyped patient or date, and the small exams that only look like one."""

import numpy as np
import pandas as pd
import pytest

from periolens import read_exams
from periolens.formats.problems import BadRowsError

DAY = "2024-03-25"


def mouth(patient, teeth, date=DAY):
    return pd.DataFrame({"patient": patient, "date": date, "tooth": teeth, "pd_b": 3})


def read(*mouths, **options):
    table = pd.concat(mouths, ignore_index=True)
    return read_exams(table, blank_teeth="missing", numbering="universal", **options)


def faults(*mouths):
    with pytest.raises(BadRowsError) as raised:
        read(*mouths)
    return raised.value.rows["row"].tolist()


@pytest.mark.parametrize(
    "stray",
    [mouth("Anne", [9]), mouth("Anna", [9], "2024-03-26"), mouth("Bo", [9]), mouth("Cy", [9])],
    ids=["patient", "date", "into a gap of another", "into a tooth of another"],
)
def test_a_mistyped_row_amid_its_exam_is_bad_and_takes_that_exam_with_it(stray):
    others = [mouth("Bo", range(10, 30)), mouth("Cy", range(2, 30)), mouth("Di", range(2, 30))]
    mouths = [mouth("Anna", range(2, 9)), stray, mouth("Anna", range(10, 30)), *others]
    assert faults(*mouths)[0] == 8
    kept = read(*mouths, skip_bad=True).text("patient")
    assert "Di" in kept and "Anna" not in kept


def test_one_mistyped_site_is_bad():
    sites = pd.DataFrame({"site": ["mb", "b", "db", "ml", "l", "dl"]})
    table = mouth("Anna", [2, 3]).rename(columns={"pd_b": "pd"}).merge(sites, how="cross")
    table.loc[7, "patient"] = "Anne"
    assert faults(table) == [8]


def test_one_tooth_beside_an_exam_is_read_and_its_row_is_named():
    exams = read(mouth("Anna", range(2, 22)), mouth("Bo", [22]), mouth("Cy", range(2, 22)))
    assert exams.present.sum(axis=1).tolist() == [20, 1, 20]
    assert "1 exam, at row 21." in exams.notices[0]


def test_two_mouths_sorted_by_tooth_are_read():
    table = pd.concat([mouth("Anna", [*range(2, 9), *range(10, 30)]), mouth("Bo", [9, 20])])
    assert read(table.sort_values("tooth")).present.sum(axis=1).tolist() == [27, 2]


def test_a_tooth_that_both_exams_have_is_no_stray():
    again = mouth("Anna", [8], "2024-06-01")
    assert len(read(mouth("Anna", range(2, 9)), again, mouth("Anna", range(9, 30)))) == 2


@pytest.mark.parametrize("order", [["patient", "tooth"], ["tooth"], ["date", "tooth"], ["chance"]])
def test_true_mouths_of_any_size_are_read_in_any_order(order):
    rng = np.random.default_rng(0)
    mouths = []
    for patient in range(40):
        teeth = rng.choice(np.arange(1, 33), rng.choice([1, 2, 5, 28]), replace=False)
        mouths += [mouth(patient, teeth), mouth(patient, teeth[::3], "2025-03-25")]
    table = pd.concat(mouths)
    exams = read(table.assign(chance=rng.random(len(table))).sort_values(order, kind="stable"))
    assert sorted(exams.present.sum(axis=1)) == sorted(map(len, mouths))
