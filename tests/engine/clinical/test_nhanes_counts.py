"""The rules on real mouths, against counts made independently from the NHANES tables."""

import numpy as np
import pandas as pd
import pytest

from periolens.clinical.cdc_aap import cdc_aap
from periolens.clinical.grading import grading
from periolens.clinical.staging import staging
from periolens.formats.exams import read_exams

EXPECTED = {
    "F": {
        "cdc_aap": [1652, 356, 1305, 439],
        "wider mild": [1179, 829, 1305, 439],
        "complete: cdc_aap": [1649, 355, 1301, 438],
        "non-case, unclassified": [3, 12],
        "stage": [835, 1393, 737, 763],
        "generalised": 1674,
        "grade by ratio": [48, 3205, 475],
        "grade": [40, 2734, 954],
    },
    "G": {
        "cdc_aap": [1540, 101, 1254, 443],
        "wider mild": [621, 1020, 1254, 443],
        "complete: cdc_aap": [1531, 101, 1250, 441],
        "non-case, unclassified": [0, 13],
        "stage": [330, 1549, 711, 720],
        "generalised": 1260,
        "grade by ratio": [34, 2829, 447],
        "grade": [27, 2417, 866],
    },
}


@pytest.mark.parametrize("cycle", EXPECTED)
def test_counts(shared, cycle):
    folder = shared / "data" / "nhanes"
    tables = ("OHXPER", "OHXDEN", "DEMO", "DIQ", "GHB", "SMQ")
    everyone = read_exams(*(folder / f"{table}_{cycle}.csv.xz" for table in tables))
    state = pd.read_csv(folder / f"OHXPER_{cycle}.csv.xz", usecols=["SEQN", "OHDPDSTS"])
    complete_ids = state.SEQN[state.OHDPDSTS == 1].astype(int).astype(str)
    complete = everyone[everyone.info.patient.isin(complete_ids).to_numpy()]
    stages, grades = staging(complete), grading(complete)
    cases = stages.case_names == "periodontitis"
    assert {
        "cdc_aap": list(np.bincount(cdc_aap(everyone).category)),
        "wider mild": list(np.bincount(cdc_aap(everyone, wider_mild=True).category)),
        "complete: cdc_aap": list(np.bincount(cdc_aap(complete).category)),
        "non-case, unclassified": [sum(stages.case_names == name) for name in ("non-case", "")],
        "stage": list(np.bincount(stages.stage)[1:]),
        "generalised": sum(stages.extent_names == "generalised"),
        "grade by ratio": list(np.bincount(grades.by_rate[cases])),
        "grade": list(np.bincount(grades.grade[cases])),
    } == EXPECTED[cycle]
