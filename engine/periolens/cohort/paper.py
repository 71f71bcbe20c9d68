"""Which of the paper's figures stand beside which of ours. Arrays run over classes A to G."""

import numpy as np
import pandas as pd

from periolens.cohort.study import Study
from periolens.profiles import published
from periolens.profiles.published import DARIC, Cohort

COHORTS = {
    "daric": DARIC,
    "nhanes-2009": published.NHANES_2009,
    "nhanes-2011": published.NHANES_2011,
    "piedmont": published.PIEDMONT,
}
_SEQN = {published.NHANES_2009: (51624, 62160), published.NHANES_2011: (62161, 71916)}

RACE_NOTE = (
    "The paper's classes differ sharply by race and study site (PPC-C is 72% African American, "
    "PPC-A 3%), which may not carry to another population."
)

_AFRICAN_AMERICAN = np.array([3.4, 3.2, 72.3, 18.5, 1.7, 34.3, 45.9])
_CURRENT = published.DARIC_HEAVY_SMOKER_PCT + published.DARIC_LIGHT_SMOKER_PCT
TABLE_1_PCT = {
    ("sex", "female"): published.DARIC_FEMALE_PCT,
    ("sex", "male"): 100 - published.DARIC_FEMALE_PCT,
    ("diabetes", "yes"): published.DARIC_DIABETIC_PCT,
    ("diabetes", "no"): 100 - published.DARIC_DIABETIC_PCT,
    ("smoking", "never"): published.DARIC_NEVER_SMOKER_PCT,
    ("smoking", "former"): np.array([37.6, 37.9, 34.1, 41.1, 46.4, 41.5, 36.3]),
    ("smoking", "current"): _CURRENT,
    **{
        ("race", level): _AFRICAN_AMERICAN
        for level in ("african american", "black", "non-hispanic black")
    },
    **{
        ("race", level): 100 - _AFRICAN_AMERICAN
        for level in ("caucasian", "white", "non-hispanic white")
    },
}
TABLE_1_MEANS = {
    "age": published.DARIC_AGE,
    "pack_years": np.array([9.1, 9.5, 10.3, 18.2, 18.7, 20.3, 14.0]),
}
TABLE_2 = published.DARIC_EXTENT_PCT | {"present": DARIC.teeth, "crown": published.DARIC_CROWNS}
TABLE_4 = {
    "PPC": np.array(
        [
            [0.978, 0.007, 0.000, 0.006, 0.010, 0.000, 0.000],
            [0.011, 0.967, 0.003, 0.004, 0.012, 0.000, 0.002],
            [0.000, 0.004, 0.985, 0.006, 0.000, 0.000, 0.004],
            [0.016, 0.004, 0.006, 0.968, 0.006, 0.000, 0.001],
            [0.015, 0.011, 0.000, 0.004, 0.968, 0.000, 0.002],
            [0.000, 0.000, 0.000, 0.000, 0.000, 1.000, 0.000],
            [0.000, 0.007, 0.009, 0.002, 0.002, 0.000, 0.981],
        ]
    ),
    "TPC": np.array(
        [
            [0.865, 0.000, 0.055, 0.078, 0.001, 0.000, 0.000],
            [0.000, 0.953, 0.000, 0.001, 0.012, 0.032, 0.001],
            [0.013, 0.004, 0.934, 0.011, 0.037, 0.000, 0.000],
            [0.094, 0.008, 0.036, 0.823, 0.031, 0.007, 0.001],
            [0.000, 0.005, 0.012, 0.020, 0.927, 0.018, 0.018],
            [0.000, 0.010, 0.000, 0.002, 0.014, 0.928, 0.046],
            [0.000, 0.000, 0.000, 0.000, 0.035, 0.037, 0.927],
        ]
    ),
}
ROBUSTNESS_NOTE = (
    "In DARIC the lowest mean posterior was 0.96 without bleeding, 0.95 without the gingival "
    "index, and 0.90 with up to four indices missing."
)


def nearest_cohort(study: Study) -> Cohort:
    """The NHANES cycle that the patients' numbers belong to, and for anyone else DARIC."""
    numbers = pd.to_numeric(pd.Series(study.exams.text("patient")), errors="coerce")
    return next((cycle for cycle, ends in _SEQN.items() if numbers.between(*ends).all()), DARIC)
