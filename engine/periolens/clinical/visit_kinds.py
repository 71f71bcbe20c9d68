"""The kinds of visit, and what a file says of them."""

import numpy as np
import pandas as pd

from periolens.exam import Exams

KINDS = BASELINE, REEVALUATION, MAINTENANCE = "baseline", "re-evaluation", "maintenance"
KIND_COLUMN = "visit_kind"


def stated_kinds(exams: Exams) -> np.ndarray:
    """Each exam's kind, from the column that the records export or from its label; else empty."""
    kinds = np.full(len(exams), "", dtype=object)
    for column in ("visit", KIND_COLUMN):
        said = pd.Series(exams.text(column), dtype="str").str.casefold()
        kinds = np.where(said.isin(KINDS), said, kinds)
    return kinds
