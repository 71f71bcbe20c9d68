import numpy as np
import pandas as pd
import pytest

from periolens import InputError
from periolens.formats.dmft import TEETH, caries_counts, read_caries_counts

ADULT, TODDLER = "S" * 14, "UU" + "D" * 10 + "UU"


def counts(upper, lower, **tooth_counts):
    codes = {f"OHX{tooth:02}CTC": code for tooth, code in zip(TEETH, upper + lower, strict=True)}
    return caries_counts(pd.DataFrame([codes | tooth_counts])).iloc[0].tolist()


@pytest.mark.parametrize(
    ("upper", "lower", "expected"),
    [
        (ADULT, ADULT, [0, np.nan]),
        ("ZFJTEPRMQXSSSU", ADULT, [7, np.nan]),
        ("UUKADDEEDDDDUU", TODDLER, [np.nan, 4]),
        ("UZKDDSSSSDDDEU", TODDLER, [2, 1]),
        ("SSEDSSSSSSSSSS", ADULT, [1, 0]),
        ("YZZZSSSSSSSSSS", ADULT, [np.nan, np.nan]),
        (" " * 14, " " * 14, [np.nan, np.nan]),
    ],
    ids=["sound", "every code", "primary", "mixed", "retained", "unassessed", "not examined"],
)
def test_counts_worked_by_hand(upper, lower, expected):
    np.testing.assert_equal(counts(upper, lower), expected)


def test_an_unassessed_tooth_voids_only_the_count_of_its_own_set():
    np.testing.assert_equal(counts("UZKDDYSSSDDDSU", TODDLER, OHX07TC=2), [np.nan, 1])
    np.testing.assert_equal(counts("UZKDDYSSSDDDSU", TODDLER, OHX07TC=1), [1, np.nan])


def test_a_table_without_caries_codes_is_refused():
    with pytest.raises(InputError, match="OHXDEN"):
        caries_counts(pd.DataFrame({"OHX02TC": [2]}))


def test_nhanes_2011(shared):
    folder = shared / "data/nhanes"
    people = read_caries_counts(folder / "OHXDEN_G.csv.xz", folder / "DEMO_G.csv.xz")
    by_patient = people.set_index("patient")
    assert by_patient.DMFT["62161"] == 2  # two filled molars in the file's first row
    assert by_patient.dmft["62162"] == 0
    assert people.DMFT[people.age <= 3].isna().all()
    assert people.DMFT.max() == 28
