"""The screening signs behind the periodontal model.

`python -m periolens.latent.builtin.periodontal TABLE...` rebuilds periodontal.csv from the NHANES
tables OHXPER, OHXDEN, SMQ and DIQ of 2009-2010 and 2011-2012.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from periolens.exam import Exams
from periolens.exam.sites import highest
from periolens.exam.teeth import INTERPROXIMAL, IS_UPPER, POSITION
from periolens.formats.exams import read_exams
from periolens.formats.write import write_table


def screening_signs(exams: Exams) -> pd.DataFrame:
    """A row an exam: 1, 0, or NaN where no tooth in the sign's region was measured.

    The three measured signs are different measures in different regions, which keeps them nearly
    independent within a class.
    """

    def sign(
        values: np.ndarray, teeth: np.ndarray, mm: int, sites: Sequence[int] | None = None
    ) -> np.ndarray:
        worst = highest(highest(values, sites)[:, teeth])
        return np.where(np.isnan(worst), np.nan, worst >= mm)

    front, molars, smoking = POSITION <= 3, np.isin(POSITION, (6, 7)), exams.text("smoking")
    return pd.DataFrame(
        {
            "pocket": sign(exams.pd_mm, molars & IS_UPPER, 4),
            "loss": sign(exams.cal_mm, molars & ~IS_UPPER, 4, INTERPROXIMAL),
            "recession": sign(exams.rec_mm, front & ~IS_UPPER, 3),
            "smoker": np.where(smoking == "", np.nan, smoking == "current"),
            "diabetes": exams.number("diabetes"),
        }
    )


def sign_counts(exams: Exams) -> pd.DataFrame:
    return screening_signs(exams).value_counts(dropna=False).sort_index().reset_index()


if __name__ == "__main__":
    write_table(sign_counts(read_exams(*sys.argv[1:])), Path(__file__).with_suffix(".csv"))
